"""The paper's feature-scored similarity, as a scorer for LingPy."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fevet.phonology.features import FEATURES, UNKNOWN, Sounds, distances
from fevet.phonology.notation import normalise
from fevet.util.quiet import import_lingpy


class FeatureScorer:
    """`scorer[a, b]` is 1 for equal features, and falls to 0 with their distance.

    A plus against a minus costs 1, and either against "not applicable" costs 2. The sum is
    divided by the largest possible one, 78, or, as in the paper, by the largest between two
    sounds of `vocabulary`. A symbol that is no sound scores 1 with itself, and 0 with others.
    """

    def __init__(
        self, vocabulary: Iterable[str] | None = None, *, clts: str | Path | None = None
    ) -> None:
        self._sounds = Sounds(clts)
        self._scores: dict[tuple[str, str], float] = {}
        self._largest = 2.0 * len(FEATURES)
        if vocabulary is not None:
            vectors = self._sounds.matrix(
                [s for s in set(vocabulary) if self._sounds[s] != UNKNOWN]
            )
            self._largest = float(distances(vectors, vectors).max(initial=1))

    def __getitem__(self, pair: tuple[str, str]) -> float:
        if pair not in self._scores:
            first, second = pair
            if UNKNOWN in (self._sounds[first], self._sounds[second]):
                score = float((normalise(first) or first) == (normalise(second) or second))
            else:
                vectors = self._sounds.matrix(pair)
                score = max(
                    0.0, 1 - float(distances(vectors[:1], vectors[1:])[0, 0]) / self._largest
                )
            self._scores[pair] = score
        return self._scores[pair]

    def align(self, alignments: Any, **keywords: Any) -> None:
        """Run `Alignments.align` with this scorer. It sets the columns `numbers` and `sonars`."""
        tokens2class, segments = import_lingpy().tokens2class, alignments._segments

        def sonority(tokens: Iterable[str]) -> list[int]:
            # LingPy refuses a word in which it knows no sound; the added vowel prevents that.
            return [int(c) for c in tokens2class([*tokens, "a"], "art")[:-1]]

        alignments.add_entries("numbers", segments, list, override=True)
        alignments.add_entries("sonars", segments, sonority, override=True)
        alignments.align(scoredict=self, **keywords)

    def cluster(self, lexstat: Any, **keywords: Any) -> None:
        """Run `LexStat.cluster` on a steeper scale. It sets the column `user_tokens`."""
        lexstat.add_entries("user_tokens", lexstat._segments, list, override=True)
        options = {"threshold": 0.3, "gop": -0.01} | keywords
        lexstat.cluster(method="custom", external_scorer=_Steeper(self), **options)


class _Steeper:
    """Any two sounds share most features, so on the paper's scale all words look like cognates."""

    #: The score falls by 1/SCALE for each unit of cost, down to FLOOR.
    SCALE, FLOOR = 11, 0.35

    def __init__(self, scorer: FeatureScorer) -> None:
        self._scorer = scorer

    def __getitem__(self, pair: tuple[str, str]) -> float:
        cost = (1 - self._scorer[pair]) * self._scorer._largest
        return max(self.FLOOR, 1 - cost / self.SCALE)
