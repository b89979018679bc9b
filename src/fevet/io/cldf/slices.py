"""What the numbers in `Segment_Slice` and `Morpheme_Index` count, and the parts they select."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain

from fevet.io.entries import Entry
from fevet.io.judgements import Judgement, place_by_likeness
from fevet.io.notes import Notes
from fevet.io.text import each, tidy_id
from fevet.phonology.notation import divided, morphemes, sound_positions


@dataclass(frozen=True)
class Slicing:
    column: int
    #: The number of a word's first morpheme, or None if the numbers count segments.
    first_morpheme: int | None

    def cells(self, lengths: Sequence[int]) -> list[str]:
        """Those that select each morpheme of a word, whose morphemes have so many segments."""
        if self.first_morpheme is not None:
            return [str(self.first_morpheme + i) for i in range(len(lengths))]
        ends = accumulate(length + 1 for length in lengths)
        return [f"{end - length}:{end - 1}" for length, end in zip(lengths, ends, strict=True)]


def _positions(cell: str) -> list[int] | None:
    """The numbers that `1:3 5` stands for, or None if it is no such list."""
    positions: list[int] = []
    for item in cell.split():
        match = re.fullmatch(r"(\d{1,3})(?::(\d{1,3}))?", tidy_id(item))
        if not match or int(match[2] or match[1]) < int(match[1]):
            return None
        positions += range(int(match[1]), int(match[2] or match[1]) + 1)
    return positions


def apply_slices(
    judgements: Sequence[Judgement], cells: Sequence[str], column: int, name: str, notes: Notes
) -> Slicing | None:
    """Narrow each judgement to its part of the word, if the numbers fit a convention."""
    slices = zip(judgements, each(_positions, cells), strict=True)
    pairs = [(j, at) for j, at in slices if at != [] and j.entry.tokens]
    first = 0 if any(at and 0 in at for _, at in pairs) else 1
    needed: dict[Entry, int] = defaultdict(int)
    for judgement, at in pairs:
        needed[judgement.entry] = max(needed[judgement.entry], max(at or [0]) - first + 1)

    @cache
    def parts(entry: Entry) -> list[list[str]]:
        found = morphemes(entry.tokens)
        return (
            found if len(found) >= needed[entry] else divided(entry.tokens, needed[entry]) or found
        )

    def as_morphemes(judgement: Judgement, at: list[int] | None) -> bool:
        return bool(at and max(at) - first < len(parts(judgement.entry)))

    def as_segments(judgement: Judgement, at: list[int] | None) -> bool:
        return bool(
            at
            and "slice" in name.lower()
            and min(at) > 0
            and max(at) <= len(judgement.entry.tokens)
        )

    tests = (
        test
        for test in (as_morphemes, as_segments)
        if sum(test(*pair) for pair in pairs) >= 0.8 * len(pairs)
    )
    if (fits := next(tests, None)) is None:
        notes.warnings.append(
            f"{name} counts neither morphemes nor segments, so whole words are used."
        )
        return None
    unit = f"morphemes from {first}" if fits is as_morphemes else "segments from 1"
    notes.assumed.append(f"{name} counts {unit}.")
    misfits: dict[Entry, list[Judgement]] = {
        judgement.entry: [] for judgement, at in pairs if not fits(judgement, at)
    }
    for judgement, at in sorted(pairs, key=lambda pair: (pair[1] or [], pair[0].set_id)):
        tokens = judgement.entry.tokens
        if not at or judgement.entry in misfits:
            misfits[judgement.entry].append(judgement)
        elif fits is as_segments:
            judgement.part, judgement.place = tuple(tokens[i - 1] for i in at), at[0] - 1
            pieces = [[token] for token in tokens]
            judgement.positions = sound_positions(pieces, (i - 1 for i in at))
        else:
            word_parts, rows = parts(judgement.entry), morphemes(judgement.alignment.split())
            judgement.part = tuple(chain.from_iterable(word_parts[i - first] for i in at))
            judgement.place = at[0] - first
            judgement.positions = sound_positions(word_parts, (i - first for i in at))
            if 1 < len(rows) == len(word_parts) > len(at):  # The alignment is of the whole word.
                judgement.alignment = " + ".join(" ".join(rows[i - first]) for i in at)
    place_by_likeness(list(misfits.values()), judgements, notes)
    return Slicing(column, first if fits is as_morphemes else None)
