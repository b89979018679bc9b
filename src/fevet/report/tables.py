"""Tables of results, as text, TSV or LaTeX."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from fevet.io.tables.writing import as_delimited, cell_text, table_file
from fevet.report.printing.document import Block, Document, Grid, Heading, Paragraph
from fevet.report.printing.latex import as_latex


class Table(NamedTuple):
    #: The stem of its file name.
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def cells(self) -> list[list[str]]:
        return [list(map(cell_text, row)) for row in self.rows]

    def file(self, path: Path, lead: str = "") -> bytes:
        """The content of a file of the kind that its name says. LaTeX has the `lead` above."""
        if path.suffix.lower() == ".tex":
            return latex_tables([self], path, "", lead)
        return table_file(path, [self.header, *self.rows])

    def render(self, style: str) -> str:
        """The table in one of tabulate's styles, or as TSV or CSV that is safe to open."""
        if style in ("tsv", "csv"):
            delimiter = "," if style == "csv" else "\t"
            return as_delimited([self.header, *self.rows], delimiter).decode().rstrip("\n")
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


def latex_tables(tables: Sequence[Table], path: Path, title: str, lead: str) -> bytes:
    """A LaTeX document with a first paragraph, and each table under its own title."""
    blocks: list[Block] = [Paragraph(lead)]
    for table in tables:
        blocks += [Heading(2, table.title), Grid(table.header, table.cells())]
    return as_latex(Document(title, blocks, landscape=True), path)


def render_all(tables: Sequence[Table], style: str, titled: bool = False) -> str:
    """Several tables under their titles, or one alone, unless that is `titled` too."""
    if len(tables) == 1 and not titled:
        return tables[0].render(style)
    comment = "% " if style.startswith("latex") else "# " if style in ("tsv", "csv") else ""
    return "\n\n".join(f"{comment}{table.title}\n\n{table.render(style)}" for table in tables)
