"""The correspondences behind each sound of a word, from the counts that ranked it."""

from dataclasses import dataclass

import numpy as np

from fevet.corpus.sets import Word
from fevet.correspondences.candidates import Witnesses, checking, line_up
from fevet.correspondences.counts import Correspondences, conditions
from fevet.correspondences.lexicon import GAP

#: A context is shown where it was seen this often; otherwise a wider one is.
_ENOUGH = 3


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


@dataclass(frozen=True)
class Evidence:
    """One column of a word's alignment. `sound` is "-" where only witnesses have one."""

    sound: str
    #: The position of the sound in the word, or of the one that follows the gap.
    position: int
    witnesses: tuple[Correspondence, ...]


def evidence(counts: Correspondences, witnesses: Witnesses, word: Word) -> list[Evidence]:
    witnesses = checking(counts, witnesses)
    lineup = line_up(counts, [witnesses], [[word]])
    a, b = lineup.columns.first, lineup.columns.second
    number, names = lineup.witness_number[lineup.witness], counts.lexicon.sounds
    seen, keys = counts.forward(number, a, b), conditions(counts.lexicon, number, a, b)
    languages = list(witnesses)

    columns: dict[tuple[int, bool, int], list[Correspondence]] = {}
    for i, (w, place) in enumerate(zip(lineup.witness.tolist(), b.position.tolist(), strict=True)):
        sides = sorted(("left", "right"), key=lambda name: -seen[name].total[i])  # noqa: B023
        level = next((name for name in ("both", *sides) if seen[name].total[i] >= _ENOUGH), "plain")
        left = names[a.left[i]] if level in ("both", "left") else ""
        right = names[a.right[i]] if level in ("both", "right") else ""
        found = Correspondence(
            languages[w],
            "-" if a.sound[i] == GAP else witnesses[languages[w]][a.position[i]],
            f"{left} _ {right}".strip(),
            int(seen[level].together[i]),
            int(seen[level].total[i]),
            *counts.cases(level, keys[level][i], b.sound[i]),
        )
        earlier = np.sum((lineup.witness[:i] == w) & (b.position[:i] == place))
        real = bool(b.sound[i] != GAP)
        columns.setdefault((place, real, 0 if real else int(earlier)), []).append(found)
    return [
        Evidence(word[place] if real else "-", place, tuple(found))
        for (place, real, _), found in sorted(columns.items())
    ]
