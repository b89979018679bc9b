"""A project as the data of a command. Writing it in place is an edit, which can be undone."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from fevet.errors import FevetError, counted
from fevet.io.entries import Entry
from fevet.io.findings import Findings, Judging, Unit, doubtful_members
from fevet.io.judgements import Judgement
from fevet.io.marks import DETECTION, LACKS, automatic_method
from fevet.io.notes import Notes, Skip
from fevet.io.saving.files import HIDDEN, remove
from fevet.io.saving.in_place import check_replaceable
from fevet.io.saving.staging import staged
from fevet.io.source import Run, Source
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import names_a_table
from fevet.io.wordlists.converting import Converted
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word
from fevet.project import schema
from fevet.project.edits.results import ResultEdits, stored_predictions
from fevet.project.exchange.edictor import write_wordlist
from fevet.project.members import says_yes, was_edited
from fevet.project.schema import CONCEPTS, LANGUAGES, MEMBERS, SETS, WORDS
from fevet.project.texts import declared_affixes

#: The columns of the words that are read as such, or that only a project has use for.
_READ_COLUMNS = ("ID", "Language_ID", "Parameter_ID", "Segments", "Entered_By")


def _apply(project: ResultEdits, run: Run | Findings) -> None:
    try:
        if isinstance(run, Run):
            project.take_predictions(run)
        else:
            project.take_findings(run)
    finally:
        project.close()


class ProjectSource(Source):
    kind = "project"
    is_folder = True
    how_to_confirm = "To confirm one, add it as a word. To have it predicted again, remove it."

    def __init__(self, folder: Path, reading: Reading) -> None:
        if reading.cognates or reading.filters or reading.worksheet or reading.language_columns:
            raise FevetError(
                f"{folder} is a project, which has read its source already. Leave out --cognates, "
                "--filter, --worksheet and --language-columns."
            )
        self.project, self.path, self.notes = ResultEdits(folder), folder, Notes()
        self.state = state = self.project.state
        self._settings = replace(
            state.settings,
            loans=reading.loans or state.settings.loans,
            doubtful=reading.doubtful or state.settings.doubtful,
        )
        corpus = state.corpus(settings=self._settings)
        self.corpus = replace(corpus, ancestor=None, affixes=declared_affixes(state, corpus))
        self.sheet, self.concept_table = self._sheet(WORDS), self._sheet(CONCEPTS)
        self.form_column = self.sheet.header.index("Form")
        self.other_columns = [
            i for i, name in enumerate(self.sheet.header) if name not in _READ_COLUMNS
        ]
        self._read_words()
        self._note_members()

    def _sheet(self, name: str) -> Sheet:
        table = self.state[name]
        rows = [tuple(row.get(column, "") for column in table.header) for row in table.values()]
        return Sheet(
            self.path / name, list(table.header), rows, range(2, len(rows) + 2), delimiter=","
        )

    def _read_words(self) -> None:
        words, predicted = self.state[WORDS], stored_predictions(self.state)
        self._entries = {
            id_: Entry(
                id_,
                word["Language_ID"],
                word.get("Parameter_ID", ""),
                tuple(word.get("Segments", "").split()),
                row,
                word.get("Form", ""),
                loan=says_yes(word, "Loan"),
            )
            for row, (id_, word) in enumerate(words.items())
        }
        self.predicted = [self._entries[id_] for id_ in predicted]
        self.stored = [(predicted[entry.id], to_word(entry.tokens)) for entry in self.predicted]
        self.edited = {key: id_ for id_, key in predicted.items() if was_edited(words[id_])}
        attested = [entry for entry in self._entries.values() if entry.id not in predicted]
        self.lacking = {
            entry: words[entry.id][LACKS] for entry in attested if LACKS in words[entry.id]
        }
        self.entries = [entry for entry in attested if entry not in self.lacking]

    def _note_members(self) -> None:
        for member in (
            member for id_ in self.state[SETS] for member in self.state.set(id_).members
        ):
            if not member.takes_part(self._settings):
                reason = Skip.LOAN if says_yes(member.word, "Loan") else Skip.DOUBT
                self.notes.skip(reason, member.word["ID"])
        self.automatic = automatic_method(self.state[MEMBERS].distinct(DETECTION), Notes())
        if self.automatic:
            rows = self.state[MEMBERS].where(DETECTION, self.automatic)
            sets = counted(len({row["Cognateset_ID"] for row in rows}), "cognate set")
            self.notes.warnings.append(
                f"Of the project's sets, {sets} are {self.automatic}, so some are wrong. Mark each "
                "as checked once you have looked at it."
            )

    def _judgements(self) -> Iterator[Judgement]:
        for set_id in self.state[SETS]:
            for member in self.state.set(set_id).members:
                yield Judgement(
                    self._entries[member.word["ID"]],
                    set_id,
                    part=tuple(member.tokens) if member.morphemes else None,
                    place=min(member.morphemes, default=None),
                    doubt=says_yes(member.row, "Doubt"),
                )

    @property
    def judging(self) -> Judging:
        unit = Unit.MORPHEME if self.state[MEMBERS].distinct("Morpheme_Index") else Unit.WORD
        return Judging(unit, doubtful=doubtful_members(self._judgements()))

    @property
    def files(self) -> list[Path]:
        paths = (self.path / name for name in (*schema.TABLES, *schema.TEXTS))
        return [path for path in paths if path.is_file()]

    @property
    def belongings(self) -> list[Path]:
        folders = (self.path / name for name in (schema.HISTORY_FOLDER, schema.SOURCE_FOLDER))
        kept = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
        return [*(self.path / name for name in (*schema.TABLES, *schema.TEXTS)), *kept]

    def newick(self) -> str | None:
        return self.state.text(schema.TREE).strip() or None

    @cached_property
    def glottocodes(self) -> dict[str, str]:
        rows = self.state[LANGUAGES].items()
        return {id_: row["Glottocode"] for id_, row in rows if "Glottocode" in row}

    def check_in_place(self) -> None:
        check_replaceable(self.files)
        self.project.lock()

    def rehearse(self, run: Run) -> None:
        """A project has room for any prediction, so there is nothing to try."""

    def _without_edited(self, run: Run | Findings) -> Run | Findings:
        return self.keeping_edited(run) if isinstance(run, Run) else run

    def _drafted_ancestor(self, run: Run) -> str | None:
        """The ancestor, if the run is the project's own draft of it and no model's prediction."""
        drafted = (id_ for id_ in run.targets if id_ in self.state.ancestor_ids)
        return next(drafted, None) if "decisions" in run.provenance else None

    def write_in_place(self, run: Run | Findings) -> None:
        if isinstance(run, Findings) and self.project.state is not self.state:
            raise FevetError(f"{self.path} changed while fevet was working. Run fevet again.")
        _apply(self.project, self._without_edited(run))

    def write(self, run: Run | Findings, output: Path, force: bool = False) -> None:
        """A folder becomes a copy of the project with one more edit, and a table a wordlist."""
        if not names_a_table(output):
            with staged(output, force, folder=True) as copy:
                ignored = shutil.ignore_patterns(".git", f"*{HIDDEN}*", output.name)
                shutil.copytree(self.path, copy, ignore=ignored, copy_function=shutil.copyfile)
                _apply(ResultEdits(copy), self._without_edited(run))
                for path in copy.glob(f"{HIDDEN}*"):
                    remove(path)
        elif isinstance(run, Run) and (ancestor := self._drafted_ancestor(run)):
            write_wordlist(self.state, self.path, output, force, ancestor)
        elif isinstance(run, Run):
            Converted(self, self._judgements(), self.predicted).write(run, output, force)
        else:
            raise FevetError(f"Answers go into the project, not into {output}. Use --in-place.")
