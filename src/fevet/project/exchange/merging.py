"""Taking a file's changes into a project, by comparing three versions of each word.

`base` is the file as it was last read, and `new` the file as it is. What only the file has changed
is taken over. Where the project has changed too, the project's stays, and that is a conflict.
As in git, "ours" is the project's version and "theirs" is the file's.

A file `may_correct` what it once supplied. To another source's words it adds only what they lack.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from fevet.errors import FevetError, counted, listing
from fevet.io.marks import ALIGNED_BY, DETECTION
from fevet.io.text import tidy
from fevet.phonology.notation import morphemes
from fevet.project.edits.checking import named
from fevet.project.edits.words import drop_word, put_member, put_segments
from fevet.project.exchange.editions import Edition
from fevet.project.following import followed_morphemes
from fevet.project.history import Conflict
from fevet.project.members import as_cell, is_prediction, positions_in
from fevet.project.schema import CONCEPTS, LANGUAGES, LINGUIST, MEMBERS, SETS, WORDS
from fevet.project.state import State
from fevet.project.tables import Row

#: A place in a set: the morphemes that have it, which are "" for the whole word, and the set.
Membership = tuple[str, str]
#: A difference in these cells alone is not worth the linguist's attention.
_MINOR = ("Value", "Entered_By")
_CALLED = {
    "Comment": "note",
    "Form": "spelling",
    "Parameter_ID": "concept",
    "Language_ID": "language",
}


def _morpheme_count(word: Row) -> int:
    return len(morphemes(word.get("Segments", "").split()))


def part_of(word: Row, row: Row) -> str:
    """Which morphemes of a word a row of `cognates.csv` is about. "" stands for all."""
    index = row.get("Morpheme_Index", "")
    return "" if index == "1" and _morpheme_count(word) == 1 else index


def _renumbered(rows: Iterable[Row], before: Row, after: Row) -> Iterator[Row]:
    """Rows of `cognates.csv` about a word, with the numbers that their morphemes have now."""
    old, new = (word.get("Segments", "").split() for word in (before, after))
    for row in rows:
        chosen = positions_in({"ID": "", **row}, "Morpheme_Index", MEMBERS)
        followed = followed_morphemes(chosen, old, new)
        if followed or not chosen:
            yield {**row, "Morpheme_Index": as_cell(followed)}


def _sets_named(memberships: Iterable[Membership]) -> str:
    places = (
        f"set {set_id} with morpheme {part}" if part else f"set {set_id}"
        for part, set_id in sorted(memberships)
    )
    return listing(places) or "no set"


class Merger:
    def __init__(
        self, state: State, base: Edition, new: Edition, others: Edition, author: str
    ) -> None:
        """`others` is what the project's other sources said. `author` judged the file's sets."""
        self._state, self._base, self._new, self._others = state, base, new, others
        self._author = author
        self.conflicts: list[Conflict] = []
        #: The IDs of the words that were "added", "changed", "moved" and "removed".
        self._touched: dict[str, set[str]] = defaultdict(set)
        self._successors = self._merged_sets()

    def _merged_sets(self) -> dict[str, str]:
        """For each set that the linguist has dissolved: where most of its words are now."""
        state, votes = self._state, defaultdict[str, Counter[str]](Counter)
        for id_, rows in (self._others.members | self._base.members).items():
            for row in (row for row in rows if row["Cognateset_ID"] not in state[SETS]):
                votes[row["Cognateset_ID"]].update(
                    now["Cognateset_ID"]
                    for now in state[MEMBERS].where("Form_ID", id_)
                    if now.get("Morpheme_Index") == row.get("Morpheme_Index")
                )
        return {id_: sets.most_common(1)[0][0] for id_, sets in votes.items() if sets}

    def _memberships(self, word: Row, rows: Iterable[Row]) -> dict[Membership, Row]:
        """A word's rows of `cognates.csv` by membership. A merged set counts as its successor."""
        memberships = {}
        for row in rows:
            set_id = row["Cognateset_ID"]
            memberships[part_of(word, row), self._successors.get(set_id, set_id)] = row
        return memberships

    def _our_memberships(self, word_id: str) -> dict[Membership, Row]:
        state = self._state
        return self._memberships(state[WORDS][word_id], state[MEMBERS].where("Form_ID", word_id))

    def _conflict(self, word_id: str, word: Row, message: str, set_id: str = "") -> None:
        cited = f"{named(self._state, word)} ({word_id})"
        self.conflicts.append(Conflict(f"{cited}: {message}", word_id, set_id))

    @staticmethod
    def _compared(
        base: Row, new: Row, ours: Row, may_correct: bool
    ) -> tuple[dict[str, str], list[str]]:
        """The cells to take over, and the columns in conflict."""
        taken, disputed = {}, []
        for column in {**new, **base} if new != base else ():
            was, theirs, our_cell = (tidy(row.get(column, "")) for row in (base, new, ours))
            if theirs in (was, our_cell) or not (theirs or may_correct):
                continue
            if our_cell == was and (may_correct or not our_cell):
                taken[column] = new.get(column, "")
            elif column not in _MINOR and (may_correct or column != "Form"):
                disputed.append(column)
        return taken, disputed

    @staticmethod
    def _difference(column: str, new: Row, ours: Row) -> str:
        theirs, kept = (f"'{row[column]}'" if column in row else "none" for row in (new, ours))
        name = _CALLED.get(column, column.lower())
        return f"for its {name}, the file has {theirs}. The project keeps {kept}."

    def _merge_rows(self, table: str, base: Mapping[str, Row], new: Mapping[str, Row]) -> None:
        """The languages, concepts or sets. A set is added only with its first word."""
        state = self._state
        for id_, row in new.items():
            if id_ not in state[table]:
                if table != SETS:
                    state.put(table, id_, row)
                continue
            ours = state[table][id_]
            taken, disputed = self._compared(base.get(id_, {}), row, ours, id_ in base)
            state.put(table, id_, taken)
            for column in disputed if table == SETS else ():
                message = f"Set {id_}: {self._difference(column, row, ours)}"
                self.conflicts.append(Conflict(message, cognateset_id=id_))

    def _join(self, word_id: str, set_id: str, row: Row) -> None:
        """Put a word into a set, as the file's `row` of `cognates.csv` says.

        Only the brackets of its alignment count for now. Whole alignments are merged afterwards.
        """
        state, word = self._state, self._state[WORDS][word_id]
        if set_id not in state[SETS]:
            state.put(SETS, set_id, self._new.sets.get(set_id, {}))
        if is_prediction(word):
            cells = {"Form_ID": word_id, "Cognateset_ID": set_id, "Judged_By": row["Judged_By"]}
            cells["Morpheme_Index"] = row.get("Morpheme_Index", "")
            state.put(MEMBERS, str(state[MEMBERS].next_number()), cells)
            return
        if self._has_linguists_proto_form(set_id, word):
            self._conflict(
                word_id, word, f"it stays out of set {set_id}, which has your proto-form.", set_id
            )
            return
        id_ = put_member(state, word_id, set_id, positions_in(row, "Morpheme_Index", MEMBERS))
        columns = ("Doubt", "Judged_By", DETECTION, "Alignment", "Explanation")
        state.put(MEMBERS, id_, {column: row.get(column, "") for column in columns})

    def _words_in(self, set_id: str, language: str) -> list[Row]:
        rows = self._state[MEMBERS].where("Cognateset_ID", set_id)
        words = (self._state[WORDS][row["Form_ID"]] for row in rows)
        return [word for word in words if word["Language_ID"] == language]

    def _has_linguists_proto_form(self, set_id: str, word: Row) -> bool:
        if word["Language_ID"] not in self._state.ancestor_ids:
            return False
        rivals = self._words_in(set_id, word["Language_ID"])
        not_in_file = (rival for rival in rivals if rival["ID"] not in self._new.words)
        return any(rival.get("Entered_By") == LINGUIST for rival in not_in_file)

    def _add_word(self, id_: str, word: Row) -> None:
        memberships = self._memberships(word, self._new.members.get(id_, ()))
        if is_prediction(word) and any(
            self._words_in(set_id, word["Language_ID"]) for _, set_id in memberships
        ):
            return  # The project already has a word where the file has a prediction.
        self._state.put(WORDS, id_, word)
        for (_, set_id), row in memberships.items():
            self._join(id_, set_id, row)
        self._touched["added"].add(id_)

    def _moves(
        self, id_: str, base: Mapping[Membership, Row], same_division: bool, may_correct: bool
    ) -> tuple[set[Membership], set[Membership]]:
        """The memberships that a word loses and gains. Each morpheme is judged by itself, as long
        as all three versions divide the word alike."""
        word, current = self._state[WORDS][id_], self._our_memberships(id_)
        new = self._memberships(self._new.words[id_], self._new.members.get(id_, ()))
        everything = {*base, *new, *current}
        parts = {part for part, _ in everything}
        groups = [everything]
        if all(part.isdecimal() for part in parts):
            groups = [
                {(part, set_id) for part, set_id in everything if part == morpheme}
                for morpheme in sorted(parts)
            ]
        lost, gained = set[Membership](), set[Membership]()
        for group in groups:
            was, theirs, ours = (group & version.keys() for version in (base, new, current))
            if theirs in (was, ours) or not (theirs or may_correct):
                continue
            leaving, their_sets = ours - theirs, {set_id for _, set_id in theirs}
            may_change = ours == was and (may_correct or not ours)
            loses_work = any(
                self._is_linguists(current[part, set_id], base.get((part, set_id), {}))
                for part, set_id in leaving
                if set_id not in their_sets
            )
            if may_change and not loses_work and (same_division or parts == {""}):
                lost, gained = lost | leaving, gained | (theirs - ours)
            else:
                message = (
                    f"the file has it in {_sets_named(theirs)}. It stays in {_sets_named(ours)}."
                )
                _, set_id = min(ours or theirs)
                self._conflict(id_, word, message, set_id)
        return lost, gained

    def _is_linguists(self, row: Row, as_read: Row) -> bool:
        """Whether the linguist has put work into a membership that the file does not know of."""
        if self._author == LINGUIST:
            return row.get("Explanation") != as_read.get("Explanation")
        is_checked = "Checked" in self._state[SETS][row["Cognateset_ID"]]
        return (
            is_checked
            or "Explanation" in row
            or LINGUIST in (row.get("Judged_By"), row.get(ALIGNED_BY))
        )

    def _merge_word(self, id_: str, earlier: Edition) -> None:
        """Merge a word's cells and memberships. `earlier` is the edition that supplied it."""
        state, may_correct = self._state, earlier is self._base
        base, new, ours = earlier.words.get(id_, {}), self._new.words[id_], state[WORDS][id_]
        taken, disputed = self._compared(base, new, ours, may_correct)
        if "Segments" in disputed:  # The spelling goes with the segments.
            taken.pop("Form", "")
            disputed = [column for column in disputed if column != "Form"]
        was = self._memberships(base, earlier.members.get(id_, ()))
        # The segments come first, so that the memberships are compared in the same division.
        if "Segments" in taken and self._put_segments(ours, new, {}, {}):
            ours = state[WORDS][id_]  # Its judgements have followed their morphemes.
        if ours.get("Segments") == new.get("Segments") != base.get("Segments"):
            was = self._memberships(new, _renumbered(was.values(), base, new))
        same_division = _morpheme_count({**ours, **taken}) == _morpheme_count(new)
        lost, gained = self._moves(id_, was, same_division, may_correct)
        theirs = self._memberships(new, self._new.members.get(id_, ()))
        present = self._our_memberships(id_)
        removed = [present.pop(membership) for membership in sorted(lost)]
        for row in removed:
            state.remove(MEMBERS, row["ID"])
        # Segments that were refused above may be possible without the lost memberships.
        if "Segments" in taken and not self._put_segments(ours, new, present, theirs):
            disputed.append("Segments")
            taken, lost, gained = {}, set(), set()
            for row in removed:
                state.put(MEMBERS, row["ID"], row)
        state.put(WORDS, id_, taken)
        for part, set_id in sorted(gained):
            # A word that is only divided in another way keeps what was said of its membership.
            same_set = next((row for row in removed if row["Cognateset_ID"] == set_id), {})
            columns = ("Judged_By", "Explanation", "Doubt")
            kept = {column: same_set[column] for column in columns if column in same_set}
            self._join(id_, set_id, {**theirs[part, set_id], **kept})
        for membership in sorted(present.keys() & theirs.keys() & was.keys()):
            self._merge_member(
                present[membership], was[membership], theirs[membership], may_correct
            )
        for column in disputed:
            self._conflict(id_, ours, self._difference(column, new, ours))
        if taken:
            self._touched["changed"].add(id_)
        if lost or gained:
            self._touched["moved"].add(id_)

    def _put_segments(
        self,
        word: Row,
        new: Row,
        present: Mapping[Membership, Row],
        theirs: Mapping[Membership, Row],
    ) -> bool:
        """Give a word the file's segments, and its `present` memberships the file's morphemes.

        Returns False if the word would lose a morpheme that the project has in a set.
        """
        try:
            put_segments(self._state, word, new.get("Segments", "").split())
        except FevetError:
            return False
        if word.get("Form") == new.get("Form"):
            self._state.put(WORDS, word["ID"], {"Form": new.get("Form", "")})
        for membership in sorted(present.keys() & theirs.keys()):
            index = theirs[membership].get("Morpheme_Index", "")
            self._state.put(MEMBERS, present[membership]["ID"], {"Morpheme_Index": index})
        return True

    def _merge_member(self, ours: Row, base: Row, new: Row, may_correct: bool) -> None:
        """A doubt that the file raises or drops, and an automatic judgement that it confirms."""
        cells = {
            column: new.get(column, "")
            for column in ("Doubt", DETECTION)
            if ours.get(column) == base.get(column) != new.get(column)
        }
        was_judged = self._author != LINGUIST and ours.get("Judged_By") == LINGUIST
        if cells and may_correct and not was_judged:
            self._state.put(MEMBERS, ours["ID"], cells | {"Judged_By": new["Judged_By"]})
            self._touched["changed"].add(ours["Form_ID"])

    def _remove_word(self, id_: str) -> None:
        word, base = self._state[WORDS][id_], self._base.words[id_]
        was, ours = (
            self._memberships(base, self._base.members.get(id_, ())),
            self._our_memberships(id_),
        )
        columns = {*word, *base} - {"ID"}
        edited = any(tidy(word.get(name, "")) != tidy(base.get(name, "")) for name in columns)
        judged = was.keys() != ours.keys() or any(
            self._is_linguists(row, was[membership]) for membership, row in ours.items()
        )
        if (edited or judged) and not is_prediction(word):
            self._conflict(
                id_, word, "the file no longer has it. It stays, since you have worked on it."
            )
        elif not edited:
            drop_word(self._state, id_)
            self._touched["removed"].add(id_)

    def run(self) -> None:
        state, base, new, others = self._state, self._base, self._new, self._others
        self._merge_rows(LANGUAGES, base.languages, new.languages)
        # New columns are placed by the tallies of the sets as they were. A change of languages
        # drops those, so they are counted again here, before any set changes.
        for ancestor in state.ancestors:
            len(ancestor.tallies)
        self._merge_rows(CONCEPTS, base.concepts, new.concepts)
        self._merge_rows(SETS, base.sets, new.sets)
        for id_ in base.words:
            if id_ in state[WORDS] and id_ not in new.words and id_ not in others.words:
                self._remove_word(id_)
        for id_, word in new.words.items():
            earlier = base if id_ in base.words else others
            if word == earlier.words.get(id_) and _judgements(new, id_) == _judgements(
                earlier, id_
            ):
                continue
            if id_ in state[WORDS]:
                self._merge_word(id_, earlier)
            elif id_ not in earlier.words:
                self._add_word(id_, word)
            elif earlier is base and not is_prediction(word):
                self._conflict(
                    id_, word, "the file has changed it. You removed it, so it stays out."
                )

    @property
    def summary(self) -> list[str]:
        verbs = (verb for verb in ("added", "changed", "moved", "removed") if self._touched[verb])
        return [f"{counted(len(self._touched[verb]), 'word')} {verb}" for verb in verbs]


def _judgements(edition: Edition, word_id: str) -> list[tuple[str, ...]]:
    rows = edition.members.get(word_id, ())
    columns = ("Cognateset_ID", "Morpheme_Index", "Doubt", DETECTION)
    return [tuple(row.get(column, "") for column in columns) for row in rows]
