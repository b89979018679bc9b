"""What a user chooses: what is asked, how to train, and where to run."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from enum import Enum, Flag
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, readable, require_choice
from fevet.presets import PAPER_PROTO, PRESETS, Preset
from fevet.util.pytorch import has_torch, require_torch
from fevet.values import as_flag, as_name, as_names, as_number, as_path, as_whole_number

BASELINES = {"corpar": "LingRex CorPaR", "svm": "LingRex SVM", "typical": "most typical witness"}
PLOT_FORMATS = ("svg", "png")
GAPS = ("open", "all")
SHEET_ORDERS = ("probability", "field", "dataset")


class Start(Enum):
    """Where training starts, if not from a model file of the user's."""

    #: From the shipped base model, if the preset has one.
    USUAL = None
    SCRATCH = "none"


class TreeFrom(Enum):
    """Where the tree comes from, if not from a file of the user's."""

    DATASET = None
    NOWHERE = "none"


class Imputation(Flag):
    """When missing reflexes are predicted before an ancestor is reconstructed."""

    NONE = 0
    TRAINING = 1
    TEST = 2
    BOTH = 3

    def __str__(self) -> str:
        return str(self.name).lower()


IMPUTATIONS = {str(when): when for when in Imputation.__members__.values()}


@dataclass(frozen=True)
class Question:
    """What is asked."""

    targets: tuple[str, ...] = ()
    ancestor: str | None = None
    #: Which dataset of a model file is meant, where it was trained on several.
    dataset: str | None = None
    #: Whether a word may have sounds that the data lacks.
    novel_sounds: bool = False
    tree: Path | TreeFrom = TreeFrom.DATASET
    #: A clone of Glottolog, to place languages by their Glottocodes.
    glottolog: Path | None = None
    descendants: tuple[str, ...] = ()
    #: Whether the targets are the named nodes of the tree.
    all_ancestors: bool = False

    @property
    def names_a_tree(self) -> bool:
        return bool(isinstance(self.tree, Path) or self.glottolog or self.descendants)

    @property
    def ancestors(self) -> tuple[str, ...]:
        """The languages to reconstruct, which need not have any form."""
        return self.targets if self.all_ancestors else (self.ancestor,) if self.ancestor else ()

    @property
    def wanted(self) -> tuple[str, ...]:
        """The target languages; none means all."""
        return self.targets or ((self.ancestor,) if self.ancestor else ())


@dataclass(frozen=True)
class Training:
    """How to train."""

    preset: str = field(default_factory=lambda: "default" if has_torch() else "instant")
    seed: int = 0
    base: Path | Start = Start.USUAL
    #: A multiple of the preset's training length. 0 leaves the base model as it is.
    budget: float = 1.0
    ipa_only: bool = False
    impute: Imputation = Imputation.NONE
    #: Which of these fields the user gave, and did not leave to their defaults.
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    def __post_init__(self) -> None:
        require_choice("preset", self.preset, tuple(PRESETS))
        if PRESETS[self.preset].network:
            require_torch(f"--preset {self.preset}", "Use --preset instant.")
        if not 0 <= self.seed < 2**32:
            raise FevetError(f"The seed must be between 0 and {2**32 - 1}, not {self.seed}.")
        if not 0 <= self.budget < math.inf:
            raise FevetError(f"The budget must be 0 or a positive number, not {self.budget}.")

    def only_on_request(self) -> "Training":
        """For tasks that train nothing unless the user has named a preset."""
        if "preset" in self.given:
            return self
        return replace(self, preset="instant", given=self.given | {"preset"})

    def recipe(self, for_ancestor: bool = False) -> Preset:
        """The preset, with the variants that were asked for."""
        preset = PAPER_PROTO if self.preset == "paper" and for_ancestor else PRESETS[self.preset]
        if self.ipa_only:
            symbols = replace(preset.architecture, inputs="symbols")
            preset = replace(preset, architecture=symbols, shipped_base=False)
        return preset


@dataclass(frozen=True)
class Runtime:
    """Where to run."""

    #: None takes a GPU if there is one.
    device: str | None = None
    compile: bool = False
    #: A CLTS clone to take features from, in place of the built-in table.
    clts: Path | None = None


def _base(name: str, value: object) -> Path | Start:
    return Start.SCRATCH if str(value) == Start.SCRATCH.value else as_path(name, value)


def _tree(name: str, value: object) -> Path | TreeFrom:
    return TreeFrom.NOWHERE if str(value) == TreeFrom.NOWHERE.value else as_path(name, value)


def _imputation(name: str, value: object) -> Imputation:
    require_choice("imputation", str(value), tuple(IMPUTATIONS))
    return IMPUTATIONS[str(value)]


def _device(name: str, value: object) -> str | None:
    return None if value == "auto" else str(value)


#: The options of commands and functions, and how each is read. None always means the default.
KEYWORDS = {
    "targets": as_names,
    "ancestor": as_name,
    "dataset": as_name,
    "novel_sounds": as_flag,
    "tree": _tree,
    "glottolog": as_path,
    "descendants": as_names,
    "all_ancestors": as_flag,
    "preset": as_name,
    "seed": as_whole_number,
    "base": _base,
    "budget": as_number,
    "ipa_only": as_flag,
    "impute": _imputation,
    "device": _device,
    "compile": as_flag,
    "clts": as_path,
}


def flags(keywords: Collection[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in sorted(keywords))


@dataclass(frozen=True)
class Settings:
    """All three, as the front ends collect them. The lower layers take only what they need."""

    question: Question = Question()
    training: Training = Training()
    runtime: Runtime = Runtime()

    def __post_init__(self) -> None:
        if self.question.novel_sounds and self.training.preset != "paper":
            raise FevetError("Novel sounds have no correspondences to check. Use --preset paper.")

    @classmethod
    def of(cls, **keywords: Any) -> "Settings":
        """From KEYWORDS as users write them. Here "none" and "auto" stop being strings."""
        values: dict[str, Any] = {
            k: KEYWORDS[k](k, value) for k, value in keywords.items() if value is not None
        }
        question, training, runtime = (
            {f.name: values[f.name] for f in fields(part) if f.name in values}
            for part in (Question, Training, Runtime)
        )
        return cls(
            Question(**question),
            Training(**training, given=frozenset(training)),
            Runtime(**runtime),
        )

    def record(self) -> dict[str, Any]:
        """The settings as they are stored: file names without the folders of this computer."""
        question, training, runtime = self.question, self.training, self.runtime
        base = training.base
        return {
            "preset": training.preset,
            "seed": training.seed,
            "device": runtime.device or "auto",
            "base": base.value if isinstance(base, Start) else readable(base.name),
            "targets": list(question.targets),
            "ancestor": question.ancestor,
            "clts": runtime.clts and readable(runtime.clts.name),
            "dataset": question.dataset,
            "budget": training.budget,
            "ipa_only": training.ipa_only,
            "impute": str(training.impute),
            "novel_sounds": question.novel_sounds,
            "compile": runtime.compile,
        }
