"""Trying the Transformer beside the decoder, on words that were kept from its training so far."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fevet.corpus.sets import Corpus, Query
from fevet.corpus.twins import twin_groups
from fevet.models.applied import AppliedModel
from fevet.models.predictors.joined import JoinedPredictor
from fevet.models.trained import Model
from fevet.models.trust import Trust, trial_words, usual_weight
from fevet.options.settings import Runtime
from fevet.phonology.notation import Word

#: At most this share of the sets is kept back. Fewer words than `_FEWEST` would show nothing.
_SHARE, _FEWEST, _MOST = 0.1, 100, 300


@dataclass(frozen=True)
class Trial:
    languages: tuple[str, ...]
    training: Corpus
    items: list[tuple[Query, Word]]

    @classmethod
    def of(cls, corpus: Corpus, wanted: Sequence[str]) -> "Trial | None":
        """None if the data is too small to spare the words."""
        languages = tuple(id_ for id_ in corpus.attested if not wanted or id_ in wanted)
        sets, groups = corpus.informative, twin_groups(corpus.informative)
        lots = random.Random(0).sample(sorted(set(groups)), int(_SHARE * len(set(groups))))
        spare = set(lots)
        items = trial_words(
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

    def verdict(self, model: Model, runtime: Runtime) -> Trust:
        """`model` has counted these words, but its networks have not seen them."""
        applied = AppliedModel(model, self.training, runtime, self.training.name)
        assert applied.network, "a trial needs a Transformer"
        for_ancestor = set(self.languages) <= set(applied.ancestors)
        weight, hidden = (
            usual_weight(applied.training, for_ancestor),
            applied.circular(self.languages),
        )
        usual = Trust(self.languages, weight, hidden=hidden)
        joined = JoinedPredictor(applied.counted, lambda _: usual, applied.network, leave_out=True)
        queries, answers = zip(*self.items, strict=True)
        candidates = joined.candidates(queries)
        return usual.weighed(candidates, answers).calibrated(candidates, answers)
