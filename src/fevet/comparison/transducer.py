"""Cutting a daughter's words into the reflexes of their ancestors' sounds.

The multiple alignment goes by likeness, which misleads where whole syllables are lost, as in
French. This transducer learns what each sound becomes, given its place in the word and the next
sound. It is fitted by EM over all ways to cut all words, and each case is left out of its own
counts.
"""

from itertools import pairwise

import numpy as np

from fevet.comparison.lexicon import EDGE, GAP, EncodedWords, Lexicon
from fevet.comparison.rows import spread
from fevet.comparison.structure import Role, SyllablePlace
from fevet.phonology.features import OTHER, VOWEL

LONGEST_REFLEX = 2
#: Longer words are not cut, because the product of their chances could underflow.
LONGEST_SOURCE = 24
#: The kinds of sounds, and the edge of the word.
_KINDS = OTHER + 2
EM_ROUNDS = 4
#: The estimate from a wider context counts as this many cases in a narrower one.
WIDER_CONTEXT_WEIGHT = 6.0
#: Before any counting: the chances of a reflex of no, one and two sounds.
REFLEX_SIZE_PRIOR = np.array([0.15, 0.8, 0.05])
#: The chance of losing a stressed vowel is multiplied by this.
STRESSED_LOSS_FACTOR = 0.1
#: However many cases were counted, a reflex's likeness to its source counts with this exponent.
LIKENESS_EXPONENT = 0.7


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _sources(
    lexicon: Lexicon, words: EncodedWords, word: np.ndarray, position: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The ancestor's sounds, whether each is a stressed vowel, and its contexts, the widest first.

    A vowel's context is its syllable's place. A consonant's is the kinds of its neighbours.
    """
    before, source, after = (words.sounds[word, position + k] for k in range(3))
    left, right = (np.where(x == EDGE, 0, lexicon.kind[x] + 1) for x in (before, after))
    syllable, vowel = words.syllable[word, position + 1] // len(Role), lexicon.kind[source] == VOWEL
    place = source * _KINDS**2 + np.where(vowel, syllable, left * _KINDS + right)
    contexts = source, place, place * len(lexicon.sounds) + after
    return source, vowel & (syllable == SyllablePlace.TONIC), list(map(_numbered, contexts))


class Transducer:
    """All ways to cut some pairs of words, as a graph.

    A node says how many sounds of both words are read. An arc reads one more sound of the ancestor,
    and a reflex of no, one or two sounds.
    """

    def __init__(
        self, lexicon: Lexicon, words: EncodedWords, old: np.ndarray, new: np.ndarray
    ) -> None:
        """`old[k]` and `new[k]` are the words of the ancestor and of the daughter in pair k."""
        sources, sounds = words.lengths[old], words.lengths[new]
        position, pair = np.nonzero(np.arange(sources.max())[:, None] < sources)
        cell, start = spread((sounds[pair] + 1) * len(REFLEX_SIZE_PRIOR))
        start, size = np.divmod(start, len(REFLEX_SIZE_PRIOR))
        left = sounds[pair[cell]] - start - size
        room = LONGEST_REFLEX * (sources[pair] - position - 1)[cell]
        possible = (start <= LONGEST_REFLEX * position[cell]) & (left >= 0) & (left <= room)
        cell, self.start, self.size = cell[possible], start[possible], size[possible]
        self.pair, self.position = pair[cell], position[cell]
        self._steps = [
            slice(*ends)
            for ends in pairwise(np.searchsorted(self.position, np.arange(sources.max() + 1)))
        ]
        nodes = (sources + 1) * (sounds + 1)
        self._first, self._last = np.cumsum(nodes) - nodes, np.cumsum(nodes) - 1
        self._from = self._first[self.pair] + self.position * (sounds + 1)[self.pair] + self.start
        self._to = self._from + (sounds + 1)[self.pair] + self.size

        first, second = (
            words.sounds[new[self.pair], self.start + k * (self.size >= k)] * (self.size >= k)
            for k in (1, 2)
        )
        source, stressed, contexts = _sources(lexicon, words, old[pair], position)
        reflex = first * len(lexicon.sounds) + second
        #: From the widest context to the narrowest: each arc's, and that with its reflex.
        self._keys = [(x[cell], _numbered(x[cell] * (reflex.max() + 1) + reflex)) for x in contexts]
        self._weigh(lexicon, source[cell], first, second)
        self._bias[stressed[cell] & (self.size == 0)] = STRESSED_LOSS_FACTOR

    def _weigh(self, lexicon: Lexicon, source: np.ndarray, *reflex: np.ndarray) -> None:
        """What features say of each arc. `reflex` is its first and its second sound, or GAP."""
        kept, other = ([lexicon.prior[s, x] for x in reflex] for s in (source, GAP))
        both = (kept[0] * other[1] + other[0] * kept[1]) / 2
        self._by_features = REFLEX_SIZE_PRIOR[self.size] * np.choose(self.size, [1, kept[0], both])
        first, second = (lexicon.affinity[source, x] for x in reflex)
        #: Which sound of the reflex is most like its source.
        self.head = (self.size == 2) & (second > first)
        self._bias = np.exp(
            LIKENESS_EXPONENT * np.choose(self.size, [0, first, (first + second) / 2])
        )

    def _chances(self, shares: np.ndarray) -> np.ndarray:
        """The chance of each arc, counted from the `shares` with which the other arcs are taken."""
        chances = self._by_features
        for context, reflex in self._keys:
            times = np.maximum(np.bincount(reflex, shares)[reflex] - shares, 0)
            others = np.bincount(context, shares)[context] - 1
            chances = (times + WIDER_CONTEXT_WEIGHT * chances) / (others + WIDER_CONTEXT_WEIGHT)
        return chances * self._bias

    def _forward(self, chances: np.ndarray, combine: np.ufunc) -> np.ndarray:
        """The chance of reaching each node: by all paths with `np.add`, by the best with
        `np.maximum`.
        """
        reached = np.zeros(self._last[-1] + 1)
        reached[self._first] = 1
        for step in self._steps:
            combine.at(reached, self._to[step], reached[self._from[step]] * chances[step])
        return reached

    def _shares(self, chances: np.ndarray) -> np.ndarray:
        """The probability with which each arc is taken, by the forward-backward algorithm."""
        reached = self._forward(chances, np.add)
        onwards = np.zeros_like(reached)
        onwards[self._last] = 1 / reached[self._last]
        for step in reversed(self._steps):
            np.add.at(onwards, self._from[step], onwards[self._to[step]] * chances[step])
        return reached[self._from] * chances * onwards[self._to]

    def best(self, sizes: np.ndarray) -> np.ndarray:
        """The arcs of each pair's best cut. `sizes` [pairs, sounds] is a cut to start from."""
        cell = self.pair, self.position
        given = (sizes[cell] == self.size) & ((sizes.cumsum(1) - sizes)[cell] == self.start)
        chances = self._chances(given.astype(float))
        for _ in range(EM_ROUNDS):
            chances = self._chances(self._shares(chances))
        reached = self._forward(chances, np.maximum)
        into = np.full(len(reached), -1)
        winning = np.flatnonzero(reached[self._from] * chances == reached[self._to])
        np.maximum.at(into, self._to[winning], winning)
        arcs = [into[self._last]]
        while len(arcs[-1]):
            earlier = into[self._from[arcs[-1]]]
            arcs.append(earlier[earlier >= 0])
        return np.concatenate(arcs)
