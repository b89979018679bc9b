"""CLDF Wordlists on disk."""

import copy
import filecmp
import json
import logging
import shutil
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pycldf

from fevet.errors import FevetError
from fevet.formats.cldf.reader import COMPONENTS, Reader, Tables
from fevet.formats.cldf.rows import changes, check_language_id, missing_columns, provenance
from fevet.formats.cldf.tables import TERMS, RawTable, load_json, open_dataset
from fevet.formats.source import Run, Source
from fevet.formats.text import header_key, tidy
from fevet.reading import Reading
from fevet.util.files import HIDDEN, entries
from fevet.util.in_place import replace_files
from fevet.util.writing import staged

log = logging.getLogger("fevet")
_PROVENANCE = "prov:wasGeneratedBy"
_DEFAULT_COLUMNS = {
    "ID": "id",
    "Language_ID": "languageReference",
    "Parameter_ID": "parameterReference",
    "Form": "form",
    "Value": "value",
    "Segments": "segments",
    "Cognateset_ID": "cognatesetReference",
}


def _column(name: str) -> dict[str, Any]:
    """The description of a column that the metadata does not declare."""
    column: dict[str, Any] = {"name": name, "datatype": "string"}
    if name in _DEFAULT_COLUMNS and name != "Cognateset_ID":
        column["propertyUrl"] = TERMS + _DEFAULT_COLUMNS[name]
    return column | ({"separator": " "} if name == "Segments" else {})


def _implied_metadata(forms: Path) -> dict[str, Any]:
    """What CLDF assumes of a `forms.csv` that has no metadata."""
    columns = [_column(name) for name in list(_DEFAULT_COLUMNS)[:-1]]
    table = {
        "url": forms.name,
        "dc:conformsTo": TERMS + "FormTable",
        "tableSchema": {"columns": columns, "primaryKey": ["ID"]},
    }
    return {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": TERMS + "Wordlist",
        "dialect": {"commentPrefix": None},
        "tables": [table],
    }


