"""Telling one language's affixes from the sounds that its relatives have merely lost.

Both are left unmatched at the edge of a word. An affix is one string that stands there far more
often than its sounds would by chance. A prefix is an ending of the words read backwards.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import fsum, log, prod
from operator import mul
from statistics import fmean
from typing import NamedTuple

from fevet.phonology.notation import Word

#: Sounds are unmatched if less than this share of the cognates match them, on average.
UNMATCHED = 0.5
LONGEST_AFFIX, SHORTEST_STEM = 5, 2
#: An affix is unmatched in at least so many different words.
FEWEST = 3
#: So many different endings, in this share of the words, were worn off by the relatives' changes.
_COUNTLESS, _WORN = 20, 0.4


class Supported(NamedTuple):
    """A word, and for each sound the share of its cognates that match it."""

    sounds: Word
    support: Sequence[float]

    def backwards(self) -> "Supported":
        return Supported(self.sounds[::-1], self.support[::-1])

    def is_unmatched(self, size: int) -> bool:
        """Whether its last so many sounds are, after a stem that is matched better."""
        if len(self.sounds) < size + SHORTEST_STEM:
            return False
        return fmean(self.support[-size:]) < min(UNMATCHED, max(self.support[:-size]))

    def tail(self) -> Word:
        """The end that its cognates match least."""
        sums = list(accumulate((x - UNMATCHED for x in self.support[::-1]), initial=0))
        size = min(range(len(sums)), key=sums.__getitem__)
        return self.sounds[-size:] if size and self.is_unmatched(size) else ()


class Traits(NamedTuple):
    """What may show that an ending is an affix."""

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


#: A logistic fit to the boundaries that datasets mark, by `scripts/affix_benchmark.py --fit`.
#: Authors leave many affixes unmarked, so the constant is then raised. The weights of single sounds
#: are lowered, since an inherited sound that is set aside costs more than an affix that is not.
_WEIGHTS = Traits(-0.58, 2.37, -4.82, 0.22, 1.81, 5.67, -4.0, -2.6, -2.96, -2.8)


class Endings:
    """`kind` says whether a sound is a consonant, a vowel or a tone: "C", "V" or "T"."""

    def __init__(self, words: Sequence[Supported], kind: Callable[[str], str]) -> None:
        self._words, self._kind = list({word.sounds: word for word in words}.values()), kind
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
        for ending, own in self._ending_in.items():
            self._shapes[shape := self._shape(ending)] += len(own)
            self._tail_shapes[shape] += self._tails[ending]

    def _shape(self, ending: Word) -> str:
        return "".join(map(self._kind, ending))

    def _is_conditioned(self, ending: Word, having: Sequence[Supported]) -> bool:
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
        """The tails that recur. A tone is no affix by itself."""
        for ending, count in self._tails.items():
            if count >= FEWEST and 0 < len(ending) <= LONGEST_AFFIX and self._shape(ending) != "T":
                yield ending, self._traits(ending)

    def affixes(self) -> list[Word]:
        found = [ending for ending, own in self.candidates() if fsum(map(mul, own, _WEIGHTS)) > 0]
        having = sum(self._tails[ending] for ending in found)
        return [] if len(found) >= _COUNTLESS and having >= _WORN * len(self._words) else found
