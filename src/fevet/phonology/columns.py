"""Multiple alignments, for callers who want a word in columns."""

from collections.abc import Sequence
from statistics import fmean

from fevet.phonology.notation import GAP
from fevet.phonology.scorer import FeatureScorer
from fevet.util.quiet import import_lingpy, quiet_lingpy


def multiple_alignment(words: Sequence[Sequence[str]]) -> list[list[str]]:
    """LingPy's progressive alignment, as LingRex makes it."""
    with quiet_lingpy():
        alignment = import_lingpy().Multiple([[s for s in word if s != GAP] for word in words])
        alignment.prog_align()
    return [list(row) for row in alignment.alm_matrix]


def into_columns(word: Sequence[str], rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The sounds of `word` that belong in each column. One with no column joins its neighbour."""
    scorer = FeatureScorer()
    columns = [[sound for sound in column if sound != GAP] for column in zip(*rows, strict=True)]
    scores = {
        (str(i), sound): 10 * fmean([scorer[other, sound] for other in column] or [0]) - 8
        for i, column in enumerate(columns)
        for sound in word
    }
    names = [str(i) for i in range(len(columns))]
    places, sounds, _ = import_lingpy().nw_align(names, list(word), scorer=scores)
    result: list[list[str]] = [[] for _ in columns]
    column = 0
    for place, sound in zip(places, sounds, strict=True):
        column = column if place == GAP else int(place)
        result[column] += [] if sound == GAP else [sound]
    return result
