"""Tables of decisions, into a project and out of it."""

import pytest
from helpers import EXAMPLE, FIXTURES, ROOT, snapshot
from projects import FAMILY, files, pattern

import fevet
from fevet import FevetError, Project

V3 = FIXTURES / "v3"


def drafted(data, ancestor, decisions, **options):
    result = fevet.reconstruct(data, ancestor, decisions=decisions, **options)
    return {form.cognateset_id: tuple(form.segments) for form in result}


def table(tmp_path, *lines):
    path = tmp_path / "decisions.csv"
    path.write_text("\n".join(["Decision,Alpha,Beta,Gamma,Context,Notes", *lines]), "utf-8")
    return path


@pytest.mark.parametrize(
    ("data", "decisions", "without"),
    [
        (V3 / "words.tsv", V3 / "decisions.tsv", "Proto"),
        (EXAMPLE, ROOT / "examples" / "decisions.tsv", "ProtoPolynesian"),
    ],
)
def test_a_table_has_the_same_effect_on_its_way_in_and_out(tmp_path, data, decisions, without):
    project = Project.create(data, tmp_path / "p", "Anc", without=without)
    assert project.take_decisions(decisions).proto_forms
    assert project.proto_forms == drafted(data, "Anc", decisions, without=without)
    project.write_decisions(tmp_path / "out.tsv")
    assert project.proto_forms == drafted(data, "Anc", tmp_path / "out.tsv", without=without)
    assert project.take_decisions(decisions).number == 0
    assert not project.take_decisions(tmp_path / "out.tsv").proto_forms


def test_a_row_with_a_context_splits_its_pattern(project, tmp_path):
    before, old = files(project), pattern(project, "p", "f", "f")
    path = table(tmp_path, "B,p,f,f,_ i,Only before i")
    (new,) = project.take_decisions(path).added("patterns.csv")
    parts = [x for x in project.patterns if str(x.number) in (new, str(old.number))]
    assert {(x.decision, x.note) for x in parts} == {(("B",), "Only before i"), (None, "")}
    assert sum(x.count for x in parts) == old.count
    assert project.proto_forms == drafted(FAMILY, "Anc", path)
    project.undo()
    assert files(project) == before


def test_rows_that_match_nothing_and_notes_are_written_out_again(project, tmp_path):
    project.decide(pattern(project, "p", "f", "f").number, "P", note="Mine")
    edit = project.take_decisions(table(tmp_path, "B,p,f,f,,Theirs", "Z,z,z,z,,Not yet found"))
    assert ["was decided as P" in x.message for x in edit.conflicts] == [True, False]
    project.write_decisions(tmp_path / "out.tsv")
    text = (tmp_path / "out.tsv").read_text("utf-8")
    assert "\tMine Theirs\n" in text and "\tZ\t\t\tz\tz\tz\t" in text and "Not yet found" in text


def test_the_linguists_grouping_holds_on_the_plain_data(project, tmp_path):
    project.decide(pattern(project, "p", "f", "f").number, "B")
    (number,) = project.move_column("1", 3, None).added("patterns.csv")
    project.decide(number, "W")
    project.write_decisions(tmp_path / "out.xlsx")
    assert drafted(FAMILY, "Anc", tmp_path / "out.xlsx") == project.proto_forms


def test_a_new_project_takes_decisions_and_rules(tmp_path):
    options = {"decisions": V3 / "decisions.tsv", "rules": V3 / "rules.txt"}
    project = Project.create(V3 / "words.tsv", tmp_path / "p", "Proto", **options)
    assert ("S",) in [x.decision for x in project.patterns]
    assert project.rules == (V3 / "rules.txt").read_text("utf-8") and not project.history.done


def test_a_bad_table_makes_no_project_and_changes_none(project, tmp_path):
    path, before = table(tmp_path, "a;b,p,f,f,,"), snapshot(project.folder)
    with pytest.raises(FevetError, match="line 2, under Decision: 'a;b'"):
        project.take_decisions(path)
    with pytest.raises(FevetError, match="line 2"):
        Project.create(FAMILY, tmp_path / "new", "Anc", decisions=path)
    assert snapshot(project.folder) == before and not (tmp_path / "new").exists()


def test_a_column_outside_its_patterns_context_keeps_its_sound(project, tmp_path):
    old = pattern(project, "p", "f", "f").number
    (number,) = project.split_pattern(old, context="_ a").added("patterns.csv")
    project.move_column("1", 3, number)
    project.decide(number, "B")
    project.write_decisions(tmp_path / "out.tsv")
    assert drafted(FAMILY, "Anc", tmp_path / "out.tsv")["1"] == ("t", "u", "B", "i")


def test_a_table_names_sets_whose_ids_restart_in_each_concept(tmp_path):
    data = {0: ["doculect", "concept", "tokens", "cogid"]}
    for line in FAMILY.read_text("utf-8").splitlines()[1:]:
        id_, language, concept, tokens, _ = line.split("\t")
        data[int(id_)] = [language, concept, tokens, "1"]
    project = Project.create(data, tmp_path / "p", "Anc", cognate_scope="concept")
    (number,) = project.move_column("c1:1", 3, None).added("patterns.csv")
    project.decide(number, "W")
    project.write_decisions(tmp_path / "out.tsv")
    result = fevet.reconstruct(data, "Anc", decisions=tmp_path / "out.tsv", cognate_scope="concept")
    assert {x.query.cognates.key: tuple(x.segments) for x in result} == project.proto_forms


def test_only_a_sound_or_a_symbol_can_be_decided(project):
    number = project.patterns[0].number
    for symbol in (
        "A",
        "H",
        "C₁",
        "*R",
        "h2",
        "k'",
        "a:",
        "ⁿdʐ",
        "iang",
        "D1S",
        "˥˩",
        "k w",
        "(C)",
    ):
        project.decide(number, symbol)
    for text in ("I am not sure", "k.", "k?", "-k", "k or t", "lost", "p > f", "k)", "pppppp", "%"):
        with pytest.raises(FevetError, match="not one proto-sound. Write a symbol"):
            project.decide(number, text)
