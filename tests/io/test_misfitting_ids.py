"""Words that have more or fewer cognate IDs than morphemes."""

import pytest
from helpers import cldf, notes_of, rows_of, run_of, words_of, write

from fevet.io import read

SURE = [("A", "t a + m a n", "7 8"), ("B", "m o n + k i", "8 9")]


def wordlist(folder, words):
    rows = [f"{language}|hand|{tokens}|{ids}" for language, tokens, ids in words]
    return write(folder / "w.tsv", "\n".join(["DOCULECT|CONCEPT|TOKENS|COGIDS", *rows]))


def column_of_forms(folder, words):
    forms = [(language, "hand", tokens, ids) for language, tokens, ids in words]
    return cldf(folder, forms, None, ["Partial_Cognacy"])


def parts_of(source, language):
    return {
        cognates.id: "".join(form.sounds)
        for cognates in source.corpus.sets
        for form in cognates.forms
        if form.language == language
    }


@pytest.mark.parametrize("make", [wordlist, column_of_forms])
@pytest.mark.parametrize(
    ("tokens", "ids", "parts"),
    [
        ("m u n k e", "8 9", {"8": "mun", "9": "ke"}),
        ("d a + m u n k e", "7 8 9", {"7": "da", "8": "mun", "9": "ke"}),
        ("m u n", "8 9", {"8": "mun"}),
        ("m u n", "7 8", {"8": "mun"}),
        ("s u + m u n + k e", "8 9", {"8": "mun", "9": "ke"}),
        ("s u + m u n", "8", {"8": "mun"}),
        ("s u + l e + p o", "1 2", {"1": "su", "2": "le"}),
        ("s u + l e", "1", {"1": "sule"}),
    ],
)
def test_each_id_goes_to_the_part_that_is_like_its_set(tmp_path, make, tokens, ids, parts):
    source = read(make(tmp_path, [*SURE, ("C", tokens, ids)]))
    assert parts_of(source, "C") == parts
    assert notes_of(source).count("do not fit the morphemes in 1 form") == 1
    (form, *_) = (f for s in source.corpus.sets for f in s.forms if f.language == "C")
    assert " ".join(form.segments) == tokens


def test_the_warning_says_how_the_word_was_read(tmp_path):
    source = read(wordlist(tmp_path, [*SURE, ("C", "m u n", "8 9")]))
    assert "3 (8 = mun, 9 = nothing)" in notes_of(source)


def test_the_word_is_written_back_as_it_was(tmp_path):
    source = read(wordlist(tmp_path, [*SURE, ("C", "m u n k e", "8 9")]))
    source.write(run_of(source, ("8", "D", "m a n")), tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv", "\t")[2]
    assert (row["TOKENS"], row["COGIDS"]) == ("m u n k e", "8 9")
    assert words_of(read(tmp_path / "out.tsv").corpus) == words_of(source.corpus)


def test_an_index_beyond_the_last_morpheme_keeps_the_word(tmp_path):
    words = [*SURE, ("D", "t a + m o n", "7 8"), ("C", "m u n k e", "8 9")]
    forms = [(language, "hand", tokens) for language, tokens, _ in words]
    links = [
        (number, id_, str(index))
        for number, (_, _, ids) in enumerate(words, 1)
        for index, id_ in enumerate(ids.split(), 1)
    ]
    source = read(cldf(tmp_path, forms, links, (), ["Morpheme_Index"]))
    assert parts_of(source, "C") == {"8": "mun", "9": "ke"}
