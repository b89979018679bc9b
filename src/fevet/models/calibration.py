"""Turning the scores of candidate words into probabilities that come true as often as they say.

Some of the user's attested words are predicted without their sets. They show how much the
Transformer should count beside the decoder, and fit a line that corrects the log-odds.
"""

import math
import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import CognateSet, Corpus, Query
from fevet.models.predictor import Proposal
from fevet.phonology.distance import least_expected_distance
from fevet.phonology.notation import Word

#: At most this many words, of this many languages, are predicted for a calibration.
MAX_WORDS = 200
MAX_LANGUAGES = 10
#: How much the fitted values vary among datasets. These are the standard deviations of the priors.
SLOPE_DEVIATION = 0.15
INTERCEPT_DEVIATION = 0.4
WEIGHT_DEVIATION = 0.15
#: The Transformer's usual weight when it predicts reflexes.
REFLEX_WEIGHT = 0.1
#: For ancestors, the usual weight rises between these two numbers of sounds in the data.
ANCESTOR_WEIGHT_BY_SOUNDS = {20_000: 0.2, 80_000: 0.35}


class Caution(NamedTuple):
    """A warning that goes with a prediction."""

    reason: str
    #: The share of its probability that a word keeps.
    discount: float = 1.0


class Candidates(NamedTuple):
    """The words that may answer a query, with the log-probabilities from each of the models."""

    words: list[Word]
    decoder: np.ndarray
    network: np.ndarray | None = None
    warnings: tuple[Caution, ...] = ()

    def blended(self, weight: float | np.ndarray) -> np.ndarray:
        if self.network is None:
            return self.decoder
        return (1 - weight) * self.decoder + weight * self.network

    def log_chances(self, weight: float) -> np.ndarray:
        """The blend, scaled so that the words together have what the decoder gives them.

        A mean of logarithms loses probability wherever the parts disagree. The Transformer's own
        total is no guide, as it stays high on nonsense.
        """
        scores = self.blended(weight)
        return scores + (np.logaddexp.reduce(self.decoder) - np.logaddexp.reduce(scores))


def _log_odds(scores: np.ndarray) -> np.ndarray:
    return scores - np.log(np.maximum(-np.expm1(scores), 1e-3))


def _chance(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.clip(log_odds, -30, 30)))


@dataclass(frozen=True)
class Calibration:
    """How the scores of some `languages` become probabilities."""

    languages: tuple[str, ...] = ()
    #: The Transformer's share of a word's log-probability. The decoder has the rest.
    weight: float = 0.0
    #: The line that corrects a word's log-odds.
    slope: float = 1.0
    intercept: float = 0.0
    #: How many attested words were predicted without their sets, and how many came out right.
    tried: int = 0
    right: int = 0
    #: The languages that were no witnesses for some of those words.
    hidden: tuple[str, ...] = ()

    def proposal(self, candidates: Candidates) -> Proposal:
        """The candidates with calibrated probabilities, and the one nearest to all on average."""
        scores = candidates.log_chances(self.weight)
        chances, top = np.exp(scores), _log_odds(scores.max())
        choice = least_expected_distance(candidates.words, np.exp(scores - scores.max()))
        # The line corrects the most probable word. If that rises, the others make room for it, and
        # if it falls, they fall in proportion.
        before, after = _chance(top), _chance(self.slope * top + self.intercept)
        chances *= min(after / before, (1 - after) / (1 - before))
        chances[scores.argmax()] = after
        chances *= math.prod(warning.discount for warning in candidates.warnings) / max(
            1, chances.sum()
        )
        return Proposal(
            candidates.words, chances, choice, tuple(d.reason for d in candidates.warnings)
        )

    def weighed(self, tried: Sequence[Candidates], answers: Sequence[Word]) -> "Calibration":
        """A copy with the weight that ranks the answers best. The present weight is the prior."""
        weights = np.linspace(0, 1, 21)
        fit = -((weights - self.weight) ** 2) / (2 * WEIGHT_DEVIATION**2)
        for candidates, answer in zip(tried, answers, strict=True):
            if answer in candidates.words and candidates.network is not None:
                scores = candidates.blended(weights[:, None])
                fit += scores[:, candidates.words.index(answer)] - np.logaddexp.reduce(scores, 1)
        return replace(self, weight=float(weights[fit.argmax()]))

    def calibrated(self, tried: Sequence[Candidates], answers: Sequence[Word]) -> "Calibration":
        """A copy with the line that fits the answers best, by Newton's method.

        The present line is the prior, so a few words move it only a little.
        """
        odds, right, chosen = np.ones((len(tried), 2)), np.zeros(len(tried)), 0
        for i, (candidates, answer) in enumerate(zip(tried, answers, strict=True)):
            scores = candidates.log_chances(self.weight)
            odds[i, 0], right[i] = (
                _log_odds(scores.max()),
                candidates.words[scores.argmax()] == answer,
            )
            chosen += self.proposal(candidates).word == answer
        line = usual = np.array([self.slope, self.intercept])
        precision = np.diag([SLOPE_DEVIATION**-2, INTERCEPT_DEVIATION**-2])
        for _ in range(12):
            chances = _chance(odds @ line)
            curvature = odds.T * np.maximum(chances * (1 - chances), 0.05) @ odds + precision
            line = line + np.linalg.solve(
                curvature, odds.T @ (right - chances) - precision @ (line - usual)
            )
        slope, intercept = line.round(4).tolist()
        return replace(
            self,
            slope=max(slope, 0.3),
            intercept=intercept,
            tried=len(tried),
            right=chosen,
        )


def usual_weight(corpus: Corpus, for_ancestor: bool) -> float:
    """The Transformer's weight where there are too few words to fit it.

    It counts more for an ancestor, since it knows what ancestors look like, and still more if there
    are many daughters' words to learn from.
    """
    if not for_ancestor:
        return REFLEX_WEIGHT
    sounds = sum(len(form.sounds) for cognates in corpus.informative for form in cognates.forms)
    sizes, weights = zip(*ANCESTOR_WEIGHT_BY_SOUNDS.items(), strict=True)
    return round(float(np.interp(sounds, sizes, weights)), 2)


def validation_words(
    corpus: Corpus,
    sets: Sequence[CognateSet],
    languages: Collection[str],
    without: Collection[str] = (),
    most: int = MAX_WORDS,
) -> list[tuple[Query, Word]]:
    """A fixed sample of attested words, each with the query that predicts it.

    It keeps to a few languages, because each target needs count tables of its own. `corpus` and
    `without` say which languages are no witnesses.
    """
    rng = random.Random(0)
    sizes = Counter(id_ for cognates in sets for id_ in cognates.witnesses)
    known = sorted(id_ for id_ in languages if sizes[id_])
    chosen = sorted(
        sorted(known, key=lambda id_: -(rng.random() ** (1 / sizes[id_])))[:MAX_LANGUAGES]
    )
    words = [(cognates, id_) for cognates in sets for id_ in chosen if id_ in cognates.witnesses]
    hidden = {id_: corpus.circular(id_).union(without) for id_ in chosen}
    words = [(s, id_) for s, id_ in words if s.witnesses.keys() - hidden[id_] - {id_}]
    return [
        (Query(cognates, id_, hidden[id_]), cognates.witnesses[id_].sounds)
        for cognates, id_ in rng.sample(words, min(most, len(words)))
    ]
