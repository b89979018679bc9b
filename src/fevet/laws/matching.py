"""Finding where a rule's source stands in its context, in all words at once.

The words stand in one row, with an edge between them. A set of offsets in that row is held as the
bits of one integer, so that a shift moves all of them. A context is read from its far end towards
the source. Each place keeps the offsets at which it fits and the rest fits beyond it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Generic, TypeVar

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.rules import Context, Place
from fevet.laws.seats import Seat, Seats
from fevet.phonology.classes import EDGE, Inventory
from fevet.phonology.prosody import Stress

Offsets = int
_ANYWHERE: Offsets = -1
T = TypeVar("T", bound=Hashable)


class _Tier(Generic[T]):
    """The offsets at which each sound, or each seat, stands.

    Offset 0 is unused, and 1 is the first edge.
    """

    def __init__(self, words: Iterable[Iterable[T]]) -> None:
        row: list[T | None] = [None, None]
        for word in words:
            row += [*word, None]
        numbers = {value: number for number, value in enumerate(dict.fromkeys(row))}
        values = np.array([*map(numbers.get, row)])

        def having(number: int) -> Offsets:
            return int.from_bytes(np.packbits(values == number, bitorder="little"), "little")

        self.offsets = {value: having(number) for value, number in numbers.items() if value}
        self.edges, self.filled = having(numbers[None]) - 1, 2 ** len(row) - 2

    def any_of(self, values: Iterable[T]) -> Offsets:
        return reduce(or_, (self.offsets.get(value, 0) for value in values), 0)

    def where(self, test: Callable[[T], bool]) -> Offsets:
        return self.any_of(filter(test, self.offsets))


class _Reading:
    """One side of a context, which is read away from the source."""

    def __init__(self, script: "Script", backwards: bool) -> None:
        self._script, self._backwards = script, backwards

    def fitting(self, places: Sequence[Place], rest: Offsets, adjacent: bool = False) -> Offsets:
        """The offsets from which the `places` fit in a row, and are followed by one of `rest`.

        A tone is passed over unless a place asks for it, or the first place must be `adjacent`.
        """
        places = places[::-1] if self._backwards else places
        for i, place in reversed([*enumerate(places)]):
            next_to = places[i - 1].repeated if i else adjacent
            if place.repeated:
                members = self._script.sounds.any_of(place.members)
                while more := self._then(members, rest) & ~rest:
                    rest |= more
            elif place.optional:
                rest |= self.fitting(place.optional, rest, next_to)
            else:
                rest = reduce(or_, self._alternatives(place, rest, next_to))
        return rest

    def _then(self, here: Offsets, rest: Offsets) -> Offsets:
        return here & (rest << 1 if self._backwards else rest >> 1)

    def _past_tone(self, rest: Offsets, adjacent: bool = False) -> Offsets:
        return rest if adjacent else rest | self._then(self._script.tones, rest)

    def _alternatives(self, place: Place, rest: Offsets, adjacent: bool) -> Iterator[Offsets]:
        script, sounds = self._script, self._script.sounds

        def taking(here: Offsets) -> Offsets:
            return self._past_tone(self._then(here, rest), adjacent)

        yield taking(sounds.any_of(place.members))
        if EDGE in place.members:
            edges = sounds.edges & rest if place.boundaries else self._then(sounds.edges, rest)
            yield self._past_tone(edges)
        for members, stress in place.stressed:
            yield taking(sounds.any_of(members) & script.stressed(stress))
        for sign in place.boundaries:
            yield rest & self._past_tone(script.beside(sign, self._backwards), adjacent)
        for other in place.negated:
            unwanted = reduce(or_, self._alternatives(other, _ANYWHERE, adjacent))
            yield ~unwanted & (taking(sounds.filled & ~script.tones) if other.has_sounds else rest)


class Script:
    """Some words in one row, in which contexts can be looked up."""

    def __init__(self, words: Sequence[Word], inventory: Inventory, seats: Sequence[Seats]) -> None:
        self.sounds, self._seats = _Tier(words), seats
        self.tones = self.sounds.any_of(inventory.tones)
        sizes = np.array([1, *(len(word) + 1 for word in words)])
        #: By offset: the number of the word, and the position in it.
        self.word = np.append(-1, np.repeat(np.arange(-1, len(words)), sizes))
        self.position = np.arange(len(self.word)) - (sizes.cumsum() + 1)[self.word]

    @cached_property
    def _seated(self) -> _Tier[Seat]:
        return _Tier(self._seats)

    def stressed(self, stress: Stress) -> Offsets:
        return self._seated.where(lambda seat: seat.stress == stress)

    def beside(self, boundary: str, before_it: bool) -> Offsets:
        return self._seated.where(lambda x: boundary in (x.closes if before_it else x.opens))

    def find(self, source: Word, context: Context) -> np.ndarray:
        """The offsets at which the source stands in the context, in order.

        An insertion before a tone belongs to that syllable, and does not see the next. Nothing is
        inserted outside the words, or after a word's last tone.
        """
        found = _Reading(self, False).fitting(context.right, _ANYWHERE, adjacent=not source)
        for sound in reversed(source):
            found = self.sounds.any_of([sound]) & found >> 1
        if not source:
            filled = self.sounds.filled
            found &= filled & filled << 1 & ~(self.tones << 1 & self.sounds.edges)
        found &= _Reading(self, True).fitting(context.left, _ANYWHERE) << 1
        if context.seatings:
            found &= reduce(
                or_, (self._seated.where(seating.accepts) for seating in context.seatings)
            )
        packed = np.frombuffer(found.to_bytes(-(-found.bit_length() // 8), "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))
