"""A wide table with words that were found."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from fevet.io.findings import Finding, Findings, joined_notes
from fevet.io.marks import CHECK, DRAFTED, draft_mark
from fevet.io.stamps import cell_stamp
from fevet.io.tables.sheet import Sheet
from fevet.io.text import is_number, tidy

if TYPE_CHECKING:
    from fevet.io.wide.table import CognateTable

#: A cell holds only words, so their sources and meanings go into this column.
NOTES = "Source_Notes"


def _note(finding: Finding) -> str:
    word = finding.form if finding.tokens else "has no such word"
    methods = joined_notes(*(link.method for link in finding.links))
    meaning, about = (
        finding.meaning,
        ", ".join(filter(None, (finding.source, finding.note, methods))),
    )
    return f"{finding.language} {word}" + (f" ‘{meaning}’" if meaning else "") + f" ({about})"


def _unused_ids(table: "CognateTable", concept: str) -> Iterator[str]:
    if table.id_column == table.layout.concepts:
        yield concept
        yield from (f"{concept} ({n})" for n in count(2))
    yield from map(str, count(max(map(int, filter(is_number, table.rows)), default=0) + 1))


def amended(table: "CognateTable", findings: Findings) -> Sheet:
    """A word that is in no set gets a row of its own."""
    old, languages, taken = table.sheet, dict(table.layout.languages), set(table.rows)
    header = list(old.header)

    def column_named(name: str, needed: bool) -> int:
        """The column's position. It is added if the table lacks it and needs it."""
        position = old.column(name)
        if position is None and needed:
            header.append(name)
        return len(header) - 1 if position is None else position

    notes = column_named(NOTES, bool(findings))
    drafts = column_named(DRAFTED, any(finding.drafted for finding in findings.items))
    for language in (f.language for f in findings.items if f.language not in languages):
        languages[language] = len(header)
        header.append(language)
    rows = [[*row, *[""] * (len(header) - len(row))] for row in old.rows]
    for id_, _, language in findings.replaced - table.edited.keys():
        row, column = rows[table.rows[id_]], languages[language]
        if (stamps := old.column(CHECK)) is not None:
            stamp = cell_stamp(old.name(column), row[column])
            row[stamps] = " ".join(mark for mark in row[stamps].split() if stamp not in mark)
        row[column] = ""
    # A cell holds either words or a prediction, so an edited one moves to the notes.
    for id_, _, language in findings.replaced & table.edited.keys():
        row, column = rows[table.rows[id_]], languages[language]
        row[notes] = " ; ".join(filter(None, (row[notes], f"{language} had {row[column]}")))
        row[column] = ""

    def new_row(concept: str) -> list[str]:
        taken.add(id_ := next(x for x in _unused_ids(table, concept) if x not in taken))
        cells = {old.column(name): value for name, value in findings.filters}
        cells |= {table.layout.concepts: concept, table.id_column: id_}
        rows.append([cells.get(column, "") for column in range(len(header))])
        return rows[-1]

    for finding in findings.items:
        sets = [finding.lacking] if finding.lacking else [link.cognates for link in finding.links]
        word = " ".join(finding.tokens) if table.segmented and finding.tokens else finding.form
        if finding.form.startswith("*") and not word.startswith("*"):  # It shows a proto-language.
            word = "*" + word
        for row in [rows[table.rows[s.id]] for s in sets] or [new_row(finding.concept)]:
            cells = {languages[finding.language]: word, notes: _note(finding)}
            if finding.drafted:
                cells[drafts] = draft_mark(finding.language)
            for column, text in cells.items():
                empty = tidy(row[column]) in ("", "?", "-")
                row[column] = text if empty else f"{row[column]} ; {text}"
    remarks = {len(rows) if i == len(old.rows) else i: own for i, own in old.remarks.items()}
    return replace(old, header=header, rows=list(map(tuple, rows)), remarks=remarks)
