"""The small networks that turn evidence into probabilities.

Each has one hidden layer. `scripts/fit_cognates.py` rebuilds them.
"""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

SHIPPED_NETWORKS = Path(__file__).parents[2] / "data" / "cognates.safetensors"


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(SHIPPED_NETWORKS)


def weigh(network: str, evidence: np.ndarray) -> np.ndarray:
    """The probability that the network of this name gives each row of `evidence`."""
    weights = _weights()
    hidden = evidence @ weights[f"{network}.hidden"] + weights[f"{network}.hidden_bias"]
    output = np.maximum(hidden, 0) @ weights[f"{network}.output"]
    return expit(output + weights[f"{network}.output_bias"]).astype(float)
