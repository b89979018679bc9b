"""The view of one cognate set: its alignment, its proto-form and its missing words."""

from fevet.errors import FevetError
from fevet.project.edits.checking import set_id_of
from fevet.project.members import says_yes
from fevet.project.schema import CONCEPTS, FEVET, LINGUIST, SETS
from fevet.views.alignments import alignment
from fevet.views.predictions import predictions
from fevet.views.scene import Json, Scene, around
from fevet.views.suggestions import suggestions


def _listed(scene: Scene) -> list[str]:
    """The sets by concept, and then by size. A lone word is left to the view of words."""
    state = scene.state
    concepts = {id_: place for place, id_ in enumerate(state[CONCEPTS])}
    sets = list(map(state.set, state[SETS]))
    listed = [x for x in sets if len(x.members) > 1 or x.id == scene.asked.get("id")] or sets
    listed.sort(key=lambda x: (concepts.get(x.stored.concept, len(concepts)), -len(x.members)))
    return [aligned.id for aligned in listed]


def set_view(scene: Scene) -> Json:
    state, ids = scene.state, _listed(scene)
    if not ids:
        raise FevetError("There is no cognate set yet. Make one of a concept's words.")
    set_id = set_id_of(state, scene.asked.get("id", ids[0]))
    row, aligned = state[SETS][set_id], state.set(set_id)
    aligners = {member.aligned_by for member in aligned.members}
    return alignment(scene, set_id) | {
        "list": around(ids, set_id, scene.heading),
        "segments": " ".join(scene.ancestor.proto_form(set_id)),
        "concept": aligned.stored.concept,
        "note": row.get("Comment", ""),
        "checked": says_yes(row, "Checked"),
        "aligned_by_fevet": FEVET in aligners and LINGUIST not in aligners,
        "predictions": predictions(scene, set_id),
        "suggestions": suggestions(scene, [set_id]),
    }
