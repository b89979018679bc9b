"""From the tables of a CLDF Wordlist to a corpus, noting how the dataset encodes cognates."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.formats.cldf.tables import RawTable
from fevet.formats.entries import (
    BY_CONCEPT,
    Entry,
    Judgement,
    Notes,
    choose_source,
    column_judgements,
    column_pairs,
    concept_judgements,
    ensure_segments,
    is_true,
    mark_loans,
    row_filter,
)
from fevet.formats.grouping import check_limits, group
from fevet.formats.source import METHOD, StoredPrediction
from fevet.formats.text import header_key, segments_in, tidy, tidy_id
from fevet.phonology.notation import morphemes, to_word
from fevet.reading import Reading

COGNATE_TABLE = "CognateTable"
#: The components in the order of `Tables`.
COMPONENTS = ("FormTable", COGNATE_TABLE, "LanguageTable", "ParameterTable")
_COGNATE_COLUMN = re.compile("COGNATESET_ID|PARTIAL_?COG.*|COGNACY|COGIDS?|.*COGNATES?")
_DETECTION = "COGNATE_DETECTION_METHOD"


class Tables(NamedTuple):
    forms: RawTable
    cognates: RawTable | None = None
    languages: RawTable | None = None
    parameters: RawTable | None = None


@dataclass
class Encoding:
    """Where a prediction's set must be written."""

    #: The FormTable column with set IDs. None if they are in the CognateTable, or are concepts.
    column: str | None = None
    in_table: bool = False
    #: The CognateTable column that selects a part of the word, and what it counts from.
    slice_column: str | None = None
    first_morpheme: int | None = None


