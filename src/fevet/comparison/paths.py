"""Needleman-Wunsch alignment of many pairs of sequences at once.

A path is a sequence of moves: an item of both sequences, of the first alone, or of the second.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

BOTH, FIRST, SECOND = range(3)
#: This many pairs of similar length are aligned together.
_CHUNK = 512
#: Scores nearer than this are equal, and then the earlier kind of move wins.
_TIE = 1e-4


class MoveScores(NamedTuple):
    """What each move is worth, for P pairs of sequences with up to I and J items."""

    both: np.ndarray  # [I, J, P]
    #: An item alone, by how many items of the other sequence come before it. That axis may be 1.
    first: np.ndarray  # [I, J + 1, P]
    second: np.ndarray  # [I + 1, J, P]


class Paths(NamedTuple):
    """The moves of all pairs, by pair and from left to right."""

    pair: np.ndarray
    #: How many items of each sequence come before the move.
    first: np.ndarray
    second: np.ndarray
    move: np.ndarray


def best_paths(
    first: np.ndarray, second: np.ndarray, scores: Callable[[np.ndarray, int, int], MoveScores]
) -> Paths:
    """The best alignment of each pair, given the lengths of its `first` and `second` sequence.

    `scores` is asked for some pairs at a time, with the greatest lengths among them.
    """
    order = np.argsort(np.maximum(first, second), kind="stable")
    found = [np.zeros((4, 0), dtype=np.int64)]
    for start in range(0, len(order), _CHUNK):
        pairs = order[start : start + _CHUNK]
        moves = _best_moves(scores(pairs, first[pairs].max(), second[pairs].max()))
        path = _trace(moves, first[pairs], second[pairs])
        path[0] = pairs[path[0]]
        found.append(path)
    steps = np.concatenate(found, 1)
    return Paths(*steps[:, np.argsort((steps[0] << 20) + steps[1] + steps[2])])


def _best_moves(scores: MoveScores) -> np.ndarray:
    """The best last move into each cell: [I + 1, J + 1, P]."""
    rows, columns, pairs = scores.both.shape
    moves = np.full((rows + 1, columns + 1, pairs), SECOND, dtype=np.int8)
    # The worth of the second sequence's first j items, all alone.
    run = np.zeros((len(scores.second), columns + 1, pairs), np.float32)
    np.cumsum(scores.second, 1, out=run[:, 1:])
    run = np.broadcast_to(run, moves.shape)
    best = run[0]
    for i in range(rows):
        together, alone = best[:-1] + scores.both[i], best + scores.first[i]
        moves[i + 1, 0] = FIRST
        moves[i + 1, 1:] = alone[1:] > together + _TIE
        np.maximum(alone[1:], together, out=alone[1:])
        best = np.maximum.accumulate(alone - run[i + 1], 0) + run[i + 1]
        moves[i + 1][best > alone + _TIE] = SECOND
    return moves


def _trace(moves: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """The fields of `Paths` as rows, in no order."""
    pair, steps = np.arange(len(i)), []
    while len(pair):
        move = moves[i, j, pair]
        i, j = i - (move != SECOND), j - (move != FIRST)
        steps.append(np.stack([pair, i, j, move]))
        going = i + j > 0
        pair, i, j = pair[going], i[going], j[going]
    return np.concatenate(steps, 1)
