"""What a cell or a line may hold beside plain words: choices, labels, tones and damage."""

import pytest
from helpers import CASES, notes_of, words_of, write

from fevet import FevetError
from fevet.io import read
from fevet.io.typed import typed_words
from fevet.phonology.features import TONE, Sounds, classes
from fevet.phonology.segmenting import segment

INPUTS = CASES / "inputs"


def with_cell(tmp_path, cell, other="tula"):
    rows = "".join(f"\n{n}|{other}|{other}" for n in (2, 3))
    return read(write(tmp_path / "w.tsv", f"COGID|A|B\n1|{cell}|{other}{rows}"))


def first_words(source):
    return ["".join(form.sounds) for form in source.corpus.sets[0].forms if form.language == "A"]


@pytest.mark.parametrize(
    "cell, words",
    [
        ("*[t,k]ula", "tula kula"),
        ("[t,k]ula", "tula kula"),
        ("*(t, k)ula", "tula kula"),
        ("*{t,k}ul[a/o]", "tula tulo kula kulo"),
        ("*ku(l~r)a", "kula kura"),
        ("*kula(n,Ø)", "kulan kula"),
        ("*kami/o", "kami kamo"),
        ("*t/k/gula", "tula gula kula"),
        ("*mb/pula", "mbula pula"),
        ("*kul/ra", "kula kura"),
        ("kami ~ -o", "kami kamo"),
        ("*kami/*kamo", "kami kamo"),
        ("*kami/kamo", "kami kamo"),
        ("nulu/beni", "nulu beni"),
        ("i/ki", "i ki"),
        ("mata(eye,face)", "mata"),
        ("muma(HL)", "muma"),
        ("mu[H]ma[L]", "muma"),
        ("muma(pl.)", "muma"),
        ("*muma(R)", "mumaR"),
    ],
)
def test_a_cell_gives_whole_words(tmp_path, cell, words):
    source = with_cell(tmp_path, cell)
    assert first_words(source) == words.split() and not source.notes.warnings
    typed = typed_words(cell, {"R"}, "here")
    assert ["".join(word.tokens) for word in typed] == words.split()


@pytest.mark.parametrize("cell", ["[t,k] u l a", "( t , k ) u l a"])
def test_a_choice_among_segments(tmp_path, cell):
    assert first_words(with_cell(tmp_path, cell, "t u l a")) == ["tula", "kula"]


@pytest.mark.parametrize("cell", ["kul/ra", "t,kula", "*tal/riŋa", "kami, -mo"])
def test_a_possible_fragment_is_named(tmp_path, cell):
    (warning,) = with_cell(tmp_path, cell).notes.warnings
    assert "piece of a word" in warning and cell in warning


def test_the_ancestor_of_a_table_has_no_fragments():
    stone, water, *_ = words_of(read(INPUTS / "alternatives.tsv").corpus).values()
    assert stone[:2] == ["Proto: t u l a", "Proto: k u l a"]
    assert water[:2] == ["Proto: k a m i", "Proto: k a m o"]


@pytest.mark.parametrize(
    "word, segments",
    [
        ("tula5’", "t u l a 5’"),
        ("ma5'ka3′", "m a 5' k a 3′"),
        ("ma55'a33", "m a 55 ' a 33"),
        ("ᴸtula", "ᴸ t u l a"),
        ("taᴴkamᴴᴸ", "t a ᴴ k a m ᴴᴸ"),
        ("ᴸⁿdaᴬ¹", "ᴸ ⁿd a ᴬ¹"),
    ],
)
def test_a_tone_is_one_segment(word, segments):
    assert segment(word) == segments.split()


@pytest.mark.parametrize(
    "name, language, tones",
    [("tone-prime.tsv", "Beri", {"1", "3", "5ʼ"}), ("tone-letter.tsv", "Proto", {"ᴴ", "ᴸ"})],
)
def test_primed_tones_and_tone_letters_are_tones(name, language, tones):
    sounds = list(read(INPUTS / name).corpus.spellings[language])
    kinds = classes(Sounds().matrix(sounds))
    assert {sound for sound, kind in zip(sounds, kinds, strict=True) if kind == TONE} == tones


def test_a_commented_row_is_skipped_or_named(tmp_path):
    source = read(INPUTS / "comment-row.tsv")
    assert len(source.corpus.sets) == 40 and "line 3" in notes_of(source)
    path = write(tmp_path / "w.tsv", "Gloss|A|B\n#meaning|north|south\neye|mata|maka")
    assert "are read as data: line 2" in notes_of(read(path))
    path = write(tmp_path / "w.tsv", "Gloss|No|A|B\neye|1|mata|maka\nmeaning|#0|north|south")
    assert "are read as data: line 3" in notes_of(read(path))


@pytest.mark.parametrize("start, encoding", [(0, "utf-8"), (2, "utf-16")])
def test_toolbox_is_named(tmp_path, start, encoding):
    lines = (INPUTS / "comparative.db").read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "d.txt").write_text("".join(lines[start:]), encoding)
    with pytest.raises(FevetError, match="is a Toolbox database"):
        read(tmp_path / "d.txt")


def test_a_foreign_byte_in_utf8_is_found(tmp_path):
    with pytest.raises(FevetError, match=r"line 80: the file is UTF-8, .* damaged .*see caf'"):
        read(INPUTS / "stray-byte.tsv")
    # Windows-1252 has a letter for each of these bytes, and so would misread the file in silence.
    (tmp_path / "w.tsv").write_bytes("COGID\tA\tB\r1\tθa\tθe\r2\tma\tm".encode() + b"\xe9\r")
    with pytest.raises(FevetError, match="line 3: the file is UTF-8"):
        read(tmp_path / "w.tsv")
