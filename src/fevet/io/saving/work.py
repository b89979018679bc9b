"""Recognising a linguist's work in a file, which not even `--force` replaces."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.field_sheet import FILLED_IN
from fevet.io.flat import DRAFT_COLUMNS, PREDICTION_COLUMNS
from fevet.io.marks import CHECK, METHOD
from fevet.io.stamps import edited_cells, edited_rows, is_corrected, is_edited_rule_file
from fevet.io.tables.files import read_sheets
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.workbook import is_workbook, worksheets
from fevet.io.text import header_key, read_bytes, read_text, tidy
from fevet.io.wordlists.columns import is_header
from fevet.phonology.americanist import guessed_readings

#: The columns that fevet leaves for people to fill in, and what they then hold.
_LEFT_OPEN = {"ANSWER": "answers", "ACCEPT": "ticks under Accept", "DECISION": "decisions"}
_LEFT_OPEN["CHECKED"] = "marks under Checked"
_KNOWN = {*_LEFT_OPEN, "GRAPHEME", "AFFIX", header_key(METHOD), header_key(CHECK), "COGID"}
#: The last columns of the tables that people work through. Any after them is the user's own.
_LAST = ("CHECKSUM", "LEXICON", "SETS", "CHECKED")
_EDITED = "predictions or cognate sets that were edited, or that fevet cannot show to be its own"


def work_in(path: Path, inputs: Iterable[Path]) -> str:
    """What the file holds that would be lost with it, or "". The run's `inputs` are not lost."""
    try:
        content = read_bytes(path)
        if not is_workbook(content):
            if is_edited_rule_file(read_text(path)):
                return "rules that were edited, or that fevet cannot show to be its own"
        elif len(worksheets(content, path)) > 1:
            return "several tabs, perhaps with answers"
    except FevetError:  # Neither text nor a workbook.
        return ""
    try:
        sheets = list(_sheets(path)) if content else []
    except FevetError as error:
        return f"a table that fevet cannot check for answers ({error})"
    for sheet in sheets:
        if work := _filled_in(sheet) or _corrected_profile(sheet):
            return work
        if "AFFIX" in sheet.keys and is_corrected(sheet):
            return "affixes that were corrected"
        edits = _edits(sheet)
        for file in filter(Path.is_file, inputs) if edits else ():
            with suppress(FevetError):
                edits -= {edit for own in _sheets(file) for edit in _edits(own)}
        if edits:
            return _EDITED
    return ""


def _sheets(path: Path) -> Iterator[Sheet]:
    return read_sheets(path, lambda keys: len(keys) > 1 and not _KNOWN.isdisjoint(keys))


def _filled_in(sheet: Sheet) -> str:
    filled = {key for i, key in enumerate(sheet.keys) if any(map(tidy, sheet.values(i)))}
    for key, work in _LEFT_OPEN.items():
        if key in filled:
            return work
    notes = set(map(header_key, FILLED_IN)) if "ANSWER" in sheet.keys else set()
    if not _LEFT_OPEN.keys().isdisjoint(sheet.keys):
        for last in set(_LAST).intersection(sheet.keys):
            notes.update(sheet.keys[sheet.keys.index(last) + 1 :])
    if "SOUND_ALTERNATIVES" in sheet.keys:
        notes = filled.difference(map(header_key, (*PREDICTION_COLUMNS, *DRAFT_COLUMNS)))
    return "answers or notes" if notes & filled else ""


def _corrected_profile(sheet: Sheet) -> str:
    if "GRAPHEME" not in sheet.keys:
        return ""
    columns = (sheet.values(sheet.column(name)) for name in ("Grapheme", "IPA", "Frequency"))
    drafted = all(
        frequency and ipa in guessed_readings(grapheme)
        for grapheme, ipa, frequency in zip(*columns, strict=True)
    )
    return "" if drafted else "a profile that was corrected"


def _edits(sheet: Sheet) -> set[frozenset[str]]:
    """The rows or cells of a dataset that fevet made, and that differ from what it made."""
    if "SOUND_ALTERNATIVES" in sheet.keys:  # A table of results.
        return set()
    if not is_header(sheet.keys):
        return {frozenset(edit) for edit in edited_cells(sheet)}
    # Any run may renumber the rows, or fill in their empty alignments.
    kept = [i for i, key in enumerate(sheet.keys) if key not in ("ID", "ALIGNMENT", "QUINTILES")]
    return {frozenset(tidy(sheet.rows[row][i]) for i in kept) - {""} for row in edited_rows(sheet)}
