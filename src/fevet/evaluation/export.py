"""An evaluation as a folder of tables and plots, or as a page."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from fevet.evaluation import plots
from fevet.evaluation.cross_validation import Comparison
from fevet.evaluation.error_analysis import ErrorAnalysis
from fevet.report.items import Item
from fevet.report.page import report
from fevet.report.tables import Table
from fevet.util.writing import staged

_STYLES = {"txt": "simple", "tsv": "tsv", "tex": "latex_booktabs"}


def _figures(tables: Sequence[Table], errors: ErrorAnalysis) -> dict[str, Figure]:
    confidence = next((table for table in tables if table.name == "confidence"), None)
    reliability = {"reliability": plots.reliability(confidence)} if confidence else {}
    return reliability | {"feature-heatmap": plots.heatmap(errors.co_occurrence())}


def export(
    folder: Path, tables: Sequence[Table], errors: ErrorAnalysis, plot_format: str, force: bool
) -> None:
    with staged(folder, force, folder=True) as new:
        new.mkdir()
        for table in (*tables, *errors.tables()):
            for suffix, style in _STYLES.items():
                (new / f"{table.name}.{suffix}").write_text(table.render(style) + "\n", "utf-8")
        for name, figure in _figures(tables, errors).items():
            (new / f"{name}.{plot_format}").write_bytes(plots.as_bytes(figure, plot_format))


def page(name: str, result: Comparison, tables: Sequence[Table], errors: ErrorAnalysis) -> bytes:
    items = result.items or [
        Item(o.set_id, o.language, "", o.predicted, o.probability, o.gold) for o in result.fevet
    ]
    figures = {
        title.replace("-", " ").capitalize(): plots.as_bytes(figure, "svg")
        for title, figure in _figures(tables, errors).items()
    }
    return report("evaluate", name, items, [*tables, *errors.tables()], figures)
