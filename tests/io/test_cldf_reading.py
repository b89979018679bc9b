import json
import zipfile

import pytest
from helpers import cldf, family_cldf, words_of

from fevet import FevetError
from fevet.corpus.gaps import find_gaps
from fevet.io import read
from fevet.options.reading import Reading
from fevet.tasks.setup.checks import require_cognates

PAIR = [("A", "hand", "m a n"), ("B", "hand", "m o n")]
MAN = ["A: m a n", "B: m o n"]
COMPOUNDS = [("A", "hand", "t a + m a n"), ("B", "hand", "m o n + k i")]


def notes(source):
    return " ".join([*source.notes.assumed, *source.notes.skipped, *source.notes.warnings])


def test_every_way_to_name_a_dataset(tmp_path):
    folder = family_cldf(tmp_path / "repository" / "cldf")
    metadata = (folder / "Wordlist-metadata.json").rename(folder / "odd name.json")
    (folder / "Broken-metadata.json").write_text("{")
    (folder / "A-metadata.json").write_text(json.dumps({"tables": [{"url": "values.csv"}]}))
    corpora = [
        read(path).corpus for path in (folder, folder.parent, metadata, folder / "forms.csv")
    ]
    assert all(corpus == corpora[0] for corpus in corpora)
    assert (corpora[0].name, len(corpora[0].sets)) == ("repository", 40)


def test_tables_and_columns_are_found_by_property_and_may_be_zipped(tmp_path):
    cldf(tmp_path, PAIR, [(1, "hand-1"), (2, "hand-1")])
    for path in tmp_path.iterdir():
        text = (
            path.read_text("utf-8").replace("Segments", "Laute").replace("Cognateset_ID", "Sippe")
        )
        path.write_text(text.replace("forms.csv", "words.csv"), "utf-8")
    with zipfile.ZipFile(tmp_path / "words.csv.zip", "w") as archive:
        archive.write(tmp_path / "forms.csv", "words.csv")
    (tmp_path / "forms.csv").unlink()
    assert words_of(read(tmp_path).corpus) == {"hand-1": MAN}


@pytest.mark.parametrize("column", ["Cognateset_ID", "Cognacy"])
@pytest.mark.parametrize("id_", ["hand-1", "001b", "?15", "0"])
def test_judgements_in_a_column_with_opaque_ids(tmp_path, column, id_):
    cldf(tmp_path, [(*form, id_) for form in PAIR], [], [column])
    assert words_of(read(tmp_path).corpus) == {id_: MAN}


def test_an_option_chooses_among_several_judgements(tmp_path):
    forms = [(*COMPOUNDS[0], "7 8"), (*COMPOUNDS[1], "8 9")]
    cldf(tmp_path, forms, [(1, "1"), (2, "1")], ["Partial_Cognacy"])
    assert list(words_of(read(tmp_path).corpus)) == ["1"]
    assert "Partial_Cognacy; --cognates" in notes(read(tmp_path))
    assert words_of(read(tmp_path, Reading("partial_cognacy")).corpus)["8"] == MAN
    with pytest.raises(FevetError, match="Did you mean Partial_Cognacy"):
        read(tmp_path, Reading("Partial_Cognac"))


@pytest.mark.parametrize("heap", ["0", ""])
def test_the_unjudged_heap_is_no_set(tmp_path, heap):
    others = [("A", "eye", "k u", heap), ("B", "ear", "p i", heap)]
    cldf(tmp_path, [(*form, "1") for form in PAIR] + others, None, ["Cognacy"])
    assert words_of(read(tmp_path).corpus) == {"1": MAN}
    assert "2 forms without a cognate judgement" in notes(read(tmp_path))


