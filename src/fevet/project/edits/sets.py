"""Moving words between cognate sets, merging and splitting sets, and annotating them."""

from collections.abc import Iterable

from fevet.errors import FevetError, listing
from fevet.io.marks import ALIGNED_BY, DETECTION, LACKS
from fevet.phonology.notation import morphemes
from fevet.project.cognacy import new_set
from fevet.project.editor import Editor, edit
from fevet.project.edits.checking import (
    ID,
    Segments,
    attested_row,
    given_cells,
    member_in,
    members_of,
    named,
    segments_of,
    set_id_of,
)
from fevet.project.edits.words import drop_word, put_member, put_new_word, put_segments
from fevet.project.members import Member, as_cell, is_prediction
from fevet.project.schema import LINGUIST, MEMBERS, SETS, WORDS
from fevet.project.state import State
from fevet.project.tables import Row

_JUDGED_BY_LINGUIST = {"Judged_By": LINGUIST, DETECTION: ""}


def _leaving(state: State, word: Row, morpheme: int | None) -> list[Member]:
    """The memberships that a move ends. The word's other morphemes stay where they are."""
    members, count = members_of(state, word), len(morphemes(word.get("Segments", "").split()))
    if morpheme is None:
        return members
    if not 1 <= morpheme <= count:
        raise FevetError(
            f"The word {word['ID']} has no morpheme {morpheme}. They count from 1, "
            "and + divides them."
        )
    leaving = []
    for member in members:
        parts = set(member.morphemes or range(count))
        if parts == {morpheme - 1}:
            leaving.append(member)
        elif morpheme - 1 in parts:
            cells = {"Morpheme_Index": as_cell(list(parts - {morpheme - 1})), "Set_Aside": ""}
            state.put(MEMBERS, member.id, cells | {ALIGNED_BY: ""})
    return leaving


def _transfer(state: State, member: Member, set_id: str, judged: bool) -> None:
    """Move a membership. Its row keeps only its brackets, and is fitted to the new set."""
    cells = {"Cognateset_ID": set_id, ALIGNED_BY: ""}
    state.put(MEMBERS, member.id, cells | (_JUDGED_BY_LINGUIST if judged else {}))


def _drop_rival_proto_forms(state: State, kept: str, other: str) -> list[str]:
    """Remove the linguist's proto-forms of a set that is merged into one with a form of its own.
    The result says in words what they were."""
    given = {member.language for member in state.set(kept).members} & set(state.ancestor_ids)
    rivals = [
        member.word
        for member in state.set(other).members
        if member.language in given and member.word.get("Entered_By") == LINGUIST
        if not member.morphemes
    ]
    for word in rivals:
        drop_word(state, word["ID"])
    return [f"Set {other} had the proto-form *{word['Form'].lstrip('*')}" for word in rivals]


