"""What counts as regular: for a law, for a match that `find` offers, and for an audited form."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from fevet.comparison.counts import Correspondence
from fevet.comparison.evidence import Evidence
from fevet.phonology.notation import GAP

#: A correspondence recurs if it was seen so often.
_RECURRING = 2
#: A recurring one holds if it has this share of the cases, so a sound may have several reflexes.
_HOLDING = 0.25
#: A column is compared with those of so many other sets.
_COMPARED = 40
#: Another set has the same pattern if this share of the witnesses that it has agree.
_AGREEING = 0.75


def recurs(count: int) -> bool:
    return count >= _RECURRING


def holds(count: int, total: int) -> bool:
    return recurs(count) and count >= _HOLDING * total


def prevails(count: int, total: int) -> bool:
    return 2 * count > total


class Regularity(NamedTuple):
    """Whether the correspondences bear out one column of a word."""

    state: Literal["holds", "fails", "untested"]
    #: As in `Maori ŋ : ʔ / a _ a (4 of 5)`, with the witness's surroundings that were counted.
    reason: str


def _regularity(column: Evidence, witnesses: int, name: Callable[[str], str]) -> Regularity:
    """By the witness that speaks most for the sound. One witness's own affix says nothing."""
    regular = [c for c in column.witnesses if holds(c.count, c.total)]
    against = [c for c in column.witnesses if recurs(c.total - c.count)]
    if not (regular or against) or (
        column.sound == GAP and not prevails(len(column.witnesses), witnesses)
    ):
        return Regularity("untested", "")
    if regular:
        best = max(regular, key=lambda c: c.count / (c.total + 2))
    else:
        best = max(against, key=lambda c: (c.sound != GAP, c.total - c.count))
    has, gives = ("∅" if sound == GAP else sound for sound in (best.sound, column.sound))
    where = "" if best.context == "_" else f" / {best.context}"
    reason = f"{name(best.language)} {has} : {gives}{where} ({best.count} of {best.total})"
    return Regularity("holds" if regular else "fails", reason)


def regularity(columns: Sequence[Evidence], name: Callable[[str], str]) -> list[Regularity]:
    """Of each column of a word that the counts do not include. `name` names a language."""
    witnesses = max(len(column.witnesses) for column in columns)
    return [_regularity(column, witnesses, name) for column in columns]


def elsewhere(c: Correspondence, sound: str, own: str) -> int:
    """In how many sets but the one with the key `own` the target has this sound."""
    sets = c.cases.sets.get(sound, {})
    return len(sets) - (own in sets)


def precedents(column: Evidence, own: str, sound: str) -> list[str]:
    """Other sets in which nearly all witnesses have what they have here, and the target `sound`."""
    plain = sorted((c.anywhere for c in column.witnesses), key=lambda c: c.total)
    having = [c.cases.sets.get(sound, {}) for c in plain]
    keys = dict.fromkeys(key for sets in having for key in islice(sets, _COMPARED) if key != own)
    found = []
    for key in islice(keys, _COMPARED):
        agreeing, shared = sum(key in x for x in having), sum(key in c.pair.shared for c in plain)
        if agreeing >= max(min(2, len(plain)), _AGREEING * shared):
            found.append(key)
    return found


def is_regular(column: Evidence, own: str, occurrences: int) -> bool:
    """Whether the whole pattern recurs, however rarely, and is the rule from either side.

    The column is one of the set `own`, and the language has its sound so many times.
    """

    def commonest(c: Correspondence) -> bool:
        support = elsewhere(c, c.outcome, own)
        return recurs(support) and all(elsewhere(c, x, own) <= support for x in c.cases.sets)

    if not recurs(recurring := len(precedents(column, own, column.sound))):
        return False
    spoken = (c for c in column.witnesses if c.sound != GAP)
    if prevails(recurring + 1, occurrences) or any(
        commonest(c) or commonest(c.anywhere) for c in spoken
    ):
        return True
    rivals: Counter[str] = Counter()
    for c in column.witnesses:
        rivals.update({x: len(keys) for x, keys in c.anywhere.cases.sets.items() if x != c.outcome})
    return all(len(precedents(column, own, x)) <= recurring for x, _ in rivals.most_common(3))
