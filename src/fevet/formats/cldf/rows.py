"""Predictions as CLDF rows, in the dataset's own encoding of cognates."""

import hashlib
import re
from dataclasses import dataclass, field

from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError
from fevet.formats.cldf.reader import Reader
from fevet.formats.cldf.tables import TERMS, RawTable
from fevet.formats.source import ALTERNATIVES, METHOD, PROBABILITY, Run, plain_form, starred
from fevet.formats.text import header_key, tidy

Row = dict[str, str]
_NOT_IN_IDS = re.compile(r"[^A-Za-z0-9_-]")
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


def check_language_id(language: str) -> None:
    if not language or _NOT_IN_IDS.search(language):
        raise FevetError(
            f"'{language}' cannot be a CLDF language ID. Use only A-Z, digits, _ and -, "
            f"as in '{_NOT_IN_IDS.sub('', language) or 'Proto'}'."
        )


def missing_columns(forms: RawTable) -> list[dict[str, str]]:
    """The descriptions of the FormTable columns that predictions need and the table lacks."""
    return [
        column
        for column in _FORM_COLUMNS
        if not forms.key(column.get("propertyUrl", "").removeprefix(TERMS), column["name"])
    ]


def provenance(run: Run) -> dict[str, object]:
    return {"dc:title": "fevet", "dc:description": run.method, **run.provenance}


@dataclass
class Changes:
    """What a run does to a dataset. Rows are by column key."""

    forms: list[Row] = field(default_factory=list)
    cognates: list[Row] = field(default_factory=list)
    languages: list[Row] = field(default_factory=list)
    #: The IDs of the earlier predictions that go.
    replaced: set[str] = field(default_factory=set)


def changes(reader: Reader, run: Run) -> Changes:
    tables, encoding = reader.tables, reader.encoding
    result = Changes(replaced={i for i, e in reader.predicted.items() if e.language in run.targets})
    attested = {entry.id: entry for entry in reader.entries}
    taken = {*attested, *reader.predicted} - result.replaced
    set_columns = [encoding.column] if encoding.column else reader.mirror_columns()
    for p in run.predictions:
        id_ = _stable_id(p, taken)
        row = _row(
            tables.forms,
            {
                ("id", "ID"): id_,
                ("languageReference", "Language_ID"): p.language,
                ("parameterReference", "Parameter_ID"): p.concept,
                ("form", "Form"): plain_form(p),
            },
        )
        segments = tables.forms.key("segments", "Segments") or "SEGMENTS"
        row[segments] = tables.forms.separators.get(segments, " ").join(p.segments)
        row[tables.forms.key("value", "Value") or "VALUE"] = starred(p)
        row |= dict.fromkeys(set_columns, p.cognateset_id)
        row |= {header_key(name): cell for name, cell in run.marks(p).items()}
        witness = next(f for f in p.query.cognates.forms if f.concept == p.concept)
        like = attested[witness.id].cells if witness.id in attested else {}
        result.forms.append(_completed(tables.forms, row, like, run))
        if encoding.in_table and tables.cognates:
            row = _row(
                tables.cognates,
                {
                    ("id", "ID"): f"{id_}-1",
                    ("formReference", "Form_ID"): id_,
                    ("cognatesetReference", "Cognateset_ID"): p.cognateset_id,
                    ("", "Form"): plain_form(p),
                    ("", "Cognate_Detection_Method"): "fevet prediction",
                },
            )
            if encoding.slice_column:
                first = encoding.first_morpheme
                row[encoding.slice_column] = f"1:{len(p.segments)}" if first is None else str(first)
            result.cognates.append(_completed(tables.cognates, row, {}, run))
    if table := tables.languages:
        known = {tidy(row[table.require("id", "ID")]) for row in table.rows}
        for language in dict.fromkeys(p.language for p in run.predictions):
            if language not in known:
                row = _row(table, {("id", "ID"): language, ("name", "Name"): language})
                result.languages.append(_completed(table, row, {}, run))
    return result


def _stable_id(prediction: Prediction, taken: set[str]) -> str:
    """An ID made of the language and the set alone, so the same in every run."""
    language, key = prediction.language, prediction.query.cognates.key
    id_ = f"fevet-{language}-{key}"
    while _NOT_IN_IDS.search(id_) or id_ in taken:
        id_ = f"{_NOT_IN_IDS.sub('_', id_)}-{hashlib.sha256(id_.encode()).hexdigest()[:6]}"
    taken.add(id_)
    return id_


def _row(table: RawTable, values: dict[tuple[str, str], str]) -> Row:
    return {key: value for column, value in values.items() if (key := table.key(*column))}


def _completed(table: RawTable, row: Row, like: Row, run: Run) -> Row:
    """Fill what else the table requires: references as a witness has them, text with the method."""
    for key in table.required - row.keys():
        row[key] = like.get(key, "") if key in table.references else run.method
    return row
