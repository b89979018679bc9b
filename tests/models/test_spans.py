"""Which columns of a set go back to the ancestor, in made-up families."""

import random
from itertools import product

import numpy as np
import pytest
from helpers import EXAMPLE, cognate_set, proto_words

import fevet as api
from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus, Query
from fevet.models.reconstruction.analysis import Analysis
from fevet.models.reconstruction.drafting import make_draft
from fevet.models.reconstruction.forms import ProtoForms
from fevet.models.reconstruction.reasons import Reasons
from fevet.models.reconstruction.spans import best_kinds
from fevet.phonology.features import Sounds

WORDS = [word for word in proto_words(120) if word[-1] in "aeiou" and len(word) > 3]


def drafted(sets):
    sets = tuple(cognate_set(str(number), words) for number, words in enumerate(sets))
    corpus = Corpus("made up", ("Proto", *sets[0].witnesses), sets, affixes=())
    return make_draft(Analysis(Comparison.of(corpus, Sounds()), corpus, "Proto"), Sounds())


def proto_forms(draft):
    forms = ProtoForms(draft)
    return [forms.of_set(number).sounds for number in range(len(draft.analysis.comparison.sets))]


def changed(word, old, new):
    return tuple(new if sound == old else sound for sound in word)


def with_apocope(word):
    return {
        "A": changed(word, "k", "x"),
        "B": changed(word[:-1], "t", "s"),
        "C": changed(word[:-1], "p", "f"),
        "D": changed(word[:-1], "a", "e"),
    }


def with_suffix(word):
    return {"A": (*word, "n", "a"), "B": changed(word, "t", "s"), "C": changed(word, "p", "f")}


def test_final_vowels_that_one_daughter_keeps_are_old():
    found = proto_forms(drafted(map(with_apocope, WORDS)))
    assert [word[-1] for word in found] == [word[-1] for word in WORDS]


def test_a_suffix_is_outside_the_span_and_the_reason_says_so():
    draft = drafted(
        with_suffix(word) | ({} if number % 3 else {"A": word}) for number, word in enumerate(WORDS)
    )
    assert proto_forms(draft) == WORDS
    reasons = {Reasons(draft, str).of(x) for x in draft.patterns if not x.proposal}
    assert reasons == {"after the inherited part in A, as a suffix or an added sound is"}


def test_a_set_that_was_not_compared_gets_a_span_too():
    draft = drafted(map(with_apocope, WORDS[1:]))
    words = with_apocope(WORDS[0])
    words["B"] = ("m", "u", *words["B"])
    (form,) = ProtoForms(draft).of([Query(cognate_set("new", words), "Proto")])
    assert (len(form.sounds), form.sounds[-1]) == (len(WORDS[0]), WORDS[0][-1])


def test_a_draft_takes_whole_syllables_or_none():
    rng = random.Random(0)
    syllables = list(product("ptkmnsl", "aeiou", ["⁵⁵", "²¹"]))

    def words():
        root, other = rng.sample(syllables, 2)
        return {id_: root + other * (rng.random() < 0.4) for id_ in "ABCDE"}

    for word in proto_forms(drafted(words() for _ in range(80))):
        assert word and {word[i : i + 3] for i in range(0, len(word), 3)} <= set(syllables)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_word_of_each_set(seed):
    rng, starts = np.random.default_rng(seed), np.array([0, 4, 4, 5, 10])
    scores, sequences = rng.normal(size=(10, 4)), rng.normal(size=(4, 4, 4)) - 1
    scores[:, 0] = -np.inf

    def score(start, kinds):
        taken = [(column, kind) for column, kind in enumerate(kinds, start) if kind]
        padded = [0, 0, *(kind for _, kind in taken), 0]
        triples = zip(padded, padded[1:], padded[2:], strict=False)
        return sum(scores[x] for x in taken) + sum(sequences[x] for x in triples)

    found = best_kinds(starts, scores, sequences).tolist()
    for start, end in ((0, 4), (4, 5), (5, 10)):
        choices = filter(any, product(range(4), repeat=end - start))
        assert tuple(found[start:end]) == max(choices, key=lambda kinds: score(start, kinds))


def test_a_contrast_gets_a_pattern_and_agreement_is_not_asked_about():
    patterns = api.reconstruct(EXAMPLE, "PPn", without="ProtoPolynesian").patterns
    languages = ("Tongan", "Samoan", "Hawaiian")
    rows = [" ".join(x.reflexes[id_][0][0] for id_ in languages) for x in patterns if x.count > 2]
    assert {"l l l", "∅ l l", "f f h", "h s h"} <= set(rows)
    assert max(rows.index("l l l"), rows.index("∅ l l")) < rows.index("a a a")
