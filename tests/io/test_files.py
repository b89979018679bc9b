"""No way of writing loses anything of the user's."""

import errno
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import family_cldf, family_wordlist, is_valid, run_of, snapshot

from fevet import FevetError
from fevet.io import read
from fevet.io.saving import in_place
from fevet.io.saving import staging as writing
from fevet.io.saving.files import is_writable
from fevet.io.saving.manifests import FOLDER_MANIFEST
from fevet.io.saving.outputs import check_outputs

WORD = ("4", "North", "t a")


@pytest.fixture
def source(tmp_path):
    family_cldf(tmp_path / "data", 4)
    (tmp_path / "data" / "README.md").write_text("Mine")
    return read(tmp_path / "data")


def append(path, text="\n"):
    with path.open("a") as file:
        file.write(text)


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_state(source, tmp_path, fault):
    source.write(run_of(source), tmp_path / "out")
    before = snapshot(tmp_path)
    stage = writing.staged(tmp_path / "out", True, folder=True)
    with pytest.raises((FevetError, KeyboardInterrupt)), stage as new:
        new.mkdir()
        raise fault
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda out: (out / "notes.txt").write_text("Mine"),
        lambda out: (out / ".git").mkdir(),
        lambda out: (out / FOLDER_MANIFEST).unlink(),
        lambda out: (out / "link").symlink_to(out / "forms.csv"),
        lambda out: append(out / "README.md"),
        lambda out: append(out / "languages.csv", "West,Westish,,,,,\n"),
        lambda out: (out / "forms.csv").write_text(
            (out / "forms.csv").read_text().replace("c1", "c9")
        ),
    ],
)
def test_force_replaces_an_output_only_as_fevet_left_it(source, tmp_path, change):
    out = tmp_path / "out"
    for run in (run_of(source, ("1", "Ur", "t a")), run_of(source, WORD)):
        source.write(run, out, force=True)
    change(out)
    before = snapshot(tmp_path)
    for force in (False, True):
        with pytest.raises(FevetError, match="did not write") as error:
            source.write(run, out, force)
        assert "--force" not in str(error.value)
    assert snapshot(tmp_path) == before


def test_a_copy_of_the_dataset_is_no_output(source, tmp_path):
    shutil.copytree(source.path, tmp_path / "backup")
    with pytest.raises(FevetError, match="did not write"):
        source.write(run_of(source, WORD), tmp_path / "backup", force=True)


def test_files_are_compared_and_not_their_names(tmp_path):
    (tmp_path / "a").write_text("input")
    (tmp_path / "soft").symlink_to(tmp_path / "a")
    (tmp_path / "here").symlink_to(tmp_path)
    os.link(tmp_path / "a", tmp_path / "hard")
    for name in ("soft", "hard", "here/a", "here/here/hard"):
        with pytest.raises(FevetError, match="would replace the input"):
            check_outputs([tmp_path / "a"], [tmp_path / name], force=True)
    for other in ("here/new", "new/below"):
        with pytest.raises(FevetError, match="already an output"):
            check_outputs([], [tmp_path / "new", tmp_path / other], force=True)


def test_windows_ignores_the_mark_on_a_folder(tmp_path, monkeypatch):
    tmp_path.chmod(0o555)
    monkeypatch.setattr("fevet.io.saving.files.sys", SimpleNamespace(platform="win32"))
    assert is_writable(tmp_path)
    tmp_path.chmod(0o755)


