from dataclasses import replace

import pytest
from helpers import cognate_set, family, write
from hypothesis import given
from hypothesis import strategies as st

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import Lexicon
from fevet.io import read
from fevet.phonology.features import Sounds


def alignment(comparison, key):
    """Each language's row, as text."""
    cognates = comparison.sets[comparison.numbers[key]]
    forms = comparison.placed(cognates, cognates.witnesses.values())
    width = 1 + max(form.columns[-1] for form in forms)
    cells = {f.language: dict(zip(f.columns, f.sounds, strict=True)) for f in forms}
    return {id_: " ".join(own.get(i, "-") for i in range(width)) for id_, own in cells.items()}


def of_wordlist(folder, header, *rows):
    lines = [f"{i}\t{language}\tx\t1\t{rest}" for i, (language, rest) in enumerate(rows, 1)]
    path = write(folder / "w.tsv", "\n".join([f"ID\tDOCULECT\tCONCEPT\tCOGID\t{header}", *lines]))
    return alignment(Comparison.of(read(path).corpus, Sounds()), "1")


def test_a_root_is_not_aligned_with_a_suffix(tmp_path):
    rows = of_wordlist(tmp_path, "TOKENS", ("A", "p u r i + n a + t i"), ("B", "p u r i"))
    assert rows["B"] == "p u r i - - - -"


def test_the_root_of_a_real_set_is_not_aligned_with_its_suffix(data):
    corpus = read(data / "wordlists" / "carvalhopurus").corpus
    rows = alignment(Comparison.of(corpus, Sounds()), "23").values()
    assert len({row.split().index("i") for row in rows}) == 1


@pytest.mark.parametrize(("method", "second"), [("expert", "- - - a t a"), ("SCA", "a t a")])
def test_a_linguists_alignment_stands_and_a_programs_does_not(tmp_path, method, second):
    rows = of_wordlist(
        tmp_path,
        "TOKENS\tALIGNMENT\tALIGNMENT_METHOD",
        ("A", f"a t a\ta t a - - -\t{method}"),
        ("B", f"a t a\t- - - a t a\t{method}"),
    )
    assert rows["B"] == second


def test_the_datasets_correspondences_outweigh_likeness():
    sets = [
        cognate_set(str(i), {"A": f"{c}{v}t{w}", "B": f"{c}{v}k{w}"})
        for i, (c, v, w) in enumerate((c, v, w) for c in "mnl" for v in "ai" for w in "aiu")
    ]
    sets += [cognate_set(f"{s.id}b", {"A": "kuk", "B": "huh"}) for s in sets[:6]]
    new = cognate_set("x", {"A": "makta", "B": "maka"})
    layout = Comparison(Lexicon(sets, Sounds())).align([new.forms])
    assert layout.columns[1, :4].tolist() == [0, 1, 3, 4]


def test_the_order_of_the_languages_changes_nothing():
    corpus = family(30)
    turned = replace(corpus, sets=tuple(replace(s, forms=s.forms[::-1]) for s in corpus.sets))
    first, second = (Comparison.of(own, Sounds()) for own in (corpus, turned))
    assert all(alignment(first, s.key) == alignment(second, s.key) for s in corpus.sets)


WORDS = st.lists(st.sampled_from([*"ptkaiumn", "⁵⁵", "V"]), min_size=1, max_size=7)


@given(st.lists(st.lists(WORDS, min_size=2, max_size=6), min_size=1, max_size=4))
def test_every_sound_keeps_its_order_and_no_column_is_empty(words):
    sets = [cognate_set(str(i), dict(zip("ABCDEF", x, strict=False))) for i, x in enumerate(words)]
    comparison = Comparison(Lexicon(sets, Sounds()))
    for cognates, own in zip(sets, words, strict=True):
        rows = [row.split() for row in alignment(comparison, cognates.key).values()]
        assert [[x for x in row if x != "-"] for row in rows] == own
        assert all(set(column) != {"-"} for column in zip(*rows, strict=True))


def aligned(*words):
    """The rows of one set, whose words are given with spaces between their sounds."""
    forms = {f"L{i}": word.split() for i, word in enumerate(words)}
    rows = alignment(Comparison(Lexicon([cognate_set("1", forms)], Sounds())), "1")
    return [rows[language] for language in forms]


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(["b y t ə n", "b y t - n̩"], id="a syllabic nasal goes with the nasal"),
        pytest.param(["v a t ə ɹ", "v a t - ɹ̩"], id="a syllabic approximant likewise"),
        pytest.param(["t a k ə", "t a k n̩"], id="or else with a vowel"),
        pytest.param(["t a n", "t a.n -"], id="a rhyme is no syllabic consonant"),
    ],
)
def test_sounds_stand_where_a_linguist_puts_them(rows):
    assert aligned(*(row.replace("-", "") for row in rows)) == rows


def test_copies_of_a_word_do_not_hold_each_other_in_a_wrong_column():
    rows = aligned(*["m a l t u"] * 2, *["m a z u"] * 4, "m a l u")
    assert rows[-1] == "m a l - u"
