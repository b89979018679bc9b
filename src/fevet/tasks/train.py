"""Training one model on one or more datasets, and storing it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.io.saving.files import beside, remove
from fevet.io.source import Source
from fevet.models.storage import save_model
from fevet.models.training import fit
from fevet.options.commands import TRAIN
from fevet.phonology.features import Sounds
from fevet.report.result import check_files
from fevet.tasks.setup.checks import report_symbols, require_cognates, resolved
from fevet.tasks.setup.opening import check_device, inputs_of, open_source
from fevet.util.closing import closing


def distinctly_named(sources: Sequence[Source]) -> list[Corpus]:
    """The corpora. Those that share a name get their folder's in front, and then a number."""
    names = [source.corpus.name for source in sources]
    names = [
        f"{source.path.resolve().parent.name}/{name}" if names.count(name) > 1 else name
        for source, name in zip(sources, names, strict=True)
    ]
    return [
        replace(source.corpus, name=f"{name}-{i}" if names.count(name) > 1 else name)
        for i, (source, name) in enumerate(zip(sources, names, strict=True), 1)
    ]


@TRAIN.documents
def train(data: Sequence[Any], **options: Any) -> None:
    """Train one model on several datasets, and write it.

    An interrupted run leaves a checkpoint beside the output, from which the next goes on.
    """
    task_options, settings = TRAIN.parse(options)
    if not task_options.output:
        raise FevetError("Name the model file with --output.")
    check_device(settings)
    sources = [open_source(dataset, settings.reading) for dataset in data]
    inputs, output = inputs_of(settings, *sources), task_options.output
    check_files(inputs, task_options)
    features = Sounds(settings.runtime.clts)
    for source in sources:
        require_cognates(source)
        report_symbols(source.corpus, features)
    corpora, checkpoint = distinctly_named(sources), beside(output, "checkpoint")
    question = resolved(settings.question, corpora)
    model = fit(corpora, question, settings.training, settings.runtime, checkpoint)
    check_files(inputs, task_options)
    save_model(model, output, task_options.force)
    remove(checkpoint)
    closing.info("Wrote the model %s, of %s.", output, ", ".join(c.name for c in corpora))
