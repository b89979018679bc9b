"""The sheets of xlsx and ods workbooks, and new xlsx files that hold only text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fevet.errors import FevetError
from fevet.io.limits import MAX_WORKBOOK_BYTES, check_size
from fevet.io.tables.formatting import Formatting, unmerged
from fevet.io.tables.ods import Survey
from fevet.io.tables.sheet import Record
from fevet.io.tables.xlsx import Xlsx

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
CellSource = Callable[[], Iterable[Sequence[Any]]]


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


class Worksheet(NamedTuple):
    cells: CellSource
    formatting: Callable[[], Formatting]
    path: Path

    def records(self) -> Iterator[Record]:
        """Rows without their empty ends. Empty rows are left out: formatting makes a million."""
        with _reading(self.path):
            for number, row in enumerate(unmerged(self.cells(), self.formatting().merges), 1):
                end = len(row) if row.count(None) < len(row) else 0
                while end and row[end - 1] in (None, ""):
                    end -= 1
                if end:
                    yield number, [_text(value) for value in row[:end]]


def worksheets(content: bytes, path: Path) -> dict[str, Worksheet]:
    """By name, the hidden ones last."""
    with _reading(path):
        if content.startswith(_OLD_EXCEL):
            raise ValueError("it is in an old format, or locked")
        archive = zipfile.ZipFile(io.BytesIO(content))
        size = sum(member.file_size for member in archive.infolist())
        check_size(path, size, MAX_WORKBOOK_BYTES, " when unpacked")
        if "content.xml" in archive.namelist():
            return _ods(content, Survey(archive, path), path)
        book = Xlsx(content, path)
        return {
            x: Worksheet(partial(book.rows, x), partial(book.formatting, x), path)
            for x in book.names
        }


def _ods(content: bytes, survey: Survey, path: Path) -> dict[str, Worksheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = sorted(book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible)

    def rows(name: str) -> Iterator[Sequence[Any]]:
        sheet, texts = book.get_sheet_by_name(name), survey.texts[name]
        margin = sheet.start[1] if sheet.start else 0
        for n, row in enumerate(sheet.iter_rows() if sheet.height else ()):
            own = texts.get(n)
            yield [own.get(i, cell) for i, cell in enumerate(row, margin)] if own else row

    def formatting(name: str) -> Formatting:
        start = book.get_sheet_by_name(name).start if survey.merges[name] else None
        margin = start[1] if start else 0
        merges = [
            x._replace(left=x.left - margin, right=x.right - margin) for x in survey.merges[name]
        ]
        return Formatting([x for x in merges if x.left >= 0], name in survey.hiding)

    return {
        x.name: Worksheet(partial(rows, x.name), partial(formatting, x.name), path) for x in sheets
    }


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def xlsx(rows: Iterable[Sequence[object]], name: str = "fevet", to_fill_in: bool = False) -> bytes:
    """A workbook of one sheet. Strings are text cells, and stay text when they are edited."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(name)
    if to_fill_in:  # The header stays in sight, and columns are as wide as most of their cells.
        rows, sheet.freeze_panes = list(rows), "A2"
        for i, (title, *cells) in enumerate(zip(*rows, strict=True), 1):
            usual = sorted(len(str(cell)) for cell in cells or [""])[len(cells) * 9 // 10]
            width = max(len(str(title)), min(usual, 40) if any(cells) else 16) + 2
            sheet.column_dimensions[openpyxl.utils.get_column_letter(i)].width = width

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return round(value, 4) if isinstance(value, float) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value) or None)
        text.data_type, text.number_format = "s", "@"
        return text

    return _saved_in_memory(book, ([cell(value) for value in row] for row in rows))


def _saved_in_memory(book: Any, rows: Iterable[Sequence[object]]) -> bytes:
    """The file of a write-only workbook, whose one sheet gets these rows.

    openpyxl would stream the sheet to a temporary file. On a full disk it then either prints
    tracebacks, or takes no notice and packs half a sheet.
    """
    from openpyxl.worksheet._writer import WorksheetWriter
    from openpyxl.writer.excel import ExcelWriter

    sheet, sheet_xml, file = book.worksheets[0], io.BytesIO(), io.BytesIO()
    sheet._writer = WorksheetWriter(sheet, sheet_xml)
    sheet._writer.write_top()
    for row in rows:
        sheet.append(row)
    sheet.close()
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)

    class InMemoryWriter(ExcelWriter):
        def write_worksheet(self, ws: Any) -> None:
            ws._drawing, ws._rels = None, ws._writer._rels
            archive.writestr(ws.path[1:], sheet_xml.getvalue())
            self.manifest.append(ws)

    InMemoryWriter(book, archive).save()
    return file.getvalue()
