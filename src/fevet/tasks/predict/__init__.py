"""Predicting a dataset's gaps."""

from collections.abc import Sequence
from typing import Any

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Query
from fevet.options.commands import PREDICT
from fevet.tasks.predict.gaps import Gaps
from fevet.tasks.predict.result import Predictions, check_destinations
from fevet.tasks.predict.sheet import spoken
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job


@PREDICT.documents
def predict(data: Any, **options: Any) -> Predictions:
    """Predict the gaps of `data`, and write them wherever the options say."""
    task_options, settings = PREDICT.parse(options)
    job = open_job(data, settings)
    check_destinations(job, task_options)
    targets = job.targets()
    if not job.question.wanted:
        targets = list(dict.fromkeys([*targets, *job.project_ancestors]))
    targets = spoken(job, targets) if task_options.sheet else targets
    gaps = Gaps(job, targets, task_options)
    trains = gaps and not job.model and job.training.recipe().network
    if trains and (
        task_options.in_place or (task_options.output and not task_options.results_only)
    ):
        _rehearse(job, gaps.queries or job.queries(targets, "all")[:1], targets)
    result = Predictions(job, gaps.predict(), targets)
    result.write_all(task_options)
    return result


def _rehearse(job: Job, queries: Sequence[Query], targets: Sequence[str]) -> None:
    """Find out before training whether the dataset can take the new rows.

    A witness's word stands in for each prediction, and nothing is saved.
    """
    words = (job.corpus.spelled(q.cognates.witnesses[next(iter(q.witnesses))]) for q in queries)
    stand_ins = [
        Prediction(query, tuple(word), 0.5, (), tuple(((segment, 1.0),) for segment in word))
        for query, word in zip(queries, words, strict=True)
    ]
    job.source.rehearse(job.run(stand_ins, targets))
