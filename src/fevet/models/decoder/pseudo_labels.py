"""Stand-ins for the forms of an ancestor that has none: a vote of its daughters on each sound."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Form
from fevet.corpus.tree import Tree
from fevet.phonology.distance import least_expected_distance, sound_shares
from fevet.phonology.notation import GAP, Word

#: Languages are compared in pairs, so in each set only so many are.
_COMPARED = 24


def independence(sets: Sequence[CognateSet]) -> dict[str, float]:
    """Each language's vote: one, shared with those that are close to it for this family."""
    apart: dict[tuple[str, str], float] = defaultdict(float)
    shared: Counter[tuple[str, str]] = Counter()
    for number, cognates in enumerate(sets):
        forms = sorted(cognates.witnesses.values(), key=lambda form: form.language)
        if len(forms) > _COMPARED:
            chosen = np.random.default_rng(number).permutation(len(forms))[:_COMPARED]
            forms = [forms[i] for i in sorted(chosen)]
        for a, b in combinations(forms, 2):
            apart[a.language, b.language] += Levenshtein.normalized_distance(a.sounds, b.sounds)
            shared[a.language, b.language] += 1
    farthest = {id_: 0.01 for cognates in sets for id_ in cognates.witnesses}
    for pair, times in shared.items():
        for id_ in pair:
            farthest[id_] = max(farthest[id_], apart[pair] / times)
    far, company = fmean(farthest.values()), dict.fromkeys(farthest, 1.0)
    for pair, times in shared.items():
        for id_ in pair:
            company[id_] += max(0.0, 1 - (apart[pair] / far + 1) / (times + 1)) ** 4
    return {id_: 1 / others for id_, others in company.items()}


def vote(words: Sequence[Word], votes: np.ndarray) -> Word:
    """The most typical word, with each sound put to a vote of all."""
    votes = votes / votes.sum()
    typical = words[least_expected_distance(words, votes)]
    winners = (options[0][0] for options in sound_shares(typical, words, votes))
    return tuple(sound for sound in winners if sound != GAP) or typical


def with_pseudo_labels(
    sets: Sequence[CognateSet],
    ancestor: str,
    tree: Tree | None = None,
    hidden: Collection[str] = (),
) -> list[CognateSet]:
    """The branches vote equally. Without a tree, likeness tells which languages form one."""
    if tree and tree.descendants(ancestor):
        votes = tree.weights(ancestor, {id_ for cognates in sets for id_ in cognates.witnesses})
    else:
        votes = independence(sets)
    pseudo_labelled = []
    for cognates in sets:
        forms = [cognates.witnesses[id_] for id_ in sorted(cognates.witnesses)]
        voters = [form for form in forms if form.language not in hidden] or forms
        word = vote([f.sounds for f in voters], np.array([votes[f.language] for f in voters]))
        pseudo_labelled.append(replace(cognates, forms=(*forms, Form("", ancestor, word))))
    return pseudo_labelled
