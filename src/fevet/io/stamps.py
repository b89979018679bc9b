"""Telling what fevet wrote, unchanged, from what a person has edited since.

Whatever fevet may later replace carries a stamp: a short hash of its content. It survives
sorting, renumbered rows, new empty columns, and a trip through a spreadsheet.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from fevet.io.judgements import is_program
from fevet.io.marks import (
    ALIGNED_BY,
    CHECK,
    DETECTION,
    IN_VALUE,
    MARKS,
    METHOD,
    PROBABILITY,
    is_marked,
)
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import from_text, header_key, tidy
from fevet.io.wordlists import columns

#: A row's cells, each with the key of its column.
StampedCells = Sequence[tuple[str, str]]

#: Consonants alone make no number, date or word that a spreadsheet would change.
_LETTERS, _LENGTH = "bcdfghjkmnpqrstv", 8
_ALIGNMENT_STAMP = re.compile(f"fevet [{_LETTERS}]{{{_LENGTH}}}")
_CHECK, _METHOD = header_key(CHECK), header_key(METHOD)
#: What programs put into cells that were empty.
_BLANK = frozenset(("", "0", "NA", "nan", "NaN"))
_UNSTAMPED = re.compile(f"(ID(_IN_SOURCE)*|FORM_ID|{_CHECK})")
#: The columns of a prediction that place or describe it, and hold neither its word nor a note.
_DESCRIBING = {
    *(*columns.LANGUAGE, *columns.CONCEPT, *columns.COGNATES, "SEGMENT_SLICE", "MORPHEME_INDEX"),
    *map(header_key, (*MARKS, DETECTION, ALIGNED_BY)),
}


def _normalised(cell: str) -> str:
    text = unicodedata.normalize("NFC", from_text(tidy(cell)))
    if re.fullmatch(r"\d+[.,]\d+(E-\d+)?", text):
        return f"{float(text.replace(',', '.')):g}"
    return text


def stamp(values: Iterable[str]) -> str:
    """A hash of the distinct values, in any order."""
    text = "\n".join(sorted(set(map(_normalised, values)) - _BLANK))
    return "".join(_LETTERS[byte % 16] for byte in hashlib.sha256(text.encode()).digest()[:_LENGTH])


def row_stamp(cells: StampedCells) -> str:
    return stamp(cell for key, cell in cells if not _UNSTAMPED.fullmatch(key))


def stamped(keys: Sequence[str], row: Sequence[str], more: StampedCells = ()) -> Row:
    """The row with its stamp, which also covers the cells that it has in `more` tables."""
    mark = row_stamp([*zip(keys, row, strict=True), *more])
    return tuple(mark if key == _CHECK else cell for key, cell in zip(keys, row, strict=True))


def own_rows(sheet: Sheet) -> list[int]:
    """The rows that show any sign that fevet made them."""
    signs = [sheet.values(sheet.column(name)) for name in (METHOD, PROBABILITY, CHECK)]
    words = [sheet.values(i) for i, key in enumerate(sheet.keys) if key in columns.IPA]
    rows = {i for cells in signs for i, cell in enumerate(cells) if cell and cell not in _BLANK}
    return sorted(rows | {i for cells in words for i, cell in enumerate(cells) if is_marked(cell)})


def edited_rows(
    sheet: Sheet, rows: Sequence[int] | None = None, more: Mapping[int, StampedCells] | None = None
) -> set[int]:
    """Those of fevet's rows, or of these, that it cannot show to be unchanged.

    `more` has the cells that a row has in other tables.
    """
    rows = own_rows(sheet) if rows is None else rows
    groups = [sheet.values(sheet.column(*names)) for names in (columns.LANGUAGE, columns.CONCEPT)]
    fevets_rows = set(rows)

    @cache
    def usual(column: int, by: int) -> dict[str, set[str]]:
        values = defaultdict(set)
        for i, (name, cell) in enumerate(zip(groups[by], sheet.values(column), strict=True)):
            if i not in fevets_rows:
                values[name].add(cell)
        return values

    def is_unchanged(row: int) -> bool:
        cells = [*zip(sheet.keys, sheet.rows[row], strict=True)]
        elsewhere = (more or {}).get(row, ())
        mark = tidy(dict(cells).get(_CHECK, ""))
        if mark == row_stamp([*cells, *elsewhere]):
            return True
        # A value that all other words of the language or concept share, such as a Glottocode,
        # was filled in for them all, and is no edit of this row.
        cells = [
            (key, cell)
            for column, (key, cell) in enumerate(cells)
            if key in _DESCRIBING
            or all(usual(column, by)[groups[by][row]] != {cell} for by in (0, 1))
        ]
        if mark in _BLANK:
            return _is_consistent([*cells, *elsewhere])
        return mark == row_stamp([*cells, *elsewhere])

    return {row for row in rows if not is_unchanged(row)}


def _letters(cell: str) -> str:
    """The word in a form, in segments, in an alignment or in the first votes of QUINTILES."""
    tokens = (token.partition("|")[0] for token in cell.replace(IN_VALUE, "").split())
    parts = (part for token in tokens for part in re.split(r"\.(?!/)", token))
    return re.sub(r"[-*().]", "", "".join(part.partition("/")[0] or part for part in parts))


def _is_consistent(cells: StampedCells) -> bool:
    """For a prediction without a stamp: whether it repeats one word, and says nothing else.

    Format versions 1 and 2 have no stamps, and LingPy drops the column.
    """
    if not dict(cells).get(_METHOD, "fevet").startswith("fevet"):
        return False
    said = [
        _normalised(cell)
        for key, cell in cells
        if key.removesuffix("_IN_SOURCE") not in _DESCRIBING and not _UNSTAMPED.fullmatch(key)
    ]
    fillers = re.compile(r"fevet( \d+\.\d+\.\d+ \([^()]*\).*)?|false")
    words = [_letters(cell) for cell in said if cell not in _BLANK and not fillers.fullmatch(cell)]
    return len(words) > 1 and len(set(words)) == 1


def cell_stamp(language: str, cell: str) -> str:
    return stamp([f"{language}: {cell}"])


def alignment_stamp(alignment: str) -> str:
    return f"fevet {stamp([alignment])}"


def aligned_by_program(method: str, alignment: str) -> bool:
    """Whether a row's alignment is a program's. One of fevet's that was corrected is not."""
    if not method:
        return False
    if _ALIGNMENT_STAMP.fullmatch(method):
        return method == alignment_stamp(alignment)
    return is_program(method)
