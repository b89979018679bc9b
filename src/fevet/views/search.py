"""Finding words, glosses, sets, patterns and languages, with or without accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from fevet.errors import counted
from fevet.project.edits.checking import members_of
from fevet.project.members import is_prediction
from fevet.project.schema import SETS, WORDS
from fevet.views import patterns
from fevet.views.scene import Json, Scene, proto_sound, starred

MAX_FOUND = 40
#: Accents, spaces, and marks such as brackets and stars.
_IGNORED = re.compile(r"[\u0300-\u036f *()\[\]⟨⟩+\-ˈˌːʻ'‘’]")


@lru_cache(maxsize=2**17)
def _folded(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold()) or text


class _Entry(NamedTuple):
    kind: str
    id: str
    texts: tuple[str, ...]


def _sets(scene: Scene, ids: Iterable[str]) -> Iterator[_Entry]:
    for id_ in ids:
        gloss = scene.family.gloss(scene.state.set(id_).stored.concept)
        form, note = (
            starred(scene.ancestor.proto_form(id_)),
            scene.state[SETS][id_].get("Comment", ""),
        )
        yield _Entry("set", id_, (id_, form, gloss, note, "set"))


def _patterns(scene: Scene, numbers: Iterable[int]) -> Iterator[_Entry]:
    for number in numbers:
        sound = proto_sound(scene.ancestor.sounds[number])
        yield _Entry("pattern", str(number), (str(number), sound, "pattern"))


def _everything(scene: Scene) -> Iterator[_Entry]:
    yield from (_Entry("language", id_, (scene.names[id_], id_)) for id_ in scene.spoken)
    for id_ in scene.state[WORDS].distinct("Parameter_ID"):
        yield _Entry("concept", id_, (scene.family.gloss(id_),))
    yield from _sets(scene, scene.state[SETS])
    yield from _patterns(scene, scene.ancestor.tallies)
    for word in scene.state[WORDS].values():
        if not is_prediction(word):
            spellings = (word.get(column, "") for column in ("Form", "Segments", "Comment"))
            about = scene.gloss(word), scene.names[word["Language_ID"]]
            yield _Entry("word", word["ID"], (*spellings, *about))


def _sets_near(scene: Scene, concept: str) -> Iterator[_Entry]:
    """All sets, those of one concept first. Each is also found by its words."""
    state = scene.state
    words = state[WORDS].where("Parameter_ID", concept)
    near = [member.row["Cognateset_ID"] for word in words for member in members_of(state, word)]
    for entry in _sets(scene, dict.fromkeys([*near, *state[SETS]])):
        spellings = (member.word.get("Form", "") for member in state.set(entry.id).members)
        yield entry._replace(texts=(*entry.texts, *spellings))


def _patterns_near(scene: Scene, set_id: str, column: str, number: str) -> Iterator[_Entry]:
    """All patterns, those first whose reflexes are most like a column's, or else a pattern's."""
    tallies = scene.ancestor.tallies
    sites = scene.ancestor.sites(scene.state.set(set_id))
    reflexes = next((site.reflexes for site in sites if str(site.column + 1) == column), None)
    if reflexes is None:
        counts = tallies[int(number)].reflexes
        reflexes = {id_: counts[id_].most_common(1)[0][0] for id_ in counts}

    def likeness(other: int) -> tuple[float, int]:
        counts = tallies[other].reflexes
        shares = (
            counts[id_][x] / counts[id_].total() for id_, x in reflexes.items() if id_ in counts
        )
        return sum(shares), len(tallies[other].sites)

    return _patterns(scene, sorted(tallies, key=likeness, reverse=True))


def _described(scene: Scene, entry: _Entry) -> Json:
    """An entry with the view that shows it."""
    if entry.kind == "language":
        return {"view": "laws", "id": entry.id, "title": entry.texts[0], "detail": "its laws"}
    if entry.kind == "concept":
        return {
            "view": "words",
            "id": entry.id,
            "title": f"‘{entry.texts[0]}’",
            "detail": "concept",
        }
    if entry.kind == "set":
        x = scene.heading(entry.id)
        title = f"{x['proto_form'] or x['example']} ‘{x['gloss']}’"
        detail = f"set {entry.id}, {counted(x['size'], 'word')}"
        return {"view": "sets", "id": entry.id, "title": title, "detail": detail}
    if entry.kind == "pattern":
        x = patterns.heading(scene, int(entry.id))
        detail = f"pattern {entry.id}, {counted(x['count'], 'column')}"
        title = f"{x['sound']} > {x['summary']}"
        return {"view": "patterns", "id": entry.id, "title": title, "detail": detail}
    row = scene.state[WORDS][entry.id]
    x, members = scene.word(row), members_of(scene.state, row)
    view, id_ = ("sets", members[0].row["Cognateset_ID"]) if members else ("words", x["concept"])
    title = f"{x['spelling']} ‘{x['gloss']}’"
    return {"view": view, "id": id_, "word": entry.id, "title": title, "detail": x["language"]}


def _distance(terms: list[str], entry: _Entry) -> int | None:
    """0 if each term is one of an entry's texts, more for mere parts, and None for no match."""
    texts, distance = list(map(_folded, entry.texts)), 0
    whole = "\n".join(texts)
    for term in terms:
        if term not in whole:
            return None
        distance += 0 if term in texts else 1 if f"\n{term}" in f"\n{whole}" else 2
    return 0 if "".join(terms) in texts else distance + bool(terms[1:])


def search_view(scene: Scene) -> Json:
    """`among` narrows the search to the sets or the patterns, other than the one named `id`."""
    asked = scene.asked
    if asked.get("among") == "sets":
        entries = _sets_near(scene, asked.get("concept", ""))
    elif asked.get("among") == "patterns":
        entries = _patterns_near(scene, asked.get("set", ""), asked.get("column", ""), asked["id"])
    else:
        entries = _everything(scene)
    terms = list(map(_folded, asked.get("query", "").split()))
    others = (entry for entry in entries if entry.id != asked.get("id"))
    scored = ((_distance(terms, entry), place, entry) for place, entry in enumerate(others))
    matches = [match for match in scored if match[0] is not None]
    best = nsmallest(MAX_FOUND, matches)
    return {"items": [_described(scene, entry) for *_, entry in best], "total": len(matches)}
