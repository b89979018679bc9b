"""Writing output so that it appears whole or not at all, and replaces nothing of the user's.

An output is built under a hidden name beside its place, and renamed when it is complete. Even
with `force`, only what the manifests show to be fevet's own and unchanged is discarded. Any other
file is kept as a backup, and any other folder is refused.
"""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from fevet.errors import FevetError, listing
from fevet.io.saving import in_place
from fevet.io.saving.files import (
    beside,
    entries,
    file_digest,
    flush_to_disk,
    is_writable,
    locked,
    probe,
    remove,
    writing,
)
from fevet.io.saving.manifests import record_file, record_in_folder, recorded_hash, unrecorded_in
from fevet.util.closing import closing

log = logging.getLogger("fevet")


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
    if foreign := unrecorded_in(path):
        raise FevetError(
            f"{path} holds what fevet did not write, or what was changed since: "
            f"{listing(foreign, 3)}. It stays as it is. Name a new folder."
        )
    if not force and entries(path):
        raise FevetError(f"{path} exists. Choose another name, or replace it with --force.")


def recover(path: Path) -> None:
    """Undo a write to the folder `path` that was killed half way, and say so."""
    old = beside(path, "old")
    if old.is_dir() and not path.exists():
        with writing(path), locked(path):
            old.rename(path.resolve())
        log.warning("Restored %s, which an interrupted run had moved aside.", path)
    in_place.recover(path)


@contextmanager
def staged(path: Path, force: bool, folder: bool = False, back_up: bool = True) -> Iterator[Path]:
    """Yield a free name to write to. If the block succeeds, that becomes `path`."""
    check_writable(path, force, folder)
    target, new = path.resolve(), beside(path, "new")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with locked(path):
            try:
                remove(new)
                remove(beside(path, "old"))
                yield new
                if folder:
                    record_in_folder(new, list(new.rglob("*")))
                flush_to_disk(new, target)
                check_writable(path, force, folder)
                if folder:
                    _replace_folder(new, target)
                elif back_up:
                    _replace_file(new, target)
                else:
                    os.replace(new, target)
            finally:
                remove(new)


def _replace_folder(new: Path, target: Path) -> None:
    """An earlier folder ends up under the name `new`, where a run that is killed may leave it."""
    if not target.exists():
        os.replace(new, target)
        return
    old = beside(target, "old")
    target.rename(old)
    try:
        new.rename(target)
    except BaseException:
        old.rename(target)
        raise
    old.rename(new)


def _replace_file(new: Path, target: Path) -> None:
    new_hash = file_digest(new) or ""
    if target.exists() and file_digest(target) not in (recorded_hash(target), new_hash):
        _back_up(target)
    record_file(target, new_hash)
    os.replace(new, target)


def _back_up(path: Path) -> None:
    """Copy a file to the first free name such as `forms.backup-1.tsv`, and tell the user."""
    names = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    copy = beside(path, "old")
    try:
        shutil.copy2(path, copy)
        flush_to_disk(copy, path)
        copy.rename(backup)
    finally:
        remove(copy)
    closing.warning(
        "%s was edited, or fevet has no record of writing it. What it held is kept as %s.",
        path.name,
        backup,
    )


def write_file(path: Path, content: bytes, force: bool) -> None:
    with staged(path, force) as new:
        new.write_bytes(content)


def write_working_file(path: Path, content: bytes) -> None:
    """Write a file that only fevet uses, such as a checkpoint. It gets no record and no backup."""
    with staged(path, force=True, back_up=False) as new:
        new.write_bytes(content)
