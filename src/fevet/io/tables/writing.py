"""The one writer of tables. The file's name says whether it is a workbook, CSV or TSV."""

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
    """The content of a table that was read from `origin`. Its cells stay as the user has them."""
    check_name(path)
    rows = list(sheet.lines())
    if path.suffix.lower() == ".xlsx":
        return xlsx(rows)
    if origin.worksheet is not None:  # There the cells were marked as text.
        rows = [[cell if _is_harmless(cell) else as_text(cell) for cell in row] for row in rows]
    return delimited(rows, delimiter_for(path, origin, usual))


def _is_harmless(cell: str) -> bool:
    """Whether a cell is a dash, a negative number or an alignment, which must stay as it is."""
    return cell[:2] in ("-", "- ") and not set(cell) & set("=!|") or cell[1:].isdecimal()
