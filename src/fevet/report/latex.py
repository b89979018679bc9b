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
    | {"∅": r"$\emptyset$", "\u00a0": "~", "\n": " ", "\r": " "}
)
_PREAMBLE = r"""% Compile with xelatex or lualatex.
\documentclass[10pt]{article}
\usepackage[a4paper,ORIENTATION,margin=18mm]{geometry}
\usepackage{fontspec,array,booktabs,longtable,multicol}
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


def _longtable(rows: LatexRows, letters: int) -> list[str]:
    """Columns are as wide as their cells need, or share the page by the length of their text."""
    columns = list(zip(*rows, strict=True))
    least = [min(max(len(w) for cell in c for w in (*cell.split(), "")), 16) + 3 for c in columns]
    wished = [min(max(map(len, c)), 2 * fmean(map(len, c)) + 8, 70) + 3 for c in columns]
    widths = list(map(max, least, wished))
    layout = "".join(f"P{{{width / max(sum(widths), letters):.3f}}}" for width in widths)
    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    opening = [rf"\begin{{longtable}}{{{layout}}}", r"\toprule", header, r"\midrule\endhead"]
    return [*opening, *body, r"\bottomrule", r"\end{longtable}"]


def tabular(rows: LatexRows, letters: int = 150) -> list[str]:
    """The lines of a table, on a page that has room for so many `letters` in a line."""
    return [line for part in _parts(rows) for line in _longtable(part, letters)]


def whole_document(title: str, lead: str, body: Sequence[str], landscape: bool = True) -> bytes:
    """A title and a first paragraph, if there are any, and some lines of LaTeX."""
    preamble = _PREAMBLE.replace("ORIENTATION", "landscape" if landscape else "portrait")
    opening = [preamble, rf"\section*{{{escaped(title)}}}" if title else "", escaped(lead)]
    return "\n".join([*opening, *body, r"\end{document}", ""]).encode()


def document(title: str, lead: str, tables: Sequence[tuple[str, LatexRows]]) -> bytes:
    """Each table under its own title."""
    parts = (["", rf"\subsection*{{{escaped(name)}}}", *tabular(rows)] for name, rows in tables)
    return whole_document(title, lead, [line for part in parts for line in part])
