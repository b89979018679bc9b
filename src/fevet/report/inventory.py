"""A proto-language's inventory, laid out in charts for a page to draw."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from fevet.phonology.chart import CHARTS, Cell, cell_of
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import normalise


@lru_cache(maxsize=8)
def _by_cell(segments: frozenset[str]) -> dict[Cell, list[str]]:
    spoken = sorted(filter(normalise, segments))
    inventory, cells = Inventory([tuple(map(normalise, spoken))], Sounds()), defaultdict(list)
    for segment in sorted(spoken, key=lambda segment: inventory.rank(normalise(segment))):
        cells[cell_of(normalise(segment), inventory)].append(segment)
    return dict(cells)


def charts(counts: Mapping[str, int], decided: set[str]) -> list[dict[str, Any]]:
    """The charts of consonants, vowels and other sounds, without their empty rows and columns.

    `counts` says how often the proto-forms have each segment.
    """
    cells, drawn = _by_cell(frozenset(counts)), []

    def sounds(cell: Cell) -> list[dict[str, Any]]:
        return [
            {"text": x, "count": counts[x], "decided": x in decided} for x in cells.get(cell, ())
        ]

    for chart, (rows, columns) in CHARTS.items():
        filled = [cell for cell in cells if cell.chart == chart]
        used = [column for column in columns if any(cell.column == column for cell in filled)]
        table = [
            {"name": row, "cells": [sounds(Cell(chart, row, column)) for column in used]}
            for row in rows
            if any(cell.row == row for cell in filled)
        ]
        if table:
            drawn.append({"name": chart, "columns": used, "rows": table})
    return drawn
