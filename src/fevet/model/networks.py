"""Training the Transformers of a model."""

from collections.abc import Collection, Sequence
from pathlib import Path

from safetensors.numpy import load_file

from fevet import __version__
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError
from fevet.model.storage import SHIPPED_BASE, SHIPPED_RANKER, load_model
from fevet.model.trained import Model, Weights
from fevet.neural.adapting import adapted
from fevet.neural.batches import Sampler
from fevet.neural.devices import resolve_device
from fevet.neural.network import Network, network_from, new_network, weights_of
from fevet.neural.training import train
from fevet.neural.vocabulary import HIDDEN, Language, Vocabulary
from fevet.phonology.features import Sounds
from fevet.presets import Preset
from fevet.settings import Question, Runtime, Settings, Start, Training


def built(model: Model, weights: Weights) -> Network:
    """One of a model's networks."""
    assert model.architecture, "a model with weights has their shape"
    return network_from(weights, model.architecture, model.vocabulary)


def starting_point(training: Training, recipe: Preset) -> Model | None:
    if isinstance(training.base, Start):
        shipped = training.base is Start.USUAL and recipe.shipped_base
        return load_model(SHIPPED_BASE) if shipped else None
    base = load_model(training.base)
    if not base.architecture:
        raise FevetError(f"{training.base} holds no Transformer to start from. Leave out --base.")
    if training.ipa_only and base.architecture.inputs != "symbols":
        raise FevetError(f"{training.base} reads features. With --ipa-only, use --base none.")
    return base


def _rows_in_base(
    base: Model, corpora: Sequence[Corpus], vocabulary: Vocabulary, chosen: str | None
) -> list[int | None]:
    datasets = {c.name: base.dataset(c.name, c.languages, chosen) or "" for c in corpora}
    known = base.vocabulary.language_index
    return [HIDDEN, *(known.get((datasets[name], id_)) for name, id_ in vocabulary.languages[1:])]


def fit_networks(
    corpora: Sequence[Corpus],
    recipe: Preset,
    question: Question = Question(),
    training: Training = Training(),
    runtime: Runtime = Runtime(),
    ancestors: Collection[Language] = (),
    checkpoint: Path | None = None,
) -> Model:
    """Train the recipe's networks, from the base model if there is one."""
    device = resolve_device(runtime.device)
    features = Sounds(runtime.clts)
    base = starting_point(training, recipe)
    vocabulary = Vocabulary.of(corpora, ancestors, features)
    targets = [(corpus.name, id_) for corpus in corpora for id_ in question.wanted]
    schedule = (recipe.fine_tuning if base else recipe.from_scratch).scaled(training.budget)
    sampler = Sampler(corpora, vocabulary, schedule, targets)
    networks: list[Network] = []
    for member in range(recipe.members):
        seed = training.seed + member * 2**32
        if base:
            rows = _rows_in_base(base, corpora, vocabulary, question.dataset)
            start = built(base, base.networks[member % len(base.networks)])
            network = adapted(start, base.vocabulary, vocabulary, rows)
        else:
            network = new_network(recipe.architecture, vocabulary, seed)
        own = checkpoint and checkpoint / f"network{member}"
        train(network, sampler, seed, device, own, runtime.compile)
        networks.append(network)
    record = {
        "fevet": __version__,
        "settings": Settings(question, training, runtime).record(),
        "features": features.origin,
    }
    ranker = load_file(SHIPPED_RANKER) if recipe.check else {}
    return Model(
        vocabulary,
        list(corpora),
        recipe.beam,
        networks[0].architecture,
        [*map(weights_of, networks)],
        ranker,
        record=record,
    )
