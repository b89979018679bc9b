"""From a user's datasets and settings to a model, with the checks that come before training."""

import difflib
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import Corpus, Form, Query
from fevet.errors import FevetError, listing, suggestion
from fevet.formats.source import Source
from fevet.model.networks import fit_networks
from fevet.model.predicting import Predictor
from fevet.model.trained import Model
from fevet.neural.adapting import adapted
from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import to_word
from fevet.settings import Settings

log = logging.getLogger("fevet")


def require_cognates(source: Source) -> None:
    if source.corpus.informative:
        return
    if any("--loans" in note for note in source.notes.skipped):
        raise FevetError(
            f"{source.path} has no cognate set left once its loans are left out. "
            "If the loans are its subject, keep them with --loans."
        )
    remedy = (
        "judge cognates first, for example with LingPy's LexStat, or treat each concept as a set "
        "with --cognates concept"
        if source.entries
        else "give some rows two or more words"
    )
    raise FevetError(f"{source.path} has no cognate set that joins two languages: {remedy}.")


def report_symbols(corpus: Corpus, features: Sounds) -> None:
    """List the symbols that have no features, each with a form that has it."""
    found: dict[str, str] = {}
    for cognates in corpus.sets:
        for form in cognates.forms:
            for sound in form.sounds:
                found.setdefault(sound, form.id)
    if odd := [f"{sound} (in {id_})" for sound, id_ in found.items() if features[sound] == UNKNOWN]:
        log.warning("These are no known sounds, and count as plain symbols: %s.", listing(odd, 12))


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


def attested(corpus: Corpus) -> list[str]:
    """The languages that training can learn something about."""
    seen = {language for cognates in corpus.informative for language in cognates.witnesses}
    return [language for language in corpus.languages if language in seen]


def resolved(settings: Settings, corpora: Sequence[Corpus]) -> Settings:
    """The settings with languages as IDs. Only the ancestor may be absent from the data."""
    names = {id_: name for c in corpora for id_, name in c.language_names.items()}
    ids = tuple(dict.fromkeys(id_ for corpus in corpora for id_ in corpus.languages))
    everything = Corpus(listing(c.name for c in corpora), ids, (), language_names=names)
    ancestor = settings.ancestor
    if ancestor and (ancestor in ids or ancestor in names.values()):
        ancestor = everything.language(ancestor)
    elif ancestor and difflib.get_close_matches(ancestor, ids, cutoff=0.8):
        log.warning("The data has no language '%s'. %s", ancestor, suggestion(ancestor, ids))
    targets = (
        ancestor if t == settings.ancestor else everything.language(t) for t in settings.targets
    )
    return replace(settings, ancestor=ancestor, targets=tuple(dict.fromkeys(filter(None, targets))))


def fit(corpora: Sequence[Corpus], settings: Settings, checkpoint: Path | None = None) -> Model:
    """Train as the settings say. Their languages must be IDs."""
    known = {id_ for corpus in corpora for id_ in attested(corpus)}
    for target in settings.targets:
        if target not in known and target != settings.ancestor:
            raise FevetError(
                f"{target} has no word in a cognate set with another language, so there is nothing "
                "to learn from. Judge some of its words, or, if it is the ancestor, use --ancestor."
            )
    ancestor = settings.ancestor
    if ancestor and ancestor not in known:
        log.warning(
            "%s has no forms to learn from, so its reconstruction is unsupervised: a "
            "guess from the daughters and from other families' ancestors.",
            ancestor,
        )
    with_ancestor = [c for c in corpora if ancestor in c.languages] or corpora
    ancestors = {(corpus.name, ancestor) for corpus in with_ancestor if ancestor}
    if settings.impute != "none":
        return _fit_with_imputation(corpora, settings, ancestors)
    return fit_networks(corpora, settings, settings.recipe, ancestors, checkpoint)


def _fit_with_imputation(
    corpora: Sequence[Corpus], settings: Settings, ancestors: set[tuple[str, str]]
) -> Model:
    """The paper's experiment: fill in missing reflexes before reconstructing.

    The filled-in words reach the network only. They are never counted, shown or stored.
    """
    if not settings.wanted:
        raise FevetError("Imputation needs a language to predict. Give --ancestor or --target.")
    recipe = settings.recipe
    if recipe.fine_tuning.epochs:  # An epoch of all languages is many times one of the ancestor.
        recipe = replace(recipe, fine_tuning=recipe.fine_tuning.scaled(0.2))
    everyone = replace(settings, targets=(), ancestor=None, dataset=None)
    brief = replace(recipe, members=1, beam=1, check=False)
    imputer = fit_networks(corpora, replace(everyone, dataset=settings.dataset), brief, ancestors)
    training = corpora
    if settings.impute in ("training", "both"):
        training = [
            _completed(c, Predictor(imputer, c, everyone), settings.wanted) for c in corpora
        ]
    model = fit_networks(training, settings, settings.recipe, ancestors)
    model.corpora = list(corpora)
    if settings.impute in ("test", "both"):
        rows: list[int | None] = list(range(len(model.vocabulary.languages)))
        model.imputer = adapted(imputer.networks[0], imputer.vocabulary, model.vocabulary, rows)
    return model


def _completed(corpus: Corpus, imputer: Predictor, targets: Sequence[str]) -> Corpus:
    """The corpus with each missing reflex predicted from the other reflexes."""
    reflexes = [language for language in imputer.languages if language not in targets]
    learned = replace(corpus, sets=corpus.informative).without(targets)
    queries: list[Query] = find_gaps(learned, reflexes, which="all", min_witnesses=1)
    added: dict[str, list[Form]] = {}
    for p in imputer.predict(queries):
        added.setdefault(p.query.cognates.key, []).append(Form("", p.language, to_word(p.segments)))
    sets = (replace(s, forms=(*s.forms, *added.get(s.key, ()))) for s in corpus.sets)
    return replace(corpus, sets=tuple(sets))
