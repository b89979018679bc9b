"""Trying the Transformer beside the decoder, on words that were kept from its training so far."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.sets import Corpus, Query
from fevet.models.calibration import Calibration, usual_weight, validation_words
from fevet.models.fitted import FittedModel
from fevet.models.predictors.ensemble import EnsemblePredictor
from fevet.models.trained import Model
from fevet.options.settings import Runtime
from fevet.phonology.notation import Word

#: At most this share of the sets is kept back. Fewer words than `_FEWEST` would show nothing.
_SHARE, _FEWEST, _MOST = 0.1, 100, 300


@dataclass(frozen=True)
class ValidationSplit:
    languages: tuple[str, ...]
    training: Corpus
    items: list[tuple[Query, Word]]

    @classmethod
    def of(cls, corpus: Corpus, wanted: Sequence[str]) -> "ValidationSplit | None":
        """None if the data is too small to spare the words."""
        languages = tuple(id_ for id_ in corpus.compared if not wanted or id_ in wanted)
        sets, groups = corpus.informative, near_duplicate_groups(corpus.informative)
        rng = random.Random(0).sample(sorted(set(groups)), int(_SHARE * len(set(groups))))
        spare = set(rng)
        items = validation_words(
            corpus,
            [s for s, g in zip(sets, groups, strict=True) if g in spare],
            languages,
            most=_MOST,
        )
        if len(items) < _FEWEST:
            return None
        keys = {query.cognates.key for query, _ in items}
        held = {g for s, g in zip(sets, groups, strict=True) if s.key in keys}
        rest = (s.without(languages) if g in held else s for s, g in zip(sets, groups, strict=True))
        return cls(languages, replace(corpus, sets=tuple(rest)), items)

    def calibration(self, model: Model, runtime: Runtime) -> Calibration:
        """`model` has counted these words, but its networks have not seen them."""
        fitted = FittedModel(model, self.training, runtime, self.training.name)
        assert fitted.network, "validation needs a Transformer"
        for_ancestor = set(self.languages) <= set(fitted.ancestors)
        weight, hidden = (
            usual_weight(fitted.training, for_ancestor),
            fitted.circular(self.languages),
        )
        usual = Calibration(self.languages, weight, hidden=hidden)
        ensemble = EnsemblePredictor(
            fitted.correspondences, lambda _: usual, fitted.network, leave_out=True
        )
        queries, answers = zip(*self.items, strict=True)
        candidates = ensemble.candidates(queries)
        return usual.weighed(candidates, answers).calibrated(candidates, answers)
