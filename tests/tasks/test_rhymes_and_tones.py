"""A made-up family that is compared by initial, rhyme and tone, as a file and as a project."""

import json
import re
from itertools import product

import pytest
from helpers import edit, is_valid, rows_of, write

import fevet
from fevet import FevetError, Project
from fevet.views.frame import framed
from fevet.views.scene import Scene
from fevet.views.slow import Outcome
from fevet.workbench.starting import Start

LANGUAGES = ("North", "South", "West")
INITIALS = ("p|p|p", "t|t|t", "m|m|m", "ŋ|ŋ|ŋ", "k l|k j|k l", "s|s|s")
RHYMES = ("a|a|a", "a ŋ|ɔ̃|a ŋ", "a k|ɛ ʔ|a ʔ", "i ŋ|ĩ|i ŋ", "u|u|u")
TONES = ("⁵⁵|³¹|⁵⁵", "²¹|³⁵|³³")
#: By set: the initial, the rhyme and the tone of each language.
SETS = {
    str(number): list(zip(*(part.split("|") for part in parts), strict=True))
    for number, parts in enumerate(product(INITIALS, RHYMES, TONES), 1)
}
WITH_ANG = {id_ for id_, words in SETS.items() if words[0][1] == "a ŋ"}


@pytest.fixture
def data(tmp_path):
    rows = ["ID|DOCULECT|CONCEPT|TOKENS|COGID"]
    for id_, words in SETS.items():
        for language, word in zip(LANGUAGES, words, strict=True):
            rows.append(f"{len(rows)}|{language}|c{id_}|{' '.join(word)}|{id_}")
    rows.append(f"{len(rows)}|South|alone|k j ɔ̃ ³¹|99")
    return write(tmp_path / "words.tsv", "\n".join(rows))


@pytest.fixture
def project(data, tmp_path):
    with Project.create(data, tmp_path / "project", "Proto", rhymes=True) as made:
        yield made


def pattern_with(patterns, south):
    (found,) = (x for x in patterns if x.reflexes["South"][0][0] == south)
    return found


def forms_of(draft):
    return {form.cognateset_id: " ".join(form.segments) for form in draft}


def test_a_rhyme_is_one_pattern_and_is_decided_once(data, tmp_path):
    table = tmp_path / "patterns.tsv"
    draft = fevet.reconstruct(data, "Proto", rhymes=True, patterns=table)
    rhyme = pattern_with(draft.patterns, "ɔ̃")
    assert (rhyme.part, rhyme.proposal, set(rhyme.sets)) == ("rhyme", ("a", "ŋ"), WITH_ANG)
    assert rhyme.reflexes["North"] == [("aŋ", 12)] and rhyme.reason == "kept in North, West"
    assert pattern_with(draft.patterns, "kj").part == "initial"
    edit(table, lambda row: {"Decision": "oN"} if row["South"] == "ɔ̃" else {})
    decided = fevet.reconstruct(data, "Proto", rhymes=True, decisions=table, min_witnesses=1)
    forms = forms_of(decided)
    assert {id_ for id_, form in forms.items() if " o N " in form} == {*WITH_ANG, "99"}
    assert forms["99"] == "k l o N ⁵⁵" and not decided.warnings


@pytest.mark.parametrize("typed", ["aŋ", "a ŋ", "a.ŋ"])
def test_a_handbooks_table_may_write_a_rhyme_in_three_ways(data, tmp_path, typed):
    table = write(tmp_path / "t.tsv", f"Decision|North|South\n{typed.replace('a', '*o')}|{typed}|ɔ̃")
    forms = forms_of(fevet.reconstruct(data, "Proto", rhymes=True, decisions=table))
    assert {id_ for id_, form in forms.items() if " o ŋ " in form} == WITH_ANG


@pytest.mark.parametrize("rhymes", [False, True])
def test_a_table_for_the_other_units_is_refused(data, tmp_path, rhymes):
    fevet.reconstruct(data, "Proto", rhymes=rhymes, patterns=tmp_path / "patterns.tsv")
    with pytest.raises(FevetError, match="was written for"):
        fevet.reconstruct(data, "Proto", rhymes=not rhymes, decisions=tmp_path / "patterns.tsv")


