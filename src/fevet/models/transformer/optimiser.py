"""Muon on the layer matrices and AdamW on everything else.

Neither is a `torch.optim.Optimizer`: making one imports PyTorch's compiler, which takes longer
than many of fevet's training runs.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from fevet.models.transformer.devices import has_bfloat16
from fevet.models.transformer.network import BY_LANGUAGE, Network
from fevet.options.presets import Schedule

_MOMENTUM = 0.9
#: The coefficients of Muon's Newton-Schulz iteration (Jordan et al. 2024).
_A, _B, _C = 3.4445, -4.7750, 2.0315


class AdamW:
    def __init__(self, parameters: Sequence[Tensor], rate: float, schedule: Schedule) -> None:
        self.parameters, self._rate, self._schedule = list(parameters), rate, schedule
        self._fused = parameters[0].device.type in ("cpu", "cuda")
        self._means, self._squares = ([torch.zeros_like(p) for p in parameters] for _ in range(2))
        self._steps = [
            torch.zeros((), device=p.device if self._fused else None) for p in parameters
        ]
        #: What a checkpoint must keep.
        self.state = [*self._means, *self._squares, *self._steps]

    def step(self, gradients: Sequence[Tensor], pace: float) -> None:
        adamw(
            self.parameters,
            [gradient.contiguous() for gradient in gradients],  # The fused kernel needs that.
            self._means,
            self._squares,
            [],
            self._steps,
            fused=self._fused,
            amsgrad=False,
            beta1=0.9,
            beta2=0.98 if self._schedule.muon else 0.999,
            lr=self._rate * pace,
            weight_decay=self._schedule.weight_decay,
            eps=1e-8,
            maximize=False,
        )


class Muon:
    """Momentum with orthogonalised updates, for matrices of one shape.

    `torch.optim.Muon` treats one matrix at a time, always in bfloat16, which most laptop
    processors only emulate. This one stacks them into one product.
    """

    def __init__(self, matrices: Sequence[Tensor], schedule: Schedule) -> None:
        self.parameters, self._schedule = list(matrices), schedule
        self._dtype = torch.bfloat16 if has_bfloat16(matrices[0].device) else torch.float32
        self.state = [matrices[0].new_zeros(len(matrices), *matrices[0].shape)]

    def step(self, gradients: Sequence[Tensor], pace: float) -> None:
        (momentum,), matrices, rate = self.state, self.parameters, self._schedule.rate * pace
        gradient = torch.stack(list(gradients))
        momentum.lerp_(gradient, 1 - _MOMENTUM)
        gradient.lerp_(momentum, _MOMENTUM)
        gradient /= torch.linalg.vector_norm(gradient, dim=(1, 2), keepdim=True) + 1e-12
        update = _orthogonalise(gradient.to(self._dtype))
        torch._foreach_mul_(matrices, 1 - rate * self._schedule.weight_decay)
        # At this scale Muon and AdamW take steps of the same size.
        size = rate * 0.2 * max(matrices[0].shape) ** 0.5
        torch._foreach_add_(matrices, list(update.float().unbind(0)), alpha=-size)


def _orthogonalise(x: Tensor) -> Tensor:
    tall = x.shape[1] > x.shape[2]
    for _ in range(4):
        gram = x.mT @ x if tall else x @ x.mT
        factor = torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C)
        factor.diagonal(dim1=1, dim2=2).add_(_A)
        x = x @ factor if tall else factor @ x
    return x


def optimisers(network: Network, schedule: Schedule) -> list[AdamW | Muon]:
    matrices: dict[torch.Size, list[Tensor]] = defaultdict(list)
    embeddings, rest = [], []
    for name, parameter in network.named_parameters():
        if schedule.muon and parameter.ndim == 2 and name.startswith(("encoder.", "decoder.")):
            matrices[parameter.shape].append(parameter)
        elif name in (BY_LANGUAGE, "sound_in.weight"):
            embeddings.append(parameter)
        else:
            rest.append(parameter)
    return [
        *(Muon(same_shape, schedule) for same_shape in matrices.values()),
        AdamW(rest, schedule.rate, schedule),
        AdamW(embeddings, schedule.rate * schedule.embedding_rate, schedule),
    ]
