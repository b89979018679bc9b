"""Taking over the alignments that a file has changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from fevet.io.marks import ALIGNED_BY
from fevet.phonology.notation import GAP, in_brackets, normalise, to_word
from fevet.project.aligning import laid_out
from fevet.project.exchange.editions import Edition
from fevet.project.exchange.merging import part_of
from fevet.project.history import Conflict
from fevet.project.members import Member, is_prediction
from fevet.project.schema import FEVET, LINGUIST, MEMBERS, SETS
from fevet.project.settling import store_row
from fevet.project.state import State
from fevet.project.tables import Row

#: A word's ID, and which of its morphemes are meant.
Part = tuple[str, str]


def cells_of(row: Row) -> list[str]:
    return row.get("Alignment", "").split()


def sound_columns(row: Row) -> list[int]:
    return [i for i, cell in enumerate(cells_of(row)) if cell != GAP and normalise(cell)]


def _shape(rows: Mapping[Part, Row], parts: Collection[Part]) -> list[list[tuple[int, bool]]]:
    """How some words stand to each other, whatever their sounds and the set's other words."""
    used = sorted({column for part in parts for column in sound_columns(rows[part])})
    return [
        [(used.index(i), in_brackets(cells_of(rows[part]))[i]) for i in sound_columns(rows[part])]
        for part in sorted(parts)
    ]


def rows_by_set(edition: Edition) -> dict[str, dict[Part, Row]]:
    sets: dict[str, dict[Part, Row]] = defaultdict(dict)
    for id_, rows in edition.members.items():
        word = edition.words[id_]
        for row in rows if not is_prediction(word) else ():
            sets[row["Cognateset_ID"]][id_, part_of(word, row)] = row
    return sets


def members_by_part(state: State, set_id: str) -> dict[Part, Member]:
    members = (member for member in state.set(set_id).members if member.in_word)
    return {(member.word["ID"], part_of(member.word, member.row)): member for member in members}


def usable_rows(rows: Mapping[Part, Row], members: Mapping[Part, Member]) -> dict[Part, Row]:
    """The aligned rows that have the sounds of the project's words, and the length of most."""
    fitting = {
        part: row
        for part, row in rows.items()
        if ALIGNED_BY in row and part in members
        if to_word(cells_of(row)) == to_word(members[part].tokens)
    }
    widths = Counter(len(cells_of(row)) for row in fitting.values())
    width = max(widths, key=widths.__getitem__, default=0)
    return {part: row for part, row in fitting.items() if len(cells_of(row)) == width}


class AlignmentMerger:
    """To be run after the words are merged, and before their sets are realigned."""

    def __init__(
        self, state: State, base: Edition, new: Edition, before: Edition, author: str
    ) -> None:
        """`before` is the project as it was before the words were merged."""
        self._state, self._base, self._author = state, base, author
        self._versions = list(map(rows_by_set, (base, new, before)))
        self.conflicts: list[Conflict] = []
        self.count = 0

    def _store(self, set_id: str, rows: Mapping[Part, Row], judged: Collection[Part]) -> None:
        """The set's other words are then fitted to these rows."""
        state, members = self._state, members_by_part(self._state, set_id)
        bracketed = {
            i
            for row in rows.values()
            for i, inside in enumerate(in_brackets(cells_of(row)))
            if inside
        }
        laid = laid_out(
            [(members[part].tokens, sound_columns(row)) for part, row in rows.items()], bracketed
        )
        for (part, row), cells in zip(rows.items(), laid, strict=True):
            method = self._author if part in judged else members[part].aligned_by or row[ALIGNED_BY]
            store_row(state, members[part].id, " ".join(cells), method)
        for part in (part for part in members if part not in rows):
            state.put(MEMBERS, members[part].id, {ALIGNED_BY: ""})

    def _conflict(self, set_id: str, message: str) -> None:
        self.conflicts.append(Conflict(f"Set {set_id}: {message}", cognateset_id=set_id))

    def _take_brackets(
        self, members: Mapping[Part, Member], base: Mapping[Part, Row], new: Mapping[Part, Row]
    ) -> None:
        """In a set that the file does not align, its rows still say what is left out."""

        def bracketed(row: Row) -> list[int]:
            inside = in_brackets(cells_of(row))
            return [i for i, column in enumerate(sound_columns(row)) if inside[column]]

        for part, row in new.items():
            if ALIGNED_BY in row or part not in base or part not in members or not cells_of(row):
                continue
            if bracketed(row) != bracketed(base[part]) and members[part].aligned_by != LINGUIST:
                store_row(self._state, members[part].id, row["Alignment"], "")

    def _judged(self, set_id: str, usable: Collection[Part]) -> list[Part]:
        """The rows that somebody has aligned in the file since it was last read."""
        base, new, _ = (version.get(set_id, {}) for version in self._versions)
        members, judged = members_by_part(self._state, set_id), []
        for part, row in new.items():
            earlier = base.get(part, {})
            is_as_read = ALIGNED_BY in earlier and cells_of(row) == cells_of(earlier)
            if part not in members or row.get(ALIGNED_BY, FEVET) == FEVET or is_as_read:
                continue
            sounds = to_word(cells_of(row))
            if part in usable:
                judged.append(part)
            elif sounds == to_word(cells_of(earlier)) == to_word(members[part].tokens):
                message = f"the row of the word {part[0]} differs in length, and was left out."
                self._conflict(set_id, message)
        return judged

    def _merge(self, set_id: str) -> None:
        base, new, before = (version.get(set_id, {}) for version in self._versions)
        members = members_by_part(self._state, set_id)
        self._take_brackets(members, base, new)
        rows = usable_rows(new, members)
        judged = self._judged(set_id, rows)
        known = [part for part in rows if part in before]
        is_foreign = before and not any(id_ in self._base.words for id_, _ in known)
        if not judged or is_foreign:  # A further wordlist does not realign another source's words.
            return
        comparable = [
            part
            for part in known
            if ALIGNED_BY in base.get(part, {})
            if len({len(sound_columns(version[part])) for version in (base, rows, before)}) == 1
        ]
        was, theirs, mine = (_shape(version, comparable) for version in (base, rows, before))
        is_realigned = theirs != was or not comparable
        # The linguist may revise in EDICTOR the alignment that went there, but not a later one.
        linguists = {part for part, row in before.items() if row.get(ALIGNED_BY) == LINGUIST}
        is_revision = self._author == LINGUIST and mine == was and linguists <= base.keys()
        if linguists and not is_revision:
            if is_realigned and _shape(rows, known) != _shape(before, known):
                self._conflict(set_id, "the file aligns it in another way. Your alignment stays.")
        elif is_realigned:
            self._store(set_id, rows, rows)
            self.count += bool(before)
        elif mine == was and (added := [part for part in judged if part not in comparable]):
            self._store(set_id, rows, added)

    def run(self) -> None:
        base, new, _ = self._versions
        for set_id, rows in new.items():
            if rows != base.get(set_id) and set_id in self._state[SETS]:
                self._merge(set_id)
