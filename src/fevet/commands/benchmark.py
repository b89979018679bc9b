"""Run the published benchmarks, and print the results beside the published ones."""

import argparse
import re
from pathlib import Path
from typing import Any

from fevet.cli import flags
from fevet.cli.running import command, log
from fevet.errors import FevetError
from fevet.options.commands import BASELINES, BENCHMARK, PLOT_FORMATS
from fevet.util.closing import closing


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError("write I/N with I from 1 to N, as in 3/10")
    return int(match[1]), int(match[2])


def register(parser: flags.Parser) -> None:
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        help="data/ of github.com/mahesh-ak/CognateTransformer, or WikiHan's tables",
    )
    group = flags.add_options(parser, BENCHMARK)
    parser.add_argument(
        "--task",
        choices=("reflex", "proto", "wikihan"),
        required=True,
        help="the paper's Table 3 or 4, or WikiHan",
    )
    parser.add_argument(
        "--output",
        metavar="DIR",
        type=Path,
        required=True,
        help="keeps every prediction; a second run goes on where the first stopped",
    )
    parser.add_argument(
        "--proportion",
        metavar="P",
        type=float,
        nargs="+",
        default=[],
        help="the test proportions to run, if not all",
    )
    parser.add_argument(
        "--folds",
        metavar="K",
        type=int,
        nargs="+",
        default=[],
        help="the folds to run, from 1 to 10, if not all",
    )
    parser.add_argument(
        "--datasets",
        metavar="NAME",
        nargs="+",
        default=[],
        help="the datasets or families to run, if not all",
    )
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=int,
        default=1,
        help="run N folds at once, spread over cores or GPUs",
    )
    parser.add_argument(
        "--shard",
        metavar="I/N",
        type=_shard,
        default=(1, 1),
        help="run only every Nth fold, from the Ith on, for a job array",
    )
    parser.add_argument(
        "--system", choices=["fevet", *BASELINES], default="fevet", help="run a baseline instead"
    )
    parser.add_argument(
        "--released",
        metavar="DIR",
        type=Path,
        help="score the author's released predictions instead",
    )
    parser.add_argument(
        "--pretraining",
        choices=("shipped", "paper", "none"),
        help="the shipped base model (usual), the paper's data (usual with "
        "--preset paper or --ipa-only), or only the task's own data",
    )
    parser.add_argument(
        "--pretraining-budget",
        metavar="X",
        type=float,
        default=1.0,
        help="pre-train X times as long",
    )
    parser.add_argument(
        "--no-fine-tuning", action="store_true", help="skip training on each dataset"
    )
    parser.add_argument("--zero-shot", action="store_true", help="see no proto-form in training")
    flags.add_analysis(group)
    group.add_argument("--plot-format", choices=PLOT_FORMATS, default="svg", help="of the plots")


@command(BENCHMARK)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.report.tables import render_all
    from fevet.tasks.benchmark.experiment import Experiment, Pretraining
    from fevet.tasks.benchmark.scores import benchmark_tables, own_outcomes, released_outcomes
    from fevet.tasks.evaluate.error_analysis import ErrorAnalysis
    from fevet.tasks.evaluate.export import export
    from fevet.tasks.evaluate.outcomes import calibration_tables
    from fevet.tasks.setup.opening import check_device

    _, settings = BENCHMARK.parse(options)
    check_device(settings)
    if args.jobs < 1 or not args.pretraining_budget > 0:
        raise FevetError("--jobs and --pretraining-budget must be above 0.")
    experiment = Experiment(
        args.folder,
        args.output,
        args.task,
        settings,
        args.system,
        Pretraining(
            args.pretraining or ("shipped" if settings.training.recipe().shipped_base else "paper")
        ),
        args.pretraining_budget,
        not args.no_fine_tuning,
        args.zero_shot,
    )
    units = experiment.units(args.proportion, args.folds, args.datasets)
    if args.released:
        folder = args.output / f"{args.task}_released"
        results = {unit: released_outcomes(args.released, args.task, unit) for unit in units}
    else:
        folder, (shard, shards) = experiment.results, args.shard
        experiment.run(units[shard - 1 :: shards], args.jobs)
        if shards > 1:
            log.info("Shard done. When all are, run this without --shard for the scores.")
            return
        results = {unit: own_outcomes(experiment, unit) for unit in units}

    shown = benchmark_tables(results, args.task, args.zero_shot)
    for proportion in sorted({unit.proportion for unit in units}):
        own = {
            unit: outcomes for unit, outcomes in results.items() if unit.proportion == proportion
        }
        outcomes = [outcome for found in own.values() for outcome in found]
        calibration, errors = (
            calibration_tables(outcomes),
            ErrorAnalysis(outcomes, settings.runtime.clts),
        )
        tables = benchmark_tables(own, args.task, args.zero_shot) + calibration
        export(folder / f"analysis-{proportion:g}", tables, errors, args.plot_format, force=True)
        extra = calibration * args.calibration + errors.tables() * args.errors
        shown += [table._replace(title=f"{table.title} at {proportion:g}") for table in extra]
    closing.info("Predictions, tables and plots are in %s.", folder)
    print(render_all(shown, args.format))
