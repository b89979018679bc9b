"""The contexts in which sounds are counted: around a witness's place, and before a target's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fevet.comparison.lexicon import EDGE, EncodedWords, Lexicon
from fevet.models.decoder.count_table import condition
from fevet.phonology.features import VOWEL


class Places(NamedTuple):
    """Places in witnesses' words, each a sound or the end, with what surrounds them.

    "Left" is what was read before, which is on the right if the words are read backwards.
    """

    sound: np.ndarray
    family: np.ndarray
    left: np.ndarray
    right: np.ndarray
    left_class: np.ndarray
    right_class: np.ndarray
    far: np.ndarray
    second_right: np.ndarray
    second_left: np.ndarray
    #: A hash of the whole word and the position.
    word: np.ndarray
    syllable: np.ndarray
    morpheme: np.ndarray
    own_class: np.ndarray

    def packed(self) -> np.ndarray:
        """The first eight fields as the bytes of one number, to compare them at once."""
        return pack(self[:8])

    def contexts(self, language: np.ndarray) -> dict[str, np.ndarray]:
        """The conditions under which the target's sound is counted."""
        plain = condition(language, self.sound)
        left, right = condition(plain, 1, self.left), condition(plain, 2, self.right)
        both = condition(left, self.right)
        return {
            "pooled": condition(-1, self.sound),
            "family": condition(language, -1, self.family),
            "plain": plain,
            "classes": condition(plain, 3, self.left_class * 16 + self.right_class),
            "left": left,
            "right": right,
            "far": condition(plain, 4, self.far),
            "both": both,
            "two left": condition(left, -1, self.second_left),
            "two right": condition(right, self.second_right),
            "word": condition(both, self.word),
            "syllable": condition(plain, 5, self.syllable),
            "syllable and right": condition(right, -2, self.syllable),
            "morpheme": condition(plain, 6, self.morpheme),
        }

    def loss_contexts(self, language: np.ndarray) -> np.ndarray:
        """[kinds, places]: the conditions under which any sound's loss is counted."""
        kinds = (
            (language, self.own_class, self.syllable),
            (language, self.morpheme),
            (self.morpheme,),
        )
        return np.stack([condition(i, self.sound == EDGE, *parts) for i, parts in enumerate(kinds)])


class History(NamedTuple):
    """What the target has written before a sound."""

    last: np.ndarray
    second: np.ndarray
    third: np.ndarray
    last_class: np.ndarray
    vowel: np.ndarray
    length: np.ndarray
    #: A hash of all of it.
    beginning: np.ndarray

    @classmethod
    def empty(cls, words: int) -> "History":
        edge, zero = np.full(words, EDGE), np.zeros(words, np.int64)
        return cls(edge, edge, edge, zero, edge, zero, zero)

    def take(self, rows: np.ndarray) -> "History":
        return History(*(field[rows] for field in self))

    def then(self, sound: np.ndarray, lexicon: Lexicon) -> "History":
        """The history after one more sound."""
        return History(
            sound,
            self.last,
            self.second,
            lexicon.natural[sound],
            np.where(lexicon.kind[sound] == VOWEL, sound, self.vowel),
            self.length + 1,
            condition(self.beginning, sound) >> 16,
        )

    def packed(self) -> np.ndarray:
        return pack([*self, self.last * 31 + self.second])

    def contexts(self) -> dict[str, np.ndarray]:
        """The conditions of the target's n-grams."""
        trigram = self.last << 16 | self.second
        values = {
            "class": self.last_class,
            "bigram": self.last,
            "trigram": trigram,
            "tetragram": trigram << 16 | self.third,
            "beginning": self.beginning,
            "vowel": self.last_class << 16 | self.vowel,
            "position": self.last_class << 16 | self.length,
        }
        keys = condition(np.arange(len(values))[:, None], np.array([*values.values()]))
        return dict(zip(values, keys, strict=True))


def pack(fields: Sequence[np.ndarray]) -> np.ndarray:
    """Eight fields as a byte each, none of which is zero."""
    values = np.array(fields)
    values -= values // 251 * 251 - 1  # NumPy divides many times faster than it takes remainders.
    return values.T.astype(np.uint8, order="C").view(np.uint64)[:, 0]


def directed(words: EncodedWords, rows: np.ndarray, backwards: bool) -> EncodedWords:
    """Some of the words, each turned round if `backwards`."""
    lengths = words.lengths[rows]
    at = np.arange(lengths.max(initial=0) + 2)
    at = np.maximum(lengths[:, None] + 1 - at, 0) if backwards else at
    return EncodedWords._make((*(values[rows[:, None], at] for values in words[:-1]), lengths))


def places(lexicon: Lexicon, words: EncodedWords, word: np.ndarray, position: np.ndarray) -> Places:
    """The place at each `position` of each `word`."""
    padded = np.full((len(words.lengths), words.sounds.shape[1] + 3), EDGE)
    padded[:, 1:-2] = words.sounds
    at = word * padded.shape[1] + position
    second_left, left, sound, right, second_right = (padded.ravel()[at + i] for i in range(5))
    whole = (words.sounds - EDGE) @ (condition(np.arange(words.sounds.shape[1])) >> 32)
    return Places(
        sound,
        lexicon.family[sound],
        left,
        right,
        lexicon.natural[left],
        lexicon.natural[right],
        np.where(sound == EDGE, EDGE, words.far[word, position + 1]),
        second_right,
        second_left,
        whole[word] + position,
        words.syllable[word, position + 1],
        words.morpheme[word, position + 1],
        lexicon.natural[sound],
    )


def each_place(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The word and position of every sound and end, in order."""
    word, position = np.nonzero(np.arange(lengths.max(initial=0) + 1) <= lengths[:, None])
    return word, position


def histories(lexicon: Lexicon, words: EncodedWords) -> History:
    """The history of every sound and end, in order."""
    steps = [History.empty(len(words.lengths))]
    for sound in words.sounds.T[1:-1]:
        steps.append(steps[-1].then(sound, lexicon))
    word, position = each_place(words.lengths)
    return History(*np.array(steps)[position, :, word].T)
