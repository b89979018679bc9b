"""The sheets of xlsx, ods and xls workbooks, and new xlsx files that hold only text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.formats.limits import MAX_WORKBOOK_BYTES, check_size
from fevet.formats.sheets.sheet import Record

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which hold no cells.
            yield
    except FevetError:
        raise
    except Exception as error:  # Both libraries raise whatever the damage happens to cause.
        raise FevetError(
            f"{path} is no workbook that fevet can read ({error}). Save it again as xlsx or ods, "
            "without a password."
        ) from error


def worksheets(content: bytes, path: Path) -> dict[str, Callable[[], Iterator[Record]]]:
    """For each sheet, hidden ones last, a function that gives its rows."""
    with _reading(path):
        members = zipfile.ZipFile(io.BytesIO(content)).infolist() if content[:4] == _ZIP else []
        check_size(path, sum(m.file_size for m in members), MAX_WORKBOOK_BYTES, " when unpacked")
        is_xlsx = any(member.filename == "xl/workbook.xml" for member in members)
        sheets = (_xlsx if is_xlsx else _other)(io.BytesIO(content))
        return {name: partial(_records, rows, path) for name, rows in sheets.items()}


def _xlsx(file: io.BytesIO) -> dict[str, Callable[[], Iterable[Sequence[Any]]]]:
    """openpyxl streams the rows, and unlike calamine it shows cells that hold an error."""
    import openpyxl

    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a wrong size.
    return {sheet.title: partial(sheet.iter_rows, values_only=True) for sheet in sheets}


def _other(file: io.BytesIO) -> dict[str, Callable[[], Iterable[Sequence[Any]]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(file)
    sheets = sorted(book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible)

    def rows(name: str) -> Iterable[Sequence[Any]]:
        sheet = book.get_sheet_by_name(name)
        return sheet.iter_rows() if sheet.height else ()

    return {sheet.name: partial(rows, sheet.name) for sheet in sheets}


def _records(rows: Callable[[], Iterable[Sequence[Any]]], path: Path) -> Iterator[Record]:
    """Rows without their empty ends. Empty rows are left out: formatting makes a million."""
    with _reading(path):
        for number, row in enumerate(rows(), 1):
            end = len(row) if row.count(None) < len(row) else 0
            while end and row[end - 1] in (None, ""):
                end -= 1
            if end:
                yield number, [_text(value) for value in row[:end]]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def xlsx(rows: Iterable[Sequence[object]], name: str = "fevet") -> bytes:
    """A workbook of one sheet. Strings are text cells, and stay text when they are edited."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(name)

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value) or None)
        text.data_type, text.number_format = "s", "@"
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
