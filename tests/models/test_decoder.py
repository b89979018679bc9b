import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import EXAMPLE, applied, cognate_set, family, fitted

from fevet import evaluate
from fevet.corpus.sets import Query
from fevet.io import read
from fevet.models.calibration import Calibration, Candidates
from fevet.models.decoder.count_table import NOBODY, CountTable, _Tally, condition
from fevet.models.decoder.decoder import Decoding
from fevet.models.decoder.inputs import Inputs
from fevet.models.decoder.network import next_sound
from fevet.models.decoder.search import follow
from fevet.models.predictors.decoder import shipped_weights
from fevet.models.validation_split import ValidationSplit
from fevet.options.settings import Settings

INSTANT = Settings.of(preset="instant")


def instant(corpus):
    return applied(fitted([corpus], INSTANT), corpus, INSTANT)


def test_witten_bell_estimates():
    tally = CountTable(condition(np.array([7, 7, 7, 9])), np.array([0, 0, 1, 2]), np.arange(4))
    seen = tally.without(np.array([NOBODY]))(condition(np.array([7, 8])), np.full(2, NOBODY))
    estimates = seen.table(seen.outcome, 2, 4).smoothed(0.25)
    assert estimates == pytest.approx(np.array([[0.5, 0.3, 0.1, 0.1], [0.25] * 4]))


def test_subtracting_a_group_equals_never_counting_it():
    keys, outcomes, groups = np.random.default_rng(0).integers(6, size=(3, 200))
    whole, asked = CountTable(condition(keys), outcomes, groups), condition(np.arange(7))
    for group in range(6):
        kept = groups != group
        without = CountTable(condition(keys[kept]), outcomes[kept], groups[kept])
        seen = (
            whole.without(np.arange(6))(asked, np.full(7, group)),
            without.without(np.array([NOBODY]))(asked, np.full(7, NOBODY)),
        )
        for a, b in zip(*(own.table(own.outcome, 7, 6) for own in seen), strict=True):
            assert np.array_equal(a, b)


def test_leaving_a_set_out_is_like_removing_it():
    corpus = read(EXAMPLE).corpus
    whole = instant(corpus)
    for cognates in corpus.informative[::15]:
        queries = [Query(cognates, language) for language in list(cognates.witnesses)[:2]]
        removed = instant(replace(corpus, sets=tuple(s for s in corpus.sets if s is not cognates)))
        found = (model.left_out.candidates(queries) for model in (whole, removed))
        for a, b in zip(*found, strict=True):
            assert a.words[a.decoder.argmax()] == b.words[b.decoder.argmax()]
            assert np.exp(a.decoder.max()) == pytest.approx(np.exp(b.decoder.max()), abs=0.03)


def test_neither_a_left_out_word_nor_its_twin_gives_itself_away():
    odd = {"South": "mulopa", "East": "mulopa", "North": "ʘiʘi"}
    sets = (*family().sets, *(cognate_set(id_, odd) for id_ in ("x", "y", "z")))
    model, query = instant(replace(family(), sets=sets)), Query(sets[-1], "North")
    assert model.left_out.propose([query])[0].word == tuple("mulopa")
    counted, left_out = (
        p.score([query], [[tuple("ʘiʘi")]])[0] for p in (model.predictor, model.left_out)
    )
    assert counted > left_out + 10


def test_search_and_scoring_agree_in_both_directions():
    target, queries = (
        instant(family(20)).correspondences.target("North"),
        [cognate_set("x", {"East": "makiho"}).witnesses],
    )
    for backwards in (False, True):
        decoding = Decoding(shipped_weights(), target, queries, np.array([NOBODY]), backwards)
        (found,) = decoding.search(8, 6.0)
        assert len(found) > 2 and np.exp(list(found.values())).sum() <= 1
        assert decoding.score([list(found)])[0] == pytest.approx(list(found.values()), abs=1e-3)


def test_numpy_and_torch_agree():
    target = instant(family(20)).correspondences.target("North")
    words = {"East": "maki", "South": "magi"}, {"East": "lo"}
    queries = [cognate_set("x", own).witnesses for own in words]
    decoding = Decoding({}, target, queries, np.array([NOBODY, 3]))
    weights = {name: torch.tensor(array) for name, array in shipped_weights().items()}
    words = [decoding.numbers(tuple(word)) for word in ("maki", "lo")]
    for step, *_ in follow(decoding.witnesses, np.arange(2), words):
        theirs = next_sound(
            weights, Inputs._make(map(torch.tensor, step.inputs)), torch, torch.relu
        )
        assert next_sound(shipped_weights(), step.inputs) == pytest.approx(theirs.numpy(), abs=1e-3)


