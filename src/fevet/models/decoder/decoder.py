"""The way into the decoder. It takes and returns words, where the other modules use numbers."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from fevet.comparison.pairs import TargetPairs
from fevet.corpus.sets import Form
from fevet.models.decoder.counts import Counts
from fevet.models.decoder.forward import support
from fevet.models.decoder.network import Weights
from fevet.models.decoder.search import SoundNumbers, score, search
from fevet.models.decoder.witnesses import Witnesses
from fevet.phonology.notation import Word

#: How many of a query's witnesses are read.
MAX_WITNESSES = 10


class Target:
    """The counts for one target language. `groups` says which sets are left out together."""

    def __init__(self, pairs: TargetPairs, groups: np.ndarray) -> None:
        self.pairs, self.groups = pairs, groups
        self.forwards = Counts(pairs, groups, backwards=False)
        self._regularity = self.forwards.reliability(np.arange(len(pairs.kept) + 1))[0].tolist()

    @cached_property
    def backwards(self) -> Counts:
        return Counts(self.pairs, self.groups, backwards=True)

    def best(self, witnesses: Mapping[str, Form]) -> dict[str, Form]:
        """The witnesses that predict the target most regularly, whatever their order was."""
        ranked = sorted(witnesses, key=lambda id_: (-self._regularity[self.pairs.number(id_)], id_))
        return {id_: witnesses[id_] for id_ in ranked[:MAX_WITNESSES]}


class Decoding:
    """A batch of queries for one target, whose words are written forwards or backwards.

    `groups` has, for each query, the group of sets that is left out of the counts.
    """

    def __init__(
        self,
        weights: Weights,
        target: Target,
        queries: Sequence[Mapping[str, Form]],
        groups: np.ndarray,
        backwards: bool = False,
    ) -> None:
        self._weights, self._lexicon = weights, target.pairs.lexicon
        self._step = -1 if backwards else 1
        counts = target.backwards if backwards else target.forwards
        self.witnesses = Witnesses(counts, queries, groups)

    def search(self, beam: int, margin: float) -> list[dict[Word, float]]:
        """Each query's likeliest words, with their log-probabilities."""
        sounds = self._lexicon.sounds
        return [
            {tuple(sounds[n] for n in word[:: self._step]): value for word, value in found.items()}
            for found in search(self._weights, self.witnesses, beam, margin)
        ]

    def numbers(self, word: Word) -> SoundNumbers:
        return tuple(map(self._lexicon.number, word[:: self._step]))

    def support(self, words: Sequence[Word]) -> np.ndarray:
        """How well each witness alone accounts for its query's word: [queries, witnesses]."""
        return support(self.witnesses, [self.numbers(word) for word in words])

    def score(self, words: Sequence[Sequence[Word]]) -> list[np.ndarray]:
        """The log-probabilities of each query's words."""
        sizes = [len(options) for options in words]
        flat = [self.numbers(word) for options in words for word in options]
        if not flat:
            return [np.zeros(0) for _ in words]
        query = np.repeat(np.arange(len(words)), sizes)
        scores = score(self._weights, self.witnesses, query, flat)
        return np.split(scores.sum(1), np.cumsum(sizes)[:-1])
