"""fevet's suggestions: words that may belong to a set, and sets that may be one."""

from collections.abc import Collection, Iterator

from fevet.project.schema import WORDS
from fevet.tasks.project import Project
from fevet.views.scene import Json, Scene, action
from fevet.views.slow import Basis, Slow

#: Beside a set, a suggestion is shown from this probability on. The to-do list asks for more.
MIN_PROBABILITY, MIN_PROBABILITY_TO_DO = 0.2, 0.5


def _suggest(project: Project) -> list[Json]:
    """The most probable first. Each has a `set`, and a `word` or an `other` set."""
    state = project.state
    members, mergers = project.suggestions(MIN_PROBABILITY)
    found: list[Json] = [
        {"set": set_id, "word": form_id, "morpheme": morpheme, "probability": probability}
        for form_id, morpheme, set_id, probability in members
    ]
    for first, second, probability in mergers:
        small, large = sorted((first, second), key=lambda id_: len(state.set(id_).members))
        found.append({"set": large, "other": small, "probability": probability})
    return sorted(found, key=lambda item: -item["probability"])


SUGGESTIONS = Slow(_suggest, Basis.WORDS, lane="cognates")


def _cited(scene: Scene, set_id: str) -> str:
    heading = scene.heading(set_id)
    return f"{heading['proto_form'] or heading['example']} ‘{heading['gloss']}’"


def _described(scene: Scene, found: Json) -> Iterator[Json]:
    """Nothing, if the linguist has dismissed it."""
    set_id = found["set"]
    if "word" in found:
        row = scene.state[WORDS][found["word"]]
        word = scene.word(row)
        morpheme = found["morpheme"]
        part = f"morpheme {morpheme} of " if morpheme and "+" in row["Segments"] else ""
        item = f"{part}word {word['id']} is not in set {set_id}"
        subject = f"{word['language']} {word['spelling']} ‘{word['gloss']}’"
        text = f"{part}{subject} may belong to"
        which = {"form_id": word["id"], "cognateset_id": set_id, "morpheme": morpheme}
        take, sets = action("y", "Move it", "move_word", **which), [set_id]
    else:
        sets = [found["other"], set_id]
        item = "sets {} and {} are not one".format(*sorted(sets))
        subject = _cited(scene, found["other"])
        text = f"{subject} may be one set with"
        take = action("y", "Merge", "merge_sets", cognateset_id=set_id, other_id=found["other"])
    if not scene.is_checked(item):
        cited_set = _cited(scene, set_id)
        dismiss = action("x", "Dismiss", "check", item=item, note=f"{subject} and {cited_set}")
        yield {
            "id": item,
            "text": f"{text} {cited_set}",
            "probability": found["probability"],
            "sets": sets,
            "actions": [take, dismiss],
        }


def suggestions(
    scene: Scene, set_ids: Collection[str] | None = None, word_ids: Collection[str] = ()
) -> Json:
    """Those about some sets and words, or without any the most probable of the whole project."""

    def is_wanted(found: Json) -> bool:
        if set_ids is None:
            return found["probability"] >= MIN_PROBABILITY_TO_DO
        about_a_set = found["set"] in set_ids or found.get("other") in set_ids
        return about_a_set or found.get("word") in word_ids

    outcome = scene.ask(SUGGESTIONS)
    wanted = filter(is_wanted, outcome.value or ())
    return outcome.status | {"items": [x for found in wanted for x in _described(scene, found)]}
