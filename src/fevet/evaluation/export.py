"""An evaluation as a folder of tables and plots."""

from collections.abc import Sequence
from pathlib import Path

from fevet.evaluation import plots
from fevet.evaluation.error_analysis import ErrorAnalysis
from fevet.files import staged
from fevet.tables import Table

_STYLES = {"txt": "simple", "tsv": "tsv", "tex": "latex_booktabs"}


def export(
    folder: Path, tables: Sequence[Table], errors: ErrorAnalysis, plot_format: str, force: bool
) -> None:
    figures = {"feature-heatmap": plots.heatmap(errors.co_occurrence())}
    if confidence := next((table for table in tables if table.name == "confidence"), None):
        figures["reliability"] = plots.reliability(confidence)
    with staged(folder, force, folder=True) as new:
        new.mkdir()
        for table in (*tables, *errors.tables()):
            for suffix, style in _STYLES.items():
                (new / f"{table.name}.{suffix}").write_text(table.render(style) + "\n", "utf-8")
        for name, figure in figures.items():
            (new / f"{name}.{plot_format}").write_bytes(plots.as_bytes(figure, plot_format))