def test_a_project_keeps_its_rhymes_through_edits(project):
    number = pattern_with(project.patterns, "ɔ̃").number
    changed = project.decide(number, "oŋ").proto_forms
    assert {form.cognateset_id for form in changed} == WITH_ANG
    project.edit_word(project.sets["1"][0], "p a ŋ ⁵⁵")
    project.edit_word(project.sets["1"][1], "p ɔ̃ ³¹")
    project.edit_word(project.sets["1"][2], "p a ŋ ⁵⁵")
    for word in project.sets["11"]:  # A rhyme that no other set has.
        project.edit_word(word, "t e m ⁵⁵")
    assert project.proto_forms["11"][:3] == ("t", "e", "m")
    project.propose_again()
    forms = Project.open(project.folder).proto_forms
    assert (forms["1"], forms["11"][:3]) == (("p", "o", "ŋ", "⁵⁵"), ("t", "e", "m"))
    assert is_valid(project.folder)


def test_a_rhyme_shows_in_the_export_the_laws_and_the_dictionary(project, data, tmp_path):
    project.decide(pattern_with(project.patterns, "ɔ̃").number, "oŋ")
    fevet.reconstruct(project, output=tmp_path / "out.tsv")
    lines = (tmp_path / "out.tsv").read_text("utf-8").splitlines()
    write(tmp_path / "rows.tsv", "\n".join(x for x in lines if not x.startswith("#")))
    rows = rows_of(tmp_path / "rows.tsv", "\t")
    alignments = [row["ALIGNMENT"] for row in rows if row["COGID"] == "3"]
    assert alignments == ["p a ŋ ⁵⁵", "p ɔ̃ - ³¹", "p a ŋ ⁵⁵", "p o ŋ ⁵⁵"]
    assert not project.add(tmp_path / "out.tsv").proto_forms
    assert re.search(r"\*oŋ \(12\) +\| aŋ \(12\) +\| ɔ̃ \(12\)", fevet.sound_laws(project).render())
    project.write_dictionary(tmp_path / "dictionary.html")
    text = re.sub("<[^>]+>", "", (tmp_path / "dictionary.html").read_text("utf-8"))
    assert re.search(r"\*oŋ\s*12.*?aŋ12\s*ɔ̃12\s*aŋ12", text, re.DOTALL)


def test_the_workbench_offers_rhymes_and_shows_them_whole(data, tmp_path):
    start = Start(data, tmp_path / "project", {})
    start.choose({"ancestor": "Proto", "rhymes": True})
    assert start.view()["rhymes"]
    project = start.finish()
    project.edit_word(project.sets["43"][0], "k !l/Ø a ṅ/ŋ ⁵⁵")

    def shown(name, id_):
        return framed(Scene(project, {"id": str(id_)}, lambda *_: Outcome()), name)["view"]

    columns = shown("sets", 43)["columns"]
    view = shown("patterns", columns[2]["pattern"])
    heads = [(column["sound"], column.get("span")) for column in columns if "pattern" in column]
    assert heads == [("*k l", 2), ("*a ŋ", 2), ("*⁵⁵", None)]
    (site,) = (site for site in view["sites"] if site["set"]["id"] == "43")
    assert [cell["text"] for cell in site["set"]["rows"][0]["cells"]] == ["k(l)", "aṅ/aŋ", "⁵⁵"]
    assert site["set"]["columns"][1]["number"] == site["column"]


def test_a_project_without_the_setting_is_one_of_single_sounds(data, tmp_path):
    Project.create(data, tmp_path / "project", "Proto").close()
    file = tmp_path / "project" / "fevet-project.json"
    settings = json.loads(file.read_text("utf-8"))
    assert settings.pop("rhymes") is False
    file.write_text(json.dumps(settings), "utf-8")
    assert pattern_with(Project.open(file.parent).patterns, "ɔ̃").proposal == ("a",)
    with pytest.raises(FevetError, match="is a project, which has its own"):
        fevet.reconstruct(file.parent, rhymes=True)


def test_the_units_change_only_while_no_pattern_has_been_worked_on(project):
    number = pattern_with(project.patterns, "ɔ̃").number
    project.decide(number, "oŋ")
    with pytest.raises(FevetError, match=rf"Your work on the patterns \({number}\)"):
        project.set_options(rhymes=False)
    project.undo()
    for rhymes, proposal in ((False, ("a",)), (True, ("a", "ŋ"))):
        project.set_options(rhymes=rhymes)
        assert pattern_with(project.patterns, "ɔ̃").proposal == proposal
    project.undo()
    assert pattern_with(Project(project.folder).patterns, "ɔ̃").proposal == ("a",)


def test_the_laws_keep_a_final_that_only_the_ancestor_has_in_its_rhyme(project):
    for south, sound in (("u", "ul"), ("³¹", "A"), ("³⁵", "B")):
        project.decide(pattern_with(project.patterns, south).number, sound)
    assert re.search(r"\*ul \(12\)( +\| u \(12\)){3}", fevet.sound_laws(project).render())
