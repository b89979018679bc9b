"""Counts of outcomes by condition, from which any one group of cognate sets can be subtracted."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

#: The group of a query that has no sets to subtract.
NOBODY = -1
_OUTCOME_BITS = 16
_MULTIPLIER = np.int64(0x2545F4914F6CDD1D)


def condition(*parts: np.ndarray | int) -> np.ndarray:
    """A hash of the parts, whose last bits are left free for an outcome."""
    key = np.ones(1, np.int64)
    for part in parts:
        key = (key + part) * _MULTIPLIER
        key ^= key >> 29
    return key >> _OUTCOME_BITS << _OUTCOME_BITS


class Observed(NamedTuple):
    """An entry for each outcome of each condition that was asked for."""

    asked: np.ndarray
    outcome: np.ndarray
    times: np.ndarray

    def table(self, columns: np.ndarray, rows: int, width: int) -> "Frequencies":
        """With each entry in one of `columns`. Column `width` is for those that are not wanted."""
        times = np.zeros((rows, width + 1), np.float32)
        times[self.asked, columns] = self.times
        total, kinds = (
            np.bincount(self.asked, weights, rows).astype(np.float32)
            for weights in (self.times, self.times > 0)
        )
        return Frequencies(times[:, :width], total[:, None], np.maximum(kinds, 1)[:, None])


class Frequencies(NamedTuple):
    """How often each outcome was seen [..., outcomes], all of them, and how many kinds [..., 1]."""

    times: np.ndarray
    total: np.ndarray
    kinds: np.ndarray

    def split(self, parts: int) -> list["Frequencies"]:
        arrays = (x.reshape(parts, -1, x.shape[-1]) for x in self)
        return [Frequencies(*part) for part in zip(*arrays, strict=True)]

    def smoothed(self, fallback: np.ndarray) -> np.ndarray:
        """The Witten-Bell estimate of P(outcome | condition)."""
        return (self.times + self.kinds * fallback) / (self.total + self.kinds)


class CountTable:
    """A look-up costs as much as the condition has outcomes, however many events were counted."""

    def __init__(self, conditions: np.ndarray, outcomes: np.ndarray, groups: np.ndarray) -> None:
        """`conditions` is [events], or [kinds of condition, events]."""
        self._events, self._groups = conditions + outcomes, groups
        self._entries, times = np.unique(self._events, return_counts=True)
        self._times = times.astype(np.float32)
        self._outcomes = self._entries & (2**_OUTCOME_BITS - 1)
        keys = self._entries - self._outcomes
        first = np.flatnonzero(np.diff(keys, prepend=-1))
        self._conditions, self._first = _closed(keys[first]), np.append(first, 0)
        self._sizes = np.append(np.diff(first, append=len(keys)), 0)

    @cached_property
    def _by_group(self) -> tuple[np.ndarray, np.ndarray]:
        keys, times = np.unique(_owned(self._events, self._groups), return_counts=True)
        return _closed(keys), np.append(times, 0).astype(np.float32)

    def __call__(self, conditions: np.ndarray, groups: np.ndarray) -> Observed:
        """The outcomes of the flattened conditions, each without the events of its group."""
        flat = conditions.ravel()
        at = np.searchsorted(self._conditions, flat)
        sizes = self._sizes[at] * (self._conditions[at] == flat)
        asked = np.repeat(np.arange(len(flat)), sizes)
        entry = np.arange(len(asked)) + (self._first[at] + sizes - sizes.cumsum())[asked]
        times = self._times[entry]
        if (groups != NOBODY).any():
            keys, own = self._by_group
            group = np.broadcast_to(groups, conditions.shape).ravel()[asked]
            wanted = _owned(self._entries[entry], group)
            at = np.searchsorted(keys, wanted)
            times -= own[at] * (keys[at] == wanted)
        return Observed(asked, self._outcomes[entry], times)


def _owned(events: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A key for an event of a group. One group's keys lie together, which makes them quick."""
    return (groups.astype(np.int64) << 40) | ((events * _MULTIPLIER >> 24) & (2**40 - 1))


def _closed(keys: np.ndarray) -> np.ndarray:
    """With a last key that nothing matches, which keeps every search inside the array."""
    return np.append(keys, np.iinfo(np.int64).max)
