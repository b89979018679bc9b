"""Predictions for a cldfbench dataset, added inside `cmd_makecldf`."""

from collections.abc import Sequence
from typing import Any

from fevet.errors import WrongType
from fevet.io import log_summary
from fevet.io.cldf.writer import WriterRows
from fevet.options.commands import ADD_PREDICTIONS
from fevet.tasks.predict.gaps import Gaps
from fevet.tasks.predict.result import Predictions
from fevet.tasks.setup.opening import job_of


@ADD_PREDICTIONS.documents
def add_predictions(
    writer: Any, target: str | Sequence[str] | None = None, **options: Any
) -> Predictions:
    """Predict the gaps among a cldfbench or pylexibank writer's rows, and add them to it.

    >>> import pathlib, cldfbench, pycldf
    >>> raw = pycldf.Dataset.from_metadata("examples/polynesian/Wordlist-metadata.json")
    >>> spec = cldfbench.CLDFSpec(dir=pathlib.Path("cldf"), module="Wordlist")
    >>> with cldfbench.CLDFWriter(spec) as writer:
    ...     _ = writer.cldf.add_component("CognateTable")
    ...     for table in ("FormTable", "CognateTable"):
    ...         writer.objects[table] += raw[table]
    ...     added = add_predictions(writer, "Tongan", preset="instant")
    >>> {word.language for word in added}
    {'Tongan'}

    Parameters:
        writer: `args.writer` inside `cmd_makecldf`.
    """
    if not hasattr(writer, "cldf") or not hasattr(writer, "objects"):
        raise WrongType("writer", "the CLDFWriter of cmd_makecldf, `args.writer`", writer)
    task_options, settings = ADD_PREDICTIONS.parse(options | {"target": target})
    source = WriterRows(writer, settings.reading)
    log_summary(source)
    job = job_of(source, settings)
    targets = job.targets()
    predictions = Predictions(job, Gaps(job, targets, task_options).predict(), targets)
    source.write(job.run(predictions, targets), source.path)
    return predictions
