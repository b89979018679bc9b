"""The decoder and the Transformer together, each trusted as far as the data has shown."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from fevet.corpus.sets import Query
from fevet.models.calibration import Calibration, Candidates
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.predictors.decoder import DecoderPredictor
from fevet.phonology.notation import Word

if TYPE_CHECKING:
    from fevet.models.predictors.network import NetworkPredictor

#: With less weight than this, the Transformer only scores the decoder's words, since a word of its
#: own could not win.
MIN_WEIGHT_TO_SEARCH = 0.35


class EnsemblePredictor(DecoderPredictor):
    def __init__(
        self,
        correspondences: CorrespondenceModel,
        calibration: Callable[[Query], Calibration],
        network: "NetworkPredictor",
        leave_out: bool = False,
    ) -> None:
        super().__init__(correspondences, calibration, leave_out)
        self._network = network

    def candidates(self, queries: Sequence[Query]) -> list[Candidates]:
        weights = self._weights(queries)
        asked = [i for i, weight in enumerate(weights) if weight >= MIN_WEIGHT_TO_SEARCH]
        proposed = dict(zip(asked, self._network.propose([queries[i] for i in asked]), strict=True))
        also = [proposed[i].words if i in proposed else [] for i in range(len(queries))]
        found = self._searched(queries, also)
        scores = self._network.score(queries, [candidates.words for candidates in found])
        return [
            candidate._replace(network=score)
            for candidate, score in zip(found, scores, strict=True)
        ]

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        parts = super().score(queries, words), self._network.score(queries, words)
        return [
            Candidates(list(options), decoder, network).blended(weight)
            for options, decoder, network, weight in zip(
                words, *parts, self._weights(queries), strict=True
            )
        ]

    def _weights(self, queries: Sequence[Query]) -> list[float]:
        return [self.calibration(query).weight for query in queries]
