"""Pre-norm Transformer layers whose attention can be masked and cached."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

#: Keys and values, each [batch, heads, positions, head width].
KeysValues = tuple[Tensor, Tensor]
BLOCKED = -1e9


class Dropout:
    """Dropout for one training run.

    Drawing random numbers would take a third of a CPU step, so there masks are cut from a
    prepared pool at random offsets. Other devices draw them as usual.
    """

    def __init__(self, rate: float = 0.0, random: np.random.Generator | None = None) -> None:
        self.rate = rate
        self.random = random
        self._pools: dict[tuple[float, torch.dtype], Tensor] = {}

    def __call__(self, x: Tensor, rate: float | None = None) -> Tensor:
        """Drop at `rate`, by default the run's. A run without dropout never drops."""
        if not self.rate:
            return x
        rate = rate or self.rate
        if self.random is None:
            return functional.dropout(x, rate)
        pool = self._pools.get((rate, x.dtype))
        if pool is None or len(pool) < 2 * x.numel():
            keep = np.random.default_rng(0).random(max(2**20, 2 * x.numel())) >= rate
            pool = self._pools[rate, x.dtype] = torch.from_numpy(keep / (1 - rate)).to(x.dtype)
        start = int(self.random.random() * (len(pool) - x.numel()))
        return x * pool[start : start + x.numel()].view(x.shape)


NO_DROPOUT = Dropout()


def as_bias(allowed: Tensor) -> Tensor:
    """A mask [batch, queries, keys] as the term that attention adds to its scores."""
    device = allowed.device.type
    autocast = device != "meta" and torch.is_autocast_enabled(device)
    dtype = torch.get_autocast_dtype(device) if autocast else torch.float32
    return (~allowed).unsqueeze(1).to(dtype) * BLOCKED


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def keys_values(self, x: Tensor) -> KeysValues:
        both = self.key_value(x).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        keys, values = both.contiguous().unbind(0)
        return keys, values

    def forward(self, x: Tensor, seen: KeysValues, bias: Tensor | None) -> Tensor:
        """`x` may have several rows for each of `seen`, as the beams of a query have."""
        keys, values = seen
        queries = self.query(x).view(len(keys), -1, self.heads, keys.shape[-1]).transpose(1, 2)
        # On a CPU the fused kernel is six times slower in bfloat16.
        if x.device.type == "cpu" and torch.is_grad_enabled():
            scores = (queries / math.sqrt(keys.shape[-1])) @ keys.mT
            mixed = (scores if bias is None else scores + bias).softmax(-1) @ values
        else:
            mixed = functional.scaled_dot_product_attention(queries, keys, values, bias)
        return self.out(mixed.transpose(1, 2).reshape(x.shape))


class FeedForward(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.feed_forward = FeedForward(width)

    def forward(self, x: Tensor, bias: Tensor, drop: Dropout) -> Tensor:
        normed = self.norm(x)
        x = x + drop(self.attention(normed, self.attention.keys_values(normed), bias))
        return x + drop(self.feed_forward(x))


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.cross_norm = nn.LayerNorm(width)
        self.cross = Attention(width, heads)
        self.feed_forward = FeedForward(width)

    def forward(
        self,
        x: Tensor,
        bias: Tensor | None,
        witnesses: KeysValues,
        cross_bias: Tensor,
        drop: Dropout,
        past: KeysValues | None = None,
    ) -> tuple[Tensor, KeysValues]:
        """The new states, and the keys and values to pass as `past` at the next step."""
        normed = self.norm(x)
        seen = self.attention.keys_values(normed)
        if past is not None:
            seen = torch.cat([past[0], seen[0]], 2), torch.cat([past[1], seen[1]], 2)
        x = x + drop(self.attention(normed, seen, bias))
        x = x + drop(self.cross(self.cross_norm(x), witnesses, cross_bias))
        return x + drop(self.feed_forward(x)), seen
