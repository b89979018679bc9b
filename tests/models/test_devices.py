"""The choice of a device, and all that differs on CUDA.

Most tests run on the CPU, with PyTorch's answers about the card replaced. Only the last two need a
real one.
"""

import logging
import os
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from helpers import applied, family, fitted

from fevet import FevetError
from fevet.corpus.sets import Query
from fevet.models import networks
from fevet.models.predictors import network as network_predictor
from fevet.models.storage import load_model, save_model
from fevet.models.transformer import decoding, devices, training
from fevet.models.transformer.batches import Sampler, send
from fevet.models.transformer.devices import resolve_device
from fevet.models.transformer.network import new_network
from fevet.models.transformer.proposing import Proposer
from fevet.models.transformer.vocabulary import Vocabulary
from fevet.options.presets import PAPER_PROTO, PRESETS, Architecture, Schedule
from fevet.options.settings import Runtime, Settings, Start, Training
from fevet.phonology.features import Sounds

CPU, CUDA = torch.device("cpu"), torch.device("cuda")
CORPUS = family(20)
QUERIES = [Query(cognates, "North") for cognates in CORPUS.sets]
VOCABULARY = Vocabulary.of([CORPUS], (), Sounds())
TINY = Architecture(16, 2, 1, 1)
GPUS = [
    pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")),
    pytest.param(
        "mps",
        marks=pytest.mark.skipif(
            "CI" in os.environ or not torch.backends.mps.is_available(), reason="no MPS that works"
        ),
    ),
]


@pytest.fixture
def cards(monkeypatch):
    """PyTorch reports two modern cards that work. Nothing can be computed on them."""
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: "Card")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))
    monkeypatch.setattr(devices, "_problem", lambda device: "")
    monkeypatch.setattr(devices, "_automatic", devices._automatic.__wrapped__)


def test_auto_takes_a_working_card_and_jobs_take_all(cards):
    assert resolve_device(None) == CUDA
    assert devices.all_devices(None) == ["cuda:0", "cuda:1"]
    assert devices.all_devices("cuda:1") == ["cuda:1"]
    with pytest.raises(FevetError, match="no usable device 'cuda:2'. Check the card's number"):
        resolve_device("cuda:2")


def test_only_a_working_cuda_card_is_chosen_unasked(monkeypatch, caplog):
    choose = devices._automatic.__wrapped__
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose() == CPU and not caplog.text
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", Mock(side_effect=RuntimeError("no kernel image\nmore")))
    assert choose() == CPU and "(no kernel image)" in caplog.text


@pytest.mark.parametrize("name", ["cuda:99", "gpu", "cuda:x"])
def test_an_absent_device_is_refused(name):
    with pytest.raises(FevetError, match=name):
        resolve_device(name)


@pytest.mark.parametrize("driver", [None, "/usr/bin/nvidia-smi"])
def test_a_build_without_cuda_is_blamed_and_not_the_computer(monkeypatch, caplog, driver):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(devices.shutil, "which", lambda name: driver)
    with pytest.raises(FevetError, match="build of PyTorch .* lacks CUDA.*install another"):
        resolve_device("cuda")
    with caplog.at_level(logging.INFO, "fevet"):
        assert devices._automatic.__wrapped__() == CPU
    assert ("lacks CUDA" in caplog.text) == bool(driver)


