"""The one writer of tables. The file's name says whether it is a workbook, CSV or TSV."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.tables.delimited import delimited
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.workbook import SUFFIXES, xlsx
from fevet.io.text import as_text, tidy
from fevet.options.declaring import PAGES, SPREADSHEETS, TABLES

#: The endings that promise a kind of file. Any other leaves the kind to the option.
_KINDS = {*TABLES, *PAGES, *SUFFIXES, ".json", ".pdf", ".docx", ".odt"}


def check_name(path: Path, kinds: Sequence[str] = SPREADSHEETS) -> None:
    """Refuse a name whose ending promises another kind of file than these."""
    if path.suffix.lower() in _KINDS.difference(kinds):
        raise FevetError(
            f"{path} cannot be a {path.suffix} file. End the name in {' or '.join(kinds)}."
        )


def names_a_table(path: Path) -> bool:
    return path.suffix.lower() in (*SPREADSHEETS, *SUFFIXES)


def table_file(
    path: Path, rows: Iterable[Sequence[object]], verbatim: Collection[int] = ()
) -> bytes:
    """The content of a table of results, header first.

    No spreadsheet takes a cell for a formula, except in the `verbatim` columns of a text file,
    which other programs read.
    """
    check_name(path)
    if path.suffix.lower() == ".xlsx":
        return xlsx(rows, to_fill_in=True)
    return as_delimited(rows, "," if path.suffix.lower() == ".csv" else "\t", verbatim)


def cell_text(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)


def as_delimited(
    rows: Iterable[Sequence[object]], delimiter: str, verbatim: Collection[int] = ()
) -> bytes:
    def text(column: int, cell: object) -> str:
        escaped = isinstance(cell, str) and column not in verbatim
        return as_text(tidy(str(cell))) if escaped else cell_text(cell)

    cells = ([text(*item) for item in enumerate(row)] for row in rows)
    return delimited(cells, delimiter, quoted=True)


def delimiter_for(path: Path, origin: Sheet, usual: str) -> str:
    """What the name asks for. A file named like its origin is divided like it."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        return origin.delimiter if origin.path.suffix.lower() == suffix else ","
    return "\t" if suffix == ".tsv" else usual


def dataset_file(path: Path, sheet: Sheet, origin: Sheet, usual: str) -> bytes:
    """The content of a table that was read from `origin`.

    A .csv file is for spreadsheets, so whatever they would take for a formula is marked as text.
    Other text files are for LingPy and EDICTOR, which know no such mark.
    """
    check_name(path)
    rows = list(sheet.lines())
    if path.suffix.lower() == ".xlsx":
        return xlsx(rows)
    to_mark: set[str] = set()
    if path.suffix.lower() == ".csv":
        to_mark = _formulas(rows)
        if path.name == origin.path.name:  # In place, the user's cells stay as they were.
            to_mark = to_mark - _formulas(origin.lines()) | set(origin.marked_as_text)
    elif origin.worksheet is not None:  # There the cells were marked as text.
        to_mark = {cell for cell in _formulas(rows) if not _is_alignment(cell)}
    if to_mark:
        rows = [[as_text(cell) if cell in to_mark else cell for cell in row] for row in rows]
    return delimited(rows, delimiter_for(path, origin, usual))


def _formulas(rows: Iterable[Sequence[str]]) -> set[str]:
    """The cells that a spreadsheet would calculate. A lone dash and a number are safe."""
    cells = {cell for row in rows for cell in row}
    return {cell for cell in cells if as_text(cell) != cell and not re.fullmatch(r"-\d*", cell)}


def _is_alignment(cell: str) -> bool:
    return cell.startswith("- ") and not set(cell) & set("=!|")
