"""An evaluation as a folder of tables and plots."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fevet.evaluation.error_analysis import ErrorAnalysis
from fevet.evaluation.outcomes import bands
from fevet.io.flat import from_text
from fevet.io.saving.staging import staged
from fevet.report.tables import Table

_STYLES = {"txt": "simple", "tsv": "tsv", "tex": "latex_booktabs"}


def figures(errors: ErrorAnalysis, plot_format: str) -> dict[str, bytes]:
    """The plots by name."""
    from fevet.report import plots

    found = {}
    if own := bands(errors.outcomes):
        found["reliability"] = plots.reliability(
            [b.words for b in own], [b.claimed for b in own], [b.right for b in own]
        )
    found["feature-heatmap"] = plots.heatmap(errors.co_occurrence())
    return {name: plots.as_bytes(figure, plot_format) for name, figure in found.items()}


def earlier_export(folder: Path) -> list[Path]:
    """In a folder of 0.1.0: the tables whose three forms still agree, and the plots."""
    found: list[Path] = []
    for path in folder.glob("*.tsv"):
        files = {path.with_suffix(f".{suffix}"): style for suffix, style in _STYLES.items()}
        with suppress(OSError, ValueError, csv.Error):
            header, *rows = csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t")
            table = Table("", "", header, [[*map(_value, row)] for row in rows])
            texts = {file: table.render(style) for file, style in files.items()}
            if not rows or all(
                file.read_text("utf-8") == f"{text}\n" for file, text in texts.items()
            ):
                found += files if rows or path.stem.endswith("-errors") else ()
    plotted = (
        path for name in ("reliability", "feature-heatmap") for path in folder.glob(f"{name}.*")
    )
    return found and found + [p for p in plotted if p.is_file() and b"Matplotlib" in p.read_bytes()]


def _value(cell: str) -> object:
    if re.fullmatch(r"\d+\.\d{4}", cell):
        return float(cell)
    return int(cell) if cell.isdecimal() else from_text(cell) or None


def export(
    folder: Path, tables: Sequence[Table], errors: ErrorAnalysis, plot_format: str, force: bool
) -> None:
    with staged(folder, force, earlier_export) as new:
        new.mkdir()
        for table in (*tables, *errors.tables()):
            for suffix, style in _STYLES.items():
                (new / f"{table.name}.{suffix}").write_text(table.render(style) + "\n", "utf-8")
        for name, content in figures(errors, plot_format).items():
            (new / f"{name}.{plot_format}").write_bytes(content)
