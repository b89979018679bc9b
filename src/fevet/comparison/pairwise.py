"""Alignments of two words, as columns with each sound's surroundings."""

from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import GAP, EncodedWords
from fevet.comparison.paths import FIRST, SECOND, MoveScores, best_paths


class Side(NamedTuple):
    """One word's part in each column. A gap has the neighbours of the place where it stands."""

    sound: np.ndarray
    left: np.ndarray
    right: np.ndarray
    #: How many of the word's sounds come before the column.
    position: np.ndarray

    @classmethod
    def of(
        cls, words: EncodedWords, word: np.ndarray, position: np.ndarray, present: np.ndarray
    ) -> "Side":
        """`present` is whether the word has a sound in the column."""
        sounds, at = words.sounds.reshape(-1), word * words.sounds.shape[1] + position
        return cls(
            np.where(present, sounds[at + 1], GAP), sounds[at], sounds[at + 1 + present], position
        )

    def take(self, columns: np.ndarray) -> "Side":
        return Side(*(values[columns] for values in self))


class Columns(NamedTuple):
    """The columns of many pairs of words, by pair and from left to right."""

    pair: np.ndarray
    first: Side
    second: Side


def align(
    words: EncodedWords,
    first: np.ndarray,
    second: np.ndarray,
    scores: np.ndarray,
    tables: np.ndarray,
) -> Columns:
    """Align word `first[k]` with word `second[k]`.

    `scores[tables[k], a, b]` is what a column is worth, gaps included.
    """
    size, flat = scores.shape[-1], scores.reshape(-1)

    def worth(pairs: np.ndarray, rows: int, columns: int) -> MoveScores:
        a = (tables[pairs] * size + words.sounds[first[pairs], 1 : rows + 1].T) * size
        b = words.sounds[second[pairs], 1 : columns + 1].T
        inserted = flat[(tables[pairs] * size + GAP) * size + b]
        return MoveScores(flat[a[:, None] + b], flat[a + GAP][:, None], inserted[None])

    pair, i, j, move = best_paths(words.lengths[first], words.lengths[second], worth)
    sides = (
        Side.of(words, first[pair], i, move != SECOND),
        Side.of(words, second[pair], j, move != FIRST),
    )
    return Columns(pair, *sides)
