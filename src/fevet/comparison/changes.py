"""Which way sounds tend to change, and where. `data/changes.tsv` is a model-written list."""

import csv
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP, Lexicon
from fevet.phonology import notation
from fevet.phonology.classes import Traits, traits
from fevet.phonology.features import Sounds, distances

#: A sound counts for a listed one by exp(-this × their distance in features).
_FALL = 0.9
#: The places of a change, as tests of the traits before and after it. A word's edge has none.
PLACES: dict[str, Callable[[Traits, Traits], bool]] = {
    "anywhere": lambda left, right: True,
    "initial": lambda left, right: not left,
    "final": lambda left, right: not right or "T" in right,
    "coda": lambda left, right: bool(left) and "V" not in right,
    "intervocalic": lambda left, right: "V" in left and "V" in right,
    "before-consonant": lambda left, right: "C" in right,
    "before-vowel": lambda left, right: "V" in right,
    "before-front": lambda left, right: {"V", "front"} <= right and "lo" not in right,
    "before-high-front": lambda left, right: {"V", "front", "hi"} <= right,
    "before-round": lambda left, right: {"V", "round"} <= right,
    "after-nasal": lambda left, right: "nas" in left,
    "by-nasal": lambda left, right: "nas" in left or "nas" in right,
}


class Change(NamedTuple):
    """Like changes that tend to go together. An outcome of "-" is a loss."""

    weight: int
    pairs: tuple[tuple[str, str], ...]
    places: tuple[str, ...]


@cache
def common_changes() -> list[Change]:
    def pair(text: str) -> tuple[str, str]:
        source, outcome = (notation.normalise(x) or notation.GAP for x in text.split(">"))
        return source, outcome

    with (files("fevet") / "data" / "changes.tsv").open(encoding="utf-8") as file:
        return [
            Change(
                int(row["Weight"]),
                tuple(map(pair, row["Changes"].split())),
                tuple(row["Places"].split()),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


def ease(lexicon: Lexicon, features: Sounds) -> np.ndarray:
    """[places, sounds, sounds]: how readily the row's sound becomes the column's, or is lost."""
    listed = [(change, *pair) for change in common_changes() for pair in change.pairs]

    def likeness(sounds: list[str]) -> np.ndarray:
        near = np.exp(-_FALL * distances(lexicon.vectors, features.matrix(sounds)))
        lost = np.equal(sounds, notation.GAP)
        near[:, lost], near[: EDGE + 1], near[GAP, lost] = 0, 0, 1
        return near

    sources, outcomes = likeness([x for _, x, _ in listed]), likeness([x for _, _, x in listed])
    weights = np.array(
        [
            [x.weight / len(x.places) * (place in x.places) for x, _, _ in listed]
            for place in PLACES
        ],
        np.float32,
    )
    return sources * weights[:, None] @ outcomes.T


def places_of(lexicon: Lexicon, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """[columns, places]: whether a sound with these neighbours stands in each place."""
    own = [traits(*sound) for sound in zip(lexicon.sounds, lexicon.vectors, strict=True)]
    own[EDGE] = frozenset()
    pairs, which = np.unique(left * len(own) + right, return_inverse=True)
    sides = (divmod(pair, len(own)) for pair in pairs.tolist())
    tests = [[test(own[a], own[b]) for test in PLACES.values()] for a, b in sides]
    return np.array(tests, np.float32)[which]
