"""A lexicon that is any table with words and their glosses."""

import logging
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from fevet.errors import FevetError, listing
from fevet.io.entries import without_dittos
from fevet.io.lexicons.entries import Listed
from fevet.io.lexicons.headwords import without_styles
from fevet.io.marks import predicted_rows
from fevet.io.newick import folded
from fevet.io.tables.files import read_sheet
from fevet.io.tables.sheet import Sheet
from fevet.io.text import each, from_text, header_key, tidy, tidy_id
from fevet.io.wordlists import columns

log = logging.getLogger("fevet")
_FORMS = (
    *(*columns.IPA, "PHONETIC", "PRONUNCIATION", "HEADWORD", "LEXEME", "LEXEME_FORM"),
    *("CITATION_FORM", "LEMMA", "LX", "FORMS"),
)
_PHONETIC = ("IPA", "TRANSCRIPTION", "PHONEMIC", "PHONETIC", "PRONUNCIATION")
_GLOSSES = (
    *("GLOSS", "MEANING", "DEFINITION", "TRANSLATION", "SENSE", "GLOSSES", "GE", "CONCEPT"),
    *("CONCEPTS", "ENGLISH", "SPANISH", "FRENCH", "PORTUGUESE", "PARAMETER_ID"),
)


def _is_among_the_entries(sheet: Sheet) -> bool:
    """Whether the header is itself an entry, such as the one for 'word', below others like it."""
    width = sum(map(bool, sheet.keys))
    above = (row for row in sheet.preamble if row and not row[0].startswith(("#", "@")))
    return width > 1 and any(sum(map(bool, map(tidy, row))) >= width for row in above)


class LexiconTable:
    """`named` has the targets' IDs by their folded names. The user may choose the columns."""

    def __init__(
        self, path: Path, named: Mapping[str, str], column: str | None, gloss: str | None
    ) -> None:
        self.path, self._named, self._column, self._gloss = path, named, column, gloss
        #: The columns of words that are read.
        self.fields: list[str] = []

    def rows(self) -> Iterator[Listed]:
        named = self._named
        plain = {*columns.TOKENS, *_FORMS}

        def is_header(keys: list[str]) -> bool:
            if self._column:
                return header_key(self._column) in keys
            known = any(folded(key) in named for key in keys) and len(set(keys) - {""}) > 1
            return known or not plain.isdisjoint(keys)

        sheet = read_sheet(self.path, is_header)
        if sheet is None or _is_among_the_entries(sheet):
            raise FevetError(
                f"{self.path} has no header that fevet knows. Say which column has the words with "
                "--lexicon-column, or name it Form, and that of their meanings Gloss."
            )
        lines = [str(number) for number in sheet.numbers]
        ids = [
            tidy_id(x) or n for x, n in zip(sheet.values(sheet.column("ID")), lines, strict=True)
        ]
        languages = each(tidy_id, sheet.values(sheet.column(*columns.LANGUAGE)))
        languages = list(without_dittos(languages, "language", sheet.notes))
        tokens, words = sheet.column(*columns.TOKENS), self._word_columns(sheet, named)
        if self._column or any(words.values()):
            tokens = None
        self.fields = [sheet.name(c) for c in (tokens, *words) if c is not None]
        segments = sheet.values(tokens)
        glosses = without_dittos(self._glosses(sheet, words), "gloss", sheet.notes)
        layouts = [
            ([id_] * len(ids) if id_ else languages, sheet.values(c)) for c, id_ in words.items()
        ]
        word_columns = [c for c, key in enumerate(sheet.keys) if key in _FORMS or c in words]
        predicted = predicted_rows(sheet, ids, word_columns, sheet.notes)
        for row_languages, forms in layouts:
            for i, row in enumerate(zip(ids, row_languages, segments, forms, glosses, strict=True)):
                if i not in predicted and not tidy(forms[i]).startswith("? "):
                    yield Listed(sheet.where(i), *row)
        for warning in sheet.notes.warnings:
            log.warning("%s", warning)

    def _word_columns(self, sheet: Sheet, named: Mapping[str, str]) -> dict[int | None, str]:
        """The columns of words, each with the target that its name stands for, or ""."""
        of_targets = {c: named[folded(k)] for c, k in enumerate(sheet.keys) if folded(k) in named}
        if self._column:
            column = sheet.column(self._column)
            return {column: of_targets.get(-1 if column is None else column, "")}
        forms = (sheet.column(name) for name in (*_FORMS, *columns.TOKENS))
        plain = next((c for c in forms if any(map(tidy, sheet.values(c)))), None)
        # Beside other words, a column named English holds their meanings.
        spoken = {c: id_ for c, id_ in of_targets.items() if sheet.keys[c] not in _GLOSSES}
        if plain is not None and sheet.keys[plain] in columns.TOKENS:
            return {None: ""}
        if plain is not None and (not spoken or sheet.keys[plain] in _PHONETIC):
            return {plain: ""}
        if plain is not None or (of_targets and not spoken and len(set(named.values())) > 1):
            rivals = [sheet.name(c) for c, key in enumerate(sheet.keys) if key]
            raise FevetError(
                f"{self.path}: which of the columns {listing(rivals)} has the words? Name it with "
                "--lexicon-column."
            )
        return dict((spoken or of_targets).items()) or {None: ""}

    def _glosses(self, sheet: Sheet, words: Collection[int | None]) -> list[str]:
        if self._gloss and sheet.column(self._gloss) is None:
            raise FevetError(f"{self.path} has no column '{self._gloss}'. Check --lexicon-gloss.")
        known = [
            *([sheet.column(self._gloss)] if self._gloss else []),
            *map(sheet.column, _GLOSSES),
            *(i for i, k in enumerate(sheet.keys) if "GLOSS" in k),
        ]
        column = next((c for c in known if c is not None and c not in words), None)
        if column is None:
            log.warning("%s has no column Gloss, so its words are found by form alone.", self.path)
        return each(lambda cell: without_styles(from_text(tidy(cell)), True), sheet.values(column))
