"""A draft as the page of `--report`, to read and share. Its data has the workbench's shapes."""

import re
from collections import Counter, defaultdict
from typing import Any

from fevet import __version__
from fevet.corpus.citing import running_text
from fevet.corpus.sets import Form
from fevet.models.reconstruction.forms import ProtoForm
from fevet.phonology.notation import GAP
from fevet.report.inventory import charts
from fevet.report.reconstruction import reconstruction_page, with_whole_units
from fevet.tasks.reconstruct.drafting import Drafted
from fevet.tasks.reconstruct.tables import Tables

_BEFORE, _AFTER = re.compile(r"^\([^()]*\)(?=[^()])"), re.compile(r"(?<=[^()])\([^()]*\)$")


def _without_edges(cells: list[str]) -> tuple[list[str], dict[str, str]]:
    """The cells without the brackets before and after the compared part, and those brackets."""
    edges = {}
    for name, place, pattern in (("before", 0, _BEFORE), ("after", -1, _AFTER)):
        if match := pattern.search(cells[place]):
            edges[name], cells[place] = match[0], pattern.sub("", cells[place])
    return cells, edges


def _alignment(drafted: Drafted, form: ProtoForm) -> dict[str, Any]:
    """A set's columns with their patterns, and a row for each word of a witness."""
    table, corpus, layout = form.table, drafted.corpus, form.table.layout
    if not form.columns:
        return {"columns": [], "rows": []}
    number = table.set_of[form.columns.start]
    first = int(layout.rows.sizes[:number].sum())
    words = dict(enumerate(layout.rows.forms[first : first + layout.rows.sizes[number]], first))
    words = {row: word for row, word in words.items() if word.language in table.languages}
    places = list(map(table.places_of, form.columns))
    patterns = {own[0]: (x, own[-1]) for own, x in zip(places, form.patterns, strict=True)}
    odd = {(language, column) for language, place in form.irregular for column in places[place]}
    texts, edges = {}, {}
    for row, word in words.items():
        cells, edges[row] = _without_edges(corpus.cells(word))
        texts[row] = dict(zip(layout.columns[row].tolist(), cells, strict=False))
    columns = sorted({column for own in (*places, *texts.values()) for column in own})

    def head(column: int) -> dict[str, Any]:
        if column not in patterns:
            return {"number": column}
        pattern, last = patterns[column]
        sound, decided = drafted.written(pattern.sounds, "*"), bool(pattern.decider)
        span = {"span": columns.index(last) - columns.index(column) + 1} if last > column else {}
        described = {"pattern": pattern.number, "sound": sound, "decided": decided}
        return {"number": column, **described, **span}

    def cell(row: int, column: int) -> dict[str, Any]:
        word, text = words[row], {"text": texts[row].get(column, GAP)}
        is_odd = (word.language, column) in odd and form.cognates.witnesses[word.language] == word
        return text | {"odd": True} if is_odd else text

    rows = [
        {
            "language": drafted.name(words[row].language),
            "spelling": corpus.cited(words[row]),
            "gloss": corpus.gloss(words[row].concept),
            **edges[row],
            "cells": [cell(row, column) for column in columns],
        }
        for row in sorted(words, key=lambda row: drafted.languages.index(words[row].language))
    ]
    return with_whole_units({"columns": list(map(head, columns)), "rows": rows})


def _set(drafted: Drafted, form: ProtoForm, given: Form | None) -> dict[str, Any]:
    is_decided = any(x.sounds for x in form.patterns) and all(x.decider for x in form.patterns)
    drafted_form = "*" + running_text(drafted.spelled(form.sounds))
    return {
        "id": form.cognates.key,
        "gloss": drafted.corpus.gloss(form.cognates.concept),
        "proto_form": drafted.corpus.cited(given) if given else drafted_form,
        "origin": "given" if given else "decided" if is_decided else "draft",
        **_alignment(drafted, form),
    }


def page(tables: Tables) -> bytes:
    drafted = tables.drafted
    sets = [_set(drafted, form, given) for form, given in drafted.entries]
    sites = defaultdict(list)
    for shown in sorted(sets, key=lambda shown: -len(shown["rows"])):
        for column in shown["columns"]:
            sites[column.get("pattern")].append((shown["id"], column["number"]))
    patterns = [
        {
            "id": listed.number,
            "sound": drafted.written(pattern.sounds, "*"),
            "decided": bool(pattern.decider),
            "summary": " ".join(sound for sound, _ in commonest.most_common(4)),
            "reflexes": [
                {"language": drafted.name(k), "counts": x} for k, x in listed.reflexes.items()
            ],
            "sites": sites[listed.number],
            **{name: getattr(listed, name) for name in ("count", "context", "reason", "note")},
        }
        for pattern, listed in tables.listed.items()
        for commonest in [Counter(counts[0][0] for counts in listed.reflexes.values())]
    ]
    counts = {drafted.spelled((sound,))[0]: count for sound, count in tables.inventory.items()}
    decided = {segment for pattern in tables.listed for segment in pattern.decision or ()}
    lead = f"Made with fevet {__version__}. To decide its patterns, open the data with fevet.open."
    return reconstruction_page(
        {
            "title": f"{drafted.name(drafted.ancestor)}: {drafted.corpus.name}",
            "notices": list(filter(None, (drafted.corpus.caveat, lead, *drafted.warnings))),
            "languages": list(map(drafted.name, drafted.languages)),
            "sets": sets,
            "patterns": patterns,
            "inventory": charts(counts, decided),
        }
    )
