"""The count decoder alone. It trains nothing, and needs no torch."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from safetensors.numpy import load_file

from fevet.corpus.sets import Query
from fevet.models.calibration import Calibration, Candidates
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.decoder.count_table import NOBODY
from fevet.models.decoder.decoder import Decoding
from fevet.models.decoder.network import Weights
from fevet.models.predictor import Proposal
from fevet.models.predictors.batches import in_batches
from fevet.models.storage import SHIPPED_DECODER
from fevet.models.warnings import warnings
from fevet.phonology.notation import Word
from fevet.util.workers import numpy_workers

#: The search keeps so many hypotheses, none of whose log-probability is this far below the best.
_BEAM, _MARGIN = 8, 4.0
_SECONDS_A_WORD = 0.005
_BATCH = 100
T = TypeVar("T")


@cache
def shipped_weights() -> Weights:
    return load_file(SHIPPED_DECODER)


class DecoderPredictor:
    """Words are written forwards, and scored by the mean of that and of writing them backwards.

    With `leave_out`, a query's own set and its near-duplicates are subtracted from every count.
    """

    def __init__(
        self,
        correspondences: CorrespondenceModel,
        calibration: Callable[[Query], Calibration],
        leave_out: bool = False,
    ) -> None:
        self.correspondences, self.calibration, self._leave_out = (
            correspondences,
            calibration,
            leave_out,
        )

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        kinds = {(query.language, query.hidden): query for query in queries}
        calibration = {kind: self.calibration(query) for kind, query in kinds.items()}
        found = zip(queries, self.candidates(queries), strict=True)
        return [
            calibration[query.language, query.hidden].proposal(candidates)
            for query, candidates in found
        ]

    def candidates(self, queries: Sequence[Query]) -> list[Candidates]:
        return self._searched(queries, [[] for _ in queries])

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        def scores(numbers: list[int], *both: Decoding) -> Iterator[np.ndarray]:
            forwards, backwards = (way.score([words[i] for i in numbers]) for way in both)
            return ((a + b) / 2 for a, b in zip(forwards, backwards, strict=True))

        return self._in_batches("scoring", queries, scores)

    def _searched(
        self, queries: Sequence[Query], also: Sequence[Sequence[Word]]
    ) -> list[Candidates]:
        """The decoder's own words for each query, and those in `also`."""
        correspondences = self.correspondences

        def search(numbers: list[int], forwards: Decoding, back: Decoding) -> Iterator[Candidates]:
            found = forwards.search(_BEAM, _MARGIN)
            more = [
                [w for w in also[i] if w not in own] for i, own in zip(numbers, found, strict=True)
            ]
            for own, words, scores in zip(found, more, forwards.score(more), strict=True):
                own.update(zip(words, scores.tolist(), strict=True))
            reverse = back.score([list(own) for own in found])
            support = forwards.support([max(own, key=own.__getitem__) for own in found])
            for q, (i, own) in enumerate(zip(numbers, found, strict=True)):
                scores = (np.array([*own.values()]) + reverse[q]) / 2
                reasons = warnings(correspondences, queries[i], forwards.witnesses, q, support[q])
                yield Candidates(list(own), scores, warnings=reasons)

        return self._in_batches("predicting", queries, search)

    def _in_batches(
        self, what: str, queries: Sequence[Query], answer: Callable[..., Iterator[T]]
    ) -> list[T]:
        """Workers may get a copy of all that `answer` refers to, which must not be `self`."""
        correspondences, leave_out = self.correspondences, self._leave_out

        def read(language: str, numbers: list[int]) -> Iterator[T]:
            target, own = correspondences.target(language), [queries[i] for i in numbers]
            # A set's own draft must not vouch for itself.
            subtract = leave_out or language not in correspondences.lexicon.languages
            groups = np.array([correspondences.group(q) if subtract else NOBODY for q in own])
            witnesses = [target.best(query.forms) for query in own]
            ways = (
                Decoding(shipped_weights(), target, witnesses, groups, b) for b in (False, True)
            )
            return answer(numbers, *ways)

        if len(queries) >= _BATCH:
            sizes = Counter(query.language for query in queries)
            correspondences.prepare([id_ for id_, n in sizes.most_common() if n > _BATCH])
        with numpy_workers(_SECONDS_A_WORD * len(queries)) as team:
            return in_batches(what, queries, read, _BATCH, team)


def uncalibrated(correspondences: CorrespondenceModel) -> DecoderPredictor:
    """For scores that owe nothing to a word's own set, where no probabilities are needed."""
    return DecoderPredictor(correspondences, lambda _: Calibration(), leave_out=True)
