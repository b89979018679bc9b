"""A document as LaTeX, for XeLaTeX or LuaLaTeX."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import regex

from fevet.phonology.notation import composed
from fevet.report.printing.document import (
    NO_BREAK_SPACE,
    Block,
    Document,
    Grid,
    Heading,
    Index,
    Item,
    Paragraph,
    Span,
    Text,
)
from fevet.report.printing.fitting import MAX_UNBROKEN_LETTERS, FittedGrid, fitted
from fevet.report.printing.fonts import IN_MAIN_FONT, script_fonts, script_of

log = logging.getLogger("fevet")

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After a line break, LaTeX would read these as its arguments.
    | {sign: f"{{{sign}}}" for sign in "*[]"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {NO_BREAK_SPACE: "~"}
)
#: Control characters, soft hyphens, marks of direction and variation selectors have no glyphs.
_INVISIBLE = regex.compile(r"(?![\u200c\u200d])[\p{Cc}\p{Default_Ignorable_Code_Point}]")
_UNUSUAL = regex.compile(f"[^{IN_MAIN_FONT}]")
#: A stretch of Arabic or Hebrew, say, with the spaces and punctuation inside it.
_LETTER_LEFTWARDS = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]\p{M}*"
_LEFTWARDS = regex.compile(rf"({_LETTER_LEFTWARDS}(?:[^\p{{L}}\p{{N}}]*{_LETTER_LEFTWARDS})*)")
_COMMANDS = {
    "plain": "%s",
    "italic": r"\textit{%s}",
    "bold": r"\textbf{%s}",
    "underlined": r"\marked{%s}",
    "small": r"{\footnotesize{}%s}",
    "lowered": r"\textsubscript{%s}",
}
_SECTIONS = ("section", "subsection", "subsubsection")
_LINES_AFTER_HEADING = {1: 14, 2: 12, 3: 7}


def _in_its_font(text: str) -> str:
    """A letter with its accents, or a run of one script, in a font that has it."""
    unusual = _UNUSUAL.search(text)
    escaped_text = text.translate(_ESCAPES)
    return rf"\withletter{{{ord(unusual[0]):04X}}}{{{escaped_text}}}" if unusual else escaped_text


def _word(word: str) -> str:
    letters = regex.findall(r"\X", word)
    parts = []
    for script, run in groupby(letters, lambda letter: script_of(letter[0])):
        if script == "Hani":
            parts.append(r"\allowbreak".join(map(_in_its_font, run)))
        elif script:  # Its letters are joined, and must stay together.
            parts.append(_in_its_font("".join(run)))
        else:
            parts += map(_in_its_font, run)
    return (r"\maybreak{}" if len(letters) > MAX_UNBROKEN_LETTERS else "").join(parts)


@lru_cache(maxsize=2**14)
def escaped(text: str) -> str:
    r"""Any text, so that LaTeX prints just that.

    >>> print(escaped("50% & 水"))
    50\% \& \withletter{6C34}{水}
    >>> print(escaped("‘מים’"))
    ‘\leftwards{\withletter{05DE}{מים}}’
    """
    text = _INVISIBLE.sub("", regex.sub(rf"[^\S{NO_BREAK_SPACE}]+", " ", composed(text)))
    stretches = [" ".join(map(_word, x.split(" "))) for x in _LEFTWARDS.split(text)]
    stretches[1::2] = (rf"\leftwards{{{stretch}}}" for stretch in stretches[1::2])
    return "".join(stretches)


def _text(text: Text) -> str:
    if isinstance(text, str):
        return escaped(text)
    if not isinstance(text, Span):
        return "".join(map(_text, text))
    if text.style == "link":
        return rf"\hyperlink{{{text.target}}}{{{_text(text.text)}}}"
    return _COMMANDS[text.style] % _text(text.text)


def _table(part: FittedGrid) -> Iterator[str]:
    layout = "".join(f"P{{{share - 0.00005:.4f}}}" for share in part.shares)
    header = (
        rf"\turned{{{part.height:.1f}}}{{{escaped(name)}}}" if is_turned else escaped(name)
        for name, is_turned in zip(part.grid.header, part.turned, strict=True)
    )
    yield rf"{{\small\begin{{longtable}}{{{layout}}}"
    yield rf"\toprule {' & '.join(header)} \\ \midrule\endhead\bottomrule\endfoot"
    for number, row in enumerate(part.grid.rows):
        rule = r"\midrule[0.1pt]" if number and number in part.grid.group_starts else ""
        # No page begins or ends with a single row.
        ending = r" \\*" if number in (0, len(part.grid.rows) - 2) else r" \\"
        yield rule + " & ".join(map(_text, row)) + ending
    yield r"\end{longtable}}"


def _lines(block: Block, document: Document) -> Iterator[str]:
    match block:
        case Heading(level, text):
            yield f"\n\\{_SECTIONS[level - 1]}{{{escaped(text)}}}"
        case Paragraph(text):
            yield f"\n{_text(text)}\n"
        case Item(text, lines, anchor, depth):
            target = rf"\hypertarget{{{anchor}}}{{}}" if anchor else ""
            content = "\n\\nextline{}".join(map(_text, (text, *lines)))
            yield rf"\begin{{hanging}}{{{depth}}}{target}{content}\end{{hanging}}"
        case Grid():
            for part in fitted(block, document.landscape):
                yield from _table(part)
        case Index(blocks):
            yield r"\begin{columns}"
            yield from (line for inner in blocks for line in _lines(inner, document))
            yield r"\end{columns}"


def _body(document: Document) -> Iterator[str]:
    """A table starts a new page when it must, and would leave its heading behind."""
    for previous, block in zip([None, *document.blocks], document.blocks, strict=False):
        if isinstance(block, Heading) and not isinstance(previous, Heading):
            yield rf"\needlines{{{_LINES_AFTER_HEADING[block.level]}}}"
        yield from _lines(block, document)


def _fallback_fonts(body: str, path: Path) -> Iterator[str]:
    fonts = script_fonts(body)
    if fonts:
        log.info(
            "To compile %s you need a font for %s.",
            path.name,
            " and for ".join(f"{font.script}, such as {font.fonts[0]}" for font in fonts),
        )
    yield r"\addfallback{DejaVu Serif,DejaVuSerif.ttf}"
    yield from (rf"\addfallback[{font.tags}]{{{','.join(font.fonts)}}}" for font in fonts)
    yield r"\addfallback{DejaVu Sans,DejaVuSans.ttf,Segoe UI Symbol,Arial Unicode MS}"
    yield r"\addfallback{Noto Serif,Noto Sans,latinmodern-math.otf}"


def as_latex(document: Document, path: Path) -> bytes:
    """The file `path`. It takes in the user's own files that are named after it."""
    stem = regex.sub(r"[^\w.-]", "-", path.stem)
    body = "\n".join(_body(document))
    orientation = "landscape" if document.landscape else "portrait"
    title, author = escaped(document.title), escaped(document.author)
    introduction = rf"\InputIfFileExists{{{stem}-introduction.tex}}{{}}{{}}"
    lines = [
        "% !TeX program = xelatex",
        "% Compile with xelatex or lualatex. This file is replaced by the next export, so put your",
        f"% own title and commands into {stem}-preamble.tex, and your own text into",
        f"% {stem}-introduction.tex.",
        r"\documentclass[10pt]{article}",
        rf"\usepackage[a4paper,{orientation},margin=20mm]{{geometry}}",
        (files("fevet.report") / "templates" / "preamble.tex").read_text("utf-8"),
        *_fallback_fonts(title + author + body, path),
        rf"\title{{{title}}}\author{{{author}}}\date{{}}",
        rf"\InputIfFileExists{{{stem}-preamble.tex}}{{}}{{}}",
        r"\begin{document}",
        r"\maketitle" if title else "",
        # On a page of their own, the contents move no other page when the second run fills them.
        r"\tableofcontents\clearpage" if document.is_book else "",
        introduction,
        body,
        r"\end{document}",
    ]
    return "\n".join(lines).encode() + b"\n"
