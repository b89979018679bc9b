"""Predict missing cognates and reconstruct proto-forms.

Only the names in `__all__` are public. They load on first use, because every cldfbench command
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fevet.api.accepting import accept
    from fevet.api.auditing import audit
    from fevet.api.comparing import sound_laws
    from fevet.api.evaluating import evaluate
    from fevet.api.finding import find
    from fevet.api.makecldf import add_predictions
    from fevet.api.profiling import draft_profile
    from fevet.api.reconstructor import Reconstructor
    from fevet.corpus.predictions import Prediction
    from fevet.errors import FevetError
    from fevet.phonology.scorer import FeatureScorer

__version__ = "0.2.0"
_HOMES = {
    "FeatureScorer": "phonology.scorer",
    "FevetError": "errors",
    "Prediction": "corpus.predictions",
    "Reconstructor": "api.reconstructor",
    "accept": "api.accepting",
    "add_predictions": "api.makecldf",
    "audit": "api.auditing",
    "draft_profile": "api.profiling",
    "evaluate": "api.evaluating",
    "find": "api.finding",
    "sound_laws": "api.comparing",
}
__all__ = [
    "FeatureScorer",
    "FevetError",
    "Prediction",
    "Reconstructor",
    "accept",
    "add_predictions",
    "audit",
    "draft_profile",
    "evaluate",
    "find",
    "sound_laws",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fevet' has no attribute '{name}'")
    return getattr(import_module(f"fevet.{_HOMES[name]}"), name)
