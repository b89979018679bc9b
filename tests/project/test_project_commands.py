"""Every command takes a project, with its ancestor, decisions and rules, and no flag."""

import pytest
from helpers import EXAMPLE, fill, is_valid, rows_of, words_of
from projects import files, pattern

import fevet as api
from fevet import FevetError, Project
from fevet.io import read
from fevet.tasks.predict import predict


@pytest.fixture
def decided(project):
    project.decide(pattern(project, "s", "s", "h").number, "θ")
    project.remove_word("6")  # Gamma's fihi, in set 2.
    return project


def predicted(project):
    words = (word for word in project.words.values() if "Prediction_Method" in word)
    return {(word["Language_ID"], word["Parameter_ID"]): word["Segments"] for word in words}


def test_reconstruct_shows_the_projects_own_draft(decided):
    decided.edit_set("1", proto_form="t a")
    result = api.reconstruct(decided)
    assert {p.cognateset_id: p.segments for p in result} | {"1": ("t", "a")} == decided.proto_forms
    assert result.patterns == decided.patterns and "1 decision" in result.summary
    with pytest.raises(FevetError, match="Leave out without"):
        api.reconstruct(decided.folder, without="Beta")


def test_laws_start_from_the_decisions_and_test_the_rules(decided):
    assert "*θ > h" in map(str, api.sound_laws(decided, "Gamma").laws)
    decided.set_rules("Gamma\n*θ > x\n")
    assert [(str(law), law.count) for law in api.sound_laws(decided).laws] == [("*θ > x", 0)]
    assert "*θ > h" in map(str, api.sound_laws(decided, "Gamma", rules="none").laws)
    assert "*θ > s" in map(str, api.sound_laws(decided, "Beta").laws)


def test_predicting_in_place_is_an_edit(decided):
    before = dict(decided.words), decided.proto_forms
    for _ in range(2):
        predict(decided.folder, preset="instant", in_place=True)
    assert len(decided.history.steps) == 3 and is_valid(decided.folder)
    assert predicted(decided)["Gamma", "c2"] == "f i h i"
    assert predicted(decided)["Anc", "c2"] == " ".join(decided.proto_forms["2"])
    assert (
        decided.proto_forms == before[1]
        and "Gamma: f i h i" not in words_of(read(decided.folder).corpus)["2"]
    )
    decided.decide(pattern(decided, "s", "s", "h").number, "s")
    assert not any("θ" in word for word in predicted(decided).values())
    decided.undo()
    decided.undo()
    assert dict(decided.words) == before[0]


def test_a_prediction_edited_by_hand_is_kept(decided):
    predict(decided.folder, target="Gamma", preset="instant", in_place=True)
    path = decided.folder / "forms.csv"
    path.write_text(
        path.read_text("utf-8").replace("fevet],*fihi,f i h i", "fevet],*fihi,f i x i"), "utf-8"
    )
    predict(decided.folder, target="Gamma", preset="instant", in_place=True)
    assert predicted(decided) == {("Gamma", "c2"): "f i x i"}


def test_accepting_in_place_is_an_edit(decided, tmp_path):
    sheet = tmp_path / "sheet.tsv"
    predict(decided.folder, target="Gamma", preset="instant", sheet=sheet, in_place=True)
    fill(sheet, {"2": "fihi"})
    api.accept(decided.folder, sheet, in_place=True)
    word = decided.words[decided.sets["2"][-1]]
    assert (word["Language_ID"], word["Segments"], word["Entered_By"]) == (
        "Gamma",
        "f i h i",
        "linguist",
    )
    assert not predicted(decided) and is_valid(decided.folder)
    after = files(decided)
    api.accept(decided.folder, sheet, in_place=True)
    assert files(decided) == after
    decided.undo()
    assert len(decided.sets["2"]) == 2 and predicted(decided)


def test_output_is_a_copy_and_leaves_the_project_alone(decided, tmp_path):
    before = files(decided)
    for _ in range(2):
        api.reconstruct(decided, output=tmp_path / "copy", table=tmp_path / "forms.tsv", force=True)
    copy = Project.open(tmp_path / "copy")
    assert len(predicted(copy)) == len(rows_of(tmp_path / "forms.tsv", "\t")) == 60
    with pytest.raises(FevetError):
        api.reconstruct(decided, table=decided.folder / "patterns.csv", force=True)
    assert files(decided) == before


def test_audit_leaves_out_what_is_checked_or_explained(project):
    project.edit_word("1", segments="m u p i")
    project.edit_word("4", segments="p u s i")
    assert {x.form_id for x in api.audit(project)[:2]} == {"1", "4"}
    project.edit_word("1", checked=True)
    project.edit_member("4", "2", explanation="taboo")
    assert {"1", "4"}.isdisjoint(x.form_id for x in api.audit(project))


def test_the_other_commands_run_on_a_project(fevet, tmp_path):
    folder = Project.create(EXAMPLE, tmp_path / "p", "PPn", without="ProtoPolynesian").folder
    for command, *arguments in (
        ("evaluate", "--preset", "instant", "--target", "Tongan"),
        ("find", "--target", "Maori"),
        ("affixes",),
        ("profile",),
        ("train", "--preset", "instant", "--output", tmp_path / "model.fevet"),
        ("predict", "--suggest", "3"),
    ):
        result = fevet(command, folder, *arguments)
        assert result.status == 0, result.err
    assert "PPn" in fevet("ask", folder, "Samoan=tapu", "Maori=tapu").out
