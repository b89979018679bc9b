"""The words to be judged, cut into morphemes and put into arrays."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fevet.phonology.features import CONSONANT, Sounds, classes
from fevet.phonology.notation import GAP, Word, morphemes, to_word
from fevet.phonology.odds import log_odds

#: The number that stands for no sound: a gap, or the padding after a morpheme.
NO_SOUND = 0
#: The number of the set of a morpheme that nobody has judged.
NO_SET = -1


class PlainWord(NamedTuple):
    """A word as cognate detection needs it. A `+` among its segments parts two morphemes."""

    language: str
    concept: str
    segments: tuple[str, ...]
    #: The set that the word is known to be in, as a whole.
    known_set: str = ""

    @property
    def parts(self) -> tuple[Word, ...]:
        """The sounds of each part that is judged. A part may have none."""
        if self.known_set:
            return (to_word(self.segments),)
        return tuple(map(to_word, morphemes(self.segments)))


class Pairs(NamedTuple):
    """Pairs of morphemes, by their numbers. The second's language never precedes the first's."""

    first: np.ndarray
    second: np.ndarray

    def in_order(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Given a value for each morpheme: the lesser of each pair, and the greater."""
        first, second = values[self.first], values[self.second]
        return np.minimum(first, second), np.maximum(first, second)


class Morphemes:
    """Each morpheme of some words. A word without boundaries is one morpheme.

    They are sorted by language and sounds, and a repeated word counts once, so nothing that is
    computed from them depends on the order of the words.
    """

    def __init__(self, words: Iterable[PlainWord], features: Sounds) -> None:
        parts = {word: word.parts for word in words}
        places = [
            (word, position, sounds)
            for word in sorted(parts, key=lambda word: (word.language, parts[word], word))
            for position, sounds in enumerate(parts[word])
            if sounds
        ]
        #: The number of each morpheme, by its word and its position there.
        self.numbers = {(word, position): n for n, (word, position, _) in enumerate(places)}
        self.words = [word for word, _, _ in places]
        self.word = numbered(self.words)
        self.language = numbered(word.language for word in self.words)
        # A word without a concept shares it with no other.
        self.concept = numbered(word.concept or word for word in self.words)
        self.known_set = numbered(["", *(word.known_set for word in self.words)])[1:] + NO_SET
        self.starts_word = np.diff(self.word, prepend=-1) > 0
        self.ends_word = np.diff(self.word, append=len(places)) > 0
        #: A number that morphemes share if they sound the same in the same language.
        self.shape = numbered((word.language, sounds) for word, _, sounds in places)
        self._encode([sounds for _, _, sounds in places], features)

    def _encode(self, spoken: Sequence[Word], features: Sounds) -> None:
        inventory = [GAP, *sorted({sound for sounds in spoken for sound in sounds})]
        number_of = {sound: number for number, sound in enumerate(inventory)}
        vectors = features.matrix(inventory)
        #: [sounds]
        self.is_consonant = classes(vectors) == CONSONANT
        #: [sounds, sounds]: the log-odds that two sounds correspond, by their features alone.
        self.feature_odds = log_odds(inventory, vectors)
        self.length = np.array([len(sounds) for sounds in spoken], dtype=int)
        #: [morphemes, longest + 1]
        self.sounds = np.full((len(spoken), self.length.max(initial=0) + 1), NO_SOUND, np.int32)
        for row, sounds in zip(self.sounds, spoken, strict=True):
            row[: len(sounds)] = [number_of[sound] for sound in sounds]

    def __len__(self) -> int:
        return len(self.words)

    def language_pair(self, pairs: Pairs) -> np.ndarray:
        """A number for the two languages of each pair."""
        return self.language[pairs.first] * (self.language[-1] + 1) + self.language[pairs.second]


def numbered(values: Iterable[Hashable]) -> np.ndarray:
    """A number for each value, from 0, in the order in which the values first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=int)


def members(groups: np.ndarray) -> list[np.ndarray]:
    """For each value of `groups`, the positions that have it."""
    positions = defaultdict(list)
    for position, group in enumerate(groups.tolist()):
        positions[group].append(position)
    return list(map(np.array, positions.values()))


def pairs_within(groups: Iterable[np.ndarray]) -> Pairs:
    """All pairs within each group, group by group, in the order of SciPy's condensed matrices."""
    pairs = [group[np.array(np.triu_indices(len(group), 1))] for group in groups]
    return Pairs(*np.hstack([np.zeros((2, 0), dtype=int), *pairs]))
