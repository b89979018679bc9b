"""The record of what fevet wrote, by which a later run knows that nobody has changed it.

A manifest is a hidden JSON file that maps names to hashes. Nothing is inferred from what a file
holds: whatever a manifest does not vouch for counts as the user's work.
"""

import json
import os
from collections.abc import Collection
from pathlib import Path

from fevet.io.saving.files import HIDDEN, beside, file_digest, locked

#: In a folder that is itself an output: all that belongs to that output.
FOLDER_MANIFEST = f"{HIDDEN}written"
#: In any folder: the single files that fevet wrote there.
FILES_MANIFEST = f"{HIDDEN}outputs"
#: These hold no work. File managers leave the last two in any folder that they show.
_DISPOSABLE = (FOLDER_MANIFEST, FILES_MANIFEST, ".DS_Store", "Thumbs.db")
#: Runs that write different files into one folder take turns at its manifest.
_SECONDS_TO_WAIT = 30


def _read(manifest: Path) -> dict[str, str]:
    try:
        return dict(json.loads(manifest.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _write(manifest: Path, hashes: dict[str, str]) -> None:
    new = beside(manifest, "new")
    try:
        new.write_text(json.dumps(hashes, indent=0, sort_keys=True), "ascii")
        os.replace(new, manifest)
    finally:
        new.unlink(missing_ok=True)


def record_file(path: Path, content_hash: str) -> None:
    """Note the hash of what fevet writes to `path`, and forget the files that are gone."""
    manifest = path.parent / FILES_MANIFEST
    with locked(manifest, _SECONDS_TO_WAIT):
        present = set(os.listdir(path.parent))
        hashes = {name: known for name, known in _read(manifest).items() if name in present}
        _write(manifest, hashes | {path.name: content_hash})


def recorded_hash(path: Path) -> str | None:
    """The hash of what fevet last wrote to `path`, if it ever did."""
    return _read(path.parent / FILES_MANIFEST).get(path.name)


def record_in_folder(folder: Path, written: Collection[Path]) -> None:
    """Note that these files and folders belong to the output `folder`."""
    hashes = _read(folder / FOLDER_MANIFEST)
    for path in written:
        name = path.resolve().relative_to(folder.resolve()).as_posix()
        hashes[name] = file_digest(path) or ""
    _write(folder / FOLDER_MANIFEST, hashes)


def unrecorded_in(folder: Path) -> list[str]:
    """The names at the top of an output folder under which something was added or changed."""
    hashes = _read(folder / FOLDER_MANIFEST)

    def is_as_written(path: Path) -> bool:
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            return False
        if path.is_dir():
            children = list(path.iterdir())
            return all(map(is_as_written, children)) if children else name in hashes
        return path.name in _DISPOSABLE or (name in hashes and hashes[name] == file_digest(path))

    return [path.name for path in sorted(folder.iterdir()) if not is_as_written(path)]
