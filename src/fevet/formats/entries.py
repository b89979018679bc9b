"""What CLDF and LingPy wordlists have in common: words, and judgements about them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fevet.errors import FevetError, listing, suggestion
from fevet.formats.text import header_key, tidy, tidy_id
from fevet.phonology.notation import morphemes
from fevet.phonology.segmenting import segment
from fevet.reading import Reading

#: The value of `--cognates` that makes each concept a set.
BY_CONCEPT = "concept"
UNJUDGED = {"", "?", "-", "None"}
_NO = {"", "0", "false", "no", "n", "f", "none", "null", "-", "falsch", "faux"}


@dataclass(eq=False)
class Entry:
    """An attested row of a wordlist."""

    id: str
    language: str
    concept: str
    tokens: list[str]
    where: str
    #: The row's cells, by `header_key` of their column.
    cells: dict[str, str]
    loan: bool = False


@dataclass
class Judgement:
    """The claim that a word, one of its morphemes or some of its segments is in a set."""

    entry: Entry
    set_id: str
    morpheme: int | None = None
    segments: list[int] | None = None
    alignment: list[str] = field(default_factory=list)
    doubt: bool = False


class Notes:
    """What was assumed and skipped in reading, for the summary that starts each run."""

    def __init__(self) -> None:
        self.assumed: list[str] = []
        self.warnings: list[str] = []
        self._skipped: dict[str, dict[str, None]] = {}

    def skip(self, reason: str, form_id: str) -> None:
        self._skipped.setdefault(reason, {})[form_id] = None

    def mentions(self, form_id: str) -> bool:
        return any(form_id in ids for ids in self._skipped.values())

    @property
    def skipped(self) -> list[str]:
        return [
            f"Skipped {len(ids)} form{'s' if len(ids) > 1 else ''} {reason}: {listing(ids, 3)}."
            for reason, ids in self._skipped.items()
        ]


def is_true(cell: str) -> bool:
    return tidy_id(cell).casefold() not in _NO


def mark_loans(entries: Sequence[Entry]) -> None:
    """Read `Loan` and `Borrowing`. Numbers other than 0 and 1 are set IDs, not flags."""
    for column in ("LOAN", "BORROWING", "BORROWED"):
        values = {tidy_id(entry.cells.get(column, "")) for entry in entries}
        if not any(value.isdecimal() and value not in "01" for value in values):
            flags = {value for value in values if is_true(value)}
            for entry in entries if flags else ():
                entry.loan |= tidy_id(entry.cells.get(column, "")) in flags


def are_unsegmented(words: Sequence[Sequence[str]]) -> bool:
    """Whether cells that should hold segments hold whole words, or nothing."""
    filled = [word for word in words if word]
    whole = sum(len(word) == 1 and sum(map(str.isalpha, word[0])) > 2 for word in filled)
    return not filled or whole > len(filled) / 2


def ensure_segments(entries: Sequence[Entry], ipa: str | None, notes: Notes) -> None:
    """Segment a wordlist that has only whole words: as its segments, or in the column `ipa`."""
    if not entries or not are_unsegmented([entry.tokens for entry in entries]):
        return
    if any(entry.tokens for entry in entries):
        ipa = None
    elif not ipa:
        raise FevetError(f"{entries[0].where}: no row has a word. Fill the column of segments.")
    for entry in entries:
        entry.tokens = segment(entry.cells[ipa] if ipa else " ".join(entry.tokens))
    what = f"the column {ipa}" if ipa else "the words"
    notes.assumed.append(f"There are no segments, so fevet segmented {what}.")


def _ids(cell: str) -> list[str]:
    return [tidy_id(id_) for id_ in tidy(cell).split() if id_ != "+"]


def is_partial(entries: Sequence[Entry], column: str) -> bool:
    """Whether a column has one ID a morpheme, judged by the words with several IDs."""
    several = [
        len(ids) == len(morphemes(entry.tokens))
        for entry in entries
        if len(ids := _ids(entry.cells[column])) > 1 and not re.search("[,;]", entry.cells[column])
    ]
    named = "PARTIAL" in column or column.endswith("IDS")
    return bool(several) and (named or sum(several) > len(several) / 2)


def column_judgements(
    entries: Sequence[Entry], column: str, notes: Notes, alignment: str = "ALIGNMENT"
) -> list[Judgement]:
    """The judgements in a column of the word table: whole words, or one ID a morpheme."""
    partial = is_partial(entries, column)
    judgements = []
    for entry in entries:
        cell, aligned = entry.cells[column], entry.cells.get(alignment, "").split()
        if not partial:
            ids = [tidy_id(id_) for id_ in re.split("[,;]", tidy_id(cell))]
            judgements += [Judgement(entry, id_, alignment=aligned) for id_ in ids if id_]
            continue
        ids, pieces = _ids(cell), morphemes(aligned)
        if entry.tokens and ids and len(ids) != len(morphemes(entry.tokens)):
            notes.skip("whose cognate IDs and morphemes differ in number", entry.id)
            continue
        for i, id_ in enumerate(ids):
            piece = pieces[i] if len(pieces) == len(ids) else []
            judgements.append(Judgement(entry, id_, i, alignment=piece))
    return judgements


def _shared_ids(pairs: Sequence[tuple[str, str]]) -> set[str]:
    """The IDs among (set, language) pairs that put two languages together."""
    first: dict[str, str] = {}
    return {
        id_ for id_, language in pairs if first.setdefault(id_, language) != language
    } - UNJUDGED


def choose_source(
    sources: Mapping[str, Callable[[], Sequence[tuple[str, str]]]],
    other_columns: Sequence[str],
    reading: Reading,
    notes: Notes,
) -> str | None:
    """The table or column to take judgements from: the user's, or the first that groups words.

    Each of `sources` gives its (set, language) pairs when called.
    """
    if reading.cognates:
        known = {header_key(name): name for name in [*other_columns, *sources, BY_CONCEPT]}
        if header_key(reading.cognates) not in known:
            raise FevetError(
                f"--cognates: there is no table or column '{reading.cognates}'. "
                + suggestion(reading.cognates, [*sources, BY_CONCEPT])
            )
        return known[header_key(reading.cognates)]
    shared = {name: _shared_ids(pairs()) for name, pairs in sources.items()}
    # `0` may be a real ID, but a column with nothing else is the last resort.
    usable = [name for name in shared if shared[name] - {"0"}] or [n for n in shared if shared[n]]
    if len(usable) > 1:
        notes.assumed.append(
            f"There are also judgements in {listing(usable[1:])}; --cognates chooses."
        )
    return usable[0] if usable else None


def column_pairs(entries: Sequence[Entry], column: str) -> Callable[[], list[tuple[str, str]]]:
    key = header_key(column)
    return lambda: [(id_, e.language) for e in entries for id_ in _ids(e.cells[key])]


def concept_judgements(entries: Sequence[Entry], notes: Notes) -> list[Judgement]:
    notes.assumed.append("Each concept is treated as one cognate set.")
    return [Judgement(entry, entry.concept) for entry in entries]


def row_filter(reading: Reading, columns: Sequence[str]) -> Callable[..., bool]:
    """A test of rows against `--filter`. A cell such as `broad;fine` matches either value."""
    for column, _ in reading.filters:
        if header_key(column) not in map(header_key, columns):
            raise FevetError(f"--filter: no column '{column}'. {suggestion(column, columns)}")
    wanted: dict[str, set[str]] = {}
    for column, value in reading.filters:
        wanted.setdefault(header_key(column), set()).add(value)

    def passes(*rows: dict[str, str]) -> bool:
        cells = {key: tidy(next((r[key] for r in rows if key in r), "")) for key in wanted}
        return all(wanted[key] & {cell, *cell.split(";")} for key, cell in cells.items())

    return passes
