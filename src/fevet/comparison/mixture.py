"""Correspondence patterns as distributions over each language's reflexes.

A column with one irregular reflex still fits its pattern, and a language without a word neither
supports nor contradicts it.
"""

import numpy as np
from scipy.sparse import csr_array

from fevet.comparison.columns import ABSENT, ColumnTable
from fevet.comparison.lexicon import GAP

#: The weight, in columns, of what a pattern's other languages suggest for one.
PRIOR_WEIGHT = 1.0
#: So many columns are compared with all patterns at a time.
BATCH_SIZE = 1000
#: In log-probability: a column joins a pattern of another group only if its own group has none.
OTHER_GROUP_COST = 1e4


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

    def by_language(self, values: np.ndarray) -> np.ndarray:
        """[items, letters] summed into [items, languages]."""
        return values @ self._by_language

    def by_sound(self, values: np.ndarray) -> np.ndarray:
        return values @ self._by_sound

    def log_chances(self, counts: np.ndarray) -> np.ndarray:
        """[patterns, letters]: of each letter, among those of its language."""
        pooled = self.by_sound(counts)
        prior = (pooled + pooled @ self._likeness)[:, self.sound] + np.float32(1e-6)
        smoothed = counts + PRIOR_WEIGHT * prior / self.by_language(prior)[:, self.language]
        return np.log(smoothed / self.by_language(smoothed)[:, self.language])

    def likeliest(
        self,
        patterns: np.ndarray,
        cells: np.ndarray | None = None,
        groups: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> np.ndarray:
        """The pattern that best fits each of the table's columns, or each of these `cells`.

        `groups` gives the group of each pattern and of each column, and keeps a column in its own.
        """
        columns = self._columns if cells is None else self._letters(cells)
        chances, sizes = self.log_chances(self.counts(patterns)).T.copy(), np.bincount(patterns)
        found = np.zeros(columns.shape[0], int)
        for start in range(0, len(found), BATCH_SIZE):
            batch = slice(start, start + BATCH_SIZE)
            scores = columns[batch] @ chances + np.log(sizes)
            if groups:
                scores -= OTHER_GROUP_COST * (groups[0] != groups[1][batch, None])
            found[batch] = scores.argmax(1)
        return found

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
