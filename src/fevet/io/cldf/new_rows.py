"""New rows that satisfy a table's schema. csvw judges each cell."""

import hashlib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from fevet.errors import FevetError
from fevet.io.cldf.tables import RawTable
from fevet.io.tables.sheet import Row
from fevet.io.text import is_number, tidy

#: A row's values by CLDF property and usual name. A list is segments or an alignment.
NewCells = dict[tuple[str, str], str | bool | Sequence[str]]
#: What a row cites where the schema demands a source. It must not borrow a witness's.
SOURCE = "fevet"
BIBTEX = f"""@misc{{{SOURCE},
    title = {{fevet}},
    note = {{A program. The forms that cite it are predictions, and are not attested}}
}}
"""
_NOT_IN_IDS = re.compile(r"[^A-Za-z0-9_-]")


def check_language_id(language: str) -> None:
    if not language or _NOT_IN_IDS.search(language):
        raise FevetError(
            f"'{language}' cannot be a CLDF language ID. Use only A-Z, digits, _ and -, "
            f"as in '{_NOT_IN_IDS.sub('', language) or 'Proto'}'."
        )


def requires_source(table: RawTable) -> bool:
    column = table.declared.get(_or_none(table.find("source")))
    return column is not None and bool(column.inherit("required"))


def _or_none(column: int | None) -> int:
    return -1 if column is None else column


class NewRows:
    """`freed` are IDs whose rows go, and `added` the columns that the table gains."""

    def __init__(
        self,
        table: RawTable,
        filler: str,
        freed: Collection[str] = (),
        added: Sequence[tuple[str, str]] = (),
    ) -> None:
        self._table, self._filler, self._id = table, filler, table.find("id", "ID")
        self._width = len(table.header) + len(added)
        self._positions: dict[tuple[str, str], int | None] = {
            term: i for i, term in enumerate(added, len(table.header))
        }
        self._between: dict[int, str] = {}
        self._taken = set(map(tidy, table.values(self._id))) - set(freed)
        self._numbered = self._numbered_ids()
        self._required = [i for i, column in table.declared.items() if column.inherit("required")]
        self.cites = False

    def _problem(self, column: int | None, cell: str) -> str:
        try:
            if (declared := self._table.declared.get(_or_none(column))) is not None:
                declared.read(cell)
        except Exception as error:  # csvw's datatypes raise many kinds.
            return str(error) or type(error).__name__
        return ""

    def _numbered_ids(self) -> Iterator[str]:
        """IDs that go on from the table's last one, such as 815 or w0815."""
        last = max(self._taken, key=lambda id_: (len(id_), id_), default="0")
        stem = last.rstrip("0123456789")
        digits = last[len(stem) :] if is_number(last[len(stem) :]) else "0"
        return (f"{stem}{n:0{len(digits)}}" for n in count(int(digits) + 1))

    def new_id(self, wanted: str) -> str:
        """An ID made from `wanted`, so the same in every run, or else the next number."""
        id_ = wanted
        while _NOT_IN_IDS.search(id_) or id_ in self._taken:
            id_ = f"{_NOT_IN_IDS.sub('_', id_)}-{hashlib.sha256(id_.encode()).hexdigest()[:6]}"
        if self._problem(self._id, id_):
            id_ = next(id_ for id_ in self._numbered if id_ not in self._taken)
        self._taken.add(id_)
        return id_

    def row(
        self, cells: NewCells, also: Mapping[int, str] | None = None, like: int | None = None
    ) -> Row:
        """`also` has cells by position. The row `like` lends what nothing else can fill."""
        table, by_position = self._table, {**(also or {}), **self.by_position(cells)}
        for column in self._required:
            by_position[column] = by_position.get(column) or self._invented(column, like)
        for column, cell in by_position.items():
            if cell and (problem := self._problem(column, cell)) and not self._is_lax(column):
                raise FevetError(
                    f"{table.path}: the metadata does not allow '{cell}' in {table.name(column)} "
                    f"({problem}). Relax that rule. Predictions can go to a --table instead."
                )
        return table.row(by_position, self._width)

    def by_position(self, cells: NewCells) -> dict[int, str]:
        """The cells for which the table has or gains a column."""
        placed = {}
        for term, value in cells.items():
            if term not in self._positions:
                self._positions[term] = self._table.find(*term)
            column = self._positions[term]
            if column is not None:
                placed[column] = self._text(column, value)
        return placed

    def _text(self, column: int, value: str | bool | Sequence[str]) -> str:
        if isinstance(value, bool):
            declared = self._table.declared.get(column)
            datatype = declared.inherit("datatype") if declared else None
            is_boolean = datatype and datatype.base == "boolean"
            return datatype.formatted(value) if datatype and is_boolean else str(value).lower()
        return value if isinstance(value, str) else self.joined(column, value)

    def _is_lax(self, column: int) -> bool:
        """Whether the dataset's own cells break the column's rule too."""
        return any(self._problem(column, row[column]) for row in self._table.rows[:1000])

    def joined(self, column: int, items: Sequence[str]) -> str:
        if column not in self._between:
            plain = column >= len(self._table.header) or self._table.holds_morphemes(column)
            self._between[column] = " " if plain else self._table.separator(column) or " "
        return self._between[column].join(items)

    def _invented(self, column: int, like: int | None) -> str:
        """A value for a required column about which a prediction has nothing to say."""
        table = self._table
        if column == table.find("source"):
            self.cites = True
            return SOURCE
        declared, keys = table.declared[column], table.described.tableSchema.foreignKeys
        datatype = declared.inherit("datatype")
        options = [] if like is None or not table.rows else [table.rows[like][column]]
        if not any(declared.header in key.columnReference for key in keys):
            no = [datatype.formatted(False)] if datatype and datatype.base == "boolean" else []
            options = [self._filler, *no, *(["0"] if options else []), *options]
        for option in options:
            if not self._problem(column, option):
                return option
        raise FevetError(
            f"{table.path}: the metadata requires {table.name(column)}, which fevet cannot fill "
            "in. Add that row yourself, or relax the rule."
        )
