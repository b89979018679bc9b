"""Learning from the likely cognates which sounds correspond, and judging other pairs by that."""

import numpy as np

from fevet.comparison.cognates.alignments import Alignments
from fevet.comparison.cognates.words import NO_SOUND

#: The features count as much as so many cases in the family, and the family as so many cases
#: between two languages.
FEATURE_WEIGHT, FAMILY_WEIGHT = 5.0, 5.0
#: The share of sounds that usually stand beside a gap.
GAP_SHARE = 0.15
#: A pair that is less probable than this teaches too little to be worth counting.
MIN_COGNACY = 0.02


class Correspondences:
    """How often sounds correspond in the likely cognates: in the family, and in two languages.

    A pair is judged by the other concepts alone, since it would otherwise vouch for itself.
    """

    def __init__(self, aligned: Alignments, cognacy: np.ndarray) -> None:
        """`cognacy` is the probability of each pair that is `aligned`."""
        morphemes, pairs = aligned.morphemes, aligned.pairs
        size = len(morphemes.feature_odds)
        # An affix, or a word with many meanings, is one case however often it occurs.
        shapes = morphemes.shape[pairs.first] * len(morphemes) + morphemes.shape[pairs.second]
        _, which, repeats = np.unique(shapes, return_inverse=True, return_counts=True)
        counted = (cognacy > MIN_COGNACY)[aligned.pair]
        weights = (cognacy / repeats[which])[aligned.pair[counted]]
        concepts, keys = _keys(aligned, counted)
        self._tallies = [_Tally(key, concepts, weights) for key in keys]

        #: [languages, sounds]: the share of each sound in a language.
        self._frequency = np.zeros((morphemes.language[-1] + 1, size))
        np.add.at(self._frequency, (morphemes.language[:, None], morphemes.sounds), 1)
        self._frequency /= np.bincount(morphemes.language, morphemes.length)[:, None]
        self._frequency[:, NO_SOUND] = GAP_SHARE

        totals = np.bincount(aligned.first[counted], weights, size)
        totals += np.bincount(aligned.second[counted], weights, size)
        #: [sounds, sounds]: how often chance would put two sounds into one column.
        self._expected = np.outer(totals, totals) / max(totals.sum(), 1)
        self._by_features = np.exp(morphemes.feature_odds)
        self._by_features[NO_SOUND] = self._by_features[:, NO_SOUND] = 1

    def odds(self, aligned: Alignments) -> tuple[np.ndarray, np.ndarray]:
        """Each column's log-odds: in the family, and between its two languages."""
        concepts, keys = _keys(aligned, slice(None))
        in_family, together, first_total, second_total = (
            tally.elsewhere(key, concepts) for tally, key in zip(self._tallies, keys, strict=True)
        )
        sounds = aligned.first, aligned.second
        by_features = self._by_features[sounds]
        # Two different sounds are counted in either order, so a sound with itself counts twice.
        in_family *= 1 + (aligned.first == aligned.second)
        family = in_family + FEATURE_WEIGHT * by_features
        family /= self._expected[sounds] + FEATURE_WEIGHT
        prior = FAMILY_WEIGHT * (family + by_features) / 2
        first_share, second_share = (
            self._frequency[aligned.morphemes.language[side][aligned.pair], sound]
            for side, sound in zip(aligned.pairs, sounds, strict=True)
        )
        forwards = (together / second_share + prior) / (first_total + FAMILY_WEIGHT)
        backwards = (together / first_share + prior) / (second_total + FAMILY_WEIGHT)
        return np.log(family), np.log(forwards * backwards) / 2

    def evidence(self, aligned: Alignments) -> np.ndarray:
        """How regular each pair is: [pairs, measures]. The first is its two languages' score."""
        in_family, in_languages = self.odds(aligned)
        score = aligned.score(in_languages)
        shorter, longer = aligned.pairs.in_order(aligned.morphemes.length)
        is_first_column = np.diff(aligned.pair, prepend=-1) > 0
        measures = [
            score,
            score / (shorter + longer),
            aligned.score(in_family),
            aligned.total(in_languages * aligned.is_gap),
            aligned.total(in_languages * aligned.has_consonants),
            aligned.total(np.minimum(in_languages, 0) * ~aligned.is_gap),
            in_languages[is_first_column],
        ]
        return np.array(measures, np.float32).T


def _keys(aligned: Alignments, columns: np.ndarray | slice) -> tuple[np.ndarray, list[np.ndarray]]:
    """The concept of some columns, and the four keys under which each is counted.

    They stand for its two sounds in any languages; and in its own two languages, for both sounds,
    for the first, and for the second.
    """
    morphemes, size = aligned.morphemes, len(aligned.morphemes.feature_odds)
    pair, first, second = aligned.pair[columns], aligned.first[columns], aligned.second[columns]
    languages = morphemes.language_pair(aligned.pairs)[pair] * size
    keys = [
        np.minimum(first, second).astype(int) * size + np.maximum(first, second),
        (languages + first) * size + second,
        languages + first,
        languages + second,
    ]
    return morphemes.concept[aligned.pairs.first][pair], keys


class _Tally:
    """Weights that are summed by key, in such a way that one concept's share can be left out."""

    def __init__(self, keys: np.ndarray, concepts: np.ndarray, weights: np.ndarray) -> None:
        self._keys, which, self._sums = _summed(keys, weights)
        by_concept = concepts * len(self._keys) + which
        self._keys_by_concept, _, self._sums_by_concept = _summed(by_concept, weights)

    def elsewhere(self, keys: np.ndarray, concepts: np.ndarray) -> np.ndarray:
        """The sum for each key, under all concepts but the one that is given with it."""
        which = np.searchsorted(self._keys, keys)
        by_concept = concepts * len(self._keys) + which
        here = np.searchsorted(self._keys_by_concept, by_concept)
        left_out = self._sums_by_concept[here] * (self._keys_by_concept[here] == by_concept)
        return np.maximum(self._sums[which] - left_out, 0) * (self._keys[which] == keys)


def _summed(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct keys in order, each key's place among them, and their sums.

    A last key, greater than any other, ends every search.
    """
    distinct, which = np.unique(keys, return_inverse=True)
    distinct = np.append(distinct, np.iinfo(np.int64).max)
    return distinct, which, np.bincount(which, weights, len(distinct)).astype(float)
