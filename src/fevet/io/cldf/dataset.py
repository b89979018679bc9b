"""CLDF Wordlists on disk."""

import copy
import json
import logging
import os
import re
import shutil
import stat
import warnings
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pycldf

from fevet.errors import FevetError
from fevet.io.cldf.amending import Amendment
from fevet.io.cldf.metadata import TERMS, inside, load_json, open_dataset
from fevet.io.cldf.new_rows import check_language_id, requires_source
from fevet.io.cldf.reader import COMPONENTS, CldfReader, Tables, ids
from fevet.io.cldf.rows import Changes, ColumnSpec, changes
from fevet.io.cldf.tables import RawTable
from fevet.io.cldf.trees import own_tree
from fevet.io.findings import Findings, Judging, Unit, doubtful_members
from fevet.io.loans import ABOUT_LOANS
from fevet.io.notes import Notes
from fevet.io.saving.files import HIDDEN
from fevet.io.saving.in_place import replace_files
from fevet.io.saving.staging import staged
from fevet.io.source import Run, Source
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.tables.writing import names_a_table
from fevet.io.text import tidy
from fevet.io.wordlists.converting import Converted
from fevet.options.reading import Reading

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
        self._described = dataset = open_dataset(self._metadata, self._metadata_path)
        self.notes = Notes()
        forms, *others = (RawTable.read(dataset, name, self.notes) for name in COMPONENTS)
        if forms is None:
            raise FevetError(f"{path} describes no FormTable. Name a Wordlist's metadata.")
        folder = path.resolve().parent
        name = folder.parent.name if folder.name == "cldf" else folder.name
        self._reader = reader = CldfReader(name, Tables(forms, *others), reading)
        self.corpus, self.entries, self.stored = reader.corpus, reader.entries, reader.stored()
        self.sheet: RawTable = forms
        self.edited, self.lacking = reader.edited_places(), reader.table.lacking
        self.predicted = list(reader.predicted.values())
        self.decided = reader.table.decided
        self.concept_table, self.set_table = reader.tables.parameters, reader.tables.cognatesets
        self.language_table = reader.tables.languages
        self.has_cognate_table = reader.tables.cognates is not None
        self.profiles, self.form_column = reader.table.profiles.files, reader.table.form_column
        read = [forms.find(term, name) for name, term in _DEFAULT_COLUMNS.items()]
        self.other_columns = [i for i in range(len(forms.header)) if i not in read[:3] + read[5:6]]
        self._note_loan_tables(dataset)

    def newick(self) -> str | None:
        return own_tree(self._described)

    @cached_property
    def glottocodes(self) -> dict[str, str]:
        table = self._reader.tables.languages
        if table is None:
            return super().glottocodes
        codes = (
            tidy(cell).lower() for cell in table.values(table.find("glottocode", "Glottocode"))
        )
        return {id_: code for id_, code in zip(ids(table), codes, strict=True) if code}

    def _note_loan_tables(self, dataset: pycldf.Dataset) -> None:
        read = {table.url for table in self._reader.tables if table}
        for table in dataset.tables:
            names = [str(table.url), *(column.header for column in table.tableSchema.columns)]
            if names[0] not in read and any(map(ABOUT_LOANS.search, names)):
                self.notes.warnings.append(
                    f"{table.url} seems to be about loans, but is not read. Only a BorrowingTable "
                    "or a column Loan keeps loans out."
                )

    @property
    def judging(self) -> Judging:
        encoding, doubtful = self._reader.encoding, doubtful_members(self._reader.judgements)
        if encoding.column is not None:
            unit = Unit.MORPHEME if encoding.partial else Unit.WORD
            return Judging(unit, self._reader.set_ids(encoding.column), doubtful)
        if encoding.slicing:
            by_segment = encoding.slicing.first_morpheme is None
            return Judging(Unit.SEGMENTS if by_segment else Unit.MORPHEME, (), doubtful)
        return Judging(doubtful=doubtful)

    @property
    def tables(self) -> list[Sheet]:
        return [table for table in self._reader.tables if table]

    @property
    def _bibliography(self) -> Path:
        name = self._metadata.get("dc:source", "sources.bib")
        return inside(self._metadata_path.parent, str(name))

    @property
    def files(self) -> list[Path]:
        tables = [table.file for table in self._reader.tables if table]
        if self._bare:
            return tables
        with suppress(FevetError):  # The sources lie elsewhere, and are neither read nor written.
            tables += filter(Path.is_file, [self._bibliography])
        return [self._metadata_path, *tables]

    def check_new_language(self, language: str) -> None:
        check_language_id(language)

    @property
    def belongings(self) -> list[Path]:
        urls = [table.get("url") for table in self._metadata["tables"] if isinstance(table, dict)]
        urls += [self._metadata.get("dc:source"), "sources.bib"]
        folder = self._metadata_path.parent
        named = (folder / f"{url}{suffix}" for url in urls for suffix in ("", ".zip"))
        return [*self.files, *self.profiles, *filter(Path.is_file, named)]

    @property
    def _rewritten(self) -> list[Path]:
        forms, cognates, languages = self._reader.tables[:3]
        tables = [table.file for table in (forms, cognates, languages) if table]
        if any(table and requires_source(table) for table in (forms, cognates, languages)):
            tables += filter(Path.is_file, [self._bibliography])
        return tables if self._bare else [*tables, self._metadata_path]

    def _changes(self, run: Run | Findings) -> Changes:
        if isinstance(run, Findings):
            return Amendment(self._reader, run).changes()
        return changes(self._reader, self.keeping_edited(run))

    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        if names_a_table(output):
            self._write_wordlist(run, output, force)
            return
        with staged(output, force, folder=True) as folder:
            folder.mkdir()
            if not self._bare:
                _copy(self.path, folder, {output.resolve(), folder})
            if run or self._bare:
                self._write_into(folder, self._changes(run))

    def as_wordlist(self) -> Converted:
        return Converted(self, self._reader.judgements, self._reader.predicted.values())

    def _write_wordlist(self, run: Run | Findings, output: Path, force: bool) -> None:
        """For EDICTOR. Findings go into a copy of the dataset first."""
        if isinstance(run, Run):
            self.as_wordlist().write(run, output, force)
            return
        with TemporaryDirectory() as scratch:
            self.write(run, folder := Path(scratch) / "copy")
            amended = CldfWordlist(folder / self._metadata_path.name, self._reading)
            amended.as_wordlist().write(Run((), (), ""), output, force)

    def write_in_place(self, run: Run | Findings) -> None:
        if self._bare:
            self._check_rewritable()
            ((table, header, rows),) = self._tables(self._changes(run))
            content = table.text(header, rows, titles=True)
            replace_files(self.path.parent, {table.file: content}, self.hashes)
        else:
            super().write_in_place(run)

    def _tables(self, new: Changes) -> list[tuple[RawTable, list[str], list[Row]]]:
        """The tables that change, with their headers and all their rows."""
        forms, cognates, languages, parameters = self._reader.tables[:4]
        result = []
        for table, added, reference in (
            (forms, new.forms, ("id", "ID")),
            (cognates, new.cognates, ("formReference", "Form_ID")),
            (languages, new.languages, None),
            (parameters, new.parameters, None),
        ):
            if not table:
                continue
            edited = new.edited.get(table.url, {})
            if added or edited or table is forms or (reference and new.replaced and table.rows):
                names = [column["name"] for column in new.columns.get(table.url, ())]
                rows = [row + ("",) * len(names) for row in table.rows]
                for i, cells in edited.items():
                    rows[i] = tuple(cells.get(n, cell) for n, cell in enumerate(rows[i]))
                if reference:
                    pairs = zip(rows, ids(table, *reference), strict=True)
                    rows = [row for row, id_ in pairs if id_ not in new.replaced]
                result.append((table, table.header + names, rows + added))
        return result

    def _describe(
        self,
        table: RawTable,
        header: list[str],
        added: list[ColumnSpec],
        description: dict[str, Any],
    ) -> None:
        """Declare the columns that a table has gained, or had without a declaration."""
        schema = description.get("tableSchema")
        if not isinstance(schema, dict):
            raise FevetError(
                f"{self._metadata_path} keeps the schema of {table.url} in another file. "
                "Move it into the metadata."
            )
        known = {
            id(c): d
            for c, d in zip(table.described.tableSchema.columns, schema["columns"], strict=True)
        }
        ours = {column["name"]: column for column in added}
        # What a table or its group declares for all columns must not hold for the new ones.
        nulls, inherited = table.described.tableSchema.inherit_null(), dict[str, Any]()
        if "" not in nulls:
            inherited["null"] = ["", *nulls]
        if table.described.tableSchema.inherit("required"):
            inherited["required"] = False
        schema["columns"] = [
            known[id(table.declared[i])]
            if i in table.declared
            else inherited | (ours.get(name) or _column(name))
            for i, name in enumerate(header)
            if i >= table.dialect.skipColumns
        ] + [column for column in schema["columns"] if column.get("virtual")]

    def _cite(self, folder: Path, references: dict[str, str]) -> None:
        """Add the entries that the copy's bibliography lacks."""
        path = folder / self._bibliography.relative_to(self._metadata_path.parent)
        if not path.is_file() and path.with_name(path.name + ".zip").is_file():
            raise FevetError(
                f"New rows cite a source, but {self._bibliography} is zipped. Unzip it."
            )
        content = path.read_bytes() if path.is_file() else b""
        for key, entry in references.items():
            if not re.search(rb"(?i)@\w+\s*[{(]\s*%s\s*," % re.escape(key.encode()), content):
                content += (b"\n" if content else b"") + entry.encode()
        path.write_bytes(content)

    def _write_into(self, folder: Path, new: Changes) -> None:
        metadata = copy.deepcopy(self._metadata)
        for table, header, rows in self._tables(new):
            table.write(folder, table.text(header, rows, titles=not self._bare))
            description = next(t for t in metadata["tables"] if t["url"] == table.url)
            if "dc:extent" in description:
                description["dc:extent"] = len(rows)
            self._describe(table, header, new.columns.get(table.url, []), description)
        if new.references:
            self._cite(folder, new.references)
            metadata.setdefault("dc:source", self._bibliography.name)
        earlier = metadata.get(_PROVENANCE, [])
        record = new.provenance | {"input_sha256": self.digest}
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
                    f"The new rows do not fit the schema in {self._metadata_path}: {problem}. "
                    "Relax that rule. Predictions can go to a --table instead."
                )
            log.warning("The output, like the input, is not valid CLDF: %s", problem)


