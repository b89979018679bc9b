"""Replacing some files of a dataset: all of them or none, and never over somebody's edit.

Files keep their modes, and a link stays a link to a file that is replaced where it lies. Linux
can swap two folders in one step, so there a copy stands in while the files change. Elsewhere a
journal lets the next run undo a write that was killed between two files.
"""

import json
import logging
import os
import shutil
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.saving.files import (
    HIDDEN,
    beside,
    digest,
    entries,
    exchange,
    is_writable,
    locked,
    may_exchange,
    remove,
    settle,
    writing,
)

log = logging.getLogger("fevet")
JOURNAL = f"{HIDDEN}journal"


def check_replaceable(files: Collection[Path]) -> None:
    for path in files:
        for part in (path.resolve(), path.resolve().parent, path.parent):
            if not is_writable(part):
                raise FevetError(
                    f"{part} is read-only. Make it writable, or write a copy with --output."
                )
        with (
            writing(path),
            tempfile.TemporaryFile(dir=path.resolve().parent, prefix=HIDDEN) as probe,
        ):
            probe.write(b"?")
            path.open("rb+").close()  # Windows refuses while a spreadsheet has it open.


def replace_files(
    folder: Path, contents: Mapping[Path, bytes], as_read: Mapping[Path, str]
) -> None:
    """Give files below `folder` new contents, if all in `as_read` still have those hashes."""
    check_replaceable(contents)
    recover(folder)
    new = {path.relative_to(folder): content for path, content in contents.items()}
    old = {path.relative_to(folder): known for path, known in as_read.items()}
    root = folder.resolve()
    plain = all((root / name).resolve() == root / name for name in new)
    with writing(folder):
        if may_exchange() and len(new) > 1 and plain and is_writable(root.parent):
            with locked(root):
                if _behind_a_stand_in(root, new, old):
                    return
        with locked(root / JOURNAL):
            _with_a_journal(root, new, old)


def _require_unchanged(folder: Path, hashes: Mapping[Path, str], shown: Path) -> None:
    for name, known in hashes.items():
        if not (folder / name).is_file() or digest((folder / name).read_bytes()) != known:
            raise FevetError(
                f"{shown / name} changed while fevet was working, so nothing was written. "
                "Run fevet again."
            )


def _behind_a_stand_in(folder: Path, new: Mapping[Path, bytes], old: Mapping[Path, str]) -> bool:
    """False if this system cannot. The folder itself comes back, so a shell in it stays there."""
    aside = beside(folder, "new")
    try:
        remove(aside)
        try:
            shutil.copytree(folder, aside, symlinks=True, copy_function=os.link)
        except OSError:  # No hard links here, or none to other people's files.
            return False
        for name, content in new.items():
            (aside / name).unlink()
            (aside / name).write_bytes(content)
            settle(aside / name, folder / name)
        ours = {path: path.lstat().st_ino for path in entries(aside)}
        _require_unchanged(folder, old, folder)
        if not exchange(aside, folder):
            return False
        try:  # An edit may have come in the last moment. None can follow, out of sight.
            _require_unchanged(aside, {name: old[name] for name in new}, folder)
        except FevetError:
            exchange(aside, folder)
            raise
        with suppress(OSError):  # The new state is in place, whatever happens here.
            for name in new:
                (aside / name).unlink()
                os.link(folder / name, aside / name)
            if exchange(aside, folder):
                for path in entries(aside):
                    if ours.get(path) != path.lstat().st_ino:  # Saved into the stand-in.
                        os.renames(path, folder / path.relative_to(aside))
        return True
    finally:
        remove(aside)


def _with_a_journal(folder: Path, new: Mapping[Path, bytes], old: Mapping[Path, str]) -> None:
    journal = folder / JOURNAL
    try:
        for name, content in new.items():
            staged = beside(folder / name, "new")
            remove(staged)
            staged.write_bytes(content)
            settle(staged, folder / name)
        if len(new) > 1:
            for name in new:
                shutil.copy2(folder / name, beside(folder / name, "old"))
                settle(beside(folder / name, "old"), folder / name)
            journal.write_text(json.dumps({name.as_posix(): digest(new[name]) for name in new}))
            settle(journal, journal)
        _require_unchanged(folder, old, folder)
        for name in new:
            _require_unchanged(folder, {name: old[name]}, folder)
            os.replace(beside(folder / name, "new"), (folder / name).resolve())
        journal.unlink(missing_ok=True)
    finally:
        if journal.exists():
            _undo(folder)
        for name in new:
            remove(beside(folder / name, "new"))
            remove(beside(folder / name, "old"))


def _undo(folder: Path) -> None:
    """Put back each file that the journal's run has replaced, unless it was edited since."""
    try:
        written = dict(json.loads((folder / JOURNAL).read_bytes()))
    except (ValueError, TypeError):  # Killed while writing the journal, before any file changed.
        written = {}
    replaced = []
    for name, known in written.items():
        path, old = folder / name, beside(folder / name, "old")
        if old.is_file() and not beside(path, "new").exists():
            if not path.is_file() or digest(path.read_bytes()) != known:
                raise FevetError(
                    f"A write to {folder} was interrupted, and {name} has changed since. Its "
                    f"earlier state is {old}. Keep what you want, then delete {folder / JOURNAL}."
                )
            replaced.append(path)
    for path in replaced:
        os.replace(beside(path, "old"), path.resolve())
    (folder / JOURNAL).unlink()
    for name in written:
        remove(beside(folder / name, "new"))
        remove(beside(folder / name, "old"))


def recover(folder: Path) -> None:
    if (folder / JOURNAL).is_file():
        with writing(folder), locked(folder / JOURNAL):
            _undo(folder)
        log.warning("Restored %s to its state before an interrupted write.", folder)
