"""Words that were found, as CLDF rows in the dataset's own encoding of cognates."""

import re
from collections.abc import Sequence
from itertools import count

from fevet.errors import FevetError
from fevet.io.alignments import Alignments
from fevet.io.cldf.metadata import TERMS
from fevet.io.cldf.new_rows import NewCells, NewRows
from fevet.io.cldf.reader import CldfReader, ids
from fevet.io.cldf.rows import ALIGNMENT, Changes, ColumnSpec, alignment_cells, lacking, term_of
from fevet.io.cldf.tables import RawTable
from fevet.io.findings import (
    Finding,
    Findings,
    Link,
    as_cells,
    joined_notes,
    parts_of,
    place_of,
    spans_of,
)
from fevet.io.judgements import morpheme_ids
from fevet.io.marks import (
    ACCEPTED,
    ACTUAL_MEANING,
    ALIGNED_BY,
    DETECTION,
    DRAFTED,
    LACKS,
    draft_mark,
)
from fevet.io.text import is_number, tidy_id
from fevet.io.typed import joined

_SOURCE, _COMMENT = ("source", "Source"), ("comment", "Comment")
#: Each is added once a row has something to put there.
_FORM_COLUMNS: list[ColumnSpec] = [
    {"name": "Source", "propertyUrl": TERMS + "source", "datatype": "string", "separator": ";"},
    {"name": "Comment", "propertyUrl": TERMS + "comment", "datatype": "string"},
    {
        "name": ACTUAL_MEANING,
        "datatype": "string",
        "dc:description": "The meaning as the speaker or the dictionary gave it.",
    },
    {
        "name": LACKS,
        "datatype": "string",
        "dc:description": "If filled, the row is no word: the language has none in this set.",
    },
    {
        "name": DRAFTED,
        "datatype": "string",
        "dc:description": "If filled, fevet drafted this proto-form, and a linguist accepted it.",
    },
]
#: These say who made a judgement, in whichever table has the judgements.
_JUDGEMENT_COLUMNS: list[ColumnSpec] = [
    {"name": DETECTION, "datatype": "string"},
    {"name": ALIGNED_BY, "datatype": "string"},
    {"name": "Doubt", "datatype": "boolean"},
]


def _about(finding: Finding) -> NewCells:
    set_id = finding.lacking.id if finding.lacking else ""
    drafted = draft_mark(finding.language) if finding.drafted else ""
    cells = (finding.source, finding.note, finding.meaning, set_id, drafted)
    return {
        term_of(column): cell for column, cell in zip(_FORM_COLUMNS, cells, strict=True) if cell
    }


def _how_judged(links: Sequence[Link]) -> NewCells:
    cells: NewCells = {("", DETECTION): joined_notes(*(link.method for link in links))}
    if any(link.doubtful or link.confirms for link in links):
        cells["", "Doubt"] = any(link.doubtful for link in links)
    return cells


def _entry(key: str, title: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.:-]+(\[[^\[\];]+\])?", key):
        raise FevetError(
            f"'{key}' cannot be a key in a CLDF bibliography. Give --source one such as Smith2026."
        )
    title = re.sub(r"[{}@\\]", "", title)
    return f"@misc{{{key.partition('[')[0]},\n    title = {{{title}}}\n}}\n"


