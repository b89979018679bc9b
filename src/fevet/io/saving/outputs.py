"""The one check of a run's outputs against its inputs and each other, before any long work."""

import sys
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.saving.files import writing
from fevet.io.saving.manifests import record_in_folder
from fevet.io.saving.staging import check_writable, write_file


def _identity(path: Path) -> Hashable:
    """Equal for one file, through any links and in any spelling, even before it exists."""
    path = path.resolve()
    if path.exists() and (path.stat().st_ino or path == path.parent):
        return path.stat().st_dev, path.stat().st_ino  # Some network drives give every file 0.
    return _identity(path.parent), path.name if sys.platform == "linux" else path.name.casefold()


def is_within(path: Path, folder: Path) -> bool:
    """Whether `path` is the same as `folder`, or lies below it."""
    return _identity(folder) in map(_identity, (path, *path.resolve().parents))


def check_outputs(
    inputs: Iterable[Path | None],
    files: Iterable[Path | None],
    force: bool,
    folder: Path | None = None,
    taken: Iterable[Path] = (),
) -> None:
    """Refuse outputs that are an input, are each other, or cannot be written.

    An input that is a folder stands for all that it now holds. None is an option not given.
    `taken` are files that the output `folder` will hold.
    """
    sources = [path for path in inputs if path]
    single_files = [path for path in files if path]
    outputs = [folder, *single_files] if folder else single_files
    claimed = [*outputs, *taken]
    for position, path in enumerate(outputs):
        is_folder = folder is not None and position == 0
        with writing(path):
            for source in sources:
                if is_within(source, path) or (path.exists() and is_within(path, source)):
                    raise FevetError(
                        f"The output {path} would replace the input {source}. Choose another "
                        "name. To add predictions to the dataset itself, use --in-place."
                    )
            for other in claimed[:position] + claimed[position + 1 :]:
                # Only a folder may have other outputs inside it.
                if _identity(other) == _identity(path) or (
                    is_within(other, path) and not is_folder
                ):
                    raise FevetError(
                        f"{path} is already an output of this run. Choose another name."
                    )
    for path in outputs:
        check_writable(path, force, folder=path == folder)


def write_files(
    inputs: Iterable[Path], contents: Mapping[Path, bytes], force: bool, folder: Path | None = None
) -> None:
    """Check and write each file. Those inside the run's output `folder` count as a part of it."""
    check_outputs(inputs, contents, force)
    for path, content in contents.items():
        write_file(path, content, force)
    if folder and (inside := [path for path in contents if is_within(path, folder)]):
        with writing(folder):
            record_in_folder(folder, inside)
