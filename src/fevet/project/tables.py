"""A project's files in memory: tables of text, and the changes that an edit makes to them."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from fevet.errors import FevetError
from fevet.project.schema import TABLES

#: A row's cells by their columns. Empty cells are left out, and a row is never changed in place.
Row = Mapping[str, str]
#: The one cell of a file that is replaced as a whole.
TEXT = "Text"


def _line(cells: Iterable[str]) -> str:
    """A line of CSV. The writer's own line ending makes it quote every kind of line break."""
    buffer = io.StringIO()
    csv.writer(buffer).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n") + "\n"


class Table(Mapping[str, Row]):
    """Rows by their IDs, in the order of the file."""

    def __init__(self, header: Sequence[str], rows: Iterable[Row] = ()) -> None:
        self.header = list(header)
        self._rows = {row["ID"]: row for row in rows}
        self._lines: dict[str, str] = {}
        self._indexes: dict[str, dict[str, dict[str, None]]] = {}
        self._highest_number: int | None = None

    def __getitem__(self, id_: str) -> Row:
        return self._rows[id_]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _index(self, column: str) -> dict[str, dict[str, None]]:
        if column not in self._indexes:
            self._indexes[column] = defaultdict(dict)
            for id_, row in self._rows.items():
                self._indexes[column][row.get(column, "")][id_] = None
        return self._indexes[column]

    def where(self, column: str, value: str) -> list[Row]:
        """The rows that have this value, ordered by their IDs, with 9 before 10."""
        ids = sorted(self._index(column).get(value, ()), key=lambda id_: (len(id_), id_))
        return [self._rows[id_] for id_ in ids]

    def distinct(self, column: str) -> list[str]:
        """The values that a column has."""
        return [value for value, ids in self._index(column).items() if value and ids]

    def next_number(self) -> int:
        """The first whole number after all those that are IDs."""
        if self._highest_number is None:
            numbers = (int(id_) for id_ in self._rows if id_.isdecimal())
            self._highest_number = max(numbers, default=0)
        return self._highest_number + 1

    def position(self, id_: str) -> int:
        return list(self._rows).index(id_)

    def store(self, id_: str, row: Row | None, position: int | None = None) -> None:
        """Replace or add a row, or remove it. A new row comes last, unless it has a position."""
        for column, index in self._indexes.items():
            if id_ in self._rows:
                del index[self._rows[id_].get(column, "")][id_]
            if row is not None:
                index[row.get(column, "")][id_] = None
        self._lines.pop(id_, None)
        highest = self._highest_number
        if highest is not None and id_.isdecimal() and int(id_) >= highest:
            self._highest_number = None if row is None else int(id_)
        if row is None:
            del self._rows[id_]
        elif id_ in self._rows or position is None:
            self._rows[id_] = row
        else:
            rows = iter(self._rows.items())
            self._rows = {**dict(islice(rows, position)), id_: row, **dict(rows)}
        if new := [column for column in row or () if column not in self.header]:
            self.header += new
            self._lines.clear()

    def text(self) -> str:
        """The table as CSV. Only the rows that have changed are formatted again."""
        for id_ in self._rows.keys() - self._lines.keys():
            row = self._rows[id_]
            self._lines[id_] = _line(row.get(column, "") for column in self.header)
        return _line(self.header) + "".join(map(self._lines.__getitem__, self._rows))


@dataclass(frozen=True)
class Change:
    """What an edit does to one row, or to one file of text.

    `before` is None for a new row, and `after` for a removed one. Otherwise both have only the
    cells that differ.
    """

    file: str
    id: str
    before: Row | None
    after: Row | None
    #: Where a removed row stood, so that undoing puts it back there.
    position: int | None = None

    def inverse(self) -> "Change":
        return Change(self.file, self.id, self.after, self.before, self.position)


class Tables:
    """All files of a project. Every change goes through `apply`, and is recorded in `changes`."""

    def __init__(self, tables: Mapping[str, Table] = {}, texts: Mapping[str, str] = {}) -> None:
        self.tables = {
            name: tables[name] if name in tables else Table(list(schema.columns))
            for name, schema in TABLES.items()
        }
        self.texts = dict(texts)
        self.changes: list[Change] = []
        #: The files that the present edit adds below `source`, by their paths in the project.
        #: They never change, and stay after an undo.
        self.attachments: dict[str, bytes] = {}

    def __getitem__(self, name: str) -> Table:
        return self.tables[name]

    def text(self, name: str) -> str:
        return self.tables[name].text() if name in self.tables else self.texts.get(name, "")

    def put(self, table: str, id_: str, cells: Mapping[str, str]) -> None:
        """Change some cells of a row, or add the row. An empty value empties its cell."""
        row = self.tables[table].get(id_)
        # Spaces after a comma are not read back, so no cell starts with one.
        cells = {column: value.lstrip(" ") for column, value in cells.items()}
        if row is None:
            filled = {column: value for column, value in cells.items() if value}
            self.apply(Change(table, id_, None, {"ID": id_, **filled}))
        elif after := {name: value for name, value in cells.items() if value != row.get(name, "")}:
            self.apply(Change(table, id_, {name: row.get(name, "") for name in after}, after))

    def remove(self, table: str, id_: str) -> None:
        rows = self.tables[table]
        self.apply(Change(table, id_, rows[id_], None, rows.position(id_)))

    def put_text(self, name: str, text: str) -> None:
        if text != self.text(name):
            self.apply(Change(name, "", {TEXT: self.text(name)}, {TEXT: text}))

    def apply(self, change: Change) -> None:
        """Make a change, if what it replaces is still there. Otherwise nothing changes."""
        table = self.tables.get(change.file)
        row = {TEXT: self.text(change.file)} if table is None else table.get(change.id)
        if not _is_as_expected(row, change):
            place = f"{change.file}, row {change.id}" if change.id else change.file
            raise FevetError(
                f"{place} was changed outside fevet since that edit, and is never overwritten. "
                "Make the correction as a new edit."
            )
        new = None
        if change.after is not None:
            new = {name: value for name, value in {**(row or {}), **change.after}.items() if value}
        if table is None:
            self.texts[change.file] = (new or {}).get(TEXT, "")
        else:
            table.store(change.id, new, change.position)
        self.changes.append(change)
        self.notice(change.file, [version for version in (row, new) if version is not None])

    def notice(self, file: str, versions: Sequence[Row]) -> None:
        """Called with a changed row as it was and as it is, for a subclass that keeps results."""


def _is_as_expected(row: Row | None, change: Change) -> bool:
    if row is None or change.before is None or change.after is None:
        return row == change.before
    return all(row.get(column, "") == value for column, value in change.before.items())
