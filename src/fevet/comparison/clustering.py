"""Grouping columns into correspondence patterns.

Columns start with those that have the same commonest sound. A pattern is then split wherever a
rarer reflex recurs, and patterns that no language tells apart are joined.
"""

import numpy as np
from scipy.special import bdtrc

from fevet.comparison.columns import ABSENT
from fevet.comparison.lexicon import EDGE, GAP
from fevet.comparison.mixture import Mixture

#: How often the patterns are split, and how often the columns then choose their patterns anew.
N_SPLITS, N_REFITS = 5, 2
#: A rarer reflex splits a pattern if it has so many cases and this share of them.
MIN_CASES, MIN_SHARE = 3, 0.35
#: A smaller share will do if another language or the context goes with it, by this G² statistic.
MIN_BACKED_SHARE, MIN_ASSOCIATION = 0.06, 25.0
#: It also will if the language's stray reflexes would give so many cases this seldom.
MAX_STRAY_CHANCE = 0.01
#: So many of a pattern's rarer reflexes are tried.
MAX_REFLEXES_TRIED = 6


class Clustering:
    """Finds the patterns of a mixture's columns.

    `kinds` gives the kind of sound that the ancestor has in each column, or 0 for none. Columns
    of different kinds never share a pattern.
    """

    def __init__(self, mixture: Mixture, kinds: np.ndarray | None = None) -> None:
        self._mixture, self._table = mixture, mixture.table
        votes = self._table.votes(self._table.independence)
        self._mostly_lost = votes[:, GAP] > 0.5
        votes[:, GAP] = 0
        if kinds is None:
            kinds, spoken = np.zeros(len(votes), int), ~self._mostly_lost
        else:
            votes += (votes > 0) & (self._table.sound_kinds == kinds[:, None])
            spoken = kinds > 0
        self._kinds, self._sounds = kinds, votes.argmax(1)
        self._by_content = np.lexsort((*self._table.cells.T, kinds))
        left, right = self._table.neighbours(np.where(spoken, self._sounds, GAP))
        classes = self._table.lexicon.natural + 1
        classes[EDGE] = 0
        self._contexts = np.c_[classes[left], classes[right], right]

    def patterns(self) -> np.ndarray:
        """Each column's pattern. The largest has the number 0."""
        patterns = self._refitted(4 * self._sounds + 2 * (self._kinds > 0) + self._mostly_lost)
        for _ in range(N_SPLITS):
            patterns = self._refitted(self._split(patterns))
        while (joined := self._joined(patterns)).max() < patterns.max():
            patterns = joined
        return patterns

    def _renumbered(self, patterns: np.ndarray) -> np.ndarray:
        """Number the patterns from 0, by size and then by what their columns hold."""
        _, first, sizes = np.unique(
            patterns[self._by_content], return_index=True, return_counts=True
        )
        numbers = np.argsort(np.lexsort((first, -sizes)))
        return numbers[np.unique(patterns, return_inverse=True)[1]]

    def _kinds_of(self, patterns: np.ndarray) -> np.ndarray:
        kinds = np.zeros(patterns.max() + 1, int)
        kinds[patterns] = self._kinds
        return kinds

    def _refitted(self, patterns: np.ndarray) -> np.ndarray:
        patterns = self._renumbered(patterns)
        for _ in range(N_REFITS):
            groups = self._kinds_of(patterns), self._kinds
            patterns = self._renumbered(self._mixture.likeliest(patterns, groups=groups))
        return patterns

    def _split(self, patterns: np.ndarray) -> np.ndarray:
        """Each pattern gives up the columns with its weightiest rarer reflex, if that recurs."""
        mixture, split = self._mixture, patterns.copy()
        counts = mixture.counts(patterns)
        heard = mixture.by_language(counts)[:, mixture.language]
        rarer = mixture.commonest(counts)[:, mixture.language] != mixture.sound
        shares = counts / np.maximum(heard, 1)
        strays = np.bincount(mixture.language, (counts * rarer).sum(0))
        stray_rates = (strays + 1) / (np.bincount(mixture.language, counts.sum(0)) + 20)
        recurring = rarer & (counts >= MIN_CASES) & (shares >= MIN_BACKED_SHARE)
        for pattern in np.flatnonzero(recurring.any(1) & (np.bincount(patterns) >= 2 * MIN_CASES)):
            columns, letters = (
                np.flatnonzero(patterns == pattern),
                np.flatnonzero(recurring[pattern]),
            )
            cells = self._table.cells[columns]
            for letter in sorted(letters, key=lambda x: -counts[pattern, x])[:MAX_REFLEXES_TRIED]:
                language, cases = mixture.language[letter], int(counts[pattern, letter])
                having = cells[:, language] == mixture.sound[letter]
                chance = bdtrc(cases - 1, int(heard[pattern, letter]), stray_rates[language])
                present = cells[:, language] != ABSENT
                others = np.c_[np.delete(cells, language, 1), self._contexts[columns]]
                if (
                    shares[pattern, letter] >= MIN_SHARE
                    or chance < MAX_STRAY_CHANCE
                    or _association(having[present], others[present]) > MIN_ASSOCIATION
                ):
                    split[columns[having]] = len(counts) + pattern
                    break
        return split

    def _joined(self, patterns: np.ndarray) -> np.ndarray:
        """A pattern joins a larger one if their commonest reflexes differ in no language."""
        usual = self._mixture.commonest(self._mixture.counts(patterns))
        kinds, homes = self._kinds_of(patterns), np.arange(len(usual))
        for pattern, reflexes in enumerate(usual):
            larger = usual[:pattern]
            shared = np.minimum(larger, reflexes) != ABSENT
            alike = (shared & (reflexes != GAP)).any(1) & ~(shared & (larger != reflexes)).any(1)
            alike &= (kinds[:pattern] == kinds[pattern]) & (homes[:pattern] == np.arange(pattern))
            if alike.any():
                homes[pattern] = alike.argmax()
        return self._renumbered(homes[patterns])


def _association(having: np.ndarray, others: np.ndarray) -> float:
    """The greatest G² with which some value in a column of `others` [cases, .] favours `having`."""
    size, (case, column) = others.max() + 1, np.nonzero(others != ABSENT)
    keys = column * size + others[case, column]
    yes, every = (
        np.bincount(keys, x, others.shape[1] * size).reshape(-1, size) for x in (having[case], None)
    )
    cases, total = (np.broadcast_to(x.sum(1, keepdims=True), x.shape) for x in (yes, every))
    favouring = (2 * yes > every) & (yes * total > cases * every)
    yes, every, cases, total = (x[favouring] for x in (yes, every, cases, total))
    seen = np.array([yes, every - yes, cases - yes, total - every - cases + yes])
    expected = [a * b for b in (every, total - every) for a in (cases, total - cases)]
    ratio = np.maximum(seen, 1e-9) * total / np.maximum(expected, 1e-9)
    return float(2 * (seen * np.log(ratio)).sum(0).max(initial=0))
