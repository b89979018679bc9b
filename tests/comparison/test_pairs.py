import numpy as np
import pytest
from helpers import cognate_set, family

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.pairs import KEPT_WITNESSES, TargetPairs
from fevet.comparison.paths import FIRST, SECOND, MoveScores, best_paths
from fevet.phonology.features import Sounds
from fevet.util.quiet import import_lingpy


def test_the_kernels_alignments_are_as_good_as_lingpys():
    lexicon, rng = Lexicon(family(40).sets, Sounds()), np.random.default_rng(0)
    words, scores = lexicon.words, lexicon.affinity
    a, b = rng.integers(len(lexicon.forms), size=(2, 200))

    def worth(pairs, rows, columns):
        x, y = words.sounds[a[pairs], 1 : rows + 1].T, words.sounds[b[pairs], 1 : columns + 1].T
        return MoveScores(scores[x[:, None], y], scores[x, GAP][:, None], scores[GAP, y][None])

    pair, i, j, move = best_paths(words.lengths[a], words.lengths[b], worth)
    first = np.where(move == SECOND, GAP, words.sounds[a[pair], i + 1])
    second = np.where(move == FIRST, GAP, words.sounds[b[pair], j + 1])
    numbers = lexicon.index.items()
    scorer = {(x, y): scores[i, j] for x, i in numbers for y, j in numbers}
    for k, total in enumerate(np.bincount(pair, scores[first, second])):
        own = [list(lexicon.forms[i].sounds) for i in (a[k], b[k])]
        assert total == pytest.approx(import_lingpy().nw_align(*own, scorer=scorer)[2], abs=1e-2)


def test_only_the_most_informative_witnesses_are_counted():
    sets = tuple(
        cognate_set(s.id, {"T": word, "Twin": word, **{f"L{i}": "ʃʊ" for i in range(60)}})
        for s in family(12).sets
        for word in [s.forms[0].sounds]
    )
    pairs = TargetPairs(Comparison(Lexicon(sets, Sounds())), "T")
    assert len(pairs.kept) == KEPT_WITNESSES
    assert pairs.number("Twin") == 0
    assert len(pairs.targets) == 12 * KEPT_WITNESSES
