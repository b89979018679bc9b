"""How far words are from each other, and what several weighted words have in common."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from fevet.phonology.notation import GAP, Word


def distances_between(words: Sequence[Word], others: Sequence[Word]) -> np.ndarray:
    """The normalised edit distances: [words, others]."""
    return cdist(words, others, scorer=Levenshtein.normalized_distance)


def least_expected_distance(words: Sequence[Word], shares: np.ndarray) -> int:
    """The candidate that is nearest to the right word on average."""
    return int((distances_between(words, words) @ shares).argmin())


def sound_shares(
    word: Word, words: Sequence[Word], shares: np.ndarray
) -> list[list[tuple[str, float]]]:
    """For each sound of `word`: what the candidates have there, by their total share."""
    totals: list[dict[str, float]] = [defaultdict(float) for _ in word]
    for other, share in zip(words, shares.tolist(), strict=True):
        sounds = list(word)
        for edit in Levenshtein.editops(word, other):
            if edit.tag != "insert":
                sounds[edit.src_pos] = other[edit.dest_pos] if edit.tag == "replace" else GAP
        for total, sound in zip(totals, sounds, strict=True):
            total[sound] += share
    return [
        sorted(
            (item for item in total.items() if item[1] >= 0.01 or item[0] == own),
            key=lambda item: -item[1],
        )
        for own, total in zip(word, totals, strict=True)
    ]
