"""The formats. Each reads into a corpus, and writes itself again with predictions."""

import time
from dataclasses import replace
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.cldf.metadata import find_metadata, load_json
from fevet.io.reconstructions import with_status
from fevet.io.saving.staging import recover
from fevet.io.source import Source
from fevet.io.summary import log_summary, note_conventions
from fevet.io.tables.files import read_sheets
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key
from fevet.io.wide import layout
from fevet.io.wide.codes import CodedTable, with_codes
from fevet.io.wide.table import CognateTable
from fevet.io.wordlists import columns
from fevet.io.wordlists.automatic import AutomaticWordlist
from fevet.io.wordlists.dataset import Wordlist
from fevet.options.reading import AUTO, Reading
from fevet.util.collecting import without_collection

__all__ = ["finished", "is_cldf", "log_summary", "read"]


def read(path: Path, reading: Reading | None = None) -> Source:
    """Read a dataset, whose format is recognised by its content."""
    reading = reading or Reading()
    for folder in (path, path.parent, path / "cldf"):
        recover(folder)
    if path.suffix == ".py" or not path.exists():
        path = _of_cldfbench(path)
    started = time.time_ns()
    with without_collection():
        source = (_read_folder if path.is_dir() else _read_file)(path, reading)
    source = finished(source, reading)
    source.remember(started)
    return source


def finished(source: Source, reading: Reading) -> Source:
    """The source with automatic sets if they are asked for, and with the last of its notes."""
    if reading.language_columns and source.word_a_row and not isinstance(source, CodedTable):
        raise FevetError(f"--language-columns is for wide tables, not {source.path}. Leave it out.")
    source.corpus = with_status(source, reading)
    if reading.cognates == AUTO:
        source = AutomaticWordlist(source, reading)
    source.corpus = replace(source.corpus, automatic=source.automatic)
    note_conventions(source)
    return source


def _of_cldfbench(path: Path) -> Path:
    """The CLDF folder of the dataset that a Python module or an entry point's ID names."""
    if not path.is_file() and (path.suffix or len(path.parts) != 1):
        return path
    from cldfbench.dataset import dataset_from_module, get_dataset

    try:
        dataset = dataset_from_module(path) if path.is_file() else get_dataset(str(path))
        folders = [Path(spec.dir) for spec in dataset.cldf_specs_dict.values()] if dataset else []
    except Exception as error:  # The module is the user's, and may raise anything.
        raise FevetError(
            f"cldfbench cannot load {path} ({error!r}). Name its CLDF folder."
        ) from error
    if not folders and path.is_file():
        raise FevetError(f"{path} defines no cldfbench Dataset. Name the data itself.")
    if not folders:
        raise FevetError(
            f"{path} does not exist, and is no installed dataset's ID. Check the path."
        )
    for folder in folders:
        if find_metadata(folder):
            return folder
    raise FevetError(f"{folders[0]} holds no CLDF Wordlist yet. Run cldfbench makecldf {path}.")


def _cldf(path: Path, reading: Reading, bare: bool = False) -> Source:
    from fevet.io.cldf.dataset import CldfWordlist  # pycldf is slow to import.

    if reading.worksheet:
        raise FevetError(f"--worksheet is for workbooks, but {path} is CLDF. Leave it out.")
    return CldfWordlist(path, reading, bare)


def _read_folder(folder: Path, reading: Reading) -> Source:
    for place in (folder / "cldf", folder):
        if metadata := find_metadata(place):
            return _cldf(metadata, reading)
    for place in (folder / "cldf", folder):
        if (place / "forms.csv").is_file():
            return _cldf(place / "forms.csv", reading, bare=True)
    raise FevetError(
        f"{folder} holds no CLDF Wordlist. Name its metadata file, or a wordlist or cognate table."
    )


def _read_file(path: Path, reading: Reading) -> Source:
    if path.is_file() and (path.suffix == ".json" or _starts_as_json(path)):
        return _cldf(path, reading)
    if path.is_file() and (metadata := _describing(path)):
        return _cldf(metadata, reading)
    refusal, named = None, set(map(header_key, reading.language_columns or ()))
    for sheet in read_sheets(
        path, named.issubset if named else _is_header, reading.worksheet, True
    ):
        try:
            return _from_sheet(sheet, reading)
        except layout.NoLanguages as error:  # Another sheet of the workbook may hold the words.
            refusal = refusal or error
    raise refusal or layout.no_header(path)


def _from_sheet(sheet: Sheet, reading: Reading) -> Source:
    if not columns.is_header(sheet.keys):
        coded = with_codes(sheet, reading)
        return CodedTable(coded, reading) if coded else CognateTable(sheet, reading)
    if {"ID", "LANGUAGE_ID", "PARAMETER_ID"} <= set(sheet.keys) and sheet.delimiter != "\t":
        return _cldf(sheet.path, reading, bare=True)
    return Wordlist(sheet, reading)


def is_cldf(path: Path) -> bool:
    """Whether a path names a dataset with metadata, and not just a table."""
    return path.is_dir() or (path.is_file() and (path.suffix == ".json" or bool(_describing(path))))


def _is_header(keys: list[str]) -> bool:
    return columns.is_header(keys) or layout.is_header(keys)


def _starts_as_json(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    except OSError:
        return False


def _describing(path: Path) -> Path | None:
    """The metadata beside a file that has it as one of its tables."""
    try:
        metadata = find_metadata(path.parent)
    except FevetError:
        return None
    urls = (
        [t.get("url") for t in load_json(metadata)["tables"] if isinstance(t, dict)]
        if metadata
        else []
    )
    return metadata if path.name.removesuffix(".zip") in urls else None
