"""Finding a CLDF Wordlist, and reading and writing its tables cell for cell.

pycldf interprets the metadata. The cells stay text, so that rewriting a table cannot drop an
undeclared column or reformat a value.
"""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pycldf
from csvw.dsv import Dialect

from fevet.errors import FevetError, listing
from fevet.formats.text import check_size, decode, header_key, read_bytes, tidy

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def load_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(decode(read_bytes(path), path))
    except json.JSONDecodeError as error:
        raise FevetError(
            f"{path}, line {error.lineno}: the metadata is not valid JSON ({error.msg}). "
            "Repair it, or run makecldf again."
        ) from None
    return content if isinstance(content, dict) else {}


def is_wordlist(metadata: dict[str, Any]) -> bool:
    tables = metadata.get("tables")
    return isinstance(tables, list) and any(
        isinstance(table, dict) and table.get("dc:conformsTo") == TERMS + "FormTable"
        for table in tables
    )


def find_metadata(folder: Path) -> Path | None:
    """The metadata of the one Wordlist in a folder. Other datasets there may be broken."""
    found, broken = [], None
    for path in sorted(folder.glob("*.json")):
        try:
            metadata = load_json(path)
        except FevetError as error:
            broken = error if "metadata" in path.name else broken
            continue
        if is_wordlist(metadata):
            found.append((metadata.get("dc:conformsTo") == TERMS + "Wordlist", path))
    best = [path for declared, path in found if declared] or [path for _, path in found]
    if len(best) > 1:
        raise FevetError(
            f"{folder} holds several wordlists: {listing(p.name for p in best)}. "
            "Name the metadata file of one."
        )
    if not best and broken:
        raise broken
    return best[0] if best else None


def open_dataset(metadata: dict[str, Any], path: Path) -> pycldf.Dataset:
    """pycldf's view of the metadata at `path`. No table is read."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tables = pycldf.dataset.TableGroup.fromvalue(json.loads(json.dumps(metadata)))
        tables._fname = path
        dataset = pycldf.Dataset(tables)
        for table, description in zip(dataset.tables, metadata["tables"], strict=True):
            _check_table(dataset, table, description)
        return dataset
    except Exception as error:  # csvw raises whatever the damage happens to cause.
        raise FevetError(f"{path} is not valid CLDF metadata ({error}). Repair it.") from error


def _check_table(dataset: pycldf.Dataset, table: Any, description: dict[str, Any]) -> None:
    """csvw accepts much that fails only on use, so each part that fevet needs is used here."""
    url, schema = description["url"], description.get("tableSchema")
    if not isinstance(url, str) or not Path(url).name or "\0" in url:
        raise ValueError(f"{url!r} is no file name")
    if isinstance(schema, dict) and not all(
        isinstance(column.get("name", ""), str) for column in schema["columns"]
    ):
        raise ValueError(f"a column of {url} has no proper name")
    for column in table.tableSchema.columns:
        if not isinstance(column.header, str) or not isinstance(column.separator or "", str):
            raise ValueError(f"the name and separator of a column of {url} must be text")
    for key in table.tableSchema.foreignKeys:
        if not all(isinstance(name, str) for name in key.columnReference):
            raise ValueError(f"a foreign key of {url} must name its columns as text")
    if dialect := table.dialect or dataset.tablegroup.dialect:
        csv.writer(io.StringIO(), **dialect.as_python_formatting_parameters())
        (dialect.commentPrefix or "").encode(dialect.encoding)


def inside(folder: Path, url: str) -> Path:
    """A file that the metadata names. It must lie in the dataset's folder."""
    if "://" in url or Path(url).is_absolute() or ".." in Path(url.replace("\\", "/")).parts:
        raise FevetError(
            f"The metadata in {folder} names the table '{url}', which is outside that folder. "
            "Move the table into it and correct the metadata."
        )
    return folder / url


