"""Choosing a proto-form where no proto-form was seen.

In each training set, a vote of the daughters stands in for the ancestor. The correspondences
counted from those guesses tell which candidate explains the daughters best.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import CognateSet, Form, Word
from fevet.correspondences.candidates import Witnesses, line_up
from fevet.correspondences.counts import Correspondences
from fevet.model.choosing import distances_between, least_expected_distance, sound_shares
from fevet.phonology.notation import GAP


class Weights(NamedTuple):
    """As chosen by scripts/base/zero_shot.py."""

    network: float = 0.25
    explanation: float = 0.5
    #: How much the distance to the daughters counts, beside that to the other candidates.
    daughters: float = 0.5


def majority(daughters: Sequence[Word]) -> Word:
    """The most typical daughter, with each sound put to a vote of all."""
    votes = np.full(len(daughters), 1 / len(daughters))
    typical = daughters[least_expected_distance(daughters, votes)]
    winners = (options[0][0] for options in sound_shares(typical, daughters, votes))
    return tuple(sound for sound in winners if sound != GAP) or typical


def guessed(cognates: CognateSet, ancestor: str) -> CognateSet:
    forms = [cognates.witnesses[id_] for id_ in sorted(cognates.witnesses)]
    guess = Form("", ancestor, majority([form.sounds for form in forms]))
    return replace(cognates, forms=(*forms, guess))


def explanations(
    counts: Correspondences, queries: Sequence[Witnesses], candidates: Sequence[Sequence[Word]]
) -> list[np.ndarray]:
    """For each query's candidates: the mean over its witnesses of log P(witness | candidate)."""
    lineup = line_up(counts, queries, candidates)
    daughter, ancestor = lineup.columns.first.sound, lineup.columns.second.sound
    seen = counts.backward.plain(lineup.witness_number[lineup.witness], ancestor, daughter)
    # One case is taken off, so that a set's own guess cannot vouch for itself.
    seen = seen._replace(
        together=np.maximum(seen.together - 1, 0), total=np.maximum(seen.total - 1, 0)
    )
    chances = seen.smoothed(counts.lexicon.prior[ancestor, daughter])
    totals = np.bincount(lineup.candidate, np.log(chances + 1e-5))
    means = totals / np.bincount(lineup.witness_query)[lineup.candidate_query]
    return np.split(means, np.cumsum([len(options) for options in candidates])[:-1])


def choose(
    words: Sequence[Word],
    network: np.ndarray,
    explanation: np.ndarray,
    daughters: Sequence[Word],
    weights: Weights,
) -> tuple[np.ndarray, int]:
    """Each candidate's share, from its two log-probabilities, and which candidate is safest."""
    scores = weights.network * network + weights.explanation * explanation
    shares = np.exp(scores - scores.max())
    shares /= shares.sum()
    risk = (1 - weights.daughters) * distances_between(words, words) @ shares
    risk += weights.daughters * distances_between(words, daughters).mean(1)
    return shares, int(risk.argmin())
