"""A reconstruction as one file, which holds the modules that the workbench draws with."""

import base64
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from fevet.phonology.notation import GAP, as_written, composed, normalise
from fevet.report.page import render


def reconstruction_page(data: dict[str, Any]) -> bytes:
    """A module inside a page has no folder, so an import map stands in for relative imports."""
    folder, modules = files("fevet.report") / "drawing", {}
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".js"):
            code = file.read_bytes().replace(b'from "./', b'from "fevet/')
            modules[f"fevet/{file.name}"] = (
                f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
            )
    style = (folder / "drawing.css").read_text("utf-8")
    return render("reconstruction.html", data=data, modules=modules, style=style)


def _text(cells: Sequence[dict[str, Any]], side: Callable[[str], str]) -> str:
    """Cells as running text, with one `side` of each slash. What is set aside keeps brackets."""
    text = ""
    for cell in cells:
        sound = side(cell["text"]) if "/" in cell["text"] else cell["text"]
        text += f"({sound})" if cell.get("aside") else sound
        text += "-" if cell.get("boundary") and cell is not cells[-1] else ""
    return composed(text)


def _joined(cells: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One cell for several. The segments `a ṅ/ŋ` give `aṅ/aŋ`."""
    spoken, odd = [x for x in cells if x["text"] != GAP], any(x.get("odd") for x in cells)
    if len(spoken) < 2:
        return {**(spoken or cells)[0], "odd": odd}
    sides = dict.fromkeys(_text(spoken, side) for side in (as_written, normalise))
    return {**spoken[-1], "text": "/".join(sides), "aside": False, "odd": odd}


def with_whole_units(alignment: dict[str, Any]) -> dict[str, Any]:
    """An alignment in which the columns of one `span` are one, so that a rhyme reads as a whole."""
    columns, spans, start = alignment["columns"], [], 0
    while start < len(columns):
        spans.append(slice(start, start + columns[start].get("span", 1)))
        start = spans[-1].stop
    if len(spans) == len(columns):
        return alignment
    return alignment | {
        "columns": [{**columns[span.start], "span": 1} for span in spans],
        "rows": [
            row | {"cells": [_joined(row["cells"][span]) for span in spans]}
            for row in alignment["rows"]
        ],
    }
