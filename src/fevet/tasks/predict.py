"""Predicting a dataset's gaps, and writing the predictions wherever they are wanted."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Query
from fevet.errors import FevetError
from fevet.io.saving.outputs import check_outputs, write_files
from fevet.io.wide.table import CognateTable
from fevet.report.items import explained
from fevet.report.page import report
from fevet.report.predictions import prediction_table
from fevet.report.result import check_files
from fevet.tasks.job import Job
from fevet.tasks.sheets import FieldSheet, spoken

log = logging.getLogger("fevet")


@dataclass(frozen=True)
class Outputs:
    """Where predictions go."""

    #: The dataset with the predictions, or with `results_only` just a table's predicted cells.
    dataset: Path | None = None
    in_place: bool = False
    results_only: bool = False
    table: Path | None = None
    report: Path | None = None
    sheet: FieldSheet | None = None
    force: bool = False

    def __bool__(self) -> bool:
        return bool(self.dataset or self.in_place or self._files)

    @property
    def _files(self) -> list[Path]:
        sheet = (self.sheet.path, self.sheet.page) if self.sheet else ()
        return [path for path in (self.table, self.report, *sheet) if path]

    def check(self, job: Job) -> None:
        """Refuse now what could not be written afterwards."""
        source = job.source
        if self.results_only and not (self.dataset and isinstance(source, CognateTable)):
            raise FevetError(
                "--results-only needs a cognate table and --output. Otherwise use --table."
            )
        if self.sheet:
            self.sheet.check(job)
        check_files(job.inputs, self.table, self.report, self.force)
        if self.dataset and source.output_folder(self.dataset):
            # The output will hold a copy of each of the dataset's files.
            copies = [self.dataset / path.name for path in source.belongings]
            check_outputs(job.inputs, self._files, self.force, self.dataset, copies)
        else:
            check_outputs(job.inputs, [self.dataset, *self._files], self.force)
        if self.in_place:
            source.check_in_place()

    def write(self, job: Job, predictions: Sequence[Prediction], targets: Sequence[str]) -> None:
        source, name, run = job.source, job.corpus.name, job.run(predictions, targets)
        contents = {}
        if self.table:
            contents[self.table] = prediction_table(predictions, run.method).file(self.table)
        if self.report:
            items = explained(predictions, job.applied.predictor, job.corpus) if predictions else []
            contents[self.report] = report(
                "predict", name, items, job.applied.training if items else None
            )
        if self.sheet:
            contents |= self.sheet.contents(job, predictions)
        self.check(job)
        if self.dataset and self.results_only and isinstance(source, CognateTable):
            source.write_results(run, self.dataset, self.force)
        elif self.dataset:
            source.write(run, self.dataset, self.force)
        elif self.in_place:
            source.write_in_place(run)
        write_files(job.inputs, contents, self.force, self.dataset)
        if self.dataset or self.in_place:
            count = len(predictions) if self.results_only else sum(map(source.takes, predictions))
            log.info("Wrote %d predictions to %s.", count, self.dataset or source.path)
        if self._files:
            files = ", ".join(map(str, self._files))
            log.info("Wrote %d predictions to %s.", len(predictions), files)


def _rehearse(job: Job, queries: Sequence[Query], targets: Sequence[str]) -> None:
    """Write a witness's word for each query, to learn before training if the rows will fit."""
    words = (job.corpus.spelled(q.cognates.witnesses[next(iter(q.witnesses))]) for q in queries)
    stand_ins = [
        Prediction(query, tuple(word), 0.5, (), tuple(((segment, 1.0),) for segment in word))
        for query, word in zip(queries, words, strict=True)
    ]
    job.source.rehearse(job.run(stand_ins, targets))


def predict_gaps(
    job: Job,
    outputs: Outputs,
    gaps: str = "open",
    min_witnesses: int = 2,
    without: Sequence[str] = (),
    min_probability: float = 0.0,
) -> list[Prediction]:
    """Check the outputs, train unless the job has a model, predict and write."""
    outputs.check(job)
    targets = spoken(job, job.targets()) if outputs.sheet else job.targets()
    queries = job.queries(targets, gaps, min_witnesses, without)
    trains = queries and not job.model and job.training.recipe().network
    if trains and (outputs.in_place or (outputs.dataset and not outputs.results_only)):
        _rehearse(job, queries, targets)
    predictions = job.predict(queries, min_probability)
    outputs.write(job, predictions, targets)
    return predictions
