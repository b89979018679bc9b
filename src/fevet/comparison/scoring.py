"""What it is worth to align two sounds: by their features, and by a dataset's correspondences."""

import numpy as np

from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.rows import Layout, spread
from fevet.phonology.classes import traits

#: The score of a tone with anything else.
_NEVER = -5.0
#: The least score of a vowel with its glide, and of a cover symbol with any sound of its kind.
_AKIN = 0.4
_GAP = -1.4
#: The least score of two vowels, and of two consonants.
_VOWELS, _CONSONANTS = 0.6, 0.2
#: Each count is lessened by this, so that a column seen once does not vouch for itself.
_DISCOUNT = 0.3
#: The weight, in columns, of the features for all languages, and of all languages for one.
_FEATURE_WEIGHT, _FAMILY_WEIGHT = 1.5, 2.0
#: The counts' share of a learned score. The features have the rest.
_LEARNED = 0.7
#: A gap scores `slope * learned + offset`, within these bounds.
_GAP_SLOPE, _GAP_OFFSET, _GAP_BOUNDS = 0.6, -0.7, (-1.8, -0.1)


def _by_features(lexicon: Lexicon) -> np.ndarray:
    """[sounds, sounds]"""
    own = [
        frozenset[str](),
        frozenset[str](),
        *map(traits, lexicon.sounds[2:], lexicon.vectors[2:]),
    ]

    def having(*names: str) -> np.ndarray:
        return np.array([each.issuperset(names) for each in own])

    tone, kinds = having("T"), having("V") + 2 * having("C")
    akin = (tone | ~having("known"))[:, None] & (kinds[:, None] == kinds)
    for glide, vowel in (("cor", "front"), ("round", "round")):
        akin |= having("glide", glide)[:, None] & having("V", vowel) & ~having("lo")
    scores = lexicon.affinity.copy()
    for kind, least in ((1, _VOWELS), (2, _CONSONANTS)):
        block = np.ix_(kinds == kind, kinds == kind)
        scores[block] = np.maximum(scores[block], least)
    scores = np.where(akin | akin.T, np.maximum(scores, _AKIN), scores)
    scores[tone[:, None] != tone] = _NEVER
    scores[GAP] = scores[:, GAP] = _GAP
    return scores


class Scoring:
    """Scores by features, or with a `layout` also by what its columns show of each language.

    A letter is one language's sound, or its gap. Each sound is also a letter of no language.
    """

    def __init__(self, lexicon: Lexicon, layout: Layout | None = None) -> None:
        self._size = size = len(lexicon.sounds)
        #: [languages + 1, sounds]: the number of each letter.
        self._letters = np.tile(np.arange(size), (len(lexicon.languages) + 1, 1))
        #: [letters, sounds]: the worth of a letter beside another word's sound or gap.
        self.matches = _by_features(lexicon)
        if layout:
            self._learn(layout)
        #: [languages + 1, sounds]: the worth of a language's gap beside a sound.
        self.losses = self.matches[self._letters[:, GAP]]

    def letters(self, language: np.ndarray, sound: np.ndarray) -> np.ndarray:
        return self._letters[language, sound]

    def _learn(self, layout: Layout) -> None:
        """Pointwise mutual information, for all languages together and then for each."""
        size, features = self._size, self.matches
        row, column, sound, _ = (values[~layout.aside] for values in layout.cells)
        keys, letter = np.unique(layout.rows.language[row] * size + sound, return_inverse=True)
        language, own = np.divmod(keys, size)
        counts = _company(letter, column, sound, size)
        pooled = np.zeros((size, size))
        np.add.at(pooled, own, counts)
        expected = np.outer(pooled.sum(1), pooled.sum(0)) / max(pooled.sum(), 1)
        family = _odds(pooled, expected, np.exp(features), _FEATURE_WEIGHT)
        totals = np.zeros((len(self._letters), size))
        np.add.at(totals, language, counts)
        expected = (
            counts.sum(1)[:, None] * (totals / np.maximum(totals.sum(1), 1)[:, None])[language]
        )
        odds = np.concatenate([family, _odds(counts, expected, family[own], _FAMILY_WEIGHT)])
        own = np.append(np.arange(size), own)
        scores = _LEARNED * np.log(odds) + (1 - _LEARNED) * features[own]
        scores[features[own] == _NEVER] = _NEVER
        gaps = (own == GAP)[:, None] | (np.arange(size) == GAP)
        scores[gaps] = np.clip(_GAP_SLOPE * scores[gaps] + _GAP_OFFSET, *_GAP_BOUNDS)
        self.matches = scores.astype(np.float32)
        self._letters.reshape(-1)[keys] = size + np.arange(len(keys))


def _odds(counts: np.ndarray, expected: np.ndarray, prior: np.ndarray, weight: float) -> np.ndarray:
    """How much more often each pair was seen than chance would have it, drawn towards the prior."""
    return (np.maximum(counts - _DISCOUNT, 0) + weight * prior) / (expected + weight)


def _company(letter: np.ndarray, column: np.ndarray, sound: np.ndarray, size: int) -> np.ndarray:
    """[letters, sounds]: what the other cells of a column have. Each cell has one vote to share."""
    entries, times = np.unique(column * size + sound, return_counts=True)
    kinds = np.bincount(entries // size)
    cell, place = spread(kinds[column])
    entry = (np.cumsum(kinds) - kinds)[column[cell]] + place
    other = entries[entry] % size
    votes = (times[entry] - (other == sound[cell])) / np.maximum(np.bincount(column) - 1, 1)[
        column[cell]
    ]
    votes[(other == GAP) & (sound[cell] == GAP)] = 0
    return np.bincount(letter[cell] * size + other, votes, (letter.max() + 1) * size).reshape(
        -1, size
    )
