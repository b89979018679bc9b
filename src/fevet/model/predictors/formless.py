"""Reconstructing an ancestor of which no form was seen."""

from collections.abc import Iterator, Sequence

import numpy as np

from fevet.corpus.sets import Query
from fevet.model.choosing import UNSUPERVISED
from fevet.model.predictor import Proposal
from fevet.model.predictors.network import NetworkPredictor
from fevet.model.unsupervised import Weights, choose, explanations


class FormlessPredictor(NetworkPredictor):
    """The network's words, weighed by how well each explains the daughters."""

    unsupervised = Weights()

    def _propose(self, target: str, queries: Sequence[Query]) -> Iterator[Proposal]:
        witnesses, beams = self._candidates(target, queries, None)
        explained = explanations(self.counts(target), witnesses, [list(beam) for beam in beams])
        for query, beam, explanation in zip(queries, beams, explained, strict=True):
            words, daughters = list(beam), sorted(query.witnesses.values())
            network = np.array([scores.sum(dtype=float) for scores in beam.values()])
            shares, best = choose(words, network, explanation, daughters, self.unsupervised)
            listed = np.exp(network).sum()
            yield self._proposal(query, words, shares, best, listed, [UNSUPERVISED])