def test_ids_that_restart_in_each_concept_are_told_from_sets_that_cross_concepts(tmp_path):
    words = ["t a k a", "m u l u", "s i p e", "n o ŋ o", "f e r i", "w a h u", "b y d ø", "z ɛ g ɔ"]
    local = [(x, f"c{i}", word, "1") for i, word in enumerate(words) for x in "ABC"]
    source = read(cldf(tmp_path / "local", local, None, ["Cognacy"]))
    assert [(s.id, s.scope) for s in source.corpus.sets] == [("1", f"c{i}") for i in range(8)]
    assert "restart" in notes(source)
    assert len(read(tmp_path / "local", Reading(cognate_scope="global")).corpus.sets) == 1
    crossing = [
        (x, f"c{i}{x < 'C'}", word, str(i + 1)) for i, word in enumerate(words) for x in "ABCD"
    ]
    assert len(read(cldf(tmp_path / "global", crossing, None, ["Cognacy"])).corpus.sets) == 8


def test_the_experts_analysis_is_preferred(tmp_path):
    rows = [(n, id_, by) for id_, by in (("auto", "lexstat"), ("e", "expert")) for n in (1, 2)]
    cldf(tmp_path, PAIR, rows, (), ["Cognate_Detection_Method"])
    assert list(words_of(read(tmp_path).corpus)) == ["e"]
    other = Reading(filters=(("Cognate_Detection_Method", "lexstat"),))
    assert list(words_of(read(tmp_path, other).corpus)) == ["auto"]


@pytest.mark.parametrize("alone", [False, True])
def test_competing_sets_are_reported_and_can_be_filtered(tmp_path, alone):
    """A set of one form gives no evidence, so it competes with none."""
    judgements = [(1, "1", "broad;fine"), (2, "1", "broad"), (2, "2", "fine")]
    cldf(tmp_path, PAIR, judgements + ([] if alone else [(1, "2", "fine")]), (), ["Coding"])
    assert ("more than one set" in notes(read(tmp_path))) is not alone
    assert words_of(read(tmp_path, Reading(filters=(("Coding", "broad"),))).corpus) == {"1": MAN}


@pytest.mark.parametrize(
    ("column", "positions", "note"),
    [
        ("Segment_Slice", ("4:6", "1 2 3"), "segments from 1"),
        ("Segment_Slice", ("2", "1"), "morphemes from 1"),
        ("Morpheme_Index", ("2", "1"), "morphemes from 1"),
        ("Morpheme_Index", ("1", "0"), "morphemes from 0"),
    ],
)
def test_the_convention_for_morphemes_is_worked_out(tmp_path, column, positions, note):
    source = read(
        cldf(tmp_path, COMPOUNDS, [(1, "8", positions[0]), (2, "8", positions[1])], (), [column])
    )
    assert words_of(source.corpus) == {"8": MAN}
    assert note in notes(source)


def test_an_unusable_index_falls_back_to_whole_words(tmp_path):
    source = read(
        cldf(tmp_path, COMPOUNDS, [(1, "8", "18"), (2, "8", "18")], (), ["Morpheme_Index"])
    )
    assert words_of(source.corpus) == {"8": ["A: t a m a n", "B: m o n k i"]}
    assert "whole words" in source.notes.warnings[0]


def test_the_commonest_shape_is_a_languages_witness(tmp_path):
    forms = [("A", "hand", word) for word in ("m i n", "m a n", "m a n")] + PAIR[1:]
    (cognates,) = read(cldf(tmp_path, forms, [(n, "1") for n in (1, 2, 3, 4)])).corpus.sets
    assert cognates.witnesses["A"].id == "f2"


@pytest.mark.parametrize(
    ("column", "value", "id_", "loan"),
    [
        ("Loan", "true", "1", True),
        ("Borrowing", "Spanish", "1", True),
        ("Loan", "", "-1", True),
        ("Borrowing", "19", "1", False),
        ("Loan", "false", "1", False),
    ],
)
def test_loans_stay_out_but_leave_no_gap(tmp_path, column, value, id_, loan):
    forms = [(*form, "", "1") for form in PAIR] + [("C", "arm", "m u n", value, id_)]
    corpus = read(cldf(tmp_path, forms, None, [column, "Cognacy"])).corpus
    assert ("C" not in corpus.sets[0].witnesses) == loan
    assert not find_gaps(corpus, ["C"], which="all")
    assert "C" in read(tmp_path, Reading(loans=True)).corpus.sets[0].witnesses


