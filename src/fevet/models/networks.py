"""Training the Transformers of a model."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, counted
from fevet.models.seen import seen_by_shipped_base
from fevet.models.storage import SHIPPED_BASE, load_model
from fevet.models.trained import Model, NetworkWeights, untrained
from fevet.models.transformer.adapting import adapted
from fevet.models.transformer.batches import Sampler
from fevet.models.transformer.devices import (
    device_name,
    explaining_full_memory,
    require_compiler,
    resolve_device,
)
from fevet.models.transformer.network import Network, network_from, new_network, weights_of
from fevet.models.transformer.training import train
from fevet.models.transformer.vocabulary import HIDDEN, Language, Vocabulary
from fevet.models.validation_split import ValidationSplit
from fevet.options.presets import Preset, Schedule
from fevet.options.settings import Question, Runtime, Settings, Start, Training

log = logging.getLogger("fevet")
#: The share of training after which the Transformer is tried on words that were kept from it.
_BEFORE_VALIDATION = 0.75
#: On a GPU, batches grow by at most this factor, and only while this many steps remain.
MAX_WIDENING = 8
MIN_WIDE_STEPS = 1200


def built(model: Model, weights: NetworkWeights) -> Network:
    """The PyTorch network for one of a model's sets of weights."""
    assert model.architecture, "a model with weights has their shape"
    return network_from(weights, model.architecture, model.vocabulary)


def starting_point(training: Training, recipe: Preset) -> Model | None:
    """The base model from which training starts, or None for random weights."""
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
    """Each language's row in the base's embeddings, or None if the base does not know it."""
    datasets = {c.name: base.dataset(c.name, c.languages, chosen) or "" for c in corpora}
    known = base.vocabulary.language_index
    return [HIDDEN, *(known.get((datasets[name], id_)) for name, id_ in vocabulary.languages[1:])]


def for_a_gpu(sampler: Sampler) -> Schedule:
    """The sampler's schedule with larger batches, since small ones leave a GPU idle.

    Training on the targets alone fixes its own batch, so its rate must not rise either.
    """
    if sampler.targets_only:
        return sampler.schedule
    times = min(MAX_WIDENING, max(1, sampler.steps() // MIN_WIDE_STEPS))
    return sampler.schedule.widened(times)


def _report_training(model: Model, device: str, sampler: Sampler, steps: int) -> None:
    """Log and record the device and the schedule, which the options alone do not determine."""
    rows, rate = sampler.rows, sampler.schedule.rate
    schedule = {"steps": steps, "rows": rows, "rate": rate}
    model.record["settings"] |= {"device": device, "schedule": schedule}
    if steps:
        batches = f"{counted(steps, 'step')} of {counted(rows, 'row')}"
        log.info("Training on %s: %s, at rate %.2g.", device, batches, rate)


@explaining_full_memory()
def fit_networks(
    corpora: Sequence[Corpus],
    recipe: Preset,
    question: Question = Question(),
    training: Training = Training(),
    runtime: Runtime = Runtime(),
    ancestors: Collection[Language] = (),
    checkpoint: Path | None = None,
) -> Model:
    """Train the recipe's network, from the base model if there is one."""
    device = resolve_device(runtime.device)
    if runtime.compile:
        require_compiler(device)
    model = untrained(corpora, recipe, Settings(question, training, runtime), ancestors)
    base, vocabulary = starting_point(training, recipe), model.vocabulary
    targets = [(corpus.name, id_) for corpus in corpora for id_ in question.wanted]
    schedule = (recipe.fine_tuning if base else recipe.from_scratch).scaled(training.budget)
    if base:
        rows = _rows_in_base(base, corpora, vocabulary, question.dataset)
        network = adapted(built(base, base.networks[0]), base.vocabulary, vocabulary, rows)
    else:
        network = new_network(recipe.architecture, vocabulary, training.seed)
    model.architecture = network.architecture
    whole = Sampler(corpora, vocabulary, schedule, targets)
    if device.type == "cuda" and recipe.widens_on_cuda:
        schedule = for_a_gpu(whole)
        whole = Sampler(corpora, vocabulary, schedule, targets)
    steps = whole.steps()
    _report_training(model, device_name(device), whole, steps)

    def stage(name: str, sampler: Sampler, span: range) -> None:
        stage_checkpoint = checkpoint and checkpoint / name
        train(
            network, sampler, training.seed, device, stage_checkpoint, runtime.compile, span, steps
        )
        model.networks = [weights_of(network)]

    # A base that knows the languages may know the words too, which would flatter it.
    fresh = [
        c for c in corpora if not (base and base.dataset(c.name, c.languages, question.dataset))
    ]
    if base and training.base is Start.USUAL:
        fresh = [c for c in fresh if not seen_by_shipped_base(c)]
    splits = {
        c.name: t for c in fresh if recipe.decoder and (t := ValidationSplit.of(c, question.wanted))
    }
    done = round(_BEFORE_VALIDATION * steps) if splits else 0
    if splits:
        rest = [splits[c.name].training if c.name in splits else c for c in corpora]
        stage("validation", Sampler(rest, vocabulary, schedule, targets), range(done))
        model.calibration = {
            name: split.calibration(model, runtime) for name, split in splits.items()
        }
    stage("network", whole, range(done, steps))
    return model
