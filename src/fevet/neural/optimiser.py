"""Muon on the layer matrices and AdamW on everything else."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from fevet.neural.devices import has_bfloat16
from fevet.neural.network import BY_LANGUAGE, Network
from fevet.settings import Schedule

_MOMENTUM = 0.9
#: The coefficients of Muon's Newton-Schulz iteration (Jordan et al. 2024).
_A, _B, _C = 3.4445, -4.7750, 2.0315


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates.

    `torch.optim.Muon` treats one matrix at a time, always in bfloat16, which most laptop
    processors only emulate. This one stacks the matrices of one shape into one product.
    """

    def __init__(self, matrices: list[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})
        self._dtype = torch.bfloat16 if has_bfloat16(matrices[0].device) else torch.float32

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for matrix in group["params"]:
            by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            gradient = torch.stack([matrix.grad for matrix in matrices])  # type: ignore[misc]
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradient)
            state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
            gradient.lerp_(state["momentum"], _MOMENTUM)
            gradient /= torch.linalg.vector_norm(gradient, dim=(1, 2), keepdim=True) + 1e-12
            update = _orthogonalise(gradient.to(self._dtype))
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            # At this scale Muon and AdamW take steps of the same size.
            size = group["lr"] * 0.2 * max(shape) ** 0.5
            torch._foreach_add_(matrices, list(update.float().unbind(0)), alpha=-size)


def _orthogonalise(x: Tensor) -> Tensor:
    tall = x.shape[1] > x.shape[2]
    for _ in range(4):
        gram = x.mT @ x if tall else x @ x.mT
        factor = torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C)
        factor.diagonal(dim1=1, dim2=2).add_(_A)
        x = x @ factor if tall else factor @ x
    return x


def optimisers(network: Network, schedule: Schedule) -> list[torch.optim.Optimizer]:
    """The optimisers of a stage. Each parameter group keeps its peak rate as `peak`."""
    matrices, embeddings, rest = [], [], []
    for name, parameter in network.named_parameters():
        if schedule.muon and parameter.ndim == 2 and name.startswith(("encoder.", "decoder.")):
            matrices.append(parameter)
        elif name in (BY_LANGUAGE, "sound_in.weight"):
            embeddings.append(parameter)
        else:
            rest.append(parameter)
    groups: list[dict[str, Any]] = [
        {"params": rest},
        {"params": embeddings, "lr": schedule.rate * schedule.embedding_rate},
    ]
    result: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(
            groups,
            lr=schedule.rate,
            betas=(0.9, 0.98 if schedule.muon else 0.999),
            weight_decay=schedule.weight_decay,
            fused=rest[0].device.type in ("cpu", "cuda"),
        )
    ]
    if matrices:
        result.append(Muon(list(matrices), schedule.rate, schedule.weight_decay))
    for optimiser in result:
        for group in optimiser.param_groups:
            group["peak"] = group["lr"]
    return result
