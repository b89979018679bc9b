"""What is counted as a correspondence, and that each count has a list of its length."""

import pytest
from helpers import proto_words, rows_of, write

import fevet


def wordlist(path, pairs):
    """Proto's words beside North's, each pair in a set of its own."""
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for number, words in enumerate(pairs, 1):
        for language, word in zip(("Proto", "North"), words, strict=True):
            lines.append(f"{len(lines)}\t{language}\tc{number}\t{word}\t{number}")
    return write(path, "\n".join(lines))


def table_of(tmp_path, pairs, **options):
    """North's cell in the table of correspondences, by the sound of Proto."""
    path = tmp_path / "table.tsv"
    data = wordlist(tmp_path / "words.tsv", pairs)
    fevet.sound_laws(data, ancestor="Proto", correspondences=path, **options)
    return {row["Proto"]: row["North"] for row in rows_of(path, "\t")}


PLAIN = [
    (word, word) for word in ("t a m a", "m u t a", "k a m u", "t u k a", "m a k i", "k i t u")
]
SHIFTED = [("s i m a", "ʃ i m a"), ("s i t u", "ʃ i t u"), ("k a s i", "k a ʃ i")]


def test_a_recurring_prefix_is_not_the_reflex_of_a_like_sound(tmp_path):
    prefixed = [(word, f"h i + {word}") for word in ("t a k u", "m u k a", "k a t a", "t u m u")]
    pairs = [*PLAIN, *SHIFTED, *prefixed, ("s i a k u", "h i + ʃ a k u")]
    assert table_of(tmp_path, pairs)["*s"] == "ʃ 4"


def test_a_declared_prefix_is_set_aside_in_a_word_with_boundaries(tmp_path):
    affixes = write(tmp_path / "affixes.tsv", "Language_ID\tKind\tAffix\nNorth\tprefix\th i\n")
    pairs = [*PLAIN, *SHIFTED, ("s i a k u", "h i + ʃ a k u")]
    assert table_of(tmp_path, pairs, affixes=affixes)["*s"] == "ʃ 4"


def test_an_irregular_sound_counts_for_nothing(tmp_path):
    pairs = [*PLAIN, *SHIFTED, ("s i k u", "!t/Ø i k u")]
    assert table_of(tmp_path, pairs)["*s"] == "ʃ 3"
    laws = fevet.sound_laws(tmp_path / "words.tsv", ancestor="Proto")
    assert [(str(law), law.count, law.total) for law in laws.laws] == [("*s > ʃ", 3, 3)]


def test_laws_and_evidence_count_every_column_of_every_set(tmp_path):
    pairs = [*PLAIN, *SHIFTED, SHIFTED[0], ("s u s u", "ʃ u ʃ u")]
    assert table_of(tmp_path, pairs)["*s"] == "ʃ 6"
    (law,) = fevet.sound_laws(tmp_path / "words.tsv", ancestor="Proto").laws
    reconstructor = fevet.Reconstructor(tmp_path / "words.tsv", "Proto", preset="instant")
    reconstructor.fit()
    word = reconstructor.predict_word(["t u ʃ"], ["North"])
    (seen,) = reconstructor.evidence(word)[2].witnesses
    assert (seen.context, seen.count, law.count) == ("_", 6, 6)
    assert seen.supporting == ("7", "8", "9", "10", "11", "11")


@pytest.fixture
def split_words():
    """*a becomes e in a third of the words, under no condition."""
    words = [" ".join(word) for word in proto_words(150)]
    return [(x, x.replace("a", "e") if i % 3 == 0 else x) for i, x in enumerate(words)]


def test_a_split_lists_its_own_cases_and_not_the_regular_words(tmp_path, split_words):
    laws = fevet.sound_laws(wordlist(tmp_path / "words.tsv", split_words), ancestor="Proto")
    (split,) = laws.splits
    assert split.count == sum(old.count("a") for old, new in split_words if old != new)
    assert split.total == sum(old.count("a") for old, _ in split_words)
    assert {case.found for case in split.examples} == {("e",)}
    assert not split.exceptions


def test_an_irregular_gap_is_no_loss(tmp_path):
    gaps = [("s i k u", "!-/Ø i k u"), ("k a t a s", "k a t a !-/Ø")]
    assert table_of(tmp_path, [*PLAIN, *SHIFTED, *gaps])["*s"] == "ʃ 3"
    laws = fevet.sound_laws(tmp_path / "words.tsv", ancestor="Proto")
    assert [(str(law), law.count, law.total) for law in laws.laws] == [("*s > ʃ", 3, 3)]
