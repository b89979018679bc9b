"""How much likelier a word is as a set's reflex than as any word of its language.

A perceptron blends the predictor's probability, the word's probability by chance, and distances.
`scripts/fit_finding.py` fits it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import log

import numpy as np
from safetensors.numpy import load_file

from fevet.corpus.sets import Query
from fevet.models.predictor import Predictor, Proposal
from fevet.models.storage import DATA
from fevet.phonology.distance import distances_between
from fevet.tasks.find.lexicon_index import LexiconIndex
from fevet.tasks.find.shortlist import Letters, Pieces

SHIPPED_BLEND = DATA / "finding.safetensors"
INPUTS = (
    *("score", "score_a_sound", "against_sounds", "against_trigrams", "length", "length_off"),
    *("distance", "graded", "nearest_guess", "nearest_witness", "mean_witness"),
    *("sureness", "witnesses", "spread", "marked_part", "unmarked_part", "inner", "share"),
    *("one_more", "occurrences"),
)


def _inputs(
    query: Query,
    proposal: Proposal,
    pieces: Pieces,
    scores: np.ndarray,
    index: LexiconIndex,
    letters: Letters,
) -> np.ndarray:
    words, witnesses, shares = list(pieces), list(query.witnesses.values()), proposal.shares
    lengths = np.array([len(word) for word in words])
    by_sounds, by_trigrams = np.array([index.trigrams.by_chance(word) for word in words]).T
    to_expected = letters.distances(proposal.words, words)
    witnessed = letters.distances(witnesses, [*words, proposal.word])
    hosts = [[(at, len(index.sounds[at.word])) for at in own] for own in pieces.values()]
    host = np.array([min(size for _, size in own) for own in hosts])
    marked = np.array([word in index.places for word in words])
    inputs = {
        "score": np.maximum(scores, -40) / 10,
        "score_a_sound": np.maximum(scores / (lengths + 1), -6),
        "against_sounds": np.clip(scores - by_sounds, -20, 40) / 10,
        "against_trigrams": np.clip(scores - by_trigrams, -20, 40) / 10,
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
        "marked_part": marked & (host > lengths),
        "unmarked_part": ~marked,
        "inner": [all(at.start > 0 and at.end < size for at, size in own) for own in hosts],
        "share": lengths / host,
        "one_more": host == lengths + 1,
        "occurrences": marked * np.log([min(len(own), 6) for own in hosts]),
    }
    return np.stack(np.broadcast_arrays(*(inputs[name] for name in INPUTS)), 1, dtype=float)


def inputs_for(
    predictor: Predictor,
    queries: Sequence[Query],
    proposals: Sequence[Proposal],
    pieces: Sequence[Pieces],
    index: LexiconIndex,
    letters: Letters,
) -> list[np.ndarray]:
    """For each query: [its pieces, MEASURES]."""
    scores = predictor.score(queries, [list(own) for own in pieces])
    return [
        _inputs(*case, index, letters)
        for case in zip(queries, proposals, pieces, scores, strict=True)
    ]


@cache
def shipped_blend() -> Mapping[str, np.ndarray]:
    return load_file(SHIPPED_BLEND)


def log_ratios(inputs: np.ndarray) -> np.ndarray:
    w = shipped_blend()
    hidden = np.tanh(inputs @ w["hidden"] + w["hidden_bias"])
    return inputs @ w["direct"] + hidden @ w["output"] + w["bias"]