class Amendment:
    def __init__(self, reader: CldfReader, findings: Findings) -> None:
        self._reader, self._findings, tables = reader, findings, reader.tables
        self._alignments = Alignments(reader.corpus, reader.judgements)
        stored = zip(reader.stored(), reader.predicted, strict=True)
        replaced = {id_ for (key, _), id_ in stored if key in findings.replaced} - reader.edited
        self._new = Changes(replaced=replaced | {entry.id for entry in findings.retracted})
        self._made: list[NewRows] = []
        used = {term for finding in findings.items if not finding.entry for term in _about(finding)}
        used |= {_COMMENT for finding in findings.items if finding.note}
        columns = [column for column in _FORM_COLUMNS if term_of(column) in used]
        column = reader.encoding.column
        if column is not None:
            columns += self._judgement_columns(tables.forms)
        self._forms = self._rows(tables.forms, columns)
        self._set_columns = reader.mirror_columns() if column is None else [column]
        self._cells = () if column is None else reader.set_ids(column)
        self._aligned = tables.forms.lists(tables.forms.find(*ALIGNMENT))
        self._has_alignments = any(self._aligned)
        numbers = (
            int(id_) for cell in set(self._cells) for id_ in morpheme_ids(cell) if is_number(id_)
        )
        self._unused = map(str, count(max(numbers, default=0) + 1))
        self._witnesses = {entry.id: entry.row for entry in reader.entries}

    def _judgement_columns(self, table: RawTable) -> list[ColumnSpec]:
        """Those that the new judgements will fill in this table."""
        links = [link for finding in self._findings.items for link in finding.links]
        needed = {
            DETECTION: bool(links),
            ALIGNED_BY: bool(links) and any(table.values(table.find(*ALIGNMENT))),
            "Doubt": any(link.doubtful for link in links),
        }
        return [column for column in _JUDGEMENT_COLUMNS if needed[column["name"]]]

    def _rows(self, table: RawTable, columns: Sequence[ColumnSpec] = ()) -> NewRows:
        self._new.columns[table.url] = added = lacking(table, columns)
        self._made.append(NewRows(table, ACCEPTED, added=list(map(term_of, added))))
        return self._made[-1]

    def _filtered(self, table: RawTable) -> dict[int, str]:
        """The cells without which `--filter` would hide a new row."""
        columns = ((table.column(name), value) for name, value in self._findings.filters)
        return {column: value for column, value in columns if column is not None}

    def _concepts(self) -> dict[str, str]:
        """The IDs of the concepts that the ParameterTable gains, by name."""
        table, added = self._reader.tables.parameters, dict[str, str]()
        if table:
            rows, known = self._rows(table), set(ids(table))
            concepts = (finding.concept for finding in self._findings.items if not finding.entry)
            for name in dict.fromkeys(concepts):
                if name not in known:
                    added[name] = rows.new_id(
                        re.sub(r"\W+", "_", name).strip("_")[:40] or "concept"
                    )
                    cells: NewCells = {("id", "ID"): added[name], ("name", "Name"): name}
                    self._new.parameters.append(rows.row(cells))
        return added

    def _in_columns(self, finding: Finding) -> dict[int, str]:
        """The FormTable's cells that judge a word. A morpheme in no set gets one of its own."""
        reader, table, entry = self._reader, self._reader.tables.forms, finding.entry
        column = reader.encoding.column
        if not finding.links or (entry and column is None):
            return {}
        if column is None:
            whole = len(parts_of(finding.tokens)) == 1 or not reader.encoding.slicing
            repeating = self._set_columns if whole and not finding.doubtful else ()
            return dict.fromkeys(repeating, finding.links[0].cognates.id)
        old = (self._cells[entry.row], self._aligned[entry.row]) if entry else ()
        set_ids, aligned = as_cells(
            finding, *old or ("", ""), reader.encoding.partial, self._alignments
        )
        cells = {
            column: (table.separator(column) or " ").join(
                id_ or next(self._unused) for id_ in set_ids
            )
        }
        if self._has_alignments:
            cells |= self._forms.by_position(alignment_cells(aligned.split()))
        return cells | self._forms.by_position(_how_judged(finding.links))

    def _amend_form(self, finding: Finding, row: int) -> None:
        table, cells = self._reader.tables.forms, self._in_columns(finding)
        if finding.note:
            note = joined_notes(table.values(table.find(*_COMMENT))[row], finding.note)
            cells |= self._forms.by_position({_COMMENT: note})
        self._new.edited.setdefault(table.url, {})[row] = cells

    def _confirm(self, rows: NewRows, table: RawTable, form_id: str, link: Link) -> None:
        """Take the doubt from a row of the CognateTable."""
        forms = ids(table, "formReference", "Form_ID")
        sets = map(tidy_id, ids(table, "cognatesetReference", "Cognateset_ID"))
        row = list(zip(forms, sets, strict=True)).index((form_id, link.cognates.id))
        self._new.edited.setdefault(table.url, {})[row] = rows.by_position(_how_judged([link]))

    def _add_form(self, finding: Finding, concept: str) -> str:
        reader, table = self._reader, self._reader.tables.forms
        id_ = self._forms.new_id(f"{finding.language}-{concept}{'' if finding.tokens else '-none'}")
        cells: NewCells = {
            ("id", "ID"): id_,
            ("languageReference", "Language_ID"): finding.language,
            ("parameterReference", "Parameter_ID"): concept,
            ("form", "Form"): finding.form,
            ("value", "Value"): finding.value or finding.form,
            **_about(finding),
        }
        # One row with segments would make the others count as lacking theirs.
        if not reader.table.made_segments:
            cells["segments", "Segments"] = finding.tokens or [finding.form]
        elif "+" in finding.tokens:
            cells["form", "Form"] = joined(finding.tokens)
        sets = [link.cognates for link in finding.links]
        like = self._witnesses[sets[0].forms[0].id] if sets else 0
        also = self._filtered(table) | self._in_columns(finding)
        self._new.forms.append(self._forms.row(cells, also, like))
        return id_

    def _add_link(self, rows: NewRows, finding: Finding, form_id: str, link: Link) -> None:
        table, slicing = self._reader.tables.cognates, self._reader.encoding.slicing
        part, also = list(finding.tokens), self._filtered(table) if table else {}
        if slicing and slicing.first_morpheme is not None:
            place = place_of(link.span, parts := parts_of(finding.tokens))
            part, also[slicing.column] = parts[place], str(slicing.first_morpheme + place)
        elif slicing:
            spans = enumerate(spans_of([[token] for token in part]))
            inside = [i for i, (a, b) in spans if link.span[0] <= a < b <= link.span[1]]
            part = part[inside[0] : inside[-1] + 1]
            also[slicing.column] = f"{inside[0] + 1}:{inside[-1] + 1}"
        cells: NewCells = {
            ("id", "ID"): rows.new_id(f"{form_id}-{link.cognates.id}"),
            ("formReference", "Form_ID"): form_id,
            ("cognatesetReference", "Cognateset_ID"): link.cognates.id,
            **alignment_cells(self._alignments.row(link.cognates, finding.language, part)),
            **_how_judged([link]),
            _SOURCE: finding.source,
            ("", "Form"): finding.form,
        }
        if table and table.column(DETECTION) in also:  # --filter would hide any other method.
            del cells["", DETECTION]
        self._new.cognates.append(rows.row(cells, also, like=0))

    def changes(self) -> Changes:
        reader, new, concepts = self._reader, self._new, self._concepts()
        table = reader.tables.cognates if reader.encoding.in_table else None
        linked = any(finding.links for finding in self._findings.items)
        links = self._rows(table, self._judgement_columns(table)) if table and linked else None
        for finding in self._findings.items:
            if entry := finding.entry:
                form_id = entry.id
                self._amend_form(finding, entry.row)
            else:
                form_id = self._add_form(finding, concepts.get(finding.concept, finding.concept))
            for link in finding.links:
                if links and table and link.confirms:
                    self._confirm(links, table, form_id, link)
                elif links:
                    self._add_link(links, finding, form_id, link)
        new.references = {
            key.partition("[")[0]: _entry(key, title)
            for key, title in self._findings.sources.items()
        }
        new.cite(*self._made)
        new.add_languages(
            reader.tables.languages,
            (finding.language for finding in self._findings.items),
            ACCEPTED,
        )
        new.provenance = {"dc:title": "fevet", **self._findings.provenance}
        return new
