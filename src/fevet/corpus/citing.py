"""Showing a word whole and as its source writes it, with brackets around what is not compared."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from fevet.phonology.notation import as_written, composed, normalise, unglue


def with_brackets(segments: Sequence[str], aside: Collection[int]) -> list[str]:
    """The segments with `(` and `)` around the sounds at the positions `aside`.

    A boundary goes into the brackets beside it, and a stress mark goes with the next sound.

    >>> " ".join(with_brackets("h i + ʃ a + t o".split(), {0, 1, 4, 5}))
    '( h i + ) ʃ a ( + t o )'
    """
    segments = [segment for segment in unglue(segments) if segment not in ("(", ")", "-")]
    last_sound = sum(bool(normalise(segment)) for segment in segments) - 1
    flagged, position = [], 0
    for segment in segments:
        inside = min(position, last_sound) in aside or (segment == "+" and position - 1 in aside)
        flagged.append((inside, segment))
        position += bool(normalise(segment))
    shown: list[str] = []
    for inside, run in groupby(flagged, lambda pair: pair[0]):
        stretch = [segment for _, segment in run]
        shown += ["(", *stretch, ")"] if inside else stretch
    return shown


def by_sound(segments: Iterable[str]) -> list[str]:
    """For a table with a column for each sound: brackets join the nearest sound outside them.

    >>> by_sound("( h i + ) ʃ a ( + t o )".split())
    ['(hi-)ʃ', 'a(-to)']
    """
    cells: list[list[str]] = [[]]
    inside, has_sound = False, False
    for segment in segments:
        inside = segment == "(" or (inside and segment != ")")
        if normalise(segment) and not inside:
            if has_sound:
                cells.append([])
            has_sound = True
        cells[-1].append(segment)
    return list(map(running_text, cells))


def running_text(segments: Iterable[str]) -> str:
    """Segments without spaces, in the source's letters, and with hyphens between morphemes.

    >>> running_text("z/p u m.b u ( + t o )".split())
    'zumbu(-to)'
    """
    return composed("".join("-" if segment == "+" else as_written(segment) for segment in segments))
