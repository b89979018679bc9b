"""The paper's experiment: fill in missing reflexes before reconstructing.

The filled-in words reach the network only. They are never counted, shown or stored.
"""

from collections.abc import Sequence
from dataclasses import replace

from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import Corpus, Form, Query
from fevet.errors import FevetError
from fevet.models.fitted import FittedModel
from fevet.models.networks import built, fit_networks
from fevet.models.trained import Model
from fevet.models.transformer.adapting import adapted
from fevet.models.transformer.network import weights_of
from fevet.options.presets import Preset
from fevet.options.settings import Imputation, Question, Runtime, Training


def fit_with_imputation(
    corpora: Sequence[Corpus],
    recipe: Preset,
    question: Question,
    training: Training,
    runtime: Runtime,
    ancestors: set[tuple[str, str]],
) -> Model:
    """Train one network to fill in missing reflexes, and then the model that uses them."""
    if not question.wanted:
        raise FevetError("Imputation needs a language to predict. Give --ancestor or --target.")
    brief = replace(recipe, beam=1, decoder=False)
    if recipe.fine_tuning.epochs:  # An epoch of all languages is many times one of the ancestor.
        brief = replace(brief, fine_tuning=recipe.fine_tuning.scaled(0.2))
    everyone = Question(dataset=question.dataset)
    imputer = fit_networks(corpora, brief, everyone, training, runtime, ancestors)
    seen = corpora
    if Imputation.TRAINING in training.impute:
        seen = [
            _completed(c, FittedModel(imputer, c, runtime, c.name), question.wanted)
            for c in corpora
        ]
    model = fit_networks(seen, recipe, question, training, runtime, ancestors)
    model.corpora = list(corpora)
    if Imputation.TEST in training.impute:
        rows: list[int | None] = list(range(len(model.vocabulary.languages)))
        network = built(imputer, imputer.networks[0])
        model.imputer = weights_of(adapted(network, imputer.vocabulary, model.vocabulary, rows))
    return model


def _completed(corpus: Corpus, imputer: FittedModel, targets: Sequence[str]) -> Corpus:
    """The corpus with each missing reflex predicted from the other reflexes."""
    reflexes = [language for language in imputer.languages if language not in targets]
    learned = replace(corpus, sets=corpus.informative).without(targets)
    queries: list[Query] = find_gaps(learned, reflexes, which="all", min_witnesses=1)
    added: dict[str, list[Form]] = {}
    for p in imputer.predict(queries):
        added.setdefault(p.query.cognates.key, []).append(Form("", p.language, p.sounds))
    sets = (replace(s, forms=(*s.forms, *added.get(s.key, ()))) for s in corpus.sets)
    return replace(corpus, sets=tuple(sets))
