"""Wide tables, such as the cognate tables of the SIGTYP 2022 shared task."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from fevet.corpus.sets import NOBODY, CognateSet, Corpus, Query
from fevet.errors import FevetError, listing
from fevet.io.entries import Entry, row_filter, without_dittos
from fevet.io.findings import Findings
from fevet.io.forms import form_of
from fevet.io.grouping import spelled
from fevet.io.judgements import membership
from fevet.io.limits import MAX_FORMS, check_count, check_limits, checked_word
from fevet.io.loans import loan_rows
from fevet.io.marks import CHECK, is_decided_draft, is_marked
from fevet.io.notes import Skip
from fevet.io.profiles import Profiles
from fevet.io.saving.staging import write_file
from fevet.io.source import Run, Source
from fevet.io.stamps import cell_stamp
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import dataset_file
from fevet.io.text import check_column, each, header_key, spelled_alike, tidy, tidy_id
from fevet.io.typed import typed_word
from fevet.io.wide.amending import amended
from fevet.io.wide.layout import layout
from fevet.io.words import WordReader, check_ipa_survived, is_missing
from fevet.options.reading import AUTO, BY_CONCEPT, Reading
from fevet.phonology.segmenting import is_vowel

ASK = "?"
#: This follows the stamp of a proto-form that was drafted with a linguist's decisions.
_DECIDED = ":decided"


def _is_asked(cell: str) -> bool:
    return (ASK in cell and tidy(cell).partition(" ")[0] == ASK) or is_marked(cell)


def _beheaded(cells: Sequence[tuple[int, str, str]]) -> list[str]:
    """The cells such as `? a t a`, if their `?` stands for a first consonant and marks nothing.

    A prediction has witnesses, and seldom starts with a vowel where none of them does.
    """
    marked = [
        (row, cell) for row, _, cell in cells if cell.startswith(f"{ASK} ") and cell[2:].strip()
    ]
    rows = {row for row, _ in marked}
    with_vowel = {row for row, _, cell in cells if row in rows and is_vowel(cell.lstrip()[:1])}
    starts = (is_vowel(cell.split()[1]) for _, cell in marked)
    lost = len(marked) > 1 and all(starts) and len(with_vowel) <= len(rows) / 2
    return [cell for _, cell in marked] if lost else []


class CognateTable(Source):
    """`?` asks for a cell, and `? t a m a` is an earlier prediction."""

    kind = "cognate table"
    word_a_row = False
    how_to_confirm = (
        "To confirm one, remove its leading ?. To have it predicted again, leave only the ?."
    )

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.path, self.notes = sheet, sheet.path, sheet.notes
        self.layout, self.stored = layout(sheet, reading), []
        columns = self.layout.languages
        self.other_columns = [
            i
            for i in range(len(sheet.header))
            if i != self.layout.concepts and i not in columns.values()
        ]
        self._concepts = self._read_concepts()
        #: The column that names the rows, unless they are only counted.
        self.id_column: int | None = None
        #: Each set's position among the rows.
        self.rows = {id_: row for row, id_ in enumerate(self._ids(reading))}
        ids, passes = list(self.rows), row_filter(reading, sheet)
        cells = [
            (row, language, cell)
            for row, own in enumerate(sheet.rows)
            if passes(row)
            for language, column in columns.items()
            if (cell := own[column])
        ]
        check_count(self.path, len(cells), MAX_FORMS, "forms")
        profiles = Profiles(reading.profiles, {name: name for name in columns})
        self.profiles = profiles.files
        if not any(ASK in profile.letters for profile in profiles.all):
            texts = [cell for _, _, cell in cells]
            check_ipa_survived(texts, lambda i: sheet.where(cells[i][0]), _beheaded(cells))
        asked = [item for item in cells if _is_asked(item[2])]
        self.entries = self._entries([c for c in cells if not _is_asked(c[2])], ids, profiles)
        sets = {row: CognateSet(id_, ()) for id_, row in self.rows.items() if passes(row)}
        reasons = self._reasons_to_skip(reading)
        for row, own in groupby(self.entries, key=lambda entry: entry.row):
            sets[row] = self._set(ids[row], list(own), reasons.get(row))
        requests = self._read_predictions(asked, ids, sets)
        corpus = Corpus(
            self.path.stem,
            tuple(columns),
            tuple(sets.values()),
            requests,
            spellings=spelled(self.entries),
        )
        self.corpus = check_limits(corpus, self.path)

    def _read_predictions(
        self, asked: Sequence[tuple[int, str, str]], ids: Sequence[str], sets: dict[int, CognateSet]
    ) -> tuple[Query, ...]:
        """Note the cells that hold predictions. Only fevet's own, and a bare ?, ask for a word."""
        stamps, requests, edited = self.sheet.values(self.sheet.column(CHECK)), [], {}
        decided = set()
        for row, language, cell in asked:
            text = tidy(cell).removeprefix(ASK)
            tokens = typed_word(text, (), str(self.path)) if is_marked(cell) else text.split()
            if not is_missing(text) and (word := checked_word(tokens, self.sheet.where(row))):
                self.stored.append((key := (ids[row], self._concepts[row], language), word))
                if self._stamp(language, cell) not in stamps[row]:
                    edited[key] = f"'{tidy(cell)}' in line {self.sheet.numbers[row]}"
                    continue
                if self._stamp(language, cell) + _DECIDED in stamps[row]:
                    decided.add(language)
            requests.append(Query(sets[row], language))
        if self.stored:
            cells = (f"{id_}/{language}" for (id_, _, language), _ in self.stored)
            self.notes.assumed.append(
                f"Cells that start with '? ' count as predicted, not attested: {listing(cells, 3)}."
            )
        self.edited, self.decided = edited, decided
        return tuple(requests)

    def _stamp(self, language: str, cell: str) -> str:
        column = self.layout.languages.get(language)
        return cell_stamp(language if column is None else self.sheet.name(column), cell)

    def _read_concepts(self) -> Sequence[str]:
        """An empty cell continues the concept above, as merged cells do, unless rows are sets."""
        column = self.layout.concepts
        cells = list(
            spelled_alike(
                without_dittos(each(tidy_id, self.sheet.values(column)), "concept", self.notes)
            )
        )
        check_column(cells, self.sheet.where)
        if column is not None and self.layout.sets is None:
            empty = [row for row, cell in enumerate(cells) if row and not cell]
            for row in empty:
                cells[row] = cells[row - 1]
            if empty:
                self.notes.assumed.append(
                    f"Rows without a concept continue the one above: {len(empty)}."
                )
        return cells

    def _ids(self, reading: Reading) -> list[str]:
        sheet, found = self.sheet, self.layout
        column = found.sets
        if reading.cognates not in (None, AUTO) and header_key(
            reading.cognates or ""
        ) != header_key(BY_CONCEPT):
            column = sheet.column(reading.cognates or "")
            if column is None and header_key(reading.cognates or "") not in ("COGID", "COGIDS"):
                raise FevetError(
                    f"--cognates: {self.path} has no column '{reading.cognates}'. Leave it out."
                )
        elif column is None and not reading.cognates:
            (self.notes.assumed if found.concepts is None else self.notes.warnings).append(
                "Each row is read as one cognate set. If its words only mean the same, "
                "use --cognates auto."
            )
        strict = column is not None and sheet.keys[column] == "COGID"
        for candidate in (column, found.label, found.concepts):
            if candidate is not None:
                ids = [tidy_id(cell) for cell in sheet.values(candidate)]
                check_column(ids, sheet.where)
                if strict:
                    self._check_ids(ids)
                if all(ids) and len(set(ids)) == len(ids):
                    self.id_column = candidate
                    return ids
        self.notes.assumed.append("No column tells all rows apart, so they are numbered from 1.")
        return [str(n) for n in range(1, len(sheet.rows) + 1)]

    def _check_ids(self, ids: Sequence[str]) -> None:
        first: dict[str, int] = {}
        for row, id_ in enumerate(ids):
            if not id_:
                raise FevetError(f"{self.sheet.where(row)} has no COGID. Give the row one.")
            if first.setdefault(id_, row) != row:
                raise FevetError(
                    f"{self.sheet.where(row)}: COGID {id_} is also on line "
                    f"{self.sheet.numbers[first[id_]]}. Give each row its own. If a row is one "
                    "word, name its columns DOCULECT and TOKENS."
                )

    def _entries(
        self, cells: Sequence[tuple[int, str, str]], ids: Sequence[str], profiles: Profiles
    ) -> list[Entry]:
        texts, languages = [cell for _, _, cell in cells], [language for _, language, _ in cells]
        reader = WordReader(texts, languages, lambda i: self.sheet.where(cells[i][0]), profiles)
        self.segmented = reader.segmented
        if not reader.segmented and not profiles.all:
            self.notes.assumed.append("There are no segments, so fevet segmented the words.")
        words = reader.read(self.notes)
        check_count(self.path, sum(map(len, words)), MAX_FORMS, "forms")
        entries = [
            Entry(
                f"{ids[row]}/{language}", language, self._concepts[row], own[0], row, cell, own[1:]
            )
            for (row, language, cell), own in zip(cells, words, strict=True)
            if own
        ]
        for entry in entries:
            entry.written = entry.written if entry.tokens else "-"
        if absent := [entry.id for entry in entries if not entry.tokens]:
            self.notes.assumed.append(
                f"'-' says that a language has no such word, and leaves no gap: "
                f"{listing(absent, 3)}. Empty a cell to have it predicted."
            )
        return entries

    def _reasons_to_skip(self, reading: Reading) -> dict[int, Skip]:
        """The rows that are marked as loans, or whose set is in doubt."""
        ids = self.sheet.values(self.layout.sets)
        doubts = (row for row, id_ in enumerate(ids) if membership(tidy(id_)).doubt)
        loans = loan_rows(self.sheet, reading)
        return dict.fromkeys(() if reading.doubtful else doubts, Skip.DOUBT) | dict.fromkeys(
            () if reading.loans else loans, Skip.LOAN
        )

    def _set(self, id_: str, entries: Sequence[Entry], reason_to_skip: Skip | None) -> CognateSet:
        if reason_to_skip:
            for entry in entries:
                self.notes.skip(reason_to_skip, entry.id)
            return CognateSet(id_, (), withheld=frozenset(entry.language for entry in entries))
        found = (
            form_of(entry, tokens, self.sheet, "" if entry.variants else entry.written)
            for entry in entries
            for tokens in (entry.tokens, *entry.variants)
        )
        forms = tuple(form for form in found if form)
        absent = frozenset(entry.language for entry in entries if not entry.tokens)
        return CognateSet(id_, forms, withheld=absent or NOBODY)

    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        sheet = self._with_predictions(run) if isinstance(run, Run) else amended(self, run)
        write_file(output, dataset_file(output, sheet, self.sheet, self.sheet.delimiter), force)

    def _with_predictions(self, run: Run) -> Sheet:
        run, old, columns = self.keeping_decided(run), self.sheet, dict(self.layout.languages)
        suffix = _DECIDED if is_decided_draft(run.method) else ""
        new = [language for language in run.targets if language not in columns]
        columns |= {language: i for i, language in enumerate(new, len(old.header))}
        header = old.header + new
        if (stamps := old.column(CHECK)) is None:
            stamps = len(header)
            header += [CHECK] if run.predictions else []
        rows = [[*row, *[""] * (len(header) - len(row))] for row in old.rows]

        def put(id_: str, language: str, cell: str) -> None:
            row = rows[self.rows[id_]]
            earlier = self._stamp(language, row[columns[language]])
            marks = {mark for mark in row[stamps].split() if not mark.startswith(earlier)}
            if cell != ASK:
                marks.add(self._stamp(language, cell) + suffix)
            row[columns[language]], row[stamps] = cell, " ".join(sorted(marks))

        # A cell without a stamp that fevet would write again has no edit to lose.
        again = {
            (p.cognateset_id, p.language): " ".join([ASK, *p.segments]) for p in run.predictions
        }
        same = {
            (id_, concept, language)
            for id_, concept, language in self.edited
            if again.get((id_, language)) == tidy(rows[self.rows[id_]][columns[language]])
        }
        self.name_edited(key for key in self.edited if key[2] in run.targets and key not in same)
        for key, _ in self.stored:
            if key[2] in run.targets and key not in self.edited:
                put(key[0], key[2], ASK)
        for p in run.predictions:
            id_ = p.cognateset_id
            if self.takes(p) or (id_, self._concepts[self.rows[id_]], p.language) in same:
                put(id_, p.language, again[id_, p.language])
        return replace(old, header=header, rows=list(map(tuple, rows)))

    def write_results(self, run: Run, output: Path, force: bool = False) -> None:
        """The shared task's layout: the predicted cells alone, unmarked."""
        languages = list(dict.fromkeys([*self.layout.languages, *run.targets]))
        cells: dict[str, dict[str, str]] = {}
        for p in run.predictions:
            cells.setdefault(p.cognateset_id, {})[p.language] = " ".join(p.plain)
        rows = [(id_, *(own.get(name, "") for name in languages)) for id_, own in cells.items()]
        sheet = Sheet(output, ["COGID", *languages], rows)
        write_file(output, dataset_file(output, sheet, self.sheet, "\t"), force)
