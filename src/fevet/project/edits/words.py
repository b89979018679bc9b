"""Correcting, adding and removing words."""

from collections.abc import Mapping, Sequence

from fevet.errors import FevetError
from fevet.io.text import tidy
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import (
    ID,
    Segments,
    attested_row,
    concept_of,
    given_cells,
    members_of,
    named,
    segments_of,
    set_id_of,
    text_of,
    word_row,
)
from fevet.project.following import followed_morphemes, moved_sounds
from fevet.project.members import Member, as_cell, is_prediction, positions_in
from fevet.project.schema import LANGUAGES, LINGUIST, MEMBERS, WORDS
from fevet.project.state import State
from fevet.project.tables import Row

#: The IDs of the linguist's own words start so, which keeps them apart from a source's.
NEW_WORD_PREFIX = "new-"


def _following_cells(member: Member, word: Row) -> dict[str, str]:
    """A member's morphemes and set-aside sounds, as they are in its corrected word."""
    segments = word["Segments"].split()
    moved, cells = moved_sounds(member.segments, segments), {}
    if member.morphemes:
        kept = followed_morphemes(member.morphemes, member.segments, segments)
        if not kept:
            raise FevetError(
                f"The word {word['ID']} would lose the morpheme that is in set "
                f"{member.row['Cognateset_ID']}. Take that out of its set first."
            )
        cells["Morpheme_Index"] = as_cell(kept)
    aside = positions_in(member.row, "Set_Aside", MEMBERS)
    wanted = {moved.get(old) for i, old in enumerate(member.in_word) if i in aside}
    now = Member({**member.row, **cells}, word).in_word
    return cells | {"Set_Aside": as_cell([i for i, new in enumerate(now) if new in wanted])}


def put_segments(state: State, word: Row, segments: Sequence[str]) -> None:
    """Give a word other segments. `Value` keeps what the source wrote.

    A spelling that only repeats the segments follows them, but gains no boundaries.
    """
    cells = {"Segments": " ".join(segments)}
    spelling, joined = word.get("Form", ""), word.get("Segments", "").replace(" ", "")
    if spelling == joined.replace("+", ""):
        cells["Form"] = "".join(segments).replace("+", "")
    elif spelling.replace(" ", "") in (joined, "-"):
        cells["Form"] = "".join(segments)
    following = {x.id: _following_cells(x, {**word, **cells}) for x in members_of(state, word)}
    state.put(WORDS, word["ID"], cells)
    for member_id, changed in following.items():
        state.put(MEMBERS, member_id, changed)


def put_new_word(
    state: State, language: str, segments: Sequence[str], cells: Mapping[str, str]
) -> str:
    prefixed = (id_.removeprefix(NEW_WORD_PREFIX) for id_ in state[WORDS] if NEW_WORD_PREFIX in id_)
    id_ = f"{NEW_WORD_PREFIX}{max((int(x) for x in prefixed if x.isdecimal()), default=0) + 1}"
    spelling = cells.get("Form") or "".join(segments)
    word = {"Value": spelling, "Form": spelling, "Segments": " ".join(segments)}
    state.put(WORDS, id_, {"Language_ID": language, **cells, **word, "Entered_By": LINGUIST})
    return id_


def put_member(state: State, word_id: str, set_id: str, parts: Sequence[int] = ()) -> str:
    """Put a word into a set, in place of any prediction for its language there.

    The result is the ID of the new row of `cognates.csv`.
    """
    language = state[WORDS][word_id]["Language_ID"]
    for row in state[MEMBERS].where("Cognateset_ID", set_id):
        other = state[WORDS].get(row["Form_ID"])
        if other and is_prediction(other) and other["Language_ID"] == language:
            drop_word(state, other["ID"])
    cells = {"Form_ID": word_id, "Cognateset_ID": set_id, "Morpheme_Index": as_cell(parts)}
    id_ = str(state[MEMBERS].next_number())
    state.put(MEMBERS, id_, cells | {"Judged_By": LINGUIST})
    return id_


def drop_word(state: State, word_id: str) -> None:
    for row in state[MEMBERS].where("Form_ID", word_id):
        state.remove(MEMBERS, row["ID"])
    state.remove(WORDS, word_id)


class WordEdits(Editor):
    @edit
    def edit_word(
        self,
        form_id: ID,
        segments: Segments | None = None,
        note: str | None = None,
        *,
        spelling: str | None = None,
        gloss: str | None = None,
        source: str | None = None,
        loan: bool | None = None,
        checked: bool | None = None,
    ) -> str:
        """Correct a word. What is not given stays, and an empty text clears its cell.

        A loan stays in its set, but is no evidence. The column `Value` keeps the source's word.
        """
        state = self.state
        word = attested_row(state, form_id)
        cells = given_cells(Comment=note, Form=spelling, Source=source, Loan=loan, Checked=checked)
        if cells.get("Form") == "":
            raise FevetError(f"The word {form_id} needs a spelling. To remove it, use remove_word.")
        said = {"Comment": "note", "Form": "spelling", "Source": "source", "Loan": "loan mark"}
        changed = [
            said.get(name, "check mark") for name in cells if cells[name] != word.get(name, "")
        ]
        if segments is not None:
            tokens = segments_of(state, word["Language_ID"], segments, f"Word {form_id}")
            put_segments(state, word, tokens)
            respelled = state[WORDS][word["ID"]].get("Form")
            if spelling is None and respelled != word.get("Form"):
                changed.insert(0, f"spelling to {respelled}")
            if " ".join(tokens) != word.get("Segments"):
                changed.insert(0, f"segments to {' '.join(tokens)}")
        if gloss is not None:
            cells["Parameter_ID"] = concept_of(state, gloss)
            changed += ["gloss"] * (cells["Parameter_ID"] != word.get("Parameter_ID", ""))
        state.put(WORDS, word["ID"], cells)
        return f"Edited {named(state, word)}: {', '.join(changed) or 'no change'}"

    @edit
    def add_word(
        self,
        language: str,
        gloss: str,
        segments: Segments,
        cognateset_id: ID | None = None,
        *,
        spelling: str | None = None,
        source: str | None = None,
        note: str | None = None,
        loan: bool | None = None,
    ) -> str:
        """Add an attested word, to a set if one is given. `edit.added("forms.csv")` has its ID."""
        state = self.state
        language = state.family.language(text_of("language", language))
        set_id = None if cognateset_id is None else set_id_of(state, cognateset_id)
        tokens = segments_of(state, language, segments, "The new word")
        cells = given_cells(Comment=note, Form=spelling, Source=source, Loan=loan)
        id_ = put_new_word(
            state, language, tokens, {"Parameter_ID": concept_of(state, gloss), **cells}
        )
        if set_id:
            put_member(state, id_, set_id)
        return f"Added {named(state, state[WORDS][id_])}" + (f" to set {set_id}" if set_id else "")

    @edit
    def remove_word(self, form_id: ID) -> str:
        """Remove a word, or a prediction, from the project. The history keeps it."""
        word = word_row(self.state, form_id)
        drop_word(self.state, word["ID"])
        return f"Removed {named(self.state, word)}"

    @edit
    def add_language(self, name: str) -> str:
        """Add an attested language, to which words can then be added."""
        name = tidy(text_of("name", name))
        if not name or self.state.family.named(name):
            raise FevetError(f"'{name}' cannot name a new language. Choose another name.")
        self.state.put(LANGUAGES, name, {"Name": name, "Is_Proto": "false"})
        return f"Added the language {name}"
