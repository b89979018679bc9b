"""The correspondences that recur across all languages, found without an ancestor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log

from fevet.corpus.sets import CognateSet, Word
from fevet.laws.reflexes import Aligner, is_legible

#: One column of a set's alignment: each language that has a word, with what stands there.
Column = tuple[tuple[str, Word], ...]


@dataclass
class Pattern:
    """Columns that agree in every language that they share."""

    #: A language that has no word in any of the sets is missing here.
    sounds: dict[str, Word]
    #: In how many of the columns each language has a word.
    counts: Counter[str] = field(default_factory=Counter)
    #: The set of each column.
    sets: list[CognateSet] = field(default_factory=list, repr=False)


def _columns(
    sets: Sequence[CognateSet], languages: Sequence[str], aligner: Aligner
) -> Iterator[tuple[Column, CognateSet]]:
    """In each set, all words are aligned with that of the first of the languages that has one."""
    rank = {language: i for i, language in enumerate(languages)}
    legible = ({id_ for id_, f in s.witnesses.items() if is_legible(f.sounds)} for s in sets)
    own = [sorted(rank.keys() & ids, key=rank.__getitem__) for ids in legible]
    pivots = [s.witnesses[ids[0]].sounds if ids else () for s, ids in zip(sets, own, strict=True)]
    shared = defaultdict(list)
    for i, ids in enumerate(own):
        for language in ids[1:]:
            shared[language].append(i)
    rows: list[dict[str, Sequence[Word]]] = [{} for _ in sets]
    for language in sorted(shared, key=rank.__getitem__):
        words = [sets[i].witnesses[language].sounds for i in shared[language]]
        pairs = aligner.pairs([pivots[i] for i in shared[language]], words)
        for i, pair in zip(shared[language], pairs, strict=True):
            rows[i][language] = pair.reflex
    for i, row in enumerate(rows):
        for cell in range(2 * len(pivots[i]) + 1 if row else 0):
            first = own[i][0], pivots[i][cell // 2 : (cell + 1) // 2]
            column = (first, *((language, reflex[cell]) for language, reflex in row.items()))
            if sum(bool(sounds) for _, sounds in column) > min(1, len(column) - 2):
                yield column, sets[i]


def patterns(
    sets: Sequence[CognateSet], languages: Sequence[str], aligner: Aligner
) -> list[Pattern]:
    """Those of two or more sets, the most frequent first.

    The most regular columns found the patterns. Each other joins the largest that it agrees with
    in two languages and contradicts in none.
    """
    columns = defaultdict(list)
    for column, cognates in _columns(sets, languages, aligner):
        columns[column].append(cognates)
    found: list[Pattern] = []
    # Sets of patterns are kept as the bits of a number.
    speaking: Counter[str] = Counter()
    saying: Counter[tuple[str, Word]] = Counter()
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
    recurring = (pattern for pattern in found if len({s.words for s in pattern.sets}) > 1)
    return sorted(recurring, key=lambda pattern: -len(pattern.sets))


def _by_regularity(counts: dict[Column, int]) -> list[Column]:
    """A column is regular if each language has what it usually has beside the commonest sound."""
    usual = {column: Counter(s for _, s in column if s).most_common(1)[0][0] for column in counts}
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
