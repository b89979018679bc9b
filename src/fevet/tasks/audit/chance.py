"""How likely a word is in its language, whatever its cognates are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from fevet.corpus.sets import CognateSet
from fevet.corpus.twins import twin_groups
from fevet.phonology.notation import Word

#: A longer context is believed as much as the shorter one once it was seen this often.
_PRIOR = 8
_SOUNDS = 40


def _trigrams(word: Word) -> Iterator[Word]:
    padded = ("#", "#", *word, "#")
    return (padded[i : i + 3] for i in range(len(word) + 1))


class Chance:
    """A trigram model of each language. A word of twin sets counts once."""

    def __init__(self, sets: Sequence[CognateSet]) -> None:
        self._seen: dict[str, Counter[Word]] = defaultdict(Counter)
        self._before: dict[str, Counter[Word]] = defaultdict(Counter)
        groups = zip(twin_groups(sets), sets, strict=True)
        for _, language, word in {(g, f.language, f.sounds) for g, s in groups for f in s.forms}:
            for gram in _trigrams(word):
                self._seen[language].update((gram, gram[1:], gram[2:]))
                self._before[language].update((gram[:2], gram[1:2], ()))

    def of_word(self, language: str, word: Word) -> float:
        """The log-probability of one of the counted words, by the others."""
        total = 0.0
        for gram in _trigrams(word):
            p = 1 / _SOUNDS
            for start in (2, 1, 0):
                seen, before = (
                    self._seen[language][gram[start:]],
                    self._before[language][gram[start:2]],
                )
                p = (max(seen - 1, 0) + _PRIOR * p) / (max(before - 1, 0) + _PRIOR)
            total += math.log(p)
        return total

    def occurrences(self, language: str, sound: str) -> int:
        return self._seen[language][sound,]

    def of_sound(self, language: str, sound: str) -> float:
        return (self.occurrences(language, sound) + 1) / (self._before[language][()] + 1)
