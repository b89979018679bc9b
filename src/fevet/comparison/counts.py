"""How often each sound of one language goes with each of another, and in which sets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fevet.comparison.dataset import Comparison
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.phonology import notation

#: A context is shown where it was seen this often; otherwise a wider one is.
MIN_CONTEXT_CASES = 3
#: As a neighbour: any sound. As a sound: one that the data lacks.
_NONE = -1


class Cases:
    """The columns in which a witness has some sound in some context: their sets and outcomes."""

    def __init__(self, lexicon: Lexicon, sets: np.ndarray, outcomes: np.ndarray) -> None:
        self._lexicon, self._sets, self.outcomes = lexicon, sets, outcomes

    @cached_property
    def listed(self) -> Sequence[tuple[str, str]]:
        """For each column: its set's key and what the target has there, in the dataset's order."""
        keys, sounds = self._lexicon.keys, self._lexicon.sounds
        columns = zip(self._sets.tolist(), self.outcomes.tolist(), strict=True)
        return [(keys[number], sounds[outcome]) for number, outcome in columns]

    @cached_property
    def by_outcome(self) -> Mapping[str, Sequence[str]]:
        """The key of each column's set, by the target's sound. Shown counts come from this."""
        found = defaultdict(list)
        for key, sound in self.listed:
            found[sound].append(key)
        return dict(found)

    @cached_property
    def sets(self) -> Mapping[str, Mapping[str, None]]:
        """The keys of the distinct sets, by what the target has."""
        return {sound: dict.fromkeys(keys) for sound, keys in self.by_outcome.items()}


@dataclass(frozen=True)
class Correspondence:
    """What one witness has for a sound of the target, and how often that goes with it."""

    language: str
    #: "-" where the witness has nothing.
    sound: str
    #: The witness's surroundings, as in `a _ #`. "_" alone means anywhere.
    context: str
    count: int
    total: int
    #: The target's sound.
    outcome: str = field(repr=False)
    cases: Cases = field(repr=False, compare=False)
    pair: "LanguagePair" = field(repr=False, compare=False)

    @property
    def supporting(self) -> tuple[str, ...]:
        """The IDs of the sets with this correspondence. One that has it twice stands twice."""
        return tuple(self.cases.by_outcome.get(self.outcome, ()))

    @property
    def contradicting(self) -> tuple[tuple[str, str], ...]:
        """The IDs of the sets in which the target has something else, and what it has."""
        return tuple(case for case in self.cases.listed if case[1] != self.outcome)

    @cached_property
    def anywhere(self) -> "Correspondence":
        """The same correspondence in any surroundings."""
        return self.pair.counted(self.sound, _NONE, _NONE, self.outcome)


class LanguagePair:
    """The correspondences between a witness `language` and a `target`, counted when asked for."""

    def __init__(self, comparison: Comparison, language: str, target: str) -> None:
        self._language, self._lexicon = language, comparison.lexicon
        rows = comparison.shared(language, target)
        pair, witness, other = comparison.pairwise(*rows)
        self._shared = comparison.rows.set_of[rows[0]]
        columns = np.stack([*witness[:3], self._shared[pair], other.sound]).astype(np.int32)
        self._columns = columns.take(np.argsort(witness.sound, kind="stable"), 1)
        self._cases: dict[tuple[str, int, int], Cases] = {}
        self._counted: dict[tuple[str, int, int, str], Correspondence] = {}

    @cached_property
    def shared(self) -> frozenset[str]:
        """The keys of the sets that have both languages."""
        return frozenset(self._lexicon.keys[number] for number in self._shared.tolist())

    def correspondence(self, sound: str, left: int, right: int, outcome: str) -> Correspondence:
        """The correspondence in the narrowest context that has enough cases.

        `left` and `right` are the numbers of the witness's neighbouring sounds.
        """

        def size(context: tuple[int, int]) -> int:
            return len(self._in(sound, *context).outcomes)

        context = left, right
        if size(context) < MIN_CONTEXT_CASES:
            context = max((left, _NONE), (_NONE, right), key=size)
        if size(context) < MIN_CONTEXT_CASES:
            context = _NONE, _NONE
        return self.counted(sound, *context, outcome)

    def _number(self, sound: str) -> int:
        return GAP if sound == notation.GAP else self._lexicon.index.get(sound, _NONE)

    def _of_sound(self, sound: str) -> np.ndarray:
        number = self._number(sound)
        start, end = self._columns[0].searchsorted(np.array([number, number + 1], np.int32))
        return self._columns[1:, start:end]

    def _in(self, sound: str, left: int, right: int) -> Cases:
        if (sound, left, right) not in self._cases:
            lefts, rights, sets, outcomes = self._of_sound(sound)
            chosen = np.ones(len(sets), bool)
            if left != _NONE:
                chosen &= lefts == left
            if right != _NONE:
                chosen &= rights == right
            self._cases[sound, left, right] = Cases(self._lexicon, sets[chosen], outcomes[chosen])
        return self._cases[sound, left, right]

    def counted(self, sound: str, left: int, right: int, outcome: str) -> Correspondence:
        """The correspondence in exactly this context. It is cached, since many words share it."""
        key = sound, left, right, outcome
        if key not in self._counted:
            cases = self._in(sound, left, right)
            before, after = ("" if x == _NONE else self._lexicon.sounds[x] for x in (left, right))
            count = int(np.count_nonzero(cases.outcomes == self._number(outcome)))
            context, total = f"{before} _ {after}".strip(), len(cases.outcomes)
            self._counted[key] = Correspondence(
                self._language, sound, context, count, total, outcome, cases, self
            )
        return self._counted[key]
