"""The correspondences that recur across all languages, found without an ancestor."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fevet.comparison.clustering import Clustering
from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.dataset import Comparison
from fevet.comparison.mixture import Mixture
from fevet.comparison.regularity import recurs
from fevet.comparison.rhymes import RhymeTable
from fevet.corpus.sets import CognateSet


@dataclass(frozen=True)
class Pattern:
    """Columns in which each language mostly has one reflex."""

    #: By language: its sounds or "-" with their counts, the commonest first. A language that has
    #: no word in any of the sets is missing here.
    reflexes: Mapping[str, Sequence[tuple[str, int]]]
    #: The set of each column.
    sets: Sequence[CognateSet] = field(repr=False)
    #: "initial", "rhyme" or "tone", if the family is compared by those.
    part: str = ""

    @cached_property
    def sounds(self) -> dict[str, str]:
        """Each language's commonest reflex."""
        return {language: own[0][0] for language, own in self.reflexes.items()}

    @property
    def recurs(self) -> bool:
        return recurs(len({cognates.words for cognates in self.sets}))

    def likeness(self, other: "Pattern") -> float:
        """The share of the languages that both have, in which they have one reflex."""
        shared = self.sounds.keys() & other.sounds.keys()
        return sum(self.sounds[id_] == other.sounds[id_] for id_ in shared) / max(len(shared), 1)


def pattern_of(table: ColumnTable, sets: Sequence[CognateSet], columns: np.ndarray) -> Pattern:
    """Of two reflexes that are equally common, the one that the other languages have is first."""
    cells, names = table.cells[columns].T.tolist(), table.lexicon.sounds
    pooled, reflexes = Counter(sound for own in cells for sound in own), {}
    for language, own in zip(table.languages, cells, strict=True):
        counts = Counter(sound for sound in own if sound != ABSENT).items()
        if ranked := sorted(counts, key=lambda item: (-item[1], -pooled[item[0]], item[0])):
            reflexes[language] = [(names[sound], count) for sound, count in ranked]
    own_sets = [sets[number] for number in table.set_of[columns].tolist()]
    return Pattern(reflexes, own_sets, table.part_of(columns))


def patterns(
    comparison: Comparison, languages: Collection[str], rhymes: bool = False
) -> list[Pattern]:
    """Those that recur, the most frequent first. With `rhymes`, of initials, rhymes and tones."""
    table = ColumnTable(comparison.lexicon, comparison.layout, languages)
    table = RhymeTable(table) if rhymes else table
    own = Clustering(Mixture(table)).patterns()
    found = (pattern_of(table, comparison.sets, np.flatnonzero(own == k)) for k in np.unique(own))
    return [pattern for pattern in found if pattern.recurs]


def patterns_of_rhymes(
    comparison: Comparison, languages: Collection[str], ancestor: str
) -> list[Pattern]:
    """One for each recurring initial, rhyme and tone of an ancestor, the most frequent first."""
    lexicon = comparison.lexicon
    table = RhymeTable(ColumnTable(lexicon, comparison.layout, languages), lexicon.features)
    by_source = defaultdict(list)
    for column, unit in enumerate(table.units):
        if unit.reflexes.get(ancestor):
            by_source[unit.part, unit.cells[ancestor]].append(column)
    ordered = sorted(by_source, key=lambda source: (-len(by_source[source]), source))
    found = (pattern_of(table, comparison.sets, np.array(by_source[source])) for source in ordered)
    return [pattern for pattern in found if pattern.recurs]
