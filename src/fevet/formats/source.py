"""The interface of the three formats, and how a prediction is marked in each."""

import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError
from fevet.formats.entries import Entry, Notes
from fevet.formats.text import tidy
from fevet.util.files import digest, writing
from fevet.util.in_place import check_replaceable, replace_files
from fevet.util.quiet import silenced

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
    #: The SHA-256 hash of each file as it was read, and of all together.
    hashes: Mapping[Path, str] = {}
    digest = ""

    @property
    def files(self) -> list[Path]:
        """The files that were read."""
        return [self.path]

    @property
    def belongings(self) -> list[Path]:
        """All files of the dataset, read or not. No output may replace one."""
        return self.files

    def remember(self, since: int) -> None:
        """Note the state of the files, whose reading began at `time.time_ns()` `since`."""
        files = {path: path.read_bytes() for path in self.files if path.is_file()}
        self.hashes = {path: digest(content) for path, content in files.items()}
        self.digest = digest(b"".join(files.values()))
        for path in files:
            if since < path.stat().st_mtime_ns <= time.time_ns():
                raise FevetError(f"{path} changed while fevet was reading it. Run fevet again.")

    def check_new_language(self, language: str) -> None:
        """Refuse a name that the format could not store."""
        if not language or language != tidy(language):
            raise FevetError(f"'{language}' cannot name a language. Remove the stray spaces.")

    def earlier_output(self, folder: Path) -> Collection[Path]:
        """The files of a folder that 0.1.0 provably wrote from this dataset."""
        return ()

    def check_in_place(self) -> None:
        """Refuse, before any long work, a dataset that cannot be written."""
        check_replaceable(self._rewritten)

    @property
    def _rewritten(self) -> list[Path]:
        """The files that writing in place may change."""
        return self.files

    def rehearse(self, run: Run) -> None:
        """Write to a scratch folder, to meet now whatever would stop the real write."""
        with silenced(), writing(self.path), TemporaryDirectory() as scratch:
            self.write(run, Path(scratch) / "copy")

    def write_in_place(self, run: Run) -> None:
        """Write the dataset anew elsewhere, and take over the files that differ."""
        folder = self.path if self.path.is_dir() else self.path.parent
        with writing(self.path), TemporaryDirectory() as scratch:
            self.write(run, copy := Path(scratch) / "copy")
            contents = {
                path: (copy / path.relative_to(folder) if copy.is_dir() else copy).read_bytes()
                for path in self._rewritten
            }
        changed = {path: new for path, new in contents.items() if digest(new) != self.hashes[path]}
        replace_files(folder, changed, self.hashes)

    @abstractmethod
    def write(self, run: Run, output: Path, force: bool = False) -> None:
        """Write everything that was read, with the predictions added."""
