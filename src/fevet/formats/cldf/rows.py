"""Predictions as CLDF rows, in the dataset's own encoding of cognates."""

from dataclasses import dataclass, field

from fevet.corpus.predictions import Prediction
from fevet.formats.alignments import Alignments
from fevet.formats.cldf.metadata import TERMS
from fevet.formats.cldf.new_rows import Cells, NewRows
from fevet.formats.cldf.reader import Reader, ids
from fevet.formats.cldf.tables import RawTable
from fevet.formats.marks import ALTERNATIVES, DETECTION, METHOD, PROBABILITY, marked, plain_form
from fevet.formats.sheets.sheet import Row
from fevet.formats.source import Run

_FORM_COLUMNS: list[dict[str, str]] = [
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
]


def _term(column: dict[str, str]) -> tuple[str, str]:
    return column.get("propertyUrl", "").removeprefix(TERMS), column["name"]


def missing_columns(forms: RawTable) -> list[dict[str, str]]:
    """The descriptions of the FormTable columns that predictions need and the table lacks."""
    return [column for column in _FORM_COLUMNS if forms.find(*_term(column)) is None]


def provenance(run: Run) -> dict[str, object]:
    return {"dc:title": "fevet", "dc:description": run.method, **run.provenance}


@dataclass
class Changes:
    """What a run does to a dataset. The forms have the `missing_columns` at their end."""

    forms: list[Row] = field(default_factory=list)
    cognates: list[Row] = field(default_factory=list)
    languages: list[Row] = field(default_factory=list)
    #: The IDs of the earlier predictions that go.
    replaced: set[str] = field(default_factory=set)
    #: Whether a row had to name a source, which is then `new_rows.SOURCE`.
    cites: bool = False


def changes(reader: Reader, run: Run) -> Changes:
    tables, encoding = reader.tables, reader.encoding
    result = Changes(replaced={i for i, e in reader.predicted.items() if e.language in run.targets})
    added = [_term(column) for column in missing_columns(tables.forms)]
    forms = NewRows(tables.forms, run.method, result.replaced, added)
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
    alignments = Alignments(reader.corpus, reader.judgements)
    for p in run.predictions:
        id_, aligned = forms.new_id(f"fevet-{p.language}-{p.query.cognates.key}"), alignments.of(p)
        cells = _form(p, id_, run) | {("alignment", "Alignment"): aligned}
        witness = next((f.id for f in p.query.cognates.forms if f.concept == p.concept), "")
        sets = dict.fromkeys(set_columns, p.cognateset_id)
        result.forms.append(forms.row(cells, sets, like=rows.get(witness)))
        if links:
            cells = {
                ("id", "ID"): links.new_id(f"{id_}-1"),
                ("formReference", "Form_ID"): id_,
                ("cognatesetReference", "Cognateset_ID"): p.cognateset_id,
                ("alignment", "Alignment"): aligned,
                ("", "Form"): plain_form(p),
                ("", DETECTION): "fevet prediction",
            }
            slicing = encoding.slicing
            part = {slicing.column: slicing.whole(len(p.segments))} if slicing else {}
            result.cognates.append(links.row(cells, part, like=0))
    result.cites = forms.cites or bool(links and links.cites)
    if table := tables.languages:
        known, languages = set(ids(table)), NewRows(table, run.method)
        for language in dict.fromkeys(p.language for p in run.predictions):
            if language not in known:
                cells = {("id", "ID"): language, ("name", "Name"): language}
                result.languages.append(languages.row(cells))
        result.cites |= languages.cites
    return result


def _form(p: Prediction, id_: str, run: Run) -> Cells:
    return {
        ("id", "ID"): id_,
        ("languageReference", "Language_ID"): p.language,
        ("parameterReference", "Parameter_ID"): p.concept,
        ("form", "Form"): plain_form(p),
        ("segments", "Segments"): p.segments,
        ("value", "Value"): marked(p),
        **{("", name): cell for name, cell in run.marks(p).items()},
    }
