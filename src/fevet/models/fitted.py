"""A model, applied to one dataset: from queries to predictions."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

from fevet.comparison.lexicon import Lexicon
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import Corpus, Query
from fevet.errors import FevetError, listing, suggestion
from fevet.models.calibration import Calibration, usual_weight, validation_words
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.predictor import Predictor, Proposal
from fevet.models.predictors.decoder import DecoderPredictor
from fevet.models.predictors.ensemble import EnsemblePredictor
from fevet.models.spelling import spelling_of, to_prediction
from fevet.models.trained import Model
from fevet.options.settings import Runtime
from fevet.phonology.features import Sounds
from fevet.util.pytorch import NO_TORCH, has_torch, require_torch

if TYPE_CHECKING:
    from fevet.models.predictors.network import NetworkPredictor

log = logging.getLogger("fevet")


def _decoder_alone(model: Model) -> Model:
    """The model without its Transformer, for a computer that lacks PyTorch."""
    if not model.decoder:
        require_torch("a model of --preset paper", "Leave out --model.")
    log.warning("%s, so the model's Transformer is left out, as with --preset instant.", NO_TORCH)
    record = model.record | {"settings": model.record["settings"] | {"preset": "instant"}}
    return replace(
        model, networks=[], imputer=None, calibration={}, record=record, architecture=None
    )


class FittedModel:
    """A model together with the dataset whose words it predicts.

    A model may be trained on several datasets. `dataset` says which of them `data` is, where its
    languages do not show that.
    """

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
        if model.networks and not has_torch():
            model = _decoder_alone(model)
        self.model, self.training = model, model.corpus(name)
        # The model knows its own languages, which the data may lack or have without their names.
        known = dict.fromkeys(self.training.reconstructions, True) | dict(data.reconstructed)
        known |= {k: v for k, v in self.training.reconstructed.items() if k not in data.languages}
        languages = tuple(dict.fromkeys([*data.languages, *self.training.reconstructions]))
        self.data = replace(data, languages=languages, reconstructed=known)
        self.languages, self.ancestors = model.languages(name), model.ancestors(name)
        self._runtime, self._novel_sounds = runtime, novel_sounds
        self._decoder_calibrations: dict[tuple[tuple[str, ...], frozenset[str]], Calibration] = {}
        self._calibrations: dict[tuple[str, frozenset[str]], Calibration] = {}

    @cached_property
    def correspondences(self) -> CorrespondenceModel:
        vocabulary = self.model.vocabulary
        vectors = dict(zip(vocabulary.sounds, vocabulary.vectors, strict=True))
        lexicon = Lexicon(self.training.informative, Sounds(self._runtime.clts), vectors)
        return CorrespondenceModel(lexicon, self.data)

    @cached_property
    def network(self) -> "NetworkPredictor | None":
        """The Transformer alone, if the model has one."""
        if not self.model.networks:
            return None
        from fevet.models.predictors.network import NetworkPredictor

        return NetworkPredictor(
            self.model, self.training.name, self.correspondences, self._runtime, self._novel_sounds
        )

    @cached_property
    def left_out(self) -> DecoderPredictor:
        """The decoder alone, which answers each query as if its set had never been counted."""
        return DecoderPredictor(self.correspondences, self._by_counts, leave_out=True)

    @cached_property
    def predictor(self) -> Predictor:
        """The algorithm that the model calls for. It is built on first use."""
        if not self.network:
            return DecoderPredictor(self.correspondences, self.calibration)
        if not self.model.decoder:
            return self.network
        return EnsemblePredictor(self.correspondences, self.calibration, self.network)

    def circular(self, languages: Sequence[str]) -> tuple[str, ...]:
        """The reconstructions that are no witnesses for some of these languages."""
        return tuple(sorted(frozenset[str]().union(*map(self.data.circular, languages))))

    def calibration(self, query: Query) -> Calibration:
        """The calibration for a query's language and witnesses.

        The one from training is used if it was made with the same witnesses. Otherwise it is fitted
        now, on the decoder alone.
        """
        language, key = query.language, (query.language, query.hidden)
        if key not in self._calibrations:
            stored = self.model.calibration.get(self.training.name)
            if not stored or language not in stored.languages:
                weight = usual_weight(self.training, language in self.ancestors)
                stored = replace(self._by_counts(query), weight=weight)
            elif self._hidden_by_user(query) or stored.hidden != self.circular(stored.languages):
                stored = replace(self._by_counts(query), weight=stored.weight)
            self._calibrations[key] = stored
        return self._calibrations[key]

    def _hidden_by_user(self, query: Query) -> frozenset[str]:
        """The witnesses that the user has hidden."""
        return query.hidden - self.data.circular(query.language)

    def _by_counts(self, query: Query) -> Calibration:
        """Calibrate the decoder on attested words of languages like the query's.

        Languages are alike if both or neither are the model's targets, and both or neither are
        reconstructions.
        """
        asked, language = self.model.record["settings"], query.language
        wanted = asked["targets"] or [asked["ancestor"]]

        def kind(id_: str) -> tuple[bool, bool]:
            is_reconstructed = self.data.is_reconstructed(id_)
            return id_ in wanted, is_reconstructed and not self.data.with_reconstructions

        attested = (
            self.training.compared if language in self.correspondences.lexicon.languages else ()
        )
        key = (
            tuple(id_ for id_ in attested if kind(id_) == kind(language)),
            self._hidden_by_user(query),
        )
        if key not in self._decoder_calibrations:
            items = validation_words(self.data, self.training.informative, *key)
            candidates = self.left_out.candidates([query for query, _ in items])
            self._decoder_calibrations[key] = Calibration(key[0]).calibrated(
                candidates, [word for _, word in items]
            )
        return self._decoder_calibrations[key]

    def __getstate__(self) -> dict[str, Any]:
        """Predictors hold caches, locks and devices, so each process builds its own."""
        built = ("correspondences", "network", "left_out", "predictor")
        return {name: value for name, value in vars(self).items() if name not in built}

    def impartial(self, queries: Sequence[Query]) -> list[Prediction]:
        """Predictions that owe nothing to their own sets, though the model may have learned those.

        A Transformer cannot forget a set, so the decoder answers such queries alone.
        """
        learned = [self.model.decoder and self.correspondences.has(query) for query in queries]
        known = iter(self.predict(list(compress(queries, learned)), self.left_out))
        fresh = iter(
            self.predict([q for q, seen in zip(queries, learned, strict=True) if not seen])
        )
        return [next(known if seen else fresh) for seen in learned]

    def require_language(self, language: str) -> None:
        if language not in self.languages:
            raise FevetError(
                f"The model does not know the language '{language}': it had no cognate of it to "
                f"learn from. {suggestion(language, self.languages)} "
                "To reconstruct an ancestor without forms, train with --ancestor."
            )

    def predict(self, queries: Sequence[Query], by: Predictor | None = None) -> list[Prediction]:
        """A prediction for each query, in order, by the model's predictor or by another."""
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
        proposals = self._proposals(queries, by)
        return [
            to_prediction(q, proposals[i], spellings[q.language]) for i, q in enumerate(queries)
        ]

    def is_draft(self, language: str) -> bool:
        """Whether a language has no forms, and so gets the draft of `fevet.reconstruct`."""
        return self.model.decoder and language not in self.correspondences.lexicon.languages

    def _proposals(self, queries: Sequence[Query], by: Predictor | None) -> dict[int, Proposal]:
        """Each query's proposal by its number: from a draft if its language has no forms."""
        groups, found = defaultdict(list), dict[int, Proposal]()
        for i, query in enumerate(queries):
            groups[
                (query.language, query.hidden) if self.is_draft(query.language) else None
            ].append(i)
        for key, numbers in groups.items():
            source = self.correspondences.proto_forms(*key) if key else by or self.predictor
            found.update(zip(numbers, source.propose([queries[i] for i in numbers]), strict=True))
        return found
