"""The words of many cognate sets as arrays, and the columns in which their sounds stand."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import GAP, Lexicon
from fevet.corpus.sets import Form

#: The column of a sound that is not yet aligned, and of the padding after a word.
UNPLACED = -1


def spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes, laid end to end: each item's group, and its place in the group."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


class Rows:
    """A row for each form of some sets, set by set."""

    def __init__(self, lexicon: Lexicon, sets: Sequence[Sequence[Form]]) -> None:
        self.forms = forms = [form for set_forms in sets for form in set_forms]
        self.words = lexicon.encode(forms)
        self.sizes = np.array([len(set_forms) for set_forms in sets])
        #: The number of each set's first row.
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.set_of = np.repeat(np.arange(len(sets)), self.sizes)
        #: Languages that the lexicon lacks share the number after its last.
        other = len(lexicon.languages)
        self.language = np.array([lexicon.languages.get(form.language, other) for form in forms])
        #: [rows, longest]
        self.sounds = self.words.sounds[:, 1:-1]
        self.inside = np.arange(self.sounds.shape[1]) < self.words.lengths[:, None]
        self.bracketed = np.zeros_like(self.inside)
        self.marked_affix = np.zeros_like(self.inside)
        self.given = np.full(self.sounds.shape, UNPLACED)
        #: [rows, longest + 1]: whether a morpheme starts or ends before each sound, or at the end.
        self.edges = np.zeros((len(forms), self.sounds.shape[1] + 1), bool)
        self.edges[:, 0] = self.edges[np.arange(len(forms)), self.words.lengths] = True
        #: [rows, longest + 1]: whether a gap there is marked as irregular.
        self.irregular_gap = np.zeros_like(self.edges)
        for row, form in enumerate(forms):
            if form.irregular_gaps:
                self.irregular_gap[row, form.irregular_gaps] = True
            if form.boundaries:
                self.edges[row, form.boundaries] = True
            if form.bracketed:
                self.bracketed[row, form.bracketed] = True
                self.marked_affix[row, list(form.marked_affixes)] = True
            if form.columns:
                self.given[row, : len(form.columns)] = form.columns
        self.edges[:, 1:-1] |= self.bracketed[:, 1:] != self.bracketed[:, :-1]


class Cells(NamedTuple):
    """What some rows have in each column of their sets, row by row."""

    row: np.ndarray
    #: The column's number among those of all sets.
    column: np.ndarray
    #: GAP where the row has nothing there.
    sound: np.ndarray
    #: How many of the row's sounds come before the cell.
    position: np.ndarray


class Side(NamedTuple):
    """One word's part in some columns. A gap has the neighbours of the place where it stands."""

    sound: np.ndarray
    left: np.ndarray
    right: np.ndarray
    #: How many of the word's sounds come before the column.
    position: np.ndarray

    def take(self, columns: np.ndarray) -> "Side":
        return Side(*(values[columns] for values in self))


class Columns(NamedTuple):
    """The columns of many pairs of words, by pair and from left to right."""

    pair: np.ndarray
    first: Side
    second: Side


class Layout:
    """An alignment of many sets: the column of each sound of some rows. No column is empty."""

    def __init__(self, rows: Rows, order: np.ndarray) -> None:
        """`order` [rows, longest] ranks the sounds of a set. Equal ranks share a column."""
        self.rows, placed = rows, order != UNPLACED
        keys = (rows.set_of[:, None] << 32) + order
        distinct, column = np.unique(keys[placed], return_inverse=True)
        self.widths = np.bincount(distinct >> 32, minlength=len(rows.sizes))
        #: The number of each set's first column among those of all sets.
        self.starts = np.cumsum(self.widths) - self.widths
        #: [rows, longest]: each sound's column in its set.
        self.columns = np.full(order.shape, UNPLACED)
        self.columns[placed] = column - self.starts[distinct >> 32][column]
        self.placed = placed[:, 0]

    @cached_property
    def cells(self) -> Cells:
        rows = self.rows
        row, place = spread(self.widths[rows.set_of] * self.placed)
        sound_row, position = np.nonzero(self.columns != UNPLACED)
        sound = np.full(len(row), GAP)
        sound[self.first_cells[sound_row] + self.columns[sound_row, position]] = rows.sounds[
            sound_row, position
        ]
        before = np.cumsum(sound != GAP) - (sound != GAP)
        column = self.starts[rows.set_of[row]] + place
        return Cells(row, column, sound, before - before[self.first_cells[row]])

    @cached_property
    def first_cells(self) -> np.ndarray:
        """Where each row starts in `cells`."""
        sizes = self.widths[self.rows.set_of] * self.placed
        return np.cumsum(sizes) - sizes

    @cached_property
    def aside(self) -> np.ndarray:
        """For each cell: whether it is no evidence, as a bracketed sound or an irregular gap."""
        row, _, sound, position = self.cells
        bracketed = self.rows.bracketed[row, np.where(sound != GAP, position, 0)]
        return np.where(sound != GAP, bracketed, self.rows.irregular_gap[row, position])

    @cached_property
    def marked_affix(self) -> np.ndarray:
        """For each cell: whether its sound belongs to an affix that the source marks off."""
        row, _, sound, position = self.cells
        aside = self.aside & (sound != GAP)
        return aside & self.rows.marked_affix[row, np.where(aside, position, 0)]

    @cached_property
    def in_context(self) -> Side:
        """Each cell with its neighbours in the word."""
        row, _, sound, position = self.cells
        padded = self.rows.words.sounds
        right = padded[row, position + 1 + (sound != GAP)]
        return Side(sound, padded[row, position], right, position)

    def side_by_side(
        self, first: np.ndarray, second: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For pairs of rows of one set: each column's pair, and the cell of either row there."""
        pair, place = spread(self.widths[self.rows.set_of[first]])
        return pair, self.first_cells[first][pair] + place, self.first_cells[second][pair] + place
