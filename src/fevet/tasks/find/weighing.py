"""How much likelier a word is as a set's reflex than as any word of its language.

Two small networks estimate this. The "screen" reads only edit distances. For the promising words,
the "blend" also reads the predictor's probability, and the word's probability by chance.
`scripts/fit_finding.py` fits both. A piece is a word of the lexicon, or a part of one.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from math import log
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from fevet.corpus.sets import Query
from fevet.models.predictor import Proposal
from fevet.models.storage import DATA
from fevet.phonology.distance import distances_between
from fevet.phonology.notation import Word
from fevet.tasks.find.lexicon_index import LexiconIndex
from fevet.tasks.find.shortlist import Letters, Pieces

SHIPPED_BLEND = DATA / "finding.safetensors"
#: The predictor is asked about the words to which the screen gives at least this probability.
MIN_SCREENED_PROBABILITY = 0.01
Stage = Literal["screen", "blend"]


def by_distances(
    query: Query, proposal: Proposal, pieces: Pieces, index: LexiconIndex, letters: Letters
) -> np.ndarray:
    """The inputs of the screen: [pieces, inputs]."""
    words, witnesses, shares = list(pieces), list(query.witnesses.values()), proposal.shares
    lengths = np.array([len(word) for word in words])
    to_expected = letters.distances(proposal.words, words)
    witnessed = letters.distances(witnesses, [*words, proposal.word])
    # For each piece: where it occurs, with the length of the word that contains it.
    hosts = [[(at, len(index.sounds[at.word])) for at in places] for places in pieces.values()]
    shortest_host = np.array([min(size for _, size in places) for places in hosts])
    marked = np.array([word in index.places for word in words])
    inputs = {
        "length": np.log(lengths),
        "length_off": np.log(lengths / len(proposal.word)),
        "distance": shares @ distances_between(proposal.words, words),
        "graded": shares @ to_expected,
        "nearest_guess": to_expected.min(0),
        "nearest_witness": witnessed[:, :-1].min(0),
        "mean_witness": witnessed[:, :-1].mean(0),
        "sureness": proposal.probabilities.max(),
        "witnesses": log(min(len(witnesses), 20)),
        "spread": witnessed[:, -1].mean(),
        "marked_part": marked & (shortest_host > lengths),
        "unmarked_part": ~marked,
        "inner": [all(at.start > 0 and at.end < size for at, size in places) for places in hosts],
        "share": lengths / shortest_host,
        "one_more": shortest_host == lengths + 1,
        "occurrences": marked * np.log([min(len(places), 6) for places in hosts]),
    }
    return np.stack(np.broadcast_arrays(*inputs.values()), 1, dtype=float)


def with_scores(
    inputs: np.ndarray, words: Sequence[Word], scores: np.ndarray, index: LexiconIndex
) -> np.ndarray:
    """The inputs of the blend: some from the predictor's `scores`, and then the screen's."""
    by_chance = np.array([index.trigrams.by_chance(word) for word in words])
    per_sound = np.maximum(scores / [len(word) + 1 for word in words], -6)
    against_chance = np.clip(scores[:, None] - by_chance, -20, 40) / 10
    return np.c_[np.maximum(scores, -40) / 10, per_sound, against_chance, inputs]


@cache
def _shipped_weights(stage: Stage) -> Mapping[str, np.ndarray]:
    named = ((name.split(), matrix) for name, matrix in load_file(SHIPPED_BLEND).items())
    return {layer: matrix for (prefix, layer), matrix in named if prefix == stage}


def _ratios(stage: Stage, inputs: np.ndarray) -> np.ndarray:
    weights = _shipped_weights(stage)
    hidden = np.tanh(inputs @ weights["hidden"] + weights["hidden_bias"])
    return np.exp(inputs @ weights["direct"] + hidden @ weights["output"] + weights["bias"])


class Weighing:
    """Weighs the pieces of one gap.

    The predictor scores those that pass the screen, and those that are `favoured` by their glosses.
    """

    def __init__(
        self, pieces: Pieces, inputs: np.ndarray, favoured: np.ndarray, lexicon_size: int
    ) -> None:
        self._inputs, self._screened = inputs, _ratios("screen", inputs)
        least = min(
            self._screened.max(), MIN_SCREENED_PROBABILITY * (self._screened.sum() + lexicon_size)
        )
        self._promising = favoured | (self._screened >= least)
        #: The words whose scores are wanted.
        self.words = list(compress(pieces, self._promising))

    def ratios(self, scores: np.ndarray, index: LexiconIndex) -> np.ndarray:
        """Each piece's likelihood ratio, given the predictor's `scores` for `self.words`."""
        inputs = with_scores(self._inputs[self._promising], self.words, scores, index)
        found = self._screened.copy()
        found[self._promising] = _ratios("blend", inputs)
        return found
