"""One dataset with its settings and its model: what every task starts from."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fevet import __version__
from fevet.comparison.dataset import Comparison
from fevet.corpus.gaps import find_gaps
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Corpus, Query
from fevet.errors import FevetError, listing
from fevet.io.affixes import read_affixes
from fevet.io.source import Run, Source
from fevet.models.fitted import FittedModel
from fevet.models.marking import marked
from fevet.models.reconstruction.forms import ProtoForms
from fevet.models.spelling import spelling_of, to_prediction
from fevet.models.trained import Model
from fevet.models.training import learn
from fevet.options.settings import Settings, flags
from fevet.phonology.features import Sounds
from fevet.project.source import ProjectSource
from fevet.tasks.setup.checks import report_symbols, require_cognates, resolved
from fevet.tasks.setup.subgroups import Subgroups
from fevet.tasks.setup.trees import family_tree
from fevet.util.closing import closing

log = logging.getLogger("fevet")
#: A run that predicts more words than this says so before it starts.
MANY = 20_000


class Job:
    """With `model` nothing is trained, and the data may lack languages that the model knows."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        model: Model | None = None,
        inputs: Sequence[Path] = (),
    ) -> None:
        self.source, self.corpus, self.reading = source, source.corpus, settings.reading
        #: The project that the data is, if it is one.
        self.project = source.project if isinstance(source, ProjectSource) else None
        #: Every file that the job reads, which no output may replace.
        self.inputs = list(inputs or source.belongings)
        self.training, self.runtime, asked = settings.training, settings.runtime, settings.question
        self._fitted: FittedModel | None = None
        #: Whether the model came from a file.
        self.loaded = model is not None
        if model:
            self._fitted = FittedModel(
                model, self.corpus, self.runtime, asked.dataset, asked.novel_sounds
            )
            self.question = resolved(asked, [self.corpus], self.fitted.languages)
            for language in self.question.wanted:
                self.fitted.require_language(language)
            self._warn_of_ignored(model)
            self.corpus = replace(self.corpus, reconstructed=self.fitted.data.reconstructed)
        else:
            require_cognates(source)
            self.question = resolved(asked, [self.corpus])
        self._place_languages()
        self._declare(ancestor=self.question.ancestor)
        if asked.rhymes:
            self._declare(rhymes=True)
        if self.reading.affixes:
            self._declare(affixes=read_affixes(self.reading.affixes, self.corpus, self.reading))
        ancestor = self.question.ancestor
        if ancestor in self.corpus.compared and not self.corpus.is_reconstructed(ancestor or ""):
            log.info("%s counts as attested; --reconstructed says otherwise.", ancestor)
        known = self.fitted.languages if model else self.corpus.compared
        self.known = [id_ for id_ in self.corpus.languages if id_ in known]
        self.ancestors = set(self.fitted.ancestors if model else ())
        self.ancestors |= {*self.question.ancestors, *self.project_ancestors}
        for language in set(self.question.wanted) - set(self.corpus.languages):
            source.check_new_language(language)
        report_symbols(self.corpus, Sounds(self.runtime.clts))

    @property
    def project_ancestors(self) -> list[str]:
        """The ancestors whose patterns and decisions the data holds, from the top down."""
        return list(self.project.state.ancestor_ids) if self.project else []

    def hidden(self, without: Sequence[str] = ()) -> list[str]:
        """The languages that are no witnesses: those named, and those that a project leaves out."""
        stored = self.project.state.settings.without if self.project else ()
        return list(dict.fromkeys([*map(self.language, without), *stored]))

    def _declare(self, **facts: Any) -> None:
        """Tell the corpus, and a model that was loaded for it, what the user has said of it."""
        self.corpus = replace(self.corpus, **facts)
        if self._fitted:
            self._fitted.data = replace(self._fitted.data, **facts)

    def _place_languages(self) -> None:
        """Give the corpus its tree, and the question the tree's nodes if it asks for them."""
        asked = self.question
        if asked.all_ancestors and asked.targets:
            raise FevetError("--all-ancestors takes its targets from the tree. Leave out --target.")
        if tree := family_tree(self.source, asked):
            self._declare(tree=tree)
        self.subgroups = Subgroups(self.corpus, asked)
        if asked.all_ancestors:
            self.question = replace(asked, targets=tuple(self.subgroups.nodes()))

    def _warn_of_ignored(self, model: Model) -> None:
        ignored = self.training.given - ({"preset"} if self.question.novel_sounds else set())
        if ignored:
            log.warning(
                "The model is already trained (preset %s), so these are ignored: %s. To train "
                "it further, give it as --base instead of --model.",
                model.record["settings"]["preset"],
                flags(ignored),
            )

    def adopt(self, corpus: Corpus) -> None:
        """Go on with the data as if it were this."""
        self.corpus = corpus
        vars(self).pop("comparison", None)

    def fit_on_request(self) -> None:
        """Have a model. It is the decoder alone, unless the user has said how to train."""
        if self.model is None:
            self.training = self.training.only_on_request()
            self.fit()

    def fit(self) -> None:
        if self.loaded:
            log.warning(
                "fit() trains a new model, and drops the loaded one. To predict with that, leave "
                "out fit(). To train it further, use Reconstructor(data, base=path).fit()."
            )
        self._fitted = learn(self.corpus, self.question, self.training, self.runtime)
        self.loaded = False

    @cached_property
    def comparison(self) -> Comparison:
        """Of the data, whatever a model was trained on."""
        return Comparison.of(self.corpus, Sounds(self.runtime.clts))

    @property
    def model(self) -> Model | None:
        return self._fitted.model if self._fitted else None

    @property
    def fitted(self) -> FittedModel:
        if self._fitted is None:
            raise FevetError("There is no model yet. Call fit() first, or load() one.")
        return self._fitted

    def language(self, name: str) -> str:
        """The ID of a language of the data, the model or the question."""
        others = self._fitted.languages if self._fitted else self.question.wanted
        return replace(self.corpus, languages=(*self.corpus.languages, *others)).language(name)

    def targets(self, named: Sequence[str] = ()) -> list[str]:
        """The languages to predict: those named, or the question's, or all that can be."""
        if wanted := [self.language(name) for name in named] or list(self.question.wanted):
            return wanted
        if self.corpus.requests:
            return list(dict.fromkeys(query.language for query in self.corpus.requests))
        if left_out := [
            id_
            for id_ in self.corpus.languages
            if id_ not in (*self.known, *self.project_ancestors)
        ]:
            log.warning(
                "Nothing is predicted for languages with no cognates to learn from: %s.",
                listing(left_out),
            )
        return self.known

    def queries(
        self,
        targets: Sequence[str],
        gaps: str = "open",
        min_witnesses: int = 2,
        without: Sequence[str] = (),
    ) -> list[Query]:
        """The `?` cells if the data has any, otherwise the gaps. `without` hides witnesses."""
        hidden = self.hidden(without)
        requests = self.corpus.requests

        queries = [
            self.corpus.query(query.cognates, query.language, hidden)
            for query in requests
            if query.language in targets
        ]
        # Cells that an earlier run filled do not stop another language's gaps from being found.
        if len(requests) == len(self.source.stored) - len(self.source.edited) or not requests:
            asked = {query.language for query in queries}
            rest = [id_ for id_ in targets if id_ not in asked]
            found = find_gaps(self.corpus, rest, self.ancestors, gaps, min_witnesses, hidden)
            queries = self.subgroups.within_reach(queries + found, self.ancestors, hidden)
        if empty := [query.cognates.id for query in queries if not query.witnesses]:
            log.warning("Nothing is predicted in sets without a witness: %s.", listing(empty))
        if len(queries) > MANY:
            log.warning(
                "This run predicts %d words. To get fewer, use --target, --min-witnesses "
                "or --min-probability.",
                len(queries),
            )
        return [query for query in queries if query.witnesses]

    def what_if(self, cognates: CognateSet, language: str) -> Query:
        """A query from words that the user gave. A reconstruction counts if nothing else does."""
        query = self.fitted.data.query(cognates, language)
        return query if query.witnesses else Query(cognates, language)

    def answer(self, queries: Sequence[Query], impartial: bool = False) -> list[Prediction]:
        """Whole words, with their marks. `impartial` ones owe nothing to their own sets."""
        answers = self._by_patterns(queries)
        if rest := [i for i in range(len(queries)) if i not in answers]:
            model, asked = self.fitted, [queries[i] for i in rest]
            plain = model.impartial(asked) if impartial else model.predict(asked)
            answers.update(zip(rest, marked(plain, model.correspondences.comparison), strict=True))
        return [answers[i] for i in range(len(queries))]

    def _by_patterns(self, queries: Sequence[Query]) -> dict[int, Prediction]:
        """A project's ancestor has the forms that its patterns spell, whatever a model says."""
        answers: dict[int, Prediction] = {}
        for ancestor in self.project_ancestors:
            asked = {i: query for i, query in enumerate(queries) if query.language == ancestor}
            if asked and self.project and self.project.state.ancestor(ancestor).tallies:
                draft = self.project.draft(ancestor)
                spelling = spelling_of(ancestor, [self.corpus]) | draft.decided_spellings
                proposals = ProtoForms(draft).propose(list(asked.values()))
                for (i, query), proposal in zip(asked.items(), proposals, strict=True):
                    answers[i] = to_prediction(query, proposal, spelling)
        return answers

    def log_expectation(self, predictions: Sequence[Prediction]) -> None:
        """How many to expect right, and the validation on the user's own words that says so."""
        predictions = [p for p in predictions if not self.fitted.is_draft(p.language)]
        predictions = [p for p in predictions if p.language not in self.project_ancestors]
        if not predictions or not self.fitted.model.decoder:
            return
        calibrations = {self.fitted.calibration(p.query) for p in predictions}
        tried, right = sum(t.tried for t in calibrations), sum(t.right for t in calibrations)
        validation = (
            f"Of {tried} attested words, each predicted without its own set, {right} "
            f"({right / tried:.0%}) came out wholly right."
            if tried
            else "There is no attested word to try that on."
        )
        expected = sum(p.probability for p in predictions)
        closing.info(
            "Expect about %.0f of these %d predictions (%.0f%%) to be wholly right, where the "
            "cognates exist at all. %s",
            expected,
            len(predictions),
            100 * expected / len(predictions),
            validation,
        )

    def run(self, predictions: Sequence[Prediction], targets: Sequence[str]) -> Run:
        """Predictions with the record of how they were made."""
        settings = Settings(self.question, self.training, self.runtime)
        trained = self.model.record["settings"] if self.model else settings.record()
        provenance = {
            "version": __version__,
            "seed": trained["seed"],
            "settings": trained,
            "targets": list(targets),
        }
        sets = ", from automatic cognate sets" if self.source.automatic else ""
        method = f"fevet {__version__} ({trained['preset']}{sets})"
        return Run(predictions, targets, method, provenance)