class Reader:
    def __init__(self, name: str, tables: Tables, reading: Reading) -> None:
        self.tables, self.reading, self.notes = tables, reading, Notes()
        self.encoding = Encoding()
        self.predicted: dict[str, Entry] = {}
        self.entries = self._entries()
        judgements = self._judgements()
        corpus = group(name, self.entries, judgements, reading, self.notes)
        names = _names(tables.languages)
        self.corpus: Corpus = check_limits(
            replace(
                corpus,
                languages=tuple(dict.fromkeys([*corpus.languages, *names])),
                language_names=names,
                glosses=_names(tables.parameters),
            ),
            str(tables.forms.path),
        )

    def _entries(self) -> list[Entry]:
        forms = self.tables.forms
        id_key = forms.require("id", "ID")
        language = forms.require("languageReference", "Language_ID")
        concept = forms.key("parameterReference", "Parameter_ID")
        segments = forms.key("segments", "Segments")
        entries: dict[str, Entry] = {}
        for line, row in zip(forms.lines, forms.rows, strict=True):
            where, id_ = f"{forms.path}, line {line}", tidy(row[id_key])
            if not id_ or not tidy(row[language]):
                raise FevetError(f"{where} has no ID or no language. Fill it in.")
            if twin := entries.get(id_) or self.predicted.get(id_):
                raise FevetError(f"{where}: the ID {id_} is also at {twin.where}. Change one.")
            concepts = row[concept].split(forms.separators.get(concept, "\0")) if concept else [""]
            tokens = segments_in(" ".join(forms.items(row, segments)), where)
            entry = Entry(id_, tidy(row[language]), tidy(concepts[0]), tokens, where, row)
            if tidy(row.get(header_key(METHOD), "")):
                self.predicted[id_] = entry
                self.notes.skip("that were predicted earlier", id_)
            else:
                entries[id_] = entry
        found = list(entries.values())
        ensure_segments(found, forms.key("form", "Form"), self.notes)
        mark_loans(found)
        return found

    def _judgements(self) -> list[Judgement]:
        forms, table = self.tables.forms, self.tables.cognates
        declared = forms.key("cognatesetReference")
        columns = sorted(
            (key for key in forms.columns if key == declared or _COGNATE_COLUMN.fullmatch(key)),
            key=lambda key: (key not in (declared, "COGNATESET_ID"), "PARTIAL" not in key),
        )
        passes = row_filter(
            self.reading, [*forms.columns.values(), *(table.columns.values() if table else ())]
        )
        rows = self._cognate_rows(table) if table else []
        sources = (
            {COGNATE_TABLE: lambda: [(id_, e.language) for _, e, id_ in rows]} if table else {}
        )
        sources |= {forms.columns[key]: column_pairs(self.entries, key) for key in columns}
        chosen = choose_source(sources, list(forms.columns.values()), self.reading, self.notes)
        if chosen is None:
            return []
        if chosen == COGNATE_TABLE and table:
            self.encoding.in_table = True
            self.notes.assumed.insert(0, "Cognate sets come from the CognateTable.")
            rows = [row for row in rows if passes(row[0], row[1].cells)]
            return self._from_table(table, self._one_analysis(rows))
        entries = [entry for entry in self.entries if passes(entry.cells)]
        if chosen == BY_CONCEPT:
            return concept_judgements(entries, self.notes)
        self.encoding.column = header_key(chosen)
        self.notes.assumed.insert(0, f"Cognate sets come from the column {chosen}.")
        alignment = forms.key("alignment", "Alignment") or ""
        return column_judgements(entries, self.encoding.column, self.notes, alignment)

    def _cognate_rows(self, table: RawTable) -> list[tuple[dict[str, str], Entry, str]]:
        if not table.rows:
            return []
        form, id_ = (
            table.require("formReference", "Form_ID"),
            table.require("cognatesetReference", "Cognateset_ID"),
        )
        entries = {entry.id: entry for entry in self.entries}
        rows = []
        for line, row in zip(table.lines, table.rows, strict=True):
            if entry := entries.get(tidy(row[form])):
                rows.append((row, entry, tidy_id(row[id_])))
            elif tidy(row[form]) not in self.predicted:
                raise FevetError(
                    f"{table.path}, line {line}: the form '{row[form]}' is not in "
                    f"{self.tables.forms.path.name}. Correct the ID or remove the row."
                )
        return rows

    def _one_analysis(
        self, rows: list[tuple[dict[str, str], Entry, str]]
    ) -> list[tuple[dict[str, str], Entry, str]]:
        """Where an expert and a program both judged the same forms, keep the expert."""
        expert = [r for r in rows if "expert" in r[0].get(_DETECTION, "").casefold()]
        judged = {entry for _, entry, _ in expert}
        if sum(entry in judged for _, entry, _ in rows) > len(expert):
            self.notes.assumed.append(
                "Of several analyses the expert's is used; "
                "--filter Cognate_Detection_Method=VALUE chooses another."
            )
            return expert
        return rows

    def _from_table(
        self, table: RawTable, rows: list[tuple[dict[str, str], Entry, str]]
    ) -> list[Judgement]:
        alignment, doubt = table.key("alignment", "Alignment"), table.key("doubt", "Doubt")
        judgements = [
            Judgement(
                entry,
                id_,
                alignment=table.items(row, alignment),
                doubt=bool(doubt and is_true(row[doubt])),
            )
            for row, entry, id_ in rows
        ]
        for key in (table.key("segmentSlice", "Segment_Slice"), table.key("", "Morpheme_Index")):
            slices = [_positions(table.items(row, key)) for row, _, _ in rows]
            if key and any(positions != [] for positions in slices):
                return self._sliced(judgements, slices, key, table.columns[key])
        return judgements

    def _sliced(
        self, judgements: list[Judgement], slices: list[list[int] | None], key: str, name: str
    ) -> list[Judgement]:
        """Work out what the numbers count, and apply them."""
        pairs = [
            (j, at) for j, at in zip(judgements, slices, strict=True) if at != [] and j.entry.tokens
        ]
        first = 0 if any(at and 0 in at for _, at in pairs) else 1

        def as_morpheme(j: Judgement, at: list[int] | None) -> bool:
            return bool(at and len(at) == 1 and 0 <= at[0] - first < len(morphemes(j.entry.tokens)))

        def as_segments(j: Judgement, at: list[int] | None) -> bool:
            return bool(at and "SLICE" in key and min(at) >= 1 and max(at) <= len(j.entry.tokens))

        fits = next(
            (
                f
                for f in (as_morpheme, as_segments)
                if sum(f(*p) for p in pairs) >= 0.8 * len(pairs)
            ),
            None,
        )
        if fits is None:
            self.notes.warnings.append(
                f"{name} counts neither morphemes nor segments, so whole words are used."
            )
            return judgements
        self.encoding.slice_column = key
        self.encoding.first_morpheme = first if fits is as_morpheme else None
        unit = f"morphemes from {first}" if fits is as_morpheme else "segments from 1"
        self.notes.assumed.append(f"{name} counts {unit}.")
        for judgement, at in pairs:
            if not at or not fits(judgement, at):
                self.notes.skip(f"whose {name} points outside the word", judgement.entry.id)
                judgement.set_id = ""
            elif fits is as_morpheme:
                judgement.morpheme = at[0] - first
            else:
                judgement.segments = [position - 1 for position in at]
        return judgements

    def mirror_columns(self) -> list[str]:
        """FormTable columns that repeat the CognateTable's IDs, and so should for predictions."""
        table = self.tables.cognates
        if not self.encoding.in_table or not table:
            return []
        rows = self._cognate_rows(table)
        columns = [key for key in self.tables.forms.columns if _COGNATE_COLUMN.fullmatch(key)]
        same = Counter(
            key for _, entry, id_ in rows for key in columns if id_ in entry.cells[key].split()
        )
        return [key for key in columns if same[key] > 0.9 * len(rows)]

    def stored(self) -> list[StoredPrediction]:
        """The predictions that the dataset holds."""
        table, column = self.tables.cognates, self.encoding.column
        ids = {
            id_: tidy_id(entry.cells[column]) if column else entry.concept
            for id_, entry in self.predicted.items()
        }
        if self.encoding.in_table and table and ids:
            form, set_id = (
                table.require("formReference", "Form_ID"),
                table.require("cognatesetReference", "Cognateset_ID"),
            )
            ids = {row[form]: tidy_id(row[set_id]) for row in table.rows}
        return [
            ((ids.get(id_, ""), entry.concept, entry.language), to_word(entry.tokens))
            for id_, entry in self.predicted.items()
        ]


def _positions(items: Sequence[str]) -> list[int] | None:
    """The numbers that `1:3 5` stands for, or None if it is no such list."""
    positions: list[int] = []
    for item in items:
        match = re.fullmatch(r"(\d{1,4})(?::(\d{1,4}))?", tidy_id(item))
        if not match or int(match[2] or match[1]) < int(match[1]):
            return None
        positions += range(int(match[1]), int(match[2] or match[1]) + 1)
    return positions


def _names(table: RawTable | None) -> dict[str, str]:
    if table is None or not table.rows:
        return {}
    id_, name = table.require("id", "ID"), table.key("name", "Name")
    return {tidy(row[id_]): tidy(row[name] if name else "") or tidy(row[id_]) for row in table.rows}
