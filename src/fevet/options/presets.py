"""The shapes of networks, their training schedules, and the presets that combine them."""

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Architecture:
    """The shape of a network. It is stored in the model file."""

    width: int = 160
    heads: int = 4
    encoder_layers: int = 1
    decoder_layers: int = 3
    #: "mixed": one-hot features, neighbours and a learned vector for each sound;
    #: "numeric": the paper's feature values 0 to 4; "symbols": the paper's IPA-only variant.
    inputs: str = "mixed"
    #: The paper's head: feature logits first, and sounds from those alone.
    two_step_head: bool = False


@dataclass(frozen=True)
class Schedule:
    """One stage of training."""

    #: The number of steps is `length * (sounds in the data / 10,000) ** growth`, within
    #: `step_range`, since a Transformer adds most to the counts on large data...
    length: float = 70.0
    growth: float = 1.25
    step_range: tuple[int, int] = (25, 1800)
    #: ...unless the stage is measured in predicted words, or in passes over the data.
    words: int | None = None
    epochs: int | None = None
    rows: int = 8
    rate: float = 7e-4
    #: The rate of the language and sound embeddings, as a multiple of `rate`.
    embedding_rate: float = 50.0
    muon: bool = True
    decay: bool = True
    weight_decay: float = 0.01
    dropout: float = 0.15
    smoothing: float = 0.1
    feature_weight: float = 0.3
    #: Up to this share of a set's words is left out each time the set is drawn.
    hide_witnesses: float = 0.3
    #: The share of sets whose languages are shown without their embeddings.
    hide_languages: float = 0.0
    #: How much more the words of `--target` languages count. Infinity trains on them alone.
    target_weight: float = 10.0

    def scaled(self, budget: float) -> "Schedule":
        """The same stage at a multiple of its length."""
        low, high = (math.ceil(steps * budget) for steps in self.step_range)
        return replace(
            self,
            length=self.length * budget,
            step_range=(low, high),
            words=self.words and math.ceil(self.words * budget),
            epochs=self.epochs and math.ceil(self.epochs * budget),
        )

    def widened(self, times: int) -> "Schedule":
        """The same words in fewer and larger steps, with the rate raised by the root."""
        measured_in_steps = self.words is None and self.epochs is None
        shorter = self.scaled(1 / times) if measured_in_steps else self
        return replace(shorter, rows=self.rows * times, rate=self.rate * math.sqrt(times))


@dataclass(frozen=True)
class Preset:
    """A network, its training with and without a base model, and its decoding."""

    architecture: Architecture
    from_scratch: Schedule
    fine_tuning: Schedule
    beam: int = 6
    #: Whether the count decoder takes part.
    decoder: bool = True
    #: Whether a Transformer is trained.
    network: bool = True
    #: Whether training starts from the shipped base model unless told otherwise.
    shipped_base: bool = True
    #: Whether long training takes larger batches on CUDA. If not, every device trains alike.
    widens_on_cuda: bool = True


_SCRATCH = Schedule(
    length=800.0,
    growth=0.5,
    step_range=(150, 20_000),
    rate=3e-3,
    embedding_rate=1.0,
    dropout=0.1,
    target_weight=3.0,
)
_SMALL = Architecture(width=128, encoder_layers=1, decoder_layers=2)
_PAPER = Schedule(
    words=32 * 500 * 48,
    rate=5e-4,
    embedding_rate=1.0,
    muon=False,
    decay=False,
    dropout=0.15,
    smoothing=0.0,
    feature_weight=1.0,
    hide_witnesses=0.0,
    target_weight=1.0,
)
_PAPER_NETWORK = Architecture(256, 4, 1, 2, inputs="numeric", two_step_head=True)

PRESETS = {
    "instant": Preset(_SMALL, _SCRATCH, Schedule(), network=False),
    "quick": Preset(_SMALL, _SCRATCH.scaled(0.25), Schedule().scaled(0.25), beam=4),
    "default": Preset(_SMALL, _SCRATCH, Schedule()),
    "paper": Preset(
        _PAPER_NETWORK,
        _PAPER,
        replace(_PAPER, words=8 * 100 * 48, rate=1e-4),
        beam=1,
        decoder=False,
        shipped_base=False,
        widens_on_cuda=False,
    ),
}
#: What `paper` means when there is an ancestor to reconstruct.
PAPER_PROTO = replace(
    PRESETS["paper"],
    architecture=replace(_PAPER_NETWORK, width=128),
    from_scratch=replace(_PAPER, rate=1e-3),
    fine_tuning=replace(_PAPER, words=None, epochs=40, target_weight=math.inf),
)
#: How the shipped base model is trained.
PRETRAINING = Schedule(
    step_range=(19_000, 19_000),
    rows=24,
    rate=3e-3,
    embedding_rate=1.0,
    weight_decay=0.05,
    dropout=0.05,
    smoothing=0.05,
    hide_witnesses=0.4,
    hide_languages=0.25,
)
