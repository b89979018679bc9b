"""A draft of an orthography profile for a dataset's spelling."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fevet.errors import FevetError, listing
from fevet.io.source import Source
from fevet.io.tables.delimited import delimited
from fevet.io.tables.files import check_table_name
from fevet.io.tables.workbook import xlsx
from fevet.io.text import as_text, tidy
from fevet.io.words import are_segmented, is_missing
from fevet.phonology.americanist import likely_ipa
from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import normalise
from fevet.phonology.segmenting import segment, variants
from fevet.report.result import Result
from fevet.report.tables import Table
from fevet.values import File, as_path

_HEADER = ("Grapheme", "IPA", "Frequency", "Examples", "Note")
_UNKNOWN, _SUGGESTED = "no known sound", "suggested"


class Grapheme(NamedTuple):
    grapheme: str
    #: Its sounds, `+` for a morpheme boundary, or `NULL` for nothing.
    ipa: str
    frequency: int
    examples: str
    note: str


def _words(source: Source, languages: Collection[str]) -> list[str]:
    """The cells that a profile would be applied to."""
    forms = source.sheet.values(source.form_column)
    cells = (
        tidy(forms[entry.row] or entry.written)
        for entry in source.entries
        if not languages or entry.language in languages
    )
    return [cell for cell in cells if not is_missing(cell)]


def _graphemes(word: str, spaced: bool) -> Iterator[str]:
    """The segments, and then the punctuation that segmenting drops or takes for a boundary."""
    word = unicodedata.normalize("NFC", word)
    segments = word.split() if spaced else [token for token in segment(word) if token != "+"]
    yield from segments
    rest = "".join(word.split())
    for piece in segments:
        rest = rest.replace(piece, "", 1)
    yield from rest  # With any letters that punctuation parts from their diacritics.


def _reading(grapheme: str, sounds: Sounds, only_initial: bool) -> tuple[str, str]:
    """A capital that also stands inside words is a cover symbol."""
    around = segment(f"a{grapheme}a")
    if len(grapheme) == 1 and (around in (["a", "a"], ["a", "+", "a"]) or grapheme == "?"):
        return "+" if "+" in around else "NULL", ""
    if len(grapheme) == 1 and len(around) == 2:  # A lone diacritic.
        return likely_ipa(grapheme), ""
    small = grapheme.lower() if only_initial else grapheme
    for ipa in (likely_ipa(small), small):
        if sounds[ipa] != UNKNOWN:
            return ipa, _SUGGESTED * (normalise(ipa) != normalise(grapheme))
    return grapheme, _UNKNOWN


class DraftProfile(Result):
    """A dataset's graphemes with their likely sounds: unknown ones first, then by frequency."""

    def __init__(
        self, source: Source, languages: Collection[str], sounds: Sounds, inputs: Sequence[Path]
    ) -> None:
        cells, self._inputs = _words(source, languages), inputs
        if not cells:
            raise FevetError(f"{source.path} has no words to make a profile from. Check the data.")
        spaced, counts = are_segmented(cells), Counter[str]()
        examples: dict[str, dict[str, None]] = defaultdict(dict)
        inner: set[str] = set()
        for cell, count in Counter(cells).items():
            for word in variants(cell, spaced):
                for grapheme in _graphemes(word, spaced):
                    counts[grapheme] += count
                    if not unicodedata.normalize("NFC", word).startswith(grapheme):
                        inner.add(grapheme)
                    if len(examples[grapheme]) < 3:
                        examples[grapheme][word] = None
        rows = [
            Grapheme(grapheme, ipa, count, ", ".join(examples[grapheme]), note)
            for grapheme, count in counts.most_common()
            for ipa, note in [_reading(grapheme, sounds, grapheme not in inner and not spaced)]
        ]
        self.graphemes = sorted(rows, key=lambda row: row.note != _UNKNOWN)

    @property
    def summary(self) -> str:
        unknown = [row.grapheme for row in self.graphemes if row.note == _UNKNOWN]
        rest = f"; no known sound: {listing(unknown, 12)}" if unknown else ""
        return f"{len(self.graphemes)} graphemes{rest}"

    def _summary(self) -> str:
        return self.summary

    def render(self, style: str = "pipe") -> str:
        return self._tables()[0].render(style)

    def _tables(self) -> list[Table]:
        return [Table("profile", "Draft profile", _HEADER, self.graphemes)]

    def write(self, path: File, force: bool = False) -> None:
        """Write TSV, or a workbook if the name ends in `.xlsx`."""
        check_table_name(file := as_path("path", path))
        if file.suffix.lower() == ".xlsx":
            self._write(file, lambda: xlsx([_HEADER, *self.graphemes]), force)
            return
        # Other programs read the first two columns too, so those stay unescaped.
        rows = [
            (*row[:2], str(row.frequency), as_text(row.examples), row.note)
            for row in self.graphemes
        ]
        self._write(file, lambda: delimited([_HEADER, *rows], quoted=True), force)
