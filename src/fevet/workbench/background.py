"""The slow results of an open project: which are under way, and which are still current."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from fevet.tasks.project import Project
from fevet.views.slow import Outcome, Slow
from fevet.workbench.lanes import Lane
from fevet.workbench.snapshots import Snapshot

#: So many results are kept. Of those that wait for their turn, only the last few are still wanted.
MAX_KEPT, MAX_WAITING = 48, 4
#: These keep nothing from one job to the next, so their memory is given back after each.
_BRIEF_LANES = ("audit", "export", "training")


@dataclass
class _Result:
    #: The reading of the project's files and the step of its history that it is computed for.
    revision: tuple[int, int]
    future: Future[Any]
    latest: Any


class Background:
    def __init__(self, project: Project) -> None:
        self._project, self._state = project, project.state
        self._snapshot = Snapshot(project)
        #: How often the project has been read again, after a change from outside.
        self._readings = 0
        self._lanes: dict[str, Lane] = {}
        #: The one that was asked for last comes last.
        self._results: dict[Hashable, _Result] = {}
        #: This number grows whenever a result is ready.
        self.finished = 0

    def _notice_reading(self) -> None:
        if self._project.state is not self._state:
            self._state, self._snapshot = self._project.state, Snapshot(self._project)
            self._readings += 1

    @property
    def readings(self) -> int:
        self._notice_reading()
        return self._readings

    def submit(self, lane: str, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Call a function in a lane, with the project as it is now."""
        self._notice_reading()
        steps = list(self._project.history.steps.values())
        future = self.lane(lane).submit(self._snapshot, steps, function, *arguments)
        future.add_done_callback(self._count)
        return future

    def lane(self, name: str) -> Lane:
        if name not in self._lanes or self._lanes[name].is_closed:
            self._lanes[name] = Lane(lasts=name not in _BRIEF_LANES)
        return self._lanes[name]

    def _count(self, future: Future[Any]) -> None:
        self.finished += not future.cancelled()

    def ask(self, slow: Slow, *arguments: Hashable) -> Outcome:
        """A result if it is ready and current. Otherwise it is set under way."""
        revision = self.readings, slow.basis.revision(self._project.history)
        result = self._results.pop((slow, arguments), None)
        if result and result.future.done() and not result.future.cancelled():
            result.latest = None if result.future.exception() else result.future.result()
        if not result or result.revision != revision or result.future.cancelled():
            if result:
                result.future.cancel()
            future = self.submit(slow.lane, slow.function, *arguments)
            result = _Result(revision, future, result.latest if result else None)
        self._results[slow, arguments] = result
        for key in list(self._results)[:-MAX_WAITING]:
            self._results[key].future.cancel()
        for key in list(self._results)[:-MAX_KEPT]:
            del self._results[key]
        if not result.future.done():
            return Outcome(latest=result.latest)
        if error := result.future.exception():
            return Outcome(error=str(error))
        return Outcome(result.future.result(), latest=result.future.result())

    def close(self) -> None:
        for lane in list(self._lanes.values()):
            lane.close()
