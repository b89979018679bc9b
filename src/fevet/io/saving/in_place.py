"""Replacing some files of a dataset: all of them or none, and never over somebody's edit.

A journal lets the next run undo a write that was killed between two files. Files keep their
modes, and a link stays a link to a file that is replaced where it lies.
"""

import json
import logging
import os
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.saving.files import (
    HIDDEN,
    beside,
    digest,
    file_digest,
    flush_to_disk,
    is_writable,
    locked,
    probe,
    remove,
    writing,
)

log = logging.getLogger("fevet")
JOURNAL = f"{HIDDEN}journal"


def check_replaceable(files: Collection[Path]) -> None:
    """Refuse existing files that could not be replaced."""
    for path in files:
        for part in (path.resolve(), path.resolve().parent, path.parent):
            if not is_writable(part):
                raise FevetError(
                    f"{part} is read-only. Make it writable, or write a copy with --output."
                )
        with writing(path):
            probe(path, path.resolve().parent)


def replace_files(
    folder: Path, contents: Mapping[Path, bytes], as_read: Mapping[Path, str]
) -> None:
    """Give files below `folder` new contents, if all in `as_read` still have those hashes.

    A file that `as_read` lacks is created.
    """
    existing = [path for path in contents if path in as_read]
    check_replaceable(existing)
    recover(folder)
    journal = folder / JOURNAL
    with writing(folder), locked(journal):
        try:
            for path, content in contents.items():
                remove(beside(path, "new"))
                beside(path, "new").write_bytes(content)
                flush_to_disk(beside(path, "new"), path)
            if len(contents) > 1:
                for path in existing:
                    shutil.copy2(path, beside(path, "old"))
                    flush_to_disk(beside(path, "old"), path)
                hashes = {p.relative_to(folder).as_posix(): digest(contents[p]) for p in contents}
                journal.write_text(json.dumps(hashes))
                flush_to_disk(journal, journal)
            _require_unchanged(as_read, as_read)
            for path in contents:
                _require_unchanged([path], as_read)
                os.replace(beside(path, "new"), path.resolve())
            journal.unlink(missing_ok=True)
        finally:
            if journal.exists():
                _undo(folder)
            _clear_up(contents)


def _require_unchanged(paths: Iterable[Path], as_read: Mapping[Path, str]) -> None:
    for path in paths:
        if file_digest(path) != as_read.get(path):
            raise FevetError(
                f"{path} changed while fevet was working, so nothing was written. Run fevet again."
            )


def _clear_up(paths: Iterable[Path]) -> None:
    for path in paths:
        remove(beside(path, "new"))
        remove(beside(path, "old"))


def _undo(folder: Path) -> None:
    """Take back each file that the journal's run has written, unless it was edited since.

    A file moves back to its hidden name first, so that an interrupted undo can go on.
    """
    journal = folder / JOURNAL
    try:
        written = {folder / name: new for name, new in json.loads(journal.read_bytes()).items()}
    except (ValueError, AttributeError):  # Killed while writing it, before any file changed.
        written = {}
    done = [path for path in written if not beside(path, "new").exists()]
    for path in done:
        if file_digest(path) != written[path]:
            raise FevetError(
                f"A write to {folder} was interrupted, and {path.name} has changed since. It "
                f"was {beside(path, 'old')}. Keep what you want, then delete {journal}."
            )
    for path in done:
        os.replace(path.resolve(), beside(path, "new"))
    for path in written:
        if not path.exists() and beside(path, "old").is_file():
            os.replace(beside(path, "old"), path.resolve())
    journal.unlink()
    _clear_up(written)


def recover(folder: Path) -> None:
    """Undo an interrupted write in this folder, if there was one, and say so."""
    if (folder / JOURNAL).is_file():
        with writing(folder), locked(folder / JOURNAL):
            _undo(folder)
        log.warning("Restored %s to its state before an interrupted write.", folder)
