"""From candidates with probabilities to one word, its alternatives and the reasons for doubt."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from fevet.corpus.sets import Word
from fevet.correspondences.candidates import Witnesses
from fevet.correspondences.counts import Correspondences
from fevet.errors import listing

#: The most that a prediction may claim when its input is of a kind that training never showed.
DOUBTFUL = 0.25
#: The same, for a single witness that has told little about the target before.
WEAK = 0.4
UNSUPERVISED = ("unsupervised: no form of this language was seen", DOUBTFUL)
_FEW_SETS, _IRREGULAR, _ODD, _UNSEEN = 20, 0.5, 0.4, 0.5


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
                sounds[edit.src_pos] = other[edit.dest_pos] if edit.tag == "replace" else "-"
        for total, sound in zip(totals, sounds, strict=True):
            total[sound] += share
    return [
        sorted(
            (item for item in total.items() if item[1] >= 0.01 or item[0] == own),
            key=lambda item: -item[1],
        )
        for own, total in zip(word, totals, strict=True)
    ]


def doubts(
    counts: Correspondences, witnesses: Witnesses, unseen: float, oddness: float
) -> list[tuple[str, float]]:
    """Reasons for doubt, each with the highest probability that it allows."""
    lexicon, found = counts.lexicon, []
    new = [[s for s in word if s not in lexicon.index] for word in witnesses.values()]
    if any(new):
        sounds = listing(dict.fromkeys(sound for word in new for sound in word))
        found.append((f"sounds unseen in training: {sounds}", DOUBTFUL if all(new) else 1.0))
    # In little data much is new even in ordinary words, and the ranker knows what that costs.
    if oddness > _ODD:
        beyond = oddness > _ODD + lexicon.novelty
        found.append(("the witnesses look unlike the training words", DOUBTFUL if beyond else 1.0))
    if unseen > _UNSEEN:
        ample = counts.shared[[counts.number(id_) for id_ in witnesses]].mean() >= _FEW_SETS
        found.append(("most of its correspondences were never seen", DOUBTFUL if ample else 1.0))
    if len(witnesses) == 1:
        k = counts.number(next(iter(witnesses)))
        weak = counts.shared[k] < _FEW_SETS or counts.regularity[k] < _IRREGULAR
        found.append(("a single weak witness", WEAK) if weak else ("a single witness", 1.0))
    return found
