"""How likely a word is in its language, whatever its cognates are."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from fevet.phonology.notation import Word

#: A longer context is believed as much as the shorter one once it was seen this often.
_SMOOTHING = 8.0
_EDGE = ""


def _trigrams(word: Word) -> Iterator[tuple[str, str, str]]:
    padded = (_EDGE, _EDGE, *word, _EDGE)
    return zip(padded, padded[1:], padded[2:], strict=False)


class Trigrams:
    """A trigram model of one language's words."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._seen: Counter[Word] = Counter()
        self._contexts: Counter[Word] = Counter()
        for trigram, count in Counter(x for word in words for x in _trigrams(word)).items():
            for n in range(3):
                self._seen[trigram[n:]] += count
                self._contexts[trigram[n:-1]] += count
        self._inventory = sum(len(gram) == 1 for gram in self._seen) + 1
        self._known: dict[Word, tuple[float, float]] = {}

    def occurrences(self, sound: str) -> int:
        return self._seen[sound,]

    def by_chance(self, word: Word) -> tuple[float, float]:
        """A word's log-probability by single sounds and by trigrams, less its own counts."""
        by_sounds, by_trigrams = map(sum, zip(*map(self._logs, _trigrams(word)), strict=True))
        return by_sounds, by_trigrams

    def _logs(self, trigram: Word) -> tuple[float, float]:
        if trigram not in self._known:
            single = self._drawn(trigram[2:], 1 / self._inventory)
            after_two = self._drawn(trigram, self._drawn(trigram[1:], single))
            self._known[trigram] = math.log(single), math.log(after_two)
        return self._known[trigram]

    def _drawn(self, gram: Word, towards: float) -> float:
        seen, of = self._seen[gram], self._contexts[gram[:-1]]
        return (max(seen - 1, 0) + _SMOOTHING * towards) / (max(of - 1, 0) + _SMOOTHING)
