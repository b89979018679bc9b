"""Edit distance, its normalised form, the B-cubed F-score and exact matches, as in LingRex."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import Word
from fevet.util.quiet import import_lingpy

#: A predicted word and the right one.
Pair = tuple[Word, Word]


class Scores(NamedTuple):
    ED: float
    NED: float
    BC: float
    Exact: float


def score(pairs: Sequence[Pair]) -> Scores:
    pairs = [(predicted or ("?",), gold or ("?",)) for predicted, gold in pairs]
    return Scores(
        fmean(Levenshtein.distance(*pair) for pair in pairs),
        fmean(Levenshtein.normalized_distance(*pair) for pair in pairs),
        _b_cubed(pairs),
        fmean(predicted == gold for predicted, gold in pairs),
    )


def _b_cubed(pairs: Sequence[Pair]) -> float:
    """The B-cubed F-score, in linear time, from how often each two symbols are aligned."""
    nw_align = import_lingpy().nw_align
    together: Counter[tuple[str, str]] = Counter()
    for predicted, gold in pairs:
        together.update(zip(*nw_align(list(predicted), list(gold))[:2], strict=True))
    sides = []
    for side in (0, 1):
        alone: Counter[str] = Counter()
        for symbols, count in together.items():
            alone[symbols[side]] += count
        agreement = sum(count**2 / alone[symbols[side]] for symbols, count in together.items())
        sides.append(agreement / together.total())
    return 2 * sides[0] * sides[1] / sum(sides)


def mean(scores: Iterable[Scores]) -> Scores:
    return Scores(*map(fmean, zip(*scores, strict=True)))
