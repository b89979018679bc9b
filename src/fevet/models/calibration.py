"""The ensemble's weight and the correction of its probabilities, fitted to the user's own words."""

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

#: So many words, of at most so many languages, are tried.
_WORDS, _LANGUAGES = 200, 10
#: The standard deviations of the slope, the intercept and the weight among datasets.
_SLOPE, _INTERCEPT, _WEIGHT = 0.15, 0.4, 0.15
#: The usual weight for reflexes, and for ancestors by the number of sounds in the data.
_FOR_REFLEXES, _FOR_ANCESTORS = 0.1, ((20_000, 80_000), (0.2, 0.35))


class Caution(NamedTuple):
    """A warning that goes with a prediction."""

    reason: str
    #: The share of its probability that a word keeps.
    discount: float = 1.0


class Candidates(NamedTuple):
    """The words that may answer a query, with their log-probabilities by each part."""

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
        scores = candidates.log_chances(self.weight)
        chances, top = np.exp(scores), _log_odds(scores.max())
        choice = least_expected_distance(candidates.words, np.exp(scores - scores.max()))
        # The line is for the most probable word. The others give way to it, or fall with it.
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
        """With the weight that ranks the answers best, drawn towards the present one."""
        weights = np.linspace(0, 1, 21)
        fit = -((weights - self.weight) ** 2) / (2 * _WEIGHT**2)
        for candidates, answer in zip(tried, answers, strict=True):
            if answer in candidates.words and candidates.network is not None:
                scores = candidates.blended(weights[:, None])
                fit += scores[:, candidates.words.index(answer)] - np.logaddexp.reduce(scores, 1)
        return replace(self, weight=float(weights[fit.argmax()]))

    def calibrated(self, tried: Sequence[Candidates], answers: Sequence[Word]) -> "Calibration":
        """With the likeliest line, by Newton's method. Few words move it little."""
        odds, right, chosen = np.ones((len(tried), 2)), np.zeros(len(tried)), 0
        for i, (candidates, answer) in enumerate(zip(tried, answers, strict=True)):
            scores = candidates.log_chances(self.weight)
            odds[i, 0], right[i] = (
                _log_odds(scores.max()),
                candidates.words[scores.argmax()] == answer,
            )
            chosen += self.proposal(candidates).word == answer
        line = usual = np.array([self.slope, self.intercept])
        pull = np.diag([_SLOPE**-2, _INTERCEPT**-2])
        for _ in range(12):
            p = _chance(odds @ line)
            curvature = odds.T * np.maximum(p * (1 - p), 0.05) @ odds + pull
            line = line + np.linalg.solve(curvature, odds.T @ (right - p) - pull @ (line - usual))
        slope, intercept = line.round(4).tolist()
        return replace(
            self,
            slope=max(slope, 0.3),
            intercept=intercept,
            tried=len(tried),
            right=chosen,
        )


def usual_weight(corpus: Corpus, for_ancestor: bool) -> float:
    """The Transformer's weight where there are too few words to try it.

    It knows what ancestors look like, and learns more of that from many daughters' words.
    """
    if not for_ancestor:
        return _FOR_REFLEXES
    sounds = sum(len(form.sounds) for cognates in corpus.informative for form in cognates.forms)
    return round(float(np.interp(sounds, *_FOR_ANCESTORS)), 2)


def validation_words(
    corpus: Corpus,
    sets: Sequence[CognateSet],
    languages: Collection[str],
    without: Collection[str] = (),
    most: int = _WORDS,
) -> list[tuple[Query, Word]]:
    """A fixed sample of attested words with their queries. Each language needs its own counts.

    `corpus` and `without` say which languages are no witnesses.
    """
    rng = random.Random(0)
    sizes = Counter(id_ for cognates in sets for id_ in cognates.witnesses)
    known = sorted(id_ for id_ in languages if sizes[id_])
    chosen = sorted(sorted(known, key=lambda id_: -(rng.random() ** (1 / sizes[id_])))[:_LANGUAGES])
    words = [(cognates, id_) for cognates in sets for id_ in chosen if id_ in cognates.witnesses]
    hidden = {id_: corpus.circular(id_).union(without) for id_ in chosen}
    words = [(s, id_) for s, id_ in words if s.witnesses.keys() - hidden[id_] - {id_}]
    return [
        (Query(cognates, id_, hidden[id_]), cognates.witnesses[id_].sounds)
        for cognates, id_ in rng.sample(words, min(most, len(words)))
    ]
