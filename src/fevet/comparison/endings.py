"""Telling one language's affixes from the sounds that its relatives have merely lost.

Both are left unmatched at the edge of a word. An affix is one string that stands there far more
often than its sounds would by chance. A prefix is an ending of the words read backwards.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import fsum, log, prod
from operator import mul
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fevet.phonology.notation import Word

#: Sounds are unmatched if less than this share of the cognates match them, on average.
UNMATCHED = 0.5
LONGEST_AFFIX, SHORTEST_STEM = 5, 2
#: An affix must be unmatched in at least this many different words.
MIN_UNMATCHED_WORDS = 3
#: With this many distinct unmatched endings, in this share of the words, the relatives have lost
#: their final sounds, and the endings are not suffixes.
MIN_ERODED_ENDINGS = 20
MIN_ERODED_SHARE = 0.4
#: `scripts/fit_affixes.py` fits these weights anew.
SHIPPED_WEIGHTS = Path(__file__).parents[1] / "data" / "affixes.json"


class Supported(NamedTuple):
    """A word, and for each sound the share of its cognates that match it."""

    sounds: Word
    support: Sequence[float]

    def backwards(self) -> "Supported":
        return Supported(self.sounds[::-1], self.support[::-1])

    def is_unmatched(self, size: int) -> bool:
        """Whether the last `size` sounds are unmatched, after a stem that is matched better."""
        if len(self.sounds) < size + SHORTEST_STEM:
            return False
        return fmean(self.support[-size:]) < min(UNMATCHED, max(self.support[:-size]))

    def tail(self) -> Word:
        """The word's unmatched ending, as long as makes its support lowest. It may be empty."""
        sums = list(accumulate((share - UNMATCHED for share in self.support[::-1]), initial=0))
        size = min(range(len(sums)), key=sums.__getitem__)
        return self.sounds[-size:] if size and self.is_unmatched(size) else ()


class Traits(NamedTuple):
    """The inputs of the logistic regression that says whether an ending is an affix."""

    #: The logarithm of the number of words whose unmatched tail it is.
    tails: float
    #: Among the words that end in it, the share in which it is unmatched, and its support there.
    unmatched: float
    support: float
    #: How much more often it ends a word than chance would have it, as a logarithm.
    excess: float
    #: Its share of the tails with its shape of consonants and vowels.
    alone: float
    #: The mean support of its sounds inside words. A sound that relatives lose has little.
    inside: float
    single_vowel: float
    single_consonant: float
    #: Whether nearly all stems that end in some sounds have it, as with an added vowel.
    conditioned: float
    constant: float = 1.0


@cache
def shipped_weights() -> Traits:
    return Traits(**json.loads(SHIPPED_WEIGHTS.read_text("utf-8")))


def _distinct(words: Sequence[Supported]) -> list[Supported]:
    """Each word once. One that is in several sets has their mean support, whatever their order.

    >>> _distinct([Supported(("t", "a"), [1, 1]), Supported(("t", "a"), [1, 0])])
    [Supported(sounds=('t', 'a'), support=[1.0, 0.5])]
    """
    supports = defaultdict(list)
    for word in words:
        supports[word.sounds].append(word.support)
    return [
        Supported(sounds, list(map(fmean, zip(*each, strict=True))) if each[1:] else each[0])
        for sounds, each in supports.items()
    ]


class Endings:
    """The endings of one language's words.

    `kind` says whether a sound is a consonant, a vowel or a tone: "C", "V" or "T".
    """

    def __init__(self, words: Sequence[Supported], kind: Callable[[str], str]) -> None:
        self._words, self._kind = _distinct(words), kind
        self._tails = Counter(word.tail() for word in self._words)
        self._inner: dict[str, list[float]] = defaultdict(list)
        self._ending_in: dict[Word, list[Supported]] = defaultdict(list)
        for word in self._words:
            for sound, share in zip(word.sounds[1:-1], word.support[1:-1], strict=True):
                self._inner[sound].append(share)
            for size in range(1, min(LONGEST_AFFIX, len(word.sounds)) + 1):
                self._ending_in[word.sounds[-size:]].append(word)
        self._kinds: Counter[str] = Counter()
        for sound, shares in self._inner.items():
            self._kinds[kind(sound)] += len(shares)
        self._shapes: Counter[str] = Counter()
        self._tail_shapes: Counter[str] = Counter()
        for ending, ending_words in self._ending_in.items():
            self._shapes[shape := self._shape(ending)] += len(ending_words)
            self._tail_shapes[shape] += self._tails[ending]

    def _shape(self, ending: Word) -> str:
        return "".join(map(self._kind, ending))

    def _is_conditioned(self, ending: Word, having: Sequence[Supported]) -> bool:
        """Whether a single sound follows the sounds before it in nearly all words that end so."""
        before = Counter(word.sounds[-len(ending) - 1] for word in having)
        without = sum(len(self._ending_in.get((sound,), ())) for sound in before)
        return len(ending) == 1 and 4 * without < len(having)

    def _traits(self, ending: Word) -> Traits:
        size, shape, words = len(ending), self._shape(ending), self._ending_in[ending]
        having = [word for word in words if word.is_unmatched(size)]
        inner = [self._inner.get(sound, []) for sound in ending]
        chance = prod(
            (len(x) + 1) / (self._kinds[k] + 5) for x, k in zip(inner, shape, strict=True)
        )
        return Traits(
            tails=log(self._tails[ending]),
            unmatched=len(having) / (len(words) + 1),
            support=fmean(x for word in having for x in word.support[-size:]),
            excess=log(len(words) / (chance * self._shapes[shape] + 1)),
            alone=self._tails[ending] / (self._tail_shapes[shape] + 2),
            inside=fmean((fsum(x) + 1) / (len(x) + 2) for x in inner),
            single_vowel=shape == "V",
            single_consonant=shape == "C",
            conditioned=self._is_conditioned(ending, having),
        )

    def candidates(self) -> Iterator[tuple[Word, Traits]]:
        """The tails that recur, with their traits. A tone alone is never an affix."""
        for ending, count in self._tails.items():
            fits = 0 < len(ending) <= LONGEST_AFFIX and self._shape(ending) != "T"
            if fits and count >= MIN_UNMATCHED_WORDS:
                yield ending, self._traits(ending)

    def affixes(self) -> list[Word]:
        """The endings that are affixes. There are none if the relatives' words have eroded."""
        found = [
            ending
            for ending, traits in self.candidates()
            if fsum(map(mul, traits, shipped_weights())) > 0
        ]
        words_with_one = sum(self._tails[ending] for ending in found)
        is_widespread = words_with_one >= MIN_ERODED_SHARE * len(self._words)
        return [] if len(found) >= MIN_ERODED_ENDINGS and is_widespread else found
