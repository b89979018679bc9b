"""Training a model on one or more corpora."""

from collections.abc import Collection, Sequence
from pathlib import Path

from safetensors.torch import load_file

from fevet import __version__
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.model.storage import SHIPPED_BASE, SHIPPED_RANKER, load_model
from fevet.model.trained import Model
from fevet.neural.adapting import adapted
from fevet.neural.batches import Sampler
from fevet.neural.devices import resolve_device
from fevet.neural.network import Network, new_network
from fevet.neural.training import train
from fevet.neural.vocabulary import HIDDEN, Language, Vocabulary
from fevet.phonology.features import Sounds
from fevet.settings import Preset, Settings


def starting_point(settings: Settings, recipe: Preset) -> Model | None:
    if settings.base is None:
        return load_model(SHIPPED_BASE) if recipe.shipped_base else None
    if str(settings.base) == "none":
        return None
    base = load_model(Path(settings.base))
    if settings.ipa_only and base.networks[0].architecture.inputs != "symbols":
        raise FevetError(f"{settings.base} reads features. With --ipa-only, use --base none.")
    return base


def _rows_in_base(
    base: Model, corpora: Sequence[Corpus], vocabulary: Vocabulary, chosen: str | None
) -> list[int | None]:
    datasets = {c.name: base.dataset(c.name, c.languages, chosen) or "" for c in corpora}
    known = base.vocabulary.language_index
    return [HIDDEN, *(known.get((datasets[name], id_)) for name, id_ in vocabulary.languages[1:])]


def fit_networks(
    corpora: Sequence[Corpus],
    settings: Settings,
    recipe: Preset,
    ancestors: Collection[Language] = (),
    checkpoint: Path | None = None,
) -> Model:
    """Train the recipe's networks, from the base model if there is one."""
    device = resolve_device(settings.device)
    features = Sounds(settings.clts)
    base = starting_point(settings, recipe)
    vocabulary = Vocabulary.of(corpora, ancestors, features)
    targets = [(corpus.name, id_) for corpus in corpora for id_ in settings.wanted]
    schedule = (recipe.fine_tuning if base else recipe.from_scratch).scaled(settings.budget)
    sampler = Sampler(corpora, vocabulary, schedule, targets)
    networks: list[Network] = []
    for member in range(recipe.members):
        seed = settings.seed + member * 2**32
        if base:
            rows = _rows_in_base(base, corpora, vocabulary, settings.dataset)
            start = base.networks[member % len(base.networks)]
            network = adapted(start, base.vocabulary, vocabulary, rows)
        else:
            network = new_network(recipe.architecture, vocabulary, seed)
        own = checkpoint and checkpoint / f"network{member}"
        train(network, sampler, seed, device, own, settings.compile)
        networks.append(network)
    record = {
        "fevet": __version__,
        "settings": settings.record(),
        "features": features.origin,
    }
    ranker = load_file(SHIPPED_RANKER) if recipe.check else {}
    return Model(networks, vocabulary, list(corpora), recipe.beam, ranker, record=record)
