"""Refusing, before any long work, a dataset or files that could not be written."""

from collections.abc import Sequence
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.saving.outputs import check_outputs
from fevet.options.commands import DatasetFiles
from fevet.report.result import check_files
from fevet.tasks.setup.job import Job


def check_dataset_files(job: Job, options: DatasetFiles, more: Sequence[Path] = ()) -> None:
    """`more` are files that are written beside those that the options name."""
    source, files = job.source, [*options.files.values(), *more]
    if options.output and options.in_place:
        raise FevetError("Give either --output or --in-place.")
    check_files(job.inputs, options)
    if folder := source.output_folder(options.output):
        copies = [folder / path.name for path in source.belongings]
        check_outputs(job.inputs, files, options.force, folder, copies)
    else:
        check_outputs(job.inputs, [options.output, *files], options.force)
    if options.in_place:
        source.check_in_place()
