"""Tables of results, as text, TSV or LaTeX."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from tabulate import tabulate

from fevet.io.flat import tsv
from fevet.io.text import as_text


class Table(NamedTuple):
    #: The stem of its file name.
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def cells(self) -> list[list[str]]:
        return [
            [f"{x:.4f}" if isinstance(x, float) else "" if x is None else str(x) for x in row]
            for row in self.rows
        ]

    def render(self, style: str) -> str:
        """The table in one of tabulate's styles, or as TSV or CSV that is safe to open."""
        if style == "tsv":
            return tsv(self.header, self.cells()).rstrip("\n")
        if style == "csv":
            text = io.StringIO()
            rows = ([as_text(cell) for cell in row] for row in (self.header, *self.cells()))
            csv.writer(text, lineterminator="\n").writerows(rows)
            return text.getvalue().rstrip("\n")
        cells = self.cells()
        if style in ("pipe", "github"):
            cells = [[cell.replace("|", "\\|") for cell in row] for row in cells]
        numeric = (
            "right" if all(isinstance(x, int | float | None) for x in column) else "left"
            for column in zip(*self.rows, strict=True)
        )
        text_table = tabulate(cells, self.header, style, disable_numparse=True, colalign=[*numeric])
        if not cells and style.startswith("latex"):  # tabulate counts the columns in the rows.
            text_table = text_table.replace("}{}", "}{" + "l" * len(self.header) + "}", 1)
        # After \\ LaTeX would read a leading * or [ as an argument of the line break.
        for mark in "*[" if style.startswith("latex") else "":
            text_table = text_table.replace(f"\n {mark}", f"\n {{{mark}}}")
        return text_table


def render_all(tables: Sequence[Table], style: str) -> str:
    """One table alone, or several under their titles."""
    if len(tables) == 1:
        return tables[0].render(style)
    comment = "% " if style.startswith("latex") else "# " if style in ("tsv", "csv") else ""
    return "\n\n".join(f"{comment}{table.title}\n\n{table.render(style)}" for table in tables)
