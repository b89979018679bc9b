"""Writing output so that it appears whole or not at all, and replaces nothing of the user's.

Work is staged under a hidden name beside the target, and renamed when complete. A folder gets a
list of its files' hashes, by which a later run knows that it is still as fevet left it.
"""

import json
import logging
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from fevet.errors import FevetError, listing
from fevet.io.saving import in_place
from fevet.io.saving.files import (
    HIDDEN,
    beside,
    digest,
    entries,
    is_writable,
    locked,
    probe,
    remove,
    settle,
    writing,
)

log = logging.getLogger("fevet")
MANIFEST = f"{HIDDEN}written"
#: File managers leave these in any folder that they show.
_LITTER = (".DS_Store", "Thumbs.db")


def check_writable(path: Path, force: bool, folder: bool = False) -> None:
    """Refuse an output that could not or may not be written. With `folder`, it is a folder."""
    with writing(path):
        recover(path)
        if path.exists():
            if folder:
                _check_folder(path, force)
            else:
                _check_file(path, force)
            if not is_writable(path):
                raise FevetError(f"{path} is read-only. Make it writable, or choose another name.")
        parent = next(p for p in path.resolve().parents if p.exists())
        if not parent.is_dir() or not is_writable(parent):
            raise FevetError(
                f"Cannot write {path}: {parent} is not a writable folder. Choose another."
            )
        probe(path, parent)


def _check_file(path: Path, force: bool) -> None:
    if not path.is_file():
        raise FevetError(
            f"{path} is a {'folder' if path.is_dir() else 'device'}. Name a file to write."
        )
    if not force:
        raise FevetError(f"{path} exists. Choose another name, or replace it with --force.")


def _check_folder(path: Path, force: bool) -> None:
    if not path.is_dir():
        raise FevetError(f"{path} is a file, but the output is a folder. Choose another name.")
    if Path.cwd().is_relative_to(path.resolve()):
        raise FevetError(f"The output {path} would replace the current folder. Name a new one.")
    if foreign := _foreign(path):
        raise FevetError(
            f"{path} holds what fevet did not write, or what was changed since: "
            f"{listing(foreign, 3)}. It stays as it is. Name a new folder."
        )
    if not force and entries(path):
        raise FevetError(f"{path} exists. Choose another name, or replace it with --force.")


def _manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _foreign(folder: Path) -> list[str]:
    """The names at the top of a folder under which something is not provably fevet's."""
    hashes = _manifest(folder)

    def ours(path: Path) -> bool:
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            return False
        if path.is_dir():
            inside = list(path.iterdir())
            return all(map(ours, inside)) if inside else name in hashes
        if name == MANIFEST or path.name in _LITTER:
            return True
        return name in hashes and path.is_file() and hashes[name] == digest(path.read_bytes())

    return [path.name for path in sorted(folder.iterdir()) if not ours(path)]


def claim(folder: Path, written: Collection[Path]) -> None:
    """Add what this run wrote to the manifest of its output folder."""
    hashes = _manifest(folder) | {
        path.resolve().relative_to(folder.resolve()).as_posix(): (
            digest(path.read_bytes()) if path.is_file() else ""
        )
        for path in written
    }
    (folder / MANIFEST).write_text(json.dumps(hashes, indent=0, sort_keys=True), "ascii")


def recover(path: Path) -> None:
    """Undo a write to the folder `path` that was killed half way, and say so."""
    old = beside(path, "old")
    if old.is_dir() and not path.exists():
        with writing(path), locked(path):
            old.rename(path.resolve())
        log.warning("Restored %s, which an interrupted run had moved aside.", path)
    in_place.recover(path)


@contextmanager
def staged(path: Path, force: bool, folder: bool = False) -> Iterator[Path]:
    """Yield a free name to write to. If the block succeeds, that becomes `path`."""
    check_writable(path, force, folder)
    target, new, old = path.resolve(), beside(path, "new"), beside(path, "old")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(path):
            try:
                remove(new)
                remove(old)
                yield new
                if folder:
                    claim(new, list(new.rglob("*")))
                settle(new, target)
                check_writable(path, force, folder)
                if not (folder and target.exists()):
                    os.replace(new, target)
                else:
                    target.rename(old)
                    try:
                        new.rename(target)
                    except BaseException:
                        old.rename(target)
                        raise
                    old.rename(new)
            finally:
                remove(new)


def write_file(path: Path, content: bytes, force: bool) -> None:
    with staged(path, force) as new:
        new.write_bytes(content)
