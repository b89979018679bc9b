"""Affixes, and how a word is cited with what is set aside."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from fevet.phonology.notation import Word

PREFIX, SUFFIX, REDUPLICATION = KINDS = "prefix", "suffix", "reduplication"


class Affix(NamedTuple):
    language: str
    kind: str
    #: A reduplication has none of its own.
    sounds: Word = ()


def with_brackets(segments: Sequence[str], aside: Collection[int]) -> list[str]:
    """The segments with `(` and `)` around those at the positions `aside`."""
    shown: list[str] = []
    for inside, run in groupby(enumerate(segments), lambda pair: pair[0] in aside):
        own = [segment for _, segment in run]
        shown += ["(", *own, ")"] if inside else own
    return shown
