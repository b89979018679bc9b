"""The printed tables as a whole LaTeX document, for XeLaTeX or LuaLaTeX."""

from collections.abc import Iterator, Sequence
from statistics import fmean

#: A header and its rows.
LatexRows = list[list[str]]

#: A table has at most so many columns. Further languages go in the next.
_COLUMNS = 9
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "*[]-`'"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"∅": r"$\emptyset$", "\n": " ", "\r": " "}
)
_PREAMBLE = r"""% Compile with xelatex or lualatex.
\documentclass[10pt]{article}
\usepackage[a4paper,landscape,margin=18mm]{geometry}
\usepackage{fontspec,array,booktabs,longtable}
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
\IfFontExistsTF{Charis}{\setmainfont{Charis}}{%
\IfFontExistsTF{Doulos SIL}{\setmainfont{Doulos SIL}}{%
\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{%
\IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{}}}}}
\newcolumntype{P}[1]{>{\raggedright\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
\setlength{\LTleft}{0pt}
\setlength{\parindent}{0pt}
\begin{document}"""


def escaped(text: str) -> str:
    return "".join(c for c in text.translate(_ESCAPES) if c >= " " and c != "\x7f")


def _parts(rows: LatexRows) -> Iterator[LatexRows]:
    """The header and the rows, a few columns at a time, each time with the first."""
    for start in range(1, len(rows[0]), _COLUMNS - 1):
        yield [[row[0], *row[start : start + _COLUMNS - 1]] for row in rows]


def _longtable(rows: list[list[str]]) -> list[str]:
    """Columns are as wide as their cells need, or share the page by the length of their text."""
    columns = list(zip(*rows, strict=True))
    least = [min(max(len(w) for cell in c for w in (*cell.split(), "")), 16) + 3 for c in columns]
    wished = [min(max(map(len, c)), 2 * fmean(map(len, c)) + 8, 70) + 3 for c in columns]
    widths = list(map(max, least, wished))
    layout = "".join(f"P{{{width / max(sum(widths), 150):.3f}}}" for width in widths)
    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    opening = [rf"\begin{{longtable}}{{{layout}}}", r"\toprule", header, r"\midrule\endhead"]
    return [*opening, *body, r"\bottomrule", r"\end{longtable}"]


def document(title: str, lead: str, tables: Sequence[tuple[str, LatexRows]]) -> bytes:
    """A title and a first paragraph, if there are any, and each table under its own title."""
    lines = [_PREAMBLE, rf"\section*{{{escaped(title)}}}" if title else "", escaped(lead)]
    for heading, rows in tables:
        lines += ["", rf"\subsection*{{{escaped(heading)}}}"]
        lines += [line for part in _parts(rows) for line in _longtable(part)]
    return "\n".join([*lines, r"\end{document}", ""]).encode()
