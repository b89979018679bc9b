"""A model, applied to one dataset: from queries to predictions."""

import logging
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Query
from fevet.errors import FevetError, listing, suggestion
from fevet.model.predictor import Predictor
from fevet.model.predictors.by_target import ByTarget
from fevet.model.spelling import spelling_of, to_prediction
from fevet.model.trained import Model
from fevet.settings import Runtime

log = logging.getLogger("fevet")


class AppliedModel:
    """`dataset` says which of the model's datasets `data` is, where its languages do not."""

    def __init__(
        self,
        model: Model,
        data: Corpus,
        runtime: Runtime = Runtime(),
        dataset: str | None = None,
        novel_sounds: bool = False,
    ) -> None:
        if not model.corpora:
            raise FevetError("This is a base model, which knows no language. Give it as --base.")
        name = model.dataset(data.name, data.languages, dataset)
        if name is None:
            raise FevetError(
                f"The model knows none of the languages of {data.name}. Its own are "
                f"{listing(id_ for _, id_ in model.vocabulary.languages[1:])}. Train a new one."
            )
        self.model, self.data, self.training = model, data, model.corpus(name)
        self.languages, self.ancestors = model.languages(name), model.ancestors(name)
        self._runtime, self._novel_sounds = runtime, novel_sounds

    @cached_property
    def predictor(self) -> Predictor:
        """The algorithm that the model calls for. It is built on first use."""
        from fevet.model.predictors.formless import FormlessPredictor
        from fevet.model.predictors.network import NetworkPredictor
        from fevet.model.predictors.ranked import RankedPredictor

        @cache
        def built(kind: type[NetworkPredictor]) -> Predictor:
            return kind(self.model, self.training.name, self._runtime, self._novel_sounds)

        if not self.model.ranker:
            return built(NetworkPredictor)
        attested = set(self.training.attested)
        return ByTarget(
            lambda id_: built(RankedPredictor if id_ in attested else FormlessPredictor)
        )

    def __getstate__(self) -> dict[str, Any]:
        """The predictor holds caches, locks and devices, so each process builds its own."""
        return {name: value for name, value in vars(self).items() if name != "predictor"}

    def require_language(self, language: str) -> None:
        if language not in self.languages:
            raise FevetError(
                f"The model does not know the language '{language}': it had no cognate of it to "
                f"learn from. {suggestion(language, self.languages)} "
                "To reconstruct an ancestor without forms, train with --ancestor."
            )

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        """A prediction for each query, in order."""
        for query in queries:
            if not query.witnesses:
                raise FevetError(
                    f"Set {query.cognates.id} has no witness to predict {query.language} from. "
                    "Add a word to it."
                )
        targets = dict.fromkeys(query.language for query in queries)
        for target in targets:
            self.require_language(target)
        if unknown := sorted({id_ for q in queries for id_ in q.witnesses} - {*self.languages}):
            log.warning(
                "The model does not know these witness languages, so it goes by their "
                "sounds alone: %s.",
                listing(unknown),
            )
        spellings = {id_: spelling_of(id_, [self.training, self.data]) for id_ in targets}
        return [
            to_prediction(query, proposal, spellings[query.language])
            for query, proposal in zip(queries, self.predictor.propose(queries), strict=True)
        ]
