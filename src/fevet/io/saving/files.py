"""What all writing shares: hidden names, hashes, locks and the messages for failures."""

import errno
import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fevet.errors import FevetError

#: In the name of everything that fevet keeps for itself.
HIDDEN = ".fevet-"
_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another place.",
    errno.EDQUOT: "Free some space, or choose another place.",
    errno.EACCES: "Close it in other programs, get permission to write, or choose another place.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}


def beside(path: Path, purpose: str) -> Path:
    """The hidden name under which fevet keeps something that belongs to `path`."""
    path = path.resolve()
    name = path.name if len(os.fsencode(path.name)) < 200 else digest(os.fsencode(path.name))
    return path.parent / f".{name}{HIDDEN}{purpose}"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    """The hash of a file, or None if there is no such file."""
    return digest(path.read_bytes()) if path.is_file() else None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn what the system refuses into a message about `path`."""
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "Choose another place.")
        raise FevetError(f"Cannot write {path}: {error.strerror or error}. {remedy}") from error


@contextmanager
def locked(path: Path, seconds_to_wait: float = 0) -> Iterator[None]:
    """Keep two runs apart. Whoever holds the lock may clear up after a run that was killed."""
    lock = beside(path, "lock")
    try:
        with FileLock(lock, timeout=seconds_to_wait):
            try:
                yield
            finally:
                with suppress(OSError):  # Windows deletes it on release instead.
                    lock.unlink()
    except Timeout:
        raise FevetError(
            f"Another run is writing {path}. Wait for it, or choose another output."
        ) from None


def is_writable(path: Path) -> bool:
    """What is marked read-only counts as such for an administrator too.

    Windows marks folders such as Documents so, and ignores the mark.
    """
    if sys.platform == "win32" and path.is_dir():
        return True
    return bool(path.stat().st_mode & 0o222) and os.access(path, os.W_OK)


def probe(path: Path, folder: Path) -> None:
    """Fail now if no file can be made in `folder`, or if another program has `path` open."""
    if sys.platform == "win32":  # There TemporaryFile retries a denied folder without end.
        (trial := folder / f"{HIDDEN}{os.getpid()}").touch()
        trial.unlink()
    with tempfile.TemporaryFile(dir=folder, prefix=HIDDEN) as file:
        file.write(b"?")
    if path.is_file():
        path.open("rb+").close()  # Windows refuses while a spreadsheet has it open.


def entries(folder: Path) -> list[Path]:
    """Everything below a folder but its real folders. Links are listed, and not followed."""
    found = []
    for path in sorted(folder.iterdir()):
        found += entries(path) if path.is_dir() and not path.is_symlink() else [path]
    return found


def flush_to_disk(new: Path, like: Path) -> None:
    """Force a file or folder onto the disk, and give it the mode and owner of `like`."""
    for file in entries(new) if new.is_dir() else [new]:
        with file.open("rb+") as handle:
            os.fsync(handle.fileno())
    if like.exists():
        if hasattr(os, "chown"):
            with suppress(PermissionError):  # Anyone may keep the group, but not the owner.
                os.chown(new, -1, like.stat().st_gid)
                os.chown(new, like.stat().st_uid, -1)
        shutil.copymode(like, new)


def remove(path: Path) -> None:
    """Remove something of fevet's own, even if it has read-only folders."""
    if path.is_dir() and not path.is_symlink():
        if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
            path.chmod(stat.S_IRWXU)
        for child in path.iterdir():
            remove(child)
        path.rmdir()
    else:
        path.unlink(missing_ok=True)
