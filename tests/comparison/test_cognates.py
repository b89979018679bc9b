import random

import pytest

from fevet.comparison.cognates.rounds import ConceptPairs
from fevet.comparison.cognates.sets import cognate_sets
from fevet.comparison.cognates.suggestions import suggest
from fevet.comparison.cognates.words import Morphemes, PlainWord
from fevet.corpus.sets import CognateSet, Corpus, Form
from fevet.phonology.features import Sounds

#: B has changed three consonants beyond what features would suggest.
SHIFTED = str.maketrans("tlm", "knb")


def word(language, concept, letters, known_set=""):
    return PlainWord(language, concept, tuple(letters), known_set)


def roots(count):
    rng = random.Random(0)
    found = set()
    while len(found) < count:
        found.add("".join(rng.choice("ptlmsh") + rng.choice("aiueo") for _ in range(3)))
    return rng.sample(sorted(found), count)


def family(size=60):
    return [
        word(language, f"c{n}", letters)
        for n, root in enumerate(roots(size))
        for language, letters in [("A", root), ("B", root.translate(SHIFTED))]
    ]


def last_concepts_cognacy(words):
    morphemes = Morphemes(words, Sounds())
    pairs = ConceptPairs(morphemes)
    number = morphemes.numbers[words[-2], 0]
    return pairs.cognacy()[pairs.pairs.first == number].item()


def test_a_regular_pair_is_cognate_only_in_a_family_that_has_its_correspondences():
    pair = [word("A", "new", "tulima"), word("B", "new", "kuniba")]
    unshifted = [word(x, f"c{n}", root) for n, root in enumerate(roots(60)) for x in "AB"]
    assert last_concepts_cognacy([*family(), *pair]) > 0.9
    assert last_concepts_cognacy([*unshifted, *pair]) < 0.6


def test_known_sets_teach_the_correspondences():
    pair = [word("A", "new", "tulima"), word("B", "new", "kuniba")]
    in_sets = [each._replace(known_set=each.concept) for each in family()]
    kept_apart = [each._replace(known_set=each.concept + each.language) for each in family()]
    assert last_concepts_cognacy([*in_sets, *pair]) > 0.9
    assert last_concepts_cognacy([*kept_apart, *pair]) < 0.3


def test_strangers_stay_apart():
    sets = cognate_sets([*family(), word("A", "new", "tulima"), word("B", "new", "sepo")])
    assert sets[-1] != sets[-2]
    assert all(sets[n] == sets[n + 1] for n in range(0, 120, 2))


def test_the_order_of_the_words_changes_nothing():
    words = family(20) + [word("C", f"c{n % 20}", root) for n, root in enumerate(roots(30))]
    shuffled = random.Random(1).sample(words, len(words))
    found = dict(zip(words, cognate_sets(words), strict=True))
    assert dict(zip(shuffled, cognate_sets(shuffled), strict=True)) == found


def test_known_sets_stay_and_gain_members():
    words = [
        *(word("A", "eye", "mata", "1"), word("B", "eye", "silu", "1")),
        *(word("C", "eye", "mata", "2"), word("D", "eye", "konohi", "3")),
        *(word("E", "eye", "kanohi"), word("F", "eye", "uɣwerp")),
    ]
    assert cognate_sets(words) == [(id_,) for id_ in "112334"]


@pytest.mark.parametrize(
    ("words", "sets"),
    [
        ([], []),
        ([word("A", "eye", ""), word("B", "eye", "Ø")], [(), ("",)]),
        ([word("A", "eye", "mata"), word("B", "ear", "mata")], [("2",), ("1",)]),
        ([word("A", "", "mata"), word("B", "", "mata")], [("1",), ("2",)]),
        ([word("A", "eye", "mata")] * 2, [("1",), ("1",)]),
        ([word("A", "eye", "CVCV"), word("B", "eye", "CVCV")], [("1",), ("1",)]),
    ],
)
def test_the_least_data(words, sets):
    assert cognate_sets(words) == sets


def form(language, concept, letters, **more):
    return Form(f"{language}-{letters}", language, tuple(letters), concept, **more)


def corpus_with(*more_sets):
    sets = [
        CognateSet(f"s{n}", (form("A", f"c{n}", x), form("B", f"c{n}", x.translate(SHIFTED))))
        for n, x in enumerate(roots(60))
    ]
    return Corpus("", ("A", "B"), (*sets, *more_sets))


def test_a_word_is_offered_to_its_set_also_under_another_concept():
    corpus = corpus_with(
        CognateSet("hand", (form("A", "hand", "tulima"),)),
        CognateSet("fish", (form("A", "fish", "malitu"),)),
    )
    words = [form("B", "hand", "kuniba"), form("B", "eel", "baniku"), form("B", "hand", "osp")]
    members, mergers = suggest(corpus, words)
    assert [(member.form, member.set_key) for member in members] == [
        (words[0], "hand"),
        (words[1], "fish"),
    ]
    assert members[0].probability > 0.8
    assert not [merger for merger in mergers if merger.probability > 0.5]


def test_two_halves_of_a_set_may_be_one():
    corpus = corpus_with(
        CognateSet("x", (form("B", "hand", "kuniba"),)),
        CognateSet("y", (form("A", "hand", "tulima"),)),
        CognateSet("z", (form("C", "hand", "sepo"),)),
    )
    mergers = suggest(corpus).mergers
    assert mergers[0][:2] == ("x", "y")
    assert not any("z" in merger for merger in mergers)


def test_a_morpheme_is_offered_where_the_sets_are_of_morphemes():
    blood = CognateSet("blood", tuple(form(x, "blood", "ham", morpheme=0) for x in "AC"))
    compound = Form.of("D", ["k", "u", "j", "+", "h", "a", "m"], "1", "blood")
    best = suggest(corpus_with(blood), [compound]).members[0]
    assert best[:3] == (compound, 1, "blood")


@pytest.mark.parametrize("sets", [(), (CognateSet("1", (form("A", "eye", "mata"),)),)])
def test_nothing_is_suggested_with_nothing_to_compare(sets):
    assert suggest(Corpus("", ("A",), sets)) == ([], [])
