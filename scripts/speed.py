"""Training speed beside a plain padded version of the paper's model, and accuracy after a time.

python scripts/speed.py BENCHMARK [--minutes 5] [--device cpu] [--widening 8]
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

from fevet.cli.running import keep_freed_memory
from fevet.corpus.sets import MAX_WORD_LENGTH, Corpus
from fevet.models.fitted import FittedModel
from fevet.models.networks import MAX_WIDENING, fit_networks
from fevet.models.transformer.batches import EncodedWord, Sampler
from fevet.models.transformer.devices import (
    device_name,
    has_bfloat16,
    require_compiler,
    resolve_device,
    training_precision,
)
from fevet.models.transformer.network import VALUES, new_network
from fevet.models.transformer.training import Trainer
from fevet.models.transformer.vocabulary import END, PAD, Vocabulary
from fevet.models.transformer.workers import Workers, workers
from fevet.options.presets import PRESETS, Architecture, Schedule
from fevet.options.settings import Runtime, Start, Training
from fevet.phonology.features import FEATURES, Sounds
from fevet.report.tables import Table
from fevet.tasks.benchmark.data import ReflexData
from fevet.tasks.evaluate.metrics import Scores, mean
from fevet.tasks.evaluate.outcomes import Outcome, by_language

PAPER = PRESETS["paper"]
PAPER_BATCH = 48
#: Takes one step, and returns how many target words it trained.
Step = Callable[[], int]


class Padded(nn.Module):
    """The paper's model on `torch.nn.Transformer`: padded words, one target a set."""

    def __init__(self, vocabulary: Vocabulary, shape: Architecture) -> None:
        super().__init__()
        width, features = shape.width, len(FEATURES)
        self.values = nn.Parameter(torch.from_numpy(vocabulary.values).float(), requires_grad=False)
        self.project = nn.Linear(features, width)
        self.position = nn.Embedding(MAX_WORD_LENGTH + 1, width)
        self.languages = nn.ModuleList(nn.Embedding(len(vocabulary.languages), width) for _ in "st")
        self.transformer = nn.Transformer(
            width,
            shape.heads,
            shape.encoder_layers,
            shape.decoder_layers,
            2 * width,
            PAPER.from_scratch.dropout,
            "gelu",
            batch_first=True,
            norm_first=True,
        )
        self.head = nn.Sequential(
            nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width), nn.Dropout(0.5)
        )
        self.features = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, VALUES * features))
        self.sounds = nn.Linear(VALUES * features, len(vocabulary.sounds))

    def _embed(self, sounds: Tensor, language: Tensor, side: int) -> Tensor:
        x = self.project(self.values[sounds]) + self.position.weight[: sounds.shape[-1]]
        return x + self.languages[side](language).unsqueeze(-2)

    def forward(
        self, source: Tensor, languages: Tensor, target: Tensor, language: Tensor
    ) -> Tensor:
        """The loss. `source` is [sets, words, sounds], and `target` [sets, sounds]."""
        padding = (source == PAD).flatten(0, 1)
        padding[:, 0] = False  # An absent word must attend to something.
        words = self._embed(source, languages, 0).flatten(0, 1)
        memory = self.transformer.encoder(words, src_key_padding_mask=padding)
        shifted = functional.pad(target[:, :-1], (1, 0), value=END)
        causal = nn.Transformer.generate_square_subsequent_mask(target.shape[1], target.device)
        x = self.transformer.decoder(
            self._embed(shifted, language, 1),
            memory.reshape(len(source), -1, memory.shape[-1]),
            causal,
            memory_key_padding_mask=(source == PAD).flatten(1),
        )
        features = self.features(x + self.head(x))
        by_sound = functional.cross_entropy(self.sounds(features).mT, target, ignore_index=PAD)
        logits = features.unflatten(-1, (VALUES, -1)).transpose(1, 2)
        return by_sound + functional.cross_entropy(logits, self.values[target].long())


def _padded(sets: Sequence[Sequence[EncodedWord]], device: torch.device) -> tuple[Tensor, Tensor]:
    longest = max(len(member.sounds) for members in sets for member in members)
    sounds = np.full((len(sets), max(map(len, sets)), longest), PAD)
    languages = np.zeros(sounds.shape[:2], dtype=int)
    for i, members in enumerate(sets):
        for j, member in enumerate(members):
            sounds[i, j, : len(member.sounds)], languages[i, j] = member.sounds, member.language
    return torch.tensor(sounds, device=device), torch.tensor(languages, device=device)


def padded_step(sampler: Sampler, device: torch.device, fevets_precision: bool) -> Step:
    model, rng = Padded(sampler.vocabulary, PAPER.architecture).to(device), random.Random(0)
    optimiser = torch.optim.AdamW(model.parameters(), PAPER.from_scratch.rate)

    def step() -> int:
        sets = [rng.sample(s, len(s)) for s in rng.choices(sampler.sets, k=PAPER_BATCH)]
        target, language = _padded([members[:1] for members in sets], device)
        with training_precision(device) if fevets_precision else nullcontext():
            source = _padded([members[1:] for members in sets], device)
            loss = model(*source, target[:, 0], language[:, 0])
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        return PAPER_BATCH

    return step


def packed_step(
    sampler: Sampler, shape: Architecture, device: torch.device, compile: bool, team: Workers
) -> Step:
    network = new_network(shape, sampler.vocabulary, 0)
    trainer = Trainer(network, sampler.schedule, device, compile, team)
    rng = np.random.default_rng(0)
    trainer.reseed(rng)
    batches = sampler.batches(rng, device)

    def step() -> int:
        batch = next(batches)
        trainer.step(batch, pace=0.1)
        return batch.words

    return step


