"""Attested words and judgements that go into a dataset, and what the formats do alike with them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from fevet.corpus.sets import CognateSet
from fevet.io.alignments import Alignments
from fevet.io.entries import Entry
from fevet.io.judgements import Judgement, morpheme_ids
from fevet.io.words import Tokens
from fevet.phonology.notation import divided, morphemes, to_word, unglue

#: The sounds of a word from one position to another.
Span = tuple[int, int]


class Link(NamedTuple):
    """A new judgement."""

    cognates: CognateSet
    span: Span
    #: The value of `Cognate_Detection_Method`.
    method: str
    #: Whether the word only fits the set, and so joins it as a doubtful member.
    doubtful: bool = False
    #: Whether the word is in the set already, and only the doubt about that goes.
    confirms: bool = False


@dataclass
class Finding:
    """A word to add, or with `entry` one that the dataset has and that only gains links."""

    language: str
    #: One of the dataset's concepts, or the name of a new one.
    concept: str
    form: str
    tokens: Tokens
    #: The cell as it was written.
    value: str = ""
    meaning: str = ""
    note: str = ""
    source: str = ""
    entry: Entry | None = None
    links: list[Link] = field(default_factory=list)
    #: Where there is no word: the set in which the language has none.
    lacking: CognateSet | None = None
    #: Whether it is a proto-form that fevet drafted, and that the linguist ticked.
    drafted: bool = False

    @property
    def doubtful(self) -> bool:
        return any(link.doubtful for link in self.links)


@dataclass(frozen=True)
class Findings:
    items: Sequence[Finding]
    #: The stored predictions that these replace, by the key of each.
    replaced: frozenset[tuple[str, str, str]]
    #: What each source's key stands for.
    sources: Mapping[str, str]
    #: The columns and values without which `--filter` would hide a new row.
    filters: Sequence[tuple[str, str]]
    provenance: Mapping[str, object]
    #: The rows that said that there is no such word, where one has now been found.
    retracted: Sequence[Entry] = ()

    def __bool__(self) -> bool:
        return bool(self.items or self.replaced)


class Unit(Enum):
    """What a dataset puts into a set."""

    WORD, MORPHEME, SEGMENTS = auto(), auto(), auto()


class Judging(NamedTuple):
    """How a dataset records cognacy."""

    unit: Unit = Unit.WORD
    #: Each row's set IDs, if a new judgement has to go into the same cell.
    cells: Sequence[str] = ()
    #: The doubtful members, each as the ID of its word and of its set.
    doubtful: Set[tuple[str, str]] = frozenset()


def doubtful_members(judgements: Iterable[Judgement]) -> set[tuple[str, str]]:
    return {(judgement.entry.id, judgement.set_id) for judgement in judgements if judgement.doubt}


def parts_of(tokens: Tokens, cell: str = "") -> list[list[str]]:
    """A word's morphemes, as many as its cell has IDs if that can be."""
    return divided(tokens, len(morpheme_ids(cell))) or morphemes(tokens)


def spans_of(parts: Sequence[Sequence[str]]) -> list[Span]:
    return list(pairwise([0, *accumulate(len(to_word(part)) for part in parts)]))


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def place_of(span: Span, parts: Sequence[Sequence[str]]) -> int:
    """The morpheme that has most of these sounds."""
    spans = spans_of(parts)
    return max(range(len(parts)), key=lambda i: overlap(spans[i], span))


def with_boundaries(tokens: Tokens, span: Span) -> Tokens:
    """The word with a boundary at either end of these sounds, and with none between them."""
    result: list[str] = []
    position = 0
    for token in unglue(tokens):
        sounds = len(to_word([token]))
        if sounds and position and position in span and result[-1] != "+":
            result.append("+")
        if token != "+" or not span[0] < position < span[1]:
            result.append(token)
        position += sounds
    return tuple(result)


def joined_notes(*notes: str) -> str:
    """Several notes in one cell, each of them once."""
    return "; ".join(dict.fromkeys(part for note in notes for part in note.split("; ") if part))


def as_cells(
    finding: Finding, cell: str, aligned: str, partial: bool, alignments: Alignments
) -> tuple[list[str], str]:
    """A row's set IDs and alignment after its links, given those that it had. "" is no set."""
    parts = parts_of(finding.tokens, cell) if partial else [list(finding.tokens)]
    ids = morpheme_ids(cell)
    ids = ids if partial and len(ids) == len(parts) else [""] * len(parts)
    rows = (partial and divided(aligned.split(), len(parts))) or list(parts)
    for link in finding.links:
        i = place_of(link.span, parts)
        ids[i] = link.cognates.id
        rows[i] = alignments.row(link.cognates, finding.language, parts[i]) or parts[i]
    between = ["+"] if len(parts) <= len(morphemes(finding.tokens)) else []
    return ids, " ".join(chain(rows[0], *([*between, *row] for row in rows[1:])))
