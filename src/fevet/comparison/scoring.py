"""The scores for aligning two sounds: by their features, and by a dataset's correspondences."""

import numpy as np

from fevet.comparison.lexicon import GAP, Lexicon, affinities
from fevet.comparison.rows import Layout, spread
from fevet.phonology.classes import traits
from fevet.phonology.features import FEATURES
from fevet.phonology.notation import parts

#: The score of a tone with anything but a tone.
_NEVER = -5.0
#: The least score of a vowel with its glide, and of a cover symbol with any sound of its kind.
MIN_AKIN_SCORE = 0.4
GAP_SCORE = -1.4
#: The least score of any two vowels, and of any two consonants.
MIN_VOWEL_SCORE = 0.6
MIN_CONSONANT_SCORE = 0.2
#: Those bounds hold for the scores by distance, which do not know which changes are common. So
#: they are mixed with the log-odds learned from many families, as `slope * log_odds + offset`.
ODDS_SHARE, _ODDS_SLOPE, _ODDS_OFFSET = 0.5, 0.6, 0.3
#: This is taken off each count, so that a column seen once does not vouch for itself.
COUNT_DISCOUNT = 0.3
#: The family's counts are smoothed towards the features, and each language's towards the family's.
#: These say as how many columns the fallback counts.
_FEATURE_WEIGHT, _FAMILY_WEIGHT = 1.5, 2.0
#: The counts' share of a learned score. The features have the rest.
LEARNED_SHARE = 0.7
#: A gap scores `slope * learned + offset`, within these bounds.
_GAP_SLOPE, _GAP_OFFSET, _GAP_BOUNDS = 0.6, -0.7, (-1.8, -0.1)


def _by_features(lexicon: Lexicon) -> np.ndarray:
    """The score of each two sounds by their features alone: [sounds, sounds]."""
    sound_traits = [
        frozenset[str](),
        frozenset[str](),
        *map(traits, lexicon.sounds[2:], lexicon.vectors[2:]),
    ]

    def having(*names: str) -> np.ndarray:
        return np.array([each.issuperset(names) for each in sound_traits])

    tone, kinds = having("T"), having("V") + 2 * having("C")
    akin = (tone | ~having("known"))[:, None] & (kinds[:, None] == kinds)
    for glide, vowel in (("cor", "front"), ("round", "round")):
        akin |= having("glide", glide)[:, None] & having("V", vowel) & ~having("lo")
    scores = lexicon.affinity.copy()
    for kind, least in ((1, MIN_VOWEL_SCORE), (2, MIN_CONSONANT_SCORE)):
        block = np.ix_(kinds == kind, kinds == kind)
        scores[block] = np.maximum(scores[block], least)
    scores = np.where(akin | akin.T, np.maximum(scores, MIN_AKIN_SCORE), scores)
    scores += ODDS_SHARE * (_ODDS_SLOPE * lexicon.log_odds + _ODDS_OFFSET - scores)
    # By its features a syllabic consonant is a vowel, but n̩ belongs with the n of -ən. It goes
    # with a vowel only as a glide would. A group such as the rhyme a.n stays a vowel.
    is_group = np.array([len(parts(sound)) > 1 for sound in lexicon.sounds])
    syllabic = (having("V", "cons") | having("V", "ant")) & ~is_group
    if syllabic.any():
        vectors = lexicon.vectors.copy()
        vectors[syllabic, FEATURES.index("syl")] = -1
        as_consonant = np.maximum(affinities(vectors), MIN_CONSONANT_SCORE)
        is_vowel = having("V") & ~syllabic
        scores[syllabic] = np.where(is_vowel, MIN_AKIN_SCORE, as_consonant[syllabic])
        scores[:, syllabic] = scores[syllabic].T
    scores[tone[:, None] != tone] = _NEVER
    scores[GAP] = scores[:, GAP] = GAP_SCORE
    return scores


class Scoring:
    """Alignment scores from features, and also from the columns of a `layout` if one is given.

    `matches` has a column for each sound, and its rows are called letters. The first rows hold
    scores for any language, one for each sound. The rest are for one language each: a row for each
    sound that it was seen to have, and for its gap.
    """

    def __init__(self, lexicon: Lexicon, layout: Layout | None = None) -> None:
        self._size = size = len(lexicon.sounds)
        #: The row of `matches` for each language's sounds: [languages + 1, sounds].
        self._letters = np.tile(np.arange(size), (len(lexicon.languages) + 1, 1))
        #: The score of a letter with another word's sound or gap: [letters, sounds].
        self.matches = _by_features(lexicon)
        if layout:
            self._learn(layout)
        #: The score of a language's gap with each sound: [languages + 1, sounds].
        self.losses = self.matches[self._letters[:, GAP]]

    def letters(self, language: np.ndarray, sound: np.ndarray) -> np.ndarray:
        return self._letters[language, sound]

    def _learn(self, layout: Layout) -> None:
        """Pointwise mutual information, for all languages together and then for each."""
        size, features = self._size, self.matches
        row, column, sound, _ = (values[~layout.aside] for values in layout.cells)
        keys, letter = np.unique(layout.rows.language[row] * size + sound, return_inverse=True)
        language, letter_sound = np.divmod(keys, size)
        counts = _cooccurrences(letter, column, sound, size)
        pooled = np.zeros((size, size))
        np.add.at(pooled, letter_sound, counts)
        expected = np.outer(pooled.sum(1), pooled.sum(0)) / max(pooled.sum(), 1)
        family = _odds(pooled, expected, np.exp(features), _FEATURE_WEIGHT)
        totals = np.zeros((len(self._letters), size))
        np.add.at(totals, language, counts)
        expected = (
            counts.sum(1)[:, None] * (totals / np.maximum(totals.sum(1), 1)[:, None])[language]
        )
        odds = np.concatenate(
            [family, _odds(counts, expected, family[letter_sound], _FAMILY_WEIGHT)]
        )
        letter_sound = np.append(np.arange(size), letter_sound)
        scores = LEARNED_SHARE * np.log(odds) + (1 - LEARNED_SHARE) * features[letter_sound]
        scores[features[letter_sound] == _NEVER] = _NEVER
        gaps = (letter_sound == GAP)[:, None] | (np.arange(size) == GAP)
        scores[gaps] = np.clip(_GAP_SLOPE * scores[gaps] + _GAP_OFFSET, *_GAP_BOUNDS)
        self.matches = scores.astype(np.float32)
        self._letters.reshape(-1)[keys] = size + np.arange(len(keys))


def _odds(counts: np.ndarray, expected: np.ndarray, prior: np.ndarray, weight: float) -> np.ndarray:
    """How much more often each pair was seen than chance would have it, drawn towards the prior."""
    return (np.maximum(counts - COUNT_DISCOUNT, 0) + weight * prior) / (expected + weight)


def _cooccurrences(
    letter: np.ndarray, column: np.ndarray, sound: np.ndarray, size: int
) -> np.ndarray:
    """How often each letter shares a column with each sound: [letters, sounds].

    Each cell has one vote, which it divides among the other cells of its column.
    """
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
