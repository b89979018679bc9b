"""A trained model: everything that prediction needs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fevet import __version__
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, listing, suggestion
from fevet.models.calibration import Calibration
from fevet.models.transformer.vocabulary import Language, Vocabulary
from fevet.options.presets import Architecture, Preset
from fevet.options.settings import Settings
from fevet.phonology.features import Sounds

#: A network's arrays by name. The network itself is built when something needs it.
NetworkWeights = dict[str, np.ndarray]


@dataclass
class Model:
    """Plain data: holding, storing and pickling one needs no torch."""

    vocabulary: Vocabulary
    #: The training sets, from which the correspondences are counted. A base model has none.
    corpora: list[Corpus]
    beam: int
    #: The shape of the Transformers, if there are any.
    architecture: Architecture | None = None
    #: No Transformer, or one. A file of format version 1 may hold an ensemble.
    networks: list[NetworkWeights] = field(default_factory=list)
    #: Whether the count decoder takes part. Its weights ship with fevet, and not with a model.
    decoder: bool = True
    #: The network that fills in missing witnesses before a prediction, if that was asked for.
    imputer: NetworkWeights | None = None
    #: How the model was made: the version, the settings and the origin of the feature vectors.
    record: dict[str, Any] = field(default_factory=dict)
    #: By dataset: what words that were held out from training showed of the Transformer.
    calibration: dict[str, Calibration] = field(default_factory=dict)

    def corpus(self, dataset: str) -> Corpus:
        return next(corpus for corpus in self.corpora if corpus.name == dataset)

    def languages(self, dataset: str) -> list[str]:
        return [id_ for name, id_ in self.vocabulary.languages[1:] if name == dataset]

    def ancestors(self, dataset: str) -> list[str]:
        rows = zip(self.vocabulary.languages, self.vocabulary.ancestors, strict=True)
        return [id_ for (name, id_), ancestor in rows if ancestor and name == dataset]

    def dataset(self, name: str, languages: Collection[str], chosen: str | None) -> str | None:
        """Which of the model's datasets some data belongs to, or None if to none.

        It is the one that the user chose, or has the data's name, or alone has its languages.
        """
        names = list(dict.fromkeys(dataset for dataset, _ in self.vocabulary.languages[1:]))
        if chosen is not None:
            if chosen not in names:
                raise FevetError(
                    f"The model has no dataset '{chosen}'. {suggestion(chosen, names)}"
                )
            return chosen
        shared = {dataset: len(set(self.languages(dataset)) & set(languages)) for dataset in names}
        sharing = [dataset for dataset in names if shared[dataset]]
        if name in sharing:
            return name
        best = [dataset for dataset in sharing if shared[dataset] == max(shared.values())]
        if len(best) > 1:
            raise FevetError(
                f"The model knows these language IDs from several datasets: {listing(best, 12)}. "
                "Choose one with --dataset."
            )
        return best[0] if best else None


def untrained(
    corpora: Sequence[Corpus], recipe: Preset, settings: Settings, ancestors: Collection[Language]
) -> Model:
    """A model of the data alone, which is all that the decoder needs."""
    features = Sounds(settings.runtime.clts)
    record = {"fevet": __version__, "settings": settings.record(), "features": features.origin}
    vocabulary = Vocabulary.of(corpora, ancestors, features)
    return Model(vocabulary, list(corpora), recipe.beam, decoder=recipe.decoder, record=record)
