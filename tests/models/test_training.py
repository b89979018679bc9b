from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from helpers import cognate_set, family
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from fevet.corpus.sets import Query
from fevet.models.transformer import decoding, layers, training
from fevet.models.transformer.batches import EncodedWord, Sampler
from fevet.models.transformer.network import new_network
from fevet.models.transformer.vocabulary import END, Vocabulary
from fevet.models.transformer.workers import workers
from fevet.options.presets import PAPER_PROTO, PRESETS, Architecture, Schedule
from fevet.phonology.features import Sounds
from fevet.util.workers import Workers, cores

CPU, META = torch.device("cpu"), torch.device("meta")
CORPUS = family(20)
VOCABULARY = Vocabulary.of([CORPUS], (), Sounds())
TINY = Architecture(16, 2, 1, 1)


def trained(seed=0, checkpoint=None, targets=()):
    network = new_network(TINY, VOCABULARY, seed)
    sampler = Sampler([CORPUS], VOCABULARY, Schedule(step_range=(9, 9), rows=2), targets)
    training.train(network, sampler, seed, CPU, checkpoint)
    return torch.cat([parameter.flatten() for parameter in network.parameters()])


def test_one_seed_gives_one_result_and_leaves_the_callers_randomness_alone():
    state = torch.get_rng_state()
    assert torch.equal(trained(1), trained(1))
    assert not torch.equal(trained(1), trained(2))
    assert torch.equal(state, torch.get_rng_state())


def test_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHUNK", 3)
    whole, step, calls = trained(), training.Trainer.step, []

    def interrupted(*arguments):
        calls.append(None)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(training.Trainer, "step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        trained(checkpoint=tmp_path / "state")
    assert torch.equal(trained(checkpoint=tmp_path / "state"), whole)
    assert len(calls) == 8 + 3
    assert torch.equal(trained(1, tmp_path / "state"), trained(1))


def test_a_finished_stage_is_restored_and_not_repeated(tmp_path, monkeypatch):
    """Repeated on a GPU, it could end in other weights, which the next checkpoint would not fit."""
    finished = trained(checkpoint=tmp_path / "state")
    monkeypatch.delattr(training.Trainer, "step")
    assert torch.equal(trained(checkpoint=tmp_path / "state"), finished)


def test_a_checkpoint_does_not_resume_under_another_target(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHUNK", 3)
    trained(checkpoint=tmp_path / "state", targets=[("family", "North")])
    south = [("family", "South")]
    assert torch.equal(trained(0, tmp_path / "state", south), trained(targets=south))


def test_a_step_shared_among_cores_equals_a_whole_one(monkeypatch):
    monkeypatch.setattr(training, "training_precision", lambda device: nullcontext())
    schedule, cpu = Schedule(dropout=0, muon=False), torch.device("cpu")
    batch = next(Sampler([CORPUS], VOCABULARY, schedule).batches(np.random.default_rng(0), cpu))
    whole, shared = (
        training.Trainer(new_network(TINY, VOCABULARY, 0), schedule, cpu, team=Workers(cores))
        for cores in (1, 3)
    )
    torch.testing.assert_close(whole.step(batch), shared.step(batch))
    torch.testing.assert_close(whole.optimisers[0].state, shared.optimisers[0].state)


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


def test_workers_run_on_one_thread_each_and_restore_the_setting(three_threads):
    with workers(torch.device("cpu")) as team:
        assert (team.cores, *team.map(lambda _: torch.get_num_threads(), "ab")) == (3, 1, 1)
    assert torch.get_num_threads() == 3


def test_several_cores_give_one_result(predictor, three_threads):
    assert torch.equal(trained(1), trained(1))
    odd = (cognate_set(i, {"East": ("t", "a", sound)}) for i, sound in enumerate("ʘǀǃǂǁ"))
    queries = [Query(s, target) for s in (*CORPUS.sets, *odd) for target in ("North", "South")]
    shared = predictor.predict(queries)
    torch.set_num_threads(1)
    assert predictor.predict(queries) == shared


def test_a_step_compiles_into_one_graph(monkeypatch):
    whole = partial(torch.compile, backend="eager", fullgraph=True)
    monkeypatch.setattr(torch, "compile", lambda function, **options: whole(function))
    schedule, cpu = Schedule(dropout=0), torch.device("cpu")
    batch = next(Sampler([CORPUS], VOCABULARY, schedule).batches(np.random.default_rng(0), cpu))
    plain, compiled = (
        training.Trainer(new_network(TINY, VOCABULARY, 0), schedule, cpu, compile).step(batch)
        for compile in (False, True)
    )
    torch.testing.assert_close(plain, compiled)


class OneDevice(TorchDispatchMode):
    """Fails where an operation mixes devices. Reading a meta tensor's value fails by itself."""

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        tensors = [x for x in tree_leaves((arguments, keywords)) if torch.is_tensor(x) and x.ndim]
        assert len({x.device for x in tensors}) <= 1, f"{function} mixes devices"
        return function(*arguments, **(keywords or {}))


def test_the_device_check_can_fail():
    with pytest.raises(AssertionError), OneDevice():
        torch.zeros(3, device=META)[torch.tensor([0])]
    with pytest.raises(RuntimeError), OneDevice():
        torch.zeros(1, device=META).item()


@pytest.mark.parametrize("preset", [PRESETS["default"], PAPER_PROTO])
def test_a_step_stays_on_its_device_and_never_reads_a_value(preset):
    shape, schedule = replace(preset.architecture, width=16), preset.fine_tuning
    trainer = training.Trainer(new_network(shape, VOCABULARY, 0), schedule, META)
    sampler = Sampler([CORPUS], VOCABULARY, schedule, [("family", "Proto")])
    with OneDevice():
        batches = sampler.batches(np.random.default_rng(0), META)
        assert [trainer.step(next(batches)).device for _ in range(2)] == [META, META]


def test_decoding_makes_no_tensor_on_the_default_device():
    network, word = new_network(TINY, VOCABULARY, 0), EncodedWord(1, (4, 5, END))
    rows = decoding.rows_of([[word], [word, word]], VOCABULARY.values, network)
    with torch.device("meta"), OneDevice():
        queries = decoding.encode([network], rows)
        assert all(decoding.search(queries, 2, beam=3))
        assert len(decoding.score(queries, rows)) == 3


def test_the_search_loop_reads_no_value_between_its_checks():
    network, word = new_network(TINY, VOCABULARY, 0).to(META), EncodedWord(1, (4, 5, END))
    rows = decoding.rows_of([[word], [word, word]], VOCABULARY.values, network)
    with OneDevice():
        sounds, _, _ = decoding.beams(decoding.encode([network], rows), 2, beam=3, longest=2)
    assert sounds.shape == (2, 3, 4)


def test_every_row_of_attention_sees_something(monkeypatch):
    forward, blind = layers.Attention.forward, []

    def watched(self, x, seen, bias):
        blind.append((bias.amax(-1) < 0).sum().item())
        return forward(self, x, seen, bias)

    monkeypatch.setattr(layers.Attention, "forward", watched)
    batch = next(Sampler([CORPUS], VOCABULARY, Schedule()).batches(np.random.default_rng(0), CPU))
    new_network(TINY, VOCABULARY, 0)(batch.source, batch.target)
    assert (batch.target.word < 0).any() and blind == [0, 0, 0]


def test_no_more_cores_are_used_than_the_user_allows(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(16), raising=False)
    for allowed, expected in (("3", 3), ("64", 16), ("", 16), ("2,1", 2)):
        monkeypatch.setenv("OMP_NUM_THREADS", allowed)
        assert cores() == expected
