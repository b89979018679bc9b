"""The words of one language, their marked parts, and how usual any word is among them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from fevet.phonology.notation import Word, morphemes, to_word

#: In a word of more morphemes than this, only single ones are parts.
_RUNS_UP_TO = 4
#: The weight, in words, of a shorter context.
_SMOOTHING = 8.0
_EDGE = ""


class Place(NamedTuple):
    """Some sounds of the stock's word with this number."""

    word: int
    start: int
    end: int


def boundaries(tokens: Sequence[str]) -> list[int]:
    """How many sounds stand before each morpheme, and before the end."""
    return sorted({0, *accumulate(len(to_word(part)) for part in morphemes(tokens))})


def marked_spans(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """The whole word, and each morpheme or run of them."""
    edges = boundaries(tokens)
    if len(edges) > _RUNS_UP_TO + 1:
        return [(0, edges[-1]), *zip(edges, edges[1:], strict=False)]
    return list(combinations(edges, 2))


def _steps(word: Word) -> Iterator[tuple[str, str, str]]:
    padded = (_EDGE, _EDGE, *word, _EDGE)
    return zip(padded, padded[1:], padded[2:], strict=False)


class Stock:
    """`others` are more words of the language. They are not searched, but show what is usual."""

    def __init__(self, words: Sequence[Sequence[str]], others: Iterable[Word] = ()) -> None:
        self.sounds = [to_word(tokens) for tokens in words]
        #: Where each word and each marked part occurs.
        self.places: dict[Word, list[Place]] = defaultdict(list)
        for number, (tokens, sounds) in enumerate(zip(words, self.sounds, strict=True)):
            for start, end in marked_spans(tokens):
                self.places[sounds[start:end]].append(Place(number, start, end))
        self.size = len(set(self.sounds))
        self._seen: Counter[Word] = Counter()
        self._contexts: Counter[Word] = Counter()
        for step, count in Counter(
            step for word in {*self.places, *others} for step in _steps(word)
        ).items():
            for n in range(3):
                self._seen[step[n:]] += count
                self._contexts[step[n:-1]] += count
        self._inventory = sum(len(gram) == 1 for gram in self._seen) + 1

    def by_chance(self, word: Word) -> tuple[float, float]:
        """A word's log-probability by single sounds and by trigrams, less its own counts."""
        totals = [0.0, 0.0]
        for step in _steps(word):
            p = 1 / self._inventory
            for n in (2, 1, 0):
                seen, of = self._seen[step[n:]], self._contexts[step[n:-1]]
                p = (max(seen - 1, 0) + _SMOOTHING * p) / (max(of - 1, 0) + _SMOOTHING)
                totals[0] += math.log(p) * (n == 2)
            totals[1] += math.log(p)
        return totals[0], totals[1]
