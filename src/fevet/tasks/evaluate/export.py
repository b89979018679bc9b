"""An evaluation as a folder of tables and plots."""

from collections.abc import Sequence
from pathlib import Path

from fevet.io.saving.staging import staged
from fevet.report.tables import Table
from fevet.tasks.evaluate.error_analysis import ErrorAnalysis
from fevet.tasks.evaluate.outcomes import bands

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


def export(
    folder: Path,
    tables: Sequence[Table],
    errors: ErrorAnalysis,
    plot_format: str,
    force: bool,
    caveat: str = "",
) -> None:
    with staged(folder, force, folder=True) as new:
        new.mkdir()
        if caveat:
            (new / "README.txt").write_text(caveat + "\n", "utf-8")
        for table in (*tables, *errors.tables()):
            for suffix, style in _STYLES.items():
                (new / f"{table.name}.{suffix}").write_text(table.render(style) + "\n", "utf-8")
        for name, content in figures(errors, plot_format).items():
            (new / f"{name}.{plot_format}").write_bytes(content)
