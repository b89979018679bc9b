"""Checks on where a run is to write, made before any long work."""

from collections.abc import Sequence
from pathlib import Path

from fevet.errors import FevetError
from fevet.formats.source import Source
from fevet.util.writing import check_writable


def check_files(files: Sequence[Path | None], inputs: Sequence[Path], force: bool) -> None:
    """Each file must be writable, and be neither an input nor another output."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, files):
        if path.resolve() in taken:
            raise FevetError(
                f"{path} is already an input or output of this run. Choose another name."
            )
        taken.add(path.resolve())
        check_writable(path, force)


def check_folder(output: Path, inputs: Sequence[Path], force: bool, folder: bool = True) -> None:
    """Replacing the output must not take an input, or the user's working folder, with it."""
    if any(path.resolve().is_relative_to(output.resolve()) for path in inputs):
        raise FevetError(
            f"The output {output} would replace an input. Choose another name, or, to add "
            "predictions to the dataset itself, use --in-place."
        )
    if Path.cwd().is_relative_to(output.resolve()):
        raise FevetError(f"The output {output} would replace the current folder. Name a new one.")
    check_writable(output, force, folder)


def check_outputs(
    source: Source,
    output: Path | None,
    files: Sequence[Path | None],
    force: bool,
    inputs: Sequence[Path | None] = (),
) -> None:
    """`output` is for the dataset, and `files` are for anything else."""
    read = [*source.files, *filter(None, inputs)]
    if output:
        check_folder(output, read, force, source.is_folder)
    check_files(files, [*read, *filter(None, [output])], force)
