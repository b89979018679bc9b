"""Reading a dataset for a project, and keeping the options and profiles that this took."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fevet.errors import FevetError
from fevet.io import is_cldf
from fevet.io.cldf.dataset import CldfWordlist
from fevet.io.cldf.reader import COGNATE_TABLE
from fevet.io.notes import Skip
from fevet.io.profiles import Profiles, UnknownLanguage
from fevet.io.source import Source
from fevet.io.text import read_bytes
from fevet.io.wide.layout import OneLanguage
from fevet.io.wide.table import CognateTable
from fevet.io.wordlists.columns import COGNATES
from fevet.options.reading import AUTO, BY_CONCEPT, Reading
from fevet.options.settings import Settings
from fevet.project.exchange.editions import attach_profile
from fevet.project.exchange.returning import export_stamp
from fevet.project.importing import imported
from fevet.project.tables import Tables
from fevet.tasks.setup.opening import source_for
from fevet.util.quiet import silenced

#: The reading options that are about the source's file, and so hold for its next edition too.
ABOUT_THE_FILE = (
    *("cognates", "cognate_scope", "filters", "loan_values", "worksheet", "language_columns"),
)


def tables_of(data: Any, source: Source, settings: Settings, ref: str | None = None) -> Tables:
    """The tables of a dataset that was read as `source`, with its loans and doubtful members."""
    reading = settings.reading

    def read_again(keeping: bool) -> Source:
        other = replace(reading, loans=keeping, doubtful=keeping)
        with silenced():
            return source_for(data, replace(settings, reading=other), ref)

    skips = source.notes.skipped_as(Skip.LOAN) or source.notes.skipped_as(Skip.DOUBT)
    if reading.cognates == AUTO:
        return imported(source, source)
    strict = read_again(False) if reading.loans or reading.doubtful else source
    return imported(read_again(True) if skips else source, strict)


def stored_reading(source: Source, reading: Reading) -> dict[str, Any]:
    """The options that differ from the defaults, as JSON gives them back."""
    if any(cognates.scope for cognates in source.corpus.sets):
        reading = replace(reading, cognate_scope=BY_CONCEPT)
    usual, given = asdict(Reading()), asdict(reading)
    return json.loads(json.dumps({x: given[x] for x in ABOUT_THE_FILE if given[x] != usual[x]}))


def kept_profiles(tables: Tables, source: Source, reading: Reading) -> dict[str, str]:
    """Copy the profiles that were given into the project. The result has their paths there."""
    names = {id_: source.corpus.full_name(id_) for id_ in source.corpus.languages}
    kept = {}
    for language, path in Profiles(reading.profiles, names).paths.items():
        # A profile may have a file of rules, and one that is metadata describes a table.
        table = path.with_name(path.name.removesuffix("-metadata.json"))
        files = filter(Path.is_file, (path, table, path.with_suffix(".rules")))
        kept[language] = attach_profile(tables, path.name, {x.name: read_bytes(x) for x in files})
    return kept


def has_judgements(source: Source) -> bool:
    """A wide table with one row for each gloss, and no column of set IDs, is a bare wordlist."""
    if isinstance(source, CognateTable) and source.layout.sets is None:
        concepts = [cognates.concept for cognates in source.corpus.informative]
        if source.layout.concepts is not None and len(set(concepts)) == len(concepts):
            return False
    return bool(source.corpus.informative)


def _unused_judgements(source: Source) -> str | None:
    """Where a file has cognate IDs that join no two of its own words, as with one language."""
    if source.corpus.sets:
        return None
    if isinstance(source, CldfWordlist) and source.has_cognate_table:
        return COGNATE_TABLE
    sheet = source.sheet
    filled = (key for key in COGNATES if key in sheet.keys and any(sheet.values(sheet.column(key))))
    return next(filled, None)


def read_further(
    data: Any, settings: Settings, profiles: Mapping[str, Path], scope: str
) -> tuple[Source, Settings]:
    """Read a dataset quietly, with those of the project's `profiles` whose languages it has.

    The result also has the settings that this took. One language cannot show whether its cognate
    IDs restart in each concept, so the project's `scope` then holds.
    """
    reading = settings.reading
    general = any(not language for language, _ in reading.profiles)
    spare = {} if general else dict(profiles)
    while True:
        chosen = replace(settings, reading=replace(reading, profile=spare | dict(reading.profiles)))
        try:
            with silenced():
                source = source_for(data, chosen)
        except UnknownLanguage as error:
            if not spare.pop(error.language, None):
                raise
            continue
        except OneLanguage as error:
            reading = replace(reading, language_columns=(error.column,))
            continue
        if reading.cognates or not (column := _unused_judgements(source)):
            return source, chosen
        given = reading.cognate_scope
        reading = replace(reading, cognates=column, cognate_scope=scope if given == AUTO else given)


def exported_wordlist(data: Any) -> Source | None:
    """The data, if it is a wordlist that some project wrote."""
    if isinstance(data, str | os.PathLike) and is_cldf(Path(data)):
        return None
    try:
        with silenced():
            source = source_for(data, Settings(reading=Reading(cognate_scope="global", loans=True)))
    except FevetError:  # It needs options, or reading it with them will say what is wrong.
        return None
    return source if export_stamp(source.sheet) else None
