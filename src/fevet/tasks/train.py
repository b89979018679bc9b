"""Training one model on one or more datasets, and storing it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fevet.corpus.sets import Corpus
from fevet.io.saving.files import beside, remove
from fevet.io.saving.outputs import check_outputs
from fevet.io.source import Source
from fevet.models.storage import save_model
from fevet.models.training import fit
from fevet.phonology.features import Sounds
from fevet.settings import Settings
from fevet.tasks.checks import report_symbols, require_cognates, resolved

log = logging.getLogger("fevet")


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


def train(
    sources: Sequence[Source], settings: Settings, inputs: Sequence[Path], output: Path, force: bool
) -> None:
    """An interrupted run leaves a checkpoint beside the output, from which the next goes on."""
    check_outputs(inputs, [output], force)
    features = Sounds(settings.runtime.clts)
    for source in sources:
        require_cognates(source)
        report_symbols(source.corpus, features)
    corpora, checkpoint = distinctly_named(sources), beside(output, "checkpoint")
    question = resolved(settings.question, corpora)
    model = fit(corpora, question, settings.training, settings.runtime, checkpoint)
    check_outputs(inputs, [output], force)
    save_model(model, output, force)
    remove(checkpoint)
    log.info("Wrote the model %s, of %s.", output, ", ".join(c.name for c in corpora))
