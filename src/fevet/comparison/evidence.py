"""The correspondences behind each sound of a word, with the sets for and against them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fevet.comparison.alignment import Side, align
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.pairs import Pairs
from fevet.phonology import notation
from fevet.phonology.notation import Word

#: A context is shown where it was seen this often; otherwise a wider one is.
_ENOUGH = 3
#: A witness's sound with its left and right neighbours, each of which may be any.
_Context = tuple[int, int | None, int | None]


@dataclass(frozen=True)
class Correspondence:
    """What one witness has for a sound, and how often that goes with it."""

    language: str
    #: "-" where the witness has nothing.
    sound: str
    #: The witness's surroundings, as in `a _ #`. "_" alone means anywhere.
    context: str
    count: int
    total: int
    #: The IDs of the sets with this correspondence.
    supporting: tuple[str, ...]
    #: The IDs of the sets in which the target has something else, and what it has.
    contradicting: tuple[tuple[str, str], ...]
    #: The IDs of all sets that have both the witness's language and the target.
    shared: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    _wider: "Correspondence | None" = field(default=None, repr=False, compare=False)

    @property
    def anywhere(self) -> "Correspondence":
        """The same correspondence in any surroundings."""
        return self._wider or self

    @cached_property
    def sets(self) -> dict[str, dict[str, None]]:
        """The sets by the target's other sounds, and under "" those with this sound, in order."""
        found = defaultdict(dict, {"": dict.fromkeys(self.supporting)})
        for key, sound in self.contradicting:
            found[sound][key] = None
        return dict(found)


@dataclass(frozen=True)
class Evidence:
    """One column of a word's alignment. `sound` is "-" where only witnesses have one."""

    sound: str
    #: The position of the sound in the word, or of the one that follows the gap.
    position: int
    witnesses: tuple[Correspondence, ...]


def _contexts(side: Side) -> list[list[_Context]]:
    """Each column's: with both neighbours, the left one, the right one and neither."""
    return [
        [(sound, left, right), (sound, left, None), (sound, None, right), (sound, None, None)]
        for sound, left, right in zip(*(x.tolist() for x in side[:3]), strict=True)
    ]


class Cases:
    """What the target has in each set, by the sound and context of one witness language."""

    def __init__(self, pairs: Pairs, language: str) -> None:
        self.language, self._lexicon = language, pairs.lexicon
        number, columns = pairs.number(language), pairs.columns
        self.scores = pairs.scores[number]
        own = np.flatnonzero(pairs.language[columns.pair] == number)
        sets = self._lexicon.set_of[pairs.targets[columns.pair[own]]].tolist()
        self._shared = frozenset(self._lexicon.sets[s].key for s in set(sets))
        cases = zip(sets, columns.second.sound[own].tolist(), strict=True)
        self._cases: dict[_Context, list[tuple[int, int]]] = defaultdict(list)
        for contexts, case in zip(_contexts(columns.first.take(own)), cases, strict=True):
            for context in contexts:
                self._cases[context].append(case)
        self._found: dict[tuple[_Context, str, int], Correspondence] = {}

    def correspondence(self, contexts: list[_Context], written: str, sound: int) -> Correspondence:
        """In the narrowest context that has enough cases. Many words share one result."""
        both, *sides, plain = contexts
        sides.sort(key=lambda context: -len(self._cases[context]))
        context = next((c for c in (both, *sides) if len(self._cases[c]) >= _ENOUGH), plain)
        return self._counted(context, written, sound)

    def _counted(self, context: _Context, written: str, sound: int) -> Correspondence:
        if (context, written, sound) not in self._found:
            names, sets, cases = self._lexicon.sounds, self._lexicon.sets, self._cases[context]
            left, right = ("" if side is None else names[side] for side in context[1:])
            distinct = [(sets[s].key, own) for s, own in dict.fromkeys(cases)]
            self._found[context, written, sound] = Correspondence(
                self.language,
                written,
                f"{left} _ {right}".strip(),
                sum(own == sound for _, own in cases),
                len(cases),
                tuple(key for key, own in distinct if own == sound),
                tuple((key, names[own]) for key, own in distinct if own != sound),
                self._shared,
                self._counted((context[0], None, None), written, sound) if left or right else None,
            )
        return self._found[context, written, sound]


def evidence(lexicon: Lexicon, witnesses: Mapping[Cases, Word], word: Word) -> list[Evidence]:
    """A sound that the data lacks is aligned as its nearest one, but has no cases."""
    cases, words = list(witnesses), list(witnesses.values())
    encoded, rows = lexicon.encode([*words, word]), np.arange(len(words))
    # Only the sounds of these words need scores.
    used, local = np.unique(np.append(GAP, encoded.sounds), return_inverse=True)
    scores = np.stack([own.scores[np.ix_(used, used)] for own in cases])
    renamed = encoded._replace(sounds=local[1:].reshape(encoded.sounds.shape))
    pair, a, b = align(renamed, rows, renamed, rows * 0 + len(words), scores, rows)
    a = a._replace(sound=used[a.sound], left=used[a.left], right=used[a.right])

    columns: dict[tuple[int, bool, int], list[Correspondence]] = defaultdict(list)
    extra: Counter[tuple[int, int]] = Counter()
    for w, contexts, at, place, real in zip(
        pair.tolist(),
        _contexts(a),
        a.position.tolist(),
        b.position.tolist(),
        (b.sound != GAP).tolist(),
        strict=True,
    ):
        has = notation.GAP if contexts[0][0] == GAP else words[w][at]
        if has != notation.GAP and has not in lexicon.index:
            contexts = [(-1, left, right) for _, left, right in contexts]
        sound = lexicon.index.get(word[place], -1) if real else GAP
        columns[place, real, 0 if real else extra[w, place]].append(
            cases[w].correspondence(contexts, has, sound)
        )
        extra[w, place] += 1
    return [
        Evidence(word[place] if real else notation.GAP, place, tuple(found))
        for (place, real, _), found in sorted(columns.items())
    ]
