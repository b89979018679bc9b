"""Several predictors as one, each for its own targets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from fevet.corpus.sets import Query, Word
from fevet.correspondences.evidence import Evidence
from fevet.model.predictor import Predictor, Proposal

Answer = TypeVar("Answer")


class ByTarget:
    def __init__(self, predictor_for: Callable[[str], Predictor]) -> None:
        self._predictor_for = predictor_for

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        return self._each(queries, lambda p, own: p.propose([queries[i] for i in own]))

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        return self._each(
            queries, lambda p, own: p.score([queries[i] for i in own], [words[i] for i in own])
        )

    def explain(self, query: Query, word: Word) -> list[Evidence]:
        return self._predictor_for(query.language).explain(query, word)

    def _each(
        self, queries: Sequence[Query], ask: Callable[[Predictor, list[int]], Sequence[Answer]]
    ) -> list[Answer]:
        """Ask each predictor once, for the numbers of its own queries."""
        numbers = defaultdict(list)
        for i, query in enumerate(queries):
            numbers[self._predictor_for(query.language)].append(i)
        found: dict[int, Answer] = {}
        for predictor, own in numbers.items():
            found.update(zip(own, ask(predictor, own), strict=True))
        return [found[i] for i in range(len(queries))]
