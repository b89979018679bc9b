"""The state of an unfinished training run."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save

from fevet.files import write_file

log = logging.getLogger("fevet")


class Checkpoint:
    """A file that only the run with the same data, settings and first weights will use."""

    def __init__(self, path: Path, network: torch.nn.Module, run: object) -> None:
        self.path, self.network = path, network
        digest = hashlib.sha256(repr(run).encode())
        for tensor in network.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
        self.run = digest.hexdigest()

    def save(self, optimisers: Sequence[torch.optim.Optimizer], step: int) -> None:
        tensors = {f"network/{name}": t for name, t in self.network.state_dict().items()}
        for o, optimiser in enumerate(optimisers):
            for p, state in optimiser.state_dict()["state"].items():
                tensors.update({f"{o}/{p}/{name}": tensor for name, tensor in state.items()})
        tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        write_file(self.path, save(tensors, {"run": self.run, "step": str(step)}), force=True)

    def restore(self, optimisers: Sequence[torch.optim.Optimizer]) -> int:
        """Load the state, if it is this run's. Returns the number of steps already done."""
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
        except (OSError, SafetensorError):
            return 0
        if metadata.get("run") != self.run:
            return 0
        weights = {}
        states: list[dict[int, dict]] = [defaultdict(dict) for _ in optimisers]
        for key, tensor in load_file(self.path).items():
            owner, *rest = key.split("/")
            if owner == "network":
                weights[rest[0]] = tensor
            else:
                states[int(owner)][int(rest[0])][rest[1]] = tensor.clone()
        self.network.load_state_dict(weights)
        for optimiser, state in zip(optimisers, states, strict=True):
            optimiser.load_state_dict({**optimiser.state_dict(), "state": dict(state)})
        log.info("Resuming from step %s of %s.", metadata["step"], self.path)
        return int(metadata["step"])
