"""From a cell to the whole words in it, without the remarks between them."""

from collections.abc import Collection, Iterator
from itertools import chain, islice

import regex

from fevet.phonology.segmenting import is_segmented, is_vowel, segment

_REMARK = regex.compile(
    r"\s+(\([^()]*\)|\[[^\[\]]*\]|‘[^‘’]+’|“[^“”]+”|\"[^\"]+\")(?=\s|[,;/~{]|$)"
    r"|(?<=[>⟩\]/])\([^()]*\)|(?<=[>⟩\]/)])\{[^{}]*\}|\{[^{}]*\d[^{}]*\}"
    r"|^\([^()]*\)\s+(?=[^\s,;/~])|\s+\{[^{}]*\}[^,;~]*"
    # Brackets that touch a word hold optional sounds, unless they hold an abbreviation or a list.
    r"|(?<=\w)\((\w+\.)+\)|(?<=\w)\([^()]*(\w{4},|,\s?\w{4})[^()]*\)"
)
#: A label for a word's tones, as in `muma(HL)`. In a starred word these are cover symbols.
_TONE_LABEL = regex.compile(
    r"(?<!\*[^\s,;]*)[(\[{]"
    r"([HLMRF]+([-. ,/][HLMRF]+)*|T\d|(high|low|mid|rising|falling)( tone)?)[)\]}]"
)
_BETWEEN = regex.compile(r"\s(?:[~∼/<>]|or)\s|[,;]\s|[,;/|~，；、～]")
_BETWEEN_SEGMENTED = regex.compile(r"(?<!<<)[,;，；](?!/|>>)|\s(?:[/~|]|or)\s")

_OPTION = r"(?P<option>[^\s,;/~|()\[\]{}<>*]{0,4})"
#: A choice of sounds in brackets, as in `*[t,k]ula`. Among segments, a slash is no choice.
_CHOICE = regex.compile(
    rf"(?:(?<=[\w*])|(?=.[^)\]}}]*.\w))[(\[{{]{_OPTION}(?: ?[,;/~|] ?{_OPTION})+[)\]}}]"
)
_CHOICE_OF_SEGMENTS = regex.compile(rf"[(\[{{] ?{_OPTION}(?: ?[,;~|] ?{_OPTION})+ ?[)\]}}]")
#: Two parts of a word with a slash between them, or a word and another ending: `kami ~ -o`.
_PART = r"[^\s,;/~|]+"
_SLASHED = regex.compile(rf"(?<!{_PART})({_PART})(?:/-?|(?: ?[/~]|,) ?-)(?=({_PART}))")
#: A cell with more readings, or more letters, than this is no word with a few uncertain sounds.
_MAX_READINGS, _MAX_LENGTH = 16, 100


def without_remarks(cell: str) -> str:
    """An unsegmented cell without what stands apart in brackets or quotes, as in `mata (eye)`.

    Braces open a remark that runs to the end of the word: `ha- {in} haruk`.
    """
    return _TONE_LABEL.sub("", _REMARK.sub("", cell.strip()))


def _two_sounds(before: str, after: str) -> tuple[str, str] | None:
    """The sounds on each side of a slash, if it stands between sounds, as in `kami/o`."""
    left, right = segment(before), segment(after)
    if not left or not right or after.startswith("*"):
        return None
    last, first = (
        side[edge] if any(map(is_vowel, side)) else "".join(side)  # As in `mb/pula`.
        for side, edge in ((left, -1), (right, 0))
    )
    if last == first or is_vowel(last) != is_vowel(first):
        return None
    # A second reconstruction would have a star of its own, or resemble the first.
    short_piece = before.startswith("*") and min(len(left), len(right)) == 2 and left[0] != right[0]
    one_sound = last == before.lstrip("*") or first == after
    return (last, first) if one_sound or short_piece else None


def _readings(cell: str, segmented: bool) -> Iterator[str]:
    """The cell once for each way of making its choices of sounds."""
    if choice := (_CHOICE_OF_SEGMENTS if segmented else _CHOICE).search(cell):
        for option in choice.captures("option"):
            sound = "" if option in ("Ø", "∅", "-") else option
            yield from _readings(cell[: choice.start()] + sound + cell[choice.end() :], segmented)
        return
    for slash in () if segmented or len(segment(cell)) < 5 else _SLASHED.finditer(cell):
        start, rest = cell[: slash.end(1)], cell[slash.end() :]
        last, first = _two_sounds(slash[1], slash[2]) or ("", "")
        if last and start.endswith(last) and rest.startswith(first):
            yield from _readings(start + rest.removeprefix(first), segmented)
            yield from _readings(start.removesuffix(last) + rest, segmented)
            return
    yield cell


def variants(cell: str, segmented: bool | None = None, letters: Collection[str] = ()) -> list[str]:
    """The words of a cell. The punctuation in `letters` is a part of words, and separates nothing.

    >>> variants("nulu/nolo"), variants("n ú/u l u, n o l o")
    (['nulu', 'nolo'], ['n ú/u l u', 'n o l o'])
    >>> variants("*[t,k]ula"), variants("kami/o")
    (['*tula', '*kula'], ['kami', 'kamo'])
    """
    segmented = is_segmented(cell) if segmented is None else segmented
    between = _BETWEEN_SEGMENTED if segmented else _BETWEEN
    cell = cell if segmented else without_remarks(cell)
    readings = [cell]
    if between.search(cell) and len(cell) < _MAX_LENGTH and not {*letters} & {*",;/~|"} & {*cell}:
        readings = list(islice(_readings(cell, segmented), _MAX_READINGS))
    lines = (
        between.sub(lambda mark: mark[0] if mark[0] in letters else "\n", reading).splitlines()
        for reading in readings
    )
    return list(dict.fromkeys(word.strip() for word in chain.from_iterable(lines) if word.strip()))
