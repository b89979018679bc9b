"""The words of one language, their marked parts, and how usual any word is among them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from fevet.phonology.notation import Word, morphemes, to_word
from fevet.phonology.trigrams import Trigrams

#: In a word of more morphemes than this, only single morphemes are searched, and no runs of them.
MAX_MORPHEMES_FOR_RUNS = 4


class Occurrence(NamedTuple):
    """The sounds from `start` to `end` in the lexicon's word with the number `word`."""

    word: int
    start: int
    end: int


def boundaries(tokens: Sequence[str]) -> list[int]:
    """How many sounds stand before each morpheme, and before the end."""
    return sorted({0, *accumulate(len(to_word(part)) for part in morphemes(tokens))})


def marked_spans(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """The whole word, and each morpheme or run of them."""
    edges = boundaries(tokens)
    if len(edges) > MAX_MORPHEMES_FOR_RUNS + 1:
        return [(0, edges[-1]), *zip(edges, edges[1:], strict=False)]
    return list(combinations(edges, 2))


class LexiconIndex:
    """The words that are searched, with their marked parts.

    `others` are more words of the language. They are not searched, but show what its words look
    like.
    """

    def __init__(self, words: Sequence[Sequence[str]], others: Iterable[Word] = ()) -> None:
        self.sounds = [to_word(tokens) for tokens in words]
        #: Where each word and each marked part occurs.
        self.places: dict[Word, list[Occurrence]] = defaultdict(list)
        for number, (tokens, sounds) in enumerate(zip(words, self.sounds, strict=True)):
            for start, end in marked_spans(tokens):
                self.places[sounds[start:end]].append(Occurrence(number, start, end))
        self.size = len(set(self.sounds))
        self.trigrams = Trigrams({*self.places, *others})
