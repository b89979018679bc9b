"""Predict missing cognates and reconstruct proto-forms.

Only the names in `__all__` are public. They load on first use, because every cldfbench command
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fevet.api.makecldf import add_predictions
    from fevet.api.reconstructor import Reconstructor
    from fevet.corpus.predictions import Prediction
    from fevet.errors import FevetError
    from fevet.phonology.scorer import FeatureScorer

__version__ = "0.1.0"
__all__ = ["FeatureScorer", "FevetError", "Prediction", "Reconstructor", "add_predictions"]
_HOMES = dict(
    zip(
        __all__,
        ["phonology.scorer", "errors", "corpus.predictions", "api.reconstructor", "api.makecldf"],
        strict=True,
    )
)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fevet' has no attribute '{name}'")
    return getattr(import_module(f"fevet.{_HOMES[name]}"), name)
