"""The one training loop, for every stage and preset."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fevet.neural.batches import Batch, Sampler
from fevet.neural.checkpoints import Checkpoint
from fevet.neural.devices import training_precision
from fevet.neural.layers import Dropout
from fevet.neural.network import Network
from fevet.neural.optimiser import optimisers
from fevet.neural.vocabulary import PAD
from fevet.progress import progress
from fevet.settings import Schedule

#: Randomness is seeded anew after this many steps, so that a run can resume there exactly.
CHUNK = 500


def loss(network: Network, batch: Batch, schedule: Schedule, drop: Dropout) -> Tensor:
    """Cross-entropy of the sounds, smoothed over the language's inventory, and of the features."""
    target = batch.target
    output = network(batch.source, target, drop)
    inventory = network.inventory[target.language]
    allowed = inventory != PAD
    wanted = ((inventory == target.sound.unsqueeze(-1)) & allowed) * (1 - schedule.smoothing)
    if schedule.smoothing:
        wanted = wanted + allowed * (schedule.smoothing / allowed.sum(-1, keepdim=True))
    errors = -(output.sounds.log_softmax(-1) * wanted).sum(-1)
    features = output.features.log_softmax(-2).gather(-2, target.values.long().unsqueeze(-2))
    errors = errors - schedule.feature_weight * features.mean((-1, -2))
    return (errors * batch.weight).sum() / batch.weight.sum()


class Trainer:
    """A network with its optimisers. A step never waits for the device."""

    def __init__(
        self, network: Network, schedule: Schedule, device: torch.device, compile: bool = False
    ) -> None:
        self.network, self.schedule, self.device = network.to(device), schedule, device
        self.optimisers = optimisers(self.network, schedule)
        self.drop = Dropout(schedule.dropout)
        self._pooled = device.type == "cpu" and not compile
        self._loss: Callable[..., Tensor] = loss
        if compile:
            mode = "reduce-overhead" if device.type == "cuda" else None
            self._loss = torch.compile(loss, mode=mode, dynamic=False)

    @property
    def state(self) -> list[Tensor]:
        """Every tensor that a step changes."""
        kept = (tensor for optimiser in self.optimisers for tensor in optimiser.state)
        return [*(parameter.detach() for parameter in self.network.parameters()), *kept]

    def reseed(self, random: np.random.Generator) -> None:
        if self._pooled:
            self.drop.random = random
        else:
            torch.manual_seed(int(random.integers(2**62)))

    def step(self, batch: Batch, pace: float = 1.0) -> Tensor:
        """One update, at `pace` times the peak rate. Returns the loss."""
        with training_precision(self.device):
            value = self._loss(self.network, batch._replace(words=0), self.schedule, self.drop)
        value.backward()
        with torch.no_grad():
            for optimiser in self.optimisers:
                optimiser.step(pace)
        self.network.zero_grad()
        return value.detach()


def _pace(step: int, steps: int) -> float:
    """A short warm-up, then a straight line to zero."""
    warm_up = min(200, max(1, steps // 20))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))


def train(
    network: Network,
    sampler: Sampler,
    seed: int,
    device: torch.device,
    checkpoint: Path | None = None,
    compile: bool = False,
) -> None:
    """Train in place. With `checkpoint`, an interrupted run goes on where it stopped."""
    schedule, steps = sampler.schedule, sampler.steps()
    trainer = Trainer(network, schedule, device, compile)
    saved = checkpoint and Checkpoint(checkpoint, trainer.state, (sampler.sets, schedule, seed))
    done = saved.restore() if saved else 0
    forked = [device] if device.type == "cuda" else []
    with torch.random.fork_rng(devices=forked), progress("training", steps, "step", done) as bar:
        for start in range(done, steps, CHUNK):
            if saved and start > done:
                saved.save(start)
            random = np.random.default_rng([seed, start])
            trainer.reseed(random)
            batches = sampler.batches(random, device)
            losses = []
            for step in range(start, min(start + CHUNK, steps)):
                pace = _pace(step, steps) if schedule.decay else 1.0
                losses.append(trainer.step(next(batches), pace).clone())
                bar.update()
            bar.set_postfix(loss=f"{torch.stack(losses).mean().item():.3f}", refresh=False)
