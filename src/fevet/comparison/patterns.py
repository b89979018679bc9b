"""The correspondences that recur across all languages, found without an ancestor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.regularity import recurs
from fevet.corpus.sets import CognateSet
from fevet.phonology.notation import GAP, is_legible

#: One column of a set's alignment: each language that has a word, with its sound or gap.
Column = tuple[tuple[str, str], ...]


@dataclass
class Pattern:
    """Columns that agree in every language that they share."""

    #: A language that has no word in any of the sets is missing here.
    sounds: dict[str, str]
    #: In how many of the columns each language has a word.
    counts: Counter[str] = field(default_factory=Counter)
    #: The set of each column.
    sets: list[CognateSet] = field(default_factory=list, repr=False)


def _columns(
    comparison: Comparison, languages: Sequence[str]
) -> Iterator[tuple[Column, CognateSet]]:
    """Those that say something: a sound that one language alone has among many does not."""
    layout, forms = comparison.layout, comparison.rows.forms
    row, column, sound, _ = layout.cells
    wanted = set(languages)
    counted = np.array([form.language in wanted and is_legible(form.sounds) for form in forms])
    cells = np.stack([column, row, sound], 1)[counted[row] & ~layout.aside]
    found = defaultdict(list)
    for place, own, number in cells.tolist():
        found[place].append((forms[own].language, comparison.lexicon.sounds[number]))
    owners = np.repeat(np.arange(len(layout.widths)), layout.widths)
    for place, entries in found.items():
        if len(entries) > 1 and sum(x != GAP for _, x in entries) > min(1, len(entries) - 2):
            yield tuple(sorted(entries)), comparison.sets[owners[place]]


def patterns(comparison: Comparison, languages: Sequence[str]) -> list[Pattern]:
    """Those of two or more sets, the most frequent first.

    The most regular columns found the patterns. Each other joins the largest that it agrees with
    in two languages and contradicts in none.
    """
    columns = defaultdict(list)
    for column, cognates in _columns(comparison, languages):
        columns[column].append(cognates)
    found: list[Pattern] = []
    # Sets of patterns are kept as the bits of a number.
    speaking: Counter[str] = Counter()
    saying: Counter[tuple[str, str]] = Counter()
    for column in _by_regularity({column: len(own) for column, own in columns.items()}):
        once = twice = against = 0
        for entry in column:
            once, twice = once | saying[entry], twice | once & saying[entry]
            against |= speaking[entry[0]] & ~saying[entry]
        number = max(_bits(twice & ~against), key=lambda i: len(found[i].sets), default=len(found))
        if number == len(found):
            found.append(Pattern({}))
        found[number].sounds.update(column)
        found[number].sets += columns[column]
        for entry in column:
            found[number].counts[entry[0]] += len(columns[column])
            speaking[entry[0]] |= 1 << number
            saying[entry] |= 1 << number
    for pattern in found:
        pattern.sets.sort(key=lambda cognates: comparison.numbers[cognates.key])
    recurring = (pattern for pattern in found if recurs(len({s.words for s in pattern.sets})))
    return sorted(recurring, key=lambda pattern: -len(pattern.sets))


def _by_regularity(counts: dict[Column, int]) -> list[Column]:
    """A column is regular if each language has what it usually has beside the commonest sound."""
    usual = {
        column: Counter(s for _, s in column if s != GAP).most_common(1)[0][0] for column in counts
    }
    seen: Counter[object] = Counter()
    for column, count in counts.items():
        for language, sounds in column:
            seen[usual[column], language] += count
            seen[usual[column], language, sounds] += count

    def score(column: Column) -> float:
        shares = (
            seen[usual[column], *entry] / (seen[usual[column], entry[0]] + 1) for entry in column
        )
        return sum(log(2 * share) for share in shares)

    return sorted(counts, key=score, reverse=True)


def _bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest
