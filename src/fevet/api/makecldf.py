"""Predictions for a cldfbench dataset, added inside `cmd_makecldf`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fevet.api.opening import Options
from fevet.corpus.predictions import Prediction
from fevet.errors import WrongType
from fevet.io import log_summary
from fevet.io.cldf.writer import WriterRows
from fevet.values import as_number, as_whole_number


def add_predictions(
    writer: Any,
    target: str | Sequence[str] | None = None,
    *,
    gaps: str = "open",
    min_witnesses: int = 2,
    min_probability: float = 0.0,
    model: str | Path | None = None,
    **settings: Any,
) -> list[Prediction]:
    """Predict the gaps among a cldfbench or pylexibank writer's rows, and add them to it."""
    if not hasattr(writer, "cldf") or not hasattr(writer, "objects"):
        raise WrongType("writer", "the CLDFWriter of cmd_makecldf, `args.writer`", writer)
    options = Options.of(target, settings | {"model": model})
    source = WriterRows(writer, options.reading)
    log_summary(source)
    job = options.job(source)
    targets = job.targets()
    queries = job.queries(targets, gaps, as_whole_number("min_witnesses", min_witnesses))
    predictions = job.predict(queries, as_number("min_probability", min_probability))
    source.write(job.run(predictions, targets), source.path)
    return predictions
