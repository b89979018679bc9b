"""Claims that words are cognate, and the columns that hold them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from fevet.comparison.cognates.placing import place
from fevet.errors import FevetError, counted, listing, suggestion
from fevet.io.entries import Entry
from fevet.io.limits import checked_word
from fevet.io.notes import Notes
from fevet.io.text import each, header_key, tidy, tidy_id
from fevet.io.words import Tokens
from fevet.options.reading import AUTO, BY_CONCEPT, Reading
from fevet.phonology.notation import (
    Word,
    boundaries_of,
    divided,
    normalise,
    sound_positions,
    to_word,
    unglue,
)

UNJUDGED = frozenset(("", "?", "??", "???", "-", "--", "–", "—", "None"))
#: What people, R, pandas and databases write for no value. Each could also name a set.
PERHAPS_UNJUDGED = frozenset(("na", "n/a", "n.a.", "nan", "null", "none", "<na>", "x", ".", "\\n"))
BY_CONCEPT_NOTE = "Each concept is treated as one cognate set."
_PROGRAMS = re.compile("(?i)sca|library|progressive|ling(py|rex)|lexstat|auto|algo|mafft|fevet")
_PEOPLE = re.compile("(?i)expert|manual|hand|corrected|checked")

#: A source of judgements is passed over if it groups under this share of the words that another
#: does, and gets a warning if it groups under the second.
_BARELY_BEGUN, _INCOMPLETE = 0.5, 0.8

#: Words, each with the ID of a set that it is in.
Memberships = Iterable[tuple[str, Entry]]


@dataclass(slots=True)
class Judgement:
    """The claim that a word, or a part of it, is in a set."""

    entry: Entry
    set_id: str
    #: The word's or the part's row in the set's alignment.
    alignment: str = ""
    part: Tokens | None = None
    #: The part's first morpheme or segment, from 0.
    place: int | None = None
    doubt: bool = False
    #: Whether the dataset says that a program made the alignment.
    by_program: bool = False
    #: How the judgement came about, if a table of judgements says so.
    method: str = ""
    #: Whether the set's ID is a gloss, in which a question mark is no doubt.
    by_concept: bool = False
    #: For a part: the positions of its sounds in the word, and the word if it is a cell's variant.
    positions: tuple[int, ...] = ()
    word: Tokens = ()


class Membership(NamedTuple):
    set_id: str
    doubt: bool = False
    loan: bool = False


def is_program(method: str) -> bool:
    """Whether a cell of the column Alignment_Method names a program."""
    return bool(_PROGRAMS.search(method)) and not _PEOPLE.search(method)


def membership(id_: str) -> Membership:
    """`3?` is a doubtful member of set 3. `-3` is LingPy's loan, and `!3` EDICTOR's highlight."""
    if match := re.fullmatch(r"(.*[^?\s])\s?(\?+|\(\?\))", id_):
        return membership(match[1])._replace(doubt=True)
    if id_[:1] in "-!" and id_[1:].isdecimal():
        return Membership(id_[1:], loan=id_[0] == "-")
    return Membership(id_)


def morpheme_ids(cell: str) -> list[str]:
    return [tidy_id(id_) for id_ in tidy(cell).split() if id_ != "+"]


def word_ids(cell: str) -> list[str]:
    return [id_ for id_ in map(tidy_id, re.split("[,;]", tidy_id(cell))) if id_]


def is_partial(entries: Sequence[Entry], cells: Sequence[str], name: str) -> bool:
    """Whether a column has one ID a morpheme, judged by the words with several IDs."""
    counts = {
        cell: count
        for cell in set(cells)
        if not cell.isalnum()
        and (count := len(morpheme_ids(cell))) > 1
        and not re.search("[,;]", cell)
    }
    several = [e for e in entries if cells[e.row] in counts] if counts else []
    if "PARTIAL" in name or name.endswith("IDS"):
        return bool(several)
    fitting = sum(bool(divided(e.tokens, counts[cells[e.row]])) for e in several)
    return fitting > len(several) / 2


def column_judgements(
    entries: Sequence[Entry],
    cells: Sequence[str],
    alignments: Sequence[str],
    partial: bool,
    notes: Notes,
) -> Iterator[Judgement]:
    """The judgements in a column of the word table: whole words, or one ID a morpheme."""
    ids = each(morpheme_ids if partial else word_ids, cells)
    if not partial:
        for entry in entries:
            yield from (Judgement(entry, id_, alignments[entry.row]) for id_ in ids[entry.row])
        return
    by_word = [
        _morphemes(entry, tokens, ids[entry.row], alignments[entry.row])
        for entry in entries
        for tokens in (entry.tokens, *entry.variants)
    ]
    misfits = [word for word in by_word if word and word[0].word and word[0].part is None]
    place_by_likeness(misfits, chain.from_iterable(by_word), notes)
    yield from (judgement for word in by_word for judgement in word if judgement.set_id)


def _morphemes(entry: Entry, tokens: Tokens, ids: list[str], alignment: str) -> list[Judgement]:
    """One judgement for each ID. They have no parts if the word has another number of morphemes."""
    judgements = [Judgement(entry, id_, word=tokens) for id_ in ids]
    parts = divided(tokens, len(ids))
    if parts:
        rows = alignment and divided(alignment.split(), len(ids))
        for i, judgement in enumerate(judgements):
            judgement.alignment = " ".join(rows[i]) if rows else ""
            judgement.part, judgement.place = tuple(parts[i]), i
            judgement.positions = sound_positions(parts, [i])
    return judgements


def place_by_likeness(
    misfits: Sequence[Sequence[Judgement]], judgements: Iterable[Judgement], notes: Notes
) -> None:
    """Give each judgement of some words the part that is most like its set, and warn of that.

    `misfits` has the judgements of each such word in order. Those among `judgements` that have a
    part show what the sets are like. A judgement for which no part is left loses its set ID.
    """
    if not misfits:
        return
    # IDs may restart in each concept, so a set's members under the word's own concept come first.
    members: dict[tuple[str, str | None], set[Word]] = defaultdict(set)
    for judgement in judgements:
        if judgement.part and judgement.set_id not in (*UNJUDGED, "0"):
            for concept in (judgement.entry.concept, None):
                members[membership(judgement.set_id).set_id, concept].add(to_word(judgement.part))
    readings = []
    for word in misfits:
        entry, ids = word[0].entry, [membership(judgement.set_id).set_id for judgement in word]
        tokens = word[0].word or entry.tokens
        sounds, boundaries = checked_word(tokens, f"Form {entry.id}"), boundaries_of(tokens)
        cognates = [members[id_, entry.concept] or members[id_, None] for id_ in ids]
        spans = place(sounds, boundaries, cognates)
        segments = [token for token in unglue(tokens) if token != "+"]
        spoken = [i for i, token in enumerate(segments) if normalise(token)]
        is_cut = len(word) > len(boundaries) + 1
        for number, (judgement, span) in enumerate(zip(word, spans, strict=True)):
            judgement.alignment, judgement.positions = "", tuple(span)
            if span:
                judgement.part = tuple(segments[spoken[span[0]] : spoken[span[-1]] + 1])
                judgement.place = number if is_cut else bisect(boundaries, span.start)
            else:
                judgement.set_id = ""
        parts = ("".join(sounds[span.start : span.stop]) or "nothing" for span in spans)
        reading = ", ".join(f"{id_} = {part}" for id_, part in zip(ids, parts, strict=True))
        readings.append(f"{entry.id} ({reading})")
    warning = (
        f"The cognate IDs do not fit the morphemes in {counted(len(misfits), 'form')}, so each ID "
        f"was given to the part that is most like its set: {listing(readings, 3)}. To be sure, "
        "write one ID for each morpheme, with + between the morphemes and 0 for no set."
    )
    if warning not in notes.warnings:
        notes.warnings.append(warning)


def _grouped(memberships: Memberships, placeholders: bool = False) -> int:
    """How many words share a set with another language's.

    IDs such as `0` and `NA` mostly stand for no set, and count only as `placeholders`.
    """
    sets: dict[str, list[Entry]] = defaultdict(list)
    for id_, entry in memberships:
        sets[id_].append(entry)
    words: set[Entry] = set()
    for id_, members in sets.items():
        is_placeholder = id_ == "0" or id_.casefold() in PERHAPS_UNJUDGED
        is_set = id_ not in UNJUDGED and (placeholders or not is_placeholder)
        if is_set and any(entry.language != members[0].language for entry in members):
            words.update(members)
    return len(words)


def choose_source(
    sources: Mapping[str, Callable[[], Memberships]],
    other_columns: Sequence[str],
    reading: Reading,
    notes: Notes,
) -> str | None:
    """The table or column of the judgements: the user's, or the first that is more than begun."""
    if reading.cognates == AUTO:
        return None
    if reading.cognates:
        known = {header_key(name): name for name in [*other_columns, *sources, BY_CONCEPT]}
        if header_key(reading.cognates) not in known:
            raise FevetError(
                f"--cognates: there is no table or column '{reading.cognates}'. "
                + suggestion(reading.cognates, [*sources, *other_columns, BY_CONCEPT, AUTO])
            )
        return known[header_key(reading.cognates)]
    sizes = {name: _grouped(memberships()) for name, memberships in sources.items()}
    if not any(sizes.values()):
        sizes = {name: _grouped(memberships(), True) for name, memberships in sources.items()}
    usable = [name for name, size in sizes.items() if size]
    if not usable:
        return None
    first, fullest = usable[0], max(usable, key=sizes.__getitem__)
    chosen = next(name for name in usable if sizes[name] >= _BARELY_BEGUN * sizes[fullest])
    if sizes[first] < _INCOMPLETE * sizes[fullest]:
        notes.warnings.append(
            f"{first} groups only {counted(sizes[first], 'word')}, and {fullest} "
            f"{sizes[fullest]}. {chosen} is used; --cognates chooses."
        )
    elif len(usable) > 1:
        notes.assumed.append(
            f"There are also judgements in {listing(usable[1:])}; --cognates chooses."
        )
    return chosen


def column_pairs(entries: Sequence[Entry], cells: Sequence[str]) -> Memberships:
    return ((id_, entry) for entry in entries for id_ in morpheme_ids(cells[entry.row]))


def likely_columns(entries: Sequence[Entry], columns: Mapping[str, Sequence[str]]) -> list[str]:
    """The columns that could hold judgements: their values join languages within a concept."""

    def is_likely(cells: Sequence[str]) -> bool:
        concepts: dict[str, set[str]] = {}
        for entry in entries:
            concepts.setdefault(cells[entry.row], set()).add(entry.concept)
        local = sum(len(own) == 1 for own in concepts.values()) > len(concepts) / 2
        short = all(
            cell.strip("?!- ").replace(" ", "").isdecimal() or not cell for cell in concepts
        )
        return len(concepts) > 1 and (local or short) and _grouped(column_pairs(entries, cells)) > 0

    named = [name for name in columns if re.search("COG|ETYM|ROOT|SET|CLASS", header_key(name))]
    return [name for name in dict.fromkeys([*named, *columns]) if is_likely(columns[name])]
