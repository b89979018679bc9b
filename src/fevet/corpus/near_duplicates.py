"""Sets that repeat each other under different IDs, and so give away each other's words."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from fevet.corpus.sets import CognateSet

#: For each of its words, a set is compared with at most this many earlier sets that have it.
MAX_COMPARED = 16


def _are_near_duplicates(first: CognateSet, second: CognateSet, same: int) -> bool:
    """Whether two sets with `same` identical words repeat each other.

    That takes two words, two thirds of the languages that both have, and half of the smaller set.
    """
    shared = len(first.witnesses.keys() & second.witnesses.keys())
    smaller = min(len(first.witnesses), len(second.witnesses))
    return same >= 2 and 3 * same >= 2 * shared and 2 * same >= smaller


def near_duplicate_groups(sets: Sequence[CognateSet]) -> list[int]:
    """For each set, the position of the first set in its group of near-duplicates."""
    first = list(range(len(sets)))

    def root(i: int) -> int:
        while first[i] != i:
            first[i] = i = first[first[i]]
        return i

    having: dict[Hashable, list[int]] = defaultdict(list)
    copies: dict[Hashable, int] = {}
    for i, cognates in enumerate(sets):
        first[i] = copies.setdefault(cognates.words, i)
        if first[i] != i:
            continue
        same = Counter(j for word in cognates.words for j in having[word][-MAX_COMPARED:])
        for j, count in same.items():
            if count > 1 and _are_near_duplicates(
                cognates, sets[j], len(cognates.words & sets[j].words)
            ):
                low, high = sorted((root(i), root(j)))
                first[high] = low
        for word in cognates.words:
            having[word].append(i)
    return [root(i) for i in range(len(sets))]
