"""Which words of a lexicon have a gloss like a set's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

_SENSE_SEPARATOR = re.compile(r"[,;/|.:，；、]| or ")
_IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_STOP_WORDS = frozenset(("a", "an", "the", "to", "of", "be"))
#: The similarity of glosses that share only a word. Those that share a whole sense have 1.
SHARED_WORD_SIMILARITY = 0.2


def senses(gloss: str) -> set[tuple[str, ...]]:
    """A gloss's senses, each as its words. `to fly (of birds), soar` has `fly` and `soar`."""
    parts = _SENSE_SEPARATOR.split(_IN_BRACKETS.sub(" ", gloss.casefold()))
    found = (
        tuple(w for w in re.findall(r"[^\W_]+", part) if w not in _STOP_WORDS) for part in parts
    )
    return set(filter(None, found))


class Meanings:
    """An index of a lexicon's glosses."""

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
        """The numbers of the entries that share a sense or a rare word, with their similarity."""
        wanted = sorted({sense for gloss in glosses for sense in senses(gloss)})
        sharing = (self._by_word.get(word, set()) for sense in wanted for word in sense)
        found = {
            n: SHARED_WORD_SIMILARITY
            for numbers in sharing
            if len(numbers) <= self._common
            for n in numbers
        }
        return found | {n: 1.0 for sense in wanted for n in self._by_sense.get(sense, ())}
