"""Training the count decoder by teacher forcing."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from examples import Examples
from fevet.models.decoder.inputs import Inputs
from fevet.models.decoder.network import next_sound
from fevet.util.progress import progress

_BATCH, _RATE = 256, 5e-3


def first_weights(m: Inputs, wide: int = 32, deep: int = 96, heads: int = 4) -> dict[str, Tensor]:
    both, witness, option, hypothesis, neighbour = (x.shape[-1] for x in m[:5])
    pooled = 2 * wide + 2 * heads + option
    shapes = {
        "both": (both, wide + 16),
        "witness": (witness, wide + 16),
        "hypothesis": (hypothesis, wide + 16),
        "votes": (wide + 16, wide),
        "credit": (witness + 2 * wide, 24),
        "reliance": (24, 2),
        "neighbour": (neighbour, 16),
        "likeness": (16, heads),
        "option": (pooled, deep),
        "situation": (deep + witness + heads + hypothesis, deep),
        "hidden": (deep, deep),
        "score": (deep, 1),
        "direct": (pooled, 1),
        "others": (deep, 1),
    }
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    for name in ("reliance", "score", "direct", "others"):
        weights[name] *= 0.1
    unbiased = ("both", "hypothesis", "score", "direct")
    weights |= {f"{name}+": torch.zeros(shapes[name][1]) for name in shapes if name not in unbiased}
    weights["others+"] -= 3
    weights["likeness+"] -= 2
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def _batches(data: Sequence[Examples], rng: np.random.Generator) -> Iterator[tuple[Inputs, Tensor]]:
    parts = [
        (i, rows)
        for i, (_, options) in enumerate(data)
        for rows in np.array_split(rng.permutation(len(options)), len(options) // _BATCH or 1)
    ]
    for n in rng.permutation(len(parts)):
        i, rows = parts[n]
        tensors = (torch.from_numpy(x[rows]) for x in data[i][0])
        inputs = Inputs._make(x.float() if x.is_floating_point() else x for x in tensors)
        yield inputs, torch.from_numpy(data[i][1][rows])


def _loss(weights: dict[str, Tensor], inputs: Inputs, options: Tensor) -> Tensor:
    return torch.nn.functional.nll_loss(next_sound(weights, inputs, torch, torch.relu), options)


@torch.no_grad()
def surprise(weights: dict[str, Tensor], data: Sequence[Examples]) -> float:
    """The mean negative log-probability of a step."""
    batches = _batches(data, np.random.default_rng(0))
    total = sum(_loss(weights, m, options).item() * len(options) for m, options in batches)
    return total / sum(len(options) for _, options in data)


def train(weights: dict[str, Tensor], data: Sequence[Examples], epochs: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    steps = epochs * sum(len(options) // _BATCH or 1 for _, options in data)
    inner = [x for x in weights.values() if x.ndim == 2 and min(x.shape) >= 16]
    others = [x for x in weights.values() if not any(x is y for y in inner)]
    optimisers = [
        torch.optim.Muon(inner, weight_decay=0.02, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    ]
    batches = (batch for _ in range(epochs) for batch in _batches(data, rng))
    with progress("decoder", steps, "step") as bar:
        for step, batch in enumerate(batches):
            _loss(weights, *batch).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 100, 1 - step / steps)
                optimiser.step()
                optimiser.zero_grad()
            bar.update()
