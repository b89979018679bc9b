"""What counts as regular: for a law, for a match that `find` offers, and for an audited form."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from fevet.comparison.counts import Correspondence
from fevet.comparison.evidence import Evidence
from fevet.phonology.notation import GAP

#: A correspondence recurs if it was seen at least this often.
MIN_RECURRENCES = 2
#: A recurring one holds if it has this share of the cases. So a sound may have several reflexes.
MIN_HOLDING_SHARE = 0.25
#: A column is compared with those of at most this many other sets.
MAX_COMPARED_SETS = 40
#: Another set has the same pattern if this share of the witnesses that it has agree.
MIN_AGREEING_SHARE = 0.75


def recurs(count: int) -> bool:
    return count >= MIN_RECURRENCES


def holds(count: int, total: int) -> bool:
    return recurs(count) and count >= MIN_HOLDING_SHARE * total


def prevails(count: int, total: int) -> bool:
    return 2 * count > total


class Regularity(NamedTuple):
    """Whether the correspondences bear out one column of a word."""

    state: Literal["holds", "fails", "untested"]
    #: As in `Maori ŋ : ʔ / a _ a (4 of 5)`, with the witness's surroundings that were counted.
    reason: str


def _regularity(column: Evidence, witnesses: int, name: Callable[[str], str]) -> Regularity:
    """Judge a column by the witness that speaks most for it, or else most against it.

    A gap in the word is untested unless most witnesses have a sound there, since one witness's
    sound may be its own affix.
    """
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
    """Judge each column of a word that is not in the counts. `name` gives a language's name."""
    witnesses = max(len(column.witnesses) for column in columns)
    return [_regularity(column, witnesses, name) for column in columns]


def elsewhere(correspondence: Correspondence, sound: str, set_key: str) -> int:
    """In how many sets, other than the one with `set_key`, the target has this sound."""
    sets = correspondence.cases.sets.get(sound, {})
    return len(sets) - (set_key in sets)


def precedents(column: Evidence, set_key: str, sound: str) -> list[str]:
    """Other sets in which the target has `sound`, and nearly all witnesses agree with these."""
    plain = sorted((c.anywhere for c in column.witnesses), key=lambda c: c.total)
    having = [c.cases.sets.get(sound, {}) for c in plain]
    keys = dict.fromkeys(
        key for sets in having for key in islice(sets, MAX_COMPARED_SETS) if key != set_key
    )
    found = []
    for key in islice(keys, MAX_COMPARED_SETS):
        agreeing, shared = sum(key in x for x in having), sum(key in c.pair.shared for c in plain)
        if agreeing >= max(min(2, len(plain)), MIN_AGREEING_SHARE * shared):
            found.append(key)
    return found


def is_regular(column: Evidence, set_key: str, occurrences: int) -> bool:
    """Whether a column's whole pattern recurs, however rarely, and is the rule from some side.

    That is so if the pattern has most occurrences of the target's sound, if the sound is a
    witness's commonest correspondence, or if no rival sound has more precedents. The column belongs
    to the set `set_key`, and its sound has so many `occurrences` in the language.
    """

    def commonest(c: Correspondence) -> bool:
        support = elsewhere(c, c.outcome, set_key)
        return recurs(support) and all(elsewhere(c, x, set_key) <= support for x in c.cases.sets)

    if not recurs(recurring := len(precedents(column, set_key, column.sound))):
        return False
    spoken = (c for c in column.witnesses if c.sound != GAP)
    if prevails(recurring + 1, occurrences) or any(
        commonest(c) or commonest(c.anywhere) for c in spoken
    ):
        return True
    rivals: Counter[str] = Counter()
    for c in column.witnesses:
        rivals.update({x: len(keys) for x, keys in c.anywhere.cases.sets.items() if x != c.outcome})
    return all(len(precedents(column, set_key, x)) <= recurring for x, _ in rivals.most_common(3))
