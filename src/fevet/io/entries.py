"""What the formats with a row for each word have in common: their entries."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fevet.errors import FevetError, counted, suggestion
from fevet.io.limits import MAX_FORMS, check_count, check_languages
from fevet.io.loans import loan_rows
from fevet.io.marks import LACKS, METHOD, is_decided_draft, predicted_rows
from fevet.io.notes import Notes, Skip
from fevet.io.profiles import Profiles
from fevet.io.tables.sheet import Sheet
from fevet.io.text import check_column, each, header_key, spelled_alike, tidy, tidy_id
from fevet.io.typed import typed_word
from fevet.io.words import ABSENT, Tokens, Variants, WordReader, check_ipa_survived, is_missing
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word
from fevet.phonology.segmenting import segment
from fevet.phonology.variants import without_remarks

_DITTO = frozenset(('"', "''", "〃", "”", "„"))


@dataclass(eq=False, slots=True)
class Entry:
    """A row of a wordlist, or a cell of a wide table."""

    id: str
    language: str
    concept: str
    tokens: Tokens
    #: Its position among the table's rows.
    row: int
    #: The cell as it is written, where it is not the tokens.
    written: str = ""
    #: The cell's other words.
    variants: Variants = ()
    loan: bool = False
    #: False for an empty row, which says nothing. `-` says that there is no such word.
    recorded: bool = True


@dataclass(frozen=True)
class EntryColumns:
    """A table's cells that make its entries, one for each row."""

    ids: Sequence[str]
    languages: Sequence[str]
    language_name: str
    concepts: Sequence[str]
    segments: Sequence[str]
    #: The columns that may hold whole words, the best first.
    forms: Sequence[int]


def without_dittos(cells: Sequence[str], name: str, notes: Notes) -> Sequence[str]:
    """A ditto mark repeats the cell above it."""
    if _DITTO.isdisjoint(cells):
        return cells
    filled = list(cells)
    dittos = [i for i, cell in enumerate(cells) if i and cell in _DITTO]
    for i in dittos:
        filled[i] = filled[i - 1]
    notes.assumed.append(f"{counted(len(dittos), 'ditto mark')} read as the {name} above.")
    return filled


def _spelled_otherwise(
    forms: Sequence[str], segments: Sequence[str], languages: Sequence[str]
) -> set[str]:
    """The languages most of whose forms are more than their segments without the spaces."""
    balance: Counter[str] = Counter()
    for form, cell, language in zip(forms, segments, languages, strict=True):
        same = "".join(to_word(segment(without_remarks(form)))) == "".join(to_word(cell.split()))
        balance[language] += 0 if not form else -1 if same else 1
    return {language for language, count in balance.items() if count > 0}


