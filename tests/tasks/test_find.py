import itertools
import random

import openpyxl
import pytest
from helpers import EXAMPLE, cldf, family_rows, proto_words, reflexes, rows_of, write

import fevet as package
from fevet.io.tables.workbook import xlsx
from fevet.tasks.find.meanings import Meanings

NORTH = {i: " ".join(reflexes(word)["North"]) for i, word in enumerate(proto_words(40), 1)}
#: The sets in which North has no word.
GAPS = (4, 20, 36)


def wordlist(path, *more):
    """The family, and more words of North as (gloss, segments, set)."""
    rows = [(language, f"c{i}", word, i) for i, language, word in family_rows()]
    rows += [("North", *word) for word in more]
    lines = ("|".join(map(str, (n, *row))) for n, row in enumerate(rows, 1))
    return write(path, "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *lines]))


def best(matches):
    return {int(m.cognateset_id): m for m in matches if m.rank == 1}


def unsegmented(word):
    return word.replace(" ", "")


@pytest.fixture
def data(tmp_path):
    return wordlist(tmp_path / "w.tsv")


def test_a_word_is_found_under_another_meaning_or_inside_a_longer_one(fevet, tmp_path):
    path = wordlist(
        tmp_path / "w.tsv", ("<b>sand", NORTH[4], 7), ("=cloud", f"l u m u + {NORTH[20]}", 0)
    )
    table, page = tmp_path / "m.tsv", tmp_path / "m.html"
    result = fevet("find", path, "--target", "North", "--table", table, "--report", page)
    assert not result.status, result.err
    rows = {row["Cognateset_ID"]: row for row in reversed(rows_of(table, "\t"))}
    first, second, third = (rows[str(id_)] for id_ in GAPS)
    assert (first["Segments"], first["Gloss"], first["Set_Gloss"]) == (NORTH[4], "<b>sand", "c4")
    assert (first["In_Set"], first["Accept"], first["Fails"]) == ("7", "", "")
    assert f"North {NORTH[4]}" in first["Alignment"] and " of " in first["Holds"]
    assert (second["Part"], second["Gloss"]) == (NORTH[20], "'=cloud")
    assert float(third["Probability"]) < 0.3 < 0.6 < float(first["Probability"]) <= 0.99
    assert "&lt;b&gt;sand" in page.read_text("utf-8") and "<b>sand" in result.out


def test_an_unmarked_part_and_a_broken_correspondence(data, tmp_path):
    assert (NORTH[4], NORTH[36][0]) == ("m a t u", "n")
    text = f"Form|Gloss\nlumu{unsegmented(NORTH[20])}|one\np{unsegmented(NORTH[36])[1:]}|two"
    found = best(package.find(data, "North", lexicon=write(tmp_path / "l.tsv", text)))
    assert " ".join(found[20].part) == NORTH[20]
    assert list(found[36].fails) == ["East n : p / _ i (0 of 4)"]


def chance_words(count):
    syllables = ["".join(pair) for pair in itertools.product("ptmnsl", "aeiou")]
    words = {"".join(w) for size in (2, 3) for w in itertools.product(syllables, repeat=size)}
    return random.Random(0).sample(sorted(words - set(map(unsegmented, NORTH.values()))), count)


def test_a_short_word_proves_less_in_a_large_lexicon(data, tmp_path):
    def chance(size):
        rows = (f"{word}|x" for word in [unsegmented(NORTH[4]), *chance_words(size)])
        lexicon = write(tmp_path / "l.tsv", "\n".join(["Form|Gloss", *rows]))
        match = best(package.find(data, "North", lexicon=lexicon))[4]
        assert match.form_id == "2"
        return match.probability

    assert chance(4000) < 0.5 < 0.8 < chance(30)


def test_a_like_gloss_raises_a_match_and_an_unlike_one_excludes_none(data, tmp_path):
    def chance(gloss, **options):
        rows = (f"{word}|thing {word}" for word in chance_words(500))
        text = "\n".join(["Form|Gloss", f"{unsegmented(NORTH[4])}|{gloss}", *rows])
        lexicon = write(tmp_path / "l.tsv", text)
        return best(package.find(data, "North", lexicon=lexicon, **options))[4].probability

    assert chance("a C4 (old), rock") > chance("sand") == chance("c4", by_form=True) > 0.2


def test_glosses_are_compared_by_sense():
    meanings = Meanings(["to fly (of birds), soar", "fly agaric", "the stone", "stones"])
    assert meanings.like(["FLY"]) == {0: 1, 1: 0.2}
    assert meanings.like(["rock/stone"]) == {2: 1}


@pytest.mark.parametrize(
    "text",
    [
        "Headword|Meaning\nMatu|sand\n?|unknown",
        "My dictionary\n\nID|Language|IPA|Gloss\na|South|madu|sand\nb|north|[ˈmatu] (old)|sand",
        "Segments|Form|Concept\nm a t u|mattu|sand",
        "English|South|North\nsand|madu|lopo, matu",
        "Form|Gloss|Prediction_Method\nmatu|c4|fevet\nmatu|sand|\n" + "la" * 40 + "|a saying|",
    ],
)
def test_lexicons_as_people_have_them(data, tmp_path, text):
    match = best(package.find(data, "North", lexicon=write(tmp_path / "l.tsv", text)))[4]
    assert (match.segments, match.gloss) == (("m", "a", "t", "u"), "sand")


def test_a_lexicon_in_cldf_and_workbooks_in_and_out(data, tmp_path):
    folder = cldf(tmp_path / "book", [("North", "sand", "m a t u"), ("South", "sand", "m a")])
    (tmp_path / "l.xlsx").write_bytes(xlsx([("Language", "Form", "Gloss"), ("North", "matu", "x")]))
    assert best(package.find(data, "North", lexicon=folder))[4].form_id == "f1"
    package.find(data, lexicon=tmp_path / "l.xlsx", table=tmp_path / "m.xlsx")
    header, first, *rest = openpyxl.load_workbook(tmp_path / "m.xlsx").active.values
    assert (header[5], first[:4], len(rest)) == ("Accept", ("4", "North", "2", "m a t u"), 2)


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("Form|Gloss\nmatu|sand", "", "Name that one with --target"),
        ("Language|Form\nSouth|madu", "--target North", "has no word of North"),
        ("A|B\nmatu|sand", "--target North", "--lexicon-column, or name it Form"),
        ("Form|Gloss", "--target North", "no words below"),
        ("Form|Gloss\n#NAME?|sand", "--target North", "line 2: a spreadsheet"),
        ("Form|Gloss\nmatu|sand", "--target North --table l.tsv --force", "replace the input"),
    ],
)
def test_what_is_refused(fevet, data, tmp_path, monkeypatch, text, options, message):
    monkeypatch.chdir(tmp_path)
    result = fevet("find", data, "--lexicon", write(tmp_path / "l.tsv", text), *options.split())
    assert result.status == 1 and message in result.err


