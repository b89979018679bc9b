"""A table's rows, with everything around them."""

import re
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from fevet.errors import FevetError, counted, listing
from fevet.io.limits import MAX_CELLS, MAX_ROWS, check_count
from fevet.io.notes import Notes
from fevet.io.tables.rows import Row, TableRows
from fevet.io.text import check_intact, header_key, tidy

#: A line's number and its cells.
Record = tuple[int, list[str]]
#: In a first column with such a name, a `#` is no part of a cell, and so comments its row out.
_ID_COLUMN = re.compile(r"(|ID|COGID|SET|SET_ID|N|NO|NR|N°|№|#|NUM|NUMBER|ITEM|INDEX)\.?")


@dataclass
class Sheet:
    """The cells are as they stand in the file. Every row is as wide as the header."""

    path: Path
    header: list[str]
    rows: Sequence[Row] = ()
    #: Each row's line in the file.
    numbers: Sequence[int] = ()
    #: The lines above the header, and the comments and blank lines above a row, by its position.
    preamble: list[list[str]] = field(default_factory=list)
    remarks: dict[int, list[list[str]]] = field(default_factory=dict)
    delimiter: str = "\t"
    #: Its name, if it is a sheet of a workbook.
    worksheet: str | None = None
    notes: Notes = field(default_factory=Notes)
    #: Whether it has special letters, and its file is not Unicode.
    legacy_encoding: bool = False
    #: The cells that had an apostrophe in front in a .csv file, so as not to be taken for formulas.
    marked_as_text: Collection[str] = ()

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(cell) for cell in self.header]

    def line(self, number: int) -> str:
        if self.worksheet is None:
            return f"{self.path}, line {number}"
        return f"{self.path}, sheet {self.worksheet}, row {number}"

    def where(self, row: int) -> str:
        return self.line(self.numbers[row])

    def name(self, column: int) -> str:
        return tidy(self.header[column])

    def column(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has."""
        for name in map(header_key, names):
            if self.keys.count(name) > 1:
                raise FevetError(f"{self.path} has two columns named {name}. Rename one.")
            if name in self.keys:
                return self.keys.index(name)
        return None

    def values(self, column: int | None) -> Sequence[str]:
        """A column's cells. A column that is not there has empty ones."""
        if column is None:
            return [""] * len(self.rows)
        if isinstance(self.rows, TableRows):
            return self.rows.column(column)
        return [row[column] for row in self.rows]

    def lines(self) -> Iterator[Sequence[str]]:
        """Everything in the order of the file."""
        yield from self.preamble
        yield self.header
        for i, row in enumerate(self.rows):
            yield from self.remarks.get(i, ())
            yield row
        yield from self.remarks.get(len(self.rows), ())

    def fill(
        self,
        records: Iterable[Record],
        comments: tuple[str, ...] = ("#", "@"),
        certain: bool = False,
    ) -> None:
        """Take the lines below the header.

        A line that starts with one of `comments` is a row all the same if it looks like one,
        unless that is `certain`, or the mark stands before an ID.
        """
        width, rows, numbers = len(self.header), TableRows(len(self.header)), array("I")
        most, self.rows, self.numbers = min(MAX_ROWS, MAX_CELLS // width), rows, numbers
        # Only a row that starts in one of these ways can be anything but data.
        odd = (*comments, " ", '"', "\ufeff", "\x1a", "\xa0", self.keys[0][:3] or " ")
        hidden: list[tuple[int, Record]] = []
        short: dict[int, int] = {}
        for count, (number, cells) in enumerate(records):
            if count >= most:
                check_count(self.path, count + 1, MAX_ROWS, "rows")
                check_count(self.path, (len(rows) + 1) * width, MAX_CELLS, "cells")
            plain = len(cells) == width and cells[0] and not cells[0].upper().startswith(odd)
            if not plain:
                if self._is_remark(cells, number, comments, certain):
                    self.remarks.setdefault(len(rows), []).append(_trimmed(cells))
                    if len(cells) == width and tidy(cells[0]).startswith("#") and any(cells[1:]):
                        hidden.append((len(rows), (number, cells)))
                    continue
                if len(cells) < width and self.worksheet is None:
                    short[len(rows)] = len(cells)
                cells = self._fitted(cells, number)
            rows.append(cells)
            numbers.append(number)
        rows.close()
        halves = [row for row, size in short.items() if size + short.get(row + 1, 0) == width + 1]
        if halves and len(short) == 2 * len(halves) < len(rows) / 2:
            raise FevetError(
                f"{self.where(halves[0])} and the next line are one row, broken inside a cell. "
                "Join them, or end each with its empty cells."
            )
        if comments and not certain:
            self._name_marked_rows()
        if hidden and not rows and not certain:  # The mark is part of every ID.
            self.remarks.clear()
            self.fill((record for _, record in hidden), ())
        elif hidden:
            self.notes.warnings.append(
                f"{counted(len(hidden), 'row')} whose ID starts with # count as comments, as in "
                f"LingPy: line {listing((str(number) for _, (number, _) in hidden), 3)}."
            )

    def _name_marked_rows(self) -> None:
        """Warn of the rows that were kept although their first cell or their ID starts with #."""
        columns = [i for i, key in enumerate(self.keys) if not i or _ID_COLUMN.fullmatch(key)]
        marked = {
            self.numbers[row]
            for cells in map(self.values, columns)
            for row, cell in enumerate(cells)
            if "#" in cell and tidy(cell).startswith("#")
        }
        if 0 < len(marked) < len(self.rows):
            self.notes.warnings.append(
                "Rows that are marked with # but filled like the others are read as data: line "
                f"{listing(map(str, sorted(marked)), 3)}. Delete them if they are comments."
            )

    def _is_remark(
        self, cells: list[str], number: int, comments: tuple[str, ...], certain: bool
    ) -> bool:
        filled = [cell for cell in map(tidy, cells) if cell]
        if not filled:
            return True
        first = tidy(cells[0]).lstrip('"')
        if first.startswith(comments):
            check_intact(first, self.line(number))
            is_row = len(filled) > 1 and len(self.header) / 2 < len(cells) <= len(self.header)
            prose = first.startswith(("# ", "#@")) and len(cells) < len(self.header)
            return certain or not is_row or prose or bool(_ID_COLUMN.fullmatch(self.keys[0]))
        return [*map(header_key, filled)] == [key for key in self.keys if key]

    def _fitted(self, cells: list[str], number: int) -> list[str]:
        width = len(self.header)
        if any(map(tidy, cells[width:])):
            remedy = (
                "Remove the extra separator, or put the cell that holds it in quotes."
                if self.worksheet is None
                else "Name its last column."
            )
            raise FevetError(
                f"{self.line(number)} has {len(cells)} cells, but the header has {width}. {remedy}"
            )
        return (cells + [""] * width)[:width]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not tidy(cells[-1]):
        cells = cells[:-1]
    return cells
