"""A process that dies, or finds the disk full, at each step of writing."""

import errno
import io
import itertools
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import openpyxl
import pytest
from helpers import FIXTURES, family_cldf, family_wordlist, run_of, snapshot

from fevet import FevetError
from fevet.io import read
from fevet.io.saving import in_place
from fevet.io.saving import staging as writing
from fevet.io.tables.workbook import xlsx
from fevet.models.storage import load_model, save_model

resource = pytest.importorskip("resource")
DONE, REFUSED, UNTOUCHED = 0, 1, 2
CHANGES = {
    "os.mkdir",
    "os.rename",
    "os.remove",
    "os.rmdir",
    "os.link",
    "os.chmod",
    "os.chown",
}


def at_step(step, kill):
    """A fault before the file system's `step`th change. It stays a full disk from then on."""

    def arm():
        count = itertools.count()
        struck = []

        def hook(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if (writes or event in CHANGES) and next(count) >= step:
                if kill:
                    os.kill(os.getpid(), signal.SIGKILL)
                struck.append(event)
                if event not in ("os.remove", "os.rmdir"):
                    raise OSError(errno.ENOSPC, "No space left on device")

        sys.addaudithook(hook)
        return struck

    return arm


def at_byte(size, kill):
    """A fault in the middle of the first file that grows beyond `size`."""

    def arm():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if kill else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        return [size]

    return arm


def in_a_child(write, arm):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    status = 99
    try:
        struck = arm()
        write()
        status = DONE if struck else UNTOUCHED
    except FevetError:
        status = REFUSED
    finally:
        os._exit(status)


def writer(kind, folder):
    """A function that writes `folder / "target"`, whose old state this sets up."""
    target = folder / "target"
    if kind == "model":
        writing.write_file(target, b"an older model", force=False)
        model = load_model(FIXTURES / "v1" / "model.fevet")
        return lambda: save_model(model, target, force=True)
    make = family_wordlist if kind == "wordlist in place" else family_cldf
    source = read(make(folder / "in" if kind == "output" else target, 4))
    run = run_of(source, ("4", "North", "t a"))
    if kind == "output":
        source.write(run_of(source), target)
        return lambda: source.write(run, target, force=True)
    if kind == "in place":  # The new tables are made elsewhere, and only this touches the old.
        files = [target / "first.bib", *source.files[:2]]
        return lambda: in_place.replace_files(
            target, dict.fromkeys(files, b"x" * 200), source.hashes
        )
    return lambda: source.write_in_place(run)


def visible(folder):
    return {
        name: data
        for name, data in snapshot(folder).items()
        if not re.search(r"\.fevet-(?!written)", str(name))
    }


@pytest.mark.parametrize("kill", [True, False], ids=["killed", "disk full"])
@pytest.mark.parametrize("kind", ["output", "in place", "wordlist in place", "model"])
def test_the_old_state_or_the_new_one_is_left(tmp_path, monkeypatch, kind, kill):
    monkeypatch.setattr("fevet.io.cldf.dataset.validation_problem", lambda metadata: "")
    folder, original = tmp_path / "work", tmp_path / "original"
    folder.mkdir()
    monkeypatch.setattr(os, "fsync", lambda handle: None)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    write = writer(kind, folder)
    shutil.copytree(folder, original)
    old = visible(folder)
    write()
    new, complete, left = visible(folder), snapshot(folder), set()
    steps = (at_step(step, kill) for step in range(200))
    for arm in itertools.chain([at_byte(100, kill)], steps):
        shutil.rmtree(folder)
        shutil.copytree(original, folder)
        status = in_a_child(write, arm)
        if status == UNTOUCHED:
            break
        assert status in ((-signal.SIGKILL, -signal.SIGXFSZ) if kill else (DONE, REFUSED))
        writing.recover(folder / "target")  # As each run does first.
        state = visible(folder)
        assert state in ((new,) if status == DONE else (old, new))
        left.add(state == new)
        if state == old:
            write()
            # A kill between the manifest and the rename leaves a needless backup at worst.
            after = snapshot(folder)
            assert after.pop(Path("target.backup-1"), b"an older model") == b"an older model"
            assert after == complete
    assert status == UNTOUCHED
    assert left == {False, True}


@pytest.mark.parametrize("length", [1, 2000])
def test_a_workbook_is_built_whole_on_a_full_disk(length):
    rows = [("word", str(number)) for number in range(length)]

    def build():
        assert list(openpyxl.load_workbook(io.BytesIO(xlsx(rows))).active.values) == rows

    assert in_a_child(build, at_byte(100, kill=False)) == DONE
