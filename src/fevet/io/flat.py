"""Reading the tables that fevet wrote, and that people may have filled in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.tables.files import read_sheets
from fevet.io.text import from_text, header_key, tidy

PREDICTION_COLUMNS = (
    *("Cognateset_ID", "Language_ID", "Parameter_ID", "Segments", "Probability"),
    *("Alternatives", "Sound_Alternatives", "Warnings", "Prediction_Method"),
)


#: What the table of a reconstruction has after those.
DRAFT_COLUMNS = ("Patterns", "Columns", "Gloss", "Witnesses", "Accept")


def read_table(
    path: Path, required: Sequence[str], line_break: str = " "
) -> list[tuple[str, Mapping[str, str]]] | None:
    """Each row's place and its cells by upper-case column name, from text or from a workbook.

    Every tab that has the required columns is read. None if no header has them.
    """
    wanted = set(map(header_key, required))
    sheets = list(read_sheets(path, wanted.issubset))
    for sheet in sheets:
        for name in required:
            sheet.column(name)  # Refuses two of one name.

    def text(cell: str) -> str:
        return from_text(tidy(line_break.join(cell.strip().splitlines())))

    rows: list[tuple[str, Mapping[str, str]]] = [
        (sheet.where(i), dict(zip(sheet.keys, map(text, row), strict=True)))
        for sheet in sheets
        for i, row in enumerate(sheet.rows)
    ]
    return rows if sheets else None


def probability_in(cell: str, where: str) -> float:
    try:
        value = float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise FevetError(f"{where}: '{cell}' is no probability. Give a number from 0 to 1.")
    return value
