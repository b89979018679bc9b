"""Pairs of morphemes, aligned by the features of their sounds, and what that alone shows."""

import numpy as np

from fevet.comparison.cognates.words import NO_SOUND, Morphemes, Pairs
from fevet.comparison.paths import BOTH, FIRST, SECOND, MoveScores, best_paths

#: The log-odds of a gap inside a morpheme, and of one at its edge, where affixes come and go.
INNER_GAP, EDGE_GAP = -1.2, -0.4


class Alignments:
    """The columns of some pairs of morphemes, pair by pair and from left to right."""

    def __init__(self, morphemes: Morphemes, pairs: Pairs) -> None:
        self.morphemes, self.pairs = morphemes, pairs
        first_length, second_length = (morphemes.length[side] for side in pairs)
        pair, i, j, move = best_paths(first_length, second_length, self._move_scores)
        #: For each column: its pair, and the sound that either morpheme has there.
        self.pair = pair.astype(np.int32)
        self.first = np.where(move == SECOND, NO_SOUND, morphemes.sounds[pairs.first[pair], i])
        self.second = np.where(move == FIRST, NO_SOUND, morphemes.sounds[pairs.second[pair], j])
        self.is_gap = move != BOTH
        self.is_leading_gap = self.is_gap & np.where(move == FIRST, j == 0, i == 0)
        at_end = np.where(move == FIRST, j == second_length[pair], i == first_length[pair])
        self.is_trailing_gap = self.is_gap & at_end
        self.has_consonants = morphemes.is_consonant[self.first]
        self.has_consonants &= morphemes.is_consonant[self.second]

    def _move_scores(self, chosen: np.ndarray, rows: int, columns: int) -> MoveScores:
        morphemes = self.morphemes
        first, second = self.pairs.first[chosen], self.pairs.second[chosen]

        def gaps(morpheme: np.ndarray, longest: int) -> np.ndarray:
            place = np.arange(longest + 1)[:, None]
            at_edge = (place == 0) | (place == morphemes.length[morpheme])
            return np.where(at_edge, EDGE_GAP, INNER_GAP).astype(np.float32)

        first_sounds = morphemes.sounds[first, :rows].T
        second_sounds = morphemes.sounds[second, :columns].T
        return MoveScores(
            morphemes.feature_odds[first_sounds[:, None], second_sounds],
            gaps(second, columns)[None].repeat(rows, 0),
            gaps(first, rows)[:, None].repeat(columns, 1),
        )

    def total(self, by_column: np.ndarray) -> np.ndarray:
        """The sum over each pair's columns."""
        return np.bincount(self.pair, by_column, len(self.pairs.first))

    def score(self, odds: np.ndarray) -> np.ndarray:
        """The score of each pair, given the log-odds of each column that has two sounds."""
        at_edge = self.is_leading_gap | self.is_trailing_gap
        return self.total(np.select([at_edge, self.is_gap], [EDGE_GAP, INNER_GAP], odds))

    def evidence(self) -> np.ndarray:
        """What the two morphemes and their words show by themselves: [pairs, measures]."""
        morphemes, pairs = self.morphemes, self.pairs
        first, second = pairs
        odds, sounds = morphemes.feature_odds, morphemes.sounds
        column_odds = odds[self.first, self.second]
        score = self.score(column_odds)
        score_with_itself = (odds.diagonal()[sounds] * (sounds != NO_SOUND)).sum(1)
        shorter, longer = pairs.in_order(morphemes.length)
        first_consonant = sounds[np.arange(len(sounds)), morphemes.is_consonant[sounds].argmax(1)]
        # A morpheme that recurs in its language may be an affix.
        rarity = 1 / np.bincount(morphemes.shape)[morphemes.shape]
        measures = [
            score,
            score / (shorter + longer),
            *(score / best for best in pairs.in_order(score_with_itself)),
            self.total(self.first == self.second) / longer,
            np.log(shorter),
            np.log(longer / shorter),
            odds[first_consonant[first], first_consonant[second]],
            odds[sounds[first, 0], sounds[second, 0]],
            self.total(self.has_consonants & (column_odds > 1)),
            self.total(self.has_consonants & (column_odds < 0)),
            np.log1p(self.total(self.is_leading_gap)),
            np.log1p(self.total(self.is_trailing_gap)),
            np.log1p(self.total(self.is_gap)),
            morphemes.language[first] == morphemes.language[second],
            morphemes.word[first] == morphemes.word[second],
            *pairs.in_order(morphemes.starts_word & morphemes.ends_word),
            morphemes.starts_word[first] == morphemes.starts_word[second],
            *pairs.in_order(rarity),
        ]
        return np.array(measures, np.float32).T
