"""Measuring fevet on held-out sets, or scoring predictions against attested words."""

import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, counted, listing
from fevet.io import read
from fevet.io.reconstructions import accepted_drafts
from fevet.io.source import Source
from fevet.options.commands import BASELINES, EVALUATE, EvaluateOptions
from fevet.options.settings import Settings
from fevet.report.result import check_files
from fevet.tasks.evaluate.cross_validation import cross_validate, leave_one_out, splits_of
from fevet.tasks.evaluate.matching import against_gold
from fevet.tasks.evaluate.result import Evaluation
from fevet.tasks.evaluate.sheets import score_sheet
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import inputs_of, open_job, open_source

log = logging.getLogger("fevet")


@EVALUATE.documents
def evaluate(
    data: Any = None,
    target: str | Sequence[str] | None = None,
    ref: str | None = None,
    **options: Any,
) -> Evaluation:
    """Measure fevet on held-out sets of `data`, or score `predictions` by `gold`, or a `sheet`.

    >>> result = evaluate("examples/polynesian", "Hawaiian", preset="instant")
    >>> outcome = result.outcomes[0]
    >>> outcome.predicted, outcome.gold
    (('m', 'a', 'k', 'a'), ('m', 'a', 'k', 'a'))
    >>> result.scores.Exact > 0.5
    True

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    task_options, settings = EVALUATE.parse(options | {"target": target})
    named = [what is not None for what in (data, task_options.predictions, task_options.sheet)]
    if sum(named) != 1 or (task_options.predictions is None) != (task_options.gold is None):
        raise FevetError("Give either DATA, or --predictions with --gold, or --sheet.")
    if task_options.test_size is not None and task_options.folds is not None:
        raise FevetError("Give either --test-size or --folds.")
    if task_options.baselines and data is None:
        raise FevetError("The baselines need training data. Give DATA instead of predictions.")
    if task_options.sheet:
        result = _of_sheet(task_options.sheet, task_options, settings)
    elif task_options.predictions:
        result = _of_predictions(task_options.predictions, task_options, settings, ref)
    else:
        result = _of_data(open_job(data, settings, ref), task_options)
    if task_options.output:
        result.write(task_options.output, task_options.force, task_options.plot_format)
    result.save(task_options, task_options.output)
    return result


def _without_drafts(corpus: Corpus, source: Source, targets: Collection[str]) -> Corpus:
    """The corpus without the forms accepted from fevet's draft, which cannot confirm fevet."""
    drafts = accepted_drafts(source)
    if not drafts:
        return corpus
    ids, ancestors = {entry.id for entry in drafts}, sorted({entry.language for entry in drafts})
    sets = tuple(
        replace(cognates, forms=tuple(form for form in cognates.forms if form.id not in ids))
        for cognates in corpus.sets
    )
    corpus = replace(corpus, sets=sets)
    message = (
        f"Nothing is scored against the {counted(len(drafts), 'form')} of {listing(ancestors)} "
        "that you accepted from fevet's own draft."
    )
    if targets and set(targets) <= set(ancestors) - set(corpus.compared):
        raise FevetError(f"{message} Test an attested language, or enter proto-forms of your own.")
    log.warning("%s", message)
    return corpus


def _of_data(job: Job, options: EvaluateOptions) -> Evaluation:
    check_files(job.inputs, options, options.output)
    if (corpus := _without_drafts(job.corpus, job.source, job.question.wanted)) is not job.corpus:
        job.adopt(corpus)
    untrained = not job.model and not job.training.recipe().network
    if untrained and options.test_size is None and options.folds is None and not options.baselines:
        return leave_one_out(job, job.hidden(options.without), options.min_witnesses)
    baselines = options.baselines or (tuple(BASELINES) if options.report else ())
    splits = splits_of(job, options.test_size, options.folds)
    return cross_validate(
        job, splits, baselines, job.hidden(options.without), options.min_witnesses
    )


def _of_sheet(path: Path, options: EvaluateOptions, settings: Settings) -> Evaluation:
    inputs = [path.absolute(), *inputs_of(settings)]
    check_files(inputs, options, options.output)
    outcomes, answers = score_sheet(path, settings.reading)
    return Evaluation(path.name, outcomes, inputs, settings.runtime.clts, tables=[answers])


def _of_predictions(
    path: Path, options: EvaluateOptions, settings: Settings, ref: str | None
) -> Evaluation:
    sources = [open_source(options.gold, settings.reading, ref)]
    with suppress(FevetError):  # A table of predictions is no dataset.
        sources.append(read(path, settings.reading))
    inputs = [*([path.absolute()] if path.is_file() else []), *inputs_of(settings, *sources)]
    check_files(inputs, options, options.output)
    corpus = _without_drafts(sources[0].corpus, sources[0], settings.question.wanted)
    if named := settings.question.wanted:
        corpus = corpus.without(set(corpus.languages) - set(map(corpus.language, named)))
    outcomes = against_gold(path, corpus, settings.reading)
    return Evaluation(path.resolve().name, outcomes, inputs, settings.runtime.clts)
