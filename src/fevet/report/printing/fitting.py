"""Fitting a table to the width of A4, by wrapping cells, turning headers and splitting it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from statistics import fmean
from typing import NamedTuple

from fevet.report.printing.document import Grid, Span, Text, plain

#: All widths are in ems of the tables' type. These are those of a line on each kind of page.
PORTRAIT_WIDTH, LANDSCAPE_WIDTH = 53, 80
#: The space between two columns.
GUTTER = 0.7
#: A word with more letters than this may be broken anywhere, so no column needs to be wider.
MAX_UNBROKEN_LETTERS = 18
#: A turned header is at most so tall, and each of its lines is so wide.
MAX_TURNED_HEIGHT, LINE_HEIGHT = 12, 1.25
#: The size of lowered text, as a share of the usual one.
LOWERED_SIZE = 0.8


class Column(NamedTuple):
    number: int
    #: The width of its longest word, and the width beyond which more room is of little use.
    least: float
    wished: float
    is_turned: bool


class FittedGrid(NamedTuple):
    grid: Grid
    #: Each column's share of the line.
    shares: list[float]
    turned: list[bool]
    #: The height of the turned headers.
    height: float


@cache
def _letter_width(letter: str) -> float:
    """A generous guess, since the font is not known."""
    if unicodedata.category(letter) == "Mn":
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMWɯɰɱʍæœʣʤʥʦʧʨ":
        return 1
    if letter in "ijlı.,:;'‘’ʼ \u00a0":
        return 0.33
    return 0.78 if letter.isupper() or ord(letter) > 0x2000 else 0.58


def _widths(text: Text, size: float = 1) -> Iterator[tuple[str, float]]:
    if isinstance(text, str):
        yield from ((letter, size * _letter_width(letter)) for letter in text)
    elif isinstance(text, Span):
        sizes = {"lowered": LOWERED_SIZE, "bold": 1.1}
        yield from _widths(text.text, size * sizes.get(text.style, 1))
    else:
        for part in text:
            yield from _widths(part, size)


def _measured(text: Text) -> tuple[float, float]:
    """The widths of the longest word and of the whole text."""
    widths = [width for _, width in _widths(text)]
    words = (widths[slice(*word.span())] for word in re.finditer("[^ ]+", plain(text)))
    return max((sum(word[:MAX_UNBROKEN_LETTERS]) for word in words), default=0), sum(widths)


def _columns(grid: Grid, turning: bool) -> list[Column]:
    """With `turning`, a header stands on end if that makes its column much narrower."""
    columns = []
    for number, name in enumerate(grid.header):
        words, cells = zip(
            *(_measured(row[number]) for row in grid.rows or [grid.header]), strict=True
        )
        longest_word, whole = _measured(name)
        lines = 1 if whole <= MAX_TURNED_HEIGHT else ceil(1.3 * whole / MAX_TURNED_HEIGHT)
        turned_width = max(*words, lines * LINE_HEIGHT)
        is_turned = turning and number >= grid.keys and longest_word > turned_width
        least = turned_width if is_turned else max(*words, longest_word)
        wished = max(least, min(max(cells), 2 * fmean(cells) + 4), 0 if turning else min(whole, 9))
        # Running text is hard to read in a column that is only as wide as its longest word.
        least = max(least, min(fmean(cells) / 2.5, 14))
        columns.append(Column(number, least + GUTTER, max(least, wished) + GUTTER, is_turned))
    return columns


def _need(columns: Sequence[Column]) -> float:
    return sum(column.least for column in columns)


def _parts(columns: list[Column], keys: int, width: float) -> list[list[Column]]:
    """The fewest parts that fit, with about as many columns in each."""
    repeated, others = columns[:keys], columns[keys:]
    parts = [columns]
    while len(parts) < len(others) and max(map(_need, parts)) > width:
        count = len(parts) + 1
        cuts = [round(len(others) * i / count) for i in range(count + 1)]
        parts = [repeated + others[cuts[i] : cuts[i + 1]] for i in range(count)]
    return parts


def _fitted(grid: Grid, columns: Sequence[Column], width: float) -> FittedGrid:
    """The room that is left goes to the columns in proportion to what they lack."""
    lacking = sum(column.wished - column.least for column in columns)
    granted = min(1, max(0, width - _need(columns)) / (lacking or 1))
    widths = [column.least + granted * (column.wished - column.least) for column in columns]
    part = grid.with_columns([column.number for column in columns])
    turned = [column.is_turned for column in columns]
    heights = (_measured(name)[1] for name, yes in zip(part.header, turned, strict=True) if yes)
    return FittedGrid(
        part,
        [column_width / max(sum(widths), width) for column_width in widths],
        turned,
        min(max(heights, default=0), MAX_TURNED_HEIGHT),
    )


def fitted(grid: Grid, landscape: bool) -> list[FittedGrid]:
    """The table in one or more parts, of which none is wider than the page."""
    width = LANDSCAPE_WIDTH if landscape else PORTRAIT_WIDTH
    columns = _columns(grid, turning=False)
    if _need(columns) > width:
        columns = _columns(grid, turning=True)
    return [_fitted(grid, part, width) for part in _parts(columns, grid.keys, width)]
