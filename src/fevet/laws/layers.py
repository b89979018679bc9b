"""Finding layers of the vocabulary, such as loans beside inherited words.

A layer shows itself when the same words are exceptions to several laws. A mixture of two layers is
fitted by EM, each with its own chances for a sound's reflexes, and each word is left out of its own
counts. The second layer is accepted only if it explains the words clearly better than one layer
does.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np

from fevet.corpus.sets import Word
from fevet.laws.applying import Step
from fevet.laws.reflexes import WordPair, found, reconciled, text_of
from fevet.laws.rules import Rule
from fevet.phonology.classes import Inventory

#: A layer's counts are smoothed towards those of all words, which weigh as this many cases.
POOLED_WEIGHT = 2.0
RANDOM_STARTS = 3
EM_ROUNDS = 40
#: A reflex is typical of a layer if it has this many cases, and is this many times commoner there.
MIN_CASES = 5
MIN_CONTRAST = 3
#: An outcome with less than this share of the cases is an accident, and shows no layer.
MIN_OUTCOME_SHARE = 0.03
#: In a long word, irregular last sounds are ignored, since an ending may have been replaced.
MIN_LONG_WORD = 6
ENDING_LENGTH = 2
#: The sounds of one law are counted together, except for each that has this many cases.
MIN_CASES_TO_SEPARATE = 60
#: The labels of a sound that follows its law, and of one that stays as it was instead.
_AS_THE_LAW, _STAYS = "law", "stays"


class _Thresholds(NamedTuple):
    """What a second layer must show."""

    #: The logarithm of a likelihood ratio.
    gain: float
    #: By how many standard errors different sounds, apart in the word, agree on its layer.
    agreement: float
    #: The agreement must be this much higher for each difference, since those were picked for
    #: agreeing.
    per_difference: float


#: Less is asked of a layer whose words simply escape the laws, as loans do. Other differences may
#: come from a condition that the search missed.
_FOR_ESCAPES, _FOR_OTHERS = _Thresholds(5.0, 1.0, 0.15), _Thresholds(10.0, 1.8, 0.3)


class Site(NamedTuple):
    """One step of one word's derivation."""

    word: int
    step: Step
    source: Word
    found: Word
    #: The key is the step's law, or for an unchanged sound the sound and the kinds of its
    #: neighbours. The label says what became of it.
    key: Hashable
    label: Hashable


class Difference(NamedTuple):
    """A key under which the layers differ.

    For each layer, `labels` has its commonest label, that label's count, and the layer's total.
    """

    key: Hashable
    labels: tuple[tuple[Hashable, int, int], ...]


class Layering(NamedTuple):
    #: [words, 2]: the probability of each layer. The larger layer is first.
    chances: np.ndarray
    #: [words, 2]: whether a word could be of a layer, by its own sounds alone.
    fits: np.ndarray
    differences: Sequence[Difference]
    sites: Sequence[Site]


def _sites(word: int, pair: WordPair, steps: Sequence[Step], kinds: str) -> Iterator[Site]:
    """A word's steps as sites.

    A stretch of irregular sounds counts once. It does not count if all of it is lost, as an affix
    may be.
    """
    reflex, odd = reconciled(pair.reflex, steps), False
    results = [found(reflex, step) for step in steps]
    for i, (step, result) in enumerate(zip(steps, results, strict=True)):
        source, after_odd = pair.word[step.start : step.end], odd
        label: Hashable = source, result
        if result == step.outcome:
            label = _AS_THE_LAW
        elif result == source:
            label = _STAYS
        odd = not isinstance(label, str)
        dropped = odd and not result and results[max(i - 1, 0) : i + 2].count(()) > 1
        ending = len(pair.word) >= MIN_LONG_WORD and step.end > len(pair.word) - ENDING_LENGTH
        if not (odd and after_odd or dropped or ending and odd or step.start in pair.skipped):
            around = kinds[step.start], kinds[step.end + 1]
            if kinds[step.start + 1] == "V":
                around = "", "#" * (around[1] == "#")
            key = step.rule if source != step.outcome else (source, *around)
            yield Site(word, step, source, result, key, label)


