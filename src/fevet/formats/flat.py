"""Flat TSV tables for people and spreadsheets, and the table of predictions."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError
from fevet.formats.source import format_alternatives, format_probability
from fevet.formats.text import read_sheet, tidy

_FORMULA = ("=", "+", "-", "@")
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


def as_text(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula: an apostrophe marks it as text."""
    return f"'{cell}" if cell.lstrip("' ").startswith(_FORMULA) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell.lstrip("' ").startswith(_FORMULA) else cell


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(as_text(tidy(cell)) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()


def read_tsv(path: Path, required: Sequence[str]) -> list[tuple[str, Mapping[str, str]]] | None:
    """Each row's place and cells, or None if the file lacks one of the required columns."""
    sheet = read_sheet(path, lambda keys: all(name.upper() in keys for name in required))
    if sheet is None:
        return None
    keys = [tidy(cell).upper() for cell in sheet.header]
    return [
        (sheet.where(line), dict(zip(keys, map(from_text, map(tidy, line.cells)), strict=True)))
        for line in sheet.lines
        if line.cells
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
            method,
        )
        for p in predictions
    )
    return tsv(PREDICTION_COLUMNS, rows).encode()


def probability_in(cell: str, where: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise FevetError(f"{where}: '{cell}' is no probability. Give a number from 0 to 1.")
    return value
