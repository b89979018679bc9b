"""A set's alignment, as the views of sets and of patterns show it."""

from collections.abc import Mapping, Sequence

from fevet.corpus.citing import running_text
from fevet.phonology.notation import GAP, morphemes, normalise
from fevet.project.ancestors import Site
from fevet.project.members import AlignedSet, Member
from fevet.report.reconstruction import with_whole_units
from fevet.views.scene import Json, Scene, proto_sound


def _odd_languages(scene: Scene, site: Site) -> set[str]:
    """The languages that have another reflex in this column than is usual in its pattern."""
    tally = scene.ancestor.tallies.get(site.pattern)
    counts = tally.reflexes if tally else {}
    return {
        language
        for language, sound in site.reflexes.items()
        if language in counts and counts[language][sound] < max(counts[language].values())
    }


def _surroundings(member: Member) -> dict[str, str]:
    """The morphemes of a word that stand before and after its part in the set, or inside it."""
    if not member.morphemes:
        return {"before": "", "after": ""}
    parts, first = list(map(running_text, morphemes(member.segments))), min(member.morphemes)
    later = (i for i in range(first, len(parts)) if i not in member.morphemes)
    return {
        "before": "".join(f"{part}-" for part in parts[:first]),
        "after": "".join(f"-{parts[i]}" + "-" * (i < max(member.morphemes)) for i in later),
    }


def _row(
    scene: Scene,
    aligned: AlignedSet,
    member: Member,
    columns: Sequence[int],
    odd: Mapping[int, set[str]],
) -> Json:
    form = aligned.stored_form(member)
    counted = {x for i, x in enumerate(member.compared) if form and i not in form.bracketed}
    is_witness = form is not None and aligned.stored.witnesses.get(member.language) == form
    cells: dict[int, Json] = {
        column: {"text": GAP, "odd": is_witness and member.language in odd.get(column, ())}
        for column in columns
    }
    for position, column in enumerate(member.columns):
        following = next((x for x in member.cells[column + 1 :] if x == "+" or normalise(x)), "")
        cells[column] |= {
            "text": member.cells[column],
            "position": position + 1,
            "aside": position not in counted,
            "boundary": following == "+",
        }
    return scene.member(member) | _surroundings(member) | {"cells": list(cells.values())}


def alignment(scene: Scene, set_id: str) -> Json:
    """The columns that hold a sound, each with its pattern, and a row for each word.

    The first column of a rhyme or a cluster has the pattern, and the `span` of columns under it.
    """
    aligned, ancestor = scene.state.set(set_id), scene.ancestor
    columns = sorted(set(aligned.occupants.values()))
    sites = {site.columns[0]: site for site in ancestor.sites(aligned) if site.pattern}
    odd = {i: _odd_languages(scene, site) for site in sites.values() for i in site.columns}

    def described(column: int) -> Json:
        if column not in sites:
            return {"number": column + 1}
        site, number = sites[column], sites[column].pattern
        span = columns.index(site.columns[-1]) - columns.index(column) + 1
        return ({"span": span} if span > 1 else {}) | {
            "number": site.column + 1,
            "pattern": number,
            "sound": proto_sound(ancestor.sounds[number]),
            "decided": ancestor.decision(scene.pattern_rows[number]) is not None,
        }

    return scene.heading(set_id) | {
        "columns": list(map(described, columns)),
        "rows": [_row(scene, aligned, x, columns, odd) for x in scene.in_order(aligned.members)],
    }


def _folded(cells: Sequence[Json]) -> str:
    text = "".join(
        running_text([x["text"]]) + "-" * x["boundary"] for x in cells if "position" in x
    )
    return f"({text})" if text else ""


def narrow_alignment(scene: Scene, set_id: str) -> Json:
    """The same with fewer columns: those at the edges that have no pattern become running text."""
    whole = with_whole_units(alignment(scene, set_id))
    places = [i for i, column in enumerate(whole["columns"]) if "pattern" in column]
    start, end = places[0], places[-1] + 1
    for row in whole["rows"]:
        row["before"] += _folded(row["cells"][:start])
        row["after"] = _folded(row["cells"][end:]) + row["after"]
        row["cells"] = row["cells"][start:end]
    return whole | {"columns": whole["columns"][start:end]}
