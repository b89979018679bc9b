"""The page on which patterns are decided. Its script makes the forms as `forms.py` does."""

from collections.abc import Iterator
from typing import Any

from fevet.corpus.sets import Form
from fevet.io.decisions import BEFORE, ZEROS
from fevet.models.reconstruction.forms import ProtoForm
from fevet.phonology.chart import CHARTS, cell_of
from fevet.phonology.classes import Inventory
from fevet.phonology.features import sound_names
from fevet.phonology.notation import composed
from fevet.report.page import render
from fevet.tasks.reconstruct.tables import Tables

#: The chart knows the places of sounds that are written with at most so many characters.
_TYPED = 2


def alignment(tables: Tables, form: ProtoForm) -> tuple[list[int | None], dict[str, list[str]]]:
    """Each column's place among the form's patterns, if it has one, and each language's cells."""
    table, corpus = form.table, tables.drafted.corpus
    layout = table.layout
    if not form.columns:
        return [], {}
    number = table.set_of[form.columns.start]
    first, width = int(layout.rows.sizes[:number].sum()), int(layout.widths[number])
    places: list[int | None] = [None] * width
    for place, column in enumerate(form.columns):
        places[table.numbers[column] - layout.starts[number]] = place

    def cells(own: Form, row: int) -> list[str]:
        found = ["-"] * width
        for at, cell in enumerate(corpus.cells(own)):
            found[layout.columns[row, at]] = cell
        return found

    forms = enumerate(layout.rows.forms[first : first + layout.rows.sizes[number]], first)
    rows = {own.language: cells(own, row) for row, own in forms if own.language in table.languages}
    used = [i for i in range(width) if any(own[i] != "-" for own in rows.values())]
    ordered = (id_ for id_ in tables.drafted.languages if id_ in rows)
    return [places[i] for i in used], {id_: [rows[id_][i] for i in used] for id_ in ordered}


def _sets(tables: Tables) -> Iterator[dict[str, Any]]:
    drafted = tables.drafted
    numbers = {id_: i for i, id_ in enumerate(drafted.languages)}
    for form, own in drafted.entries:
        places, rows = alignment(tables, form)
        yield {
            "id": form.cognates.id,
            "gloss": drafted.corpus.gloss(form.cognates.concept),
            "own": own and drafted.corpus.with_brackets(own),
            "patterns": [pattern.number for pattern in form.patterns],
            "standIn": drafted.spelled(form.stand_in),
            "oneBranch": bool(form.one_branch),
            "places": places,
            "rows": [[numbers[id_], cells] for id_, cells in rows.items()],
            "irregular": [[numbers[id_], place] for id_, place in form.irregular],
        }


def _chart(tables: Tables) -> list[list[str]]:
    """Each sound that the linguist may type with its cell, in a handbook's order."""
    drafted = tables.drafted
    sounds = {*drafted.draft.analysis.comparison.lexicon.index, *tables.inventory}
    sounds.update(
        sound
        for sound in sound_names()
        if len(sound) <= _TYPED and sound[1:] in "ːʰʷʲʼʃʒszɕʑʂʐ\u0303"
    )
    inventory = Inventory([tuple(sounds)], drafted.draft.features)
    return [
        [text, *cell_of(sound, inventory)]
        for sound in inventory.ordered(sounds)
        for text in dict.fromkeys([composed(sound), *drafted.spelled((sound,))])
    ]


def page(tables: Tables) -> bytes:
    drafted, file = tables.drafted, tables.patterns()
    data = {
        "key": f"fevet {drafted.corpus.name} {drafted.ancestor}",
        "languages": list(map(drafted.name, drafted.languages)),
        "patterns": [
            {
                "number": x.number,
                "proposal": x.proposal,
                "follows": x.follows,
                "context": x.context,
                "count": x.count,
                "reflexes": [x.reflexes.get(id_, []) for id_ in drafted.languages],
                "reason": tables.reasons.of(pattern),
                "known": [[drafted.spelled(word), n] for word, n in pattern.known.most_common()],
                "recurs": pattern.pattern.recurs,
                "identity": [sorted(pattern.pattern.sounds.items()), pattern.context],
            }
            for pattern, x in tables.listed.items()
        ],
        "sets": list(_sets(tables)),
        "file": {"header": file.header, "rows": file.cells(), "decision": BEFORE.index("Decision")},
        "zeros": ZEROS,
        "charts": list(CHARTS.items()),
        "cells": _chart(tables),
    }
    return render(
        "reconstruction.html",
        drafted.corpus.caveat,
        ancestor=drafted.name(drafted.ancestor),
        dataset=drafted.corpus.name,
        warnings=drafted.row_warnings,
        data=data,
    )
