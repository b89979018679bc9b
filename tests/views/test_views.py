"""What the views say of a project. Slow results are computed on the spot."""

import json
import shutil

import pytest
from helpers import CASES, family, family_wordlist, fitted, write

from fevet import Project
from fevet.models.storage import save_model
from fevet.options.settings import Settings
from fevet.views.frame import VIEWS, framed
from fevet.views.predictions import model_path
from fevet.views.scene import Scene
from fevet.views.slow import Outcome


def view(project, name, **asked):
    def ask(slow, *arguments):
        value = slow.function(project, *arguments)
        return Outcome(value, latest=value)

    frame = json.loads(json.dumps(framed(Scene(project, asked, ask), name)))
    return frame.get("view") or frame["problem"]


@pytest.fixture(scope="module")
def created(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views") / "family"
    return Project.create(CASES / "truth" / "family.tsv", folder, "Anc").folder


@pytest.fixture
def project(created, tmp_path):
    """Set 1 is tupi, tufi, tufi, with the IDs 1 to 3."""
    return Project(shutil.copytree(created, tmp_path / "family"))


def spelled(row):
    return (
        row["before"] + "".join(x["text"] for x in row["cells"] if x["text"] != "-") + row["after"]
    )


def test_a_word_is_whole_whichever_part_is_compared(project):
    project.edit_word("1", "k a + t u p i + n a")
    project.move_word("1", None, morpheme=1)
    project.move_word("1", None, morpheme=3)
    project.edit_word("2", "t u f i + h a")
    project.bracket("2", "1", [5, 6])
    shown = view(project, "sets", id="1")
    assert [spelled(row) for row in shown["rows"]] == ["ka-tupi-na", "tufiha", "tufi"]
    assert [cell.get("aside") for cell in shown["rows"][1]["cells"]] == [False] * 4 + [True] * 2
    sites = view(project, "patterns", id=str(shown["columns"][0]["pattern"]))["sites"]
    rows = next(site["set"]["rows"] for site in sites if site["set"]["id"] == "1")
    assert [spelled(row) for row in rows] == ["ka-tupi-na", "tufi(ha)", "tufi"]


def test_each_count_of_a_pattern_is_the_length_of_its_list(project):
    for item in view(project, "patterns")["list"]["items"][:4]:
        number = str(item["id"])
        pattern = view(project, "patterns", id=number)
        assert pattern["chosen"] == item["count"]
        for context, count in sum(pattern["contexts"], []):
            assert view(project, "patterns", id=number, context=context)["chosen"] == count
        language = pattern["reflexes"][0]["language"]
        for reflex, count in pattern["reflexes"][0]["counts"]:
            assert (
                view(project, "patterns", id=number, language=language, reflex=reflex)["chosen"]
                == count
            )


def test_a_proto_form_says_whose_it_is(project):
    assert view(project, "sets", id="1")["origin"] == "draft"
    for column in view(project, "sets", id="1")["columns"]:
        project.decide(column["pattern"], column["sound"])
    assert view(project, "sets", id="1")["origin"] == "decided"
    project.edit_set("1", "t u p u")
    assert view(project, "sets", id="1")["origin"] == "yours"


def test_a_suggestion_is_taken_or_dismissed(project):
    assert project.move_word("3", None, morpheme=1).description.startswith("Took Gamma tufi")
    (suggestion,) = view(project, "sets", id="1")["suggestions"]["items"]
    take, dismiss = suggestion["actions"]
    assert "Gamma tufi" in getattr(project, dismiss["edit"])(**dismiss["arguments"]).description
    assert view(project, "sets", id="1")["suggestions"]["items"] == []
    getattr(project, take["edit"])(**take["arguments"])
    assert "3" in project.sets["1"]


def test_a_suspect_goes_when_it_is_explained_checked_or_mended(project):
    def suspects():
        return [item["id"] for item in view(project, "todo")["suspects"]["items"]]

    project.edit_word("3", "m u f i")
    assert suspects() == ["3"]
    for settle in (
        lambda: project.edit_member("3", "1", explanation="By analogy"),
        lambda: project.edit_word("3", checked=True),
        lambda: project.edit_word("3", "t u f i"),
    ):
        settle()
        assert suspects() == []
        project.undo()


def test_search_ignores_accents_case_and_marks(project):
    project.edit_word("1", spelling="Tū-pí")
    project.add_language("Māori")
    project.add_word("Māori", "to (be) sleepy", "m o e")
    assert view(project, "search", query="tupi")["items"][0]["title"].startswith(("Tū-pí", "*tupi"))
    assert any(x.get("word") == "1" for x in view(project, "search", query="TU-PI")["items"])
    assert view(project, "search", query="maori")["items"][0]["title"] == "Māori"
    assert view(project, "search", query="maori sleepy")["total"] == 1


def test_fevets_laws_of_two_daughters_make_one_file_of_rules(project):
    languages = [item["id"] for item in view(project, "laws")["list"]["items"][1:]]
    for language in languages:
        found = view(project, "laws", id=language)
        project.set_rules(found["rules_with_laws"])
        tested = view(project, "laws", id=language)["account"]
        assert tested["yours"] and tested["regular"] == found["account"]["regular"]
    assert all(view(project, "laws", id=language)["account"]["yours"] for language in languages)


def test_a_trained_model_is_used_and_said_to_be_older_than_the_words(tmp_path):
    project = Project.create(family_wordlist(tmp_path / "family.tsv"), tmp_path / "family", "Proto")
    (counted,) = view(project, "sets", id="4")["predictions"]["items"]
    path = model_path(project.folder, counted["language"])
    path.parent.mkdir()
    save_model(fitted([family()], Settings.of(preset="instant")), path)  # It stands in for one.
    (trained,) = view(project, "sets", id="4")["predictions"]["items"]
    assert counted["method"] == "the correspondences"
    assert trained["method"] == "the Transformer, trained before your latest edits"


def test_every_view_of_a_project_without_cognates_says_something(tmp_path):
    data = write(tmp_path / "w.tsv", "ID|DOCULECT|TOKENS|COGID\n1|A|t a|1\n2|B|d a|1\n3|B|k o|2")
    project = Project.create(data, tmp_path / "project", "Anc")
    project.move_word("2", None)
    assert all(view(project, name) for name in VIEWS.keys() - {"laws", "todo"})
    assert "no pattern yet" in view(project, "patterns")
    assert "no cognate set '7'" in view(project, "sets", id="7")


def test_the_laws_say_whether_they_count_words_or_morphemes(tmp_path):
    rows = ["1|A|eye|m a + t a|1 2", "2|B|eye|m a|1", "3|B|ear|t a|2", "4|C|eye|m a + t a|1 2"]
    path = write(tmp_path / "words.tsv", "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGIDS", *rows]))
    project = Project.create(path, tmp_path / "p", "Anc")
    accounts = (view(project, "laws", id=language)["account"] for language in "AB")
    assert [(x["total"], x["unit"]) for x in accounts] == [(2, "morpheme"), (2, "word")]
