"""Predictions as CLDF rows, in the dataset's own encoding of cognates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from fevet.comparison.written import Line
from fevet.corpus.predictions import Prediction
from fevet.io.alignments import Alignments
from fevet.io.cldf.metadata import TERMS
from fevet.io.cldf.new_rows import BIBTEX, SOURCE, NewCells, NewRows
from fevet.io.cldf.reader import CldfReader, ids
from fevet.io.cldf.slices import Slicing
from fevet.io.cldf.tables import RawTable
from fevet.io.marks import (
    ALIGNED_BY,
    ALTERNATIVES,
    CHECK,
    DETECTION,
    METHOD,
    PROBABILITY,
    marked,
    plain_form,
)
from fevet.io.source import Run
from fevet.io.stamps import alignment_stamp, stamped
from fevet.io.tables.sheet import Row
from fevet.io.text import header_key
from fevet.phonology.notation import joined_morphemes

#: A column's description in the metadata.
ColumnSpec = dict[str, str]
ALIGNMENT = ("alignment", "Alignment")
_FORM_COLUMNS: list[ColumnSpec] = [
    {"name": "Value", "propertyUrl": TERMS + "value", "datatype": "string"},
    {"name": "Segments", "propertyUrl": TERMS + "segments", "datatype": "string", "separator": " "},
    {
        "name": METHOD,
        "datatype": "string",
        "dc:description": "If filled, the form is not attested: this program predicted it.",
    },
    {
        "name": PROBABILITY,
        "datatype": "decimal",
        "dc:description": "The probability that the whole predicted word is right.",
    },
    {
        "name": ALTERNATIVES,
        "datatype": "string",
        "dc:description": "Other possible words with their probabilities, separated by |.",
    },
    {
        "name": CHECK,
        "datatype": "string",
        "dc:description": "A hash of the predicted row, by which fevet sees that it was edited.",
    },
]


def term_of(column: ColumnSpec) -> tuple[str, str]:
    return column.get("propertyUrl", "").removeprefix(TERMS), column["name"]


def alignment_cells(alignment: Sequence[str]) -> NewCells:
    """An alignment that fevet made, and the stamp that says so."""
    stamp = alignment_stamp(" ".join(alignment)) if alignment else ""
    return {ALIGNMENT: alignment, ("", ALIGNED_BY): stamp}


def lacking(table: RawTable, columns: Sequence[ColumnSpec]) -> list[ColumnSpec]:
    return [column for column in columns if table.find(*term_of(column)) is None]


@dataclass
class Changes:
    """What a run does to a dataset."""

    #: The descriptions of the columns that a table gains at its end, by the table's URL.
    columns: dict[str, list[ColumnSpec]] = field(default_factory=dict)
    forms: list[Row] = field(default_factory=list)
    cognates: list[Row] = field(default_factory=list)
    languages: list[Row] = field(default_factory=list)
    parameters: list[Row] = field(default_factory=list)
    #: New cells in old rows, by the table's URL, the row and the column.
    edited: dict[str, dict[int, dict[int, str]]] = field(default_factory=dict)
    #: The IDs of the earlier predictions that go.
    replaced: set[str] = field(default_factory=set)
    #: The BibTeX entries that the new rows cite, by key.
    references: dict[str, str] = field(default_factory=dict)
    provenance: dict[str, object] = field(default_factory=dict)

    def cite(self, *tables: NewRows | None) -> None:
        """Add the source that these have named where the schema demands one."""
        if any(rows and rows.cites for rows in tables):
            self.references[SOURCE] = BIBTEX

    def add_languages(self, table: RawTable | None, used: Iterable[str], method: str) -> None:
        """Give the LanguageTable, if there is one, a row for each that it lacks."""
        if table:
            known, rows = set(ids(table)), NewRows(table, method)
            new = (id_ for id_ in dict.fromkeys(used) if id_ not in known)
            self.languages += (rows.row({("id", "ID"): id_, ("name", "Name"): id_}) for id_ in new)
            self.cite(rows)


def changes(reader: CldfReader, run: Run) -> Changes:
    tables, encoding = reader.tables, reader.encoding
    earlier = {id_ for id_, entry in reader.predicted.items() if entry.language in run.targets}
    result = Changes(replaced=earlier - reader.edited)
    result.provenance = {"dc:title": "fevet", "dc:description": run.method, **run.provenance}
    result.columns[tables.forms.url] = added = lacking(tables.forms, _FORM_COLUMNS)
    forms = NewRows(tables.forms, run.method, result.replaced, list(map(term_of, added)))
    links = None
    if (table := tables.cognates) and encoding.in_table:
        pairs = zip(
            ids(table, "formReference", "Form_ID"),
            table.values(table.find("id", "ID")),
            strict=True,
        )
        links = NewRows(table, run.method, {id_ for form, id_ in pairs if form in result.replaced})
    rows = {entry.id: entry.row for entry in reader.entries}
    set_columns = reader.mirror_columns() if encoding.column is None else [encoding.column]
    parts = (part for prediction in run.predictions for part in prediction.parts)
    words = [(part.query.cognates, Line(part.language, part.segments)) for part in parts]
    alignments = iter(Alignments(reader.corpus, reader.judgements).rows(words))
    keys = [*tables.forms.keys, *(header_key(column["name"]) for column in added)]
    for prediction in run.predictions:
        cognates = prediction.query.cognates
        id_ = forms.new_id(f"fevet-{prediction.language}-{prediction.meaning or cognates.key}")
        aligned = list(islice(alignments, len(prediction.parts)))
        whole = (row or part.segments for row, part in zip(aligned, prediction.parts, strict=True))
        cells = _form(prediction, id_, run) | alignment_cells(
            joined_morphemes(whole) if any(aligned) else []
        )
        same_concept = (form.id for form in cognates.forms if form.concept == prediction.concept)
        witness = next(same_concept, "")
        sets = {
            column: forms.joined(column, [part.cognateset_id for part in prediction.parts])
            for column in set_columns
            if len(prediction.parts) == 1 or encoding.partial
        }
        row, linked = forms.row(cells, sets, like=rows.get(witness)), list[tuple[str, str]]()
        for link in _links(prediction, id_, aligned, links, encoding.slicing) if links else ():
            result.cognates.append(link)
            linked += zip(table.keys if table else (), link, strict=True)
        result.forms.append(stamped(keys, row, linked))
    result.cite(forms, links)
    result.add_languages(
        tables.languages, (prediction.language for prediction in run.predictions), run.method
    )
    return result


def _links(
    prediction: Prediction,
    id_: str,
    aligned: Sequence[Sequence[str]],
    rows: NewRows,
    slicing: Slicing | None,
) -> Iterator[Row]:
    """A row of the CognateTable for each set that the word is in."""
    slices = slicing.cells([len(part.segments) for part in prediction.parts]) if slicing else []
    for i, part in enumerate(prediction.parts):
        cells: NewCells = {
            ("id", "ID"): rows.new_id(f"{id_}-{i + 1}"),
            ("formReference", "Form_ID"): id_,
            ("cognatesetReference", "Cognateset_ID"): part.cognateset_id,
            **alignment_cells(aligned[i]),
            ("", "Form"): plain_form(prediction),
            ("", DETECTION): "fevet prediction",
        }
        yield rows.row(cells, {slicing.column: slices[i]} if slicing else {}, like=0)


def _form(prediction: Prediction, id_: str, run: Run) -> NewCells:
    return {
        ("id", "ID"): id_,
        ("languageReference", "Language_ID"): prediction.language,
        ("parameterReference", "Parameter_ID"): prediction.concept,
        ("form", "Form"): plain_form(prediction),
        ("segments", "Segments"): prediction.segments,
        ("value", "Value"): marked(prediction),
        **{("", name): cell for name, cell in run.marks(prediction).items()},
    }
