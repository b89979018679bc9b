"""Alignments as files have them: rows of segments, with gaps, boundaries and brackets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import CognateSet, Form
from fevet.phonology.notation import BOUNDARIES, GAP, columns_of, in_brackets, to_word

_BRACKETS = ("(", ")")


class Line(NamedTuple):
    """A language's segments, or its row of an alignment."""

    language: str
    cells: Sequence[str]


def _form(line: Line, aligned: bool) -> Form:
    """The sounds of a word, one a segment, or those of an `aligned` row in their columns."""
    cells = line.cells
    places = columns_of(cells) if aligned else [i for i, x in enumerate(cells) if to_word([x])]
    sounds = tuple(to_word([cells[i]])[0] for i in places)
    before = accumulate(i in places for i in range(len(cells)))
    breaks = {at for at, x in zip(before, cells, strict=True) if x in BOUNDARIES}
    boundaries = tuple(sorted(breaks - {0, len(sounds)}))
    return Form(
        "", line.language, sounds, boundaries=boundaries, columns=tuple(places) if aligned else ()
    )


def _columns(comparison: Comparison, sets: Sequence[Sequence[Form]]) -> Iterator[list[list[int]]]:
    """For each set, the column of each sound of each form."""
    with_sounds = ([form for form in forms if form.sounds] for forms in sets)
    spoken = list(filter(None, with_sounds))
    rows = iter(comparison.align(spoken).columns.tolist() if spoken else ())
    for forms in sets:
        yield [next(rows)[: len(form.sounds)] if form.sounds else [] for form in forms]


def aligned_rows(
    comparison: Comparison, sets: Sequence[tuple[CognateSet, Sequence[Line]]]
) -> Iterator[list[list[str]]]:
    """The words of each set as rows of one length. A boundary has a column after its sound's."""
    forms = [comparison.placed(s, [_form(word, False) for word in words]) for s, words in sets]
    for (_, words), columns in zip(sets, _columns(comparison, forms), strict=True):
        rows = []
        for word, word_columns in zip(words, map(iter, columns), strict=True):
            row, place = {}, (-1, 0)
            for cell in word.cells:
                place = (next(word_columns), 0) if to_word([cell]) else (place[0], place[1] + 1)
                row[place] = cell
            rows.append(row)
        places = sorted({place for row in rows for place in row})
        yield [[row.get(place, GAP) for place in places] for row in rows]


def fitted_rows(
    comparison: Comparison, additions: Sequence[tuple[Sequence[Line], Line]]
) -> Iterator[list[str]]:
    """For each alignment and new word, the word's row, with no column added."""
    forms = [[*(_form(row, True) for row in rows), _form(word, False)] for rows, word in additions]
    for (rows, word), set_forms, columns in zip(
        additions, forms, _columns(comparison, forms), strict=True
    ):
        existing: dict[int, int] = {}
        for form, found in zip(set_forms[:-1], columns, strict=False):
            existing.update(zip(found, form.columns, strict=True))
        sounds = iter(columns[-1])
        places = [existing.get(next(sounds)) if to_word([x]) else None for x in word.cells]
        yield _row(word.cells, places, rows)


def _row(segments: Sequence[str], places: Sequence[int | None], rows: Sequence[Line]) -> list[str]:
    """Put segments into the columns of `rows`, each at its place if it has one.

    A segment without a place takes a spare column, or else joins its neighbour, as in `a.i`.
    """
    columns = zip(*(row.cells for row in rows), strict=True)
    usual = [
        Counter(x for x in column if x != GAP).most_common(1) or [(GAP, 0)] for column in columns
    ]
    typical = [commonest[0][0] for commonest in usual]
    free = [i for i, inside in enumerate(in_brackets(typical)) if not inside] or [
        *range(len(typical))
    ]
    cells: dict[int, list[str]] = {i: [] for i in free}
    last = -1
    for i, (segment, place) in enumerate(zip(segments, places, strict=True)):
        if place not in cells or place <= last:
            following = next((p for p in places[i + 1 :] if p is not None), len(typical))
            spare = [c for c in free if last < c < following]
            alike = [c for c in spare if bool(to_word([typical[c]])) == bool(to_word([segment]))]
            if not alike and not to_word([segment]):  # A boundary for which there is no column.
                continue
            place = next(iter(alike + spare), max(last, free[0]))
        cells[last := place].append(segment)
    return [
        ".".join(cells.get(i, ())) or (cell if cell in _BRACKETS and i not in cells else GAP)
        for i, cell in enumerate(typical)
    ]
