"""Pre-train the base network on the training families."""

from dataclasses import replace
from pathlib import Path

from recipe import datasets

from fevet.models.networks import built, fit_networks
from fevet.models.storage import save_model
from fevet.models.trained import Model
from fevet.models.transformer.adapting import adapted
from fevet.models.transformer.network import weights_of
from fevet.models.transformer.vocabulary import HIDDEN
from fevet.options.presets import PRESETS, PRETRAINING, Architecture
from fevet.options.settings import Settings


def pretrain(folder: Path, output: Path, work: Path, settings: Settings) -> None:
    data = datasets(folder, "training", "base only")
    recipe = replace(
        PRESETS["default"],
        architecture=Architecture(),
        from_scratch=PRETRAINING,
        shipped_base=False,
        decoder=False,
    )
    ancestors = {(corpus.name, id_) for corpus, ids in data for id_ in ids}
    model = fit_networks(
        [corpus for corpus, _ in data],
        recipe,
        settings.question,
        settings.training,
        settings.runtime,
        ancestors,
        work,
    )
    # What ships knows sounds and roles, but no language and no word of the data.
    known = model.vocabulary
    vocabulary = replace(
        known, languages=known.languages[:1], ancestors=known.ancestors[:1], counts=known.counts[:1]
    )
    network = adapted(built(model, model.networks[0]), known, vocabulary, [HIDDEN])
    base = Model(
        vocabulary, [], model.beam, model.architecture, [weights_of(network)], record=model.record
    )
    save_model(base, output, force=True, half=True)
