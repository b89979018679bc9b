"""Sets that repeat each other under different IDs, and so give away each other's words."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from fevet.corpus.sets import CognateSet

#: A set is compared with so many earlier ones that have one of its words.
_COMPARED = 16


def _are_near_duplicates(first: CognateSet, second: CognateSet, same: int) -> bool:
    """They have `same` words in common: two or more, and most that both could have."""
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
        same = Counter(j for word in cognates.words for j in having[word][-_COMPARED:])
        for j, count in same.items():
            if count > 1 and _are_near_duplicates(
                cognates, sets[j], len(cognates.words & sets[j].words)
            ):
                low, high = sorted((root(i), root(j)))
                first[high] = low
        for word in cognates.words:
            having[word].append(i)
    return [root(i) for i in range(len(sets))]