def _numbered(keys: Iterator[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


class _Mixture:
    """The mixture of two layers, fitted to the sites of some words."""

    def __init__(self, sites: Sequence[Site], words: int) -> None:
        self.word, self._words = np.array([x.word for x in sites]), words
        self._showing = np.unique(self.word)
        self.key = _numbered(x.key for x in sites)
        self.cell = _numbered((x.key, x.label) for x in sites)
        cells, keys = (np.bincount(x)[x] - 1 for x in (self.cell, self.key))
        self._pooled = (cells + 0.1) / (keys + 1)
        self._plain = np.bincount(self.word, np.log(self._pooled), words)

    def _likelihoods(self, shares: np.ndarray) -> np.ndarray:
        """Each word's likelihood in a layer, relative to its likelihood without layers.

        `shares` says how far each word belongs to that layer.
        """
        weights = shares[self.word]
        cells, keys = (np.bincount(x, weights).take(x) - weights for x in (self.cell, self.key))
        chances = (cells + POOLED_WEIGHT * self._pooled) / (keys + POOLED_WEIGHT)
        return np.exp(np.bincount(self.word, np.log(chances), self._words) - self._plain)

    def fitted(self, seed: int) -> tuple[float, np.ndarray, np.ndarray]:
        """The gain, and each word's probability and likelihood in each layer."""
        chances = np.random.default_rng(seed).dirichlet([0.3, 0.3], self._words)
        for _ in range(EM_ROUNDS):
            likelihoods = np.stack([self._likelihoods(shares) for shares in chances.T], 1)
            joint = likelihoods * chances[self._showing].mean(0)
            chances = joint / joint.sum(1, keepdims=True)
        order = np.argsort(-chances.sum(0))
        return float(np.log(joint.sum(1)).sum()), chances[:, order], likelihoods[:, order]


def _differences(sites: Sequence[Site], layer: np.ndarray) -> Iterator[Difference]:
    seen: dict[Hashable, list[Counter[Hashable]]] = defaultdict(lambda: [Counter(), Counter()])
    layers = layer.tolist()
    for (key, side, label), count in Counter(
        (site.key, layers[site.word], site.label) for site in sites
    ).items():
        seen[key][side][label] = count
    for key, (a, b) in seen.items():
        for (one, m), (other, n) in zip(a.most_common(1), b.most_common(1), strict=False):
            distinct = m * b.total() >= MIN_CONTRAST * b[one] * a.total()
            distinct &= n * a.total() >= MIN_CONTRAST * a[other] * b.total()
            if distinct and min(m, n) >= MIN_CASES and 2 * m > a.total() and 2 * n > b.total():
                yield Difference(key, ((one, m, a.total()), (other, n, b.total())))


def _agreement(all_sites: Sequence[Site], differences: Sequence[Difference]) -> float:
    """How far the outcomes of different laws in one word go together, in standard errors."""
    sides = {
        (x.key, label): side - x.labels[1][1] / (x.labels[0][1] + x.labels[1][1])
        for x in differences
        for side, (label, _, _) in enumerate(x.labels)
    }
    words = groupby((x for x in all_sites if (x.key, x.label) in sides), lambda x: x.word)
    products = [
        sum(
            sides[a.key, a.label] * sides[b.key, b.label]
            for a, b in combinations(sites, 2)
            if b.step.start > a.step.end and a.key != b.key and a.source != b.source
        )
        for _, sites in words
    ]
    return sum(products) / (float(np.linalg.norm(products)) + 1e-9)


def layering(
    pairs: Sequence[WordPair], rules: Sequence[Rule], inventory: Inventory
) -> Layering | None:
    """Two layers, if the words have them. `rules` are those of all words together, if known."""
    firsts: dict[tuple[Word, tuple[Word, ...]], int] = {}
    first = np.array([firsts.setdefault(pair[:2], i) for i, pair in enumerate(pairs)], int)
    kinds = {sound: inventory.kind(sound) for sound in inventory.sounds}
    steps = text_of(pairs, inventory).derive(rules)
    sites: list[Site] = []
    for i in firsts.values():
        shape = "".join(kinds[sound] for sound in pairs[i].word)
        sites += _sites(i, pairs[i], steps[i], f"#{shape}##")
    sizes = Counter((x.key, x.source) for x in sites)
    sites = [
        x._replace(key=(x.key, x.source)) if sizes[x.key, x.source] >= MIN_CASES_TO_SEPARATE else x
        for x in sites
    ]
    totals, counts = Counter(x.key for x in sites), Counter((x.key, x.label) for x in sites)
    common = {
        (key, label)
        for (key, label), count in counts.items()
        if count >= max(MIN_CASES, MIN_OUTCOME_SHARE * totals[key])
    }
    rivals = Counter(key for key, _ in common)
    # Only a key with several common labels can tell layers apart.
    telling = [x for x in sites if (x.key, x.label) in common and rivals[x.key] > 1]
    if not telling:
        return None
    fits = sorted(
        map(_Mixture(telling, len(pairs)).fitted, range(RANDOM_STARTS)), key=lambda x: -x[0]
    )
    for gain, chances, likelihoods in fits:
        differences = list(_differences(telling, chances.argmax(1)))
        sides = zip(*(x.labels for x in differences), strict=True)
        escapes = any(all(label == _STAYS for label, _, _ in side) for side in sides)
        thresholds = _FOR_ESCAPES if escapes else _FOR_OTHERS
        agreement = thresholds.agreement + thresholds.per_difference * len(differences)
        if gain >= thresholds.gain and _agreement(telling, differences) >= agreement:
            possible = 2 * likelihoods >= likelihoods.max(1, keepdims=True)
            return Layering(chances[first], possible[first], differences, telling)
    return None
