"""Counts of outcomes by condition, from which any one group of cognate sets can be subtracted."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

#: The group of a query that has no sets to subtract.
NOBODY = -1
_OUTCOME_BITS = 16
_OUTCOME_MASK = 2**_OUTCOME_BITS - 1
_ONE, _MULTIPLIER = np.ones(1, np.int64), np.int64(0x2545F4914F6CDD1D)


def condition(*parts: np.ndarray | int) -> np.ndarray:
    """A hash of the parts, whose last bits are left free for an outcome."""
    key = _ONE
    for part in parts:
        key = key + part
        key *= _MULTIPLIER
        key ^= key >> 29
    key &= ~_OUTCOME_MASK
    return key


class Observed(NamedTuple):
    """The result of a look-up: an entry for each outcome seen under each condition.

    `asked` is the condition's position among those that were looked up.
    """

    asked: np.ndarray
    outcome: np.ndarray
    times: np.ndarray

    def table(self, columns: np.ndarray, rows: int, width: int) -> "Frequencies":
        """The counts as a dense table, with each entry in the column that `columns` gives it.

        Entries in the column `width` are dropped, but still count in the totals.
        """
        times = np.zeros((rows, width + 1), np.float32)
        times[self.asked, columns] = self.times
        total, kinds = (
            np.bincount(self.asked, weights, rows).astype(np.float32)
            for weights in (self.times, self.times > 0)
        )
        return Frequencies(times[:, :width], total[:, None], np.maximum(kinds, 1)[:, None])


#: Takes conditions and the group that each leaves out, and returns the counts of the other groups.
LookUp = Callable[[np.ndarray, np.ndarray], Observed]


class Frequencies(NamedTuple):
    """Each outcome's count [..., outcomes], the total [..., 1], and the distinct ones [..., 1]."""

    times: np.ndarray
    total: np.ndarray
    kinds: np.ndarray

    def split(self, parts: int) -> list["Frequencies"]:
        arrays = (x.reshape(parts, -1, x.shape[-1]) for x in self)
        return [Frequencies(*part) for part in zip(*arrays, strict=True)]

    def smoothed(self, fallback: np.ndarray) -> np.ndarray:
        """The Witten-Bell estimate of P(outcome | condition)."""
        estimate = self.times + self.kinds * fallback
        estimate *= 1 / (self.total + self.kinds)
        return estimate


def _runs(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts, and where the last one ends."""
    starts = np.ones(len(values) + 1, bool)
    starts[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(starts)


def _ranges(first: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The numbers from each `first` up to its `end`, one range after another."""
    numbers = (end - (sizes := end - first).cumsum()).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers


class _Tally:
    """A hash table of counts, which looks up many conditions at once.

    The events are sorted by their hashes, so a hash's leading bits say where to start looking.
    """

    def __init__(self, events: np.ndarray) -> None:
        # A last event that nothing matches keeps every search inside the arrays.
        events = np.append(events, np.iinfo(np.int64).max)
        events.sort()
        runs = _runs(events)
        entries, self._times = events[runs[:-1]], (runs[1:] - runs[:-1]).astype(np.float32)
        self._outcomes = entries & _OUTCOME_MASK
        keys = entries - self._outcomes
        self._first = _runs(keys)
        self._conditions = keys[self._first[:-1]]
        self._bits = len(self._first).bit_length() + 1
        sizes = np.bincount(self._bucket(self._conditions) + 1, minlength=2**self._bits)
        self._starts = sizes.cumsum()

    def _bucket(self, conditions: np.ndarray) -> np.ndarray:
        return conditions >> (63 - self._bits)

    def __getitem__(self, conditions: np.ndarray) -> Observed:
        at = self._starts[self._bucket(conditions)]
        (short,) = (self._conditions[at] < conditions).nonzero()
        while len(short):
            at[short] += 1
            short = short[self._conditions[at[short]] < conditions[short]]
        (known,) = (self._conditions[at] == conditions).nonzero()
        first, end = self._first[at := at[known]], self._first[at + 1]
        entry = _ranges(first, end)
        return Observed(known.repeat(end - first), self._outcomes[entry], self._times[entry])


class CountTable:
    """Counts outcomes by condition. A look-up costs the same however many events there were."""

    def __init__(self, conditions: np.ndarray, outcomes: np.ndarray, groups: np.ndarray) -> None:
        """`conditions` is [events], or [kinds of condition, events]."""
        self._events, self._groups = conditions + outcomes, groups
        self._all = _Tally(self._events)

    @cached_property
    def _by_group(self) -> tuple[np.ndarray, np.ndarray]:
        """The events' numbers in the order of their groups, and those groups."""
        order = np.argsort(self._groups, kind="stable")
        return order, self._groups[order]

    def without(self, groups: np.ndarray) -> LookUp:
        """A look-up for queries that each leave out one of these groups."""
        if (groups == NOBODY).all():
            return lambda conditions, _: self._all[conditions.ravel()]
        (order, ranked), wanted = self._by_group, np.unique(groups)
        first, end = ranked.searchsorted([wanted, wanted + 1])
        left_out = order[_ranges(first, end)]
        events = self._events.take(left_out, -1)
        outcomes = events & _OUTCOME_MASK
        by_group = _Tally(condition(events - outcomes, self._groups[left_out]) + outcomes)

        def look_up(conditions: np.ndarray, group: np.ndarray) -> Observed:
            seen = self._all[conditions.ravel()]
            if len(left_out) and len(seen.times):
                in_group = by_group[condition(conditions, group).ravel()]
                keys, wanted = ((x.asked << _OUTCOME_BITS) + x.outcome for x in (seen, in_group))
                at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
                seen.times[at] -= np.minimum(in_group.times, seen.times[at])  # Hashes may collide.
            return seen

        return look_up
