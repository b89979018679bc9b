"""The three formats. Each reads into a corpus, and writes itself again with predictions."""

import logging
import re
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

from fevet.errors import FevetError, listing
from fevet.formats import table, wordlist
from fevet.formats.cldf.dataset import CldfWordlist
from fevet.formats.cldf.tables import find_metadata, load_json
from fevet.formats.source import Source
from fevet.formats.text import header_key, read_sheet
from fevet.reading import Reading
from fevet.util.writing import recover

log = logging.getLogger("fevet")


def read(path: Path, reading: Reading | None = None) -> Source:
    """Read a dataset, whose format is recognised by its content."""
    for folder in (path, path.parent, path / "cldf"):
        recover(folder)
    started = time.time_ns()
    source = (_read_folder if path.is_dir() else _read_file)(path, reading or Reading())
    _warn_of_twins(source)
    source.remember(started)
    return source


def _warn_of_twins(source: Source) -> None:
    """Language IDs that differ only in case, punctuation or encoding are probably slips."""
    alike = defaultdict(list)
    for id_ in source.corpus.languages:
        alike[re.sub(r"\W", "", unicodedata.normalize("NFKC", id_).casefold())].append(id_)
    source.notes.warnings += [
        f"These count as different languages; if they are one, spell them alike: {listing(ids)}."
        for ids in alike.values()
        if len(ids) > 1
    ]


def _read_folder(folder: Path, reading: Reading) -> Source:
    for place in (folder / "cldf", folder):
        if metadata := find_metadata(place):
            return CldfWordlist(metadata, reading)
    for place in (folder / "cldf", folder):
        if (place / "forms.csv").is_file():
            return CldfWordlist(place / "forms.csv", reading, bare=True)
    raise FevetError(
        f"{folder} holds no CLDF Wordlist. Name its metadata file, or a wordlist or cognate table."
    )


def _read_file(path: Path, reading: Reading) -> Source:
    if path.is_file() and (path.suffix == ".json" or _starts_as_json(path)):
        return CldfWordlist(path, reading)
    if path.is_file() and (metadata := _describing(path)):
        return CldfWordlist(metadata, reading)
    sheet = read_sheet(path, lambda keys: wordlist.is_header(keys) or table.is_header(keys))
    if sheet is None:
        raise FevetError(
            f"{path} has no header that fevet knows. A wordlist needs the columns DOCULECT and "
            "TOKENS; a cognate table starts with COGID; for CLDF, name the metadata file."
        )
    keys = [header_key(cell) for cell in sheet.header]
    if {"ID", "LANGUAGE_ID", "PARAMETER_ID"} <= set(keys) and sheet.delimiter != "\t":
        return CldfWordlist(path, reading, bare=True)
    return (
        wordlist.Wordlist(sheet, reading) if wordlist.is_header(keys) else table.CognateTable(sheet)
    )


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


def log_summary(source: Source) -> None:
    """Say what was read, which conventions were assumed, and what was skipped."""
    corpus, notes = source.corpus, source.notes
    log.info(
        "Read the %s %s: %d languages, %d cognate sets in two or more of them, with %d forms.",
        source.kind,
        source.path,
        len(corpus.languages),
        len(corpus.informative),
        sum(len(cognates.forms) for cognates in corpus.informative),
    )
    for note in (*notes.assumed, *notes.skipped):
        log.info("%s", note)
    for warning in notes.warnings:
        log.warning("%s", warning)