class CldfWordlist(Source):
    """`path` is a metadata file, or a bare FormTable."""

    kind = "CLDF Wordlist"
    is_folder = True

    def __init__(self, path: Path, reading: Reading, bare: bool = False) -> None:
        self._bare, self._reading = bare, reading
        self._metadata_path = path.with_name("Wordlist-metadata.json") if bare else path
        self._metadata = _implied_metadata(path) if bare else load_json(path)
        self.path = path if bare else path.parent
        dataset = open_dataset(self._metadata, self._metadata_path)
        forms, *others = (RawTable.read(dataset, component) for component in COMPONENTS)
        if forms is None:
            raise FevetError(f"{path} describes no FormTable. Name a Wordlist's metadata.")
        folder = path.resolve().parent
        name = folder.parent.name if folder.name == "cldf" else folder.name
        self._reader = reader = Reader(name, Tables(forms, *others), reading)
        self.corpus, self.notes, self.entries = reader.corpus, reader.notes, reader.entries
        self.stored = reader.stored()

    @property
    def files(self) -> list[Path]:
        tables = [table.file for table in self._reader.tables if table]
        return tables if self._bare else [self._metadata_path, *tables]

    def check_new_language(self, language: str) -> None:
        check_language_id(language)

    @property
    def belongings(self) -> list[Path]:
        urls = [table.get("url") for table in self._metadata["tables"] if isinstance(table, dict)]
        urls += [self._metadata.get("dc:source"), "sources.bib"]
        folder = self._metadata_path.parent
        named = (folder / f"{url}{suffix}" for url in urls for suffix in ("", ".zip"))
        return [*self.files, *filter(Path.is_file, named)]

    @property
    def _rewritten(self) -> list[Path]:
        forms, cognates, languages = self._reader.tables[:3]
        tables = [table.file for table in (forms, cognates, languages) if table]
        return tables if self._bare else [*tables, self._metadata_path]

    def write(self, run: Run, output: Path, force: bool = False) -> None:
        with staged(output, force, self.earlier_output) as folder:
            folder.mkdir()
            if not self._bare:
                _copy(self.path, folder, {output.resolve(), folder})
            self._write_into(folder, run)

    def write_in_place(self, run: Run) -> None:
        if self._bare:
            ((table, rows),) = self._tables(run)
            replace_files(self.path.parent, {table.file: table.text(rows)}, self.hashes)
        else:
            super().write_in_place(run)

    def earlier_output(self, folder: Path) -> list[Path]:
        """Copies of this dataset's files, and its tables with no more than predictions added."""
        try:
            other = CldfWordlist(folder / self._metadata_path.name, self._reading)
            targets = {language for (_, _, language), _ in other.stored}
            attested = {t.url: rows for t, rows in other._tables(Run((), targets, ""))}
        except FevetError:
            return []
        added = (_PROVENANCE, "tables")
        own, theirs = (
            {k: v for k, v in s._metadata.items() if k not in added} for s in (self, other)
        )
        if own != theirs or "input_sha256" not in str(other._metadata.get(_PROVENANCE)):
            return []

        def filled(row: dict[str, str]) -> frozenset[tuple[str, str]]:
            return frozenset((key, tidy(cell)) for key, cell in row.items() if tidy(cell))

        found = [other._metadata_path]
        for mine, table in zip(self._reader.tables, other._reader.tables, strict=True):
            if mine and table:
                rest = set(map(filled, attested.get(table.url, table.rows))) - set(
                    map(filled, mine.rows)
                )
                # What is left may be the row of a new ancestor, which holds only its name.
                if all({cell for _, cell in row} <= targets for row in rest):
                    found.append(table.file)
        for path in entries(folder):
            original = self._metadata_path.parent / path.relative_to(folder)
            if path.is_file() and original.is_file() and filecmp.cmp(path, original, shallow=False):
                found.append(path)
        return found

    def _tables(self, run: Run) -> list[tuple[RawTable, list[dict[str, str]]]]:
        """The tables that change, with all their rows."""
        forms, cognates, languages, _ = self._reader.tables
        new = changes(self._reader, run)

        def kept(table: RawTable, term: str, name: str) -> list[dict[str, str]]:
            return [
                row
                for row in table.rows
                if tidy(row[table.require(term, name)]) not in new.replaced
            ]

        added = {header_key(column["name"]): column["name"] for column in missing_columns(forms)}
        result = [
            (replace(forms, columns=forms.columns | added), kept(forms, "id", "ID") + new.forms)
        ]
        if cognates and (new.cognates or new.replaced):
            result.append((cognates, kept(cognates, "formReference", "Form_ID") + new.cognates))
        if languages and new.languages:
            result.append((languages, languages.rows + new.languages))
        return result

    def _write_into(self, folder: Path, run: Run) -> None:
        metadata = copy.deepcopy(self._metadata)
        ours = {column["name"]: column for column in missing_columns(self._reader.tables.forms)}
        for table, rows in self._tables(run):
            table.write(folder, rows)
            description = next(t for t in metadata["tables"] if t["url"] == table.url)
            if "dc:extent" in description:
                description["dc:extent"] = len(rows)
            schema = description.get("tableSchema")
            if not isinstance(schema, dict):
                raise FevetError(
                    f"{self._metadata_path} keeps the schema of {table.url} in another file. "
                    "Move it into the metadata."
                )
            declared = {column.get("name"): column for column in schema["columns"]}
            schema["columns"] = [
                declared.get(name) or ours.get(name) or _column(name)
                for name in table.columns.values()
            ] + [column for column in schema["columns"] if column.get("virtual")]
        earlier = metadata.get(_PROVENANCE, [])
        record = provenance(run) | {"input_sha256": self.digest}
        metadata[_PROVENANCE] = [*(earlier if isinstance(earlier, list) else [earlier]), record]
        path = folder / self._metadata_path.name
        path.unlink(missing_ok=True)  # It may be a link to the original.
        path.write_text(json.dumps(metadata, indent=4, ensure_ascii=False), encoding="utf-8")
        self._validate(path)

    def _validate(self, written: Path) -> None:
        """Never turn a valid dataset into an invalid one."""
        if problem := validation_problem(written):
            if not self._bare and not validation_problem(self._metadata_path):
                raise FevetError(
                    f"The predictions do not fit the schema in {self._metadata_path}: {problem}. "
                    "Relax that rule, or write them with --table."
                )
            log.warning("The output, like the input, is not valid CLDF: %s", problem)


def validation_problem(metadata: Path) -> str:
    """pycldf's first complaint about a dataset, if it has one."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            valid = pycldf.Dataset.from_metadata(metadata).validate()
    except OSError as error:
        return f"cannot read {error.filename}"
    except Exception as error:  # pycldf and csvw raise many kinds.
        return str(error) or type(error).__name__
    return "" if valid else "see `cldf validate`"


def _copy(source: Path, target: Path, leave_out: set[Path]) -> None:
    """Copy a dataset's files, though not its version history or an output inside it."""
    for path in source.iterdir():
        if path.name == ".git" or HIDDEN in path.name or path.resolve() in leave_out:
            continue
        if path.is_dir():
            (target / path.name).mkdir()
            _copy(path, target / path.name, leave_out | {source.resolve()})
        elif path.is_file():
            shutil.copyfile(path, target / path.name)
