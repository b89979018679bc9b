"""The interface of the formats."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError, counted, listing
from fevet.io.entries import Entry
from fevet.io.findings import Findings, Judging
from fevet.io.marks import (
    ALTERNATIVES,
    IN_VALUE,
    METHOD,
    PROBABILITY,
    is_decided_draft,
    method_of,
    written_forms,
)
from fevet.io.notes import Notes
from fevet.io.saving.files import digest, writing
from fevet.io.saving.in_place import check_replaceable, replace_files
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import check_name, names_a_table
from fevet.io.text import RESAVE, tidy
from fevet.util.quiet import silenced

log = logging.getLogger("fevet")
#: Where a prediction belongs: the set's ID, the concept and the language.
GapKey = tuple[str, str, str]
StoredPrediction = tuple[GapKey, Word]


@dataclass(frozen=True)
class Run:
    """Predictions to write, and how they were made."""

    predictions: Sequence[Prediction]
    #: The languages whose earlier predictions these replace.
    targets: Collection[str]
    #: The value of `Prediction_Method`.
    method: str
    provenance: Mapping[str, object] = field(default_factory=dict)
    #: By set ID: further cells for the rows of its predictions in a wordlist.
    set_cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def marks(self, prediction: Prediction) -> dict[str, str]:
        return {
            METHOD: method_of(prediction, self.method),
            PROBABILITY: format_probability(prediction.probability),
            ALTERNATIVES: format_alternatives(prediction),
        }


def format_probability(probability: float) -> str:
    return f"{probability:.4f}"


def format_alternatives(prediction: Prediction) -> str:
    return " | ".join(
        f"{' '.join(other.segments)} ({other.probability:.3f})" for other in prediction.alternatives
    )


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
    #: Their rows, in the same order, where the format has a row for each word.
    predicted: Sequence[Entry] = ()
    #: Those of them that fevet cannot show to be its own and unchanged, each with its place.
    edited: Mapping[GapKey, str] = {}
    #: The ancestors whose stored drafts were made with a linguist's decisions.
    decided: Collection[str] = ()
    #: What the user can do with an edited prediction.
    how_to_confirm = (
        f"To confirm one, empty its {METHOD}, and write the real word in its Value, without "
        f"{IN_VALUE}. To have it predicted again, delete the row."
    )
    #: The table that holds the words, its attested ones, and the columns that are not read as
    #: ID, language, concept or segments.
    sheet: Sheet
    entries: Sequence[Entry] = ()
    other_columns: Sequence[int] = ()
    #: The rows that say that their language has no word in a set, each with the set's ID.
    lacking: Mapping[Entry, str] = {}
    word_a_row = True
    #: The column of whole words, if the table has one beside that of segments.
    form_column: int | None = None
    #: A table with a row for each of the corpus's glosses, if the format has one.
    concept_table: Sheet | None = None
    #: A table with a row for each language, if the format has one.
    language_table: Sheet | None = None
    #: A table with a row for each cognate set, if the format has one.
    set_table: Sheet | None = None
    #: How a program judged the cognates, if one did.
    automatic = ""
    #: The orthography profiles that were applied.
    profiles: Sequence[Path] = ()
    #: The SHA-256 hash of each file as it was read, and of all together.
    hashes: Mapping[Path, str] = {}
    digest = ""

    @cached_property
    def written(self) -> Sequence[str]:
        """By row: the whole word as the table spells it, if it has a column for that."""
        attested = ((entry.row, entry.tokens) for entry in self.entries)
        return written_forms(self.sheet, self.form_column, attested)

    @property
    def files(self) -> list[Path]:
        """The files that were read."""
        return [self.path]

    @property
    def belongings(self) -> list[Path]:
        """All files of the dataset, read or not. No output may replace one."""
        return [*self.files, *self.profiles]

    @property
    def judging(self) -> Judging:
        return Judging()

    def newick(self) -> str | None:
        """The family tree that comes with the dataset."""
        return None

    @cached_property
    def glottocodes(self) -> dict[str, str]:
        """By language, from a column beside the words."""
        column = self.sheet.column("Glottocode", "Glottolog")
        codes = [tidy(cell).lower() for cell in self.sheet.values(column)]
        found = {e.language: codes[e.row] for e in self.entries if codes[e.row]}
        return found if self.word_a_row else {}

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

    def output_folder(self, output: Path | None) -> Path | None:
        """The output, if it will be a folder. A name that fits no kind of output is refused."""
        if output and self.is_folder and not names_a_table(output):
            return output
        if output:
            check_name(output)
        return None

    def takes(self, p: Prediction) -> bool:
        """Whether a prediction is written, as its place is not held by an edited one."""
        if p.meaning:
            return all(key[1:] != (p.meaning, p.language) for key in self.edited)
        concepts = self._edited_concepts.get((p.cognateset_id, p.language), ())
        return p.concept not in concepts if p.query.cognates.scope else not concepts

    @cached_property
    def _edited_concepts(self) -> dict[tuple[str, str], set[str]]:
        concepts: dict[tuple[str, str], set[str]] = {}
        for id_, concept, language in self.edited:
            concepts.setdefault((id_, language), set()).add(concept)
        return concepts

    def name_edited(self, keys: Iterable[GapKey]) -> None:
        """Tell the user which of these predictions stay, and what to do about them."""
        if kept := [f"{self.edited[k]} ({k[2]}, set {k[0]})" for k in keys if k in self.edited]:
            log.warning(
                "Kept %s that fevet cannot show to be its own and unedited, and does not learn "
                "from: %s. %s",
                counted(len(kept), "prediction"),
                listing(kept, 20),
                self.how_to_confirm,
            )

    def keeping_decided(self, run: Run) -> Run:
        """The run without the ancestors whose decided drafts it would replace by undecided ones."""
        kept = [language for language in run.targets if language in self.decided]
        if not kept or is_decided_draft(run.method):
            return run
        log.warning(
            "Kept the draft of %s, which was made with your decisions. To renew it, run "
            "fevet.reconstruct with --decisions. To start again, delete its forms.",
            listing(kept),
        )
        predictions = [p for p in run.predictions if p.language not in kept]
        targets = [language for language in run.targets if language not in kept]
        return replace(run, predictions=predictions, targets=targets)

    def keeping_edited(self, run: Run) -> Run:
        """The run without the predictions that would replace an edited or a decided one."""
        run = self.keeping_decided(run)
        self.name_edited(key for key in self.edited if key[2] in run.targets)
        return replace(run, predictions=list(filter(self.takes, run.predictions)))

    def check_in_place(self) -> None:
        """Refuse, before any long work, a dataset that cannot be written."""
        self._check_rewritable()
        check_replaceable(self._rewritten)

    def _check_rewritable(self) -> None:
        if self.sheet.worksheet is not None:
            raise FevetError(
                f"fevet never rewrites a workbook such as {self.path}. Name a new .xlsx or .tsv "
                "file with --output."
            )
        for table in self.tables:
            if table.legacy_encoding:
                raise FevetError(
                    f"{table.path} is not Unicode, and fevet may have misread its special letters. "
                    f"{RESAVE} Or write a copy with --output."
                )

    @property
    def tables(self) -> list[Sheet]:
        """Every table that was read."""
        return [self.sheet]

    @property
    def _rewritten(self) -> list[Path]:
        """The files that writing in place may change."""
        return self.files

    def save(self, run: Run | Findings, output: Path | None, force: bool) -> None:
        """Write to `output`, or without one in place."""
        if output:
            self.write(run, output, force)
        elif run:
            self.write_in_place(run)

    def rehearse(self, run: Run) -> None:
        """Write to a scratch folder, to meet now whatever would stop the real write."""
        with silenced(), writing(self.path), TemporaryDirectory() as scratch:
            self.write(run, Path(scratch) / "copy")

    def write_in_place(self, run: Run | Findings) -> None:
        """Write the dataset anew elsewhere, and take over the files that differ."""
        self._check_rewritable()
        folder = self.path if self.path.is_dir() else self.path.parent
        with writing(self.path), TemporaryDirectory() as scratch:
            copy = Path(scratch) / "copy"
            self.write(run, copy if self.is_folder else copy / self.path.name)
            # A dataset's first bibliography is the only file that a write adds.
            names = [path.relative_to(folder) for path in self.hashes]
            names += [Path(x.name) for x in copy.glob("*.bib") if not (folder / x.name).exists()]
            contents = {folder / name: (copy / name).read_bytes() for name in names}
        changed = {p: new for p, new in contents.items() if digest(new) != self.hashes.get(p)}
        replace_files(folder, changed, self.hashes)

    @abstractmethod
    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        """Write everything that was read, with the predictions or the findings added."""
