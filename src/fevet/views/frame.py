"""The views by the names in their addresses, and what stands around each of them."""

from collections.abc import Callable

from fevet.errors import FevetError, require_choice
from fevet.views.concepts import concept_view, word_view
from fevet.views.history import history_view, profile_view
from fevet.views.laws import law_view
from fevet.views.patterns import pattern_view
from fevet.views.scene import Json, Scene
from fevet.views.search import search_view
from fevet.views.sets import set_view
from fevet.views.todo import todo_view

VIEWS: dict[str, Callable[[Scene], Json]] = {
    "words": concept_view,
    "sets": set_view,
    "patterns": pattern_view,
    "laws": law_view,
    "todo": todo_view,
    "history": history_view,
    "profile": profile_view,
    "word": word_view,
    "search": search_view,
}


def framed(scene: Scene, name: str) -> Json:
    """A view, or the reason why there is none, with the project's languages and last edits."""
    try:
        require_choice("view", name, tuple(VIEWS))
        content: Json = {"view": VIEWS[name](scene)}
    except FevetError as error:
        content = {"problem": str(error)}
    history = scene.project.history
    return content | {
        "project": scene.family.name,
        "ancestor": scene.ancestor.id,
        "ancestors": [[id_, scene.names[id_]] for id_ in scene.state.ancestor_ids],
        "languages": [name for id_, name in scene.names.items() if scene.is_spoken(id_)],
        "undo": history.done[-1].description if history.done else "",
        "redo": history.undone[-1].description if history.undone else "",
    }
