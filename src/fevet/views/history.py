"""The view of the history, with the project's settings and what can be exported."""

import csv
import io

from fevet.io.text import read_text
from fevet.project import schema
from fevet.project.history import Edit
from fevet.project.tables import Change
from fevet.project.texts import newick_label
from fevet.tasks.profile import draft_profile
from fevet.util.pytorch import has_torch
from fevet.util.quiet import silenced
from fevet.views.exports import EXPORTS
from fevet.views.predictions import model_path
from fevet.views.scene import Json, Scene, starred

STEPS_ON_A_PAGE = 50
#: A step lists so many of the proto-forms, and of the cells, that it changed.
MAX_LISTED = 60
#: The cells that are worth citing. The others are alignments and the like, which follow.
_CITED = {
    schema.WORDS: ("Form", "Segments", "Parameter_ID", "Comment", "Source", "Loan"),
    schema.MEMBERS: ("Cognateset_ID", "Explanation"),
    schema.SETS: ("Comment",),
    schema.PATTERNS: ("Decision", "Comment"),
}


def _cells(change: Change) -> list[Json]:
    before, after = change.before or {}, change.after or {}
    return [
        {"place": f"{change.file}, {change.id}, {name}", "before": old, "after": new}
        for name in _CITED.get(change.file, ())
        for old, new in [(before.get(name, ""), after.get(name, ""))]
        if old != new
    ]


def step_view(step: Edit) -> Json:
    """An edit in words, with what it changed."""
    forms = [
        {"ancestor": ancestor, "set": set_id, "before": starred(before), "after": starred(after)}
        for ancestor, set_id, before, after in step.proto_forms[:MAX_LISTED]
    ]
    decided = [x.id for x in step.changes if x.before and "Decision" in (x.after or ())]
    return {
        "number": step.number,
        "decided": decided[0] if len(step.changes) == len(decided) == 1 else None,
        "description": step.description,
        "time": step.time[:16].replace("T", " "),
        "forms": forms,
        "forms_changed": len(step.proto_forms),
        "cells": [cell for change in step.changes[:MAX_LISTED] for cell in _cells(change)],
        "conflicts": [conflict._asdict() for conflict in step.conflicts],
    }


def profile_view(scene: Scene) -> Json:
    """The profile of a language, or with the ID "" of all. Failing one, a draft to correct."""
    language, profiles = scene.asked.get("id", ""), scene.project.profiles
    if path := profiles.get(language) or profiles.get(""):
        return {"text": read_text(path)}
    with silenced():
        graphemes = draft_profile(scene.project.folder, language or None).graphemes
    text = io.StringIO()
    rows = [("Grapheme", "IPA"), *((row.grapheme, row.ipa) for row in graphemes)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return {"text": text.getvalue()}


def history_view(scene: Scene) -> Json:
    state, history, folder = scene.state, scene.project.history, scene.project.folder
    asked = scene.asked.get("before", "")
    numbers = [x for x in history.steps if not asked.isdecimal() or x < int(asked)]
    shown = [history.steps[number] for number in reversed(numbers[-STEPS_ON_A_PAGE:])]
    profiles = scene.project.profiles
    in_force = {step.number for step in history.done}
    return {
        "steps": [
            step_view(x) | {"undone": not (x.undoes or x.redoes or x.number in in_force)}
            for x in shown
        ],
        "earlier": shown[-1].number if len(numbers) > len(shown) else None,
        "exports": [{"name": name, "label": export.label} for name, export in EXPORTS.items()],
        "folder": str(folder),
        "texts": {
            "tree": state.text(schema.TREE),
            "affixes": state.text(schema.AFFIXES),
            "bibliography": state.text(schema.BIBLIOGRAPHY),
        },
        "front_matter": {
            "title": state.settings.title,
            "author": state.settings.author,
            "introduction": state.text(schema.INTRODUCTION),
        },
        "equivalents": " ".join(state.settings.equivalent),
        "spellings": [
            {"id": id_, "title": name, "detail": "has a profile" * (id_ in profiles)}
            for id_, name in [("", "All languages"), *((x, scene.names[x]) for x in scene.spoken)]
        ],
        "ancestor": scene.names[state.settings.ancestor],
        "ancestor_in_tree": newick_label(scene.names[state.settings.ancestor]),
        "witnesses": [
            {"id": id_, "name": scene.names[id_], "used": id_ not in state.settings.without}
            for id_ in scene.spoken
        ],
        "trained": [scene.names[x] for x in scene.spoken if model_path(folder, x).is_file()],
        "can_train": has_torch(),
    }
