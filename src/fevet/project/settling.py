"""What follows an edit of words: each touched set is realigned, and its columns find patterns."""

from collections.abc import Callable, Iterable

from fevet.comparison.dataset import Comparison
from fevet.io.marks import METHOD
from fevet.phonology.notation import morphemes, to_word
from fevet.project.aligning import fitted, needs_fitting
from fevet.project.assigning import Assigner
from fevet.project.history import ChangedProtoForm
from fevet.project.members import AlignedSet, as_cell, is_prediction, was_edited
from fevet.project.schema import COLUMNS, MEMBERS, SETS, WORDS
from fevet.project.state import State


def is_settled(state: State, aligned: AlignedSet) -> bool:
    """Whether the alignment and the patterns fit the words. A change by hand may undo that."""
    sites = (site for ancestor in state.ancestors for site in ancestor.sites(aligned))
    return aligned.is_aligned and all(site.pattern for site in sites)


def find_moved_morphemes(state: State, aligned: AlignedSet) -> None:
    """After a change by hand, a member's morphemes may have other numbers. Its row of the
    alignment still has their sounds, by which they are found again."""
    for member in aligned.members:
        sounds, count = to_word(member.cells), len(member.morphemes)
        if member.is_current or not count or sounds == to_word(member.tokens):
            continue
        parts = list(map(to_word, morphemes(member.segments)))
        starts = (i for i in range(len(parts)) if sum(parts[i : i + count], ()) == sounds)
        start = min(starts, key=lambda i: abs(i - member.morphemes[0]), default=None)
        if start is not None:
            found = range(start, min(start + count, len(parts)))
            state.put(MEMBERS, member.id, {"Morpheme_Index": as_cell(found)})


def store_row(state: State, member_id: str, row: str, aligned_by: str) -> None:
    state.put(MEMBERS, member_id, {"Alignment": row, "Alignment_Method": aligned_by})


def _tidy_up(state: State, set_id: str) -> None:
    """Drop what no longer fits a set: its predictions' rows, or the set if nothing is left."""
    aligned, rows = state.set(set_id), state[MEMBERS].where("Cognateset_ID", set_id)
    for row in rows:
        predicted = is_prediction(state[WORDS][row["Form_ID"]])
        if predicted and len(row.get("Alignment", "").split()) != aligned.width:
            store_row(state, row["ID"], "", "")
    for row in aligned.column_rows.values():
        if not rows:
            state.remove(COLUMNS, row["ID"])
    if not rows and set_id in state[SETS] and "Comment" not in state[SETS][set_id]:
        state.remove(SETS, set_id)


def drop_outdated_drafts(state: State, changed: Iterable[ChangedProtoForm]) -> None:
    """A draft that was written among the words goes when its set's proto-form changes."""
    if not state[WORDS].distinct(METHOD):
        return
    for form in changed:
        for row in state[MEMBERS].where("Cognateset_ID", form.cognateset_id):
            word = state[WORDS][row["Form_ID"]]
            if (
                word["Language_ID"] == form.ancestor
                and is_prediction(word)
                and not was_edited(word)
            ):
                state.remove(MEMBERS, row["ID"])
                state.remove(WORDS, word["ID"])
    state.unsettled.clear()  # No alignment rests on a prediction.


def settle(state: State, aligner: Callable[[], Comparison]) -> None:
    """Bring the sets whose members have changed into line. No other set is looked at.

    `aligner` gives the scores that the project's alignments have taught.
    """
    set_ids = list(state.unsettled)
    if not set_ids:
        return
    earlier = [aligned for aligned in state.unsettled.values() if aligned]
    if to_fit := list(filter(needs_fitting, map(state.set, set_ids))):
        for member, row, aligned_by in list(fitted(aligner(), to_fit)):
            store_row(state, member.id, row, aligned_by)
    for ancestor in state.ancestors:
        if ancestor.pattern_rows:  # A new ancestor gets its patterns from a proposal.
            assigner = Assigner(state, ancestor, earlier)
            for set_id in set_ids:
                assigner.assign(state.set(set_id))
    for set_id in set_ids:
        _tidy_up(state, set_id)
    state.unsettled.clear()
