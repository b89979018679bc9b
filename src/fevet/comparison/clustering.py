"""Grouping columns into correspondence patterns.

A pattern gives each language a distribution over its sounds, so a column with one irregular reflex
still belongs to it, and a language without a word neither supports nor contradicts. Columns start
with those that have the same commonest sound. A pattern is split where a rarer reflex recurs.
"""

import numpy as np
from scipy.sparse import csr_array

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.lexicon import EDGE, GAP

#: The weight, in columns, of what a pattern's other languages suggest for one.
_PRIOR = 1.0
_SPLITS, _ROUNDS = 5, 2
#: A rarer reflex splits a pattern if it has so many cases and this share of them.
_FEWEST, _SHARE = 3, 0.25
#: This smaller share will do if another language or the context goes with it so significantly.
_BACKED_SHARE, _CHI_SQUARED = 0.06, 25.0
#: So many of a pattern's rarer reflexes are tried.
_TRIED = 6
#: So many columns are compared with all patterns at a time.
_AT_ONCE = 1000


class Mixture:
    """Patterns as counts of letters. A letter is one language's sound, or its gap."""

    def __init__(self, table: ColumnTable) -> None:
        self.table, size = table, len(table.lexicon.sounds)
        column, language = np.nonzero(table.cells != ABSENT)
        self._keys = np.unique(language * size + table.cells[column, language])
        #: Each letter's language and sound.
        self.language, self.sound = np.divmod(self._keys, size)
        self._columns = self._letters(table.cells)
        self._by_language = self._matrix(self.language, len(table.languages))
        self._by_sound = self._matrix(self.sound, size)
        likeness = table.lexicon.closeness.copy()
        likeness[GAP], likeness[:, GAP], likeness[GAP, GAP] = 0.01, 0.05, 1
        self._likeness = likeness / likeness.sum(1, keepdims=True)

    @staticmethod
    def _matrix(numbers: np.ndarray, size: int) -> csr_array:
        """[items, size]: 1 at each item's number."""
        ones = np.ones(len(numbers), np.float32)
        return csr_array((ones, (np.arange(len(numbers)), numbers)), (len(numbers), size))

    def _letters(self, cells: np.ndarray) -> csr_array:
        """[columns, letters]. A sound that its language never had counts for nothing."""
        column, language = np.nonzero(cells != ABSENT)
        keys = language * len(self.table.lexicon.sounds) + cells[column, language]
        letter = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        known = (self._keys[letter] == keys).astype(np.float32)
        return csr_array((known, (column, letter)), (len(cells), len(self._keys)))

    def counts(self, patterns: np.ndarray) -> np.ndarray:
        """[patterns, letters], given each column's pattern."""
        return (self._matrix(patterns, patterns.max() + 1).T @ self._columns).toarray()

    def counts_of(self, columns: np.ndarray) -> np.ndarray:
        """[letters]"""
        return self._columns[columns].sum(0)

    def by_language(self, values: np.ndarray) -> np.ndarray:
        """[items, letters] summed into [items, languages]."""
        return values @ self._by_language

    def by_sound(self, values: np.ndarray) -> np.ndarray:
        return values @ self._by_sound

    def log_chances(self, counts: np.ndarray) -> np.ndarray:
        """[patterns, letters]: of each letter, among those of its language."""
        pooled = self.by_sound(counts)
        prior = (pooled + pooled @ self._likeness)[:, self.sound] + np.float32(1e-6)
        smoothed = counts + _PRIOR * prior / self.by_language(prior)[:, self.language]
        return np.log(smoothed / self.by_language(smoothed)[:, self.language])

    def likeliest(self, patterns: np.ndarray, cells: np.ndarray | None = None) -> np.ndarray:
        """The pattern that best fits each of the table's columns, or each of these `cells`."""
        columns = self._columns if cells is None else self._letters(cells)
        chances, sizes = self.log_chances(self.counts(patterns)).T.copy(), np.bincount(patterns)
        parts = (columns[at : at + _AT_ONCE] for at in range(0, columns.shape[0] or 1, _AT_ONCE))
        return np.concatenate([(part @ chances + np.log(sizes)).argmax(1) for part in parts])

    def commonest(self, counts: np.ndarray) -> np.ndarray:
        """[patterns, languages]: the commonest reflex, or ABSENT. Ties go to the commoner sound."""
        pooled = self.by_sound(counts)
        worth = counts + 0.5 * (pooled / pooled.sum(1, keepdims=True))[:, self.sound]
        found = np.full((len(counts), len(self.table.languages)), ABSENT)
        spoken, starts, own = np.unique(self.language, return_index=True, return_inverse=True)
        best = worth == np.maximum.reduceat(worth, starts, 1)[:, own]
        sounds = np.minimum.reduceat(np.where(best, self.sound, self.sound.max()), starts, 1)
        found[:, spoken] = np.where(np.maximum.reduceat(counts, starts, 1) > 0, sounds, ABSENT)
        return found

    def _renumbered(self, patterns: np.ndarray) -> np.ndarray:
        """Number the patterns from 0, by size and then by what their columns hold."""
        _, first, sizes = np.unique(
            patterns[self.table.by_content], return_index=True, return_counts=True
        )
        numbers = np.argsort(np.lexsort((first, -sizes)))
        return numbers[np.unique(patterns, return_inverse=True)[1]]

    def _refitted(self, patterns: np.ndarray) -> np.ndarray:
        for _ in range(_ROUNDS):
            patterns = self._renumbered(self.likeliest(self._renumbered(patterns)))
        return patterns

    def _minority(self, cells: np.ndarray, counts: np.ndarray, contexts: np.ndarray) -> np.ndarray:
        """The columns of one pattern that have its weightiest rarer reflex, if any splits it."""
        usual = self.commonest(counts[None])[0, self.language]
        shares = counts / np.maximum(self.by_language(counts[None])[0, self.language], 1)
        rarer = (self.sound != usual) & (counts >= _FEWEST) & (shares >= _BACKED_SHARE)
        for letter in sorted(np.flatnonzero(rarer), key=lambda x: -counts[x])[:_TRIED]:
            language = self.language[letter]
            having, heard = cells[:, language] == self.sound[letter], cells[:, language] != ABSENT
            others = np.c_[np.delete(cells, language, 1), contexts]
            if (
                shares[letter] >= _SHARE
                or _association(having[heard], others[heard]) > _CHI_SQUARED
            ):
                return having
        return np.zeros(len(cells), bool)

    def _split(self, patterns: np.ndarray, contexts: np.ndarray) -> np.ndarray:
        counts, split = self.counts(patterns), patterns.copy()
        for pattern in np.flatnonzero(np.bincount(patterns) >= 2 * _FEWEST):
            own = np.flatnonzero(patterns == pattern)
            having = self._minority(self.table.cells[own], counts[pattern], contexts[own])
            split[own[having]] = len(counts) + pattern
        return split

    def _joined(self, patterns: np.ndarray) -> np.ndarray:
        """A pattern joins a larger one if their commonest reflexes differ in no language."""
        usual, home = self.commonest(self.counts(patterns)), np.arange(patterns.max() + 1)
        for k, own in enumerate(usual):
            shared = np.minimum(usual[:k], own) != ABSENT
            alike = (shared & (own != GAP)).any(1) & ~(shared & (usual[:k] != own)).any(1)
            if (alike := alike & (home[:k] == np.arange(k))).any():
                home[k] = alike.argmax()
        return self._renumbered(home[patterns])

    def patterns(self) -> np.ndarray:
        """Each column's pattern. The largest has the number 0."""
        votes = self.table.votes(self.table.independence)
        left, right = self.table.neighbours(votes.argmax(1))
        natural = self.table.lexicon.natural + 1
        natural[EDGE] = 0
        contexts = np.c_[natural[left], natural[right], right]
        patterns = self._refitted(2 * votes[:, 1:].argmax(1) + (votes[:, GAP] > 0.5))
        for _ in range(_SPLITS):
            patterns = self._refitted(self._split(patterns, contexts))
        while (joined := self._joined(patterns)).max() < patterns.max():
            patterns = joined
        return patterns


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
