"""A judgement follows its morpheme, wherever a correction puts that in the word."""

import pytest
from helpers import write
from projects import pattern, rows

from fevet import Project
from fevet.io import read

WORDS = """ID|DOCULECT|CONCEPT|TOKENS|COGIDS
1|A|sun|{}|{}
2|B|sun|m a t a + l o|1 2
3|C|sun|m a t e + l u|1 2
4|A|eye|m a t a|1
5|B|day|l o|2"""


def sets_of(project, form_id="1"):
    aligned = ((id_, project.alignment(id_)) for id_ in project.sets)
    return {
        id_: "".join(row).replace("-", "")
        for id_, x in aligned
        for word, row in x
        if word == form_id
    }


@pytest.fixture
def compounds(tmp_path):
    data = write(tmp_path / "words.tsv", WORDS.format("m a t a + r a", "1 2"))
    return Project.create(data, tmp_path / "compounds", "P")


def test_swapped_morphemes_keep_their_sets(compounds):
    compounds.edit_word("1", segments="r o + m a t a")
    assert sets_of(compounds) == {"1": "mata", "2": "ro"}


def test_a_prefix_added_by_hand_moves_no_morpheme_to_another_set(compounds):
    path = compounds.folder / "forms.csv"
    text = path.read_text("utf-8").replace("mata+ra,m a t a + r a", "mata+ra,k i + m a t a + r a")
    path.write_text(text, "utf-8")
    assert compounds.words["1"]["Segments"].startswith("k i")
    assert sets_of(compounds) == {"1": "mata", "2": "ra"}


def test_a_prefix_in_a_new_edition_undoes_no_judgement(compounds, tmp_path):
    compounds.move_word("1", None, morpheme=2)
    edit = compounds.add(
        write(tmp_path / "words.tsv", WORDS.format("k i + m a t a + r a", "9 1 2"))
    )
    assert sets_of(compounds) == {"1": "mata", "9": "ki"} and not edit.conflicts


def test_a_merger_keeps_the_other_sets_proto_form_in_the_note(project):
    project.edit_set("1", proto_form="t u p i")
    project.edit_set("2", proto_form="p i s")
    assert "*pis" in project.merge_sets("1", "2").description
    assert project.proto_forms["1"] == ("t", "u", "p", "i") and len(rows(project, "1")) == 7
    assert "*pis" in project.state["cognatesets.csv"]["1"]["Comment"]


def test_a_decision_typed_by_hand_may_have_a_star(project):
    project.decide(pattern(project, "t", "t", "t").number, "T")
    path = project.folder / "patterns.csv"
    path.write_text(path.read_text("utf-8").replace(",T,", ",*D,"), "utf-8")
    assert project.proto_forms["1"][0] == "D"


IRREGULAR_GAPS = """ID|DOCULECT|CONCEPT|TOKENS|ALIGNMENT|COGIDS
1|A|eye|m a t + k u|m a t + k u|1 2
2|B|eye|m a !-/Ø + u|m a !-/Ø + - u|1 2
3|C|eye|m a + !-/Ø u|m a - + !-/Ø u|1 2
"""


def test_an_irregular_gap_keeps_its_column_and_is_no_loss(tmp_path):
    path = write(tmp_path / "words.tsv", IRREGULAR_GAPS)
    project = Project.create(path, tmp_path / "p", "Anc")
    assert rows(project, 1) == ["m a t", "m a !-/Ø", "m a -"]
    assert project.state.set("1").reflexes[2] == {"A": "t", "C": "-"}
    assert project.state.set("2").reflexes[0] == {"A": "k", "B": "-"}
    for corpus in (read(path).corpus, project.state.corpus()):
        gaps = [[form.irregular_gaps for form in cognates.forms] for cognates in corpus.sets]
        assert gaps == [[(), (2,), ()], [(), (), (0,)]]
