"""Dictionaries in CLDF's Dictionary module."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fevet.errors import FevetError
from fevet.io.cldf.metadata import TERMS, load_json, open_dataset
from fevet.io.lexicons.entries import DictionaryEntry

if TYPE_CHECKING:
    import pycldf

_PHONETIC = ("IPA", "Phonetic_Form", "Phonetic", "Pronunciation", "Transcription")


def metadata_of(path: Path) -> Path | None:
    """That of the Dictionary which a folder, a metadata file or a table's file names."""
    folders = (path, path / "cldf") if path.is_dir() else (path.parent,) * (path.suffix == ".csv")
    files = (
        [path]
        if path.suffix == ".json"
        else [x for own in folders for x in own.glob("*metadata.json")]
    )
    for file in sorted(files):
        tables = load_json(file).get("tables")
        for table in (x for x in tables if isinstance(x, dict)) if isinstance(tables, list) else ():
            if table.get("dc:conformsTo") == TERMS + "EntryTable" and (
                path.suffix != ".csv" or table.get("url") == path.name
            ):
                return file
    return None


def _rows(dataset: "pycldf.Dataset", table: str, *properties: str) -> Iterator[dict[str, str]]:
    for row in dataset.iter_rows(table, *properties) if table in dataset else ():
        yield {name: cell if isinstance(cell, str) else "" for name, cell in row.items()} | {
            name: str(row[name] or "") for name in properties
        }


def read_dictionary(metadata: Path) -> tuple[list[DictionaryEntry], list[Path], dict[str, str]]:
    """The entries, the files that hold them, and the languages' names by their IDs."""
    dataset, entries = open_dataset(load_json(metadata), metadata), {}
    if remote := [table.url.string for table in dataset.tables if "://" in table.url.string]:
        raise FevetError(f"{metadata} has a table at {remote[0]}. Put it into the dataset.")
    try:
        headword = dataset["EntryTable", "headword"].name
        for row in _rows(dataset, "EntryTable", "id", "languageReference"):
            id_, language = row.pop("id"), row.pop("languageReference")
            entries[id_] = entry = DictionaryEntry(f"{metadata}, entry {id_}", id_, language)
            entry.spelled, entry.phonetic = [headword], list(_PHONETIC)
            entry.variants = ["Variant", "Variant_Form", "Variants"]
            for name, cell in row.items():
                entry.add(name, cell)
        for row in _rows(dataset, "SenseTable", "entryReference"):
            if own := entries.get(row.pop("entryReference")):
                own.meanings = ["Gloss", dataset["SenseTable", "description"].name]
                for name, cell in row.items():
                    own.add(name, cell)
        names = {row["id"]: row.get("Name", "") for row in _rows(dataset, "LanguageTable", "id")}
    except Exception as error:  # pycldf and csvw raise many kinds.
        raise FevetError(f"{metadata} cannot be read ({error!r}). See `cldf validate`.") from error
    files = [metadata, *(metadata.parent / table.url.string for table in dataset.tables)]
    return list(entries.values()), files, names
