"""Dictionaries in CLDF's Dictionary module."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from fevet.errors import FevetError
from fevet.io.cldf.metadata import TERMS, load_json, open_dataset
from fevet.io.lexicons.entries import DictionaryEntry, Roles, fields_of, first_text

if TYPE_CHECKING:
    import pycldf

_PHONETIC = ("IPA", "Phonetic_Form", "Phonetic", "Pronunciation", "Transcription")
_CITATION = ("Citation_Form", "Lexical_Citation_Form")
_VARIANTS = ("Variant", "Variant_Form", "Variants")


def metadata_of(path: Path) -> Path | None:
    """The metadata file, if the path is a CLDF Dictionary's folder, metadata or entry table."""
    folders = (path, path / "cldf") if path.is_dir() else (path.parent,) * (path.suffix == ".csv")
    beside = (file for folder in folders for file in folder.glob("*metadata.json"))
    for file in [path] if path.suffix == ".json" else sorted(beside):
        tables = load_json(file).get("tables")
        for table in (x for x in tables if isinstance(x, dict)) if isinstance(tables, list) else ():
            if table.get("dc:conformsTo") == TERMS + "EntryTable" and (
                path.suffix != ".csv" or table.get("url") == path.name
            ):
                return file
    return None


def _rows(dataset: "pycldf.Dataset", table: str, *properties: str) -> Iterator[dict[str, str]]:
    for row in dataset.iter_rows(table, *properties) if table in dataset else ():
        lists = {name: cell for name, cell in row.items() if isinstance(cell, list)}
        texts = {name: cell for name, cell in row.items() if isinstance(cell, str)}
        texts |= {name: "; ".join(map(str, cell)) for name, cell in lists.items()}
        yield texts | {name: str(row[name] or "") for name in properties}


def _entries(dataset: "pycldf.Dataset", metadata: Path) -> Iterator[DictionaryEntry]:
    description = dataset.get(("SenseTable", "description"))
    meanings = ["Gloss", description.name] if description else ["Gloss"]
    roles = Roles([dataset["EntryTable", "headword"].name], _PHONETIC, _CITATION, meanings)
    word_class = dataset.get(("EntryTable", "partOfSpeech"))
    entries = {}
    for row in _rows(dataset, "EntryTable", "id", "languageReference"):
        id_, language = row.pop("id"), row.pop("languageReference")
        entry = DictionaryEntry(f"{metadata}, entry {id_}", id_, roles, language)
        entry.fields = fields_of(row.items())
        entry.part_of_speech = row.get(word_class.name, "") if word_class else ""
        entries[id_] = entry
    for row in _rows(dataset, "SenseTable", "entryReference"):
        if (id_ := row.pop("entryReference")) in entries:
            entries[id_].senses.append(fields_of(row.items(), prose=True))
    for entry in entries.values():
        entry.main = entries.get(first_text(entry.fields, ["Main_Entry"]))
        yield entry
        for name in filter(entry.fields.__contains__, _VARIANTS):
            yield entry.variant(Roles(spelling=[name]), {name: entry.fields[name]})


def read_dictionary(metadata: Path) -> tuple[list[DictionaryEntry], list[Path], dict[str, str]]:
    """The entries, the files that hold them, and the languages' names by their IDs."""
    dataset = open_dataset(load_json(metadata), metadata)
    if remote := [table.url.string for table in dataset.tables if "://" in table.url.string]:
        raise FevetError(f"{metadata} has a table at {remote[0]}. Put it into the dataset.")
    try:
        entries = list(_entries(dataset, metadata))
        names = {row["id"]: row.get("Name", "") for row in _rows(dataset, "LanguageTable", "id")}
    except Exception as error:  # pycldf and csvw raise many kinds.
        raise FevetError(f"{metadata} cannot be read ({error!r}). See `cldf validate`.") from error
    files = [metadata, *(metadata.parent / table.url.string for table in dataset.tables)]
    return entries, files, names
