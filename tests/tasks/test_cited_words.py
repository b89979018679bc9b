"""A word that is shown is a word of the input, whole and as the source writes it."""

import csv
import re

import pytest
from helpers import CASES, notes_of, rows_of, write

import fevet
from fevet.io import read

TRUTH = CASES / "truth"


def only_form(tmp_path, tokens, alignment, ids="1", column="COGID"):
    """The corpus and the form that one row puts into set 1."""
    text = f"ID\tDOCULECT\tCONCEPT\tTOKENS\tALIGNMENT\t{column}\n"
    text += f"1\tA\tc\t{tokens}\t{alignment}\t{ids}\n2\tB\tc\tm a\t\t1\n"
    corpus = read(write(tmp_path / "words.tsv", text)).corpus
    (cognates,) = (cognates for cognates in corpus.sets if cognates.id == "1")
    return corpus, cognates.witnesses["A"]


@pytest.mark.parametrize(
    ("tokens", "alignment", "sounds", "cited"),
    [
        ("l i k á/a", "( l i ) - k a", "k a", "(li)ká"),
        ("e + m b a t", "( e + ) m.b a ( t )", "m b a", "(e-)mba(t)"),
        ("e + m.b a", "( e + ) m b a", "m.b a", "(e-)mba"),
        ("ˈt a n k a", "ˈt a ( n ) k a", "t a k a", "ˈta(n)ka"),
        ("!t/Ø a r i", "!t/Ø a r i", "t a r i", "(t)ari"),
        ("t a r i", "t a !r/Ø i", "t a r i", "ta(r)i"),
        ("t a h/Ø", "t a", "t a", "tah"),
        ("tɕ a m i", "tʃ a m ( i )", "tɕ a m", "tɕam(i)"),
        ("ʔ a m", "ʔ a m i ( - )", "ʔ a m", "ʔam"),
    ],
)
def test_what_is_not_compared_is_marked(tmp_path, tokens, alignment, sounds, cited):
    corpus, form = only_form(tmp_path, tokens, alignment)
    assert form.segments == tuple(tokens.split())
    assert (" ".join(form.sounds), corpus.cited(form)) == (sounds, cited)


def test_a_morpheme_is_cited_in_its_word(tmp_path):
    corpus, form = only_form(
        tmp_path, "k a + m a n + t u", "k a + m a ( n ) + t u", "2 1 3", "COGIDS"
    )
    assert (form.sounds, form.compared) == (("m", "a"), (2, 3))
    assert corpus.cited(form) == "(ka-)ma(n-tu)"
    assert corpus.cells(form) == ["(ka-)m", "a(n-tu)"]


def test_only_forms_with_a_sound_in_brackets_are_counted():
    assert "leave sounds of 1 form out" in notes_of(read(TRUTH / "brackets.tsv"))


def test_a_stale_alignment_is_named_and_dropped():
    source = read(CASES / "stale-alignment.tsv")
    assert "In 1 form the alignment has more or fewer sounds than the segments: ID 6 " in notes_of(
        source
    )
    form = source.corpus.sets[1].witnesses["Beri"]
    assert (form.sounds, form.columns) == (("ʔ", "a", "m"), ())
    assert fevet.audit(CASES / "stale-alignment.tsv")[0].form_id == "6"


def test_an_alignment_in_another_transcription_is_named_and_keeps_its_columns(tmp_path):
    text = (CASES / "stale-alignment.tsv").read_text("utf-8").replace("ʔ a m\t", "h a m i\t")
    source = read(write(tmp_path / "respelled.tsv", text))
    assert "In 1 form the alignment has other sounds than the segments: ID 6 " in notes_of(source)
    form = source.corpus.sets[1].witnesses["Beri"]
    assert (form.sounds, form.columns) == (("h", "a", "m", "i"), (0, 1, 2, 3))


@pytest.mark.parametrize("cognates", [None, "auto"])
def test_a_written_wordlist_has_the_glosses(tmp_path, cognates):
    fevet.reconstruct(TRUTH / "glosses", "Anc", cognates=cognates, output=tmp_path / "words.tsv")
    lines = (tmp_path / "words.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    found = {(row["DOCULECT"], row["CONCEPT"], row["CONCEPT_ID"]) for row in rows}
    assert ("A", "red ant", "0_x") in found
    assert {"red ant", "to sew"} <= {gloss for language, gloss, _ in found if language == "Anc"}


@pytest.mark.parametrize("name", ["book.html", "book.tex"])
def test_a_dictionary_says_that_the_sets_are_automatic(tmp_path, name):
    fevet.reconstruct(TRUTH / "family.tsv", "Anc", cognates="auto", appendix=tmp_path / name)
    assert "cognate sets are automatic" in (tmp_path / name).read_text("utf-8")


def appendix_text(tmp_path, data, ancestor="Anc", **options):
    fevet.reconstruct(data, ancestor, appendix=tmp_path / "book.html", **options)
    return re.sub("<[^>]*>", "", (tmp_path / "book.html").read_text("utf-8"))


def test_the_dictionary_has_whole_words(tmp_path):
    text = appendix_text(tmp_path, TRUTH / "brackets.tsv")
    assert "C tima(hi)" in text and "B zumu" in text


def test_the_dictionary_names_the_irregular_word_of_two(tmp_path):
    text = appendix_text(tmp_path, TRUTH / "two-forms.tsv")
    assert "bima (for\u00a0×tima)" in text and "tima (for" not in text


def test_the_audit_shows_the_word_that_it_judged():
    worst = fevet.audit(CASES / "doublet.tsv")[0]
    assert (worst.segments, worst.sound) == (("p", "i", "k", "i"), "k")


def test_an_attested_ancestor_has_no_star(tmp_path):
    laws = fevet.sound_laws(TRUTH / "family.tsv", ancestor="Alpha", attested=["Alpha"])
    assert "*" not in laws.render()
    laws.write_derivations(tmp_path / "derivations.tsv")
    assert not any("*" in row["Source"] for row in rows_of(tmp_path / "derivations.tsv", "\t"))
    text = appendix_text(tmp_path, TRUTH / "family.tsv", "Alpha", attested=["Alpha"])
    assert not re.search(r"\*\w+ ‘", text)
