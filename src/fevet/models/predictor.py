"""The interface of everything that predicts words. Its words are in normalised sounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fevet.corpus.sets import Query, Word


@dataclass(frozen=True, eq=False)
class Proposal:
    """A predictor's answer to one query."""

    words: Sequence[Word]
    #: [words]: the chance that each is right. What is short of 1 belongs to unlisted words.
    probabilities: np.ndarray
    #: Which of the words is the answer. It need not be the most probable one.
    choice: int
    #: Reasons for doubt, in plain words.
    warnings: tuple[str, ...] = ()

    @property
    def word(self) -> Word:
        return self.words[self.choice]

    @property
    def shares(self) -> np.ndarray:
        """The probabilities, given that one of the words is right."""
        chances = self.probabilities + 1e-300
        return chances / chances.sum()


class Predictor(Protocol):
    """Each query is answered from itself and from what was learned, never from other queries."""

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        """A proposal for each query, in order."""

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        """For each query, the log-probability of each of its words."""