class SetEdits(Editor):
    @edit
    def move_word(self, form_id: ID, cognateset_id: ID | None, morpheme: int | None = None) -> str:
        """Move a word to a set, or with None out of its set.

        `morpheme` moves only that one. Morphemes count from 1.
        """
        state = self.state
        word = attested_row(state, form_id)
        set_id = None if cognateset_id is None else set_id_of(state, cognateset_id)
        parts = [member for member in members_of(state, word) if member.morphemes]
        if set_id and morpheme is None and len(parts) > 1:
            sets = listing(member.row["Cognateset_ID"] for member in parts)
            raise FevetError(
                f"The morphemes of the word {form_id} are in the sets {sets}. Say which one moves, "
                "as in morpheme=1."
            )
        leaving = _leaving(state, word, morpheme)
        staying = next((x for x in leaving if x.row["Cognateset_ID"] == set_id), None)
        for member in leaving:
            if member is not staying:
                state.remove(MEMBERS, member.id)
        if staying:
            state.put(MEMBERS, staying.id, _JUDGED_BY_LINGUIST | {"Doubt": ""})
        elif set_id:
            moved = [morpheme - 1] if morpheme else parts[0].morphemes if parts else ()
            put_member(state, word["ID"], set_id, moved)
        is_part = morpheme and len(morphemes(word["Segments"].split())) > 1
        what = f"morpheme {morpheme} of {named(state, word)}" if is_part else named(state, word)
        return f"Moved {what} to set {set_id}" if set_id else f"Took {what} out of its set"

    @edit
    def new_set(self, form_ids: Iterable[ID | tuple[ID, int]]) -> str:
        """Move some words into a new set. A pair of an ID and a number names one morpheme."""
        set_id = new_set(self.state, self.history.ids_used(SETS))
        items = [form_ids] if isinstance(form_ids, str | int) else list(form_ids)
        if not items:
            raise FevetError("A new set needs a word. Name one.")
        words = []
        for item in items:
            form_id, morpheme = (item, None) if isinstance(item, str | int) else item
            self.move_word(form_id, set_id, morpheme)
            words.append(named(self.state, attested_row(self.state, form_id)))
        return f"Made set {set_id} of {listing(words, 3)}"

    @edit
    def split_set(self, cognateset_id: ID, form_ids: Iterable[ID]) -> str:
        """Move some words of a set into a new one. `edit.added("cognatesets.csv")` has its ID."""
        state = self.state
        old = state.set(set_id_of(state, cognateset_id))
        ids = [str(form_ids)] if isinstance(form_ids, str | int) else list(map(str, form_ids))
        leaving = [member for member in old.members if member.word["ID"] in ids]
        for id_ in set(ids) - {member.word["ID"] for member in leaving}:
            raise FevetError(f"The word {id_} is not in set {old.id}.")
        if not 0 < len(leaving) < len(old.members):
            raise FevetError(f"To split set {old.id}, name some of its words, but not all.")
        set_id = new_set(state, self.history.ids_used(SETS))
        for member in old.members:  # Either half stays aligned as it is.
            home = set_id if member in leaving else old.id
            judged = _JUDGED_BY_LINGUIST if member in leaving or DETECTION in member.row else {}
            state.put(MEMBERS, member.id, {"Cognateset_ID": home, **judged})
        words = listing((named(state, member.word) for member in leaving), 3)
        return f"Split set {set_id} off set {old.id}, with {words}"

    @edit
    def merge_sets(self, cognateset_id: ID, other_id: ID) -> str:
        """Move all words of the other set into the first, which keeps its ID and both notes.

        If you gave each set a proto-form, the first keeps its own, and the other goes to the note.
        """
        state = self.state
        kept, other = set_id_of(state, cognateset_id), set_id_of(state, other_id)
        if kept == other:
            raise FevetError(f"Set {kept} cannot be merged with itself. Name two sets.")
        given_up = _drop_rival_proto_forms(state, kept, other)
        present = {(member.word["ID"], *member.morphemes) for member in state.set(kept).members}
        for member in state.set(other).members:
            if (member.word["ID"], *member.morphemes) in present:
                state.remove(MEMBERS, member.id)
            else:
                _transfer(state, member, kept, judged=True)
        for set_id in (kept, other):  # Their predictions rested on other witnesses.
            for row in state[MEMBERS].where("Cognateset_ID", set_id):
                if row["ID"] in state[MEMBERS] and is_prediction(state[WORDS][row["Form_ID"]]):
                    drop_word(state, row["Form_ID"])
        for word in state[WORDS].where(LACKS, other):
            state.put(WORDS, word["ID"], {LACKS: kept})
        notes = [*(state[SETS][set_id].get("Comment") for set_id in (kept, other)), *given_up]
        state.put(SETS, kept, {"Comment": "\n".join(dict.fromkeys(filter(None, notes)))})
        state.put(SETS, other, {"Comment": ""})
        return ". ".join([f"Merged set {other} into set {kept}", *given_up])

    def _put_proto_form(self, set_id: str, ancestor: str, proto_form: Segments) -> str:
        state, aligned = self.state, self.state.set(set_id)
        given = [member for member in aligned.members if member.language == ancestor]
        is_empty = not (proto_form.strip() if isinstance(proto_form, str) else proto_form)
        tokens = [] if is_empty else segments_of(state, ancestor, proto_form, f"Set {set_id}")
        for member in given:
            is_linguists = member.word.get("Entered_By") == LINGUIST and not member.morphemes
            if tokens and is_linguists and len(given) == 1:
                put_segments(state, member.word, tokens)
                state.put(WORDS, member.word["ID"], {"Value": "".join(tokens)})
                return f"proto-form *{''.join(tokens)}"
            state.remove(MEMBERS, member.id)  # The source's own word stays, outside the set.
            if is_linguists and not members_of(state, member.word):
                state.remove(WORDS, member.word["ID"])
        if not tokens:
            return "the proto-form follows the patterns again"
        concept = {"Parameter_ID": aligned.stored.concept}
        put_member(state, put_new_word(state, ancestor, tokens, concept), set_id)
        return f"proto-form *{''.join(tokens)}"

    @edit
    def edit_set(
        self,
        cognateset_id: ID,
        proto_form: Segments | None = None,
        note: str | None = None,
        *,
        checked: bool | None = None,
        ancestor: str | None = None,
    ) -> str:
        """Give a set your own proto-form, which holds for this set alone, or a note.

        An empty proto-form lets the patterns spell it again. To mark a set as checked also makes
        its automatic judgements yours.
        """
        state = self.state
        set_id, cells = set_id_of(state, cognateset_id), given_cells(Comment=note, Checked=checked)
        changed = ["note"] * (note is not None) + ["check mark"] * (checked is not None)
        if proto_form is not None:
            changed.insert(0, self._put_proto_form(set_id, state.ancestor(ancestor).id, proto_form))
        for member in state.set(set_id).members if checked else ():
            if DETECTION in member.row:
                state.put(MEMBERS, member.id, _JUDGED_BY_LINGUIST)
        state.put(SETS, set_id, cells)
        return f"Edited set {set_id}: {', '.join(changed) or 'no change'}"

    @edit
    def edit_member(
        self,
        form_id: ID,
        cognateset_id: ID,
        *,
        explanation: str | None = None,
        doubtful: bool | None = None,
        morpheme: int | None = None,
    ) -> str:
        """Explain an irregular reflex, or say whether a word's place in a set is doubtful."""
        member = member_in(self.state, form_id, cognateset_id, morpheme)
        cells = given_cells(Explanation=explanation, Doubt=doubtful)
        judged = {} if doubtful is None else _JUDGED_BY_LINGUIST
        self.state.put(MEMBERS, member.id, cells | judged)
        what = ["explanation"] * (explanation is not None)
        what += [] if doubtful is None else ["doubtful" if doubtful else "not doubtful"]
        return f"Edited {named(self.state, member.word)} in set {cognateset_id}: {', '.join(what)}"
