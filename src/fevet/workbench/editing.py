"""The edits that the page may ask for. Each is a method of the project, or a few lines over one."""

import base64
import logging
import os
from collections.abc import Callable
from functools import partial
from inspect import signature
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fevet.errors import FevetError, require_choice
from fevet.project.history import Edit
from fevet.tasks.project import Project

log = logging.getLogger("fevet")
_METHODS = (
    *("undo", "redo", "check", "propose_again"),
    *("edit_word", "add_word", "remove_word", "add_language"),
    *("move_word", "new_set", "split_set", "merge_sets", "edit_set", "edit_member"),
    *("move_sound", "bracket"),
    *("decide", "edit_pattern", "split_pattern", "merge_patterns", "move_column"),
    *("set_tree", "set_affixes", "set_bibliography", "set_options"),
    *("set_front_matter", "set_equivalents", "set_profile"),
)


def _replace_rules(project: Project, text: str, old_text: str) -> Edit:
    """Typing rules takes a while, and must not overwrite what was saved in the meantime."""
    if project.rules != old_text:
        raise FevetError(
            "The rules were changed elsewhere while you typed. Copy your lines, discard your "
            "version, and put them in again."
        )
    return project.set_rules(text)


def _take_file(
    project: Project, warnings: list[logging.LogRecord], kind: str, name: str, content: str
) -> Edit:
    """Take in a file that the user chose in the browser. Its `content` is in Base64.

    The temporary folder that holds the file is left out of an error, and of the `warnings`.
    """
    require_choice("kind of file", kind, ("add", "take_decisions"))
    with TemporaryDirectory() as scratch:
        path = Path(scratch, Path(name).name)
        path.write_bytes(base64.b64decode(content))
        try:
            edit = getattr(project, kind)(path)
        except FevetError as error:
            raise FevetError(str(error).replace(scratch + os.sep, "")) from None
    for record in warnings:
        record.msg, record.args = record.getMessage().replace(scratch + os.sep, ""), ()
    return edit


def apply_edit(project: Project, name: str, arguments: dict[str, Any]) -> tuple[Edit, list[str]]:
    """The edit and its warnings, which a user of the page would not see in the terminal."""
    warnings = BufferingHandler(capacity=1000)
    warnings.setLevel(logging.WARNING)
    composed: dict[str, Callable[..., Edit]] = {
        "replace_rules": partial(_replace_rules, project),
        "take_file": partial(_take_file, project, warnings.buffer),
    }
    require_choice("edit", name, (*_METHODS, *composed))
    edit = composed.get(name) or getattr(project, name)
    try:
        signature(edit).bind(**arguments)
    except TypeError as error:
        raise FevetError(f"The edit {name} is malformed ({error}). Reload the page.") from None
    log.addHandler(warnings)
    try:
        return edit(**arguments), [record.getMessage() for record in warnings.buffer]
    finally:
        log.removeHandler(warnings)
