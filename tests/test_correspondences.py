from dataclasses import replace

import numpy as np
import pytest
from helpers import cognate_set, family

from fevet.comparison.alignment import align
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.pairs import KEPT_WITNESSES, Pairs
from fevet.corpus.sets import Query
from fevet.phonology.features import Sounds
from fevet.util.quiet import import_lingpy


def lexicon_of(corpus):
    features = Sounds()
    vectors = {s: features[s] for c in corpus.sets for form in c.forms for s in form.sounds}
    return Lexicon(corpus.sets, vectors, features)


def test_batched_alignments_are_as_good_as_lingpys():
    lexicon, lots = lexicon_of(family(40)), np.random.default_rng(0)
    a, b = lots.integers(len(lexicon.spoken), size=(2, 200))
    columns = align(lexicon.words, a, lexicon.words, b, lexicon.affinity[None], a * 0)
    totals = np.bincount(columns.pair, lexicon.affinity[columns.first.sound, columns.second.sound])
    scorer = {
        (x, y): lexicon.affinity[i, j]
        for x, i in lexicon.index.items()
        for y, j in lexicon.index.items()
    }
    for k, total in enumerate(totals):
        words = [list(lexicon.spoken[i]) for i in (a[k], b[k])]
        assert total == pytest.approx(import_lingpy().nw_align(*words, scorer=scorer)[2], abs=1e-2)
        for word, side in zip(words, columns[1:], strict=True):
            assert [lexicon.sounds[s] for s in side.sound[columns.pair == k] if s != GAP] == word


def test_only_the_most_informative_witnesses_are_counted():
    sets = tuple(
        cognate_set(s.id, {"T": word, "Twin": word, **{f"L{i}": "ʃʊ" for i in range(60)}})
        for s in family(12).sets
        for word in [s.forms[0].sounds]
    )
    pairs = Pairs(lexicon_of(replace(family(), sets=sets)), "T")
    assert len(pairs.kept) == KEPT_WITNESSES
    assert pairs.number("Twin") == 0
    assert len(pairs.targets) == 12 * KEPT_WITNESSES


def test_evidence_is_the_true_count_in_the_training_sets(predictor):
    query = Query(cognate_set("x", {"East": "maki"}), "North")
    columns = predictor.predictor.explain(query, ("m", "a", "tʃ", "i"))
    assert [column.sound for column in columns] == ["m", "a", "tʃ", "i"]
    (found,) = columns[2].witnesses
    assert (found.language, found.sound) == ("East", "k")
    left, right = (side.strip() for side in found.context.split("_"))
    assert left or right
    cases = [
        (s.id, north)
        for s in family().sets
        for east in [("#", *s.witnesses["East"].sounds, "#")]
        for i, north in enumerate(s.witnesses["North"].sounds, 1)
        if east[i] == "k" and left in ("", east[i - 1]) and right in ("", east[i + 1])
    ]
    assert (found.count, found.total) == (sum(north == "tʃ" for _, north in cases), len(cases))
    assert set(found.supporting) == {id_ for id_, north in cases if north == "tʃ"}
    assert set(found.contradicting) == {case for case in cases if case[1] != "tʃ"}


def test_evidence_shows_a_sound_that_the_word_lacks(predictor):
    columns = predictor.predictor.explain(
        Query(cognate_set("x", {"East": "mal"}), "North"), ("m", "a")
    )
    assert [(c.sound, c.witnesses[0].sound, c.witnesses[0].count > 0) for c in columns] == [
        ("m", "m", True),
        ("a", "a", True),
        ("-", "l", False),
    ]
