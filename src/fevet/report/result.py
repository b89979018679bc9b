"""The one kind of result that every task returns: tables to print, and files to write."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import ClassVar, TypeVar, overload

from fevet.io.saving.outputs import check_outputs, write_files
from fevet.io.tables.writing import check_name
from fevet.options.commands import Files
from fevet.options.declaring import declared
from fevet.options.values import File, as_path
from fevet.report.tables import Table, render_all
from fevet.util.closing import closing

#: A notebook shows this many rows of each table.
ROWS_SHOWN = 20
T = TypeVar("T")


def check_files(inputs: Sequence[Path], options: Files, folder: Path | None = None) -> None:
    """Refuse, before any long work, the files that could not or may not be written."""
    check_outputs(inputs, options.files.values(), options.force, folder)
    for name, path in options.files.items():
        check_name(path, declared(type(options))[name].writes)


class Result(ABC):
    """It prints as tables, shows as tables in a notebook, and writes the files of its options."""

    #: The data class of the options that name its files.
    _options: ClassVar[type[Files]] = Files
    #: The files that it was made from, which it never replaces.
    _inputs: Sequence[Path] = ()

    @property
    @abstractmethod
    def summary(self) -> str:
        """The result in one line."""

    @abstractmethod
    def _tables(self) -> list[Table]:
        """What the command prints by default."""

    def _file(self, option: str, path: Path) -> bytes:
        """The content of the file that an option names."""
        return self._tables()[0].file(path)

    def render(self, style: str = "pipe") -> str:
        """The text that the command prints, in one of the styles of `--format`."""
        return render_all(self._tables(), style)

    def save(self, options: Files, folder: Path | None = None) -> None:
        """Write the files that the options name. Some may lie in the run's output `folder`."""
        check_files(self._inputs, options)
        contents = {path: self._file(name, path) for name, path in options.files.items()}
        write_files(self._inputs, contents, options.force, folder)
        if contents:
            closing.info("Wrote %s.", ", ".join(map(str, contents)))

    def _write(self, option: str, path: File, force: bool) -> None:
        self.save(self._options(force=force, **{option: as_path("path", path)}))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{type(self).__name__}</b>: {escape(self.summary)}</p>"]
        for table in self._tables():
            cut = f", first {ROWS_SHOWN} rows" if len(table.rows) > ROWS_SHOWN else ""
            shown = table._replace(rows=table.rows[:ROWS_SHOWN])
            parts += [f"<p>{escape(table.title)}{cut}</p>", shown.render("html")]
        return "\n".join(parts)


class Reported(Result):
    """A result that can be written as a table and as a page."""

    def write_table(self, path: File, force: bool = False) -> None:
        """Write it as TSV, CSV, xlsx or LaTeX, by the name. `force` replaces an earlier file."""
        self._write("table", path, force)

    def write_report(self, path: File, force: bool = False) -> None:
        """Write a page with its evidence. `force` replaces an earlier file."""
        self._write("report", path, force)


class Listing(Result, Sequence[T]):
    """A result that is also a sequence."""

    _items: Sequence[T]

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...

    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._items[index]
