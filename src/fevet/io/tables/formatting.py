"""What a worksheet's formatting means: merged and hidden cells, superscripts, struck-out text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

#: A merged cell that is wider than this is a banner.
_WIDEST = 2000
_RAISED = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵑᶮᵊˠʱᶴᶿᵝ⁰¹²³⁴⁵⁶⁷⁸⁹"
_SHIFTED = {
    "superscript": {ord(unicodedata.normalize("NFKC", x)): x for x in _RAISED}
    | {ord("ʔ"): "ˀ", ord("ʕ"): "ˤ"},
    "subscript": {ord(unicodedata.normalize("NFKC", x)): x for x in "₀₁₂₃₄₅₆₇₈₉ₓ"},
}


def as_meant(text: str, struck: bool, position: str) -> str:
    """A run of text with one font. Its `position` may be "superscript" or "subscript"."""
    return "" if struck else text.translate(_SHIFTED.get(position, {}))


class Merge(NamedTuple):
    """The first row and column, from 0, and those after the last."""

    top: int
    left: int
    bottom: int
    right: int


class Formatting(NamedTuple):
    merges: Sequence[Merge] = ()
    #: Whether any row or column is hidden.
    hidden: bool = False


def unmerged(rows: Iterable[Sequence[Any]], merges: Sequence[Merge]) -> Iterator[Sequence[Any]]:
    """A merged cell holds for all its cells, unless it is a title: all that its row has."""
    waiting, spreading = sorted(merges, reverse=True), list[tuple[Merge, Any]]()
    for number, row in enumerate(rows):
        filled = sum(cell not in (None, "") for cell in row) if waiting or spreading else 0
        while waiting and waiting[-1].top <= number:
            merge = waiting.pop()
            if merge.left < len(row) and (filled > 1 or merge.right == merge.left + 1):
                spreading.append((merge, row[merge.left]))
        spreading = [own for own in spreading if own[0].bottom > number]
        for merge, value in spreading if filled else ():
            right = min(merge.right, merge.left + _WIDEST)
            row = [*row, *[None] * (right - len(row))]
            row[merge.left : right] = [value] * (right - merge.left)
        yield row