class Entries:
    """The attested and the predicted rows of a table."""

    def __init__(
        self, sheet: Sheet, columns: EntryColumns, reading: Reading, names: Mapping[str, str]
    ) -> None:
        """`names` are the languages' names by ID, where the dataset has any."""
        self.sheet, self.notes, ids = sheet, sheet.notes, columns.ids
        languages = spelled_alike(without_dittos(columns.languages, "language", self.notes), names)
        concepts = spelled_alike(without_dittos(columns.concepts, "concept", self.notes))
        self._check(columns, languages, concepts)
        if any(concepts) and "" in concepts:
            self.notes.warnings.append(
                f"Rows without a concept: {concepts.count('')}, first at "
                f"{sheet.where(concepts.index(''))}. Fill it in, also in merged cells."
            )
        self.profiles = Profiles(reading.profiles, {x: x for x in languages} | dict(names))
        earlier = predicted_rows(sheet, ids, columns.forms, self.notes)
        #: The earlier predictions, by ID.
        self.predicted: dict[str, Entry] = {}
        filled = (
            column
            for column in columns.forms
            if any(tidy(cell) for i, cell in enumerate(sheet.values(column)) if i not in earlier)
        )
        self.form_column = next(filled, None)
        forms = sheet.values(self.form_column)
        for i in sorted(earlier):
            tokens = columns.segments[i].split() or typed_word(forms[i], (), sheet.where(i))
            self.predicted[ids[i]] = Entry(ids[i], languages[i], concepts[i], tuple(tokens), i)
            self.notes.skip(Skip.PREDICTED, ids[i])
        methods = sheet.values(sheet.column(METHOD)) if earlier else ()
        #: The ancestors whose stored drafts were made with a linguist's decisions.
        self.decided = {languages[i] for i in earlier if is_decided_draft(methods[i])}
        #: Whether the table lacks segments that fevet made.
        self.made_segments = False
        cells = self._word_cells(columns, languages, earlier)
        if not any(profile.letters & {"?"} for profile in self.profiles.all):
            check_ipa_survived(cells, sheet.where, [c for c in cells if c.startswith("? ")])
        reader = WordReader(cells, languages, sheet.where, self.profiles)
        if not reader.segmented and not self.profiles.all:
            what = (
                f"the column {sheet.name(self.form_column or 0)}"
                if self.made_segments
                else "the words"
            )
            self.notes.assumed.append(f"There are no segments, so fevet segmented {what}.")
        words = reader.read(self.notes)
        check_count(sheet.path, sum(map(len, words)), MAX_FORMS, "forms")
        self.attested = [
            Entry(ids[i], languages[i], concepts[i], own[0] if own else (), i, cells[i], own[1:])
            for i, own in enumerate(words)
            if i not in earlier
        ]
        for entry in self.attested:
            if not entry.tokens:
                said = words[entry.row] is ABSENT or tidy(forms[entry.row]) == "-"
                unsegmented = not tidy(cells[entry.row]) and not is_missing(forms[entry.row])
                entry.recorded = said or unsegmented
                entry.written = "-" if said else forms[entry.row] if unsegmented else ""
        #: The rows that say that their language has no word in a set, each with the set's ID.
        self.lacking: dict[Entry, str] = {}
        if (column := sheet.column(LACKS)) is not None:
            self._set_aside(each(tidy_id, sheet.values(column)))
        if loans := loan_rows(sheet, reading):
            for entry in self.attested:
                entry.loan = entry.row in loans

    def _set_aside(self, sets: Sequence[str]) -> None:
        self.lacking = {e: sets[e.row] for e in self.attested if sets[e.row] and not e.tokens}
        self.attested = [entry for entry in self.attested if entry not in self.lacking]
        for entry in self.lacking:
            self.notes.skip(Skip.LACKING, entry.id)

    def _check(
        self, columns: EntryColumns, languages: Sequence[str], concepts: Sequence[str]
    ) -> None:
        sheet, ids = self.sheet, columns.ids
        check_count(sheet.path, len(ids), MAX_FORMS, "forms")
        for cells, name in ((ids, "ID"), (languages, columns.language_name)):
            if "" in cells:
                raise FevetError(f"{sheet.where(cells.index(''))} has no {name}. Fill it in.")
        if len(set(ids)) < len(ids):
            first: dict[str, int] = {}
            i = next(i for i, id_ in enumerate(ids) if first.setdefault(id_, i) != i)
            raise FevetError(
                f"{sheet.where(i)}: the ID {ids[i]} is also on line "
                f"{sheet.numbers[first[ids[i]]]}. Change one."
            )
        for cells in (ids, languages, concepts):
            check_column(cells, sheet.where)
        check_languages(len(set(languages)), sheet.path)

    def _word_cells(
        self, columns: EntryColumns, languages: Sequence[str], skip: set[int]
    ) -> list[str]:
        """The segments if there are any. A profile reads forms that are spelled otherwise."""

        def attested(cells: Sequence[str]) -> list[str]:
            return ["" if i in skip else cell for i, cell in enumerate(cells)] if skip else [*cells]

        segments = attested(columns.segments)
        self.made_segments = not any(map(tidy, segments))
        if not self.made_segments and not self.profiles.all:
            return segments
        if self.form_column is not None:
            forms = attested(self.sheet.values(self.form_column))
            if self.made_segments:
                return forms
            spelled = _spelled_otherwise(forms, segments, languages)
            spelled = {language for language in spelled if self.profiles.of(language)}
            return [
                form if form and language in spelled else cell
                for form, cell, language in zip(forms, segments, languages, strict=True)
            ]
        if self.made_segments and len(segments) > len(skip):
            raise FevetError(f"{self.sheet.where(0)}: no row has a word. Fill in the segments.")
        return segments


def row_filter(reading: Reading, *sheets: Sheet) -> Callable[..., bool]:
    """A test of `--filter`, given a row of each table. `broad;fine` matches either value."""
    wanted: dict[str, set[str]] = {}
    for name, value in reading.filters:
        wanted.setdefault(name, set()).add(value)
    tests = []
    for name, values in wanted.items():
        found = [(n, s) for n, s in enumerate(sheets) if header_key(name) in s.keys]
        if not found:
            columns = [tidy(cell) for sheet in sheets for cell in sheet.header]
            raise FevetError(f"--filter: no column '{name}'. {suggestion(name, columns)}")
        n, sheet = found[0]
        cells = each(tidy, sheet.values(sheet.column(name)))
        tests.append((n, [not values.isdisjoint((cell, *cell.split(";"))) for cell in cells]))
    return lambda *rows: all(passes[rows[n]] for n, passes in tests)
