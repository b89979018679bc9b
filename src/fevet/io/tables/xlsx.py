"""The cells of an xlsx file, as their author meant them."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io.limits import MAX_CELLS, MAX_FORMS, check_count
from fevet.io.tables.formatting import Formatting, Merge, as_meant

#: So many rows may be titles and notes, and hold no form.
_HEADINGS = 200


def _meant(value: Any, font: Any) -> Any:
    """With formatted superscripts as such, and without what is struck out.

    `font` is the cell's, if that may matter. A run of rich text may have one of its own.
    """
    if isinstance(value, list):
        runs = ((str(run), getattr(run, "font", None) or font) for run in value)
        value = "".join(as_meant(text, x.strike, x.vertAlign) if x else text for text, x in runs)
    elif font and font.strike:
        return None
    elif font and isinstance(value, str):
        value = as_meant(value, False, font.vertAlign)
    if isinstance(value, str) and "_x00" in value:
        from openpyxl.utils.escape import unescape

        return unescape(value)
    return value


class Xlsx:
    """openpyxl streams the rows, and unlike calamine it shows cells that hold an error."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._content, self._path, self._book = content, path, cache(self._opened)
        self._archive, self._xml = zipfile.ZipFile(io.BytesIO(content)), cache(self._read)
        for member in self._archive.namelist():  # Before openpyxl loads all the strings.
            xml = self._archive.read(member) if "worksheets/" in member else b""
            values = xml.count(b"</v>") + xml.count(b"</is>")
            check_count(path, values, MAX_CELLS, "cells")
            check_count(path, min(values, xml.count(b"</row>")) - _HEADINGS, MAX_FORMS, "rows")
        sheets = sorted(self._book(False).worksheets, key=lambda x: x.sheet_state != "visible")
        #: Hidden sheets come last.
        self.names: list[str] = [sheet.title for sheet in sheets]

    def _opened(self, values: bool, streamed: bool = True) -> Any:
        import openpyxl

        book = openpyxl.load_workbook(
            io.BytesIO(self._content), streamed, data_only=values, keep_links=False, rich_text=True
        )
        for sheet in book.worksheets if streamed else ():
            sheet.reset_dimensions()  # Some programs state a wrong size.
        return book

    def _read(self, name: str) -> tuple[Formatting, bool]:
        """What streaming does not show, and whether cells hold their own formatted text."""
        from openpyxl.utils import range_boundaries

        xml = self._archive.read(self._book(False)[name]._worksheet_path)
        spans = map(
            range_boundaries, map(bytes.decode, re.findall(rb'mergeCell ref="(\w+:\w+)"', xml))
        )
        merges = [Merge(top - 1, left - 1, bottom, right) for left, top, right, bottom in spans]
        hidden = b' hidden="1"' in xml or b' hidden="true"' in xml
        return Formatting(merges, hidden), b"<rPr>" in xml

    def formatting(self, name: str) -> Formatting:
        return self._xml(name)[0]

    @cached_property
    def _fonts_matter(self) -> bool:
        styles = [name for name in self._archive.namelist() if name.endswith("styles.xml")]
        return any(re.search(b"<strike|<vertAlign", self._archive.read(name)) for name in styles)

    def rows(self, name: str) -> Iterator[Sequence[Any]]:
        """The formulas' values need a second reader, which starts at the first formula."""
        results: Iterator[Sequence[Any]] | None = None
        book = self._book(False, False) if self._xml(name)[1] else self._book(False)
        for n, row in enumerate(book[name].iter_rows()):
            if results is None and any(cell.data_type == "f" for cell in row):
                results = self._book(True)[name].iter_rows(min_row=n + 1)
            own = () if results is None else next(results, ())
            values = [
                self._calculated(cell, own[i]) if cell.data_type == "f" else cell.value
                for i, cell in enumerate(row)
            ]
            yield [
                _meant(value, self._fonts_matter and value is not None and cell.font)
                for value, cell in zip(values, row, strict=True)
            ]

    def _calculated(self, cell: Any, result: Any) -> object:
        """Export scripts store no results, or 0, and take the clitic `=ma` for a formula."""
        where = f"{self._path}, sheet {cell.parent.title}: the formula in {cell.coordinate}"
        refers = re.search(r"[A-Z]\$?\d|[A-Z]\(", str(cell.value))
        if result.value == 0 and not refers and re.match(r"=-?[^\W\d]", str(cell.value)):
            raise FevetError(f"{where}, {cell.value}, may be a word. Format the cell as text.")
        if result.value is not None or result.data_type == "str":
            return result.value
        if refers:
            raise FevetError(
                f"{where} was never calculated. Open the workbook in a spreadsheet, and save it."
            )
        return cell.value
