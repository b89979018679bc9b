"""Stand-ins for the forms of an ancestor that has none: a vote of its daughters on each sound."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Form
from fevet.phonology.distance import least_expected_distance, sound_shares
from fevet.phonology.notation import GAP, Word

#: Languages are compared in pairs, so in each set only so many are.
_COMPARED = 24


def independence(sets: Sequence[CognateSet]) -> dict[str, float]:
    """Each language's vote: one, shared with the languages whose words are nearly the same."""
    likeness: dict[tuple[str, str], float] = defaultdict(float)
    shared: Counter[tuple[str, str]] = Counter()
    for number, cognates in enumerate(sets):
        forms = sorted(cognates.witnesses.values(), key=lambda form: form.language)
        if len(forms) > _COMPARED:
            chosen = np.random.default_rng(number).permutation(len(forms))[:_COMPARED]
            forms = [forms[i] for i in sorted(chosen)]
        for a, b in combinations(forms, 2):
            likeness[a.language, b.language] += Levenshtein.normalized_similarity(
                a.sounds, b.sounds
            )
            shared[a.language, b.language] += 1
    usual = sum(likeness.values()) / max(shared.total(), 1)
    company = {id_: 1.0 for cognates in sets for id_ in cognates.witnesses}
    floor = min(usual, 0.5)
    for pair, times in shared.items():
        close = max(0.0, ((likeness[pair] + floor) / (times + 1) - floor) / (1 - floor))
        for id_ in pair:
            company[id_] += close**2
    return {id_: 1 / others for id_, others in company.items()}


def vote(words: Sequence[Word], votes: np.ndarray) -> Word:
    """The most typical word, with each sound put to a vote of all."""
    votes = votes / votes.sum()
    typical = words[least_expected_distance(words, votes)]
    winners = (options[0][0] for options in sound_shares(typical, words, votes))
    return tuple(sound for sound in winners if sound != GAP) or typical


def with_guesses(
    sets: Sequence[CognateSet], ancestor: str, votes: Mapping[str, float] | None = None
) -> list[CognateSet]:
    votes = votes or independence(sets)
    guessed = []
    for cognates in sets:
        forms = [cognates.witnesses[id_] for id_ in sorted(cognates.witnesses)]
        word = vote([f.sounds for f in forms], np.array([votes[f.language] for f in forms]))
        guessed.append(replace(cognates, forms=(*forms, Form("", ancestor, word))))
    return guessed
