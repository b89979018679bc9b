"""The main job on one dataset: learn from it, predict its gaps, and describe the run."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fevet import __version__
from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import Prediction, Query
from fevet.errors import FevetError, listing, suggestion
from fevet.formats.source import Run, Source
from fevet.model.predicting import Predictor
from fevet.model.trained import Model
from fevet.model.training import attested, fit, report_symbols, require_cognates, resolved
from fevet.phonology.features import Sounds
from fevet.settings import Settings

log = logging.getLogger("fevet")
#: A run that predicts more words than this says so before it starts.
MANY = 20_000


class Job:
    """With `model` nothing is trained, and the data may lack languages that the model knows."""

    def __init__(self, source: Source, settings: Settings, model: Model | None = None) -> None:
        self.source, self.corpus, self.model = source, source.corpus, model
        self._predictor = Predictor(model, self.corpus, settings) if model else None
        if self._predictor:
            known = self._predictor.languages
            languages = tuple(dict.fromkeys([*self.corpus.languages, *known]))
            self.settings = resolved(settings, [replace(self.corpus, languages=languages)])
            self.ancestors = set(self._predictor.ancestors)
            for language in self.settings.wanted:
                self._predictor.require_language(language)
        else:
            require_cognates(source)
            self.settings, self.ancestors = resolved(settings, [self.corpus]), set()
            known = attested(self.corpus)
        self.ancestors |= {self.settings.ancestor} if self.settings.ancestor else set()
        self.known = [id_ for id_ in self.corpus.languages if id_ in known]
        for language in set(self.settings.wanted) - set(self.corpus.languages):
            source.check_new_language(language)
        report_symbols(self.corpus, Sounds(settings.clts))

    def fit(self, checkpoint: Path | None = None) -> None:
        self.model = fit([self.corpus], self.settings, checkpoint)
        self._predictor = Predictor(self.model, self.corpus, replace(self.settings, dataset=None))

    @property
    def predictor(self) -> Predictor:
        if self._predictor is None:
            raise FevetError("There is no model yet. Call fit() first, or load() one.")
        return self._predictor

    def language(self, name: str) -> str:
        known = self._predictor.languages if self._predictor else self.settings.wanted
        if name in known:
            return name
        if name not in (*self.corpus.languages, *self.corpus.language_names.values()):
            everyone = [*known, *self.corpus.languages]
            raise FevetError(f"There is no language '{name}'. {suggestion(name, everyone)}")
        return self.corpus.language(name)

    def targets(self, named: Sequence[str] = ()) -> list[str]:
        """The languages to predict: those named, or the settings', or all that can be."""
        if wanted := [self.language(name) for name in named] or list(self.settings.wanted):
            return wanted
        if self.corpus.requests:
            return list(dict.fromkeys(query.language for query in self.corpus.requests))
        if left_out := [id_ for id_ in self.corpus.languages if id_ not in self.known]:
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
        hidden = [self.language(name) for name in without]
        requests = self.corpus.requests

        def seen(query: Query) -> Query:
            return Query(query.cognates.without(hidden), query.language) if hidden else query

        queries = [seen(query) for query in requests if query.language in targets]
        # Cells that an earlier run filled do not stop another language's gaps from being found.
        if len(requests) == len(self.source.stored) or not requests:
            asked = {query.language for query in queries}
            rest = [id_ for id_ in targets if id_ not in asked]
            found = map(seen, find_gaps(self.corpus, rest, self.ancestors, gaps, min_witnesses))
            queries += [q for q in found if not hidden or len(q.witnesses) >= min_witnesses]
        if empty := [query.cognates.id for query in queries if not query.witnesses]:
            log.warning("Nothing is predicted in sets without a witness: %s.", listing(empty))
        if len(queries) > MANY:
            log.warning(
                "This run predicts %d words. To get fewer, use --target, --min-witnesses "
                "or --min-probability.",
                len(queries),
            )
        return [query for query in queries if query.witnesses]

    def predict(self, queries: Sequence[Query], min_probability: float = 0.0) -> list[Prediction]:
        """Train, if there is no model yet and anything to predict, and answer the queries."""
        if not queries:
            log.warning(
                "There is nothing to predict. --gaps all or --min-witnesses 1 may find gaps."
            )
            return []
        if self.model is None:
            self.fit()
        predictions = [
            p for p in self.predictor.predict(queries) if p.probability >= min_probability
        ]
        if len(predictions) < len(queries):
            log.info(
                "Left out %d predictions whose probability is below %g.",
                len(queries) - len(predictions),
                min_probability,
            )
        return predictions

    def run(self, predictions: Sequence[Prediction], targets: Sequence[str]) -> Run:
        """Predictions with the record of how they were made."""
        trained = self.model.record["settings"] if self.model else self.settings.record()
        provenance = {
            "version": __version__,
            "seed": trained["seed"],
            "settings": trained,
            "targets": list(targets),
        }
        return Run(predictions, targets, f"fevet {__version__} ({trained['preset']})", provenance)
