"""Grouping the columns of an alignment into initials, rhymes and tones.

Words are still aligned sound by sound. Each sound says what it is in its own syllable, and a
column is what most of its sounds are. Neighbouring columns of one part then form a unit.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.lexicon import Lexicon
from fevet.comparison.rows import Layout
from fevet.corpus.sets import CognateSet, Form, Word
from fevet.phonology.classes import traits
from fevet.phonology.features import Sounds, Vector
from fevet.phonology.notation import GAP, glued, is_legible
from fevet.phonology.prosody import sonority, syllables

INITIAL, RHYME, TONE = PARTS = "initial", "rhyme", "tone"
#: A project and a draft must find the same units, so both use these, whatever --clts says.
_PLAIN_FEATURES = Sounds()


class Unit(NamedTuple):
    """The columns of a set that hold one initial, rhyme or tone."""

    part: str
    columns: tuple[int, ...]
    #: The column with most sounds, which stands for the unit wherever one column must.
    lead: int
    #: By language: its sounds there, or none for a loss. One without evidence is missing.
    reflexes: Mapping[str, Word]

    @property
    def cells(self) -> dict[str, str]:
        """The reflexes as a table has them: each as one text, and "-" for a loss."""
        return {language: glued(word) or GAP for language, word in self.reflexes.items()}


class _Place(NamedTuple):
    """Where a sound stands in its word."""

    part: str
    #: The position at which its morpheme or its toned syllable starts.
    stretch: int


@cache
def _sonority(sound: str, vector: Vector) -> str:
    return sonority(traits(sound, vector))


@lru_cache(maxsize=2**14)
def _places(shape: str, breaks: tuple[int, ...]) -> tuple[_Place, ...]:
    """Those of a word's sounds, given their sonority. No syllable reaches across a break, or
    across a tone that another vowel or tone follows."""
    toned = (at + 1 for at, x in enumerate(shape) if x == "¹" and set(shape[at + 1 :]) & {"a", "¹"})
    places = []
    for start, end in pairwise(sorted({0, *breaks, *toned, len(shape)})):
        stretch = shape[start:end]
        for syllable in syllables(stretch):
            for at in range(syllable.start, syllable.end):
                part = RHYME if "a" in stretch[syllable.start : at + 1] else INITIAL
                places.append(_Place(TONE if stretch[at] == "¹" else part, start))
    return tuple(places)


def _counted_places(form: Form, features: Sounds) -> dict[int, _Place]:
    """By column: the places of the sounds that are evidence."""
    shape = "".join(_sonority(sound, features[sound]) for sound in form.sounds)
    places = _places(shape, (*form.boundaries, *form.prosody.syllables))
    return {
        column: places[position]
        for position, column in enumerate(form.columns)
        if position not in form.bracketed and is_legible(form.sounds[position : position + 1])
    }


def _runs(words: Sequence[Mapping[int, _Place]]) -> Iterator[tuple[str, list[int]]]:
    """Each part with its columns. Two rhymes in a row stay apart if most words divide them."""
    part, run = "", list[int]()
    for column in sorted({column for word in words for column in word}):
        having = [word for word in words if column in word]
        votes = Counter(word[column].part for word in having)
        divided = [
            word[earlier].stretch != word[column].stretch
            for word in having
            for earlier in [x for x in run if x in word][-1:]
        ]
        if (chosen := max(PARTS, key=votes.__getitem__)) != part or 2 * sum(divided) > len(divided):
            if run:
                yield part, run
            part, run = chosen, []
        run.append(column)
    if run:
        yield part, run


def _reflexes(forms: Iterable[Form], columns: Collection[int]) -> Iterator[tuple[str, Word]]:
    """A word is no evidence if a sound there is illegible, or all of them are set aside."""
    for form in forms:
        positions = [i for i, column in enumerate(form.columns) if column in columns]
        sounds = tuple(form.sounds[i] for i in positions if i not in form.bracketed)
        if is_legible(sounds) and (sounds or not positions):
            yield form.language, sounds


def units(forms: Sequence[Form], features: Sounds = _PLAIN_FEATURES) -> list[Unit]:
    """Those of one set from left to right, given its witnesses with their columns.

    >>> words = {"A": ("k j a ŋ ¹", (0, 1, 2, 3, 4)), "B": ("tʃ ɔ̃ ⁵⁵", (0, 2, 4))}
    >>> forms = [Form(x, x, tuple(word.split()), columns=at) for x, (word, at) in words.items()]
    >>> [(unit.part, unit.reflexes["A"]) for unit in units(forms)]
    [('initial', ('k', 'j')), ('rhyme', ('a', 'ŋ')), ('tone', ('¹',))]
    """
    words = [_counted_places(form, features) for form in forms]
    sizes = Counter(column for word in words for column in word)
    found = []
    for part, columns in _runs(words):
        reflexes = dict(_reflexes(forms, range(columns[0], columns[-1] + 1)))
        if any(reflexes.values()):
            found.append(Unit(part, tuple(columns), max(columns, key=sizes.__getitem__), reflexes))
    return found


def _units_by_set(layout: Layout, languages: Collection[str], features: Sounds) -> list[list[Unit]]:
    rows, forms = layout.rows, defaultdict(list)
    for form, number, row in zip(
        rows.forms, rows.set_of.tolist(), layout.columns.tolist(), strict=True
    ):
        if form.language in languages:
            forms[number].append(replace(form, columns=tuple(row[: len(form.sounds)])))
    return [units(forms[number], features) for number in range(len(rows.sizes))]


def _lexicon_of(found: Iterable[Unit], sounds: Lexicon) -> Lexicon:
    """A lexicon whose sounds are whole reflexes. Each has the features of all its sounds."""
    reflexes = sorted({pair for unit in found for pair in unit.reflexes.items() if pair[1]})
    forms = (Form("", language, (glued(word),)) for language, word in reflexes)
    vectors = {glued(word): np.array(sounds.features[".".join(word)]) for _, word in reflexes}
    return Lexicon([CognateSet("", (form,)) for form in forms], sounds.features, vectors)


class RhymeTable(ColumnTable):
    """A table whose columns are units, and whose cells are whole reflexes such as `aŋ`."""

    def __init__(self, sounds: ColumnTable, features: Sounds = _PLAIN_FEATURES) -> None:
        self.sounds, self.layout, self.languages = sounds, sounds.layout, sounds.languages
        self.sets = sounds.sets
        by_set = _units_by_set(self.layout, set(self.languages), features)
        self.units = [unit for found in by_set for unit in found]
        self.lexicon = _lexicon_of(self.units, sounds.lexicon)
        self.set_of = np.repeat(np.arange(len(by_set)), list(map(len, by_set)))
        firsts = self.layout.starts[self.set_of]
        self.numbers = firsts + np.array([unit.lead for unit in self.units], int)
        #: For each unit: its columns in the table of sounds.
        self.members: list[list[int]] = [
            np.searchsorted(sounds.numbers, first + np.array(unit.columns)).tolist()
            for first, unit in zip(firsts, self.units, strict=True)
        ]
        numbers = {reflex: number for number, reflex in enumerate(self.lexicon.sounds)}
        self.cells = np.full((len(self.units), len(self.languages)), ABSENT, np.int32)
        for row, unit in enumerate(self.units):
            for language, reflex in unit.cells.items():
                self.cells[row, self.languages.index(language)] = numbers[reflex]

    def places_of(self, column: int) -> tuple[int, ...]:
        return self.units[column].columns

    def part_of(self, columns: np.ndarray) -> str:
        return Counter(self.units[unit].part for unit in columns.tolist()).most_common(1)[0][0]
