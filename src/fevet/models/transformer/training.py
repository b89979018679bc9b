"""The one training loop, for every stage and preset."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import reduce
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from fevet.models.transformer.batches import Batch, Sampler
from fevet.models.transformer.checkpoints import Checkpoint
from fevet.models.transformer.devices import training_precision
from fevet.models.transformer.layers import Dropout
from fevet.models.transformer.network import Network
from fevet.models.transformer.optimiser import AdamW, Muon, optimisers
from fevet.models.transformer.vocabulary import PAD
from fevet.models.transformer.workers import workers
from fevet.options.presets import Schedule
from fevet.util.progress import progress
from fevet.util.workers import Workers

#: Randomness is seeded anew after this many steps, so that a run can resume there exactly.
CHUNK = 500


def loss(
    network: Network, batch: Batch, total: Tensor, schedule: Schedule, drop: Dropout
) -> Tensor:
    """Cross-entropy of the sounds, smoothed over the language's inventory, and of the features.

    `batch` is part of a step whose weights add up to `total`.
    """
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
    return (errors * batch.weight).sum() / total


class Trainer:
    """A network with its optimisers. A step never waits for the device."""

    def __init__(
        self,
        network: Network,
        schedule: Schedule,
        device: torch.device,
        compile: bool = False,
        team: Workers | None = None,
    ) -> None:
        self.network, self.schedule, self.device = network.to(device), schedule, device
        self.optimisers = optimisers(self.network, schedule)
        self._parameters = list(self.network.parameters())
        self._team = Workers() if compile or team is None else team
        self._drops = [Dropout(schedule.dropout) for _ in range(self._team.cores)]
        self._pooled = device.type == "cpu" and not compile
        self._loss: Callable[..., Tensor] = loss
        if compile:
            mode = "reduce-overhead" if device.type == "cuda" else None
            self._loss = torch.compile(loss, mode=mode, dynamic=False)

    @property
    def state(self) -> list[Tensor]:
        """Every tensor that a step changes."""
        kept = (tensor for optimiser in self.optimisers for tensor in optimiser.state)
        return [*(parameter.detach() for parameter in self._parameters), *kept]

    def reseed(self, random: np.random.Generator) -> None:
        if self._pooled:
            generators = [random, *random.spawn(len(self._drops) - 1)]
            for drop, generator in zip(self._drops, generators, strict=True):
                drop.random = generator
        else:
            torch.manual_seed(int(random.integers(2**62)))

    def step(self, batch: Batch, pace: float = 1.0) -> Tensor:
        """One update, at `pace` times the peak rate. Returns the loss."""
        total = batch.weight.sum()

        def learn(part: Batch, drop: Dropout) -> tuple[Tensor, dict[Tensor, Tensor]]:
            with training_precision(self.device):
                value = self._loss(self.network, part, total, self.schedule, drop)
            found = torch.autograd.grad(value, self._parameters, materialize_grads=True)
            return value.detach(), dict(zip(self._parameters, found, strict=True))

        @torch.no_grad()
        def update(optimiser: AdamW | Muon) -> None:
            first, *others = (
                [by_parameter[p] for p in optimiser.parameters] for by_parameter in gradients
            )
            optimiser.step(reduce(torch._foreach_add, others, first), pace)  # type: ignore

        parts = batch.parts(self._team.cores)
        values, gradients = zip(*self._team.map(learn, parts, self._drops), strict=True)
        list(self._team.map(update, self.optimisers))
        return torch.stack(values).sum()


def _pace(step: int, steps: int) -> float:
    """The learning rate as a share of its peak: a short warm-up, then a straight line to zero."""
    warm_up = min(200, max(1, steps // 20))
    return min((step + 1) / warm_up, (steps - step) / max(1, steps - warm_up))


def train(
    network: Network,
    sampler: Sampler,
    seed: int,
    device: torch.device,
    checkpoint: Path | None = None,
    compile: bool = False,
    span: range | None = None,
    steps: int | None = None,
) -> None:
    """Train in place. `span` picks some of the `steps`, which are by default the sampler's.

    With `checkpoint`, an interrupted run goes on where it stopped. The last step is saved too: the
    next stage's checkpoint fits only these exact weights, and a GPU may not repeat them.
    """
    schedule, steps = sampler.schedule, sampler.steps() if steps is None else steps
    span = range(steps) if span is None else span
    with ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng([device] if device.type == "cuda" else []))
        trainer = Trainer(network, schedule, device, compile, stack.enter_context(workers(device)))
        saved = checkpoint and Checkpoint(
            checkpoint, trainer.state, (sampler.identity(), seed, span)
        )
        done = max(span.start, saved.restore() if saved else 0)
        bar = stack.enter_context(progress("training", steps, "step", done))
        for start in range(done, span.stop, CHUNK):
            stop = min(start + CHUNK, span.stop)
            random = np.random.default_rng([seed, start])
            trainer.reseed(random)
            batches = sampler.batches(random, device)
            losses = []
            for step in range(start, stop):
                pace = _pace(step, steps) if schedule.decay else 1.0
                losses.append(trainer.step(next(batches), pace))
                bar.update()
            bar.set_postfix(loss=f"{torch.stack(losses).mean().item():.3f}", refresh=False)
            if saved:
                saved.save(stop)
