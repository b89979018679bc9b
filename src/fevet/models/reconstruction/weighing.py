"""The network that weighs each pattern's candidates. It holds no sound and no language.

One function serves NumPy, which predicts, and PyTorch, which trains.
"""

from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from fevet.models.storage import DATA

SHIPPED_WEIGHING = DATA / "reconstruction.safetensors"


@cache
def shipped_weighing() -> Mapping[str, np.ndarray]:
    return load_file(SHIPPED_WEIGHING)


def log_chances(weights: Mapping[str, Any], inputs: Any, present: Any, xp: ModuleType = np) -> Any:
    """[patterns, candidates + 1], from `inputs` [patterns, candidates, .]. The last is for a sound
    that no daughter has."""
    hidden = xp.tanh(inputs @ weights["hidden"] + weights["hidden+"])
    scores = (hidden @ weights["score"] + inputs @ weights["direct"])[..., 0]
    scores = xp.where(present, scores, -50.0)
    scores = scores - xp.amax(scores, 1)[:, None]
    scores = scores - xp.log(xp.exp(scores).sum(1))[:, None]
    doubt = (xp.exp(scores)[:, :, None] * hidden).sum(1) @ weights["other"] + weights["other+"]
    known = -xp.log(1 + xp.exp(doubt))
    return xp.concatenate([scores + known, doubt + known], 1)


def span_log_odds(weights: Mapping[str, Any], inputs: Any, xp: ModuleType = np) -> Any:
    """The log-odds that each column is inherited, from `inputs` [columns, .]."""
    hidden = xp.tanh(inputs @ weights["span hidden"] + weights["span hidden+"])
    direct = inputs @ weights["span direct"] + weights["span direct+"]
    return (hidden @ weights["span score"] + direct)[..., 0]
