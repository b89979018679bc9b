"""Finding the table in a file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fevet.errors import FevetError, listing, suggestion
from fevet.io.limits import MAX_ROWS, check_count
from fevet.io.tables import workbook
from fevet.io.tables.delimited import DELIMITERS, UNQUOTED, StrayQuote, records
from fevet.io.tables.sheet import Record, Sheet
from fevet.io.text import from_text, header_key, is_legacy, is_toolbox, open_text, read_bytes, tidy

_HEADER_WITHIN = 200
IsHeader = Callable[[list[str]], bool]
Lines = Callable[[], Iterator[Record]]


class _Header(NamedTuple):
    """Where a header stands among the first lines. A known one outranks a guess."""

    known: bool
    #: For a guess: how large the table under it is.
    cells: int
    position: int


def _head(lines: Lines) -> list[list[str]]:
    head: list[list[str]] = []
    left = _HEADER_WITHIN
    try:
        for _, cells in islice(lines(), MAX_ROWS):
            head.append(cells)
            left -= not "".join(cells[:1]).startswith(("#", "@")) or len(cells) > 1
            if not left:
                break
    except StrayQuote:  # Perhaps only with the wrong delimiter.
        pass
    return head


def _header(lines: Lines, is_header: IsHeader, guess: bool) -> _Header | None:
    head = _head(lines)
    for position, cells in enumerate(head):
        if cells and is_header([header_key(cell) for cell in cells]):
            return _Header(True, 0, position)
    if not guess:
        return None
    # A title fills a cell or two. The header names the columns that the rows use.
    filled = [{i for i, cell in enumerate(cells) if tidy(cell)} for cells in head]
    rows = [columns for columns in filled if len(columns) > 1]
    uses = Counter(i for columns in rows for i in columns)
    codes = Counter(
        i for cells in head for i, cell in enumerate(cells) if i > 1 and cell[:1].isdigit()
    )
    used = sorted(
        i for i, count in uses.items() if count > 0.3 * len(rows) and 2 * codes[i] < count
    )
    for position, columns in enumerate(filled):
        unnamed = len(set(used[1:]) - columns)
        near = len(columns) > 2 and unnamed <= max(1, len(used) / 4)
        if len(columns) > 1 and (near or not unnamed) and not head[position][0].startswith("# "):
            return _Header(False, len(columns) * len(rows), position)
    return None


def _sheet(path: Path, lines: Lines, position: int, **kind: Any) -> Sheet:
    rest = lines()
    *preamble, (number, header) = islice(rest, position + 1)
    sheet = Sheet(path, header, preamble=[cells for _, cells in preamble], **kind)
    sheet.fill(rest)
    if any(tidy("".join(cells))[:1] not in "#@" for cells in sheet.preamble):
        sheet.notes.assumed.append(f"What stands above {sheet.line(number)} is read as a title.")
    return sheet


def _headers_by_option(
    options: Mapping[str, Lines], is_header: IsHeader, guess: bool
) -> dict[str, _Header]:
    """The delimiters or worksheets that give a header, the best first."""
    found = {name: _header(lines, is_header, guess) for name, lines in options.items()}
    headers = [(name, header) for name, header in found.items() if header]
    return dict(sorted(headers, key=lambda item: (not item[1].known, -item[1].cells)))


def read_sheet(
    path: Path, is_header: IsHeader, worksheet: str | int | None = None, guess: bool = False
) -> Sheet | None:
    """The table under the first line whose column keys `is_header` accepts, if there is one.

    With `guess`, any line that names the columns below it will do.
    """
    return next(read_sheets(path, is_header, worksheet, guess), None)


def read_sheets(
    path: Path, is_header: IsHeader, worksheet: str | int | None = None, guess: bool = False
) -> Iterator[Sheet]:
    """Each table that `read_sheet` could take from a file, the likeliest first."""
    if not (content := read_bytes(path)):
        raise FevetError(f"{path} is empty. Save it again.")
    if workbook.is_workbook(content):
        yield from _from_workbook(content, path, is_header, str(worksheet or ""), guess)
    elif worksheet:
        raise FevetError(f"--worksheet is for workbooks, but {path} is text. Leave it out.")
    elif sheet := from_text_file(content, path, is_header, guess):
        del content
        yield sheet


def _without_text_marks(lines: Iterator[Record], marked: set[str]) -> Iterator[Record]:
    """The lines without the apostrophes that mark cells as text. Such cells go into `marked`."""
    for number, cells in lines:
        for column, cell in enumerate(cells):
            if cell[:1] == "'" and (plain := from_text(cell)) != cell:
                cells[column] = plain
                marked.add(plain)
        yield number, cells


def from_text_file(
    content: bytes, path: Path, is_header: IsHeader, guess: bool = False
) -> Sheet | None:
    text = open_text(content, path)
    head = text.read(4096).lstrip()
    if is_toolbox(head) or (head.startswith("<") and "<lift" in head):
        raise FevetError(
            f"{path} is {'a Toolbox database' if is_toolbox(head) else 'a LIFT dictionary'}, which "
            "fevet reads only as the --lexicon of fevet.find. To compare its words, export a table "
            "with a row for each cognate set and a column for each language."
        )
    check_count(path, content.count(b"\n") - _HEADER_WITHIN, MAX_ROWS, "rows")

    has_text_marks = path.suffix.lower() == ".csv" and b"'" in content
    marked_as_text: set[str] = set()

    def lines(delimiter: str, strict: bool = False) -> Lines:
        dialect = {"delimiter": delimiter, "strict": strict, "skipinitialspace": True}
        if has_text_marks:
            return lambda: _without_text_marks(records(text, path, dialect), marked_as_text)
        return partial(records, text, path, dialect)

    unquoted: Lines = partial(records, text, path, UNQUOTED)
    options = {**{delimiter: lines(delimiter) for delimiter in DELIMITERS}, "": unquoted}
    found = _headers_by_option(options, is_header, guess)
    if not found:
        return None
    best = next(iter(found))
    best = "\t" if not best and "\t" in found else best  # Quotes count wherever they pair up.
    try:
        rows = lines(best, strict=True) if best else unquoted
        sheet = _sheet(path, rows, found[best].position, delimiter=best or "\t")
    except StrayQuote:
        if best != "\t" or "" not in found:
            raise
        sheet = _sheet(path, unquoted, found[""].position)
    sheet.marked_as_text = marked_as_text
    sheet.legacy_encoding = is_legacy(text, content)
    if sheet.legacy_encoding:
        sheet.notes.warnings.append(
            f"{path} is not Unicode, and was read as Windows-1252. Check its special letters."
        )
    return sheet


def _from_workbook(
    content: bytes, path: Path, is_header: IsHeader, name: str, guess: bool
) -> Iterator[Sheet]:
    sheets = workbook.worksheets(content, path)
    if name:
        named = [title for title in sheets if header_key(title) == header_key(name)]
        named = named or [title for n, title in enumerate(sheets, 1) if str(n) == name]
        if not named:
            raise FevetError(f"{path} has no sheet '{name}'. {suggestion(name, sheets)}")
        sheets = {named[0]: sheets[named[0]]}
    found = _headers_by_option(
        {title: tab.records for title, tab in sheets.items()}, is_header, guess
    )
    for title, header in found.items():
        sheet = _sheet(path, sheets[title].records, header.position, worksheet=title)
        if sheets[title].formatting().hidden:
            sheet.notes.warnings.append(
                f"The sheet {title} hides rows or columns. They are read like the others."
            )
        if others := listing(other for other in found if other != title):
            sheet.notes.warnings.append(
                f"Only the sheet {title} was read; --worksheet chooses another: {others}."
            )
        yield sheet
