"""Common sound changes, and the environments in which they happen.

They come from `data/changes.tsv`, which is a model-written list.
"""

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

#: A listed change also counts for similar sounds, by exp(-this × their distance in features).
SIMILARITY_DECAY = 0.9
#: Each environment as a test of the traits of the sounds before and after. A word's edge has none.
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
    """A group of similar changes that tend to occur together. An outcome of "-" is a loss."""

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
    """How readily the row's sound becomes the column's, or is lost: [places, sounds, sounds]."""
    listed = [(change, *pair) for change in common_changes() for pair in change.pairs]

    def likeness(sounds: list[str]) -> np.ndarray:
        near = np.exp(-SIMILARITY_DECAY * distances(lexicon.vectors, features.matrix(sounds)))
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
    """Whether a sound with these neighbours is in each of the `PLACES`: [columns, places]."""
    sound_traits = [traits(*sound) for sound in zip(lexicon.sounds, lexicon.vectors, strict=True)]
    sound_traits[EDGE] = frozenset()
    pairs, which = np.unique(left * len(sound_traits) + right, return_inverse=True)
    sides = (divmod(pair, len(sound_traits)) for pair in pairs.tolist())
    tests = [[test(sound_traits[a], sound_traits[b]) for test in PLACES.values()] for a, b in sides]
    return np.array(tests, np.float32)[which]
