"""Searching for the conditions under which one sound has its different outcomes.

The search goes by minimum description length. A list of conditions costs bits, and so do the
outcomes that it fails to predict. A condition is stated only if it saves more bits than it costs.

A case is one occurrence of the sound. `conditions.py` explains slots and terms.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.conditions import ALWAYS, Condition, Slot, Terms

#: Only this many of a sound's commonest outcomes can get a condition.
MAX_OUTCOMES = 10
BEAM_SIZE = 3
#: One search adds at most this many terms to a condition.
MAX_DEPTH = 4
#: In a lexicon of more words than this, a condition must achieve more.
LARGE_LEXICON = 1100
#: A step that wastes more bits than this is dropped, though a further term might make up for it.
MAX_WASTED_BITS = 8


class Demands(NamedTuple):
    """What a condition must achieve to be stated.

    More is asked in a large lexicon, whose words repeat stems and affixes, and so are not
    independent evidence.
    """

    #: How many more cases it must get right than no condition would.
    min_cases: int
    #: The factor by which the bits that it saves are discounted.
    weight: float

    @classmethod
    def of(cls, words: int) -> "Demands":
        scale = max(1.0, sqrt(words / LARGE_LEXICON))
        return cls(round(3 * scale), 1 / scale)


class Branch(NamedTuple):
    """A candidate condition, with the bits that it saves."""

    saved: float
    #: Whether it meets the demands. If not, it may still lead to a narrower one that does.
    admissible: bool
    condition: Condition


class Leaf(NamedTuple):
    """The cases that one condition of a list takes."""

    #: Their commonest outcome, and how many have it.
    label: int
    right: int
    size: int
    bits: float


class Steps(NamedTuple):
    """The conditions that have one term more than `start`, numbered by slot and then by term."""

    start: Condition
    slots: list[Slot]
    #: The slots in which the new term becomes an alternative, with the terms that they have so far.
    widened: dict[Slot, frozenset[int]]
    counts: np.ndarray  # [outcomes, conditions]
    prices: np.ndarray  # [conditions], in bits

    def condition(self, number: int) -> Condition:
        row, term = divmod(number, len(self.prices) // len(self.slots))
        slot = self.slots[row]
        filling = frozenset({term, *self.widened.get(slot, ())})
        return frozenset((dict(self.start) | {slot: filling}).items())


def _packed(mask: np.ndarray) -> int:
    """Cases as the bits of one number, which makes trying many lists fast."""
    return int.from_bytes(np.packbits(mask).tobytes())


class Search:
    """The search for one sound's conditions.

    `values` has what stands in each slot of each case: [cases, slots]. `outcomes` has the
    daughter's reflex in each case, and `source` is the ancestor's sound. A pool is a mask over the
    cases.
    """

    def __init__(
        self,
        terms: Terms,
        values: np.ndarray,
        outcomes: Sequence[Word],
        demands: Demands,
        source: Word,
    ) -> None:
        self.terms, self.demands, self.source = terms, demands, source
        self._values_by_slot = values.T.copy()
        #: Whether the sound is a vowel whose syllables are known.
        self.seated = bool(values[:, Slot.SEAT].any())
        seen = Counter(outcomes)
        remoteness = partial(terms.inventory.remoteness, source)
        ranked = sorted(seen, key=lambda word: (-seen[word], remoteness(word), not word, word))
        #: An outcome's label is its place in this list. All rarer outcomes share the next label,
        #: which no condition may predict, and which `[:-1]` leaves out of the counts.
        self.outcomes = ranked[:MAX_OUTCOMES]
        number = {word: k for k, word in enumerate(self.outcomes)}
        self._size = size = len(number) + 1
        self.labels = np.array([number.get(word, size - 1) for word in outcomes])
        common = [word for word in self.outcomes if 4 * seen[word] >= seen[ranked[0]]]
        plain = [source] if source in number and seen[source] >= demands.min_cases else []
        plain += [min(common, key=remoteness), ranked[0]]
        #: The outcomes that a linguist would accept as the elsewhere case, the plainest first.
        self.plain = [number[word] for word in dict.fromkeys(plain)]
        # The code is a Dirichlet-multinomial around the sound's overall frequencies.
        prior = (np.bincount(self.labels, minlength=size) + 1) / (len(outcomes) + size)
        factors = np.arange(len(outcomes)) + np.append(prior, 1)[:, None]
        #: [label, n]: log2 of the rising factorial for n cases. The last row is for their total.
        self._logs = demands.weight * np.pad(np.log2(factors).cumsum(1), ((0, 0), (1, 0)))
        self._row_starts = np.arange(size)[:, None] * self._logs.shape[1]
        slots = self.labels[:, None] * len(Slot) + np.arange(len(Slot))
        #: [cases, slots]: where each case is counted in the flattened result of `_table`.
        self._keys = slots * terms.matrix.shape[1] + values
        self.mask = cache(self._mask)
        self._packed_mask = cache(lambda condition: _packed(self.mask(condition)))
        self._packed_labels = [_packed(self.labels == label) for label in range(size)]
        self._leaf = cache(self._counted)
        self._best: dict[tuple[Condition, int, int], Condition | None] = {}

    def _mask(self, condition: Condition) -> np.ndarray:
        mask = np.ones(len(self.labels), dtype=bool)
        for slot, terms in condition:
            mask &= self.terms.accepted(terms).take(self._values_by_slot[slot])
        return mask

    def counts(self, mask: np.ndarray) -> np.ndarray:
        return np.bincount(self.labels[mask], minlength=self._size)

    def bits(self, counts: np.ndarray) -> np.ndarray:
        """The length of the outcomes' code, for each group of cases in [outcomes, groups]."""
        by_outcome = self._logs.take(self._row_starts + counts)
        return self._logs[-1].take(counts.sum(0)) - by_outcome.sum(0)

    def grow(self, base: Condition, pool: np.ndarray, rest: int) -> list[Condition]:
        """A list of conditions that narrow `base`, each splitting one group of cases off the pool.

        A condition's exceptions come before it in the list. No group has the outcome `rest`, which
        is kept for the cases that remain.
        """
        conditions: list[Condition] = []
        while True:
            if (key := (base, _packed(pool), rest)) not in self._best:
                self._best[key] = self.best(base, pool, rest)
            if not (condition := self._best[key]):
                return conditions
            inside = pool & self.mask(condition)
            conditions += [
                *self.grow(condition, inside, int(self.counts(inside).argmax())),
                condition,
            ]
            pool = pool & ~inside

    def best(
        self, base: Condition, pool: np.ndarray, rest: int, decisive: bool = True
    ) -> Condition | None:
        """The narrowing of `base` that saves most bits in the pool, if any pays for itself.

        If it must be `decisive`, most of its cases have one outcome. Else it only has to make
        the outcome `rest` rarer.
        """
        total = self.counts(pool)
        mispredicted = total[:-1].sum() - total[:-1].max()
        if mispredicted < (self.demands.min_cases if decisive else 1):
            return None
        best = Branch(-self.terms.cost(base), False, base)
        beam, seen, min_saved = [base], {base}, best.saved - MAX_WASTED_BITS
        table = cache(partial(self._table, pool))
        for _ in range(MAX_DEPTH):
            steps = [self._steps(start, base, table) for start in beam]
            found = [
                branch
                for extensions in steps
                for branch in self._best_of(extensions, total, rest, decisive, min_saved)
            ]
            best = max(
                [best, *(branch for branch in found if branch.admissible)],
                key=lambda option: option.saved,
            )
            new = {
                branch.condition: branch.saved for branch in found if branch.condition not in seen
            }
            beam = sorted(new, key=lambda c: -new[c])[:BEAM_SIZE]
            beam += [best.condition] if best.condition in new.keys() - beam else []
            seen.update(beam)
        return best.condition if best.admissible else None

    def _steps(
        self, start: Condition, base: Condition, table: Callable[[Condition], np.ndarray]
    ) -> Steps:
        """All ways to add one term to `start`, with their counts and costs, within `base`."""
        terms, used, fixed = self.terms, dict(start), dict(base)
        slots, prices = terms.openings(frozenset(used))
        widened = {slot: filling for slot, filling in used.items() if filling != fixed.get(slot)}
        cases = table(start).take(slots, 1)
        counts = cases.reshape(-1, cases.shape[2]) @ terms.transposed
        counts, prices = counts.reshape(self._size, *prices.shape), terms.cost(start) + prices
        for i, slot in enumerate(slots):
            if slot in widened and slot == Slot.SEAT:
                prices[i] = np.inf
            elif slot in widened:  # The term becomes one more alternative.
                others = table(start - {(slot, used[slot])})[:, slot] - cases[:, i]
                counts[:, i] = others @ terms.transposed + cases[:, i].sum(1, keepdims=True)
            if slot in fixed:  # The term takes the place of a wider one.
                prices[i, terms.outside(fixed[slot])] = np.inf
        return Steps(start, slots, widened, counts.reshape(self._size, -1), prices.ravel())

    def _best_of(
        self, steps: Steps, total: np.ndarray, rest: int, decisive: bool, min_saved: float
    ) -> Iterator[Branch]:
        """The few steps that save most bits, and the best one that is admissible.

        `total` has the counts of the outcomes in the whole pool.
        """
        sizes, everything = steps.counts.sum(0).astype(float), total.sum()
        (whole,) = self.bits(total[:, None])
        # Most candidates do not make `rest` rarer, or cost too much, and are not worth coding.
        rarer = steps.counts[rest] * everything <= total[rest] * sizes
        rarer &= (sizes > 1) & (sizes < everything) & (whole - steps.prices > min_saved)
        numbers = np.flatnonzero(rarer)
        inside = steps.counts.take(numbers, 1).astype(np.int64)
        saved = (
            whole - self.bits(inside) - self.bits(total[:, None] - inside) - steps.prices[numbers]
        )
        hopeful = np.flatnonzero(saved > min_saved)
        numbers, inside, saved = numbers[hopeful], inside.take(hopeful, 1), saved[hopeful]
        admissible = np.ones(len(numbers), bool)
        if decisive:
            right = inside[:-1].max(0)
            right_outside = (total[:, None] - inside)[:-1].max(0)
            admissible = right + right_outside - total[:-1].max() >= self.demands.min_cases
            admissible &= (2 * right > sizes[numbers]) & (inside[rest] < right)
        order = np.argsort(-saved, kind="stable")
        for k in dict.fromkeys([*order[:BEAM_SIZE], *order[admissible[order]][:1]]):
            yield Branch(saved[k], admissible[k], steps.condition(int(numbers[k])))

    def _table(self, pool: np.ndarray, condition: Condition) -> np.ndarray:
        """The cases under a condition, counted by [outcome, slot, value]."""
        shape = (self._size, len(Slot), self.terms.matrix.shape[1])
        keys = self._keys.compress(pool & self.mask(condition), 0).ravel()
        return np.bincount(keys, minlength=prod(shape)).reshape(shape).astype(np.float32)

    def _counted(self, cases: int) -> Leaf:
        counts = [(cases & with_label).bit_count() for with_label in self._packed_labels]
        right = max(counts[:-1])
        (bits,) = self.bits(np.array(counts)[:, None]).tolist()
        return Leaf(counts.index(right), right, sum(counts), bits)

    def leaves(self, conditions: Sequence[Condition]) -> Iterator[tuple[Condition, Leaf]]:
        """The cases that each condition takes when tried in order, and last the elsewhere case."""
        pool = self._packed_mask(ALWAYS)
        for condition in (*conditions, ALWAYS):
            taken = pool & self._packed_mask(condition)
            yield condition, self._leaf(taken)
            pool ^= taken

    def branches(self, conditions: Sequence[Condition]) -> list[tuple[Condition, Word]]:
        """Each condition with its commonest outcome."""
        return [
            (condition, self.outcomes[leaf.label]) for condition, leaf in self.leaves(conditions)
        ]
