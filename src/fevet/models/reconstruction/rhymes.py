"""The patterns of initials, rhymes and tones, with proposals from a draft of single sounds.

One rhyme is too rare to show the direction of its changes, but its vowel and its final are not.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from fevet.comparison.clustering import Clustering
from fevet.comparison.mixture import Mixture
from fevet.comparison.rhymes import PARTS, RhymeTable, Unit
from fevet.corpus.sets import Word
from fevet.models.reconstruction.draft import ProtoPattern
from fevet.models.reconstruction.proposals import Chances, first, ranked
from fevet.phonology.notation import GAP

#: A less probable sequence of sounds is not listed.
MIN_CHANCE = 0.005


def _likeliest(chances: dict[Word, float]) -> Chances:
    ordered = ranked(chances)
    return {word: x for word, x in ordered.items() if x >= MIN_CHANCE or word == first(ordered)}


def _in_a_row(columns: Iterable[Chances]) -> Chances:
    """The chances of each sequence of sounds, given those of some neighbouring columns."""
    words: Chances = {(): 1.0}
    for chances in columns:
        longer: dict[Word, float] = defaultdict(float)
        for word, so_far in words.items():
            for sounds, chance in chances.items():
                longer[word + sounds] += so_far * chance
        words = _likeliest(longer)
    return words


def unit_chances(table: RhymeTable, by_column: Sequence[Chances]) -> list[Chances]:
    """Each unit's chances, given those of each column in the table of sounds."""
    return [_in_a_row(by_column[column] for column in columns) for columns in table.members]


def _kinds(table: RhymeTable, words: Iterable[Word]) -> np.ndarray:
    """The number of each unit's part from 1, or 0 if the ancestor's `words` have nothing there."""
    pairs = zip(table.units, words, strict=True)
    return np.array([PARTS.index(unit.part) + 1 if word else 0 for unit, word in pairs], int)


def proposed_rhymes(
    table: RhymeTable, mixture: Mixture, by_column: Sequence[Chances]
) -> tuple[np.ndarray, list[Chances]]:
    """Each unit's pattern, numbered from 0 by size, and each pattern's mean chances."""
    chances = unit_chances(table, by_column)
    patterns = Clustering(mixture, _kinds(table, map(first, chances))).patterns()
    sizes = np.bincount(patterns).tolist()
    means = [defaultdict[Word, float](float) for _ in sizes]
    for pattern, own in zip(patterns.tolist(), chances, strict=True):
        for word, chance in own.items():
            means[pattern][word] += chance / sizes[pattern]
    return patterns, list(map(_likeliest, means))


def closest_pattern(patterns: Iterable[ProtoPattern], unit: Unit) -> ProtoPattern | None:
    """For a unit of a set that was not compared: the pattern that most often has its reflexes.

    Half of them, and one that is no loss, must be known there.
    """
    best, most = None, (0, 0)
    for pattern in (x for x in patterns if x.pattern.part == unit.part):
        reflexes = pattern.pattern.reflexes
        known = [
            (reflex, count)
            for language, own in unit.cells.items()
            for reflex, count in reflexes.get(language, ())
            if reflex == own
        ]
        support = len(known), sum(count for _, count in known)
        fits = 2 * len(known) >= len(unit.cells) and any(reflex != GAP for reflex, _ in known)
        if fits and support > most:
            best, most = pattern, support
    return best
