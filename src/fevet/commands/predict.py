"""Predict missing cognates or proto-forms, and write them back as flagged rows."""

from typing import Any

from fevet.cli import flags
from fevet.cli.running import command
from fevet.errors import FevetError
from fevet.options.commands import PREDICT


def register(parser: flags.Parser) -> None:
    flags.add_data(parser)
    group = flags.add_options(parser, PREDICT)
    flags.add_evidence(group)
    help = "instead of predicting, list the N sets whose proto-forms would teach fevet most"
    group.add_argument("--suggest", metavar="N", type=int, help=help)


@command(PREDICT)
def run(args: flags.Arguments, options: dict[str, Any]) -> None:
    from fevet.tasks.predict import predict
    from fevet.tasks.predict.suggest import suggestions
    from fevet.tasks.setup.opening import open_job

    task_options, settings = PREDICT.parse(options)
    writes = task_options.files or task_options.output or task_options.in_place
    if args.suggest is None:
        result = predict(args.data, **options)
        if args.evidence or not writes:
            print(result.render(args.format, args.evidence))
    elif writes or args.evidence:
        raise FevetError("--suggest only prints a list. Run it without an output option.")
    else:
        job = open_job(args.data, settings, about_ancestor=True)
        print(suggestions(job, args.suggest, task_options.min_witnesses).render(args.format))
