"""The words of one target language, each aligned with its cognates in some other languages."""

from collections.abc import Sequence

import numpy as np

from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.pairwise import Columns, align

#: Only so many witness languages are counted for a target, however many the dataset has.
KEPT_WITNESSES = 24


class TargetPairs:
    """Aligned by features first, and then by the correspondences that this shows.

    Without `languages`, the most informative are taken. Each has a number, and the number after
    the last stands for any other language.
    """

    def __init__(
        self, lexicon: Lexicon, target: str, languages: Sequence[str] | None = None
    ) -> None:
        self.lexicon, self.target = lexicon, target
        if languages is None:
            languages = list(lexicon.ranking(target))[:KEPT_WITNESSES]
        self.kept = {id_: k for k, id_ in enumerate(languages)}
        numbers = np.array([self.kept.get(id_, -1) for id_ in lexicon.languages])
        witnesses, targets = lexicon.pairs(target)
        counted = numbers[lexicon.language_of[witnesses]] >= 0
        #: By pair: its two words in the lexicon, and the number of the witness's language.
        self.witnesses, self.targets = witnesses[counted], targets[counted]
        self.language = numbers[lexicon.language_of[self.witnesses]]
        #: By language number: what a column is worth, by the witness's sound and the target's.
        self.scores = self._learned(self._aligned(lexicon.affinity[None], self.language * 0))
        #: The witness is first, and the target second.
        self.columns = self._aligned(self.scores, self.language)

    def number(self, language: str) -> int:
        return self.kept.get(language, len(self.kept))

    def _aligned(self, scores: np.ndarray, tables: np.ndarray) -> Columns:
        words = self.lexicon.words
        return align(words, self.witnesses, self.targets, scores, tables)

    def _learned(self, columns: Columns) -> np.ndarray:
        """Pointwise mutual information, drawn towards the scores that features give."""
        affinity, size = self.lexicon.affinity, len(self.lexicon.sounds)
        scores = np.repeat(affinity[None], len(self.kept) + 1, 0)
        language = self.language[columns.pair]
        for k in range(len(self.kept)):
            a, b = (side.sound[language == k] for side in (columns.first, columns.second))
            counts = np.bincount(a * size + b, minlength=size * size).reshape(size, size)
            block = np.ix_(counts.any(1), counts.any(0))
            counts = counts[block]
            expected = counts.sum(1, keepdims=True) * counts.sum(0) / max(len(a), 1)
            # The discount keeps a column that was seen once from vouching for itself.
            seen = np.maximum(counts - 0.7, 0) + 0.5 * np.exp(affinity[block])
            scores[k][block] = 0.7 * np.log(seen / (expected + 0.5)) + 0.3 * affinity[block]
        scores[:, GAP] = np.clip(0.6 * scores[:, GAP] - 0.7, -1.8, -0.1)
        scores[:, 1:, GAP] = np.clip(0.6 * scores[:, 1:, GAP] - 0.7, -1.8, -0.1)
        return scores
