"""A CLDF table, cell for cell.

csvw says what a cell means. The cells stay text, so that rewriting a table cannot drop an
undeclared column or reformat a value.
"""

import codecs
import csv
import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from pathlib import Path
from typing import Any

import pycldf
from csvw.dsv import Dialect

from fevet.errors import FevetError, listing
from fevet.io.cldf.metadata import TERMS, inside
from fevet.io.limits import MAX_ROWS, check_count, check_size
from fevet.io.loans import answer
from fevet.io.notes import Notes
from fevet.io.tables.delimited import records
from fevet.io.tables.files import from_text_file
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import each, header_key, is_legacy, open_text, read_bytes, tidy


@dataclass
class RawTable(Sheet):
    url: str = ""
    dialect: Dialect = field(default_factory=Dialect)
    #: csvw's description of the table, and those of its columns by position.
    described: Any = None
    declared: dict[int, Any] = field(default_factory=dict)
    zipped: bool = False
    newline: str = "\r\n"

    @classmethod
    def empty(cls, dataset: pycldf.Dataset, component: str, notes: Notes) -> "RawTable | None":
        """A component as the metadata describes it, with no rows yet."""
        if (table := dataset.get(component)) is None:
            return None
        columns = [column for column in table.tableSchema.columns if not column.virtual]
        dialect = table.dialect or dataset.tablegroup.dialect or Dialect(commentPrefix=None)
        return cls(
            inside(Path(dataset.directory), str(table.url)),
            [column.header for column in columns],
            notes=notes,
            url=str(table.url),
            dialect=dialect,
            described=table,
            declared=dict(enumerate(columns)),
        )

    @classmethod
    def read(cls, dataset: pycldf.Dataset, component: str, notes: Notes) -> "RawTable | None":
        if table := cls.empty(dataset, component, notes):
            table._parse(table._content())
        return table

    @property
    def file(self) -> Path:
        return self.path.with_name(self.path.name + ".zip") if self.zipped else self.path

    def _content(self) -> bytes:
        archive = self.path.with_name(self.path.name + ".zip")
        self.zipped = not self.path.exists() and archive.exists()
        if not self.zipped:
            return read_bytes(self.path)
        try:
            with zipfile.ZipFile(archive) as zipped:
                member = next(
                    info for info in zipped.infolist() if info.filename.endswith(self.path.name)
                )
                check_size(archive, member.file_size, state=" when unpacked")
                return zipped.read(member)
        except (zipfile.BadZipFile, StopIteration):
            raise FevetError(f"{archive} holds no readable {self.path.name}. Restore it.") from None

    @property
    def _encoding(self) -> str | None:
        """The declared encoding, unless it is only CSVW's default."""
        name = codecs.lookup(self.dialect.encoding.lower().replace("-bom", "-sig")).name
        return None if name.startswith("utf-8") else name

    def _parse(self, content: bytes) -> None:
        dialect, columns = self.dialect, list(self.declared.values())
        check_count(self.path, content.count(b"\n") - 1, MAX_ROWS, "rows")
        self.newline = "\r\n" if b"\r\n" in content[:4096].replace(b"\0", b"") else "\n"
        names = {header_key(name): column for column in columns for name in _names(column)}
        text = open_text(content, self.path, self._encoding)
        self.legacy_encoding = is_legacy(text, content)
        options = {**dialect.as_python_formatting_parameters(), "strict": True}
        lines = records(text, self.path, options)
        self.preamble = [cells for _, cells in islice(lines, dialect.skipRows)]
        comments = (dialect.commentPrefix,) if dialect.commentPrefix else ()
        self.header = [""] * dialect.skipColumns + self.header
        for number, cells in lines if dialect.header else ():
            if not tidy("".join(cells)):
                continue
            if cells[0].startswith(comments):
                self.preamble.append(cells)
            elif names.keys() & map(header_key, cells):
                self.header = cells
                break
            else:
                self._adopt(content, names.keys(), number)
                lines = iter(())
                break
        if not self.rows:
            self.fill(lines, comments, certain=True)
        self._drop_empty_columns()
        # Columns that differ only in case, or not at all, stay apart.
        self.declared, self.keys = {}, []
        for i, cell in enumerate(self.header):
            column = names.get(header_key(cell))
            key = header_key(cell if column is None else column.header)
            if column is not None and key not in self.keys:
                self.declared[i] = column
                self.header[i] = next(
                    name for name in _names(column) if header_key(name) == header_key(cell)
                )
            self.keys.append(key if not key or key not in self.keys else f"{key} {i}")

    def _drop_empty_columns(self) -> None:
        """Spreadsheets leave them at the sides."""
        used = [
            i < self.dialect.skipColumns or bool(tidy(name)) or any(Sheet.values(self, i))
            for i, name in enumerate(self.header)
        ]
        if not all(used):
            self.header = list(compress(self.header, used))
            self.rows = [tuple(compress(row, used)) for row in self.rows]

    def _adopt(self, content: bytes, names: Iterable[str], line: int) -> None:
        """Read a table that a spreadsheet saved again, unless the dialect says how it must be."""
        usual = (self.dialect.delimiter, self.dialect.skipRows, self._encoding) == (",", 0, None)
        known = set(names)
        found = usual and from_text_file(content, self.path, lambda k: len(known & set(k)) > 1)
        if not found:
            raise FevetError(
                f"{self.path}, line {line} is not the header that the metadata describes "
                f"({listing(self.header)}, divided by {self.dialect.delimiter!r}). Correct the "
                "table or its dialect."
            )
        self.header, self.rows, self.numbers = found.header, found.rows, found.numbers
        self.preamble, self.remarks = found.preamble, found.remarks
        self.notes.assumed += found.notes.assumed
        self.notes.warnings += found.notes.warnings

    def find(self, term: str, *names: str) -> int | None:
        """The column with a CLDF property, or else the first of these names."""
        for i, column in self.declared.items():
            if column.propertyUrl and column.propertyUrl.uri == TERMS + term:
                return i
        return self.column(*names)

    def require(self, term: str, name: str) -> int:
        if (column := self.find(term, name)) is None:
            raise FevetError(f"{self.path} has no column {name} (CLDF's {term}). Add it.")
        return column

    def separator(self, column: int | None) -> str | None:
        return self.declared[column].inherit("separator") if column in self.declared else None

    def values(self, column: int | None) -> Sequence[str]:
        """A column's cells as CSVW reads them: nulls are empty, and booleans `true` or `false`."""
        cells = super().values(column)
        if (declared := self.declared.get(-1 if column is None else column)) is None:
            return cells
        datatype = declared.inherit("datatype")
        meanings = dict.fromkeys(declared.inherit_null(), "")
        meanings[""] = "" if (default := declared.inherit("default")) in meanings else default or ""
        if datatype and datatype.base == "boolean" and datatype.format:
            meanings |= {datatype.formatted(value): str(value).lower() for value in (True, False)}
        return cells if meanings == {"": ""} else [meanings.get(cell, cell) for cell in cells]

    def lists(self, column: int | None) -> Sequence[str]:
        """Segments, alignments or numbers, with spaces between the items.

        Items that hold spaces themselves are morphemes, and get a `+` between them.
        """
        cells, separator = self.values(column), self.separator(column) or " "
        if separator == " ":
            return cells
        between = " + " if self.holds_morphemes(column) else " "
        return each(
            lambda cell: between.join(filter(None, map(tidy, cell.split(separator)))), cells
        )

    def holds_morphemes(self, column: int | None) -> bool:
        separator = self.separator(column) or " "
        items = (item for cell in set(self.values(column)) for item in cell.split(separator))
        return separator != " " and any(" " in item.strip() for item in items)

    def flags(self, column: int | None) -> list[bool]:
        return each(lambda cell: answer(cell) is not False, self.values(column))

    def row(self, cells: Mapping[int, str], width: int) -> Row:
        """A new row. What it leaves open is the column's own null."""
        nulls = {i: column.inherit_null() for i, column in self.declared.items()}
        return tuple(
            cells.get(i) or ("" if "" in nulls.get(i, [""]) else next(iter(nulls[i]), ""))
            for i in range(width)
        )

    def text(self, header: Sequence[str], rows: Iterable[Sequence[str]], titles: bool) -> bytes:
        """The file with other rows. `titles` keeps what stood above the header, and comments."""
        text = io.StringIO()
        options = self.dialect.as_python_formatting_parameters()
        writer = csv.writer(text, **options | {"lineterminator": self.newline})
        comments = (
            cells
            for lines in self.remarks.values()
            for cells in lines
            if cells and cells != self.header
        )
        writer.writerows([*self.preamble, *comments] if titles else ())
        writer.writerows([header] if self.dialect.header else ())
        writer.writerows(rows)
        try:
            return text.getvalue().encode(self._encoding or "utf-8")
        except UnicodeEncodeError:
            raise FevetError(f"{self.path} is not Unicode. Convert the dataset to UTF-8.") from None

    def write(self, folder: Path, content: bytes) -> None:
        """Write the table into a copy of the dataset, zipped if it was."""
        path = inside(folder, self.url + (".zip" if self.zipped else ""))
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise FevetError(f"{self.path} lies behind a link that leaves the dataset. Move it in.")
        path.unlink(missing_ok=True)  # It may be a link to the original.
        if self.zipped:
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr(zipfile.ZipInfo(self.path.name), content, zipfile.ZIP_DEFLATED)
        else:
            path.write_bytes(content)


def _names(column: Any) -> list[str]:
    """What a header may call a column."""
    return [
        column.header,
        *(title for titles in (column.titles or {}).values() for title in titles),
    ]
