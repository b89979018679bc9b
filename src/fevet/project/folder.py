"""A project on disk: reading it, noticing changes from outside, and writing one edit safely."""

import csv
import io
import json
import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from fevet.errors import FevetError, listing
from fevet.io.saving.files import HIDDEN, digest, writing
from fevet.io.saving.in_place import recover, replace_files
from fevet.io.text import open_text, read_bytes
from fevet.project import schema
from fevet.project.history import Edit, History
from fevet.project.tables import Row, Table, Tables

#: What tells that a file has changed: its time, size and inode. None if it is not there.
Stamp = tuple[int, int, int] | None
#: Git must neither keep fevet's temporary files, nor change the line endings.
GIT_FILES = {".gitignore": f"*{HIDDEN}*\n", ".gitattributes": "* -text\n"}


def is_project(path: Path) -> bool:
    return (path / schema.SETTINGS).is_file()


def project_folder(path: Path) -> Path | None:
    """The project that a path names, by its folder or by one of its own files."""
    if is_project(path):
        return path
    ours = path.name in (schema.METADATA, schema.SETTINGS, schema.WORDS)
    return path.parent if ours and is_project(path.parent) else None


class WriterLock:
    """The right to edit a project. It ends with the last object that holds it, or the process."""

    #: By folder: the locks of this process, which all its Project objects share.
    _held: "WeakValueDictionary[Path, WriterLock]" = WeakValueDictionary()

    def __init__(self, folder: Path, holder: str) -> None:
        self._lock = FileLock(folder / f"{HIDDEN}lock", timeout=0, thread_local=False)
        named = folder / f"{HIDDEN}writer"
        with writing(folder):
            try:
                self._lock.acquire()
            except Timeout:
                other = named.read_text("utf-8") if named.is_file() else "another process"
                raise FevetError(
                    f"{folder} is being edited by {other}. Make the edit there, or end that first. "
                    "In Python, project.close() lets go of a project."
                ) from None
            named.write_text(f"{holder} (process {os.getpid()})", "utf-8", "replace")

    @classmethod
    def of(cls, folder: Path, holder: str) -> "WriterLock":
        lock = cls._held.get(folder) or cls(folder, holder)
        cls._held[folder] = lock
        return lock


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _rows(path: Path, reader: "csv.Reader", header: list[str]) -> Iterator[Row]:  # type: ignore[name-defined]
    lines: dict[str, int] = {}
    for cells in reader:
        where = f"{path}, line {reader.line_num}"
        if not "".join(cells).strip():
            continue
        if cells[0].startswith(("<<<<<<<", ">>>>>>>")):
            raise FevetError(f"{where} has a conflict from a merge. Resolve it.")
        if len(cells) != len(header):
            raise FevetError(
                f"{where} has {len(cells)} cells, and the header has {len(header)}. Mend the row. "
                "A cell with a comma needs quotation marks."
            )
        row = {column: cell for column, cell in zip(header, cells, strict=True) if cell}
        if "" in row:
            raise FevetError(f"{where} has a cell after the last column. Name that column.")
        if "ID" not in row:
            raise FevetError(f"{where} has no ID. Give it one.")
        if lines.setdefault(row["ID"], reader.line_num) != reader.line_num:
            raise FevetError(
                f"{where}: the ID {row['ID']} is also on line {lines[row['ID']]}. Change one."
            )
        yield row


def parse_table(path: Path, text: str) -> Table:
    """A table, also as a spreadsheet saves it, with semicolons or tabs."""
    delimiter = re.search("[,;\t]", text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter[0] if delimiter else ",",
        skipinitialspace=True,
    )
    ours = {name.casefold(): name for name in schema.TABLES[path.name].columns}
    header = [ours.get(name.strip().casefold(), name.strip()) for name in next(reader, [])]
    named = header[:-1] if header[-1:] == [""] else header  # Each line may end in a separator.
    missing = [name for name in schema.TABLES[path.name].columns if name not in header]
    if missing:
        raise FevetError(
            f"The first line of {path} lacks the columns {listing(missing)}. Add them."
        )
    if len(set(named)) < len(named) or "" in named:
        raise FevetError(f"The first line of {path} must give each column a name of its own.")
    try:
        return Table(named, _rows(path, reader, header))
    except csv.Error as error:
        raise FevetError(f"{path}, line {reader.line_num}: {error}. Mend its quotes.") from None


def _check_references(folder: Path, tables: dict[str, Table]) -> None:
    """The table of columns is left out, since fevet mends that itself."""
    for name in tables.keys() - {schema.COLUMNS}:
        for column, other in schema.TABLES[name].references.items():
            for id_, row in tables[name].items():
                value = row.get(column, "")
                if value not in tables[other] and (value or other != schema.CONCEPTS):
                    raise FevetError(
                        f"{folder / name}, row {id_}: the {column} '{value}' is not in {other}. "
                        "Add it there, or correct or remove this row."
                    )


