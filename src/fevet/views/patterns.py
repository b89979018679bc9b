"""The view of patterns: the one that is being decided, with its words, contexts and reason."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from fevet.errors import FevetError
from fevet.laws.rules import symbol
from fevet.phonology.notation import GAP, normalise
from fevet.project.ancestors import Site, cell_of, sounds_in
from fevet.project.edits.patterns import pattern_row, sites_in_context, sites_with_reflex
from fevet.report.inventory import charts
from fevet.tasks.project import Project
from fevet.tasks.reconstruct.listing import reflex
from fevet.views.alignments import narrow_alignment
from fevet.views.scene import Json, Scene, proto_sound
from fevet.views.slow import Basis, Slow

#: One page of a pattern's sets has about so many words. With 30 languages they fill the screen.
WORDS_ON_A_PAGE = 150
MAX_CONTEXTS = 8


def _explain(project: Project, ancestor: str) -> dict[int, Json]:
    """Each pattern's reason and described context, the one most worth deciding first."""
    listed = project.patterns_of(ancestor)
    return {x.number: {"reason": x.reason, "context": x.context} for x in listed}


EXPLANATIONS = Slow(_explain, Basis.PROTO_FORMS)


def ranked(scene: Scene) -> list[int]:
    """The patterns in their latest order of worth. Any that are newer come first, by size."""
    tallies = scene.ancestor.tallies
    order = scene.ask(EXPLANATIONS, scene.ancestor.id).latest or {}
    ranks = {number: rank for rank, number in enumerate(order)}
    return sorted(tallies, key=lambda x: (ranks.get(x, -1), -len(tallies[x].sites), x))


def heading(scene: Scene, number: int) -> Json:
    """What stands for a pattern in a list."""
    ancestor = scene.ancestor
    tally = ancestor.tallies[number]
    commonest = Counter(max(counts, key=counts.__getitem__) for counts in tally.reflexes.values())
    return {
        "id": number,
        "sound": proto_sound(ancestor.sounds[number]),
        "decided": ancestor.decision(scene.pattern_rows[number]) is not None,
        "count": len(tally.sites),
        "summary": " ".join(reflex(sound) for sound, _ in commonest.most_common(4)),
    }


def _contexts(scene: Scene, number: int) -> list[list[tuple[str, int]]]:
    """The commonest proto-sounds before a pattern's columns, and those after them."""
    ancestor, before, after = scene.ancestor, Counter[str](), Counter[str]()
    for set_id in {set_id for set_id, _ in ancestor.tallies[number].sites}:
        numbers = ancestor.patterns_in(set_id)
        words = [ancestor.sounds.get(other, ()) for other in numbers]
        for place in (place for place, other in enumerate(numbers) if other == number):
            before[("#", *chain(*words[:place]))[-1]] += 1
            after[(*chain(*words[place + 1 :]), "#")[0]] += 1

    def commonest(counts: Counter[str], template: str) -> list[tuple[str, int]]:
        ordered = sorted(counts, key=lambda sound: (-counts[sound], sound))[:MAX_CONTEXTS]
        return [(template.format(symbol(x) if normalise(x) else x), counts[x]) for x in ordered]

    return [commonest(before, "{} _"), commonest(after, "_ {}")]


def _chosen_sites(scene: Scene, number: int) -> list[Site]:
    """The columns that the address asks for. Those with most witnesses come first."""
    asked, sites = scene.asked, list(scene.ancestor.tallies[number].sites.values())
    if "context" in asked:
        sites = sites_in_context(scene.state, scene.ancestor, number, asked["context"])
    elif "language" in asked:
        sites = sites_with_reflex(scene.state, sites, asked["language"], asked.get("reflex", GAP))
    return sorted(sites, key=lambda x: (-len(x.reflexes), len(x.set_id), x.set_id, x.column))


def _page_of_words(scene: Scene, sites: Sequence[Site]) -> Json:
    pages, words = defaultdict(list), 0
    for site in sites:
        pages[words // WORDS_ON_A_PAGE + 1].append(site)
        words += max(len(scene.state.set(site.set_id).members), 6)
    asked = scene.asked.get("page", "")
    page = int(asked) if asked.isdecimal() and int(asked) in pages else 1
    return {
        "sites": [
            {"column": x.column + 1, "set": narrow_alignment(scene, x.set_id)} for x in pages[page]
        ],
        "chosen": len(sites),
        "page": page,
        "pages": len(pages),
    }


def _reflexes(scene: Scene, number: int) -> list[Json]:
    counts = scene.ancestor.tallies[number].reflexes
    return [
        {
            "language": name,
            "counts": [
                (reflex(sound), count)
                for sound, count in sorted(counts[id_].items(), key=lambda x: (-x[1], x[0]))
            ],
        }
        for id_, name in scene.names.items()
        if id_ in counts
    ]


def _inventory(scene: Scene) -> list[Json]:
    ancestor = scene.ancestor
    counts = Counter(chain(*scene.project.all_proto_forms()[ancestor.id].values()))
    decisions = (ancestor.decision(row) or () for row in scene.pattern_rows.values())
    return charts(counts, set(chain(*decisions)))


def _next_open(scene: Scene, listed: Sequence[Json], number: int) -> int | None:
    """The next pattern that is still open once this one is decided."""
    place = [x["id"] for x in listed].index(number)
    open_ = (x["id"] for x in (*listed[place + 1 :], *listed[:place]) if not x["decided"])
    return next((x for x in open_ if scene.pattern_rows[x].get("Follows") != str(number)), None)


def pattern_view(scene: Scene) -> Json:
    if "id" in scene.asked:
        _, scene.ancestor = pattern_row(scene.state, scene.asked["id"])
    if not scene.ancestor.tallies:
        raise FevetError("There is no pattern yet. Put the words of two languages into a set.")
    outcome = scene.ask(EXPLANATIONS, scene.ancestor.id)
    if "id" not in scene.asked and outcome.latest is None and not outcome.error:
        return outcome.status
    listed = [heading(scene, number) for number in ranked(scene)]
    first_open = next((x for x in listed if not x["decided"]), listed[0])
    number = int(scene.asked.get("id", first_open["id"]))
    row, ids = scene.pattern_rows[number], [x["id"] for x in listed]
    head = row.get("Follows", "")
    return heading(scene, number) | {
        "list": {
            "items": listed,
            "previous": ids[ids.index(number) - 1],
            "next": ids[(ids.index(number) + 1) % len(ids)],
            "open": sum(not x["decided"] for x in listed),
        },
        "next_open": _next_open(scene, listed, number),
        "typed": cell_of(scene.ancestor.sounds[number]),
        "proposal": proto_sound(sounds_in(row.get("Proposal", ""))),
        "follows": head if head and "Decision" not in row else None,
        "note": row.get("Comment", ""),
        "explanation": outcome.status | (outcome.value or {}).get(number, {}),
        "contexts": _contexts(scene, number),
        "reflexes": _reflexes(scene, number),
        "languages": list(scene.names.values()),
        "inventory": _inventory(scene),
        **_page_of_words(scene, _chosen_sites(scene, number)),
    }