def validation_problem(metadata: Path) -> str:
    """pycldf's first complaint about a dataset, if it has one."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            dataset = pycldf.Dataset.from_metadata(metadata)
            # csvw parses each cell three or four times, which would take most of a large run.
            for column in (c for table in dataset.tables for c in table.tableSchema.columns):
                column.read = lru_cache(2**16)(column.read)
            for name in ("TreeTable", "MediaTable"):  # Their files may be anywhere on the network.
                if name in dataset:
                    del dataset[name].common_props["dc:conformsTo"]
            valid = dataset.validate()
    except OSError as error:
        return f"cannot read {error.filename}"
    except Exception as error:  # pycldf and csvw raise many kinds.
        return str(error) or type(error).__name__
    return "" if valid else "see `cldf validate`"


def _copy(source: Path, target: Path, leave_out: set[Path]) -> None:
    """Copy a dataset's files, though not its version history or an output inside it."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        """A link to a folder above would never end, and a pipe is no file."""
        paths, here = (Path(folder, name) for name in names), Path(folder).resolve()
        return [
            path.name
            for path in paths
            if path.name == ".git"
            or HIDDEN in path.name
            or path.resolve() in {*leave_out, here, *here.parents}
            or not (path.is_dir() or path.is_file())
        ]

    shutil.copytree(
        source, target, ignore=ignored, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    for folder, _, _ in os.walk(target):  # The copy of a read-only folder is written into.
        os.chmod(folder, os.stat(folder).st_mode | stat.S_IWUSR)
