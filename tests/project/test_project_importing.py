"""A new project says what its source said, whichever release or format wrote that."""

import pycldf
import pytest
from helpers import FIXTURES, write
from projects import rows

import fevet
from fevet import FevetError, Project
from fevet.io import read
from fevet.project.members import is_prediction, was_edited

STORED = ["v1/cldf", "v1/table.tsv", "v2/accepted", "v2/automatic.tsv", "v2/table.xlsx"]


def sets_of(corpus):
    return {x.key: sorted((f.language, f.sounds) for f in x.forms) for x in corpus.sets if x.forms}


@pytest.mark.parametrize("name", [*STORED, "v2/text-ids.tsv", "v3/draft.tsv"])
def test_it_has_the_sets_forms_and_predictions_of_the_plain_file(tmp_path, name):
    path = FIXTURES / name
    project, source = Project.create(path, tmp_path / "p", "Anc"), read(path)
    drafts = fevet.reconstruct(path, "Anc")
    assert sets_of(project.state.corpus()) == sets_of(source.corpus)
    assert project.proto_forms == {form.cognateset_id: tuple(form.segments) for form in drafts}
    assert sum(map(is_prediction, project.words.values())) == len(source.stored)
    assert pycldf.Dataset.from_metadata(project.folder / "Wordlist-metadata.json").validate()
    assert project.add(path).number == 0


def test_an_edited_prediction_keeps_its_note_and_its_protection(tmp_path):
    text, path = (FIXTURES / "v2/wordlist.tsv").read_text("utf-8"), tmp_path / "words.tsv"
    path.write_text(text.replace("l i g u\t8\t", "l i k u\t8\tHeard once"), "utf-8")
    words = Project.create(path, tmp_path / "p", "Anc").words
    assert (words["47"]["Segments"], words["47"]["Comment"]) == ("l i k u", "Heard once")
    assert words["48"]["Prediction_Probability"] == "0.9729"
    assert is_prediction(words["47"]) and was_edited(words["47"]) and not was_edited(words["48"])


WORKBOOK = """Gloss\tAlpha\tBeta\tGamma
one\t\ttasi\ttahi
big\tnui, kote ne\tnui\tnui
eye\tmata\tmata\tma-ka / kano (rare)
"""


@pytest.mark.parametrize("cognates", [None, "auto"])
def test_a_wide_table_keeps_its_order_and_the_spelling_of_each_word_in_a_cell(tmp_path, cognates):
    path = tmp_path / "words.tsv"
    path.write_text(WORKBOOK, "utf-8")
    project = Project.create(path, tmp_path / "p", "Anc", cognates=cognates)
    spellings = {word["Segments"]: word["Form"] for word in project.words.values()}
    assert spellings["k o t e + n e"] == "kote ne"
    assert (spellings["m a + k a"], spellings["k a n o"]) == ("ma-ka", "kano")
    assert list(project.state["languages.csv"])[:3] == ["Alpha", "Beta", "Gamma"]


BRACKETED = """ID|DOCULECT|CONCEPT|TOKENS|ALIGNMENT|COGIDS
1|A|eye|m a + t a|m a + ( t a )|1 2
2|B|eye|m|m -|1
3|A|ear|k u|k u ( - - )|3
4|B|ear|k u|k u ( - - )|3
5|C|ear|p i|- - ( p i )|3
6|C|leg|w a|( w a )|4
"""


def test_a_word_that_is_wholly_in_brackets_stays_in_its_set(tmp_path):
    path = write(tmp_path / "words.tsv", BRACKETED)
    project = Project.create(path, tmp_path / "p", "Anc")
    assert [rows(project, id_) for id_ in (2, 4)] == [["( t a )"], ["( w a )"]]
    assert [row.replace(" -", "") for row in rows(project, 3)] == ["( ) k u", "( ) k u", "( p i )"]
    assert sets_of(project.state.corpus()) == sets_of(read(path).corpus)
    assert project.add(path).number == 0


REMARKS = """ID|DOCULECT|CONCEPT|FORM|TOKENS|COGID
1|A|eye|mata (archaic)|m a t a|1
2|B|eye|(pl.) maka ‘face’|m a k a|1
3|C|eye|mata (nui)|m a t a + n u i|1
4|D|eye|ma(t)a|m a a|1
"""


def test_a_remark_is_no_part_of_a_spelling(tmp_path):
    project = Project.create(write(tmp_path / "words.tsv", REMARKS), tmp_path / "p", "Anc")
    words = project.words.values()
    assert [word["Form"] for word in words] == ["mata", "maka", "mata (nui)", "ma(t)a"]
    assert project.words["1"]["Value"] == "mata (archaic)"
    for typed in ("mata (archaic)", "m a t a (archaic)", "mata (pl.)"):
        with pytest.raises(FevetError, match="remark into its note"):
            project.edit_word(1, typed)
    project.edit_word(1, "m a t a (C)")
