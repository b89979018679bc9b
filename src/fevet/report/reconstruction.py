"""A reconstruction as one file, which holds the modules that the workbench draws with."""

import base64
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from fevet.phonology.notation import GAP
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


def _joined(cells: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One cell for several. What is set aside keeps its brackets."""
    spoken = [cell for cell in cells if cell["text"] != GAP]
    if len(spoken) < 2:
        return {**(spoken or cells)[0], "odd": any(cell.get("odd") for cell in cells)}
    text = ""
    for cell in spoken:
        # A slash would seem to divide the whole rhyme, so the sound after it stands alone.
        sound = cell["text"].rpartition("/")[2]
        text += f"({sound})" if cell.get("aside") else sound
        text += "-" if cell.get("boundary") and cell is not spoken[-1] else ""
    return {**spoken[-1], "text": text, "aside": False, "odd": any(x.get("odd") for x in cells)}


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
