"""Predictions beside their answers, and the tables that sum them up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Word
from fevet.report.tables import Table
from fevet.tasks.evaluate.metrics import Scores, mean, score

_BINS = 10


@dataclass(frozen=True)
class Outcome:
    """A predicted word beside the attested one, which is called `gold`."""

    set_id: str
    language: str
    predicted: Word
    gold: Word
    probability: float | None = None
    alternatives: tuple[Word, ...] = ()
    #: Error rates are computed within each family, and then averaged.
    family: str = ""

    @classmethod
    def of(cls, prediction: Prediction, gold: Word, family: str = "") -> "Outcome":
        alternatives = tuple(other.sounds for other in prediction.alternatives)
        return cls(
            prediction.cognateset_id,
            prediction.language,
            prediction.sounds,
            gold,
            prediction.probability,
            alternatives,
            family,
        )

    @property
    def right(self) -> bool:
        return self.predicted == self.gold


def by_language(outcomes: Sequence[Outcome]) -> dict[str, Scores]:
    pairs = defaultdict(list)
    for outcome in outcomes:
        pairs[outcome.language].append((outcome.predicted, outcome.gold))
    return {language: score(pairs[language]) for language in sorted(pairs)}


def word_counts(outcomes: Sequence[Outcome]) -> Counter[str]:
    """How many words of each language were tested."""
    return Counter(outcome.language for outcome in outcomes)


def overall(outcomes: Sequence[Outcome]) -> Scores:
    """The mean over languages."""
    return mean(by_language(outcomes).values())


def score_table(outcomes: Sequence[Outcome]) -> Table:
    scores, words = by_language(outcomes), word_counts(outcomes)
    rows = [(language, *values, words[language]) for language, values in scores.items()]
    return Table(
        "scores",
        "Scores by language, and their mean, in which each language counts once",
        ("Language", *Scores._fields, "Words"),
        [*rows, ("mean", *mean(scores.values()), None)],
    )


def _bins(outcomes: Sequence[Outcome]) -> dict[int, list[tuple[float, bool]]]:
    bins = defaultdict(list)
    for outcome in outcomes:
        if (p := outcome.probability) is not None:
            bins[min(int(p * _BINS), _BINS - 1)].append((p, outcome.right))
    return dict(sorted(bins.items()))


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The expected calibration error, over ten bins of equal width."""
    bins = _bins(outcomes).values()
    return sum(abs(sum(p - right for p, right in items)) for items in bins) / sum(map(len, bins))


def top_five(outcomes: Sequence[Outcome]) -> float:
    return fmean(o.gold in (o.predicted, *o.alternatives[:4]) for o in outcomes)


class Band(NamedTuple):
    """The predictions whose probability lies in one tenth of the scale."""

    probability: str
    words: int
    claimed: float
    right: float
    right_from_here_up: float


def bands(outcomes: Sequence[Outcome]) -> list[Band]:
    bins = _bins(outcomes)
    return [
        Band(
            f"{i / _BINS:.1f} to {(i + 1) / _BINS:.1f}",
            len(items),
            fmean(p for p, _ in items),
            fmean(right for _, right in items),
            fmean(right for j, above in bins.items() if j >= i for _, right in above),
        )
        for i, items in bins.items()
    ]


def calibration_tables(outcomes: Sequence[Outcome]) -> list[Table]:
    """The tables on probabilities. There are none if the predictions have no probabilities."""
    if not (rows := bands(outcomes)):
        return []
    summary = (
        len(outcomes),
        calibration_error(outcomes),
        fmean(o.right for o in outcomes),
        top_five(outcomes),
    )
    return [
        Table(
            "confidence",
            "Accuracy at each confidence",
            ("Probability", "Words", "Claimed", "Right", "Right from here up"),
            rows,
        ),
        Table(
            "calibration",
            "Calibration and top-5 accuracy",
            ("Words", "Calibration error", "Exact", "Top 5"),
            [summary],
        ),
    ]
