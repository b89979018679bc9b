"""Properties of the parsers and formats. `--hypothesis-profile fuzz` tries far more cases."""

import contextlib
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from helpers import FIXTURES, cldf, is_valid, run_of, words_of
from hypothesis import example, given
from hypothesis import strategies as st

from fevet import FeatureScorer, FevetError
from fevet.io import read
from fevet.io.flat import read_table
from fevet.io.judgements import PERHAPS_UNJUDGED
from fevet.io.tables.delimited import delimited
from fevet.io.tables.writing import table_file
from fevet.io.text import tidy
from fevet.phonology.features import Sounds
from fevet.phonology.notation import morphemes, normalise, spellings, to_word

SOUNDS = Sounds()
SEGMENTS = ["t", "a", "kʷʰ", "ã", "aː", "tʃ", "⁵⁵", "k.j", "h₂", "C", "ŋ̊", "ai", "ʔ"]
MARKS = "tak/.+_-*()!?:<>ØːʰⁿC⁵ \u0303\u0361\u200b"
tokens = st.text(MARKS.replace(" ", ""), min_size=1, max_size=6) | st.text(min_size=1, max_size=14)
words = st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=5).map(" ".join)
set_ids = st.from_regex(r"[1-9a-zñ語][a-z0-9_ñ語\"'/=:-]{0,5}", fullmatch=True).filter(
    lambda id_: id_ not in PERHAPS_UNJUDGED
)
#: {set: {language: word}}. Language C has a gap wherever it is absent.
families = st.dictionaries(
    set_ids, st.builds(lambda a, b: {"A": a, "B": b}, words, words), min_size=1, max_size=4
).map(lambda sets: {"first-set": {"A": "t a", "B": "t a", "C": "t a"}, **sets})


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@given(tokens)
def test_any_segment_has_a_vector_and_a_score(token):
    assert len(SOUNDS[token]) == 39 and set(SOUNDS[token]) <= {-1, 0, 1}
    papers, lingpys = FeatureScorer(scale="paper"), FeatureScorer()
    assert 0 <= papers[token, "a"] == papers["a", token] <= 1
    assert lingpys[token, "a"] == lingpys["a", token]
    assert lingpys[token, token] > 0  # LingPy divides by it.


@given(st.lists(tokens, max_size=5))
@example(["/_!", "\u0361*a", "*.a"])
def test_a_word_is_its_morphemes_and_survives_its_spelling(segments):
    segments = tidy(" ".join(segments)).split()
    word = to_word(segments)
    assert word == tuple(sound for part in morphemes(segments) for sound in to_word(part))
    assert all(normalise(sound) == sound for sound in word)
    spelling = spellings([("A", segments)])["A"]
    assert to_word(spelling[sound] for sound in word) == word


def as_table(folder, family):
    rows = ([id_, *(cells.get(x, "") for x in "ABC")] for id_, cells in family.items())
    (folder / "in").write_bytes(delimited([["COGID", *"ABC"], *rows]))


def as_wordlist(folder, family):
    rows = ([x, f"c{id_}", w, id_] for id_, cells in family.items() for x, w in cells.items())
    numbered = ([str(n), *row] for n, row in enumerate(rows, 1))
    header = ["ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID"]
    (folder / "in").write_bytes(delimited([header, *numbered]))


def as_cldf(folder, family):
    rows = [(i, x, w) for i, cells in enumerate(family.values()) for x, w in cells.items()]
    judgements = [(n, list(family)[i]) for n, (i, _, _) in enumerate(rows, 1)]
    cldf(folder / "in", [(x, f"c{i}", word) for i, x, word in rows], judgements)


@given(st.sampled_from([as_table, as_wordlist, as_cldf]), families, words)
def test_each_format_keeps_its_words_and_gives_predictions_back(make, family, word):
    with scratch() as folder:
        make(folder, family)
        source, gaps = read(folder / "in"), list(family)[1:]
        assert words_of(source.corpus) == {
            id_: [f"{x}: {' '.join(to_word(w.split()))}" for x, w in cells.items()]
            for id_, cells in family.items()
        }
        source.write(run_of(source, *((id_, "C", word) for id_ in gaps)), folder / "out")
        again = read(folder / "out")
        assert again.corpus.sets == source.corpus.sets
        assert [(key[0], key[2], stored) for key, stored in again.stored] == [
            (id_, "C", to_word(word.split())) for id_ in gaps
        ]
        assert make is not as_cldf or is_valid(folder / "out")


@given(st.text("=+-@'\" \t\n\\,a", max_size=6))
def test_any_text_survives_a_flat_table(text):
    with scratch() as folder:
        (folder / "flat").write_bytes(table_file(folder / "flat", [["No", "Text"], ["1", text]]))
        assert [row["TEXT"] for _, row in read_table(folder / "flat", ["Text"])] == [tidy(text)]


DEBRIS = st.sampled_from(
    [*'\t\n\r",;#@?+-0|\\', "\n\n", "\t\t", "ID", "COGIDS", "( ", " ) ", "1:9", "²", "9" * 5000]
).map(str.encode) | st.binary(max_size=3)
damage = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), DEBRIS), min_size=1, max_size=4)


def read_and_write_or_refuse(path, output):
    """Damaged data is refused with a message, or else writing it loses no word."""
    try:
        source = read(path)
        gaps = [
            (s.key, language, "t a")
            for s in source.corpus.informative
            for language in source.corpus.languages
            if language not in s.witnesses and language not in s.withheld
        ]
        source.write(run_of(source, *gaps[:2]), output)
    except FevetError as error:
        assert str(path.parent) in str(error)
    else:
        assert words_of(read(output).corpus) == words_of(source.corpus)


@given(
    st.sampled_from(["wordlist.tsv", "table.tsv", "cldf/forms.csv", "cldf/cognates.csv"]), damage
)
def test_a_damaged_table_is_read_or_refused(name, edits):
    with scratch() as folder:
        shutil.copytree(FIXTURES / "v1", folder / "in")
        content = (folder / "in" / name).read_bytes()
        for place, length, debris in edits:
            at = int(place * len(content))
            content = content[:at] + debris + content[at + length :]
        (folder / "in" / name).write_bytes(content)
        read_and_write_or_refuse(folder / "in" / Path(name).parts[0], folder / "in" / "out")


def test_a_column_whose_name_is_no_text_is_refused(tmp_path):
    path = shutil.copytree(FIXTURES / "v1" / "cldf", tmp_path / "in") / "Wordlist-metadata.json"
    path.write_text(path.read_text("utf-8").replace('"name": "Comment"', '"name": []'))
    with pytest.raises(FevetError, match="Wordlist-metadata.json is not valid CLDF metadata"):
        read(path)


ODD_JSON = st.sampled_from([None, 1, True, "", "x", "../x", "/x", "\0", [], [1], {}, {"x": 1}])


@given(st.data())
def test_damaged_metadata_is_read_or_refused(data):
    with scratch() as folder:
        shutil.copytree(FIXTURES / "v1" / "cldf", folder / "in")
        path = folder / "in" / "Wordlist-metadata.json"
        node = metadata = json.loads(path.read_text("utf-8"))
        while True:
            key = data.draw(
                st.sampled_from(list(node if isinstance(node, dict) else range(len(node))))
            )
            deeper = node[key] and isinstance(node[key], dict | list)
            if not deeper or not data.draw(st.integers(0, 4)):
                break
            node = node[key]
        node[key] = data.draw(ODD_JSON)
        path.write_text(json.dumps(metadata))
        read_and_write_or_refuse(folder / "in", folder / "out")
        assert {path.name for path in folder.iterdir()} <= {"in", "out"}