def test_files_without_inodes_are_told_apart(tmp_path, monkeypatch):
    def stat(path, **options):
        mode, _, *rest = os.stat(path, **options)
        return os.stat_result((mode, 0, *rest))

    (tmp_path / "data").touch()
    monkeypatch.setattr(Path, "stat", stat)
    check_outputs([tmp_path / "data"], [tmp_path / "out"], force=False)
    with pytest.raises(FevetError, match="would replace the input"):
        check_outputs([tmp_path / "data"], [tmp_path / "data"], force=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_writing_in_place_keeps_the_folder_its_modes_and_its_other_files(source):
    (source.path / "forms.csv").chmod(0o640)
    inode, names = source.path.stat().st_ino, set(snapshot(source.path.parent))
    source.write_in_place(run_of(source, WORD))
    assert (source.path.stat().st_ino, set(snapshot(source.path.parent))) == (inode, names)
    assert (source.path / "forms.csv").stat().st_mode & 0o777 == 0o640
    assert len(read(source.path).stored) == 1 and is_valid(source.path)


@pytest.mark.parametrize("name", [".", "Wordlist-metadata.json", "forms.csv"])
def test_writing_in_place_works_from_inside_the_dataset(source, monkeypatch, name):
    monkeypatch.chdir(source.path)
    monkeypatch.delattr(Path, "rename")  # Windows renames no folder that is in use.
    inside = read(Path(name))
    inside.write_in_place(run_of(inside, WORD))
    assert len(read(Path(name)).stored) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize("name", ["forms.csv", "."])
def test_what_is_read_only_is_named_and_blocks_no_later_run(source, name):
    before, mode = snapshot(source.path.parent), (source.path / name).stat().st_mode
    (source.path / name).chmod(0o555)
    for attempt in (source.check_in_place, lambda: source.write_in_place(run_of(source, WORD))):
        with pytest.raises(FevetError, match="is read-only"):
            attempt()
    assert snapshot(source.path.parent) == before
    (source.path / name).chmod(mode)
    source.write_in_place(run_of(source, WORD))
    assert len(read(source.path).stored) == 1


@pytest.mark.parametrize("step", ["flush_to_disk", "_require_unchanged"])
def test_an_edit_saved_during_the_write_survives(source, monkeypatch, step):
    real, edited = getattr(in_place, step), source.path / "cognates.csv"
    expected = edited.read_bytes() + b"\n"

    def meanwhile(*arguments):
        monkeypatch.setattr(in_place, step, real)
        append(edited)
        return real(*arguments)

    before = snapshot(source.path)
    monkeypatch.setattr(in_place, step, meanwhile)
    with pytest.raises(FevetError, match="cognates.csv changed"):
        source.write_in_place(run_of(source, WORD))
    assert snapshot(source.path) == before | {edited.relative_to(source.path): expected}


def test_an_edit_to_a_wordlist_during_the_write_survives(tmp_path, monkeypatch):
    source = read(family_wordlist(tmp_path / "w.tsv", 4))
    monkeypatch.setattr(in_place, "flush_to_disk", lambda *_: append(source.path, "# Mine"))
    with pytest.raises(FevetError, match="changed while"):
        source.write_in_place(run_of(source, WORD))
    assert list(snapshot(tmp_path).values())[0].endswith(b"# Mine")


@pytest.mark.parametrize("edited", [False, True])
def test_reading_restores_an_interrupted_write_and_says_so(tmp_path, monkeypatch, caplog, edited):
    source = read(family_cldf(tmp_path / "data", 4))
    before, replace, replaced = snapshot(tmp_path), os.replace, []

    def dying(new, target):
        """The disk goes after the dataset's first file."""
        if replaced:
            raise OSError(errno.EIO, "Unplugged")
        if tmp_path in target.parents:
            replaced.append(target)
        replace(new, target)

    with monkeypatch.context() as patch, pytest.raises(FevetError, match="Unplugged"):
        patch.setattr(os, "replace", dying)
        source.write_in_place(run_of(source, WORD))
    if edited:
        append(replaced[0])
        before = snapshot(tmp_path)
        with pytest.raises(FevetError, match="has changed since"):
            read(source.path)
    else:
        assert not read(source.path).stored
        assert "Restored" in caplog.text
    assert snapshot(tmp_path) == before


def test_two_runs_do_not_write_one_output(tmp_path):
    with writing.staged(tmp_path / "model", False) as new:
        new.write_text("first")
        with pytest.raises(FevetError, match="Another run"):
            writing.write_file(tmp_path / "model", b"second", True)
    assert (tmp_path / "model").read_text() == "first"


@pytest.mark.parametrize("make", [family_wordlist, family_cldf])
def test_a_file_that_is_not_unicode_is_never_changed_in_place(fevet, tmp_path, make):
    path = make(tmp_path / "data")
    file = path / "languages.csv" if path.is_dir() else path
    text = file.read_text("utf-8").replace("ʃ", "s").replace("note", "řeka")
    file.write_bytes(text.replace("Northish", "Severní řeč").encode("cp1250"))
    before = snapshot(tmp_path)
    result = fevet("predict", path, "--preset", "instant", "--in-place")
    assert result.status == 1 and f"{file} is not Unicode" in result.err
    assert snapshot(tmp_path) == before