def test_the_work_for_a_word_does_not_grow_with_the_data(monkeypatch):
    look_up, entries = _Tally.__getitem__, []

    def counting(*arguments):
        entries.append(len((found := look_up(*arguments)).times))
        return found

    monkeypatch.setattr(_Tally, "__getitem__", counting)

    def work(sets, languages):
        entries.clear()
        words = (
            {f"L{i}": s.forms[i % 4].sounds for i in range(languages)} for s in family(sets).sets
        )
        corpus = replace(family(), sets=tuple(map(cognate_set, range(sets), words)))
        corpus = replace(corpus, languages=tuple(f"L{i}" for i in range(languages)))
        target = instant(corpus).correspondences.target("L0")
        witnesses = target.best(Query(corpus.sets[0], "L0").forms)
        read = Decoding({}, target, [witnesses], np.array([NOBODY])).witnesses
        step = next(follow(read, np.array([0]), [(2,)])).step
        return sum(entries) + sum(x.size for x in (read.inputs, *step.inputs)), sum(entries)

    assert work(800, 60) == pytest.approx(work(80, 12), rel=0.25)


def test_instant_imports_no_torch(tmp_path):
    code = """
import sys
from cldfbench.__main__ import main
data, model = sys.argv[1:]
for command in (["train", data, "--output", model], ["evaluate", data], ["audit", data]):
    assert not main([f"fevet.{command[0]}", *command[1:], "--preset=instant", "--target=Tongan"])
assert not main(["fevet.predict", data, "--model", model, "--target", "Hawaiian"])
assert "torch" not in sys.modules
"""
    command = [sys.executable, "-c", code, EXAMPLE, tmp_path / "model"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "*k u n a" in done.stdout and "Expect about" in done.stderr


def candidates(decoder, network=None):
    return Candidates([("a",), ("b",)], np.log(decoder), network and np.log(network))


def test_probabilities_follow_the_accuracy_on_the_users_words():
    tried, answers = [candidates([0.5, 0.1])] * 200, [("a",)] * 170 + [("b",)] * 30
    calibration = Calibration().calibrated(tried, answers)
    assert (calibration.tried, calibration.right) == (200, 170)
    assert calibration.proposal(tried[0]).probabilities[0] == pytest.approx(0.81, abs=0.03)
    assert (
        Calibration().calibrated(tried[:2], answers[:2]).proposal(tried[0]).probabilities[0] < 0.55
    )


@pytest.mark.parametrize(("answer", "low", "high"), [("a", 0, 0.1), ("b", 0.9, 1)])
def test_the_part_that_is_right_gets_the_weight(answer, low, high):
    tried = [candidates([0.8, 0.1], [0.1, 0.8])] * 200
    assert low <= Calibration(weight=0.3).weighed(tried, [(answer,)] * 200).weight <= high


@pytest.mark.parametrize(
    ("weight", "chances"),
    [(0, [0.8, 0.1]), (0.5, [0.45, 0.45]), (1, [0.1, 0.8])],
)
def test_parts_that_disagree_lose_no_probability(weight, chances):
    proposal = Calibration(weight=weight).proposal(candidates([0.8, 0.1], [0.05, 0.4]))
    assert proposal.probabilities == pytest.approx(chances)


def test_a_trial_keeps_its_words_from_training():
    assert ValidationSplit.of(family(80), ()) is None
    trial = ValidationSplit.of(family(1500), ("Proto",))
    seen = {
        form.sounds for s in trial.training.sets for form in s.forms if form.language == "Proto"
    }
    assert len(trial.items) >= 100 and not seen & {word for _, word in trial.items}
    assert len(seen) >= 1300


def test_instant_evaluates_every_word_unless_a_split_is_asked_for():
    whole = evaluate(EXAMPLE, "Tongan", preset="instant")
    tongan = sum("Tongan" in s.witnesses for s in read(EXAMPLE).corpus.informative)
    assert len(whole.outcomes) == tongan
    assert 0.6 < whole.scores.Exact < 1
    assert len(evaluate(EXAMPLE, "Tongan", preset="instant", test_size=0.2).outcomes) < tongan / 4