@lru_cache(maxsize=1)
def _bibliography_keys(bibliography: str) -> frozenset[str]:
    return frozenset(re.findall(r"@\w+\s*[{(]\s*([^\s,]+)\s*,", bibliography))


def current_metadata(tables: Tables) -> str:
    """The text of the metadata, changed only if it no longer describes the tables."""
    text, keys = tables.text(schema.METADATA), _bibliography_keys(tables.text(schema.BIBLIOGRAPHY))
    cited = (ref for cell in tables[schema.WORDS].distinct("Source") for ref in cell.split(";"))
    resolves = all(re.sub(r"\[[^\[\]]*\]$", "", reference) in keys for reference in cited)
    headers = {name: table.header for name, table in tables.tables.items()}
    try:
        metadata = json.loads(text)
        schema.describe_tables(metadata, headers, resolves)
    except (ValueError, KeyError, TypeError) as error:
        raise FevetError(
            f"{schema.METADATA} cannot be read ({error}). Mend it, or restore an earlier copy."
        ) from None
    unchanged = metadata == json.loads(text)
    return text if unchanged else json.dumps(metadata, ensure_ascii=False, indent=2) + "\n"


class Folder:
    """The files of one project, and what they were when they were last read or written."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._stamps: dict[str, Stamp] = {}
        self._hashes: dict[Path, str] = {}
        self._lock: WriterLock | None = None

    def _current_stamps(self) -> dict[str, Stamp]:
        names = (*schema.TABLES, *schema.TEXTS, schema.HISTORY_FOLDER)
        return {name: _stamp(self.path / name) for name in names}

    def has_changed(self) -> bool:
        return self._current_stamps() != self._stamps

    def _text(self, name: str) -> str:
        path = self.path / name
        content = read_bytes(path)
        self._hashes[path] = digest(content)
        return open_text(content, path).read()

    def _history(self) -> History:
        steps = {}
        for path in (self.path / schema.HISTORY_FOLDER).glob("[0-9]*.json"):
            try:
                step = Edit.of(path.read_text("utf-8"))
            except (ValueError, KeyError, TypeError) as error:
                raise FevetError(
                    f"{path} is no step of the history ({error}). Restore it, or delete it."
                ) from None
            steps[step.number] = step
        return History(steps)

    def read(self) -> tuple[dict[str, Table], dict[str, str], History]:
        """The tables, the other files and the history, all of one moment."""
        while True:
            recover(self.path)
            self._stamps, self._hashes, stamps = {}, {}, self._current_stamps()
            contents = {name: self._text(name) for name in schema.TABLES}
            texts = {name: self._text(name) for name in schema.TEXTS if stamps[name]}
            history = self._history()
            if self._current_stamps() == stamps:
                break
        tables = {name: parse_table(self.path / name, text) for name, text in contents.items()}
        _check_references(self.path, tables)
        self._stamps = stamps
        return tables, texts, history

    def lock(self, holder: str = "") -> None:
        """Become the one process that writes. Others are refused, and told who `holder` is."""
        if not self._lock:
            words = [Path(word).name for word in sys.orig_argv if "\n" not in word]
            self._lock = WriterLock.of(self.path, holder or " ".join(words)[:80])

    def unlock(self) -> None:
        self._lock = None

    def write(self, tables: Tables, names: Collection[str], step: Edit) -> None:
        """Write these files and the step of the history: all of them, or none."""
        self.lock()
        texts = {name: tables.text(name) for name in names}
        metadata = current_metadata(tables)
        if metadata != tables.text(schema.METADATA):
            texts[schema.METADATA] = metadata
        contents = {self.path / name: text.encode() for name, text in texts.items()}
        history = self.path / schema.HISTORY_FOLDER
        attached = {self.path / name: content for name, content in tables.attachments.items()}
        attached = {path: content for path, content in attached.items() if not path.exists()}
        with writing(history):
            for folder in {history, *(path.parent for path in attached)}:
                folder.mkdir(parents=True, exist_ok=True)  # Git does not keep an empty folder.
        replace_files(
            self.path,
            {**attached, **contents, history / f"{step.number:06}.json": step.text().encode()},
            {path: self._hashes[path] for path in contents if path in self._hashes},
        )
        tables.texts[schema.METADATA] = metadata
        self._hashes |= {path: digest(content) for path, content in contents.items()}
        self._stamps |= {name: _stamp(self.path / name) for name in (*texts, history.name)}
