"""Holding words out of the Transformer's first training steps, to calibrate the model on them."""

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

#: At most this share of the sets is held out.
MAX_HELD_OUT_SHARE = 0.1
#: Fewer words than the first would show nothing, and more than the second are not needed.
MIN_WORDS = 100
MAX_WORDS = 300


@dataclass(frozen=True)
class ValidationSplit:
    """A corpus without some words of the `languages`, and those words with their queries."""

    languages: tuple[str, ...]
    training: Corpus
    items: list[tuple[Query, Word]]

    @classmethod
    def of(cls, corpus: Corpus, wanted: Sequence[str]) -> "ValidationSplit | None":
        """Split a corpus, or return None if it is too small to spare the words."""
        languages = tuple(id_ for id_ in corpus.compared if not wanted or id_ in wanted)
        sets, groups = corpus.informative, near_duplicate_groups(corpus.informative)
        distinct = sorted(set(groups))
        spare = set(random.Random(0).sample(distinct, int(MAX_HELD_OUT_SHARE * len(distinct))))
        items = validation_words(
            corpus,
            [s for s, g in zip(sets, groups, strict=True) if g in spare],
            languages,
            most=MAX_WORDS,
        )
        if len(items) < MIN_WORDS:
            return None
        keys = {query.cognates.key for query, _ in items}
        held = {g for s, g in zip(sets, groups, strict=True) if s.key in keys}
        rest = (s.without(languages) if g in held else s for s, g in zip(sets, groups, strict=True))
        return cls(languages, replace(corpus, sets=tuple(rest)), items)

    def calibration(self, model: Model, runtime: Runtime) -> Calibration:
        """Calibrate a model that has counted the held-out words, but whose network has not seen
        them.
        """
        fitted = FittedModel(model, self.training, runtime, self.training.name)
        assert fitted.network, "validation needs a Transformer"
        for_ancestor = set(self.languages) <= set(fitted.ancestors)
        weight = usual_weight(fitted.training, for_ancestor)
        usual = Calibration(self.languages, weight, hidden=fitted.circular(self.languages))
        ensemble = EnsemblePredictor(
            fitted.correspondences, lambda _: usual, fitted.network, leave_out=True
        )
        queries, answers = zip(*self.items, strict=True)
        candidates = ensemble.candidates(queries)
        return usual.weighed(candidates, answers).calibrated(candidates, answers)
