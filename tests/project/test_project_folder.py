"""No edit is lost: not to a kill, a full disk, a second writer or a change by hand."""

import difflib
import errno
import os
import subprocess
import sys

import pytest
from helpers import family_cldf, is_valid
from projects import changed, files, pattern

from fevet import FevetError, Project


def python(code, project):
    program = f"import os, sys, fevet\nproject = fevet.Project.open(sys.argv[1])\n{code}"
    command = [sys.executable, "-c", program, str(project.folder)]
    return subprocess.run(command, capture_output=True, text=True)


def rewrite(project, name, old, new):
    path = project.folder / name
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_undo_and_redo_work_after_a_restart(project):
    start = files(project)
    project.remove_word("2")
    project.set_rules("Beta\n*k > x / V _\n")
    end = files(project)
    for _ in range(2):
        Project.open(project.folder).undo()
    assert files(project) == start
    assert [Project.open(project.folder).redo().redoes for _ in range(2)] == [1, 2]
    assert files(project) == end and "*k > x" in project.rules
    project.undo()
    project.edit_set("1", note="A new edit ends the way back.")
    with pytest.raises(FevetError, match="no undone edit"):
        project.redo()


def test_one_edit_makes_a_small_diff(project):
    before = files(project)
    project.edit_word("2", segments="t u f i m")
    lines = [
        line
        for name, content in files(project).items()
        for line in difflib.ndiff(before[name].decode().splitlines(), content.decode().splitlines())
        if line[0] == "+"
    ]
    assert 0 < len(lines) <= 6


def test_a_kill_between_two_files_keeps_every_acknowledged_edit(project):
    killed = python(
        """
project.edit_word("1", note="acknowledged")
replace, calls = os.replace, []
os.replace = lambda *paths: os._exit(9) if calls else calls.append(replace(*paths))
project.edit_word("2", segments="t u f i m")
""",
        project,
    )
    assert killed.returncode == 9
    again = Project.open(project.folder)
    assert (
        again.words["1"]["Comment"] == "acknowledged" and again.words["2"]["Segments"] == "t u f i"
    )
    assert again.undo().undoes == 1 and is_valid(project.folder)


def test_a_full_disk_refuses_the_edit_and_keeps_the_project(project, monkeypatch):
    project.edit_word("1", note="kept")
    before = files(project), project.proto_forms

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(FevetError, match="Free some space"):
        patch.setattr(os, "fsync", full)
        project.decide(pattern(project, "t", "t", "t").number, "T")
    assert (files(project), project.proto_forms) == before
    assert project.edit_word("2", note="later").number == 2


def test_a_second_writer_is_refused_by_name_until_the_first_lets_go(project):
    project.lock("the first notebook")
    code = """
try:
    project.edit_word("1", note="second")
except fevet.FevetError as error:
    print(error)
"""
    assert f"the first notebook (process {os.getpid()})" in python(code, project).stdout
    assert "Comment" not in project.words["1"]
    project.close()
    assert not python(code, project).stdout
    assert project.words["1"]["Comment"] == "second" and project.undo().undoes == 1


def test_a_table_edited_by_hand_is_read_again_and_kept(project):
    project.decide(pattern(project, "s", "s", "h").number, "θ")
    before = project.proto_forms
    for old, new in (
        (",t u p i,,", ",s u p i a,by hand,"),
        (",t u f i,,", ",s u f i,,"),
        (",t u f i,,", ",h u f i,,"),
    ):
        rewrite(project, "forms.csv", old, new)
    assert changed(before, project.proto_forms) == {"1"} and project.proto_forms["1"][0] == "θ"
    project.edit_word("9", note="later")
    again = Project.open(project.folder)
    assert again.words["1"]["Comment"] == "by hand" and again.proto_forms == project.proto_forms
    assert "s u p i a" in (project.folder / "cognates.csv").read_text("utf-8")


def test_a_table_that_a_spreadsheet_saved_keeps_its_new_column(project):
    path, before = project.folder / "forms.csv", project.proto_forms
    header, *lines = path.read_text("utf-8").replace(",", ";").splitlines()
    text = "\r\n".join([f"{header};Speaker", *(f"{line};A, B" for line in lines), ";;"])
    path.write_bytes(text.encode("utf-8-sig"))
    project.edit_word("1", note="x")
    assert project.proto_forms == before and is_valid(project.folder)
    assert Project.open(project.folder).words["2"]["Speaker"] == "A, B"


def test_stray_spaces_separators_and_capitals_change_nothing(project):
    path, before = project.folder / "forms.csv", dict(project.words)
    header, *lines = path.read_text("utf-8").replace(",", ", ").splitlines()
    path.write_text("".join(f"{line},\n \n" for line in (header.upper(), *lines)), "utf-8")
    assert dict(project.words) == before


def test_undo_never_overwrites_a_change_by_hand(project):
    project.edit_word("1", note="in fevet")
    rewrite(project, "forms.csv", "in fevet", "by hand")
    with pytest.raises(FevetError, match="forms.csv, row 1 was changed outside"):
        project.undo()
    assert project.words["1"]["Comment"] == "by hand"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("forms.csv", "\n2,", "\n<<<<<<< HEAD\n2,", "forms.csv, line 3 has a conflict"),
        ("forms.csv", "\n2,", "\n1,", "line 3: the ID 1 is also on line 2"),
        ("forms.csv", "\n2,Beta", "\n2,Bet", "row 2: the Language_ID 'Bet' is not in"),
        ("forms.csv", "\n2,", "\n2,,", "line 3 has 12 cells"),
        ("cognates.csv", "Form_ID", "Word", "lacks the columns Form_ID"),
        ("fevet-project.json", '"format_version": 4', '"format_version": 5', "newer fevet"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(project, name, old, new, message):
    rewrite(project, name, old, new)
    damaged = files(project)
    with pytest.raises(FevetError, match=message):
        project.edit_word("5", note="x")
    assert files(project) == damaged


def test_the_copy_of_a_cldf_source_is_no_second_dataset_and_can_be_read_again(tmp_path):
    project = Project.create(family_cldf(tmp_path / "data"), tmp_path / "project", "Proto")
    assert is_valid(project.folder)
    sets = len(project.sets)
    project.set_reading(cognates="concept")
    assert len(project.sets) == sets and is_valid(project.folder)
