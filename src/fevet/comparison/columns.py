"""The columns of many sets' alignments as one table, with a cell for each language."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP, Lexicon
from fevet.comparison.rows import Layout
from fevet.phonology.notation import is_legible

#: The cell of a language that has no word in the set, or whose sound there is set aside.
ABSENT = -1
#: Consonants, vowels and tones are the kinds 1, 2 and 3. A gap and a word's edge are of kind 0.
KIND_NUMBERS, N_KINDS = {"C": 1, "V": 2, "T": 3}, 4
#: Languages are compared on at most so many columns.
_SAMPLE = 3000


class ColumnTable:
    """Only the columns in which one of the `languages` has a sound are kept."""

    def __init__(self, lexicon: Lexicon, layout: Layout, languages: Collection[str]) -> None:
        self.lexicon, self.layout, self.sets = lexicon, layout, lexicon.sets
        self.languages = [id_ for id_ in lexicon.languages if id_ in languages]
        place = np.full(len(lexicon.languages) + 1, ABSENT)
        place[[lexicon.languages[id_] for id_ in self.languages]] = range(len(self.languages))
        row, column, sound, _ = layout.cells
        language = place[layout.rows.language[row]]
        legible = np.array([is_legible((own,)) for own in lexicon.sounds])
        heard = (language != ABSENT) & ~layout.aside & legible[sound]
        cells = np.full((layout.widths.sum(), len(self.languages)), ABSENT, np.int32)
        cells[column[heard], language[heard]] = sound[heard]
        #: Each column's number in the layout, its set, and [columns, languages] its cells.
        self.numbers = np.flatnonzero((cells > GAP).any(1))
        self.set_of = np.repeat(np.arange(len(layout.widths)), layout.widths)[self.numbers]
        self.cells = cells[self.numbers]

    @cached_property
    def starts(self) -> list[int]:
        """The first column of each set, and the end of the last."""
        return np.searchsorted(self.set_of, np.arange(len(self.layout.widths) + 1)).tolist()

    @cached_property
    def sound_kinds(self) -> np.ndarray:
        """The number of each sound's kind."""
        kinds = self.lexicon.kinds
        return np.array([KIND_NUMBERS[kinds[x]] if x in kinds else 0 for x in self.lexicon.sounds])

    def shifted(self, values: np.ndarray, step: int) -> np.ndarray:
        """For each column, the values of the one that is `step` later in its set, or else 0."""
        other = np.arange(len(values)) + step
        other_set = np.pad(self.set_of, abs(step), constant_values=-1)[other + abs(step)]
        found = np.zeros_like(values)
        found[other_set == self.set_of] = values[other[other_set == self.set_of]]
        return found

    @cached_property
    def by_content(self) -> np.ndarray:
        """The columns sorted by their cells, an order that owes nothing to that of the sets."""
        return np.lexsort(self.cells.T)

    @cached_property
    def apart(self) -> np.ndarray:
        """[languages, languages]: how often two differ, where 1 is as often as distant ones do."""
        cells = self.cells[self.by_content[:: len(self.cells) // _SAMPLE + 1]]
        differing, shared = np.zeros((2, len(self.languages), len(self.languages)))
        for i, own in enumerate(cells.T[:, :, None]):
            both = (np.minimum(own, cells) != ABSENT) & (np.maximum(own, cells) != GAP)
            differing[i], shared[i] = (both & (own != cells)).sum(0), both.sum(0)
        far = (differing / (shared + 5)).max(1, initial=0).mean() + 0.01
        return (differing + 5 * far * (1 - np.eye(len(shared)))) / (shared + 5) / far

    @cached_property
    def independence(self) -> np.ndarray:
        """Each language's vote: one, shared with those that are close to it."""
        return 1 / (np.maximum(0, 1 - self.apart) ** 4).sum(1)

    def votes(self, weights: np.ndarray) -> np.ndarray:
        """[columns, sounds]: the share of each sound, and of the gap, by the languages' weights."""
        column, language = np.nonzero(self.cells != ABSENT)
        shape = len(self.cells), len(self.lexicon.sounds)
        keys = column * shape[1] + self.cells[column, language]
        votes = np.bincount(keys, weights[language], shape[0] * shape[1]).reshape(shape)
        return (votes / votes.sum(1, keepdims=True)).astype(np.float32)

    def neighbours(self, sounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Given a sound or GAP for each column: the sound or EDGE before each, and after it."""
        spoken = np.flatnonzero(sounds != GAP)
        padded, sets = np.append(sounds[spoken], EDGE), np.append(self.set_of[spoken], -1)
        columns = np.arange(len(sounds))
        before = np.searchsorted(spoken, columns) - 1
        after = np.searchsorted(spoken, columns, side="right")
        left, right = (np.where(sets[i] == self.set_of, padded[i], EDGE) for i in (before, after))
        return left, right

    def places_of(self, column: int) -> tuple[int, ...]:
        """The positions in its set's alignment that a column of this table covers."""
        return (int(self.numbers[column] - self.layout.starts[self.set_of[column]]),)

    def part_of(self, columns: np.ndarray) -> str:
        """The part of the syllable that most of these columns hold. Single sounds have none."""
        return ""

    def cell_of(self, column: int) -> Mapping[str, str]:
        """What each language has in a column."""
        cells = zip(self.languages, self.cells[column].tolist(), strict=True)
        return {id_: self.lexicon.sounds[sound] for id_, sound in cells if sound != ABSENT}
