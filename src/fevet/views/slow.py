"""Results that take too long for an edit to wait, and which edits outdate them."""

from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any, NamedTuple, Protocol, TypeVar
from weakref import WeakKeyDictionary

from fevet.project import schema
from fevet.project.history import History
from fevet.project.state import State
from fevet.project.tables import Change
from fevet.tasks.project import Project

Value = TypeVar("Value")
#: No result rests on these columns, so a note or a check mark outdates none.
_REMARKS = {"Comment", "Checked", "Explanation", "Source"}


class Basis(Enum):
    """What a result rests on. Each value lists the files that it does not rest on."""

    WORDS = (schema.CHECKS, schema.RULES, schema.PATTERNS, schema.COLUMNS)
    PROTO_FORMS = (schema.CHECKS, schema.RULES)

    def _is_touched_by(self, change: Change) -> bool:
        is_remark = change.before and change.after and change.after.keys() <= _REMARKS
        return change.file not in self.value and not is_remark

    def revision(self, history: History) -> int:
        """The number of the last step that changed it."""
        steps = reversed(history.steps.values())
        return next((x.number for x in steps if any(map(self._is_touched_by, x.changes))), 0)


class Slow(NamedTuple):
    """A function that takes a project and some arguments, and runs in the background."""

    function: Callable[..., Any]
    basis: Basis
    #: The results of one lane are computed in turn, by a process of their own. So a result that
    #: takes many seconds has its own lane, and holds up no other.
    lane: str = "quick"


class Outcome(NamedTuple):
    """What is known of a slow result at the moment."""

    #: None until it has been computed for the project as it is now.
    value: Any = None
    error: str = ""
    #: The last value that was computed, which later edits may have outdated.
    latest: Any = None

    @property
    def status(self) -> dict[str, Any]:
        return {"pending": self.value is None and not self.error, "error": self.error}


class Ask(Protocol):
    """Asks for a slow result, and returns at once."""

    def __call__(self, slow: Slow, *arguments: Hashable) -> Outcome: ...


_kept: WeakKeyDictionary[State, dict[Hashable, tuple[int, Any]]] = WeakKeyDictionary()


def kept(project: Project, basis: Basis, key: Hashable, build: Callable[[], Value]) -> Value:
    """Something that several slow results share. It is built again when its basis changes."""
    values, revision = _kept.setdefault(project.state, {}), basis.revision(project.history)
    if key not in values or values[key][0] != revision:
        values[key] = revision, build()
    return values[key][1]
