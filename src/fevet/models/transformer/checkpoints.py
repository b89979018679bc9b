"""The state of an unfinished training run."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from fevet.io.saving.staging import write_working_file

log = logging.getLogger("fevet")


class Checkpoint:
    """A file that only the run with the same data, settings and first weights will use."""

    def __init__(self, path: Path, state: Sequence[Tensor], run: object) -> None:
        self.path, self.state = path, state
        digest = hashlib.sha256(repr(run).encode())
        for tensor in state:
            digest.update(tensor.cpu().numpy().tobytes())
        self.run = digest.hexdigest()

    def save(self, step: int) -> None:
        tensors = {str(i): tensor.cpu().contiguous() for i, tensor in enumerate(self.state)}
        write_working_file(self.path, save(tensors, {"run": self.run, "step": str(step)}))

    def restore(self) -> int:
        """Load the state, if it is this run's. Returns the number of steps already done."""
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
                if metadata.get("run") != self.run:
                    return 0
                saved = [file.get_tensor(str(i)) for i in range(len(self.state))]
        except (OSError, SafetensorError):
            return 0
        for tensor, value in zip(self.state, saved, strict=True):
            tensor.copy_(value)
        log.info("Resuming from step %s of %s.", metadata["step"], self.path)
        return int(metadata["step"])
