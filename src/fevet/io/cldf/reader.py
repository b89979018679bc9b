"""From the tables of a CLDF Wordlist to a corpus, noting how the dataset encodes cognates."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, counted
from fevet.io.cldf.slices import Slicing, apply_slices
from fevet.io.cldf.tables import RawTable
from fevet.io.entries import Entries, Entry, EntryColumns, row_filter
from fevet.io.grouping import group
from fevet.io.judgements import (
    BY_CONCEPT_NOTE,
    Judgement,
    Memberships,
    choose_source,
    column_judgements,
    column_pairs,
    is_partial,
    likely_columns,
)
from fevet.io.limits import check_limits
from fevet.io.loans import answer
from fevet.io.marks import ACCEPTED, ALIGNED_BY, DETECTION
from fevet.io.source import GapKey, StoredPrediction
from fevet.io.stamps import aligned_by_program, edited_rows
from fevet.io.text import each, tidy, tidy_id
from fevet.io.wordlists.columns import COGNATES
from fevet.options.reading import BY_CONCEPT, Reading
from fevet.phonology.notation import to_word

COGNATE_TABLE = "CognateTable"
#: The components in the order of `Tables`.
COMPONENTS = (
    *("FormTable", COGNATE_TABLE, "LanguageTable"),
    *("ParameterTable", "CognatesetTable", "BorrowingTable"),
)
_COGNATE_COLUMN = re.compile("|".join(["PARTIAL_?COG.*", ".*COGNATES?", *COGNATES]))
#: A row of the CognateTable by its position, its form and its set.
JudgementRow = tuple[int, Entry, str]


class Tables(NamedTuple):
    forms: RawTable
    cognates: RawTable | None = None
    languages: RawTable | None = None
    parameters: RawTable | None = None
    cognatesets: RawTable | None = None
    borrowings: RawTable | None = None


@dataclass
class Encoding:
    """Where a prediction's set must be written."""

    #: The FormTable column with set IDs. None if they are in the CognateTable, or are concepts.
    column: int | None = None
    in_table: bool = False
    slicing: Slicing | None = None
    #: Whether the column has an ID for each morpheme.
    partial: bool = False


def ids(table: RawTable, term: str = "id", name: str = "ID") -> list[str]:
    return [
        cell if cell.isalnum() else _tidied(cell)
        for cell in table.values(table.require(term, name))
    ]


def _tidied(cell: str) -> str:
    return cell if (text := tidy(cell)) == cell else text


