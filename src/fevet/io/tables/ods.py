"""What calamine does not tell of an ods file: its size before loading, its errors and fonts."""

from bisect import bisect
from collections import defaultdict
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

from fevet.io.limits import MAX_CELLS, check_count
from fevet.io.tables.formatting import Merge, as_meant
from fevet.io.tables.ods_styles import Styles

_CELLS = ("table:table-cell", "table:covered-table-cell")
_BREAKS = {"text:p": "\n", "text:line-break": "\n", "text:s": " ", "text:tab": " "}
_DEFAULT, _REPEATED = "table:default-cell-style-name", "table:number-columns-repeated"


#: The styles of the elements around some text in a cell, the innermost last.
Spans = tuple[str, ...]


class Survey:
    """The XML counts repeated rows and cells, so a tiny file can fill all memory."""

    def __init__(self, archive: ZipFile, path: Path) -> None:
        #: By sheet, row and column, each from 0: the text of failed formulas and formatted cells.
        self.texts: dict[str, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        #: The sheets that hide a row or a column.
        self.hiding: set[str] = set()
        self._path, self._sheet, self._styles = path, "", Styles()
        self._earlier = self._height = self._width = self._row = self._rows = 0
        #: The styles of cells that name none: the row's, and that of each run of columns.
        self._of_row, self._of_columns, self._ends = "", list[str](), [0]
        #: Of the present cell: its columns and style, its runs of text, and the open elements.
        self._columns, self._style, self._failed = range(0), "", False
        self._runs, self._spans = list[tuple[str, Spans]](), list[Spans | None]()
        for name in (x for x in ("styles.xml", "content.xml") if x in archive.namelist()):
            self._parser = expat.ParserCreate()
            self._parser.StartElementHandler = self._start
            self._parser.ParseFile(archive.open(name))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if attributes.get("table:visibility", "visible") != "visible":
            self.hiding.add(self._sheet)
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._columns = self._row + self._rows, range(0)
            self._rows = int(attributes.get("table:number-rows-repeated", 1))
            self._of_row = attributes.get(_DEFAULT, "")
        elif tag == "table:table-column":
            self._of_columns.append(attributes.get(_DEFAULT, ""))
            self._ends.append(self._ends[-1] + int(attributes.get(_REPEATED, 1)))
        elif tag == "table:table":
            self._sheet = attributes.get("table:name", "")
            self._earlier += self._height * self._width
            self._height = self._width = self._row = self._rows = 0
            self._of_columns, self._ends = [], [0]
        else:
            self._styles.note(tag, attributes)

    def _style_at(self, column: int) -> str:
        run = bisect(self._ends, column) - 1
        return self._style or self._of_row or "".join(self._of_columns[run : run + 1])

    def _cell(self, attributes: dict[str, str]) -> None:
        row, column = self._row, self._columns.stop
        self._columns = range(column, column + int(attributes.get(_REPEATED, 1)))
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
        if self._failed or self._styles.matter:
            self._style, self._runs, self._spans = attributes.get("table:style-name", ""), [], [()]
            self._parser.StartElementHandler, self._parser.EndElementHandler = (
                self._open,
                self._close,
            )
            self._parser.CharacterDataHandler = self._text

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        """An element in a cell. A comment's text does not count."""
        outer, style = self._spans[-1], attributes.get("text:style-name", "")
        self._spans.append(None if outer is None or tag == "office:annotation" else (*outer, style))
        self._text(_BREAKS.get(tag, ""))

    def _text(self, text: str) -> None:
        if text and (spans := self._spans[-1]):
            self._runs.append((text, spans))

    def _close(self, _: str) -> None:
        self._spans.pop()
        if self._spans:
            return
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._parser.CharacterDataHandler = None
        for column in self._columns:
            style = self._style_at(column)
            runs = [(text, self._styles.font(style, *spans)) for text, spans in self._runs]
            if self._failed or any(any(font) for _, font in runs):
                text = "".join(as_meant(text, *font) for text, font in runs).strip()
                for row in range(self._row, self._row + self._rows):
                    self.texts[self._sheet][row][column] = text
