"""What calamine does not tell of an ods file: its size before it is loaded, and its errors."""

from collections import defaultdict
from pathlib import Path
from typing import IO
from xml.parsers import expat

from fevet.io.limits import MAX_CELLS, check_count
from fevet.io.tables.formatting import Merge

_CELLS = ("table:table-cell", "table:covered-table-cell")


class Survey:
    """The XML counts repeated rows and cells, so a tiny file can fill all memory."""

    def __init__(self, content: IO[bytes], path: Path) -> None:
        #: The text of the formulas that have no value, by sheet, row and column, each from 0.
        self.errors: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        #: The sheets that hide a row or a column.
        self.hiding: set[str] = set()
        self._path, self._sheet = path, ""
        self._earlier = self._height = self._width = self._row = self._rows = self._column = 0
        self._failed: int | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if attributes.get("table:visibility", "visible") != "visible":
            self.hiding.add(self._sheet)
        if tag in _CELLS:
            if (
                "table:number-rows-spanned" in attributes
                or "table:number-columns-spanned" in attributes
            ):
                down, across = (
                    int(attributes.get(f"table:number-{x}-spanned", 1)) for x in ("rows", "columns")
                )
                row, column = self._row, self._column
                self.merges[self._sheet].append(Merge(row, column, row + down, column + across))
            failed = "table:formula" in attributes and attributes.get("office:string-value") == ""
            self._failed = self._column if failed else None
            self._parser.CharacterDataHandler = self._text if failed else None
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self._height, self._width = self._row + self._rows, max(self._width, self._column)
                cells = self._earlier + self._height * self._width
                check_count(self._path, cells, MAX_CELLS, "cells")
        elif tag == "table:table-row":
            self._row, self._column = self._row + self._rows, 0
            self._rows = int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._earlier += self._height * self._width
            self._height = self._width = self._row = self._rows = 0

    def _text(self, text: str) -> None:
        if self._failed is not None and text.strip():
            self.errors[self._sheet][self._row][self._failed] = text.strip()
