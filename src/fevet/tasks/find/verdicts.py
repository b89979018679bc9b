"""Which of a word's sounds the correspondences bear out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fevet.comparison.evidence import Correspondence, Evidence
from fevet.phonology.notation import GAP

#: A correspondence holds if it recurs, in at least this share of the cases.
_REGULAR = 0.25


class Verdict(NamedTuple):
    state: Literal["holds", "fails", "untested"]
    #: As in `Maori ŋ : ʔ / a _ a (4 of 5)`, with the witness's surroundings that were counted.
    reason: str


def _holds(c: Correspondence) -> bool:
    return c.count >= max(2, _REGULAR * c.total)


def verdict(column: Evidence, witnesses: int) -> Verdict:
    """By the witness that speaks most for the sound. One witness's own affix says nothing."""
    tested = [c for c in column.witnesses if _holds(c) or c.total - c.count >= 2]
    if not tested or (column.sound == GAP and 2 * len(column.witnesses) <= witnesses):
        return Verdict("untested", "")
    regular = [c for c in tested if _holds(c)]
    if regular:
        best = max(regular, key=lambda c: c.count / (c.total + 2))
    else:
        best = max(tested, key=lambda c: (c.sound != GAP, c.total - c.count))
    has, gives = ("∅" if sound == GAP else sound for sound in (best.sound, column.sound))
    where = "" if best.context == "_" else f" / {best.context}"
    reason = f"{best.language} {has} : {gives}{where} ({best.count} of {best.total})"
    return Verdict("holds" if regular else "fails", reason)


def verdicts(columns: Sequence[Evidence]) -> list[Verdict]:
    witnesses = max(len(column.witnesses) for column in columns)
    return [verdict(column, witnesses) for column in columns]


def aligned(columns: Sequence[Evidence], language: str, most: int) -> dict[str, list[str]]:
    """The rows of the best witnesses and, last, of the word."""
    shown = list(dict.fromkeys(c.language for column in columns for c in column.witnesses))[:most]
    rows = {
        id_: [next((c.sound for c in col.witnesses if c.language == id_), GAP) for col in columns]
        for id_ in shown
    }
    return rows | {language: [column.sound for column in columns]}
