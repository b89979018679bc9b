"""An affix of one language."""

from typing import NamedTuple

from fevet.phonology.notation import Word

PREFIX, SUFFIX, REDUPLICATION = KINDS = "prefix", "suffix", "reduplication"


class Affix(NamedTuple):
    language: str
    kind: str
    #: A reduplication has none of its own.
    sounds: Word = ()
