"""The conditions that the search for laws may state, and what each costs in bits.

A slot is a position near the changing sound, such as the next vowel. A term is something that can
fill it: the word's edge, a sound, or a class of sounds. A condition gives one or more terms for
some slots. The simpler and more natural it is, the fewer bits it costs.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import product
from math import log2

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.rules import (
    ANY,
    CONSONANTS,
    STRETCH,
    SYLLABLE,
    Context,
    Place,
    class_place,
    either,
    sound_place,
    special,
)
from fevet.laws.seats import SEATS, STRESSES, SYLLABLES, Seat, Seating
from fevet.phonology.classes import EDGE, SHORT, Inventory
from fevet.phonology.prosody import Stress


class Slot(IntEnum):
    """A position that a condition can test, relative to the sound that changes."""

    BEFORE = 0
    SECOND_BEFORE = 1
    VOWEL_BEFORE = 2
    ONSET = 3
    AFTER = 4
    SECOND_AFTER = 5
    VOWEL_AFTER = 6
    SECOND_VOWEL_AFTER = 7
    TONE = 8
    #: The sound's own syllable.
    SEAT = 9


#: For each slot that is looked at, the numbers of the terms of which one must stand there.
Condition = frozenset[tuple[Slot, frozenset[int]]]
ALWAYS: Condition = frozenset()
#: The cost of testing each slot, in the order of `Slot`.
_SLOT_BITS = np.array([2, 3.5, 3.5, 2.5, 2, 3.5, 3.5, 3.5, 2.5, 1.5])
#: The cost of a condition on stress, and of one on whether the syllable is open.
_SEATING_BITS = 1.5
#: The cost of one more alternative in a slot.
_OR_BITS = 1.5
#: The extra cost of testing the second sound on a side while saying nothing of the first.
_SKIP_BITS = 5
_NEARER = {Slot.SECOND_BEFORE: Slot.BEFORE, Slot.SECOND_AFTER: Slot.AFTER}
_ADJACENT = {Slot.VOWEL_BEFORE: Slot.BEFORE, Slot.VOWEL_AFTER: Slot.AFTER}
_SIDES = [set(list(Slot)[: Slot.AFTER]), set(list(Slot)[Slot.AFTER : Slot.SEAT]), {Slot.SEAT}]
#: The slots of one side that one condition may combine, since the notation can write them together.
_TOGETHER = [
    {Slot.SEAT},
    {Slot.BEFORE, Slot.SECOND_BEFORE},
    {Slot.BEFORE, Slot.ONSET},
    {Slot.VOWEL_BEFORE, Slot.ONSET},
    {Slot.AFTER, Slot.SECOND_AFTER},
    {Slot.AFTER, Slot.TONE},
    {Slot.SECOND_VOWEL_AFTER, Slot.VOWEL_AFTER},
]
#: A slot's value if it lies beyond the word, and if it is the word's edge. The sounds' numbers
#: follow.
NO_VALUE, AT_EDGE = 0, 1
#: These classes condition changes all over the world, and so cost less than others.
_COMMON = {"front vowels", "rounded vowels", "high vowels", "nasals", "voiced consonants"}


class Terms:
    """The edge, the sounds and the classes of an ancestor: all that can fill a slot."""

    def __init__(
        self, inventory: Inventory, words: Sequence[Word], stresses: Collection[Stress] = ()
    ) -> None:
        """Stress and open syllables are conditions only if the words mark some `stresses`."""
        self.inventory = inventory
        sounds, classes = inventory.sounds, inventory.classes
        self._number = {EDGE: AT_EDGE} | {sound: i + 2 for i, sound in enumerate(sounds)}
        self._places = [
            special("#", inventory),
            *(class_place(name, members) for name, members in classes.items()),
            *map(sound_place, inventory.ordered(sounds)),
        ]
        self._classes = range(1, len(classes) + 1)
        #: Whether each term accepts each value of a slot: [terms, values].
        self.matrix = np.zeros((len(self._places), len(sounds) + 2), dtype=np.float32)
        for row, place in zip(self.matrix, self._places, strict=True):
            row[[self._number[sound] for sound in place.members]] = 1
        kinds = Counter(map(inventory.kind, sounds))
        singles = [1.5 + log2(kinds[inventory.kind(s)]) for s in inventory.ordered(sounds)]
        self.bits = np.array([2, *map(self._class_bits, classes), *singles])
        self.bits += self.matrix.mean(1) / 10  # Of two that fit alike, the narrower is safer.
        self._seatings: list[Seating] = []
        self._seat_numbers: dict[Seat, int] = {}
        #: Ways to sort a vowel's cases by their syllables.
        self.partitions: list[list[Condition]] = []
        if stresses:
            self._add_seatings(list(STRESSES)[: 4 if Stress.SECONDARY in stresses else 2])
        #: The kinds of syllable, each of which may have its own elsewhere case. The narrowest are
        #: first.
        self.syllables = dict.fromkeys(part for parts in self.partitions for part in parts)
        self.transposed = self.matrix.T.copy()
        self.cost, self.accepted = cache(self._cost), cache(self._accepted)
        self.outside, self.openings = cache(self._outside), cache(self._openings)
        polysyllabic = any(inventory.tones.intersection(word[:-1]) for word in words)
        self._syllable = SYLLABLE if polysyllabic else "#"

    def _add_seatings(self, stresses: Sequence[str]) -> None:
        self._seatings = [Seating(*kind) for kind in product(("", *stresses), ("", *SYLLABLES))][1:]
        terms, values = self.matrix.shape
        self._seat_numbers = {seat: number for number, seat in enumerate(SEATS, values)}
        self.matrix = np.pad(self.matrix, ((0, len(self._seatings)), (0, len(SEATS))))
        self.matrix[terms:, values:] = [[kind.accepts(s) for s in SEATS] for kind in self._seatings]
        bits = [_SEATING_BITS * sum(map(bool, kind)) for kind in self._seatings]
        self.bits = np.append(self.bits, bits + self.matrix[terms:].mean(1))
        seated = {
            seating: frozenset({(Slot.SEAT, frozenset({number}))})
            for number, seating in enumerate(self._seatings, terms)
        }
        tonic, *others = stresses[:3]
        weak = [seated[Seating(stress)] for stress in others]
        self.partitions = [
            [*(seated[Seating(tonic, syllable)] for syllable in SYLLABLES), *weak],
            [seated[Seating(tonic)], *weak],
        ]

    def before(self, sound: str) -> Condition:
        """The condition that this sound follows."""
        return frozenset({(Slot.AFTER, frozenset({self._places.index(sound_place(sound))}))})

    def values(self, sounds: Iterable[str]) -> list[int]:
        """What a slot has where each of these stands."""
        return [self._number[sound] for sound in sounds]

    def seat_number(self, seat: Seat | None) -> int:
        """A seat as the value of a slot.

        Only a vowel's seat counts. A consonant's place in its syllable already shows in its
        neighbours.
        """
        if not seat or seat.closed is None:
            return NO_VALUE
        return self._seat_numbers.get(Seat(seat.stress, seat.closed), NO_VALUE)

    @staticmethod
    def _class_bits(name: str) -> float:
        if name in SHORT or name in _COMMON:
            return 2 if name in SHORT else 4.5
        # A language has far fewer classes of vowels than of consonants.
        return (6.5, 9, 13)[name.count(" ")] - 3 * name.endswith(" vowels")

    def _cost(self, condition: Condition) -> float:
        filled = sum(self.bits[term] + _OR_BITS for _, terms in condition for term in terms)
        return float(filled + self._frame({slot for slot, _ in condition}))

    @staticmethod
    def _frame(slots: Collection[Slot]) -> float:
        """The cost of testing these slots, whatever their terms are."""
        skipped = sum(far in slots and near not in slots for far, near in _NEARER.items())
        return sum(_SLOT_BITS[slot] - _OR_BITS for slot in slots) + _SKIP_BITS * skipped

    def _openings(self, used: frozenset[Slot]) -> tuple[list[Slot], np.ndarray]:
        """The slots that may join the `used` ones, and each term's cost there: [slots, terms]."""
        slots = [
            slot
            for side in _SIDES
            for slot in sorted(side)
            if any(used & side | {slot} <= together for together in _TOGETHER)
        ]
        frames = np.array([self._frame(used | {slot}) for slot in slots]) - self._frame(used)
        prices = frames[:, None] + self.bits + _OR_BITS
        prices[np.equal(slots, Slot.SECOND_VOWEL_AFTER), 1:] = np.inf  # It only counts syllables.
        return slots, prices

    def neighbours(self, condition: Condition) -> Iterator[Condition]:
        """The conditions that differ from this one by one small edit.

        An edit drops a slot or a term, moves a vowel next to the sound, or says whether a skipped
        sound is a consonant or a vowel.
        """
        used = dict(condition)
        for slot in sorted(used):
            rest = condition - {(slot, used[slot])}
            if rest:
                yield rest
            for term in sorted(used[slot]) if len(used[slot]) > 1 else ():
                yield rest | {(slot, used[slot] - {term})}
            if slot in _ADJACENT and len(_SIDES[slot >= Slot.AFTER] & used.keys()) == 1:
                yield rest | {(_ADJACENT[slot], used[slot])}
            if slot in _NEARER and _NEARER[slot] not in used:
                for term in self._classes[:2]:
                    yield condition | {(_NEARER[slot], frozenset({term}))}

    def _accepted(self, terms: frozenset[int]) -> np.ndarray:
        """Whether each value is one of the terms."""
        return self.matrix[list(terms)].max(0) > 0

    def _outside(self, terms: frozenset[int]) -> np.ndarray:
        """Whether each term takes a value that these do not."""
        return np.asarray((self.matrix > self.accepted(terms)).any(1))

    def context(self, condition: Condition) -> Context:
        """The condition in the notation of rules."""
        at = {slot: self._place(terms) for slot, terms in condition if slot != Slot.SEAT}
        seated = sorted(dict(condition).get(Slot.SEAT, ()))
        any_, skip, stretch, start = (
            special(sign, self.inventory) for sign in (ANY, CONSONANTS, STRETCH, self._syllable)
        )
        vowel = Place(("V",), self.inventory.vowels)
        left: list[Place] = [start, at[Slot.ONSET], stretch] if Slot.ONSET in at else []
        right: list[Place] = [at[Slot.AFTER]] if Slot.AFTER in at else []
        if Slot.VOWEL_BEFORE in at:
            left += [at[Slot.VOWEL_BEFORE], skip]
        if Slot.SECOND_BEFORE in at:
            left += [at[Slot.SECOND_BEFORE], at.get(Slot.BEFORE, any_)]
        elif Slot.BEFORE in at:
            left += [at[Slot.BEFORE]]
        if Slot.SECOND_AFTER in at:
            right = [at.get(Slot.AFTER, any_), at[Slot.SECOND_AFTER]]
        if Slot.SECOND_VOWEL_AFTER in at:
            right += [skip, at.get(Slot.VOWEL_AFTER, vowel), skip, at[Slot.SECOND_VOWEL_AFTER]]
        elif Slot.VOWEL_AFTER in at:
            right += [skip, at[Slot.VOWEL_AFTER]]
        if Slot.TONE in at:
            final = Slot.AFTER in at and EDGE in at[Slot.AFTER].members
            right = [at[Slot.TONE], *right] if final else [*right, stretch, at[Slot.TONE]]
        seatings = tuple(self._seatings[term - len(self._places)] for term in seated)
        return Context(tuple(left), tuple(right), seatings)

    def _place(self, terms: frozenset[int]) -> Place:
        """Some terms as one place of a rule. The word's edge is written last."""
        return either([self._places[t] for t in sorted(terms, key=lambda t: (t == 0, t))])
