"""Needleman-Wunsch for many word pairs at once."""

from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import GAP, Words

_CHUNK = 4096
_BOTH, _FIRST, _SECOND = range(3)


class Side(NamedTuple):
    """One word's part in each column. A gap has the neighbours of the place where it stands."""

    sound: np.ndarray
    left: np.ndarray
    right: np.ndarray
    far: np.ndarray
    #: How many of the word's sounds come before the column.
    position: np.ndarray

    def take(self, columns: np.ndarray) -> "Side":
        return Side(*(values[columns] for values in self))


class Columns(NamedTuple):
    """The columns of many alignments, ordered by pair and from left to right."""

    pair: np.ndarray
    first: Side
    second: Side


def align(
    first: Words,
    rows: np.ndarray,
    second: Words,
    others: np.ndarray,
    scores: np.ndarray,
    tables: np.ndarray,
) -> Columns:
    """Align word `rows[k]` of `first` with word `others[k]` of `second`.

    `scores[tables[k], a, b]` is what a column is worth, gaps included.
    """
    n, m = first.lengths[rows], second.lengths[others]
    order = np.argsort(np.maximum(n, m), kind="stable")
    found = [np.zeros((4, 0), dtype=np.int64)]
    for start in range(0, len(order), _CHUNK):
        k = order[start : start + _CHUNK]
        a = first.sounds[rows[k], 1 : n[k].max() + 1].T
        b = second.sounds[others[k], 1 : m[k].max() + 1].T
        path = _trace(_moves(a, b, scores, tables[k]), n[k], m[k])
        path[0] = k[path[0]]
        found.append(path)
    columns = np.concatenate(found, 1)
    pair, i, j, move = columns[:, np.argsort(columns[0] * 256 + columns[1] + columns[2])]
    return Columns(
        pair,
        _side(first, rows[pair], i, move != _SECOND),
        _side(second, others[pair], j, move != _FIRST),
    )


def _moves(a: np.ndarray, b: np.ndarray, scores: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """The best last move into each cell: [len(a) + 1, len(b) + 1, pairs]."""
    size, flat = scores.shape[-1], scores.reshape(-1)
    rows = (tables * size + a) * size
    alone_a, alone_b = flat[rows + GAP], flat[(tables * size + GAP) * size + b]
    moves = np.full((len(a) + 1, len(b) + 1, len(tables)), _SECOND, dtype=np.int8)
    best = np.concatenate([np.zeros_like(alone_b[:1]), alone_b.cumsum(0)])
    for i in range(len(a)):
        together = best[:-1] + flat[rows[i] + b]
        best = best + alone_a[i]
        moves[i + 1, 0] = _FIRST
        moves[i + 1, 1:] = best[1:] > together + 1e-4
        np.maximum(best[1:], together, out=best[1:])
        for j in range(len(b)):
            skip = best[j] + alone_b[j]
            moves[i + 1, j + 1][skip > best[j + 1] + 1e-4] = _SECOND
            np.maximum(best[j + 1], skip, out=best[j + 1])
    return moves


def _trace(moves: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Each column as (pair, sounds of a before it, sounds of b before it, move)."""
    pair, steps = np.arange(len(i)), []
    while len(pair):
        move = moves[i, j, pair]
        i, j = i - (move != _SECOND), j - (move != _FIRST)
        steps.append(np.stack([pair, i, j, move]))
        going = i + j > 0
        pair, i, j = pair[going], i[going], j[going]
    return np.concatenate(steps, 1)


def _side(words: Words, word: np.ndarray, position: np.ndarray, present: np.ndarray) -> Side:
    sounds, at = words.sounds.reshape(-1), word * words.sounds.shape[1] + position
    return Side(
        np.where(present, sounds[at + 1], GAP),
        sounds[at],
        sounds[at + 1 + present],
        words.far.reshape(-1)[at + present],
        position,
    )