def test_doubtful_judgements_stay_out(tmp_path):
    cldf(tmp_path, PAIR, [(1, "1", "false"), (2, "1", "true")], (), ["Doubt"])
    assert words_of(read(tmp_path).corpus) == {"1": MAN[:1]}
    assert words_of(read(tmp_path, Reading(doubtful=True)).corpus) == {"1": MAN}


def test_a_dataset_of_loans_names_the_option(tmp_path):
    cldf(tmp_path, [(*form, "true", "1") for form in PAIR], None, ["Loan", "Cognacy"])
    with pytest.raises(FevetError, match="loans=True"):
        require_cognates(read(tmp_path))


@pytest.mark.parametrize("cognates", [None, [], [(1, "1"), (2, "2")]])
def test_without_cognates_it_stops_and_offers_a_way(tmp_path, cognates):
    cldf(tmp_path, PAIR, cognates)
    with pytest.raises(FevetError, match="cognates.+auto.*cognates.+concept"):
        require_cognates(read(tmp_path))
    assert words_of(read(tmp_path, Reading("concept")).corpus) == {"hand": MAN}


def test_brackets_and_empty_segments(tmp_path):
    forms = [("A", "hand", "t a m a n"), PAIR[1], ("C", "hand", "")]
    rows = [(1, "1", "( t a ) m a n"), (2, "1", "( - - ) m o n"), (3, "1", "")]
    source = read(cldf(tmp_path, forms, rows, (), ["Alignment"]))
    assert words_of(source.corpus) == {"1": MAN}
    assert "1 form without segments: f3" in notes(source)


def test_open_gaps_and_all_gaps(tmp_path):
    forms = [*PAIR, ("C", "hand", "k u"), ("D", "eye", "p i")]
    corpus = read(cldf(tmp_path, forms, [(1, "1"), (2, "1"), (3, "2")])).corpus

    def gaps(**options):
        return [(q.cognates.id, q.language) for q in find_gaps(corpus, corpus.languages, **options)]

    assert gaps() == [("1", "D")]
    assert gaps(which="all") == gaps(ancestors=["C"]) == [("1", "C"), ("1", "D")]
    assert gaps(min_witnesses=1) == [("1", "D"), ("2", "D")]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("cognates.csv", "f2", "f9", "cognates.csv, line 3: the form 'f9'"),
        ("forms.csv", "f2", "f1", "forms.csv, line 3: the ID f1"),
        ("forms.csv", "m o n", "m o n,,,x", "forms.csv, line 3 has"),
        ("forms.csv", "m o n", '"m o n', "forms.csv, line 3.*quotes"),
        ("forms.csv", "m o n", "m " * 64, "line 3.*limit is 63"),
        ("forms.csv", "m o n", "#NAME?", "line 3: a spreadsheet"),
        ("forms.csv", "Language_ID", "Tongue", "no column Language_ID"),
        ("Wordlist-metadata.json", '"tables"', '"dialect": {"delimiter": ";"}, "tables"', "';'"),
        ("Wordlist-metadata.json", '"forms.csv"', '"../forms.csv"', "outside"),
        ("Wordlist-metadata.json", '"forms.csv"', '"gone.csv"', "gone.csv does not exist"),
        ("Wordlist-metadata.json", '"tables"', "tables", "not valid JSON"),
    ],
)
def test_damage_is_named(tmp_path, name, old, new, message):
    path = cldf(tmp_path, PAIR, [(1, "1"), (2, "1")]) / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(FevetError, match=message):
        read(tmp_path)


@pytest.mark.parametrize(
    ("folder", "sets"),
    [
        ("pretraining/bowernpny", 4542),
        ("pretraining/mixtecansubgrouping", 609),
        ("wordlists/pila", 2860),
        ("wordlists/seabor", 903),
        ("wordlists/peirosaustroasiatic", 1116),
        ("wordlists/hillburmish", 467),
    ],
)
def test_real_datasets_have_their_known_number_of_sets(data, folder, sets):
    assert len(read(data / folder).corpus.informative) == sets
