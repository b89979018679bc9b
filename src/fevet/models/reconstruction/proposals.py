"""From the network's chances, and the proto-forms that the data has, to each pattern's sound."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from fevet.corpus.sets import Word
from fevet.models.reconstruction.inputs import Candidates

#: The sounds that a pattern may go back to, with their probabilities, the likeliest first.
Chances = dict[Word, float]
#: The network counts for so many of the linguist's proto-forms.
_NETWORK = 2.0
#: Another pattern with the same proposal counts so much against the network, for conventions.
_CONVENTION = 1.0
#: Where a word's shape has overruled the odds of its columns, the runner-up gets this share of
#: the proposal's chance.
_MAX_RUNNER_UP = 0.9
#: A smaller chance that a pattern has no sound is not listed.
_NEGLIGIBLE = 0.02


def ranked(chances: Mapping[Word, float]) -> Chances:
    return dict(sorted(chances.items(), key=lambda item: (-round(item[1], 5), item[0])))


def by_network(candidates: Candidates, scores: np.ndarray, sounds: Sequence[str]) -> list[Chances]:
    """Each pattern's sounds, if it has one. The rest of the probability is for unlisted ones."""
    rows = zip(candidates.sounds.tolist(), np.exp(scores).tolist(), candidates.present, strict=True)
    return [
        ranked({(sounds[x],): chance for x, chance, present in zip(*row, strict=False) if present})
        for row in rows
    ]


def first(chances: Chances) -> Word:
    return next(iter(chances))


def with_span(sounds: Chances, inside: bool, inherited: float) -> Chances:
    """Add the chance of no sound, which leads unless the pattern is `inside` its sets' spans.

    `inherited` is the mean probability that its columns go back to the ancestor.
    """
    best = sounds[first(sounds)]
    if inside and inherited > 1 - _NEGLIGIBLE:
        return sounds
    if inside:
        inherited = max(inherited, 1 / (1 + _MAX_RUNNER_UP * best))
    else:
        inherited = min(inherited, _MAX_RUNNER_UP / (_MAX_RUNNER_UP + best))
    return ranked(
        {word: inherited * chance for word, chance in sounds.items()} | {(): 1 - inherited}
    )


def with_conventions(chances: Sequence[Chances], known: Sequence[Counter[Word]]) -> list[Chances]:
    """A linguist who writes *o where fevet proposes *u in one pattern may do so in the others."""
    written: dict[Word, dict[int, dict[Word, float]]] = defaultdict(dict)
    for pattern, (own, seen) in enumerate(zip(chances, known, strict=True)):
        if seen and first(own):
            written[first(own)][pattern] = {x: n / (seen.total() + 1) for x, n in seen.items()}
    found = []
    for pattern, own in enumerate(chances):
        mixed, total = Counter(own), 1.0
        for other, shares in written[first(own)].items():
            if other != pattern:
                mixed.update({word: _CONVENTION * share for word, share in shares.items()})
                total += _CONVENTION * sum(shares.values())
        found.append(ranked({word: value / total for word, value in mixed.items()}))
    return found


def with_known(chances: Chances, known: Counter[Word]) -> Chances:
    total = known.total() + _NETWORK
    words = dict.fromkeys([*chances, *known])
    return ranked({x: (known[x] + _NETWORK * chances.get(x, 0)) / total for x in words})
