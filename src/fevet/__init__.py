"""Predict missing cognates and reconstruct proto-forms.

Only the names in `__all__` are public. They load on first use, because every cldfbench command
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fevet.corpus.predictions import Prediction
    from fevet.errors import FevetError
    from fevet.phonology.scorer import FeatureScorer
    from fevet.tasks.accept import accept
    from fevet.tasks.affixes import find_affixes
    from fevet.tasks.audit import audit
    from fevet.tasks.evaluate import evaluate
    from fevet.tasks.find import find
    from fevet.tasks.laws import sound_laws
    from fevet.tasks.predict.makecldf import add_predictions
    from fevet.tasks.predict.reconstructor import Reconstructor
    from fevet.tasks.profile import draft_profile
    from fevet.tasks.project import Project
    from fevet.tasks.reconstruct import reconstruct

__version__ = "0.4.0"
_HOMES = {
    "FeatureScorer": "phonology.scorer",
    "FevetError": "errors",
    "Prediction": "corpus.predictions",
    "Project": "tasks.project",
    "Reconstructor": "tasks.predict.reconstructor",
    "accept": "tasks.accept",
    "add_predictions": "tasks.predict.makecldf",
    "audit": "tasks.audit",
    "draft_profile": "tasks.profile",
    "evaluate": "tasks.evaluate",
    "find": "tasks.find",
    "find_affixes": "tasks.affixes",
    "reconstruct": "tasks.reconstruct",
    "sound_laws": "tasks.laws",
}
__all__ = [
    "FeatureScorer",
    "FevetError",
    "Prediction",
    "Project",
    "Reconstructor",
    "accept",
    "add_predictions",
    "audit",
    "draft_profile",
    "evaluate",
    "find",
    "find_affixes",
    "reconstruct",
    "sound_laws",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fevet' has no attribute '{name}'")
    return getattr(import_module(f"fevet.{_HOMES[name]}"), name)
