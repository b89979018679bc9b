"""What the results of all public functions share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import TypeVar, overload

from fevet.io.saving.outputs import check_outputs, write_files
from fevet.io.tables.writing import PAGES, check_name
from fevet.report.tables import TABLE_FILES, Table, render_all
from fevet.values import File, as_path

#: A notebook shows this many rows of each table.
ROWS_SHOWN = 20
T = TypeVar("T")


def check_files(inputs: Sequence[Path], table: Path | None, page: Path | None, force: bool) -> None:
    """Refuse, before any long work, a table or a page that could not be written."""
    check_outputs(inputs, [table, page], force)
    for path, kinds in ((table, TABLE_FILES), (page, PAGES)):
        if path:
            check_name(path, kinds)


class Result(ABC):
    """A short `repr`, tables for `print` and for notebooks, and writing that spares the inputs."""

    #: The files that the result was made from.
    _inputs: Sequence[Path] = ()

    @abstractmethod
    def _summary(self) -> str:
        """One line."""

    @abstractmethod
    def _tables(self) -> list[Table]:
        """What the command prints by default."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._summary()}>"

    def __str__(self) -> str:
        return render_all(self._tables(), "pipe")

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{type(self).__name__}</b>: {escape(self._summary())}</p>"]
        for table in self._tables():
            cut = f", first {ROWS_SHOWN} rows" if len(table.rows) > ROWS_SHOWN else ""
            shown = table._replace(rows=table.rows[:ROWS_SHOWN])
            parts += [f"<p>{escape(table.title)}{cut}</p>", shown.render("html")]
        return "\n".join(parts)

    def _write(
        self, path: File, content: Callable[[Path], bytes], force: bool, kinds: Sequence[str]
    ) -> None:
        """Write a file of one of these kinds. `content` is called once that is known to work."""
        file = as_path("path", path)
        check_outputs(self._inputs, [file], force)
        check_name(file, kinds)
        write_files(self._inputs, {file: content(file)}, force)


class Listing(Result, Sequence[T]):
    """A result that is also a list."""

    _items: Sequence[T]

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._items[index]
