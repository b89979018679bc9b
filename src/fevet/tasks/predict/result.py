"""Predictions as a result: printed, as files, and written back into their dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError, counted
from fevet.io.saving.outputs import write_files
from fevet.io.wide.table import CognateTable
from fevet.options.commands import SHEET_ORDERS, PredictOptions
from fevet.report.items import Item, explained
from fevet.report.page import report
from fevet.report.predictions import evidence_table, prediction_list, prediction_table
from fevet.report.result import Reported
from fevet.report.tables import Table
from fevet.tasks.predict.sheet import FieldSheet
from fevet.tasks.setup.destinations import check_dataset_files
from fevet.tasks.setup.job import Job
from fevet.util.closing import closing


def check_destinations(job: Job, options: PredictOptions) -> None:
    """Refuse now what could not be written afterwards."""
    source = job.source
    if options.results_only and not (options.output and isinstance(source, CognateTable)):
        raise FevetError(
            "--results-only needs a cognate table and --output. Otherwise use --table."
        )
    if (options.blind or options.order != SHEET_ORDERS[0]) and not options.sheet:
        raise FevetError("--order and --blind are for a sheet. Name one with --sheet.")
    if sheet := FieldSheet.of(options):
        sheet.check(job)
    check_dataset_files(job, options, [sheet.page] if sheet else [])


class Predictions(Reported, list[Prediction]):
    """A list of predictions. They take the place of the earlier ones of the languages `targets`."""

    _options = PredictOptions

    def __init__(self, job: Job, items: Iterable[Prediction], targets: Sequence[str]) -> None:
        super().__init__(items)
        self._job, self._targets, self._inputs = job, targets, job.inputs

    @property
    def summary(self) -> str:
        return f"{counted(len(self), 'prediction')} for {self._job.corpus.name}"

    def render(self, style: str = "pipe", evidence: bool = False) -> str:
        """The words as a table, or with `evidence` the correspondences behind each sound."""
        if evidence:
            return evidence_table(self, self._explained()).render(style)
        return super().render(style)

    def _tables(self) -> list[Table]:
        return [prediction_list(self, self._job.corpus)]

    def _explained(self) -> list[Item]:
        return explained(self, self._job.fitted.correspondences, self._job.corpus) if self else []

    def _file(self, option: str, path: Path) -> bytes:
        job = self._job
        if option == "table":
            table = prediction_table(self, job.run(self, self._targets).method)
            return table.file(path, job.corpus.caveat)
        cited = job.fitted.training if self else None
        return report(
            "predict", job.corpus.name, self._explained(), cited, caveat=job.corpus.caveat
        )

    def write_all(self, options: PredictOptions) -> None:
        """Write the dataset with the predictions, and the other files that the options name."""
        job, source, files = self._job, self._job.source, replace(options, sheet=None).files
        contents = {path: self._file(name, path) for name, path in files.items()}
        if sheet := FieldSheet.of(options):
            contents |= sheet.contents(job, self)
        check_destinations(job, options)
        run = job.run(self, self._targets)
        if options.output and options.results_only and isinstance(source, CognateTable):
            source.write_results(run, options.output, options.force)
            closing.info("Wrote %d predictions to %s.", len(self), options.output)
        elif options.output or options.in_place:
            source.save(run, options.output, options.force)
            count = sum(source.takes(p) and p.language not in source.decided for p in self)
            closing.info("Wrote %d predictions to %s.", count, options.output or source.path)
        write_files(job.inputs, contents, options.force, options.output)
        if contents:
            closing.info("Wrote %d predictions to %s.", len(self), ", ".join(map(str, contents)))
