"""Copying a project to a worker once, after which it needs only the steps of the history."""

from collections.abc import Iterable

from fevet.project.history import Edit, History
from fevet.project.state import State
from fevet.project.tables import Table
from fevet.tasks.project import Project


class _Copy(Project):
    """A project that follows the server's edits, and never reads its tables from disk."""

    @property
    def state(self) -> State:
        assert self._state
        return self._state

    def follow(self, steps: Iterable[Edit]) -> None:
        """A step's changes include all that followed from it, so nothing is realigned."""
        for step in steps:
            for change in step.changes:
                self.state.apply(change)
            self.state.unsettled.clear()
            self.state.changes.clear()
            self._history.add(step)
            self._proto_forms = None


class Snapshot:
    """A project at one moment. It is cheap to take, since rows are never changed in place."""

    def __init__(self, project: Project) -> None:
        state = project.state
        self._tables = {
            name: (list(x.header), list(x.values())) for name, x in state.tables.items()
        }
        self._folder, self._texts = project.folder, dict(state.texts)
        self.steps = dict(project.history.steps)

    def project(self) -> Project:
        copy = _Copy(self._folder)
        copy._state = State({name: Table(*x) for name, x in self._tables.items()}, self._texts)
        copy._history = History(self.steps)
        return copy
