"""The edits that were made to a project, and which of them undo and redo would take next."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from fevet.project.tables import Change


class ChangedProtoForm(NamedTuple):
    """A set has no segments before if it had no proto-form, and none after if it lost it."""

    ancestor: str
    cognateset_id: str
    before: tuple[str, ...]
    after: tuple[str, ...]


class Conflict(NamedTuple):
    """Something in a file that was not taken over as it stands. As text, it is its message."""

    message: str
    #: The word and the set that it is about, where it is about one.
    form_id: str = ""
    cognateset_id: str = ""

    def __str__(self) -> str:
        return self.message


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Edit:
    """One step of a project's history. Undoing and redoing are steps too."""

    #: From 1. An edit that changed nothing has the number 0, and is not in the history.
    number: int
    description: str
    #: The proto-forms that it changed.
    proto_forms: Sequence[ChangedProtoForm] = field(default=(), repr=False)
    #: What it changed in the files.
    changes: Sequence[Change] = field(default=(), repr=False)
    #: The number of the step that it took back, if it is an undo. Likewise for a redo.
    undoes: int = 0
    redoes: int = 0
    time: str = field(default_factory=_now, repr=False)
    #: Where a file that it took in disagrees with the project.
    conflicts: Sequence[Conflict] = field(default_factory=list, repr=False)

    def added(self, file: str) -> list[str]:
        """The IDs of the rows that it added to a table, such as `forms.csv`."""
        changes = (change for change in self.changes if change.file == file)
        return [change.id for change in changes if change.before is None]

    def text(self) -> str:
        """As JSON with a line for each change, which keeps a diff readable."""

        def listed(items: Sequence[object]) -> str:
            return "[" + ",".join(f"\n{json.dumps(x, ensure_ascii=False)}" for x in items) + "]"

        names = ("number", "description", "time", "undoes", "redoes")
        head = json.dumps({name: getattr(self, name) for name in names}, ensure_ascii=False)
        changes = [vars(change) for change in self.changes]
        lists = {"proto_forms": self.proto_forms, "conflicts": self.conflicts, "changes": changes}
        body = "".join(f',\n"{name}": {listed(items)}' for name, items in lists.items())
        return f"{head[:-1]}{body}}}\n"

    @classmethod
    def of(cls, text: str) -> "Edit":
        fields = json.loads(text)
        fields["changes"] = [Change(**change) for change in fields["changes"]]
        fields["proto_forms"] = [
            ChangedProtoForm(ancestor, set_id, tuple(before), tuple(after))
            for ancestor, set_id, before, after in fields["proto_forms"]
        ]
        fields["conflicts"] = [Conflict(*conflict) for conflict in fields.get("conflicts", ())]
        return cls(**fields)


class History:
    """Steps are only ever added, so even an edit that was undone can still be looked up."""

    def __init__(self, steps: Mapping[int, Edit] = {}) -> None:
        self.steps: dict[int, Edit] = {}
        #: The edits in force, and those that were undone since the last new one. The last of
        #: each list is taken next.
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        for number in sorted(steps):
            self.add(steps[number])

    @property
    def next_number(self) -> int:
        return max(self.steps, default=0) + 1

    def ids_used(self, file: str) -> set[str]:
        """The IDs of the rows of a table that the edits in force have touched, or removed."""
        return {change.id for step in self.done for change in step.changes if change.file == file}

    def add(self, step: Edit) -> None:
        self.steps[step.number] = step
        if step.undoes:
            if self.done and self.done[-1].number == step.undoes:
                self.undone.append(self.done.pop())
        elif step.redoes:
            if self.undone and self.undone[-1].number == step.redoes:
                self.done.append(self.undone.pop())
        else:
            self.done.append(step)
            self.undone.clear()
