import numpy as np
import pytest
from helpers import cognate_set, family

from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.pairs import KEPT_WITNESSES, TargetPairs
from fevet.comparison.pairwise import align
from fevet.phonology.features import Sounds
from fevet.util.quiet import import_lingpy


def test_batched_alignments_are_as_good_as_lingpys():
    lexicon, rng = Lexicon(family(40).sets, Sounds()), np.random.default_rng(0)
    a, b = rng.integers(len(lexicon.spoken), size=(2, 200))
    columns = align(lexicon.words, a, b, lexicon.affinity[None], a * 0)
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
    pairs = TargetPairs(Lexicon(sets, Sounds()), "T")
    assert len(pairs.kept) == KEPT_WITNESSES
    assert pairs.number("Twin") == 0
    assert len(pairs.targets) == 12 * KEPT_WITNESSES
