"""Taking over the changes in a wordlist's column PATTERNS."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from fevet.phonology.notation import in_brackets
from fevet.project.ancestors import Site
from fevet.project.edits.patterns import regroup, split_off
from fevet.project.exchange.alignments import (
    Part,
    cells_of,
    members_by_part,
    rows_by_set,
    sound_columns,
    usable_rows,
)
from fevet.project.exchange.editions import Edition
from fevet.project.exchange.matching import one_to_one
from fevet.project.history import Conflict
from fevet.project.schema import LINGUIST, PATTERNS, SETS
from fevet.project.state import State
from fevet.project.tables import Row


class _Claim(NamedTuple):
    """What a file says of one of the project's sites."""

    site: Site
    #: The file's own number for it, now and when the file was last read. "" for none.
    number: str
    earlier: str


def _numbers(row: Row) -> dict[int, str]:
    """By column: a row's pattern numbers. LingRex, unlike EDICTOR, counts columns in brackets."""
    numbers, inside = row.get("Patterns", "").split(), in_brackets(cells_of(row))
    columns = [i for i in range(len(inside)) if not inside[i] or len(numbers) == len(inside)]
    pairs = zip(columns, numbers, strict=True) if len(columns) == len(numbers) else ()
    return {column: number for column, number in pairs if number != "0"}


def _by_sound(rows: Mapping[Part, Row], numbers: Mapping[int, str]) -> dict[tuple[Part, int], str]:
    return {
        (part, position): numbers[column]
        for part, row in rows.items()
        for position, column in enumerate(sound_columns(row))
        if column in numbers
    }


class PatternMerger:
    """Moves the sites whose numbers a wordlist has changed. To be run after the realignment."""

    def __init__(self, state: State, base: Edition, new: Edition) -> None:
        self._state, self._base, self._new = state, base, new
        rows = (state[PATTERNS].get(id_, {}) for id_ in base.pattern_ids)
        ancestors = (row["Ancestor"] for row in rows if row.get("Ancestor") in state.ancestor_ids)
        self._ancestor, self._earlier_sets = (
            state.ancestor(next(ancestors, None)),
            rows_by_set(base),
        )
        self.conflicts: list[Conflict] = []
        self.count = 0

    def _ruling_row(self, set_id: str, rows: Mapping[Part, Row]) -> Row | None:
        """The first row whose numbers somebody has changed.

        EDICTOR copies the first row's numbers to the others, even if that word has come from
        another set, and pads them after a realignment. Neither is a judgement.
        """

        def given(row: Row) -> list[str]:
            return [number for number in row.get("Patterns", "").split() if number != "0"]

        stale = [given(row) for id_, _ in rows for row in self._base.members.get(id_, ())]
        for part, row in rows.items():
            numbers = given(row)
            if numbers and not any(numbers == old[: len(numbers)] for old in stale):
                if _numbers(row):
                    return row
                message = (
                    f"Set {set_id}: PATTERNS was left out, since it does not have one number for "
                    f"each column of the word {part[0]}."
                )
                self.conflicts.append(Conflict(message, part[0], set_id))
                break
        return None

    def _claims(self, set_id: str, rows: Mapping[Part, Row]) -> Iterator[_Claim]:
        members, earlier_rows = (
            members_by_part(self._state, set_id),
            self._earlier_sets.get(set_id, {}),
        )
        earlier: dict[tuple[Part, int], str] = {}
        for part, row in earlier_rows.items():
            earlier |= _by_sound({part: row}, _numbers(row))
        ruling, usable = self._ruling_row(set_id, rows), usable_rows(rows, members)
        given = _by_sound(usable, _numbers(ruling)) if ruling else earlier
        votes: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
        for (part, position), number in given.items():
            if part in usable:
                was = earlier.get((part, position), "")
                votes[members[part].columns[position]][number, was] += 1 if was else 0
        for site in self._ancestor.sites(self._state.set(set_id)):
            if site.column in votes:
                yield _Claim(site, *votes[site.column].most_common(1)[0][0])

    def _pattern_ids(self, claims: Collection[_Claim]) -> dict[str, str]:
        """The project's pattern for each number of the file that has one. If the patterns were
        computed anew, their numbers mean nothing, and their sites tell which is which."""
        known = {number: id_ for id_, number in self._base.pattern_ids.items()}
        compared = [claim for claim in claims if claim.earlier]
        if 2 * sum(claim.number == claim.earlier for claim in compared) > len(compared):
            return known
        return one_to_one(
            Counter(
                (claim.number, known[claim.earlier]) for claim in compared if claim.earlier in known
            )
        )

    def run(self) -> None:
        state, ancestor, sets = self._state, self._ancestor, rows_by_set(self._new)
        self._new.pattern_ids = dict(self._base.pattern_ids)
        if self._new.members == self._base.members:
            return
        claims = [
            claim
            for id_, rows in sets.items()
            if id_ in state[SETS]
            for claim in self._claims(id_, rows)
        ]
        ids = self._pattern_ids(claims)
        earlier_ids = {number: id_ for id_, number in self._base.pattern_ids.items()}
        for site, number, earlier in claims:
            mine, was = state[PATTERNS][str(site.pattern)], earlier_ids.get(earlier, "")
            if number in ids and ids[number] in (was, mine["ID"]):
                continue
            is_linguists = site.placed_by_linguist or mine.get("Grouped_By") == LINGUIST
            if mine["ID"] != was and is_linguists:
                message = (
                    f"Set {site.set_id}: the file has column {site.column + 1} in pattern "
                    f"{number}. It stays in pattern {site.pattern}, where you put it."
                )
                self.conflicts.append(Conflict(message, cognateset_id=site.set_id))
                continue
            if state[PATTERNS].get(ids.get(number, ""), {}).get("Ancestor") != ancestor.id:
                ids[number] = str(split_off(state, mine, []))
            regroup(state, ancestor, [site], int(ids[number]), placed=True)
            self.count += 1
        self._new.pattern_ids = {id_: number for number, id_ in ids.items()}
