"""The Transformer alone, as in the paper."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
import torch

from fevet.corpus.sets import Query
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.predictor import Proposal
from fevet.models.predictors.batches import in_batches
from fevet.models.trained import Model, NetworkWeights
from fevet.models.transformer.decoding import Encoded
from fevet.models.transformer.devices import device_name, explaining_full_memory, resolve_device
from fevet.models.transformer.network import network_from
from fevet.models.transformer.proposing import Proposer
from fevet.models.transformer.workers import workers
from fevet.models.warnings import UNSUPERVISED
from fevet.options.presets import Schedule
from fevet.options.settings import Runtime
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import Word

log = logging.getLogger("fevet")
CPU_BATCH_SIZE = 48
GPU_BATCH_SIZE = 1024
#: No sound scores lower than this, not even one that is outside the language's inventory.
MIN_LOG_PROBABILITY = -9.0
T = TypeVar("T")


class NetworkPredictor:
    """Predicts one of a model's datasets with its Transformer. The counts only rank witnesses."""

    @explaining_full_memory()
    def __init__(
        self,
        model: Model,
        dataset: str,
        correspondences: CorrespondenceModel,
        runtime: Runtime,
        novel_sounds: bool = False,
    ) -> None:
        shape = model.architecture
        assert shape, "a model with weights has their shape"
        self._correspondences = correspondences
        self._beam = model.beam
        self._novel_sounds = novel_sounds
        self._imputed = sorted({*model.languages(dataset)} - {*model.ancestors(dataset)})
        self._ranking = cache(correspondences.lexicon.ranking)
        self._device = resolve_device(runtime.device)
        if self._device.type != "cpu":
            log.info("Predicting on %s.", device_name(self._device))
        # Label smoothing lowers the log-probability of every sound by this much. It is added back
        # when scores are blended with the decoder's.
        self._smoothing_loss = -np.log1p(-Schedule().smoothing) if model.decoder else 0.0

        def proposer(members: Sequence[NetworkWeights]) -> Proposer:
            networks = [network_from(weights, shape, model.vocabulary) for weights in members]
            return Proposer(
                networks, model.vocabulary, dataset, correspondences.features, self._device
            )

        self._proposer = proposer(model.networks)
        self._imputer = proposer([model.imputer]) if model.imputer else None

    def propose(self, queries: Sequence[Query]) -> list[Proposal]:
        def search(target: str, numbers: list[int], encoded: Encoded) -> Iterator[Proposal]:
            warnings = (
                () if target in self._correspondences.lexicon.languages else (UNSUPERVISED.reason,)
            )
            for beam in self._proposer.search(target, encoded, self._beam, self._novel_sounds):
                chances = np.exp([scores.sum(dtype=float) for scores in beam.values()]) + 1e-300
                choice = least_expected_distance(list(beam), chances / chances.sum())
                yield Proposal(list(beam), chances, choice, warnings)

        return self._in_batches("predicting", queries, search)

    def score(self, queries: Sequence[Query], words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        def scores(target: str, numbers: list[int], encoded: Encoded) -> Iterator[np.ndarray]:
            asked = [words[i] for i in numbers]
            for options, found in zip(
                asked, self._proposer.score(target, encoded, asked), strict=True
            ):
                each = (
                    np.clip(found[word] + self._smoothing_loss, MIN_LOG_PROBABILITY, 0)
                    for word in options
                )
                yield np.array([sounds.sum(dtype=float) for sounds in each])

        return self._in_batches("scoring", queries, scores)

    def heard(self, target: str, queries: Sequence[Query]) -> list[dict[str, Word]]:
        """What the network reads: the witnesses, the most informative first, and imputed ones."""
        rank = self._ranking(target)
        attested = [
            dict(sorted(q.witnesses.items(), key=lambda x: (rank.get(x[0], len(rank)), x[0])))
            for q in queries
        ]
        if not self._imputer:
            return attested
        heard = [dict(witnesses) for witnesses in attested]
        for language in self._imputed:
            lacking = [i for i, words in enumerate(attested) if language not in (target, *words)]
            if lacking:
                encoded = self._imputer.encode([attested[i] for i in lacking])
                for i, beam in zip(
                    lacking, self._imputer.search(language, encoded, 1), strict=True
                ):
                    heard[i][language] = next(iter(beam))
        return heard

    def _in_batches(
        self,
        what: str,
        queries: Sequence[Query],
        answer: Callable[[str, list[int], Encoded], Iterable[T]],
    ) -> list[T]:
        def read(target: str, numbers: list[int]) -> list[T]:
            """Answer one batch, or each of its halves if the GPU has no room for it."""
            try:
                heard = self.heard(target, [queries[i] for i in numbers])
                return list(answer(target, numbers, self._proposer.encode(heard)))
            except torch.OutOfMemoryError:
                if len(numbers) == 1:
                    raise
            # The failed attempt's tensors are freed only once its exception has been handled.
            half = len(numbers) // 2
            return read(target, numbers[:half]) + read(target, numbers[half:])

        size = CPU_BATCH_SIZE if self._device.type == "cpu" else GPU_BATCH_SIZE
        with explaining_full_memory(), workers(self._device) as team:
            return in_batches(what, queries, read, size, team)
