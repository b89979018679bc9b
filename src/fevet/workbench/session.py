"""All the state of a workbench, and its answers to the page. Nothing here knows of HTTP."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, require_choice
from fevet.project import schema
from fevet.tasks.project import Project
from fevet.views import patterns
from fevet.views.exports import EXPORTS, exported
from fevet.views.frame import framed
from fevet.views.history import step_view
from fevet.views.scene import Json, Scene
from fevet.workbench.background import Background
from fevet.workbench.editing import apply_edit
from fevet.workbench.starting import Start
from fevet.workbench.training import Training


class Session:
    """It shows the starting screen until it has a project. Any thread may call it.

    `holder` is how the workbench is named to another process that tries to edit the project.
    """

    project: Project
    _background: Background

    def __init__(self, source: Path | Start, holder: str) -> None:
        self._holder, self._lock = holder, threading.Lock()
        self._start = source if isinstance(source, Start) else None
        self._training: Training | None = None
        #: How often a refused edit has had the project read again, which changed nothing.
        self._refusals = 0
        if isinstance(source, Path):
            self._open(Project.open(source))

    def _open(self, project: Project) -> None:
        project.lock(self._holder)
        if self._start:
            self._start.close()
        self.project, self._background, self._start = project, Background(project), None
        self._background.ask(patterns.EXPLANATIONS, self.project.ancestor)

    def _revision(self) -> str:
        """It changes with every edit, and with every change to the files from outside."""
        if self._start:
            return f"start {self._start.revision}"
        return f"{self._background.readings - self._refusals} {self.project.history.next_number}"

    def _stamp(self) -> str:
        """It changes whenever a page may have something new to draw."""
        if self._start:
            return self._revision()
        training = self._training.view() if self._training else ""
        return f"{self._revision()} {self._background.finished} {training}"

    def _require_project(self) -> None:
        if self._start:
            raise FevetError("There is no project yet. Finish the starting screen first.")

    def pulse(self) -> Json:
        with self._lock:
            return {"stamp": self._stamp()}

    def view(self, name: str, asked: Mapping[str, str]) -> Json:
        with self._lock:
            moment: Json = {"stamp": self._stamp(), "revision": self._revision()}
            if self._start:
                return moment | {"start": self._start.view()}
            texts = {key: str(value) for key, value in asked.items()}
            frame = framed(Scene(self.project, texts, self._background.ask), name)
            return moment | frame | {"training": self._training and self._training.view()}

    def edit(self, name: str, arguments: dict[str, Any], revision: str) -> Json:
        """`revision` is the one that the page showed when the user asked for the edit."""
        with self._lock:
            self._require_project()
            if revision != self._revision():
                raise FevetError(
                    "The project had just changed, so nothing was done. Look at it, and try again."
                )
            readings = self._background.readings
            try:
                step, warnings = apply_edit(self.project, name, arguments)
            except FevetError:
                self._refusals += self._background.readings - readings
                raise
            new = {"sets": step.added(schema.SETS), "patterns": step.added(schema.PATTERNS)}
            return step_view(step) | {"new": new, "warnings": warnings}

    def choose(self, choices: dict[str, Any]) -> Json:
        """Correct something on the starting screen."""
        with self._lock:
            if self._start:
                self._start.choose(choices)
            return {}

    def begin(self) -> Json:
        with self._lock:
            if self._start:
                self._open(self._start.finish())
            return {}

    def export(self, name: str) -> bytes:
        """Edits go on while the file is made."""
        require_choice("export", name, tuple(EXPORTS))
        with self._lock:
            self._require_project()
            future = self._background.submit("export", exported, name)
        return future.result()

    def train(self, language: str) -> Json:
        with self._lock:
            self._require_project()
            if self._training and self._training.is_running:
                raise FevetError("Another training is running. Wait for it, or cancel it.")
            self._training = Training(
                self._background, self.project.state.family.language(language), language
            )
            return {}

    def cancel(self) -> Json:
        """Cancel the training. Once it has ended, forget it."""
        with self._lock:
            if self._training and self._training.is_running:
                self._training.cancel()
            else:
                self._training = None
            return {}

    def close(self) -> None:
        """End every process that was started. An edit that is under way still finishes."""
        if self._start:
            self._start.close()
        else:
            self._background.close()
