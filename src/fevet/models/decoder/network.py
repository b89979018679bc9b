"""The small network that turns the inputs into the next sound's probabilities.

It has no weights for particular sounds or languages. One function serves NumPy, which predicts, and
PyTorch, which trains.
"""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from fevet.models.decoder.inputs import OPTIONS, Inputs

#: The matrix of each layer by its name, and its bias by that name with "+".
Weights = Mapping[str, Any]


def _relu(x: np.ndarray) -> np.ndarray:
    return x.clip(0, np.inf, out=x)  # Three times as fast as np.maximum.


def next_sound(
    weights: Weights, inputs: Inputs, xp: ModuleType = np, relu: Callable[[Any], Any] = _relu
) -> Any:
    """The log-probability of each option, and of all other sounds together: [H, K + 1].

    `xp` is the array library: NumPy or PyTorch.
    """

    def layer(name: str, x: Any) -> Any:
        # Products are faster a hypothesis at a time, which fits the cache.
        y = x.reshape(len(x) if x.ndim > 2 else 1, -1, x.shape[-1]) @ weights[name]
        if f"{name}+" in weights:
            y += weights[f"{name}+"]
        return y.reshape(*x.shape[:-1], -1)

    hypotheses, witnesses = inputs.present.shape
    present = inputs.present[:, :, None]

    # What each witness says of each option, pooled by attention and by a gated sum.
    witness = (
        layer("witness", inputs.by_witness) + layer("hypothesis", inputs.by_hypothesis)[:, None]
    )
    votes = layer("both", inputs.by_both)
    votes += witness[:, :, None]
    votes = relu(layer("votes", relu(votes)))
    reliance = layer(
        "reliance",
        relu(
            layer("credit", xp.concatenate([inputs.by_witness, votes[:, :, 0], votes[:, :, 1]], -1))
        ),
    )
    reliance = xp.exp(reliance.clip(-15, 15)) * present
    attention = reliance[:, :, :1] / reliance[:, :, :1].sum(1)[:, None]
    gate = 0.5 * reliance[:, :, 1:] / (1 + reliance[:, :, 1:])
    flat = votes.reshape(hypotheses, witnesses, -1)
    pooled = [(share.mT @ flat).reshape(hypotheses, OPTIONS, -1) for share in (attention, gate)]

    # What the neighbours say, by several learned kinds of likeness.
    likeness = xp.exp(
        layer("likeness", relu(layer("neighbour", inputs.by_neighbour))).clip(-15, 10)
    )
    has_option = inputs.neighbour_option[:, None] == xp.arange(OPTIONS + 1)[:, None]
    mass = xp.asarray(has_option, dtype=xp.float32) @ likeness
    total = mass.sum(1) + 0.1
    support = [xp.log(mass[:, :OPTIONS] + 0.01) / 3, mass[:, :OPTIONS] / total[:, None]]

    x = xp.concatenate([*pooled, *support, inputs.by_option], -1)
    option = relu(layer("option", x))
    situation = [
        option.mean(1),
        (attention.mT @ inputs.by_witness)[:, 0],
        xp.log(total) / 3,
        inputs.by_hypothesis,
    ]
    situation = layer("situation", xp.concatenate(situation, -1))
    hidden = relu(layer("hidden", option + situation[:, None]))
    scores = (layer("score", hidden) + layer("direct", x))[..., 0] + inputs.estimate
    scores = xp.concatenate([scores, layer("others", relu(situation * 1))], -1)
    scores = scores - xp.amax(scores, 1)[:, None]
    return scores - xp.log(xp.exp(scores).sum(1))[:, None]
