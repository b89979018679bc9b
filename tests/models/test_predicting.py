from dataclasses import replace

import numpy as np
import pytest
from helpers import applied, cognate_set, family, fitted, proto_words, reflexes

from fevet import FevetError
from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import Query
from fevet.options.settings import Settings
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import to_word

UNSEEN = [cognate_set(i, reflexes(word)) for i, word in enumerate(proto_words(110)[80:])]
QUERIES = [Query(s, language) for s in UNSEEN for language in s.witnesses]


def ask(predictor, target, **words):
    forms = {language: to_word(word.split()) for language, word in words.items()}
    return predictor.predict([Query(cognate_set("x", forms), target)])[0]


def test_a_regular_family_is_predicted_with_confidence(predictor):
    predictions = predictor.predict(QUERIES)
    right = [
        p.segments == q.cognates.witnesses[q.language].sounds
        for p, q in zip(predictions, QUERIES, strict=True)
    ]
    assert np.mean(right) > 0.95
    assert np.mean([p.probability for p in predictions]) > 0.7


def test_probabilities_and_alternatives_are_coherent(predictor):
    for p in predictor.predict(QUERIES):
        chances = [other.probability for other in p.alternatives]
        assert chances == sorted(chances, reverse=True)
        assert min(chances, default=1) >= 0.01
        assert 0 < p.probability + sum(chances) <= 1 + 1e-6
        assert len({p.segments, *(other.segments for other in p.alternatives)}) == 1 + len(chances)
        for sound, options in zip(p.segments, p.sound_alternatives, strict=True):
            assert sound in dict(options)
            assert 0.9 < sum(dict(options).values()) <= 1 + 1e-6


def test_a_prediction_does_not_depend_on_its_batch(predictor):
    odd = Query(cognate_set("odd", {"East": "ʘamalukitapasunimo"}), "North")
    together = predictor.predict([odd, *QUERIES])[1:]
    for query, p in list(zip(QUERIES, together, strict=True))[::7]:
        (alone,) = predictor.predict([query])
        assert alone.segments == p.segments
        assert alone.probability == pytest.approx(p.probability, abs=1e-4)


def test_the_targets_own_word_and_the_order_of_witnesses_change_nothing(predictor):
    plain = ask(predictor, "North", South="t a g i", East="t a k i")
    other = ask(predictor, "North", East="t a k i", North="m u l u", South="t a g i")
    assert (other.segments, other.probability) == (plain.segments, plain.probability)


def test_equivalent_spellings_give_one_prediction(predictor):
    first, second = (ask(predictor, "North", South=w) for w in ("t \u00e3 g i:", "t a\u0303 ɡ iː"))
    assert (first.segments, first.probability) == (second.segments, second.probability)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ({"South": "k k t t p p", "East": "k k t t p p", "Proto": "k k t t p p"}, "unlike"),
        ({"South": "t a ʘ u", "East": "t a ʘ u"}, "unseen in training: ʘ"),
        ({"South": "t a C u", "East": "t a C u"}, "no known sounds: C"),
        ({"Martian": "t a k u"}, "single weak witness"),
    ],
)
def test_doubtful_input_gets_a_low_probability_and_a_reason(predictor, words, reason):
    prediction = ask(predictor, "North", **words)
    assert prediction.probability <= 0.4
    assert reason in "; ".join(prediction.warnings)


def test_two_known_forms_give_a_low_probability_and_a_reason():
    sets = (s if i < 2 else s.without(["Proto"]) for i, s in enumerate(family().sets))
    corpus, settings = (
        replace(family(), sets=tuple(sets)),
        Settings.of(preset="instant", ancestor="Proto"),
    )
    found = applied(fitted([corpus], settings), corpus, settings).predict(
        find_gaps(corpus, ["Proto"])
    )
    assert all("only 2 forms of this language" in p.warnings[0] for p in found)
    assert max(p.probability for p in found) < 0.5


def test_witnesses_that_disagree_get_a_low_probability(predictor):
    assert (
        ask(predictor, "North", South="m u l o", East="t a k i p a", Proto="s e n i").probability
        < 0.4
    )


def test_an_unknown_target_is_an_error_and_an_unknown_witness_a_warning(predictor, caplog):
    with pytest.raises(FevetError, match="Did you mean North"):
        ask(predictor, "Nort", South="t a")
    assert ask(predictor, "North", South="t a g a", West="t a k a").segments == tuple("taka")
    assert "West" in caplog.text


def test_the_choice_is_the_word_of_least_expected_distance():
    words = [tuple("mulo"), tuple("taka"), tuple("taki"), tuple("toka")]
    assert least_expected_distance(words, np.array([0.31, 0.25, 0.22, 0.22])) == 1


def test_sounds_with_one_feature_vector_stay_apart():
    def toned(i, word):
        return cognate_set(
            i, {"A": (*word, ("⁵³", "⁵¹")[i % 2]), "B": (*word, ("⁵¹", "⁵³")[i % 2])}
        )

    words = proto_words(70)
    corpus = replace(family(), languages=("A", "B"), sets=tuple(map(toned, range(60), words)))
    settings = Settings.of(preset="quick")
    queries = [Query(toned(i, words[i]), "B") for i in range(60, 70)]
    found = applied(fitted([corpus], settings), corpus, settings).predict(queries)
    assert [p.segments[-1] for p in found] == ["⁵¹", "⁵³"] * 5


def test_an_ancestor_without_forms_is_reconstructed_and_called_a_draft():
    corpus, settings = family(40).without(["Proto"]), Settings.of(preset="quick", ancestor="Proto")
    found = applied(fitted([corpus], settings), corpus, settings).predict(
        find_gaps(corpus, ["Proto"])
    )
    assert all("draft" in p.warnings[0] for p in found)
    assert np.mean([p.segments == w for p, w in zip(found, proto_words(40), strict=True)]) > 0.9


def test_datasets_with_equal_language_ids_stay_apart():
    swapped = tuple(
        cognate_set(
            s.id, {"North": s.witnesses["South"].sounds, "Proto": s.witnesses["Proto"].sounds}
        )
        for s in family().sets
    )
    corpora = [family(name="one"), replace(family(name="two"), sets=swapped)]
    model, data = (
        fitted(corpora, Settings.of(preset="quick")),
        replace(family(), languages=("Proto", "North")),
    )
    for name, expected in (("one", "t a tʃ i"), ("two", "t a g i")):
        predictor = applied(model, data, Settings.of(dataset=name))
        assert ask(predictor, "North", Proto="t a k i").segments == tuple(expected.split())
    with pytest.raises(FevetError, match="dataset="):
        applied(model, data, Settings())


@pytest.mark.parametrize("impute", ["training", "test", "both"])
def test_imputed_words_reach_the_network_but_are_never_counted(impute):
    whole = family(24)
    corpus = replace(whole, sets=tuple(s.without(["East"] * (int(s.id) % 2)) for s in whole.sets))
    settings = Settings.of(preset="quick", budget=0.1, ancestor="Proto", impute=impute)
    model = fitted([corpus], settings)
    predictor = applied(model, corpus, settings)
    trained = model.vocabulary.counts[model.vocabulary.language_index["family", "East"], 1]
    assert trained == (12 if impute == "test" else 24)
    assert ("East" in predictor.network.heard("Proto", [Query(corpus.sets[0], "Proto")])[0]) == (
        impute != "training"
    )
    pairs = predictor.correspondences.target("Proto").pairs
    assert (pairs.language == pairs.number("East")).sum() == 12
