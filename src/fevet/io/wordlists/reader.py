"""From the rows of a wordlist to a corpus."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise

from fevet.io.entries import Entries, Entry, EntryColumns, row_filter
from fevet.io.grouping import group
from fevet.io.judgements import (
    BY_CONCEPT_NOTE,
    Judgement,
    choose_source,
    column_judgements,
    column_pairs,
    is_partial,
    likely_columns,
)
from fevet.io.limits import check_limits
from fevet.io.loans import answer
from fevet.io.marks import ALIGNED_BY, DETECTION, METHOD, automatic_method
from fevet.io.source import StoredPrediction
from fevet.io.stamps import aligned_by_program, alignment_stamp, edited_rows, own_rows
from fevet.io.tables.sheet import Sheet
from fevet.io.text import check_no_dates, each, header_key, tidy_id
from fevet.io.wordlists import columns
from fevet.io.wordlists.numbers import with_originals
from fevet.options.reading import AUTO, BY_CONCEPT, Reading
from fevet.phonology.notation import GAP, to_word


def _unaligned(cell: str) -> str:
    return " ".join(token for token in cell.split() if token not in (GAP, "(", ")"))


class WordlistReader:
    """The columns that matter are known by their positions, or None where there is none."""

    def __init__(self, sheet: Sheet, reading: Reading) -> None:
        self.sheet, self.notes = sheet, sheet.notes
        self.id, self.alignment = sheet.column("ID"), sheet.column(columns.ALIGNMENT)
        self.language = sheet.column(*columns.LANGUAGE)
        self.concept, self.tokens = sheet.column(*columns.CONCEPT), sheet.column(*columns.TOKENS)
        self.cognates: int | None = None
        #: Each row's set IDs, and whether they are those of its morphemes.
        self.set_ids: Sequence[str] = ()
        self.partial = False
        self.table = Entries(sheet, self._columns(), reading, {})
        #: Each row's cell that says who aligned it.
        self.aligned_by = self._alignment_methods()
        self._judged: Sequence[Entry] = ()
        self._choose_sets(self.table.attested, reading)
        corpus = group(sheet.path.stem, self.table, self.judgements(), reading, True)
        self.corpus = check_limits(corpus, sheet.path)
        methods = sheet.values(sheet.column(DETECTION))
        self.automatic = "" if reading.cognates == AUTO else automatic_method(methods, self.notes)

    @cached_property
    def own_rows(self) -> set[int]:
        """The rows that fevet made: predictions, confirmed or not, and automatic judgements."""
        return {*own_rows(self.sheet), *(entry.row for entry in self.table.predicted.values())}

    @cached_property
    def edited(self) -> set[int]:
        """Those of fevet's rows that were edited since."""
        return edited_rows(self.sheet, sorted(self.own_rows))

    def _alignment_methods(self) -> Sequence[str]:
        """The column ALIGNMENT_METHOD, or for a file of fevet 0.2.0 the stamps that it lacks.

        That version added its column ALIGNMENT just before QUINTILES, and wrote no brackets.
        """
        sheet, column = self.sheet, self.sheet.column(ALIGNED_BY)
        if column is not None or (columns.ALIGNMENT, columns.QUINTILES) not in pairwise(sheet.keys):
            return sheet.values(column)
        alignments, methods = sheet.values(self.alignment), sheet.values(sheet.column(METHOD))
        written_by_old_version = any(method.startswith("fevet 0.2.") for method in methods)
        if not written_by_old_version or any("(" in cell for cell in alignments):
            return sheet.values(None)
        if any(GAP in cell.split() for cell in alignments):
            self.notes.warnings.append(
                "fevet 0.2.0 wrote this file, so its alignments count as fevet's. If you made or "
                f"corrected them, add an empty column {header_key(ALIGNED_BY)}."
            )
        return [alignment_stamp(cell) if cell else "" for cell in alignments]

    def is_aligned_by_linguist(self, row: int) -> bool:
        alignment = "" if self.alignment is None else self.sheet.rows[row][self.alignment]
        return bool(alignment) and not aligned_by_program(self.aligned_by[row], alignment)

    def _columns(self) -> EntryColumns:
        sheet = self.sheet
        forms = [column for name in columns.IPA if (column := sheet.column(name)) is not None]
        segments = sheet.values(self.tokens)
        if not any(segments) and self._aligned_throughout(forms):
            segments = each(_unaligned, sheet.values(self.alignment))
            self.notes.assumed.append("The sounds come from the column ALIGNMENT.")
        numbers = map(str, range(1, len(sheet.rows) + 1))
        return EntryColumns(
            list(numbers if self.id is None else map(tidy_id, sheet.values(self.id))),
            each(tidy_id, sheet.values(self.language)),
            sheet.name(self.language or 0),
            each(tidy_id, sheet.values(self.concept)),
            segments,
            forms,
        )

    def _aligned_throughout(self, forms: Sequence[int]) -> bool:
        """Whether every word has an alignment, which then shows its segments best."""
        if self.alignment is None:
            return False
        return all(row[self.alignment] or not any(row[i] for i in forms) for row in self.sheet.rows)

    def _choose_sets(self, entries: list[Entry], reading: Reading) -> None:
        sheet = self.sheet
        names = [sheet.name(i) for i, key in enumerate(sheet.keys) if key]
        sources = {
            key: partial(column_pairs, entries, sheet.values(sheet.column(key)))
            for key in columns.COGNATES
            if key in sheet.keys
        }
        chosen = choose_source(sources, names, reading, self.notes)
        if reading.filters:
            passes = row_filter(reading, sheet)
            entries = [entry for entry in entries if passes(entry.row)]
        if chosen is None:
            known = {"ID", *columns.LANGUAGE, *columns.CONCEPT, *columns.TOKENS, *columns.IPA}
            others = {
                sheet.name(i): sheet.values(i) for i, k in enumerate(sheet.keys) if k not in known
            }
            self.notes.likely_columns = likely_columns(entries, others)
            return
        self._judged = entries
        if header_key(chosen) == header_key(BY_CONCEPT):
            self.notes.assumed.append(BY_CONCEPT_NOTE)
            return
        key = header_key(chosen)
        self.cognates = sheet.column(key)
        self.notes.assumed.insert(0, f"Cognate sets come from the column {key}.")
        self.set_ids = sheet.values(self.cognates)
        check_no_dates(self.set_ids, sheet.where)
        self.partial = is_partial(entries, self.set_ids, key)
        if (originals := sheet.column(columns.original(key))) is not None:
            self.set_ids = with_originals(self.set_ids, sheet.values(originals), self.partial)

    def judgements(self) -> Iterator[Judgement]:
        """Made anew each time, as they would take as much room as the table."""
        sheet, entries = self.sheet, self._judged
        if self.cognates is None:
            yield from (Judgement(entry, entry.concept, by_concept=True) for entry in entries)
            return
        aligned, methods = sheet.values(self.alignment), self.aligned_by
        doubts = each(answer, sheet.values(sheet.column(*columns.DOUBT_COLUMNS)))
        for j in column_judgements(entries, self.set_ids, aligned, self.partial, self.notes):
            row = j.entry.row
            j.doubt = doubts[row] is not False
            j.by_program = aligned_by_program(methods[row], aligned[row])
            yield j

    def stored(self) -> list[StoredPrediction]:
        """The predictions that the wordlist holds."""
        return [
            (
                (
                    tidy_id(self.set_ids[entry.row]) if self.set_ids else entry.concept,
                    entry.concept,
                    entry.language,
                ),
                to_word(entry.tokens),
            )
            for entry in self.table.predicted.values()
        ]
