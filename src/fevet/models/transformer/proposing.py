"""The way into the Transformer. It takes and returns words, where the network uses numbers."""

from collections.abc import Mapping, Sequence
from itertools import islice
from threading import Lock

import numpy as np
import torch

from fevet.corpus.sets import Word
from fevet.models.transformer import decoding
from fevet.models.transformer.batches import EncodedWord
from fevet.models.transformer.decoding import Encoded
from fevet.models.transformer.network import Network
from fevet.models.transformer.vocabulary import END, HIDDEN, Vocabulary
from fevet.phonology.features import Sounds

#: The network reads a query's best witnesses up to these limits, about two training rows.
MAX_WITNESSES = 24
MAX_SOUNDS = 192

#: Words with the log-probability of each of their sounds, and of their end.
Scored = dict[Word, np.ndarray]


class Proposer:
    def __init__(
        self,
        networks: Sequence[Network],
        vocabulary: Vocabulary,
        dataset: str,
        features: Sounds,
        device: torch.device,
    ) -> None:
        self.networks = [network.to(device) for network in networks]
        self.vocabulary, self._dataset, self._features = vocabulary, dataset, features
        self._numbers, self._values = dict(vocabulary.sound_index), vocabulary.values
        self._growing = Lock()

    def _language(self, id_: str) -> int:
        return self.vocabulary.language_index.get((self._dataset, id_), HIDDEN)

    def _encoded(self, language: str, word: Word) -> EncodedWord:
        """A word as numbers. An unseen sound gets a new number, with its features."""
        with self._growing:
            for sound in word:
                if sound not in self._numbers:
                    self._numbers[sound] = len(self._values)
                    values = self._features.matrix([sound]) + 1
                    self._values = np.concatenate([self._values, values])
        return EncodedWord(
            self._language(language), (*(self._numbers[sound] for sound in word), END)
        )

    def encode(self, queries: Sequence[Mapping[str, Word]]) -> Encoded:
        rows = []
        for witnesses in queries:
            members = [self._encoded(*item) for item in islice(witnesses.items(), MAX_WITNESSES)]
            ends = np.cumsum([len(member.sounds) for member in members])
            rows.append(members[: int((ends <= MAX_SOUNDS).sum())])
        return decoding.encode(
            self.networks, decoding.rows_of(rows, self._values, self.networks[0])
        )

    def search(self, target: str, queries: Encoded, beam: int, novel: bool = False) -> list[Scored]:
        """Each query's likeliest words. With `novel`, sounds come from the predicted features."""
        found = decoding.search(queries, self._language(target), beam)
        beams: list[Scored] = [{} for _ in found]
        for scored, hypotheses in zip(beams, found, strict=True):
            for hypothesis in hypotheses:
                word = tuple(self.vocabulary.sounds[sound] for sound in hypothesis.sounds)
                if novel:
                    word = tuple(map(self._features.nearest, hypothesis.values - 1, word))
                scored.setdefault(word, hypothesis.scores)
        return beams

    def score(self, target: str, queries: Encoded, words: Sequence[Sequence[Word]]) -> list[Scored]:
        """The log-probabilities of each query's `words`, in the form that `search` returns."""
        if not any(words):
            return [{} for _ in words]
        members = [[self._encoded(target, word) for word in options] for options in words]
        scores = iter(
            decoding.score(queries, decoding.rows_of(members, self._values, self.networks[0]))
        )
        return [{word: next(scores) for word in options} for options in words]
