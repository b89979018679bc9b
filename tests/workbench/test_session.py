"""What a session answers, without a browser: stale results, stale pages and the starting screen."""

import shutil
import time
from contextlib import closing

import pytest
from helpers import CASES, write

from fevet import FevetError, Project
from fevet.util import progress
from fevet.workbench.session import Session
from fevet.workbench.starting import Start, default_folder

FAMILY = CASES / "truth" / "family.tsv"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = Project.create(FAMILY, tmp_path_factory.mktemp("session") / "family", "Anc").folder
    with closing(Session(folder, "a test")) as opened:
        yield opened


def edit(session, name, **arguments):
    return session.edit(name, arguments, session.view("history", {})["revision"])


def laws(session):
    return session.view("laws", {})["view"]["account"]


def finished_laws(session):
    for _ in range(1200):
        if not (account := laws(session))["pending"]:
            return [law["text"] for law in account["laws"]]
        time.sleep(0.05)
    pytest.fail("The laws never came.")


def test_a_slow_result_is_never_stale(session):
    assert not any("ʘ" in law for law in finished_laws(session))
    edit(session, "edit_set", cognateset_id="1", note="A note outdates nothing.")
    assert not laws(session)["pending"]
    edit(session, "decide", number=1, sound="ʘ")
    assert laws(session) == {"pending": True, "error": ""}
    assert any("ʘ" in law for law in finished_laws(session))
    table = session.project.folder / "patterns.csv"
    table.write_text(table.read_text("utf-8").replace("ʘ", "ǂ"), "utf-8")
    assert laws(session)["pending"]
    assert any("ǂ" in law for law in finished_laws(session))


def test_an_edit_from_an_outdated_page_is_refused(session):
    shown = session.view("history", {})["revision"]
    edit(session, "edit_set", cognateset_id="2", note="From another tab")
    with pytest.raises(FevetError, match="had just changed"):
        session.edit("undo", {}, shown)
    with pytest.raises(FevetError, match="changed elsewhere"):
        edit(session, "replace_rules", text="*p > f", old_text="*t > s")


@pytest.mark.parametrize("name, arguments", [("close", {}), ("decide", {"nothing": 1})])
def test_only_edits_can_be_asked_for(session, name, arguments):
    with pytest.raises(FevetError):
        edit(session, name, **arguments)


def test_progress_goes_to_a_listener_and_not_to_the_terminal(monkeypatch, capsys):
    heard = []
    monkeypatch.setattr(progress, "listeners", [lambda *report: heard.append(report)])
    with progress.progress("training", 10, "step", done=3) as bar:
        bar.refresh()
    assert heard[0] == ("training", 3, 10) and "training" not in capsys.readouterr().err


def test_with_an_ancestor_the_project_is_made_at_once_and_can_still_be_corrected(tmp_path):
    start = Start(FAMILY, tmp_path, {"ancestor": "Anc"})
    assert Project.open(tmp_path).ancestor == "Anc"
    start.choose({"ancestor": "Other"})
    assert start.finish().ancestor == Project.open(tmp_path).ancestor == "Other"


def test_a_project_that_was_touched_is_not_made_anew(tmp_path):
    start = Start(FAMILY, tmp_path, {"ancestor": "Anc"})
    (tmp_path / "notes.txt").write_text("Mine")
    start.choose({"ancestor": "Other"})
    with pytest.raises(FevetError, match="is a project already"):
        start.finish()
    assert (tmp_path / "notes.txt").exists()


def test_a_table_that_cannot_be_read_offers_its_columns(tmp_path):
    table = write(tmp_path / "words.tsv", "Gloss|North|Notes\nhand|tima|\neye|mata|\nfire|afi|")
    start = Start(table, tmp_path / "project", {})
    assert start.view()["problem"]
    assert [column["name"] for column in start.view()["columns"]] == ["Gloss", "North", "Notes"]
    start.choose({"language_columns": ["North", "Notes"]})
    assert not start.view()["problem"]


def test_the_screen_says_nothing_of_sets_that_are_yet_to_be_proposed(tmp_path):
    table = write(tmp_path / "words.tsv", "Gloss|North|South\nhand|tima, kai|lima\neye|mata|maka")
    start = Start(table, tmp_path / "project", {})
    assert not any("witness" in note for note in start.view()["notes"])
    start.choose({"cognates": ""})
    assert any("witness" in note for note in start.view()["notes"])


def test_the_folder_is_beside_the_data(tmp_path):
    shutil.copytree(CASES.parents[2] / "examples" / "polynesian", tmp_path / "tupi" / "cldf")
    for name in ("tupi", "tupi/cldf/Wordlist-metadata.json", "tupi.xlsx"):
        assert default_folder(tmp_path / name) == tmp_path.resolve() / "tupi-project"


def test_missing_data_is_an_error_of_the_command(fevet, tmp_path):
    result = fevet("open", tmp_path / "none.xlsx", "--no-browser")
    assert (result.status, result.out) == (1, "") and "none.xlsx" in result.err


def test_a_refused_edit_can_be_corrected_from_the_same_page(session):
    revision = session.view("history", {})["revision"]
    with pytest.raises(FevetError, match="no Newick tree"):
        session.edit("set_tree", {"text": "(Old North,South)Anc;"}, revision)
    assert session.edit("edit_set", {"cognateset_id": "2", "note": "Seen."}, revision)["number"]