@dataclass
class RawTable:
    """The rows of a table as text, by `header_key` of their columns."""

    url: str
    path: Path
    #: CLDF property to column key, and column key to the separator of its items.
    properties: dict[str, str] = field(default_factory=dict)
    separators: dict[str, str] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    #: Column key to name.
    columns: dict[str, str] = field(default_factory=dict)
    #: The columns that may not be empty, and those that refer to another table.
    required: set[str] = field(default_factory=set)
    references: set[str] = field(default_factory=set)
    rows: list[dict[str, str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    zipped: bool = False
    _skipped: list[list[str]] = field(default_factory=list)
    _newline: str = "\r\n"

    @classmethod
    def described(cls, dataset: pycldf.Dataset, component: str) -> "RawTable | None":
        """A component as the metadata describes it, with no rows yet."""
        table = dataset.get(component)
        if table is None:
            return None
        url = str(table.url)
        raw = cls(url, inside(Path(dataset.directory), url))
        raw.dialect = table.dialect or dataset.tablegroup.dialect or Dialect(commentPrefix=None)
        raw.references = {
            header_key(name)
            for key in table.tableSchema.foreignKeys
            for name in key.columnReference
        }
        for column in table.tableSchema.columns:
            key = header_key(column.header)
            if column.virtual:
                continue
            raw.columns[key] = column.header
            if column.propertyUrl and str(column.propertyUrl.uri).startswith(TERMS):
                raw.properties[str(column.propertyUrl.uri).removeprefix(TERMS)] = key
            if column.separator:
                raw.separators[key] = column.separator
            if column.required:
                raw.required.add(key)
        return raw

    @classmethod
    def read(cls, dataset: pycldf.Dataset, component: str) -> "RawTable | None":
        if raw := cls.described(dataset, component):
            raw._parse(raw._text())
        return raw

    @property
    def file(self) -> Path:
        return self.path.with_name(self.path.name + ".zip") if self.zipped else self.path

    def _text(self) -> str:
        archive = self.path.with_name(self.path.name + ".zip")
        self.zipped = not self.path.exists() and archive.exists()
        if not self.zipped:
            return decode(read_bytes(self.path), self.path, self.dialect.encoding)
        try:
            with zipfile.ZipFile(archive) as zipped:
                member = next(m for m in zipped.infolist() if m.filename.endswith(self.path.name))
                check_size(archive, member.file_size)
                return decode(zipped.read(member), archive, self.dialect.encoding)
        except (zipfile.BadZipFile, StopIteration):
            raise FevetError(f"{archive} holds no readable {self.path.name}. Restore it.") from None

    def _records(self, text: str) -> Iterator[tuple[int, list[str]]]:
        first = text[: text.find("\n") + 1]
        self._newline = "\r\n" if first.endswith("\r\n") else "\n"
        options = self.dialect.as_python_formatting_parameters()
        if options["delimiter"] not in first and not self.dialect.skipRows:
            options["delimiter"] = max(options["delimiter"] + ",;\t", key=first.count)
        reader = csv.reader(io.StringIO(text, newline=""), **{**options, "strict": True})
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise FevetError(f"{self.path}, line {line}: {error}. Check its quotes.") from None

    def _parse(self, text: str) -> None:
        declared, keys = self.columns, None if self.dialect.header else list(self.columns)
        for count, (line, cells) in enumerate(self._records(text)):
            prefix = self.dialect.commentPrefix
            if count < self.dialect.skipRows or (prefix and cells and cells[0].startswith(prefix)):
                self._skipped.append(cells)
            elif not any(cell.strip() for cell in cells):
                continue
            elif keys is None:
                keys = self._header(cells, line, declared)
            elif any(cell.strip() for cell in cells[len(keys) :]):
                raise FevetError(
                    f"{self.path}, line {line} has {len(cells)} cells, but the header has "
                    f"{len(keys)}. Put the cell that holds a comma in quotes."
                )
            else:
                cells += [""] * (len(self.columns) - len(cells))
                self.rows.append(dict(zip(self.columns, cells, strict=False)))
                self.lines.append(line)

    def _header(self, cells: list[str], line: int, declared: dict[str, str]) -> list[str]:
        while not tidy(cells[-1]):
            cells.pop()
        keys = [header_key(cell) for cell in cells]
        if declared and not set(keys) & set(declared):
            raise FevetError(
                f"{self.path}, line {line} is not the header that the metadata describes "
                f"({listing(declared.values())}). Remove what stands above the header."
            )
        # Columns that differ only in case, or not at all, stay apart.
        keys = [key if key not in keys[:i] else f"{key} {i}" for i, key in enumerate(keys)]
        self.columns = {key: declared.get(key, cell) for key, cell in zip(keys, cells, strict=True)}
        self.properties = {p: key for p, key in self.properties.items() if key in keys}
        return keys

    def key(self, term: str, *names: str) -> str | None:
        """The column with a CLDF property, or else the first of these names."""
        fallback = (key for key in map(header_key, names) if key in self.columns)
        return self.properties.get(term) or next(fallback, None)

    def require(self, term: str, name: str) -> str:
        if key := self.key(term, name):
            return key
        raise FevetError(f"{self.path} has no column {name} (CLDF's {term}). Add it.")

    def items(self, row: dict[str, str], key: str | None) -> list[str]:
        """The items of a list-valued cell."""
        cell = row[key] if key else ""
        return cell.replace(self.separators.get(key or "", " "), " ").split()

    def text(self, rows: list[dict[str, str]]) -> bytes:
        text = io.StringIO()
        options = self.dialect.as_python_formatting_parameters()
        writer = csv.writer(text, **{**options, "lineterminator": self._newline})
        writer.writerows(self._skipped)
        if self.dialect.header:
            writer.writerow(self.columns.values())
        writer.writerows([row.get(key, "") for key in self.columns] for row in rows)
        try:
            return text.getvalue().encode(self.dialect.encoding)
        except UnicodeEncodeError:
            raise FevetError(f"{self.path} is not Unicode. Convert the dataset to UTF-8.") from None

    def write(self, folder: Path, rows: list[dict[str, str]]) -> None:
        """Write the table into a copy of the dataset, zipped if it was."""
        content = self.text(rows)
        path = inside(folder, self.url + ".zip" * self.zipped)
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise FevetError(f"{self.path} lies behind a link that leaves the dataset. Move it in.")
        path.unlink(missing_ok=True)  # It may be a link to the original.
        if self.zipped:
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr(zipfile.ZipInfo(self.path.name), content, zipfile.ZIP_DEFLATED)
        else:
            path.write_bytes(content)
