"""Measure fevet on held-out sets of a dataset, or score predictions against attested words."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.options.commands import EVALUATE
from fevet.util.closing import closing


def register(parser: flags.Parser) -> None:
    flags.add_data(parser, "?")
    flags.add_analysis(flags.add_options(parser, EVALUATE))


@command(EVALUATE)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.evaluate import evaluate

    result = evaluate(args.data, **options)
    if result.top_five is not None and not args.calibration:
        closing.info(
            "Calibration error %.3f, top-5 accuracy %.3f. --calibration shows the "
            "accuracy at each confidence.",
            result.calibration_error,
            result.top_five,
        )
    print(result.render(args.format, args.calibration, args.errors))
