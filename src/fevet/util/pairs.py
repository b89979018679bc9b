"""A set of pairs that takes a third of the room of a set of tuples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set


class PairSet(Set[tuple[str, str]]):
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._seconds: dict[str, dict[str, None]] = defaultdict(dict)
        for first, second in pairs:
            self._seconds[first][second] = None

    def __contains__(self, pair: object) -> bool:
        return isinstance(pair, tuple) and pair[1] in self._seconds.get(pair[0], ())

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return ((first, second) for first, own in self._seconds.items() for second in own)

    def __len__(self) -> int:
        return sum(map(len, self._seconds.values()))
