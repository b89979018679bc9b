"""A document as a page without scripts, which prints on A4 and opens in a word processor."""

from collections.abc import Iterator
from html import escape

from markupsafe import Markup

from fevet.report.page import render
from fevet.report.printing.document import (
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
from fevet.report.printing.fitting import FittedGrid, fitted

_TAGS = {
    "plain": "span",
    "italic": "i",
    "bold": "b",
    "underlined": "u",
    "small": "small",
    "lowered": "sub",
    "link": "a",
}


def _text(text: Text) -> str:
    if isinstance(text, str):
        return escape(text, quote=False)
    if not isinstance(text, Span):
        return "".join(map(_text, text))
    tag = _TAGS[text.style]
    role = f' class="{text.role}"' if text.role else ""
    target = f' href="#{text.target}"' if text.target else ""
    return f"<{tag}{role}{target}>{_text(text.text)}</{tag}>"


def _table(part: FittedGrid) -> Iterator[str]:
    width = sum(part.shares)
    yield f'<table style="width: {width:.1%}"><thead><tr>'
    for name, share, is_turned in zip(part.grid.header, part.shares, part.turned, strict=True):
        turning = f' class="turned" style="height: {part.height:.1f}em"' if is_turned else ""
        yield f'<th style="width: {share / width:.1%}"><div{turning}>{_text(name)}</div></th>'
    yield "</tr></thead>"
    for number, row in enumerate(part.grid.rows):
        cells = "".join(f"<td>{_text(cell)}</td>" for cell in row)
        group = ' class="group"' if number in part.grid.group_starts else ""
        yield f"<tr{group}>{cells}</tr>"
    yield "</table>"


def _lines(block: Block, document: Document, number: int = 0) -> Iterator[str]:
    match block:
        case Heading(level, text):
            anchor = f' id="section-{number}"' if level == 1 else ""
            yield f"<h{level + 1}{anchor}>{_text(text)}</h{level + 1}>"
        case Paragraph(text):
            yield f"<p>{_text(text)}</p>"
        case Item(text, lines, anchor, depth):
            id_ = f' id="{anchor}"' if anchor else ""
            indent = f' style="margin-left: {1.5 * depth}em"' if depth else ""
            further = "".join(f'<p class="line">{_text(line)}</p>' for line in lines)
            yield f'<div{id_}{indent}><p class="item">{_text(text)}</p>{further}</div>'
        case Grid():
            for part in fitted(block, document.landscape):
                yield from _table(part)
        case Index(blocks):
            yield '<div class="index">'
            yield from (line for inner in blocks for line in _lines(inner, document))
            yield "</div>"


def as_html(document: Document) -> bytes:
    blocks = list(enumerate(document.blocks))
    sections = [(i, x.text) for i, x in blocks if isinstance(x, Heading) and x.level == 1]
    lines = (line for number, block in blocks for line in _lines(block, document, number))
    return render(
        "document.html", document=document, sections=sections, body=Markup("\n".join(lines))
    )
