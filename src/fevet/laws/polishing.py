"""Choosing among whole lists of conditions for one sound, and simplifying them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from fevet.comparison.regularity import prevails
from fevet.corpus.sets import Word
from fevet.laws.conditions import ALWAYS, Condition, Terms
from fevet.laws.search import Search

#: A condition costs only this much if a similar change of another sound already has it.
SHARED_BITS = 1.0
#: The penalty for stating a change backwards: the changed sound elsewhere, and the unchanged one
#: under a condition.
INVERTED_BITS = 6.0
#: A cost so high that no list with it is chosen.
_FORBIDDEN = 1000
#: A change belongs to a kind of syllable, if no more than this share of its cases lie outside.
MAX_STRAY_SHARE = 0.1
#: The conditions of other sounds' changes, each with the outcomes that would be like them.
Offers = Mapping[Condition, Collection[Word]]


class Worth(NamedTuple):
    """How good a list of conditions is. Fewer bits are better, and a greater surplus."""

    bits: float
    #: The cases that the list gets right, less the number that its conditions must get right.
    surplus: float


@lru_cache(maxsize=2**14)
def _alternatives(condition: Condition) -> int:
    return sum(len(terms) - 1 for _, terms in condition)


def _size(conditions: Sequence[Condition]) -> tuple[int, int]:
    return len(conditions), sum(map(_alternatives, conditions))


def worth(search: Search, conditions: Sequence[Condition], offers: Offers) -> Worth:
    """The cost of the conditions and of the outcomes that they leave unexplained."""
    bits, surplus, min_cases = 0.0, 0.0, search.demands.min_cases
    for condition, (label, right, size, length) in search.leaves(conditions):
        bits, surplus = bits + length, surplus + right
        if not condition:
            bits += (
                INVERTED_BITS * search.plain.index(label) if label in search.plain else _FORBIDDEN
            )
        elif not prevails(right, size) and not (size and condition in search.terms.syllables):
            bits += _FORBIDDEN  # A law holds in most of its cases.
        elif search.outcomes[label] in offers.get(condition, ()):
            bits, surplus = bits + SHARED_BITS, surplus - max(2, min_cases // 2)
        else:
            bits += search.terms.cost(condition)
            bits += INVERTED_BITS / 2 * (label == search.plain[0])
            surplus -= min_cases + _alternatives(condition) * max(1.5, min_cases / 2)
    return Worth(bits, surplus)


def shortest(search: Search) -> list[Condition]:
    """The best of the lists that keep one of the plain outcomes for the elsewhere case."""
    grown = [search.grow(ALWAYS, search.mask(ALWAYS), rest) for rest in search.plain]
    grown += [_by_syllable(search, parts) for parts in search.terms.partitions if search.seated]
    lists = [_regrown(search, polished(search, conditions, {})) for conditions in grown]
    return min(lists, key=lambda conditions: worth(search, conditions, {}).bits)


def _by_syllable(search: Search, parts: Sequence[Condition]) -> list[Condition]:
    """A vowel's conditions, found separately for each kind of syllable, as in handbooks.

    The plain search misses these, since no outcome need prevail in a kind of syllable until its
    exceptions are split off.
    """
    conditions: list[Condition] = []
    for part in parts:
        if (pool := search.mask(part)).any():
            conditions += [*search.grow(part, pool, int(search.counts(pool)[:-1].argmax())), part]
    return conditions


def confined(search: Search, conditions: list[Condition]) -> list[Condition]:
    """Restrict a vowel's elsewhere case to one kind of syllable, if it holds only there."""
    *_, (_, leaf) = search.leaves(conditions)
    changes = search.seated and search.outcomes[leaf.label] != search.source
    for part in search.terms.syllables if changes else ():
        *_, (_, inside), (_, rest) = search.leaves([*conditions, part])
        holds = inside.label == leaf.label and prevails(inside.right, inside.size)
        fails = rest.label != leaf.label or not prevails(rest.right, rest.size)
        fails |= rest.right <= MAX_STRAY_SHARE * inside.right
        if (
            holds
            and fails
            and inside.right >= search.demands.min_cases
            and not search.mask(part).all()
        ):
            return [*conditions, part]
    return conditions


def _regrown(search: Search, conditions: list[Condition]) -> list[Condition]:
    """Search again inside each condition, since a simplified one has gained new exceptions."""
    if not conditions:
        return conditions
    pool, longer = search.mask(ALWAYS), []
    for condition, leaf in search.leaves(conditions):
        longer += [*search.grow(condition, pool & search.mask(condition), leaf.label), condition]
        pool = pool & ~search.mask(condition)
    longer = polished(search, longer[:-1], {})
    shorter = worth(search, longer, {}).bits < worth(search, conditions, {}).bits
    return _regrown(search, longer) if shorter else conditions


def polished(search: Search, conditions: Sequence[Condition], offers: Offers) -> list[Condition]:
    """Apply the best small edit to the list, again and again, until none makes it cheaper."""
    current = list(conditions)
    tried = {tuple(current)}
    while True:
        now, options = worth(search, current, offers), []
        for option in _edits(current, list(offers), search.terms):
            bits, surplus = worth(search, option, offers)
            if surplus > now.surplus and _size(option) < _size(current):
                bits = min(bits, now.bits - 0.01)  # What is left out explains next to nothing.
            idle = len(option) > len(current) and surplus < now.surplus
            if bits < now.bits - 1e-6 and not idle and tuple(option) not in tried:
                options.append((bits, option))
        if not options:
            return current
        current = min(options, key=lambda option: option[0])[1]
        tried.add(tuple(current))


def _edits(
    conditions: list[Condition], offered: list[Condition], terms: Terms
) -> Iterator[list[Condition]]:
    """The lists that differ by one edit: a condition dropped, moved, changed, merged or added."""
    offered = [other for other in offered if other not in conditions]
    for i, condition in enumerate(conditions):
        before, after = conditions[:i], conditions[i + 1 :]
        yield before + after
        if after:
            yield [*before, *after, condition]
        for other in (*terms.neighbours(condition), *offered):
            yield [*before, other, *after]
        for j, other in enumerate(after):
            if len(differing := dict(other ^ condition)) == 1 and len(other) == len(condition):
                (slot,) = differing
                joined = other & condition | {(slot, dict(other)[slot] | dict(condition)[slot])}
                yield [*before, joined, *after[:j], *after[j + 1 :]]
    for other in offered:
        yield [*conditions, other]
        yield [other, *conditions]
