"""The lines of TSV and CSV files."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io.tables.sheet import Record

DELIMITERS = "\t,;|"
#: LingPy and EDICTOR know no quoting: a quote is text like any other.
UNQUOTED = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}


class StrayQuote(FevetError):
    """Quotes that do not pair up as CSV's do."""


def records(text: io.TextIOWrapper, path: Path, dialect: Mapping[str, Any]) -> Iterator[Record]:
    """Each row from the start of the file, with the number of its first line."""
    text.seek(0)
    reader, number = csv.reader(text, **dialect), 1
    try:
        for cells in reader:
            if reader.line_num > number and dialect.get("strict"):
                _check_span(cells, dialect["delimiter"])
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise StrayQuote(f"{path}, line {number}: {error}. Check its quotes.") from None


def _check_span(cells: Sequence[str], delimiter: str) -> None:
    """A cell may run over several lines, unless those are rows that two stray quotes enclose."""
    for cell in cells:
        lines = cell.count("\n") or cell.count("\r")
        inside = cell.count(delimiter)
        exact = inside == lines * (len(cells) - 1) and not cell.count(f"{delimiter} ")
        if lines and inside and (exact or delimiter == "\t"):
            raise csv.Error("a quote here and one further down enclose whole rows")


def delimited(rows: Iterable[Sequence[str]], delimiter: str = "\t", quoted: bool = False) -> bytes:
    """A UTF-8 file. With tabs it has no quoting unless it needs it or is `quoted`."""
    rows = list(rows)
    if delimiter == "\t" and not quoted and not any(map(_needs_quotes, rows)):
        return "".join("\t".join(row) + "\n" for row in rows).encode()
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _needs_quotes(row: Sequence[str]) -> bool:
    line = "".join(row)
    return (
        "\t" in line or "\n" in line or "\r" in line or ('"' in line and any(map(_is_quoted, row)))
    )


def _is_quoted(cell: str) -> bool:
    """Whether reading would take the cell's own quotes for CSV's."""
    cell = cell.lstrip(" ")
    return len(cell) > 1 and cell[0] == cell[-1] == '"'
