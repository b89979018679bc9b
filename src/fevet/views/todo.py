"""The to-do list. An item goes when it is mended, explained or marked as checked."""

from collections.abc import Iterator
from itertools import takewhile

from fevet.corpus.citing import running_text
from fevet.project.edits.checking import members_of
from fevet.project.members import Member, says_yes
from fevet.project.schema import LINGUIST, MEMBERS, SETS, WORDS, YES
from fevet.tasks.audit import audit
from fevet.tasks.project import Project
from fevet.views import patterns
from fevet.views.scene import Json, Scene, action
from fevet.views.slow import Basis, Slow
from fevet.views.suggestions import suggestions

#: A form is listed if the audit's suspicion of it is above this. A threshold, unlike a fixed
#: number of forms, lets the list come to an end.
MIN_SUSPICION = -2
#: Each part of the list shows its first so many items.
MAX_SHOWN = 100


def _suspects(project: Project) -> list[Json]:
    ranking = audit(project.folder)
    chunks = (
        ranking[start : start + 50] for start in range(0, len(ranking), 50)
    )  # Each is explained.
    ranked = (suspect for chunk in chunks for suspect in chunk)
    return [
        {
            "word": suspect.form_id,
            "set": suspect.cognateset_id,
            "segments": " ".join(suspect.segments),
            "expected": running_text(suspect.expected),
            "reason": suspect.correspondence,
        }
        for suspect in takewhile(lambda suspect: suspect.suspicion > MIN_SUSPICION, ranked)
    ]


SUSPECTS = Slow(_suspects, Basis.WORDS, lane="audit")


def _open_patterns(scene: Scene) -> Iterator[Json]:
    """A pattern of one column is a matter of its set, and is not listed."""
    for number in patterns.ranked(scene):
        heading, item = patterns.heading(scene, number), f"pattern {number}"
        if heading["count"] > 1 and not heading["decided"] and not scene.is_checked(item):
            yield heading | {"actions": [action("c", "Checked", "check", item=item)]}


def _is_open(scene: Scene, member: Member, suspect: Json) -> bool:
    """Whether a form is still as the audit saw it, and has not been accounted for."""
    return (
        member.row["Cognateset_ID"] == suspect["set"]
        and member.segments == suspect["segments"].split()
        and member.takes_part(scene.state.settings)
        and not says_yes(member.word, "Checked")
        and "Explanation" not in member.row
    )


def _suspect_forms(scene: Scene, suspects: list[Json]) -> Iterator[Json]:
    for suspect in suspects:
        word = scene.state[WORDS].get(suspect["word"])
        members = members_of(scene.state, word) if word else []
        for member in [member for member in members if _is_open(scene, member, suspect)][:1]:
            check = action("c", "Checked", "edit_word", form_id=suspect["word"], checked=True)
            yield scene.member(member) | suspect | {"actions": [check]}


def _doubtful_members(scene: Scene) -> Iterator[Json]:
    """The words that the source or fevet doubts, until the linguist has judged them."""
    state = scene.state
    for row in state[MEMBERS].where("Doubt", YES):
        judged = row.get("Judged_By") == LINGUIST or "Explanation" in row
        checked = says_yes(state[SETS][row["Cognateset_ID"]], "Checked")
        if not judged and not checked:
            member = scene.member(Member(row, state[WORDS][row["Form_ID"]]))
            which = {"form_id": member["id"], "cognateset_id": member["set"]}
            which["morpheme"] = member["morpheme"]
            actions = [
                action("y", "It belongs", "edit_member", doubtful=False, **which),
                action("c", "Checked: it stays doubtful", "edit_member", doubtful=True, **which),
            ]
            yield member | {"actions": actions}


def _part(items: list[Json]) -> Json:
    return {"items": items[:MAX_SHOWN], "total": len(items)}


def todo_view(scene: Scene) -> Json:
    """While suspects are sought anew, the earlier ones stay, and are marked as outdated."""
    proposed = suggestions(scene)
    outcome = scene.ask(SUSPECTS)
    suspects = list(_suspect_forms(scene, outcome.latest or []))
    return {
        "patterns": _part(list(_open_patterns(scene))),
        "suspects": _part(suspects) | outcome.status,
        "doubtful": _part(list(_doubtful_members(scene))),
        "suggestions": proposed | _part(proposed["items"]),
    }
