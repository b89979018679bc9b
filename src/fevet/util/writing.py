"""Writing output so that it appears whole or not at all.

Work is staged under a hidden name beside the target and renamed when complete. A lock keeps two
runs apart, and whoever holds it clears up after a run that was killed.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fevet.errors import FevetError


def beside(path: Path, purpose: str) -> Path:
    """The hidden name under which fevet keeps something that belongs to `path`."""
    path = path.resolve()
    return path.parent / f".{path.name}.fevet-{purpose}"


def check_writable(path: Path, force: bool, folder: bool = False) -> None:
    """Refuse, before any long work, an output that could not be written."""
    recover(path)
    if path.exists():
        if not folder and path.is_dir():
            raise FevetError(f"{path} is a folder. Name a file to write.")
        if folder and not path.is_dir():
            raise FevetError(f"{path} is a file, but the output is a folder. Choose another name.")
        if not force and not (folder and not any(path.iterdir())):
            raise FevetError(f"{path} exists. Choose another name, or replace it with --force.")
    parent = next(p for p in path.resolve().parents if p.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise FevetError(f"Cannot write {path}: {parent} is not a writable folder. Choose another.")


def recover(path: Path) -> None:
    """Put back a folder that a killed run had moved aside."""
    old = beside(path, "old")
    if old.exists() and not path.exists():
        with _locked(path):
            old.rename(path.resolve())


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = beside(path, "lock")
    try:
        with FileLock(lock, timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows deletes it on release instead.
                    lock.unlink()
    except Timeout:
        raise FevetError(
            f"Another run is writing {path}. Wait for it, or choose another output."
        ) from None


@contextmanager
def _workplace(path: Path) -> Iterator[Path]:
    """Lock `path`, and yield a free name beside it that is cleared away afterwards."""
    new = beside(path, "new")
    try:
        new.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            try:
                remove(new)
                remove(beside(path, "old"))
                yield new
            finally:
                remove(new)
    except OSError as error:
        raise FevetError(
            f"Could not write {path}: {error.strerror or error}. "
            "Free some space or choose another place."
        ) from error


@contextmanager
def staged(path: Path, force: bool, folder: bool = False) -> Iterator[Path]:
    """Yield a free name to write to. If the block succeeds, that becomes `path`."""
    check_writable(path, force, folder)
    target = path.resolve()
    with _workplace(path) as new:
        yield new
        check_writable(path, force, folder)
        _flush(new)
        if target.exists():
            shutil.copymode(target, new)
        if folder and target.exists():
            _exchange(new, target)
        else:
            os.replace(new, target)


@contextmanager
def staged_in_place(folder: Path) -> Iterator[Path]:
    """Yield a copy of a folder, in which files may be replaced, but not changed or removed.

    If the block succeeds, all of them reach the folder at once. The copy stands in while the
    folder itself is brought up to date, so that a shell that is inside it stays there.
    """
    folder = folder.resolve()
    with _workplace(folder) as new:
        shutil.copytree(folder, new, symlinks=True, copy_function=_link)
        yield new
        changed = [
            file.relative_to(new)
            for file in _files(new)
            if not (old := folder / file.relative_to(new)).exists() or not old.samefile(file)
        ]
        for name in changed:
            _flush(new / name)
        _exchange(new, folder)
        with suppress(OSError):  # The new state is in place, whatever happens here.
            for name in changed:
                (new / name).unlink(missing_ok=True)
                _link(folder / name, new / name)
            _exchange(new, folder)


def write_file(path: Path, content: bytes, force: bool) -> None:
    with staged(path, force) as new:
        new.write_bytes(content)


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Not every file system has hard links.
        shutil.copy2(source, target)


def _exchange(new: Path, target: Path) -> None:
    """Swap two folders: in one step on Linux, elsewhere in steps that `recover` can undo."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    here, exchange = -100, 2  # AT_FDCWD, RENAME_EXCHANGE
    if rename and rename(here, bytes(new), here, bytes(target), exchange) == 0:
        return
    old = target.rename(beside(target, "old"))
    try:
        new.rename(target)
    except BaseException:
        old.rename(target)
        raise
    old.rename(new)


def _files(path: Path) -> list[Path]:
    found = [path] if path.is_file() else path.rglob("*")
    return [file for file in found if file.is_file() and not file.is_symlink()]


def _flush(path: Path) -> None:
    for file in _files(path):
        if os.access(file, os.W_OK):
            with file.open("rb+") as handle:
                os.fsync(handle.fileno())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