def wait_for(device: torch.device) -> None:
    """Return once the device has done all the work that is queued for it."""
    if device.type != "cpu":
        torch.accelerator.synchronize(device)


def rates(step: Step, device: torch.device, seconds: float) -> tuple[float, float]:
    """Targets a second and steps a second, after a warm-up."""
    for _ in range(3):
        step()
    wait_for(device)
    start, words = time.perf_counter(), []
    while time.perf_counter() - start < seconds:
        words.append(step())
    wait_for(device)
    elapsed = time.perf_counter() - start
    return sum(words) / elapsed, len(words) / elapsed


def operations(step: Step) -> int:
    """The floating-point operations in one step's matrix products."""
    with FlopCounterMode(display=False) as counter:
        step()
    return counter.get_total_flops()


def peak_rate(device: torch.device, precise: bool) -> float:
    """Operations a second when the device does nothing but multiply large matrices."""
    size = 2048 if device.type == "cpu" else 8192
    matrix = torch.randn(size, size, device=device)
    matrix = matrix if precise or not has_bfloat16(device) else matrix.bfloat16()

    def multiply() -> int:
        product = matrix @ matrix
        wait_for(device)  # Or two seconds would queue minutes of work.
        return len(product)

    return 2 * size**3 * rates(multiply, device, 2)[1]


def timed_training(
    data: ReflexData, corpora: Sequence[Corpus], schedule: Schedule, runtime: Runtime
) -> Table:
    """Train one model on all datasets, and test it on each with no fine-tuning.

    The schedule was fitted to the time allowed, so it is used as it is on every device.
    """
    start = time.perf_counter()
    model = fit_networks(
        corpora,
        replace(PRESETS["default"], from_scratch=schedule, widens_on_cuda=False),
        training=Training(base=Start.SCRATCH),
        runtime=runtime,
    )
    seconds, rows = time.perf_counter() - start, []
    for name, variant in (
        ("network alone", replace(model, decoder=False)),
        ("with the decoder", model),
    ):
        scores: list[Scores] = []
        for dataset in data.datasets:
            predictor = FittedModel(variant, data.training(dataset, 0.1), runtime)
            predictions, answers = (
                predictor.predict(data.queries(dataset, 0.1)),
                data.answers(dataset, 0.1),
            )
            outcomes = [Outcome.of(p, answers[p.cognateset_id, p.language]) for p in predictions]
            scores += by_language(outcomes).values()
        rows.append((name, round(seconds), *mean(scores)))
    return Table("", "", ("Reflexes at 0.10", "Training, s", "ED", "NED", "BC", "Exact"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="for each speed measurement")
    parser.add_argument("--minutes", type=float, default=0, help="also train this long, and test")
    parser.add_argument("--device")
    parser.add_argument("--compile", action="store_true")
    parser.add_argument(
        "--widening",
        type=int,
        help=f"also time steps of so many times the rows (usual: {MAX_WIDENING} on CUDA, else 1)",
    )
    args = parser.parse_args()
    device, data = resolve_device(args.device), ReflexData(args.benchmark)
    if args.compile:
        require_compiler(device)
    widening = args.widening or (MAX_WIDENING if device.type == "cuda" else 1)
    corpora = data.pretraining(0.1)
    vocabulary = Vocabulary.of(corpora, (), Sounds())
    sampler, default = Sampler(corpora, vocabulary, PAPER.from_scratch), PRESETS["default"]
    packed = [("the paper's network", sampler, PAPER.architecture)]
    for times in sorted({1, widening}):
        widest = default.from_scratch.widened(times)
        packed.append(("--base none", Sampler(corpora, vocabulary, widest), default.architecture))
    keep_freed_memory()
    peaks = [peak_rate(device, precise=True)]
    peaks += [peak_rate(device, precise=False)] * (1 + len(packed))
    measured, work = {}, []
    for name, fevets_precision in (("float32", False), ("fevet's precision", True)):
        step = padded_step(sampler, device, fevets_precision)
        measured[f"padded, width 256, {name}"] = rates(step, device, args.seconds)
        work.append(operations(step))
    for name, batches, shape in packed:
        label = f"packed, {name}, width {shape.width}, {batches.rows} rows"
        with workers(device) as team:
            step = packed_step(batches, shape, device, args.compile, team)
            measured[label] = rates(step, device, args.seconds)
        work.append(operations(packed_step(batches, shape, device, False, Workers())))
    plain, same_precision = (rate for rate, _ in list(measured.values())[:2])
    rows = [
        (
            name,
            round(rate),
            f"{rate / plain:.1f}",
            f"{rate / same_precision:.1f}",
            f"{each * pace / peak:.0%}",
        )
        for (name, (rate, pace)), each, peak in zip(measured.items(), work, peaks, strict=True)
    ]
    threads = torch.get_num_threads()
    print(f"{device_name(device)}, {threads} threads, at best {peaks[-1] / 1e9:.0f} GFLOP/s")
    words = PAPER.from_scratch.words or 0
    print(f"The paper's pre-training would take {words / rows[2][1]:.0f} s.")
    header = ("Model", "Targets a second", "Times row 1", "Times row 2", "Share of peak")
    print(Table("", "", header, rows).render("pipe"), flush=True)
    if args.minutes:
        _, widest_steps_a_second = list(measured.values())[-1]
        count = int(0.85 * 60 * args.minutes * widest_steps_a_second)
        schedule = replace(widest, step_range=(count, count))
        runtime = Runtime(args.device, args.compile)
        print(timed_training(data, corpora, schedule, runtime).render("pipe"))


if __name__ == "__main__":
    main()
