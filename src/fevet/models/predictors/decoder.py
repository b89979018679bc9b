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

BEAM_SIZE = 8
#: A hypothesis is dropped if its log-probability is this far below the best one's.
BEAM_MARGIN = 4.0
#: This rough cost decides whether worker processes are worth starting.
SECONDS_PER_WORD = 0.005
BATCH_SIZE = 100
T = TypeVar("T")


@cache
def shipped_weights() -> Weights:
    return load_file(SHIPPED_DECODER)


class DecoderPredictor:
    """Searches for words forwards, and averages their scores from both directions of writing.

    With `leave_out`, a query's own set and its near-duplicates are subtracted from every count.
    """

    def __init__(
        self,
        correspondences: CorrespondenceModel,
        calibration: Callable[[Query], Calibration],
        leave_out: bool = False,
    ) -> None:
        self.correspondences = correspondences
        self.calibration = calibration
        self._leave_out = leave_out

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
            found = forwards.search(BEAM_SIZE, BEAM_MARGIN)
            extra = [
                [w for w in also[i] if w not in scored]
                for i, scored in zip(numbers, found, strict=True)
            ]
            for scored, words, scores in zip(found, extra, forwards.score(extra), strict=True):
                scored.update(zip(words, scores.tolist(), strict=True))
            reverse = back.score([list(scored) for scored in found])
            support = forwards.support([max(scored, key=scored.__getitem__) for scored in found])
            for q, (i, scored) in enumerate(zip(numbers, found, strict=True)):
                scores = (np.array([*scored.values()]) + reverse[q]) / 2
                reasons = warnings(correspondences, queries[i], forwards.witnesses, q, support[q])
                yield Candidates(list(scored), scores, warnings=reasons)

        return self._in_batches("predicting", queries, search)

    def _in_batches(
        self, what: str, queries: Sequence[Query], answer: Callable[..., Iterator[T]]
    ) -> list[T]:
        """Call `answer` with each batch's query numbers, and its forward and backward decodings.

        Worker processes may get a copy of everything that `answer` refers to, so it must not refer
        to `self`.
        """
        correspondences, leave_out = self.correspondences, self._leave_out

        def read(language: str, numbers: list[int]) -> Iterator[T]:
            target, batch = correspondences.target(language), [queries[i] for i in numbers]
            # A set's own draft must not vouch for itself.
            subtract = leave_out or language not in correspondences.lexicon.languages
            groups = np.array([correspondences.group(q) if subtract else NOBODY for q in batch])
            witnesses = [target.best(query.forms) for query in batch]
            ways = (
                Decoding(shipped_weights(), target, witnesses, groups, backwards)
                for backwards in (False, True)
            )
            return answer(numbers, *ways)

        if len(queries) >= BATCH_SIZE:
            sizes = Counter(query.language for query in queries)
            correspondences.prepare([id_ for id_, n in sizes.most_common() if n > BATCH_SIZE])
        with numpy_workers(SECONDS_PER_WORD * len(queries)) as team:
            return in_batches(what, queries, read, BATCH_SIZE, team)


def uncalibrated(correspondences: CorrespondenceModel) -> DecoderPredictor:
    """A decoder that leaves each word's own set out. It gives scores, and no true probabilities."""
    return DecoderPredictor(correspondences, lambda _: Calibration(), leave_out=True)
