"""Flat TSV tables for people and spreadsheets, and the table of predictions."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError
from fevet.io.marks import method_of
from fevet.io.source import format_alternatives, format_probability
from fevet.io.tables.files import read_sheet
from fevet.io.tables.workbook import xlsx
from fevet.io.text import as_text, from_text, header_key, tidy

PREDICTION_COLUMNS = (
    "Cognateset_ID",
    "Language_ID",
    "Parameter_ID",
    "Segments",
    "Probability",
    "Alternatives",
    "Sound_Alternatives",
    "Warnings",
    "Prediction_Method",
)


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = "\t") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(as_text(tidy(cell)) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()


def table_for_people(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str]], encoding: str = "utf-8"
) -> bytes:
    """A table to fill in: a workbook or CSV if its name says so, and otherwise TSV."""
    if path.suffix.lower() == ".xlsx":
        return xlsx([header, *rows], to_fill_in=True)
    return tsv(header, rows, "," if path.suffix.lower() == ".csv" else "\t").encode(encoding)


def read_table(
    path: Path,
    required: Sequence[str] = (),
    worksheet: str | int | None = None,
    line_break: str = " ",
) -> list[tuple[str, Mapping[str, str]]] | None:
    """Each row's place and its cells by upper-case column name, from text or from a workbook.

    None if no header has the required columns. Without any, the header is found by its shape.
    """
    wanted = set(map(header_key, required))
    sheet = read_sheet(
        path, lambda keys: bool(wanted) and wanted <= set(keys), worksheet, not wanted
    )
    if sheet is None:
        return None
    for name in required:
        sheet.column(name)  # Refuses two of one name.

    def text(cell: str) -> str:
        return from_text(tidy(line_break.join(cell.strip().splitlines())))

    return [
        (sheet.where(i), dict(zip(sheet.keys, map(text, row), strict=True)))
        for i, row in enumerate(sheet.rows)
    ]


def prediction_table(predictions: Iterable[Prediction], method: str) -> bytes:
    rows = (
        (
            p.cognateset_id,
            p.language,
            p.concept,
            " ".join(p.segments),
            format_probability(p.probability),
            format_alternatives(p),
            " ".join(
                "|".join(f"{s}:{share:.2f}" for s, share in options)
                for options in p.sound_alternatives
            ),
            "; ".join(p.warnings),
            method_of(p, method),
        )
        for p in predictions
    )
    return tsv(PREDICTION_COLUMNS, rows).encode()


def probability_in(cell: str, where: str) -> float:
    try:
        value = float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise FevetError(f"{where}: '{cell}' is no probability. Give a number from 0 to 1.")
    return value
