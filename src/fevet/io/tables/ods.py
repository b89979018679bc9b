"""What calamine does not tell of an ods file: its size before loading, its errors and fonts."""

from collections import defaultdict
from pathlib import Path
from typing import IO, NamedTuple
from xml.parsers import expat

from fevet.io.limits import MAX_CELLS, check_count
from fevet.io.tables.formatting import Merge, as_meant

_CELLS = ("table:table-cell", "table:covered-table-cell")
_BREAKS = {"text:p": "\n", "text:line-break": "\n", "text:s": " ", "text:tab": " "}


class _Font(NamedTuple):
    struck: bool = False
    position: str = ""

    def with_properties(self, properties: dict[str, str]) -> "_Font":
        line = properties.get("style:text-line-through-style")
        shift = properties.get("style:text-position", "").partition(" ")[0]
        position = "subscript" if shift.startswith(("sub", "-")) else "superscript"
        return _Font(
            self.struck if line is None else line != "none",
            self.position if not shift else "" if shift == "0%" else position,
        )


class Survey:
    """The XML counts repeated rows and cells, so a tiny file can fill all memory."""

    def __init__(self, content: IO[bytes], path: Path) -> None:
        #: By sheet, row and column, each from 0: the text of failed formulas and formatted cells.
        self.texts: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        #: The sheets that hide a row or a column.
        self.hiding: set[str] = set()
        self._path, self._sheet, self._style = path, "", ""
        self._earlier = self._height = self._width = self._row = self._rows = 0
        self._styles: dict[str, dict[str, str]] = {}
        #: Of the present cell: its columns, its runs of text, and the font of each open element.
        self._columns, self._failed = range(0), False
        self._runs, self._fonts = list[tuple[str, _Font]](), list[_Font | None]()
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if attributes.get("table:visibility", "visible") != "visible":
            self.hiding.add(self._sheet)
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._columns = self._row + self._rows, range(0)
            self._rows = int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._earlier += self._height * self._width
            self._height = self._width = self._row = self._rows = 0
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:text-properties" and any(_Font().with_properties(attributes)):
            self._styles[self._style] = attributes

    def _cell(self, attributes: dict[str, str]) -> None:
        row, column = self._row, self._columns.stop
        self._columns = range(
            column, column + int(attributes.get("table:number-columns-repeated", 1))
        )
        down = attributes.get("table:number-rows-spanned")
        across = attributes.get("table:number-columns-spanned")
        if down or across:
            merge = Merge(row, column, row + int(down or 1), column + int(across or 1))
            self.merges[self._sheet].append(merge)
        if "office:value-type" not in attributes:
            return
        self._height, self._width = row + self._rows, max(self._width, self._columns.stop)
        check_count(self._path, self._earlier + self._height * self._width, MAX_CELLS, "cells")
        self._failed = "table:formula" in attributes and attributes.get("office:string-value") == ""
        if self._failed or self._styles:
            style = self._styles.get(attributes.get("table:style-name", ""), {})
            self._runs, self._fonts = [], [_Font().with_properties(style)]
            self._parser.StartElementHandler, self._parser.EndElementHandler = (
                self._open,
                self._close,
            )
            self._parser.CharacterDataHandler = self._text

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        """An element in a cell. A comment has no font, and its text does not count."""
        font = None if tag == "office:annotation" else self._fonts[-1]
        style = self._styles.get(attributes.get("text:style-name", ""), {})
        self._fonts.append(font and font.with_properties(style))
        self._text(_BREAKS.get(tag, ""))

    def _text(self, text: str) -> None:
        if text and (font := self._fonts[-1]) and self._fonts[1:]:
            self._runs.append((text, font))

    def _close(self, _: str) -> None:
        self._fonts.pop()
        if self._fonts:
            return
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._parser.CharacterDataHandler = None
        if self._failed or any(any(font) for _, font in self._runs):
            text = "".join(as_meant(text, *font) for text, font in self._runs).strip()
            for row in range(self._row, self._row + self._rows):
                self.texts[self._sheet][row] |= dict.fromkeys(self._columns, text)
