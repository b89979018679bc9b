"""The similarity of two sounds by their features, as a scorer for LingPy."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from fevet.errors import FevetError
from fevet.phonology.features import FEATURES, UNKNOWN, Sounds, distances
from fevet.phonology.notation import BOUNDARIES, normalise
from fevet.phonology.odds import TONE_WITH_SEGMENT, log_odds
from fevet.util.quiet import import_lingpy

#: LingPy's gap costs suit scores of about -10 to 10, so log-odds are stretched and raised by these.
SLOPE, OFFSET = 3.0, 2.0
#: `cluster` multiplies its threshold by this, so that its default, 0.3, is the best one.
THRESHOLD_FACTOR = 1.6


class FeatureScorer:
    """`scorer[a, b]` is high for sounds that often correspond in cognates, and negative for others.

    >>> scorer = FeatureScorer()
    >>> scorer["p", "p"] > scorer["p", "f"] > scorer["p", "l"] > scorer["p", "a"]
    True

    With `scale="paper"` it is the paper's similarity, which is 1 for equal features and falls to 0
    with their distance. A plus against a minus costs 1, and either against "not applicable" costs
    2. The sum is divided by the largest possible one, 78. A `vocabulary` also selects that scale,
    and then the sum is divided by the largest between two of its sounds, as in the paper.

    >>> FeatureScorer(["p", "b", "t"])["b", "t"]
    0.0
    """

    def __init__(
        self,
        vocabulary: Iterable[str] | None = None,
        *,
        clts: str | Path | None = None,
        scale: Literal["lingpy", "paper"] | None = None,
    ) -> None:
        if scale not in (None, "lingpy", "paper"):
            raise FevetError(f"There is no scale '{scale}'. Choose 'lingpy' or 'paper'.")
        if scale == "lingpy" and vocabulary is not None:
            raise FevetError("Only the scale 'paper' depends on a vocabulary. Leave it out.")
        self._on_papers_scale = scale == "paper" or vocabulary is not None
        self._sounds = Sounds(clts)
        self._odds = _LogOdds(self._sounds)
        self._similarities: dict[tuple[str, str], float] = {}
        self._largest_distance = 2.0 * len(FEATURES)
        if vocabulary is not None:
            known = [sound for sound in set(vocabulary) if self._sounds[sound] != UNKNOWN]
            vectors = self._sounds.matrix(known)
            self._largest_distance = float(distances(vectors, vectors).max(initial=1))

    def __getitem__(self, pair: tuple[str, str]) -> float:
        if not self._on_papers_scale:
            return SLOPE * self._odds[pair] + OFFSET
        if pair not in self._similarities:
            self._similarities[pair] = self._similarity(*pair)
        return self._similarities[pair]

    def _similarity(self, first: str, second: str) -> float:
        """The paper's score. A symbol that is no sound scores 1 with itself, and 0 with others."""
        if UNKNOWN in (self._sounds[first], self._sounds[second]):
            return float((normalise(first) or first) == (normalise(second) or second))
        distance = distances(self._sounds.matrix([first]), self._sounds.matrix([second]))[0, 0]
        return max(0.0, 1 - float(distance) / self._largest_distance)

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
        """Run `LexStat.cluster` by log-odds, on either scale. It sets the column `user_tokens`."""
        lexstat.add_entries("user_tokens", lexstat._segments, list, override=True)
        options = {"threshold": 0.3, "gop": -0.5} | keywords
        options["threshold"] *= THRESHOLD_FACTOR
        lexstat.cluster(method="custom", external_scorer=self._odds, **options)


class _LogOdds:
    """The log-odds of two of LingPy's tokens. Each scores above 0 with itself, as LingPy needs."""

    #: A boundary matches only a boundary, and says little about the words.
    TWO_BOUNDARIES = 0.1

    def __init__(self, sounds: Sounds) -> None:
        self._sounds = sounds
        self._scores: dict[tuple[str, str], float] = {}

    def __getitem__(self, pair: tuple[str, str]) -> float:
        if pair not in self._scores:
            self._scores[pair] = self._score(pair)
        return self._scores[pair]

    def _score(self, pair: tuple[str, str]) -> float:
        sounds = sorted(normalise(token) or token.rpartition("/")[2] for token in pair)
        boundaries = sum(sound in set(BOUNDARIES) for sound in sounds)
        if boundaries:
            return self.TWO_BOUNDARIES if boundaries == 2 else TONE_WITH_SEGMENT
        return float(log_odds(sounds, self._sounds.matrix(sounds))[0, 1])
