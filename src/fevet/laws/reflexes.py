"""What each sound of an ancestor's word has become in a daughter's word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fevet.comparison.alignment import Columns, align
from fevet.comparison.lexicon import EDGE, GAP, Lexicon, Words
from fevet.corpus.sets import Word
from fevet.laws.applying import Step, cells, spelled_out
from fevet.laws.classes import Inventory

#: The daughter's sounds in each cell of the ancestor's word: see `applying.cells`.
Reflex = tuple[Word, ...]
#: The most cells across which two alignments of the same sounds count as one.
_WINDOW = 7
_NEVER = -5


class Pair(NamedTuple):
    word: Word
    reflex: Reflex


def is_legible(word: Word) -> bool:
    """Lexibank puts in angle brackets what it could not read as a sound, as in `<<[>>`."""
    return not any(sound[0] + sound[-1] == "<>" for sound in word)


class Aligner:
    """Aligns by features, and then twice by what that shows of each sound in each position."""

    def __init__(self, lexicon: Lexicon, inventory: Inventory) -> None:
        self._lexicon, self._inventory = lexicon, inventory
        traits = [frozenset[str](), frozenset[str](), *map(inventory.traits, lexicon.sounds[2:])]

        def having(*names: str) -> np.ndarray:
            return np.array([own.issuperset(names) for own in traits])

        tone, vowel = having("T"), having("V")
        self._kinds = vowel + 2 * having("C")
        # A vowel may become its glide. Cover symbols and tones go with any of their kind.
        alike = np.zeros(lexicon.affinity.shape, dtype=bool)
        for glide, vowels in (("cor", having("V", "front")), ("round", having("V", "round"))):
            alike |= having("glide", glide)[:, None] & vowels & ~having("lo")
        alike |= (tone | ~having("known"))[:, None] & (self._kinds[:, None] == self._kinds)
        affinity = np.where(alike | alike.T, np.maximum(lexicon.affinity, 0.4), lexicon.affinity)
        affinity[tone[:, None] != tone] = _NEVER
        affinity[GAP] = affinity[:, GAP] = -1
        self._affinity = affinity
        prior = lexicon.prior + 0.03 * (alike | alike.T)
        self._prior = prior / prior.sum(1, keepdims=True)

    def pairs(self, words: Sequence[Word], others: Sequence[Word]) -> list[Pair]:
        first, second = self._lexicon.encode(words), self._lexicon.encode(others)
        rows = np.arange(len(words))
        columns = align(first, rows, second, rows, self._affinity[None], rows * 0)
        placed, plain = self._by_position(first)
        for _ in range(2):
            scores = self._scores(columns, placed, plain)
            columns = align(placed, rows, second, rows, scores[None], rows * 0)
        reflexes: list[list[Word]] = [[()] * (2 * len(word) + 1) for word in words]
        cell = 2 * columns.first.position + (columns.first.sound != GAP)
        sounds = np.stack([columns.pair, cell, columns.second.position], 1)
        for pair, at, position in sounds[columns.second.sound != GAP].tolist():
            reflexes[pair][at] += (others[pair][position],)
        return [Pair(w, _attached(w, reflexes[i], self._inventory)) for i, w in enumerate(words)]

    def _by_position(self, words: Words) -> tuple[Words, np.ndarray]:
        """The words with a number for each sound in each kind of position, and each's sound."""
        kind = self._kinds[words.sounds]
        later = np.cumsum(kind[:, ::-1] == 1, 1)[:, ::-1] - (kind == 1)
        position = (np.roll(kind, 1, 1) * 3 + np.roll(kind, -1, 1)) * 2 + (later == 0)
        keys = np.where(words.sounds > EDGE, words.sounds * 18 + position, EDGE * 18)
        known, numbers = np.unique(np.append(keys, GAP), return_inverse=True)
        return words._replace(sounds=numbers[:-1].reshape(keys.shape)), known // 18

    def _scores(self, columns: Columns, placed: Words, plain: np.ndarray) -> np.ndarray:
        """The log odds of each column, drawn towards the scores that features give."""
        size, first = len(self._affinity), columns.first
        number = np.where(first.sound == GAP, GAP, placed.sounds[columns.pair, first.position + 1])
        counts = np.bincount(number * size + columns.second.sound, minlength=len(plain) * size)
        counts = counts.reshape(-1, size)
        pooled = np.zeros((size, size))
        np.add.at(pooled, plain, counts)
        likely = _smoothed(counts, _smoothed(pooled, self._prior, 3)[plain], 6)
        background = (counts.sum(0) + 1.0) / (counts.sum() + size)
        likely[GAP] = (counts[GAP] + 2 * background) / (counts.sum() + 20)
        background[GAP] = 1
        odds = 0.7 * np.log(likely / background).clip(-5) + 0.3 * self._affinity[plain]
        odds[self._affinity[plain] == _NEVER] = -20
        scores = np.zeros((max(odds.shape),) * 2, dtype=np.float32)
        scores[: len(plain), :size] = odds
        return scores


def _smoothed(seen: np.ndarray, fallback: np.ndarray, weight: float) -> np.ndarray:
    seen = np.maximum(seen - 0.7, 0)  # A column that was seen once does not vouch for itself.
    return (seen + weight * fallback) / (seen.sum(1, keepdims=True) + weight)


def _attached(word: Word, reflex: list[Word], inventory: Inventory) -> Reflex:
    """A new sound that broke off from its neighbour, as in *ɛ > j e, is no insertion."""

    def claim(new: str, at: int) -> int:
        if not 0 < at < len(reflex) or len(reflex[at]) != 1:
            return 0
        old, traits = inventory.traits(word[at // 2]), inventory.traits(new)
        left = old - inventory.traits(reflex[at][0])
        if "C" in old and "glide" in traits and left & {"round", "distr"}:
            return 3
        if "V" in old and "nas" in left & traits:
            return 3
        if "V" in old and ("V" in traits or "glide" in traits and 1 < at < len(reflex) - 2):
            return 2
        changed = reflex[at][0] != word[at // 2]
        return changed and ("C" in old & traits or ("V" in old and "glide" in traits))

    for at in range(0, len(reflex), 2):
        if len(reflex[at]) == 1:
            before, after = claim(reflex[at][0], at - 1), claim(reflex[at][0], at + 1)
            if before > after:
                reflex[at - 1], reflex[at] = reflex[at - 1] + reflex[at], ()
            elif after:
                reflex[at], reflex[at + 1] = (), reflex[at] + reflex[at + 1]
    return tuple(reflex)


def reconciled(reflex: Reflex, steps: Sequence[Step]) -> Reflex:
    """The reflex cut up as the rules cut it, wherever they give the same sounds."""
    expected: list[Word] = [()] * len(reflex)
    for step in steps:
        expected[cells(step)[0]] = step.outcome
    if sum(reflex, ()) == spelled_out(steps):
        return tuple(expected)
    result = list(reflex)
    for start in range(len(result)):
        if result[start] != expected[start]:
            for end in range(start + 2, min(start + _WINDOW, len(result)) + 1):
                if sum(result[start:end], ()) == sum(expected[start:end], ()):
                    result[start:end] = expected[start:end]
                    break
    return tuple(result)


def found(reflex: Reflex, step: Step) -> Word:
    """What the daughter has where the step applies."""
    if step.end - step.start < 2:
        return reflex[step.start + step.end]
    return sum(reflex[2 * step.start + 1 : 2 * step.end], ())
