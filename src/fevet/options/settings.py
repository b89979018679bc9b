"""The options that commands share: what is asked, how to train, and where to run."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum, Flag
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, readable, require_choice
from fevet.options.declaring import (
    FLAG,
    NAME,
    NAMES,
    NUMBER,
    PATH,
    WHOLE_NUMBER,
    Kind,
    checked,
    option,
)
from fevet.options.presets import PAPER_PROTO, PRESETS, Preset
from fevet.options.reading import Reading
from fevet.options.values import as_path
from fevet.util.pytorch import has_torch, require_torch

#: The value of a catalog's flag that is given without a path.
CONFIGURED = object()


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


def _base(name: str, value: object) -> Path | Start:
    return Start.SCRATCH if str(value) == Start.SCRATCH.value else as_path(name, value)


def _tree(name: str, value: object) -> Path | TreeFrom:
    return TreeFrom.NOWHERE if str(value) == TreeFrom.NOWHERE.value else as_path(name, value)


def _imputation(name: str, value: object) -> Imputation:
    require_choice("imputation", str(value), tuple(IMPUTATIONS))
    return IMPUTATIONS[str(value)]


def _device(name: str, value: object) -> str | None:
    return None if value == "auto" else str(value)


@dataclass(frozen=True)
class Question:
    """What is asked, about which family, and of which model."""

    targets: tuple[str, ...] = option(
        NAMES, "only these languages; all are still learned", metavar="LANGUAGE", keyword="target"
    )
    ancestor: str | None = option(NAME, "the ancestor of the other languages", metavar="LANGUAGE")
    model: Path | None = option(PATH, "use this model instead of learning from DATA", None, "MODEL")
    dataset: str | None = option(
        NAME, "which dataset of a model is meant, if it was trained on several", metavar="NAME"
    )
    novel_sounds: bool = option(
        FLAG, "with --preset paper: give the CLTS sound nearest to each predicted feature vector"
    )
    tree: Path | TreeFrom = option(
        Kind(_tree, PATH.arguments),
        "a Newick or NEXUS file, or 'none'; usual is a CLDF dataset's TreeTable",
        TreeFrom.DATASET,
        "FILE",
        words=["none"],
    )
    glottolog: Path | None = option(
        Kind(as_path, {"type": Path, "nargs": "?", "const": CONFIGURED}),
        "place the languages by their Glottocodes, in this clone of Glottolog",
        metavar="PATH",
    )
    descendants: tuple[str, ...] = option(
        NAMES, "the daughters of --ancestor; the other languages are outsiders", metavar="LANGUAGE"
    )
    all_ancestors: bool = option(FLAG, "reconstruct every named node of the tree")
    rhymes: bool = option(FLAG, "compare initials, rhymes and tones, and not single sounds")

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

    preset: str = option(
        NAME,
        "instant trains nothing; default adds a Transformer; paper is the published method",
        choices=tuple(PRESETS),
        factory=lambda: "default" if has_torch() else "instant",
    )
    seed: int = option(WHOLE_NUMBER, "one seed gives one result", 0, "N")
    base: Path | Start = option(
        Kind(_base, PATH.arguments),
        "start from this model, or from 'none', instead of the shipped base model",
        Start.USUAL,
        "MODEL",
        words=["none"],
    )
    budget: float = option(NUMBER, "train so many times as long as the preset says", 1.0, "X")
    ipa_only: bool = option(FLAG, "the paper's variant that reads symbols, not features")
    impute: Imputation = option(
        Kind(_imputation),
        "the paper's variant that predicts missing reflexes before reconstructing",
        Imputation.NONE,
        choices=tuple(IMPUTATIONS),
    )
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

    device: str | None = option(
        Kind(_device), "auto, cpu, cuda, cuda:N or mps", metavar="DEVICE", words=["cpu"]
    )
    compile: bool = option(FLAG, "compile the training step (experimental; meant for CUDA)")
    clts: Path | None = option(
        PATH, "take features from this clone of CLTS instead of the built-in table", metavar="PATH"
    )


def flags(keywords: Collection[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in sorted(keywords))


@dataclass(frozen=True)
class Settings:
    """All shared options together. The lower layers take only what they need."""

    question: Question = Question()
    training: Training = Training()
    runtime: Runtime = Runtime()
    reading: Reading = Reading()

    def __post_init__(self) -> None:
        if self.question.novel_sounds and self.training.preset != "paper":
            raise FevetError("Novel sounds have no correspondences to check. Use --preset paper.")

    @classmethod
    def of(cls, **keywords: Any) -> "Settings":
        """From keywords as users write them."""
        training = checked(Training, keywords)
        return cls(
            Question(**checked(Question, keywords)),
            Training(**training, given=frozenset(training)),
            Runtime(**checked(Runtime, keywords)),
            Reading(**checked(Reading, keywords)),
        )

    @property
    def paths(self) -> list[Path]:
        """The files and folders that these options name, all of which are read."""
        values = (value for group in vars(self).values() for value in vars(group).values())
        return [value for value in values if isinstance(value, Path)]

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
