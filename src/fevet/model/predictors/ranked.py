"""The network proposes words, and sound correspondences rank them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from fevet.corpus.sets import Query, Word
from fevet.correspondences.measures import Measures, measure
from fevet.correspondences.ranker import Ranker
from fevet.model.choosing import doubts, least_expected_distance
from fevet.model.predictor import Proposal
from fevet.model.predictors.network import NetworkPredictor


class Shortlist(NamedTuple):
    """The candidates for some queries with one target, ready to be ranked."""

    witnesses: list[dict[str, Word]]
    words: list[list[Word]]
    measures: Measures


class RankedPredictor(NetworkPredictor):
    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker.of({name: torch.tensor(array) for name, array in self.model.ranker.items()})

    def shortlist(
        self, target: str, queries: Sequence[Query], also: Sequence[Sequence[Word]] | None = None
    ) -> Shortlist:
        """Each query's candidates, among them its words in `also`."""
        witnesses, beams = self._candidates(target, queries, also)
        words = [list(beam) for beam in beams]
        network = np.concatenate([scores for beam in beams for scores in beam.values()])
        return Shortlist(witnesses, words, measure(self.counts(target), witnesses, words, network))

    def rank(self, shortlist: Shortlist) -> tuple[list[np.ndarray], np.ndarray]:
        """Each query's shares among its candidates, and the chance that one of them is right."""
        with torch.inference_mode():
            ranks, listed = self._ranker(shortlist.measures)
        starts = np.cumsum([len(words) for words in shortlist.words])[:-1]
        return np.split(ranks.double().exp().numpy(), starts), listed.sigmoid().numpy()

    def _propose(self, target: str, queries: Sequence[Query]) -> Iterator[Proposal]:
        shortlist = self.shortlist(target, queries)
        measures, start = shortlist.measures, 0
        for q, (shares, listed) in enumerate(zip(*self.rank(shortlist), strict=True)):
            words = shortlist.words[q]
            best = least_expected_distance(words, shares)
            reasons = doubts(
                self.counts(target),
                shortlist.witnesses[q],
                measures.unseen[start + best],
                measures.oddness[q],
            )
            start += len(words)
            yield self._proposal(queries[q], words, shares, best, float(listed), reasons)

    def _score(
        self, target: str, queries: Sequence[Query], words: Sequence[Sequence[Word]]
    ) -> Iterator[np.ndarray]:
        shortlist = self.shortlist(target, queries, words)
        for own, options, shares, listed in zip(
            words, shortlist.words, *self.rank(shortlist), strict=True
        ):
            yield np.log(listed * shares[[options.index(word) for word in own]] + 1e-300)