class CldfReader:
    def __init__(self, name: str, tables: Tables, reading: Reading) -> None:
        self.tables, self.reading, self.notes = tables, reading, tables.forms.notes
        self.encoding, names = Encoding(), _names(tables.languages)
        self.table = Entries(tables.forms, self._columns(), reading, names)
        self.entries, self.predicted = self.table.attested, self.table.predicted
        self._by_id = {entry.id: entry for entry in self.entries}
        if borrowings := tables.borrowings:
            for id_ in ids(borrowings, "targetFormReference", "Target_Form_ID"):
                if id_ in self._by_id:
                    self._by_id[id_].loan = True
        self.judgements = self._judgements()
        corpus = group(name, self.table, self.judgements, reading)
        self.corpus: Corpus = check_limits(
            replace(
                corpus,
                languages=tuple(dict.fromkeys([*corpus.languages, *names])),
                language_names=names,
                glosses=_names(tables.parameters),
                reconstructed=dict.fromkeys(_flagged(tables.languages, "Is_Proto"), True),
            ),
            tables.forms.path,
        )

    def _columns(self) -> EntryColumns:
        forms = self.tables.forms
        language = forms.require("languageReference", "Language_ID")
        concept = forms.find("parameterReference", "Parameter_ID")
        separator = forms.separator(concept) or "\0"
        words = (forms.find("form", "Form"), forms.find("value", "Value"))
        return EntryColumns(
            ids(forms),
            each(tidy, forms.values(language)),
            forms.name(language),
            each(lambda cell: tidy(cell.split(separator)[0]), forms.values(concept)),
            forms.lists(forms.find("segments", "Segments")),
            [column for column in words if column is not None],
        )

    def _cognate_columns(self) -> list[int]:
        forms = self.tables.forms
        keys, declared = forms.keys, forms.find("cognatesetReference")
        found = [i for i, key in enumerate(keys) if i == declared or _COGNATE_COLUMN.fullmatch(key)]
        return sorted(
            found,
            key=lambda i: (i != declared and keys[i] != "COGNATESET_ID", "PARTIAL" not in keys[i]),
        )

    def set_ids(self, column: int) -> Sequence[str]:
        cells, separator = self.tables.forms.values(column), self.tables.forms.separator(column)
        between = " " if separator in (" ", "+", " + ") else ","
        return each(lambda cell: cell.replace(separator, between), cells) if separator else cells

    def _judgements(self) -> list[Judgement]:
        forms, table = self.tables.forms, self.tables.cognates
        links = self._links(table) if table else []
        sources: dict[str, Callable[[], Memberships]] = {}
        if table:
            sources[COGNATE_TABLE] = lambda: ((id_, entry) for _, entry, id_ in links)
        for column in self._cognate_columns():
            sources[forms.name(column)] = partial(column_pairs, self.entries, self.set_ids(column))
        names = {forms.name(i): i for i, key in enumerate(forms.keys) if key}
        noted = len(self.notes.assumed)
        chosen = choose_source(sources, list(names), self.reading, self.notes)
        if chosen is None:
            plain = [
                i for i in names.values() if not getattr(forms.declared.get(i), "propertyUrl", 0)
            ]
            others = {forms.name(i): forms.values(i) for i in plain}
            self.notes.likely_columns = likely_columns(self.entries, others)
            return []
        if chosen == COGNATE_TABLE and table:
            self.encoding.in_table = True
            if len(self.notes.assumed) > noted:  # There is a choice.
                self.notes.assumed.insert(0, "Cognate sets come from the CognateTable.")
            if self.reading.filters:
                passes = row_filter(self.reading, table, forms)
                links = [link for link in links if passes(link[0], link[1].row)]
            return self._with_own_forms(self._from_table(table, self._one_analysis(table, links)))
        passes = row_filter(self.reading, forms)
        entries = [entry for entry in self.entries if passes(entry.row)]
        if chosen == BY_CONCEPT:
            self.notes.assumed.append(BY_CONCEPT_NOTE)
            return [Judgement(entry, entry.concept, by_concept=True) for entry in entries]
        self.encoding.column = column = names[chosen]
        self.notes.assumed.insert(0, f"Cognate sets come from the column {chosen}.")
        cells, aligned = self.set_ids(column), forms.lists(forms.find("alignment", "Alignment"))
        self.encoding.partial = by_morpheme = is_partial(entries, cells, forms.keys[column])
        found = column_judgements(entries, cells, aligned, by_morpheme, self.notes)
        about = _provenance(forms, aligned)
        return self._with_own_forms([replace(j, **about(j.entry.row)) for j in found])

    def _links(self, table: RawTable) -> list[JudgementRow]:
        if not table.rows:
            return []
        links = []
        sets = each(tidy_id, table.values(table.require("cognatesetReference", "Cognateset_ID")))
        for row, id_ in enumerate(ids(table, "formReference", "Form_ID")):
            if entry := self._by_id.get(id_):
                links.append((row, entry, sets[row]))
            elif id_ not in self.predicted:
                raise FevetError(
                    f"{table.where(row)}: the form '{id_}' is not in "
                    f"{self.tables.forms.path.name}. Correct the ID or remove the row."
                )
        return links

    def _one_analysis(self, table: RawTable, links: list[JudgementRow]) -> list[JudgementRow]:
        """Where an expert and a program both judged the same forms, keep the expert."""
        methods = each(str.casefold, table.values(table.column(DETECTION)))
        expert = [link for link in links if "expert" in methods[link[0]]]
        judged = {entry for _, entry, _ in expert}
        accepted = [link for link in links if methods[link[0]].startswith(ACCEPTED)]
        rivals = (
            entry in judged for row, entry, _ in links if not methods[row].startswith(ACCEPTED)
        )
        if sum(rivals) > len(expert):
            self.notes.assumed.append(
                "Of several analyses the expert's is used; "
                "--filter Cognate_Detection_Method=VALUE chooses another."
            )
            return expert + accepted
        return links

    def _from_table(self, table: RawTable, links: list[JudgementRow]) -> list[Judgement]:
        forms = self.tables.forms
        aligned = table.lists(table.find("alignment", "Alignment"))
        of_forms = forms.lists(forms.find("alignment", "Alignment"))
        about = _provenance(table, aligned)
        judgements = [
            Judgement(entry, id_, aligned[row] or of_forms[entry.row], **about(row))
            for row, entry, id_ in links
        ]
        for column in (table.find("segmentSlice", "Segment_Slice"), table.column("Morpheme_Index")):
            cells = table.lists(column)
            if column is not None and any(cells := [cells[row].strip() for row, _, _ in links]):
                name = (
                    table.declared[column].header
                    if column in table.declared
                    else table.name(column)
                )
                self.encoding.slicing = apply_slices(judgements, cells, column, name, self.notes)
                break
        return judgements

    def _with_own_forms(self, judgements: list[Judgement]) -> list[Judgement]:
        """An etymological dictionary names each set's proto-form in the CognatesetTable."""
        table = self.tables.cognatesets
        if not table or (column := table.find("formReference", "Form_ID")) is None:
            return judgements
        judged = {(judgement.entry, judgement.set_id) for judgement in judgements}
        sets = {set_id for _, set_id in judged}
        separator = table.separator(column) or "\0"
        further = [
            Judgement(entry, id_)
            for id_, cell in zip(map(tidy_id, ids(table)), table.values(column), strict=True)
            for entry in map(self._by_id.get, map(tidy, cell.split(separator)))
            if entry and id_ in sets and (entry, id_) not in judged
        ]
        if further:
            self.notes.assumed.append(
                f"The CognatesetTable adds {counted(len(further), 'form')} to its sets."
            )
        return judgements + further

    def mirror_columns(self) -> list[int]:
        """FormTable columns that repeat the CognateTable's IDs, and so should for predictions."""
        if not self.encoding.in_table or not self.tables.cognates:
            return []
        links = self._links(self.tables.cognates)
        cells = {column: self.set_ids(column) for column in self._cognate_columns()}
        return [
            column
            for column, own in cells.items()
            if sum(id_ in own[entry.row].split() for _, entry, id_ in links) > 0.9 * len(links)
        ]

    @cached_property
    def edited(self) -> set[str]:
        """The IDs of the predictions that were edited, in the FormTable or the CognateTable."""
        table = self.tables.cognates
        links: dict[int, list[tuple[str, str]]] = defaultdict(list)
        if table and table.rows and self.predicted:
            for id_, row in zip(ids(table, "formReference", "Form_ID"), table.rows, strict=True):
                if id_ in self.predicted:
                    links[self.predicted[id_].row] += zip(table.keys, row, strict=True)
        rows = edited_rows(self.tables.forms, [e.row for e in self.predicted.values()], links)
        return {id_ for id_, entry in self.predicted.items() if entry.row in rows}

    def stored(self) -> list[StoredPrediction]:
        """The predictions that the dataset holds."""
        table, column = self.tables.cognates, self.encoding.column
        sets = {id_: entry.concept for id_, entry in self.predicted.items()}
        if column is not None and sets:
            cells = self.set_ids(column)
            sets = {id_: tidy_id(cells[entry.row]) for id_, entry in self.predicted.items()}
        elif self.encoding.in_table and table and sets:
            set_ids = map(tidy_id, ids(table, "cognatesetReference", "Cognateset_ID"))
            linked = defaultdict(list)
            for form, set_id in zip(ids(table, "formReference", "Form_ID"), set_ids, strict=True):
                linked[form].append(set_id)
            sets = {id_: " ".join(linked[id_]) for id_ in self.predicted}
        return [
            ((sets.get(id_, ""), entry.concept, entry.language), to_word(entry.tokens))
            for id_, entry in self.predicted.items()
        ]

    def edited_places(self) -> dict[GapKey, str]:
        stored = zip(self.stored(), self.predicted, strict=True)
        return {key: id_ for (key, _), id_ in stored if id_ in self.edited}


def _provenance(table: RawTable, alignments: Sequence[str]) -> Callable[[int], dict[str, Any]]:
    """For a row of a table with judgements: how sure its judgement is, and who made what."""
    doubts = table.flags(table.find("doubt", "Doubt"))
    aligned_by = table.values(table.column(ALIGNED_BY))
    methods = table.values(table.column(DETECTION))
    return lambda row: {
        "doubt": doubts[row],
        "by_program": aligned_by_program(aligned_by[row], alignments[row]),
        "method": methods[row],
    }


def _flagged(table: RawTable | None, name: str) -> list[str]:
    if table is None or not table.rows:
        return []
    cells = zip(ids(table), table.values(table.column(name)), strict=True)
    return [id_ for id_, cell in cells if answer(cell)]


def _names(table: RawTable | None) -> dict[str, str]:
    if table is None or not table.rows:
        return {}
    names = table.values(table.find("name", "Name"))
    return {id_: tidy(name) or id_ for id_, name in zip(ids(table), names, strict=True)}
