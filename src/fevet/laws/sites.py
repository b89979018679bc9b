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
    """All words end to end in one array, with each sound as its number in `Terms`."""

    def __init__(self, pairs: Sequence[WordPair], terms: Terms) -> None:
        inventory = terms.inventory
        words = ([*_MARGIN, *terms.values(pair.word), *_MARGIN[::-1]] for pair in pairs)
        self.values = np.fromiter(chain.from_iterable(words), int)
        #: Where each word starts in the row.
        self.first = np.flatnonzero(self.values == AT_EDGE)[::2] + 1
        self.margins = self.values <= AT_EDGE
        self.tones = np.isin(self.values, terms.values(inventory.tones))
        self.vowels = np.isin(self.values, terms.values(inventory.vowels))
        self.seats = np.full_like(self.values, NO_VALUE)
        self.seats[~self.margins] = [terms.seat_number(x) for pair in pairs for x in pair.seats]

        #: For each cell of each word: the word, the cell's number in it, its span in the row, and
        #: its sound.
        self.pair, self.cell = spread(np.array([len(pair.reflex) for pair in pairs]))
        self.start, self.end = (self.first[self.pair] + (self.cell + i) // 2 for i in (0, 1))
        self.source = np.where(self.start < self.end, self.values[self.start], NO_VALUE)

    def _around(self, seen: np.ndarray) -> list[np.ndarray]:
        """The two values before each cell and the two after it, among those that `seen` marks."""
        values, before = self.values[seen], seen.cumsum() - seen
        start, end = before[self.start], before[self.end]
        return [values[at] for at in (start - 2, start - 1, end, end + 1)]

    def surroundings(self, new_tones: bool) -> np.ndarray:
        """What stands in each slot around each cell: [cells, slots].

        A syllable's onset is recorded only for tones, and for gaps if the daughter has `new_tones`.
        """
        values, start, end, gap = self.values, self.start, self.end, self.start == self.end
        second_before, before, after, second_after = self._around(~self.tones)
        _, vowel_before, *vowels_after = self._around(self.vowels | self.margins)
        *_, tone, _ = self._around(self.tones | self.margins)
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


def _independent(pairs: Sequence[WordPair], row: _Row, outcomes: Sequence[Word]) -> np.ndarray:
    """The numbers of the cells that count as separate evidence, in order.

    A word that stands in several sets counts once, and so do the halves of a reduplicated word.
    """
    values, start, end = row.values, row.start, row.end
    counted = np.isin(row.pair, [*{pair: number for number, pair in enumerate(pairs)}.values()])
    skipped = [row.first[number] + at for number, pair in enumerate(pairs) for at in pair.skipped]
    counted &= ~((start < end) & np.isin(start, skipped))
    counted &= ~(row.margins[start] & row.tones[start - 1])  # Nothing follows the last tone.
    numbers = {outcome: number for number, outcome in enumerate(dict.fromkeys(outcomes))}
    outcome = [numbers[reflex] for reflex in outcomes]
    cases = np.array([row.pair, row.source, values[start - 1], values[end], outcome])
    keys = np.ravel_multi_index(tuple(cases[:, counted]), cases.max(1) + 1)
    return np.flatnonzero(counted)[np.sort(np.unique(keys, return_index=True)[1])]


def sites(pairs: Sequence[WordPair], terms: Terms) -> dict[Word, Sites]:
    """The independent cases of each sound, the rarest sound first."""
    if not pairs:
        return {}
    row, inventory = _Row(pairs, terms), terms.inventory
    outcomes = [outcome for pair in pairs for outcome in pair.reflex]
    cases = _independent(pairs, row, outcomes)
    inserted = {sound for pair in pairs for gap in pair.reflex[::2] for sound in gap}
    around = row.surroundings(new_tones="T" in map(inventory.kind, inserted))
    sources: dict[Word, int] = {(): NO_VALUE}
    sources |= zip(zip(inventory.sounds), terms.values(inventory.sounds), strict=True)
    found = {}
    for word, value in sources.items():
        cells = cases[row.source[cases] == value]
        if len(cells):
            reflexes = [outcomes[cell] for cell in cells.tolist()]
            found[word] = Sites(row.pair[cells], row.cell[cells], reflexes, around[cells])
    return dict(sorted(found.items(), key=lambda item: (len(item[1].pair), item[0])))
