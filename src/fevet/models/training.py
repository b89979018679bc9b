"""Training a model on one or more corpora, with or without a Transformer."""

import logging
from collections.abc import Sequence
from pathlib import Path

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.models.fitted import FittedModel
from fevet.models.trained import Model, untrained
from fevet.options.settings import Question, Runtime, Settings, Training, flags
from fevet.util.pytorch import NO_TORCH, has_torch

log = logging.getLogger("fevet")


def say_why_untrained(training: Training) -> None:
    """Tell the user if PyTorch is missing, or if their training options have no effect."""
    if "preset" not in training.given and not has_torch():
        log.info("%s, so fevet uses --preset instant.", NO_TORCH)
    if ignored := training.given - {"preset", "seed"}:
        log.warning("--preset instant trains nothing, so these are ignored: %s.", flags(ignored))


def fit(
    corpora: Sequence[Corpus],
    question: Question = Question(),
    training: Training = Training(),
    runtime: Runtime = Runtime(),
    checkpoint: Path | None = None,
) -> Model:
    """Train a model. The question's languages must be IDs."""
    known = {id_ for corpus in corpora for id_ in corpus.compared}
    for target in question.targets:
        if target not in known and target not in question.ancestors:
            raise FevetError(
                f"{target} has no word in a cognate set with another language, so there is nothing "
                "to learn from. Judge some of its words, or, if it is the ancestor, use --ancestor."
            )
    ancestors: set[tuple[str, str]] = set()
    for ancestor in question.ancestors:
        if ancestor not in known:
            log.warning(
                "%s has no forms to learn from, so its reconstruction is a draft. "
                "fevet.reconstruct shows its patterns, and takes your decisions.",
                ancestor,
            )
        with_ancestor = [c for c in corpora if ancestor in c.languages] or corpora
        ancestors |= {(corpus.name, ancestor) for corpus in with_ancestor}
    recipe = training.recipe(for_ancestor=bool(ancestors))
    formless = recipe.decoder and question.wanted and known.isdisjoint(question.wanted)
    if not recipe.network:
        say_why_untrained(training)
    if not recipe.network or formless:
        return untrained(corpora, recipe, Settings(question, training, runtime), ancestors)
    from fevet.models.imputation import fit_with_imputation
    from fevet.models.networks import fit_networks

    if training.impute:
        return fit_with_imputation(corpora, recipe, question, training, runtime, ancestors)
    return fit_networks(corpora, recipe, question, training, runtime, ancestors, checkpoint)


def learn(
    corpus: Corpus,
    question: Question = Question(),
    training: Training = Training(),
    runtime: Runtime = Runtime(),
) -> FittedModel:
    """Train on one corpus, and apply the model to it."""
    model = fit([corpus], question, training, runtime)
    return FittedModel(model, corpus, runtime, corpus.name, question.novel_sounds)
