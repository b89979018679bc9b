import errno

import pytest
from helpers import snapshot

from fevet import FevetError
from fevet.util import writing


@pytest.fixture(params=["linux", "win32"])
def folder(request, tmp_path, monkeypatch):
    """A folder, on a system that swaps folders in one step and on one that cannot."""
    monkeypatch.setattr(writing, "sys", type("System", (), {"platform": request.param}))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a").write_text("old")
    (tmp_path / "out" / "b").write_text("kept")
    return tmp_path / "out"


def replace_a(new):
    new.mkdir(exist_ok=True)
    (new / "a").unlink(missing_ok=True)
    (new / "a").write_text("new")


@pytest.mark.parametrize(
    "stage", [lambda p: writing.staged(p, True, True), writing.staged_in_place]
)
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_state(folder, stage, fault):
    before = snapshot(folder.parent)
    with pytest.raises((FevetError, KeyboardInterrupt)), stage(folder) as new:
        replace_a(new)
        raise fault
    assert snapshot(folder.parent) == before


def test_a_forced_output_replaces_the_old_one_whole(folder):
    with writing.staged(folder, True, True) as new:
        replace_a(new)
    assert list(snapshot(folder.parent).values()) == [b"new"]


def test_writing_in_place_keeps_the_folder_and_its_other_files(folder):
    inode = folder.stat().st_ino
    with writing.staged_in_place(folder) as new:
        replace_a(new)
    assert sorted(snapshot(folder.parent).values()) == [b"kept", b"new"]
    assert folder.stat().st_ino == inode


def test_two_runs_do_not_write_one_output(tmp_path):
    with writing.staged(tmp_path / "model", False) as new:
        new.write_text("first")
        with pytest.raises(FevetError, match="Another run"):
            writing.write_file(tmp_path / "model", b"second", True)
    assert (tmp_path / "model").read_text() == "first"
