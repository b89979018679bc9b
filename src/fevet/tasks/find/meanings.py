"""Which words of a lexicon have a gloss like a set's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

_BETWEEN = re.compile(r"[,;/|.:，；、]| or ")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_EMPTY = frozenset(("a", "an", "the", "to", "of", "be"))
#: What a shared word is worth, where a shared sense is worth 1.
_A_WORD = 0.2


def senses(gloss: str) -> set[tuple[str, ...]]:
    """`to fly (of birds), soar` has two."""
    parts = _BETWEEN.split(_ASIDE.sub(" ", gloss.casefold()))
    found = (tuple(w for w in re.findall(r"[^\W_]+", part) if w not in _EMPTY) for part in parts)
    return set(filter(None, found))


class Meanings:
    def __init__(self, glosses: Sequence[str]) -> None:
        self._by_sense: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._by_word: dict[str, set[int]] = defaultdict(set)
        for number, gloss in enumerate(glosses):
            for sense in senses(gloss):
                self._by_sense[sense].add(number)
                for word in sense:
                    self._by_word[word].add(number)
        self._common = max(5, len(glosses) // 100)

    def like(self, glosses: Iterable[str]) -> dict[int, float]:
        """By number: the words that share a sense, or a word that few glosses have."""
        own = sorted({sense for gloss in glosses for sense in senses(gloss)})
        sharing = (self._by_word.get(word, set()) for sense in own for word in sense)
        found = {n: _A_WORD for numbers in sharing if len(numbers) <= self._common for n in numbers}
        return found | {n: 1.0 for sense in own for n in self._by_sense.get(sense, ())}
