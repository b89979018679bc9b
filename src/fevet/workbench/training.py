"""Training the Transformer for one language, in a process that can be cancelled."""

from fevet.tasks.project import Project
from fevet.tasks.train import train
from fevet.views.predictions import model_path
from fevet.views.scene import Json
from fevet.workbench.background import Background


def _train(project: Project, language: str) -> None:
    """An earlier model is replaced only by a whole new one."""
    path = model_path(project.folder, language)
    path.parent.mkdir(exist_ok=True)
    train([project.folder], target=language, output=path, force=True)


class Training:
    def __init__(self, background: Background, language: str, name: str) -> None:
        self._name, self._lane, self._is_cancelled = name, background.lane("training"), False
        self._future = background.submit("training", _train, language)

    @property
    def is_running(self) -> bool:
        return not self._future.done() and not self._is_cancelled

    def cancel(self) -> None:
        self._is_cancelled = self.is_running
        self._lane.close()

    def view(self) -> Json:
        if self.is_running:
            what, done, total = self._lane.progress or ("preparing", 0, 0)
            return {"running": True, "text": f"{self._name}: {what}", "done": done, "total": total}
        if self._is_cancelled:
            return {"text": f"The training for {self._name} was cancelled."}
        if error := self._future.exception():
            return {"text": f"The training for {self._name} failed. {error}"}
        return {"text": f"{self._name} is now predicted with its Transformer."}
