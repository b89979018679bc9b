"""Correcting the alignment of a set. Once the linguist has done so, fevet never realigns it."""

from collections.abc import Iterable, Mapping, Sequence

from fevet.errors import FevetError
from fevet.phonology.notation import GAP, in_brackets, normalise, to_word, unglue
from fevet.project.aligning import laid_out
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import ID, member_in, named, set_id_of
from fevet.project.members import AlignedSet, Member, as_cell
from fevet.project.schema import LINGUIST, MEMBERS
from fevet.project.settling import store_row
from fevet.project.state import State


def _bracketed_columns(rows: Iterable[Sequence[str]]) -> set[int]:
    return {column for row in rows for column, inside in enumerate(in_brackets(row)) if inside}


def _store(
    state: State, aligned: AlignedSet, columns: Mapping[str, Sequence[int]], bracketed: set[int]
) -> None:
    """Lay a set out by the columns of each member's sounds, and make its rows the linguist's."""
    members = [member for member in aligned.members if member.in_word]
    rows = laid_out([(member.tokens, columns[member.id]) for member in members], bracketed)
    if rows != [member.cells for member in members]:
        for member, row in zip(members, rows, strict=True):
            store_row(state, member.id, " ".join(row), LINGUIST)


def _check_position(member: Member, position: int) -> None:
    if not isinstance(position, int) or not 1 <= position <= len(member.in_word):
        raise FevetError(
            f"The word {member.word['ID']} has the sounds 1 to {len(member.in_word)} in this set, "
            f"and no sound {position}."
        )


def _check_brackets(row: Sequence[str], form_id: object) -> None:
    marks = "".join(cell for cell in row if cell in ("(", ")"))
    if marks != "()" * (len(marks) // 2):
        raise FevetError(f"The row of the word {form_id} must close each bracket that it opens.")


class AlignmentEdits(Editor):
    @edit
    def edit_alignment(
        self, cognateset_id: ID, rows: Mapping[ID | tuple[ID, int], str | Sequence[str]]
    ) -> str:
        """Give words of a set their rows, as in `{"12": "t a - ( k u )"}`.

        The other words keep theirs. A column in brackets is not compared, in any word.
        A pair of an ID and a number names one morpheme.
        """
        state = self.state
        aligned = state.set(set_id_of(state, cognateset_id))
        cells = {member.id: member.cells for member in aligned.members if member.in_word}
        given = []
        for key, text in rows.items():
            form_id, morpheme = (key, None) if isinstance(key, str | int) else key
            member = member_in(state, form_id, aligned.id, morpheme)
            row = unglue(text.split() if isinstance(text, str) else text)
            if to_word(row) != to_word(member.tokens):
                raise FevetError(
                    f"The row '{' '.join(row)}' has other sounds than the word {form_id}, which is "
                    f"'{' '.join(member.tokens)}'. To change its sounds, use edit_word."
                )
            _check_brackets(row, form_id)
            cells[member.id] = row
            given.append(row)
        if len({len(row) for row in cells.values()}) > 1:
            raise FevetError(
                f"The rows of set {aligned.id} would differ in length. It has {aligned.width} "
                "columns now. For another number, give a row for each of its words."
            )
        columns = {
            id_: [i for i, cell in enumerate(row) if cell != GAP and normalise(cell)]
            for id_, row in cells.items()
        }
        _store(state, aligned, columns, _bracketed_columns(cells.values()))
        return f"Aligned set {aligned.id}"

    @edit
    def move_sound(
        self, form_id: ID, cognateset_id: ID, position: int, steps: int, morpheme: int | None = None
    ) -> str:
        """Move a word's sound by some columns: to the right, or with negative `steps` to the left.

        `position` counts the sounds from 1. Sounds in the way are pushed along, at the edge into
        new columns, and a column that is left empty goes.
        """
        state = self.state
        member = member_in(state, form_id, cognateset_id, morpheme)
        _check_position(member, position)
        aligned = state.set(str(cognateset_id))
        # Columns that hold only brackets or boundaries are no steps.
        ranks = {old: new for new, old in enumerate(sorted(set(aligned.occupants.values())))}
        columns = {other.id: [ranks[old] for old in other.columns] for other in aligned.members}
        inside = _bracketed_columns([member.cells])
        moved, at = columns[member.id], position - 1
        target = moved[at] + steps
        for i, column in enumerate(moved):
            pushed = target + i - at
            moved[i] = target if i == at else max(column, pushed) if i > at else min(column, pushed)
        shift = max(0, -moved[0])
        shifted = {id_: [column + shift for column in row] for id_, row in columns.items()}
        _store(state, aligned, shifted, {ranks[old] + shift for old in inside if old in ranks})
        sound = member.cells[member.columns[at]]
        return f"Moved {sound} of {named(state, member.word)} in set {aligned.id}"

    @edit
    def bracket(
        self, form_id: ID, cognateset_id: ID, positions: Iterable[int], morpheme: int | None = None
    ) -> str:
        """Set some sounds of one word aside, as an affix. They count from 1, and none clears it."""
        state = self.state
        member, chosen = member_in(state, form_id, cognateset_id, morpheme), set(positions)
        for position in chosen:
            _check_position(member, position)
        if len(chosen) == len(member.in_word):
            raise FevetError(
                f"Nothing of the word {form_id} would be left. Take it out of its set."
            )
        aside = as_cell([position - 1 for position in chosen])
        state.put(MEMBERS, member.id, {"Set_Aside": aside, "Alignment_Method": LINGUIST})
        verb = "Bracketed a part of" if chosen else "Removed the brackets of"
        return f"{verb} {named(state, member.word)} in set {cognateset_id}"
