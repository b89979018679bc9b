"""The interface of the three formats, and how a prediction is marked in each."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError
from fevet.formats.entries import Entry, Notes
from fevet.formats.text import tidy

METHOD, PROBABILITY, ALTERNATIVES = MARKS = (
    "Prediction_Method",
    "Prediction_Probability",
    "Prediction_Alternatives",
)
#: (set ID, concept, language) and the word.
StoredPrediction = tuple[tuple[str, str, str], Word]


@dataclass(frozen=True)
class Run:
    """Predictions to write, and how they were made."""

    predictions: Sequence[Prediction]
    #: The languages whose earlier predictions these replace.
    targets: Collection[str]
    #: The value of `Prediction_Method`.
    method: str
    provenance: Mapping[str, object] = field(default_factory=dict)

    def marks(self, prediction: Prediction) -> dict[str, str]:
        return {
            METHOD: self.method,
            PROBABILITY: format_probability(prediction.probability),
            ALTERNATIVES: format_alternatives(prediction),
        }


def format_probability(probability: float) -> str:
    return f"{probability:.4f}"


def format_alternatives(prediction: Prediction) -> str:
    return " | ".join(
        f"{' '.join(other.segments)} ({other.probability:.3f})" for other in prediction.alternatives
    )


def starred(prediction: Prediction) -> str:
    return "*" + plain_form(prediction)


def plain_form(prediction: Prediction) -> str:
    """The word without spaces, as its source would spell it."""
    return "".join(segment.partition("/")[0] or segment for segment in prediction.segments)


class Source(ABC):
    """A dataset that was read, and can be written again with predictions."""

    kind: str
    #: Whether the output is a folder.
    is_folder = False
    #: What `--in-place` replaces.
    path: Path
    corpus: Corpus
    notes: Notes
    #: The predictions that the dataset already holds.
    stored: list[StoredPrediction]
    #: The attested rows, where the format has a row for each word.
    entries: Sequence[Entry] = ()

    @property
    def files(self) -> list[Path]:
        """The files that were read."""
        return [self.path]

    @cached_property
    def digest(self) -> str:
        """A SHA-256 hash of those files, as they are when it is first asked for."""
        digest = hashlib.sha256()
        for path in self.files:
            digest.update(path.read_bytes() if path.is_file() else b"")
        return digest.hexdigest()

    def check_new_language(self, language: str) -> None:
        """Refuse a name that the format could not store."""
        if not language or language != tidy(language):
            raise FevetError(f"'{language}' cannot name a language. Remove the stray spaces.")

    def write_in_place(self, run: Run) -> None:
        self.check_unchanged()
        self.write(run, self.path, force=True)

    def check_unchanged(self) -> None:
        """Refuse to write if that would undo somebody's edits since the reading."""
        before = self.digest
        del self.digest
        if self.digest != before:
            self.digest = before
            raise FevetError(f"{self.path} changed while fevet was working. Run fevet again.")

    @abstractmethod
    def write(self, run: Run, output: Path, force: bool = False) -> None:
        """Write everything that was read, with the predictions added."""
