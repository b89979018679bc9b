"""Layers of the vocabulary: where the exceptions to several laws are the same words.

Each layer has its own chances for the reflexes of a sound in a context. They are fitted by EM, with
each word left out of its own counts. A second layer must pay for itself, as a condition does.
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

#: The layers' own counts outweigh those of all words from so many cases on.
_POOLED = 2.0
_STARTS, _ROUNDS = 3, 40
#: A layer has its own reflex if that has so many cases, and is so many times commoner in it.
_CASES, _CONTRAST = 5, 3
#: An outcome with less than this share of the cases is an accident, and shows no layer.
_RARE = 0.03
#: In words of at least so many sounds, so many at the end may be an ending that was replaced.
_LONG, _ENDING = 6, 2
#: The sounds of one law count together, unless they have so many cases each.
_AMPLE = 60
_AS_THE_LAW, _STAYS = "law", "stays"


class _Proof(NamedTuple):
    """What a second layer must show."""

    #: The logarithm of a likelihood ratio.
    gain: float
    #: By how many standard errors different sounds, apart in the word, agree on its layer.
    agreement: float
    #: Each difference asks for so much more of that, since it was picked for agreeing.
    each: float


#: Loans simply escape the laws. Other differences may come from a condition that was missed.
_FOR_ESCAPES, _FOR_OTHERS = _Proof(5.0, 1.0, 0.15), _Proof(10.0, 1.8, 0.3)


class Site(NamedTuple):
    """One step of one word's derivation."""

    word: int
    step: Step
    source: Word
    found: Word
    #: Its law, or else its sound and the kinds of its neighbours; and what became of it.
    key: Hashable
    label: Hashable


class Difference(NamedTuple):
    """Each layer's commonest label under a key, with its count and the layer's total."""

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
    """An irregular stretch counts once, and not at all if it is lost whole, as an affix is."""
    reflex, odd = reconciled(pair.reflex, steps), False
    results = [found(reflex, step) for step in steps]
    for i, (step, result) in enumerate(zip(steps, results, strict=True)):
        source, after_odd = pair.word[step.start : step.end], odd
        label = (
            _AS_THE_LAW
            if result == step.outcome
            else _STAYS
            if result == source
            else (source, result)
        )
        odd = not isinstance(label, str)
        dropped = odd and not result and results[max(i - 1, 0) : i + 2].count(()) > 1
        ending = len(pair.word) >= _LONG and step.end > len(pair.word) - _ENDING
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
    def __init__(self, own: Sequence[Site], words: int) -> None:
        self.word, self._words = np.array([x.word for x in own]), words
        self._showing = np.unique(self.word)
        self.key = _numbered(x.key for x in own)
        self.cell = _numbered((x.key, x.label) for x in own)
        cells, keys = (np.bincount(x)[x] - 1 for x in (self.cell, self.key))
        self._pooled = (cells + 0.1) / (keys + 1)
        self._plain = np.bincount(self.word, np.log(self._pooled), words)

    def _likelihoods(self, shares: np.ndarray) -> np.ndarray:
        """Of each word in a layer that has these `shares` of the words, against one for all."""
        own = shares[self.word]
        cells, keys = (np.bincount(x, own).take(x) - own for x in (self.cell, self.key))
        chances = (cells + _POOLED * self._pooled) / (keys + _POOLED)
        return np.exp(np.bincount(self.word, np.log(chances), self._words) - self._plain)

    def fitted(self, seed: int) -> tuple[float, np.ndarray, np.ndarray]:
        """The gain, and each word's probability and likelihood in each layer."""
        chances = np.random.default_rng(seed).dirichlet([0.3, 0.3], self._words)
        for _ in range(_ROUNDS):
            likelihoods = np.stack([self._likelihoods(own) for own in chances.T], 1)
            joint = likelihoods * chances[self._showing].mean(0)
            chances = joint / joint.sum(1, keepdims=True)
        order = np.argsort(-chances.sum(0))
        return float(np.log(joint.sum(1)).sum()), chances[:, order], likelihoods[:, order]


def _differences(own: Sequence[Site], layer: np.ndarray) -> Iterator[Difference]:
    seen: dict[Hashable, list[Counter[Hashable]]] = defaultdict(lambda: [Counter(), Counter()])
    layers = layer.tolist()
    for (key, side, label), count in Counter((x.key, layers[x.word], x.label) for x in own).items():
        seen[key][side][label] = count
    for key, (a, b) in seen.items():
        for (one, m), (other, n) in zip(a.most_common(1), b.most_common(1), strict=False):
            distinct = m * b.total() >= _CONTRAST * b[one] * a.total()
            distinct &= n * a.total() >= _CONTRAST * a[other] * b.total()
            if distinct and min(m, n) >= _CASES and 2 * m > a.total() and 2 * n > b.total():
                yield Difference(key, ((one, m, a.total()), (other, n, b.total())))


def _agreement(own: Sequence[Site], differences: Sequence[Difference]) -> float:
    """How far the outcomes of different laws in one word go together, in standard errors."""
    sides = {
        (x.key, label): side - x.labels[1][1] / (x.labels[0][1] + x.labels[1][1])
        for x in differences
        for side, (label, _, _) in enumerate(x.labels)
    }
    words = groupby((x for x in own if (x.key, x.label) in sides), lambda x: x.word)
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
    kinds, steps = (
        {x: inventory.kind(x) for x in inventory.sounds},
        text_of(pairs, inventory).derive(rules),
    )
    sites = [
        site
        for i in firsts.values()
        for site in _sites(
            i, pairs[i], steps[i], f"#{''.join(map(kinds.__getitem__, pairs[i].word))}##"
        )
    ]
    sizes = Counter((x.key, x.source) for x in sites)
    sites = [
        x._replace(key=(x.key, x.source)) if sizes[x.key, x.source] >= _AMPLE else x for x in sites
    ]
    totals, counts = Counter(x.key for x in sites), Counter((x.key, x.label) for x in sites)
    common = {own for own, count in counts.items() if count >= max(_CASES, _RARE * totals[own[0]])}
    rivals = Counter(key for key, _ in common)
    if not (own := [x for x in sites if (x.key, x.label) in common and rivals[x.key] > 1]):
        return None
    fits = sorted(map(_Mixture(own, len(pairs)).fitted, range(_STARTS)), key=lambda x: -x[0])
    for gain, chances, likelihoods in fits:
        differences = list(_differences(own, chances.argmax(1)))
        sides = zip(*(x.labels for x in differences), strict=True)
        escapes = any(all(label == _STAYS for label, _, _ in side) for side in sides)
        proof = _FOR_ESCAPES if escapes else _FOR_OTHERS
        agreement = proof.agreement + proof.each * len(differences)
        if gain >= proof.gain and _agreement(own, differences) >= agreement:
            possible = 2 * likelihoods >= likelihoods.max(1, keepdims=True)
            return Layering(chances[first], possible[first], differences, own)
    return None