def test_the_page_stars_the_rows_of_proto_forms(tmp_path):
    matches = package.find(
        EXAMPLE, "Tahitian", lexicon=EXAMPLE.parent / "tahitian.tsv", with_reconstructions=True
    )
    matches.write_report(tmp_path / "m.html")
    page = (tmp_path / "m.html").read_text("utf-8")
    assert "<th>Proto-Polynesian *</th>" in page and "<th>Tahitian</th>" in page


def test_the_column_of_a_lexicons_words_is_named_or_asked_for(fevet, tmp_path):
    def find(header, *options):
        lexicon = write(tmp_path / "l.tsv", f"{header}\nowl|ruru\nword|parau\near|tariʔa")
        return fevet("find", EXAMPLE, "--target", "Tahitian", "--lexicon", lexicon, *options)

    assert "3 words of Tahitian, from the column Tahitian" in find("English|Tahitian").err
    for header in ("English|Reo", "Word|Tahitian"):
        assert "--lexicon-column" in find(header).err
        assert "t a r i ʔ a" in find(header, "--lexicon-column", header.split("|")[1]).out


def test_nothing_is_trained_without_a_preset(fevet):
    for arguments in (("find", EXAMPLE), ("ask", EXAMPLE, "Maori=mata"), ("audit", EXAMPLE)):
        assert (
            "trains nothing, so these are ignored: --budget" in fevet(*arguments, "--budget", 1).err
        )


def test_the_exact_headword_comes_before_a_compound(data, tmp_path):
    word = unsegmented(NORTH[4])
    lexicon = write(tmp_path / "d.db", f"\\lx {word}\n\\ge sand\n\\se lumu {word}\n\\ge c4")
    match = best(package.find(data, "North", lexicon=lexicon))[4]
    assert (match.form_id, match.gloss, match.part) == (word, "sand", ())
