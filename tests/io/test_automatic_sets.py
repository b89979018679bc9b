import random

import pytest
from helpers import (
    CASES,
    EXAMPLE,
    cldf,
    family_wordlist,
    notes_of,
    rows_of,
    run_of,
    words_of,
    write,
)

from fevet import FevetError
from fevet.io import read
from fevet.options.reading import Reading
from fevet.util.quiet import import_lingpy, quiet_lingpy

AUTO = Reading(cognates="auto")
WORDS = {"eye": ("mata", "maka", "kanohi"), "ear": ("taliŋa", "pepeiao", "tariŋa")}
SETS = {
    "1": ["A: t a l i ŋ a", "C: t a r i ŋ a"],
    "2": ["B: p e p e i a o"],
    "3": ["A: m a t a", "B: m a k a"],
    "4": ["C: k a n o h i"],
}
ROWS = [(x, c, word) for c, own in WORDS.items() for x, word in zip("ABC", own, strict=True)]


@pytest.mark.parametrize(
    "make",
    [
        lambda path: write(
            path, "\n".join(["Gloss|A|B|C", *("|".join([c, *w]) for c, w in WORDS.items())])
        ),
        lambda path: write(path, "\n".join(["DOCULECT|CONCEPT|FORM", *map("|".join, ROWS)])),
        lambda path: cldf(path, [(x, concept, " ".join(word)) for x, concept, word in ROWS]),
    ],
    ids=["table", "wordlist", "cldf"],
)
def test_any_small_dataset_is_judged_and_becomes_a_wordlist(tmp_path, make):
    state, source = random.getstate(), read(make(tmp_path / "data"), AUTO)
    assert random.getstate() == state
    assert words_of(source.corpus) == SETS
    assert "sets are automatic (by fevet" in notes_of(source)
    with pytest.raises(FevetError, match="makes a new wordlist"):
        source.check_in_place()
    source.write(run_of(source, ("3", "Ur", "m a t a")), tmp_path / "out.tsv")
    again = read(tmp_path / "out.tsv")
    assert (words_of(again.corpus), len(again.stored)) == (SETS, 1)
    assert "Once you have checked them" in notes_of(again)


def test_words_with_boundaries_are_judged_by_morpheme(tmp_path):
    rows = ["DOCULECT|CONCEPT|TOKENS", "A|blood|h aː m", "B|blood|k u j + h aː m", "C|blood|h a m"]
    source = read(write(tmp_path / "w.tsv", "\n".join(rows)), AUTO)
    source.write(run_of(source), tmp_path / "out.tsv")
    assert [row["COGIDS"] for row in rows_of(tmp_path / "out.tsv", "\t")] == ["1", "2 1", "1"]
    for corpus in (source.corpus, read(tmp_path / "out.tsv").corpus):
        assert words_of(corpus) == {"1": ["A: h aː m", "B: h aː m", "C: h a m"], "2": ["B: k u j"]}


@pytest.mark.parametrize("method", ["LexStat, threshold 0.6", "SCA, threshold 0.45"])
def test_the_sets_that_lingpy_judged_for_earlier_releases_stay_automatic(tmp_path, method):
    rows = [f"{language}|eye|m a t a|1|automatic ({method})" for language in "AB"]
    header = "DOCULECT|CONCEPT|TOKENS|COGID|COGNATE_DETECTION_METHOD"
    source = read(write(tmp_path / "w.tsv", "\n".join([header, *rows])))
    assert source.automatic == f"automatic ({method})"


def test_earlier_judgements_are_kept_apart(tmp_path):
    source = read(family_wordlist(tmp_path / "w.tsv", 4), AUTO)
    source.write(run_of(source), tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv", "\t")[-1]
    assert (row["EARLIER_COGID"], row["NOTE"]) == ("4", "note 15")


def test_too_many_comparisons_are_refused_at_once(tmp_path):
    rows = (f"L{n % 2}|eye|t a" for n in range(2001))
    with pytest.raises(FevetError, match="2,001,000 pairs of words, and the limit is 2,000,000"):
        read(write(tmp_path / "w.tsv", "\n".join(["DOCULECT|CONCEPT|TOKENS", *rows])), AUTO)


def test_one_command_reconstructs_from_a_workbook(fevet, tmp_path):
    book, out = EXAMPLE.with_suffix(".xlsx"), tmp_path / "out.tsv"
    options = ["--cognates", "auto", "--ancestor", "Proto", "--preset", "instant"]
    result = fevet("predict", book, *options, "--output", out)
    assert result.status == 0 and "sets are automatic (by fevet" in result.err
    rows = rows_of(out, "\t")
    assert all(row["COGNATE_DETECTION_METHOD"].startswith("automatic") for row in rows)
    bird, eye = ({r["VALUE"]: r for r in rows if r["CONCEPT"] == c} for c in ("bird", "eye"))
    assert "automatic" in bird["*manu [predicted by fevet]"]["PREDICTION_METHOD"]
    assert len({row["COGID"] for row in eye.values()}) == 2
    with quiet_lingpy():
        assert len(import_lingpy().Alignments(str(out), ref="cogid")) == len(rows)
    random.seed(1)
    assert read(book, AUTO).corpus.sets == read(out).corpus.sets


def test_the_loans_of_a_borrowing_table_stay_loans(tmp_path):
    source = read(CASES / "borrowing-table", AUTO)
    source.write(run_of(source), tmp_path / "out.tsv")
    for result in (source, read(tmp_path / "out.tsv")):
        assert words_of(result.corpus)["1"] == ["Aru: n u l u", "Belo: n u l u"]
        assert "1 form marked as loans" in notes_of(result)
    assert rows_of(tmp_path / "out.tsv", "\t")[0]["VALUE"] == "nulu"


def test_earlier_predictions_are_not_judged(tmp_path):
    source = read(write(tmp_path / "t.tsv", "COGID|A|B|C\n1|m a t a|m a k a|? m a t a"), AUTO)
    assert words_of(source.corpus) == {"1": SETS["3"]}
    assert "Earlier predictions belong to other sets, and are left out: 1" in notes_of(source)
