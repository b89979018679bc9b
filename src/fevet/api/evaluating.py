"""`fevet.evaluate`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from fevet.api.opening import Options, open_job, open_source
from fevet.errors import FevetError, require_choice
from fevet.evaluation.cross_validation import cross_validate, leave_one_out, splits_of
from fevet.evaluation.matching import against_gold
from fevet.evaluation.result import Evaluation
from fevet.evaluation.sheets import score_sheet
from fevet.io import read
from fevet.io.saving.outputs import check_outputs, claim_within
from fevet.report.result import check_files
from fevet.settings import BASELINES, PLOT_FORMATS
from fevet.values import File, as_names, as_number, as_optional_path, as_path, as_whole_number


def evaluate(
    data: Any = None,
    target: str | Sequence[str] | None = None,
    ref: str | None = None,
    *,
    test_size: float | None = None,
    folds: int | None = None,
    baselines: bool | str | Sequence[str] = False,
    without: str | Sequence[str] = (),
    min_witnesses: int = 1,
    predictions: File | None = None,
    gold: Any = None,
    sheet: File | None = None,
    output: File | None = None,
    report: File | None = None,
    plot_format: str = "svg",
    force: bool = False,
    **settings: Any,
) -> Evaluation:
    """Measure fevet on held-out sets of `data`, or score `predictions` by `gold`, or a `sheet`.

    The data and the settings are those of `Reconstructor`. `baselines` names systems to compare
    with, or is True for all. `output` and `report` are checked before the work begins.
    A fifth of the sets is held out, or, with `preset="instant"` and no baselines, each in turn.
    """
    given = [what is not None for what in (data, predictions, sheet)]
    if sum(given) != 1 or (predictions is None) != (gold is None):
        raise FevetError("Give either DATA, or --predictions with --gold, or --sheet.")
    systems = tuple(BASELINES) if baselines is True else as_names("baselines", baselines or ())
    for system in systems:
        require_choice("baseline", system, tuple(BASELINES))
    require_choice("plot format", plot_format, PLOT_FORMATS)
    folder, page = as_optional_path("output", output), as_optional_path("report", report)

    def check(inputs: Sequence[Path]) -> None:
        check_files(inputs, None, page, force)
        check_outputs(inputs, [page], force, folder)

    if data is not None:
        job = open_job(data, target, ref, **settings)
        check(job.inputs)
        count = None if folds is None else as_whole_number("folds", folds)
        share = None if test_size is None else as_number("test_size", test_size)
        witnesses = as_names("without", without), as_whole_number("min_witnesses", min_witnesses)
        untrained = not job.model and not job.training.recipe().network
        if untrained and share is None and count is None and not systems:
            result = leave_one_out(job, *witnesses)
        else:
            systems = tuple(dict.fromkeys(systems or (BASELINES if page else ())))
            result = cross_validate(job, splits_of(job, share, count), systems, *witnesses)
    elif systems:
        raise FevetError("The baselines need training data. Give DATA instead of predictions.")
    elif sheet is not None:
        result = _of_sheet(as_path("sheet", sheet), Options.of(target, settings), check)
    else:
        path = as_path("predictions", predictions)
        result = _of_predictions(path, gold, ref, Options.of(target, settings), check)
    if folder:
        result.write(folder, force, plot_format)
    if page:
        result.write_report(page, force)
        claim_within(folder, [page])
    return result


def _of_sheet(path: Path, options: Options, check: Callable[[list[Path]], None]) -> Evaluation:
    check(inputs := [path.absolute(), *options.inputs()])
    outcomes, answers = score_sheet(path, options.reading)
    return Evaluation(path.name, outcomes, inputs, options.settings.runtime.clts, tables=[answers])


def _of_predictions(
    path: Path, gold: Any, ref: str | None, options: Options, check: Callable[[list[Path]], None]
) -> Evaluation:
    sources = [open_source(gold, options.reading, ref)]
    with suppress(FevetError):  # A table of predictions is no dataset.
        sources.append(read(path, options.reading))
    check(inputs := [*([path.absolute()] if path.is_file() else []), *options.inputs(*sources)])
    corpus = sources[0].corpus
    if named := options.settings.question.wanted:
        corpus = corpus.without(set(corpus.languages) - set(map(corpus.language, named)))
    outcomes = against_gold(path, corpus, options.reading)
    return Evaluation(path.resolve().name, outcomes, inputs, options.settings.runtime.clts)
