"""Where a pattern stands in the proto-forms: describing that, and testing a linguist's context."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fevet.comparison.columns import ColumnTable
from fevet.comparison.lexicon import EDGE, GAP
from fevet.comparison.rhymes import RhymeTable
from fevet.corpus.sets import Form, Word
from fevet.laws.applying import Text
from fevet.laws.parsing import RuleParser
from fevet.laws.rules import symbol
from fevet.laws.seats import seats_of
from fevet.phonology.classes import SHORT, Inventory
from fevet.phonology.features import Sounds

INITIAL, FINAL = "# _", "_ #"
#: A context describes a pattern if it has this share of its columns, and sets it apart from
#: others if it has at most that share of theirs.
_MOST, _FEW = 0.85, 0.12
#: A context that has more than this share of all sounds of a kind says nothing about one.
_USUAL = 0.6
#: A context is mentioned only if chance would give it at most this often.
_CHANCE = 0.002
_CLASSES = (
    *("V", "C", "front vowels", "high vowels", "high front vowels", "rounded vowels"),
    *("nasals", "nasalised vowels", "labials", "velars", "voiced consonants"),
)


class Described(NamedTuple):
    text: str
    #: The logarithm of the probability that chance would put the pattern there.
    chance: float


class Contexts:
    """The neighbours of each column, given the proto-sounds of each."""

    def __init__(self, table: ColumnTable, words: Sequence[Word], features: Sounds) -> None:
        # What follows a rhyme or an initial cluster stands beside the last of its sounds.
        plain, last = (table.sounds, -1) if isinstance(table, RhymeTable) else (table, 0)
        names = plain.lexicon.sounds
        firsts, lasts = (
            np.array([plain.lexicon.number(word[end]) if word else GAP for word in words])
            for end in (0, last)
        )
        used = [names[number] for number in np.union1d(firsts, lasts) if number != GAP]
        inventory = Inventory([tuple(used)], features)
        terms = {"#": np.arange(len(names)) == EDGE}
        for name in _CLASSES:
            if len(members := inventory.members(name)) > 1:
                terms[name if name in SHORT else f"[{name}]"] = np.isin(names, list(members))
        terms["C, #"] = terms.get("C", terms["#"]) | terms["#"]
        terms |= {symbol(sound): np.equal(names, sound) for sound in used}
        left, right = table.neighbours(lasts)[0], table.neighbours(firsts)[1]
        masks = {f"_ {term}": members[right] for term, members in terms.items()}
        masks |= {f"{term} _": members[left] for term, members in terms.items()}
        if "V" in terms:
            masks["V _ V"] = masks["V _"] & masks["_ V"]
        #: Whether each column stands in each context.
        self.masks = masks
        self._names, self._matrix = list(masks), np.array([*masks.values()]).T

    def shares(self, columns: np.ndarray) -> np.ndarray:
        """Of these columns in each context."""
        return self._matrix[columns].mean(0)

    def favouring(self, own: np.ndarray, size: int, others: np.ndarray) -> Described | None:
        """The context that most favours `size` columns with the shares `own`, against `others`."""
        telling = (own >= _MOST) & (others <= _USUAL)
        chance = np.where(telling, size * own * np.log((others + 0.03) / (own + 0.03)), 0)
        best = int(chance.argmin())
        return (
            Described(self._names[best], chance[best]) if chance[best] < np.log(_CHANCE) else None
        )

    def apart(self, own: np.ndarray, size: int, others: np.ndarray) -> Described | None:
        """The context that has these columns and next to none of the others."""
        return self.favouring(np.where(others <= _FEW, own, 0), size, others)


class ContextTest:
    """Tests contexts as laws write them. A neighbour fits if it does in any of some `drafts`,
    each of which gives every column its sounds.

    `starts` has the first column of each word, and the end of the last. A context may also name
    the sounds of `other_words`.
    """

    def __init__(
        self,
        starts: Sequence[int],
        drafts: Sequence[Sequence[Word]],
        features: Sounds,
        other_words: Sequence[Word] = (),
    ) -> None:
        self._size = starts[-1]
        self._words, self._places = list[Word](), list[tuple[int, int, Word]]()
        for sounds in drafts:
            for start, end in pairwise(starts):
                word: Word = ()
                for own in sounds[start:end]:
                    self._places.append((len(self._words), len(word), own))
                    word += own
                self._words.append(word)
        self._inventory = Inventory([*self._words, *other_words], features)
        seats = [seats_of(Form("", "", word), self._inventory) for word in self._words]
        self._text = Text(self._words, self._inventory, seats)

    def mask(self, text: str) -> np.ndarray:
        """Whether each column stands in a context such as `_ i, e` or `V _ V`."""
        parser = RuleParser(self._inventory, self._words)
        context = parser.context(text)
        found = {own: set(self._text.matches(own, context)) for own in {x[2] for x in self._places}}

        def fitting() -> Iterator[bool]:
            return ((word, at) in found[own] for word, at, own in self._places)

        return np.fromiter(fitting(), bool).reshape(-1, self._size).max(0)
