"""The cases from which laws are found: each sound and gap of the words, with its surroundings."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from fevet.comparison.rows import spread
from fevet.corpus.sets import Word
from fevet.laws.conditions import AT_EDGE, NO_VALUE, Slot, Terms
from fevet.laws.reflexes import WordPair

#: What stands on either side of a word, so that a slot can look two places past its end.
_MARGIN = [NO_VALUE, AT_EDGE]


class Sites(NamedTuple):
    """The cases of one sound, or those of the gaps between sounds."""

    pair: np.ndarray
    cell: np.ndarray
    outcomes: list[Word]
    surroundings: np.ndarray  # [cases, slots]


class _Row:
    """The words' sounds as the values of slots, one word after another."""

    def __init__(self, pairs: Sequence[WordPair], terms: Terms) -> None:
        inventory = terms.inventory
        words = ([*_MARGIN, *terms.values(pair.word), *_MARGIN[::-1]] for pair in pairs)
        self.values = np.fromiter(chain.from_iterable(words), int)
        self.starts = np.flatnonzero(self.values == AT_EDGE)[::2] + 1
        self.margins = self.values <= AT_EDGE
        self.tones = np.isin(self.values, terms.values(inventory.tones))
        self.vowels = np.isin(self.values, terms.values(inventory.vowels))
        self.seats = np.full_like(self.values, NO_VALUE)
        self.seats[~self.margins] = [terms.seat_number(x) for pair in pairs for x in pair.seats]

    def _around(
        self, seen: np.ndarray, start: np.ndarray, end: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Of the values that are `seen`: the two before `start`, and the two from `end` on."""
        values, before = self.values[seen], seen.cumsum() - seen
        return tuple(
            values[before[at] + i] for at, i in ((start, -2), (start, -1), (end, 0), (end, 1))
        )

    def surroundings(self, start: np.ndarray, end: np.ndarray, new_tones: bool) -> np.ndarray:
        """[cases, slots]. An onset counts for tones, and for gaps if `new_tones` arise."""
        values, gap = self.values, start == end
        second_before, before, after, second_after = self._around(~self.tones, start, end)
        _, vowel_before, *vowels_after = self._around(self.vowels | self.margins, start, end)
        *_, tone, _ = self._around(self.tones | self.margins, start, end)
        is_tone, closed = ~gap & self.tones[start], gap & self.tones[end] & (after != AT_EDGE)
        breaks = np.flatnonzero(self.tones | self.margins)
        onset = breaks[np.searchsorted(breaks, start) - 1] + 1
        tonal = (is_tone | gap & new_tones) & (onset < start)
        slots = {
            Slot.BEFORE: before,
            Slot.SECOND_BEFORE: second_before,
            Slot.VOWEL_BEFORE: vowel_before,
            Slot.ONSET: np.where(tonal, values[onset], NO_VALUE),
            # A gap before a tone belongs to that syllable, and does not see the next.
            Slot.AFTER: np.where(closed, values[end], after),
            Slot.SECOND_AFTER: np.where(closed, NO_VALUE, second_after),
            Slot.VOWEL_AFTER: vowels_after[0],
            Slot.SECOND_VOWEL_AFTER: vowels_after[1],
            Slot.TONE: np.where(is_tone | (tone == AT_EDGE), NO_VALUE, tone),
            Slot.SEAT: np.where(gap, NO_VALUE, self.seats[start]),
        }
        return np.stack([slots[slot] for slot in Slot], 1)


def sites(pairs: Sequence[WordPair], terms: Terms) -> dict[Word, Sites]:
    """The independent cases of each sound, the rarest sound first.

    A word that stands in several sets counts once, and so do the halves of a reduplicated word.
    """
    if not pairs:
        return {}
    row, inventory = _Row(pairs, terms), terms.inventory
    pair, cell = spread(np.array([len(own.reflex) for own in pairs]))
    start, end = row.starts[pair] + cell // 2, row.starts[pair] + (cell + 1) // 2
    source = np.where(start < end, row.values[start], NO_VALUE)
    outcomes = [outcome for own in pairs for outcome in own.reflex]
    numbers = {outcome: number for number, outcome in enumerate(dict.fromkeys(outcomes))}
    distinct = np.isin(pair, [*{own: number for number, own in enumerate(pairs)}.values()])
    skipped = [row.starts[number] + at for number, own in enumerate(pairs) for at in own.skipped]
    after_last_tone = row.margins[start] & row.tones[start - 1]
    cases = np.flatnonzero(distinct & ~after_last_tone & ~((start < end) & np.isin(start, skipped)))
    alike = np.array(
        [pair, source, row.values[start - 1], row.values[end], [*map(numbers.get, outcomes)]]
    )
    keys = np.ravel_multi_index(tuple(alike[:, cases]), alike.max(1) + 1)
    cases = cases[np.sort(np.unique(keys, return_index=True)[1])]

    inserted = {sound for own in pairs for gap in own.reflex[::2] for sound in gap}
    around = row.surroundings(start, end, "T" in map(inventory.kind, inserted))
    sources = zip(
        [(), *zip(inventory.sounds)], [NO_VALUE, *terms.values(inventory.sounds)], strict=True
    )
    found = {
        word: Sites(pair[own], cell[own], [outcomes[i] for i in own.tolist()], around[own])
        for word, value in sources
        if len(own := cases[source[cases] == value])
    }
    return dict(sorted(found.items(), key=lambda item: (len(item[1].pair), item[0])))
