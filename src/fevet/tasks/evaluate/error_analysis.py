"""The paper's error analysis: its Tables 5 and 6 and its Figure 5."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import TypeVar

import numpy as np

from fevet.phonology.features import CONSONANT, FEATURES, TONE, VOWEL, Sounds, classes
from fevet.phonology.notation import GAP
from fevet.phonology.scorer import FeatureScorer
from fevet.report.tables import Table
from fevet.tasks.evaluate.outcomes import Outcome
from fevet.util.quiet import import_lingpy

CATEGORIES = (
    "Deletion",
    "Insertion",
    "Tones",
    "Both vowels or glides",
    "Both consonants",
    "Vowel or glide and consonant",
    "Diphthongs",
    "Other",
)
#: Aligned sounds that differ in more features than this are taken for alignment artefacts.
MAX_FEATURE_DIFFERENCES = 10
ROWS_SHOWN = 15
_SIGNS = {1: "+", -1: "-", 0: "NA"}
Category = TypeVar("Category", bound=Hashable)


class ErrorAnalysis:
    """Aligns each wrong prediction with its answer, and counts the sounds that differ."""

    def __init__(self, outcomes: Sequence[Outcome], clts: str | Path | None = None) -> None:
        self.outcomes, self._sounds = outcomes, Sounds(clts)
        nw_align = import_lingpy().nw_align
        scorer = FeatureScorer(
            {s for outcome in outcomes for s in (*outcome.gold, *outcome.predicted)}, clts=clts
        )
        #: By family, how often a gold sound (first) was given as another.
        self._errors: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for outcome in outcomes:
            if not outcome.right and outcome.gold and outcome.predicted:
                gold, predicted, _ = nw_align(
                    list(outcome.gold), list(outcome.predicted), scorer=scorer
                )
                self._errors[outcome.family].update(
                    pair
                    for pair in zip(gold, predicted, strict=True)
                    if pair[0] != pair[1]
                    and len(self._differences(*pair)) <= MAX_FEATURE_DIFFERENCES
                )

    def _differences(self, gold: str, predicted: str) -> list[tuple[str, str, str]]:
        if GAP in (gold, predicted):
            return []
        values = zip(FEATURES, self._sounds[gold], self._sounds[predicted], strict=True)
        return [(name, _SIGNS[a], _SIGNS[b]) for name, a, b in values if a != b]

    def _category(self, gold: str, predicted: str) -> str:
        if GAP in (gold, predicted):
            return CATEGORIES[gold == GAP]
        vectors = self._sounds.matrix([gold, predicted])
        kinds = classes(vectors)

        def has(feature: str, value: int) -> np.ndarray:
            return vectors[:, FEATURES.index(feature)] == value

        vocalic = (kinds == VOWEL) | (has("cons", -1) & has("son", 1))
        consonantal = (kinds == CONSONANT) & ~vocalic
        tests = (
            (kinds == TONE).all(),
            vocalic.all() and has("closing", 0).all(),
            consonantal.all(),
            vocalic.any() and consonantal.any(),
            vocalic.all(),
            True,
        )
        return CATEGORIES[2 + tests.index(True)]

    def _shares(self, kinds: Callable[[str, str], Iterable[Category]]) -> dict[Category, float]:
        """The share of each kind of error. `kinds` gives the kinds that a pair of sounds shows.

        Shares are computed within each family and then averaged, so that no large family decides
        them.
        """
        total: dict[Category, float] = defaultdict(float)
        for errors in self._errors.values():
            counts: Counter[Category] = Counter()
            for pair, count in errors.items():
                counts.update(dict.fromkeys(kinds(*pair), count))
            size = counts.total()
            for kind, count in counts.items():
                total[kind] += count / size
        everything = sum(total.values())
        return {kind: total[kind] / everything for kind in sorted(total, key=lambda k: -total[k])}

    def tables(self) -> list[Table]:
        categories = self._shares(lambda *pair: [self._category(*pair)])
        sounds, features = self._shares(lambda *pair: [pair]), self._shares(self._differences)
        return [
            Table(
                "error-categories",
                "Errors by category",
                ("Category", "Share"),
                [(name, categories.get(name, 0.0)) for name in CATEGORIES],
            ),
            Table(
                "sound-errors",
                "The commonest sound errors",
                ("Gold", "Prediction", "Share"),
                [(*pair, share) for pair, share in sounds.items()][:ROWS_SHOWN],
            ),
            Table(
                "feature-errors",
                "The commonest feature errors",
                ("Feature", "Gold", "Prediction", "Share"),
                [(*error, share) for error, share in features.items()][:ROWS_SHOWN],
            ),
        ]

    def co_occurrence(self) -> np.ndarray:
        """How often each two features were wrong in the same sound, as shares: [39, 39]."""
        shares = self._shares(
            lambda *pair: combinations((name for name, _, _ in self._differences(*pair)), 2)
        )
        matrix = np.zeros((len(FEATURES), len(FEATURES)))
        for (first, second), share in shares.items():
            matrix[FEATURES.index(first), FEATURES.index(second)] = share
        return matrix + matrix.T
