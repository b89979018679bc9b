"""The view of words: a concept's words by cognate set."""

from collections import defaultdict

from fevet.corpus.citing import running_text
from fevet.errors import FevetError
from fevet.phonology.notation import morphemes
from fevet.project.edits.checking import attested_row, members_of
from fevet.project.members import Member, is_prediction
from fevet.project.schema import CONCEPTS, WORDS
from fevet.views.scene import Json, Scene, around
from fevet.views.suggestions import suggestions

#: A dataset without glosses has all its sets under one heading. Only so many are shown there.
MAX_SETS = 60


def _card(scene: Scene, set_id: str, members: list[Member]) -> Json:
    aligned, words = scene.state.set(set_id), []
    for member in scene.in_order(members):
        form = aligned.stored_form(member)
        words.append(scene.member(member) | {"cited": scene.family.cited(form) if form else ""})
    return scene.heading(set_id) | {"words": words}


def concept_view(scene: Scene) -> Json:
    state = scene.state
    used = set(state[WORDS].distinct("Parameter_ID"))
    concepts = [id_ for id_ in state[CONCEPTS] if id_ in used]
    if state[WORDS].where("Parameter_ID", ""):
        concepts.append("")
    concept = scene.asked.get("id", concepts[0])
    if concept not in concepts:
        raise FevetError(f"No word has the concept '{concept}'.")
    words = [  # The linguist's own proto-forms stand in the heads of their sets.
        word
        for word in state[WORDS].where("Parameter_ID", concept)
        if not is_prediction(word) and not scene.is_typed_proto_form(word)
    ]
    by_set, loose = defaultdict(list), []
    for word in words:
        members = members_of(state, word)
        for member in members:
            by_set[member.row["Cognateset_ID"]].append(member)
        if not members:
            loose.append(
                scene.word(word) | {"cited": running_text(word.get("Segments", "").split())}
            )
    largest = sorted(by_set, key=lambda id_: (-len(by_set[id_]), len(id_), id_))
    present = {word["Language_ID"] for word in words}
    return {
        "id": concept,
        "gloss": scene.family.gloss(concept),
        "list": around(concepts, concept, lambda x: {"id": x, "gloss": scene.family.gloss(x)}),
        "sets": [_card(scene, id_, by_set[id_]) for id_ in largest[:MAX_SETS]],
        "more_sets": max(0, len(by_set) - MAX_SETS),
        "loose": loose,
        "missing": [scene.names[id_] for id_ in scene.spoken if id_ not in present],
        "suggestions": suggestions(scene, by_set, [word["ID"] for word in words]),
    }


def word_view(scene: Scene) -> Json:
    """All that can be corrected of one word."""
    word = attested_row(scene.state, scene.asked.get("id", ""))
    segments = word.get("Segments", "")
    return scene.word(word) | {
        "spelling": word.get("Form", ""),
        "segments": segments,
        "original": word.get("Value", ""),
        "morphemes": list(map(running_text, morphemes(segments.split()))),
    }