@pytest.mark.parametrize(("capability", "expected"), [((7, 5), False), ((8, 0), True)])
def test_only_newer_cards_train_in_bfloat16(cards, monkeypatch, capability, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert devices.has_bfloat16(CUDA) == expected


def test_a_batch_goes_to_the_card_without_waiting(cards, monkeypatch):
    pinned = Mock()
    monkeypatch.setattr(torch.Tensor, "pin_memory", lambda self: pinned)
    send(np.zeros(2), CUDA)
    pinned.to.assert_called_once_with(CUDA, non_blocking=True)


@pytest.mark.parametrize(
    ("device", "lacking", "message"),
    [
        (CUDA, "triton", "needs Triton"),
        (CUDA, "a new card", "needs Triton"),
        (CUDA, "gcc", "a C compiler, and there is no gcc or clang"),
        (CUDA, "Python.h", "Python's headers"),
        (CPU, "g++", r"a C\+\+ compiler"),
        (CPU, "Python.h", "Python's headers"),
    ],
)
def test_compiling_needs_each_of_its_tools(cards, monkeypatch, tmp_path, device, lacking, message):
    present = {"triton", "a new card", "gcc", "g++"}
    for variable in ("CC", "CXX"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(devices, "find_spec", present.__contains__)
    monkeypatch.setattr(devices.shutil, "which", present.__contains__)
    monkeypatch.setattr(devices, "sysconfig", SimpleNamespace(get_path=lambda name: tmp_path))
    monkeypatch.setattr(
        torch.cuda, "get_device_capability", lambda _: (8, 0) if "a new card" in present else (6, 1)
    )
    (tmp_path / "Python.h").touch()
    devices.require_compiler(device)
    present.discard(lacking)
    (tmp_path / lacking).unlink(missing_ok=True)
    with pytest.raises(FevetError, match=message):
        devices.require_compiler(device)


def test_training_is_refused_if_the_named_compiler_is_missing(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(FevetError, match="there is no no-such-compiler"):
        fitted([CORPUS], Settings.of(compile=True, device="cpu"))


def test_compiling_for_a_card_captures_graphs(monkeypatch):
    network = new_network(TINY, VOCABULARY, 0)
    monkeypatch.setattr(network, "to", lambda device: network)
    monkeypatch.setattr(torch, "compile", Mock())
    training.Trainer(network, Schedule(), CUDA, compile=True)
    assert torch.compile.call_args.kwargs["mode"] == "reduce-overhead"


def test_training_leaves_the_randomness_of_its_card_alone(monkeypatch):
    monkeypatch.setattr(torch.random, "fork_rng", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        training.train(None, Sampler([CORPUS], VOCABULARY, Schedule()), 0, CUDA)
    torch.random.fork_rng.assert_called_once_with([CUDA])


@pytest.fixture
def planned(cards, monkeypatch):
    """Plan a training without running it. Gives the model, and the steps, rows and rate used."""
    train = Mock()
    monkeypatch.setattr(networks, "train", train)

    def plan(recipe, device):
        recipe = replace(recipe, architecture=TINY, decoder=False)
        scratch = Training(base=Start.SCRATCH)
        model = networks.fit_networks([CORPUS], recipe, training=scratch, runtime=Runtime(device))
        _, sampler, *_, steps = train.call_args.args
        return model, (steps, sampler.rows, sampler.schedule.rate)

    return plan


def lasting(steps):
    return replace(PRESETS["default"], from_scratch=Schedule(step_range=(steps, steps), rate=0.001))


@pytest.mark.parametrize(("steps", "times"), [(300, 1), (2400, 2), (100_000, 8)])
def test_a_card_sees_as_many_words_in_fewer_and_larger_steps(planned, steps, times):
    assert planned(lasting(steps), "cpu")[1] == (steps, 8, 0.001)
    wide = (steps // times, 8 * times, 0.001 * times**0.5)
    assert planned(lasting(steps), "cuda")[1] == pytest.approx(wide)


@pytest.mark.parametrize("recipe", [PRESETS["paper"], PAPER_PROTO])
def test_the_papers_preset_trains_alike_on_every_device(planned, recipe):
    steps, rows, rate = planned(recipe, "cuda")[1]
    assert steps > 2 * networks.MIN_WIDE_STEPS
    assert (steps, rows, rate) == planned(recipe, "cpu")[1]


def test_the_rate_stays_where_the_batch_cannot_grow():
    schedule = PAPER_PROTO.fine_tuning.scaled(1000)
    sampler = Sampler([CORPUS], VOCABULARY, schedule, [("family", "Proto")])
    assert sampler.steps() > 2 * networks.MIN_WIDE_STEPS
    assert networks.for_a_gpu(sampler) == schedule


def test_the_chosen_device_and_schedule_are_logged_and_stored(planned, caplog, tmp_path):
    with caplog.at_level(logging.INFO, "fevet"):
        model, _ = planned(lasting(4800), None)
    assert "Training on cuda (Card): 1200 steps of 32 rows, at rate 0.002." in caplog.text
    save_model(model, tmp_path / "model.fevet")
    stored = load_model(tmp_path / "model.fevet").record["settings"]
    assert stored["device"] == "cuda (Card)"
    assert stored["schedule"] == {"steps": 1200, "rows": 32, "rate": 0.002}


def test_a_full_card_in_training_advises_the_cpu(planned):
    networks.train.side_effect = torch.OutOfMemoryError
    with pytest.raises(FevetError, match="out of memory.*device='cpu'"):
        planned(lasting(10), "cuda")


@pytest.fixture(scope="module")
def base():
    """The shipped Transformer without any training, which is enough to search with."""
    recipe = replace(PRESETS["default"], decoder=False)
    untrained = Training(budget=0)
    return networks.fit_networks([CORPUS], recipe, training=untrained, runtime=Runtime("cpu"))


@pytest.fixture
def network(base):
    return applied(base, CORPUS, Settings.of(device="cpu")).network


def test_prediction_names_its_card_and_explains_a_full_one(base, cards, monkeypatch, caplog):
    monkeypatch.setattr(network_predictor, "Proposer", Mock(side_effect=torch.OutOfMemoryError))
    with caplog.at_level(logging.INFO, "fevet"), pytest.raises(FevetError, match="out of memory"):
        applied(base, CORPUS, Settings.of(device="cuda:1")).predict(QUERIES)
    assert "Predicting on cuda:1 (Card)." in caplog.text


def test_a_batch_that_fills_the_card_is_halved(network, monkeypatch):
    expected, encode = network.propose(QUERIES), Proposer.encode

    def encode_if_there_is_room(self, witnesses):
        if len(witnesses) > room:
            raise torch.OutOfMemoryError
        return encode(self, witnesses)

    monkeypatch.setattr(Proposer, "encode", encode_if_there_is_room)
    room = 6
    assert [p.word for p in network.propose(QUERIES)] == [p.word for p in expected]
    room = 0
    with pytest.raises(FevetError, match="out of memory.*device='cpu'"):
        network.propose(QUERIES)


def test_a_search_that_checks_as_seldom_as_a_gpus_still_stops_early(network, monkeypatch):
    beams = decoding.beams

    def search():
        """The words found, and the steps that it took."""
        steps = []

        def counting(*arguments):
            sounds, scores, features = beams(*arguments)
            steps.append(scores.shape[-1])
            return sounds, scores, features

        monkeypatch.setattr(decoding, "beams", counting)
        return [proposal.words for proposal in network.propose(QUERIES)], sum(steps)

    words, fewest_steps = search()
    monkeypatch.setattr(decoding, "CPU_CHECK_INTERVAL", decoding.GPU_CHECK_INTERVAL)
    same_words, steps = search()
    assert same_words == words and fewest_steps <= steps < fewest_steps + 4


@pytest.mark.parametrize("device", GPUS)
def test_a_gpu_trains_and_predicts_as_the_cpu_does(device):
    model = fitted([family()], Settings.of(device=device))
    there, here = (
        applied(model, CORPUS, Settings.of(device=d)).predict(QUERIES) for d in (device, "cpu")
    )
    assert [p.segments for p in there] == [p.segments for p in here]
    assert [p.segments for p in there] == [s.witnesses["North"].sounds for s in CORPUS.sets]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA")
def test_a_cuda_step_does_not_wait_for_the_device():
    trainer = training.Trainer(new_network(TINY, VOCABULARY, 0), Schedule(), CUDA)
    batches = Sampler([CORPUS], VOCABULARY, Schedule()).batches(np.random.default_rng(0), CUDA)
    trainer.step(next(batches))
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = trainer.step(next(batches))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()
