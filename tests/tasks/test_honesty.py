"""No score is flattered by words that the model has already seen."""

import random
from dataclasses import replace

import pytest
from helpers import EXAMPLE, FAST, cognate_set, family, family_table, proto_words, reflexes, write

from fevet import evaluate
from fevet.corpus.near_duplicates import near_duplicate_groups
from fevet.corpus.sets import Corpus
from fevet.corpus.splits import folds, hold_out
from fevet.io import read
from fevet.models.seen import Fingerprints, fair_start, warn_if_base_has_seen
from fevet.models.storage import load_model, save_model
from fevet.options.settings import Settings, Start, Training
from fevet.tasks.benchmark.experiment import Experiment


def noise(count=30):
    rng = random.Random(0)
    words = rng.sample(proto_words(400), 3 * count)
    return [dict(zip("ABC", words[i::count], strict=True)) for i in range(count)]


def test_twins_may_lack_or_change_a_word_but_one_homophone_makes_none():
    first, second = noise(2)
    sets = [
        first,
        second,
        first | {"C": "mu"},
        {x: first[x] for x in "AB"},
        second | {"A": "a", "B": "o"},
    ]
    assert near_duplicate_groups([cognate_set(i, words) for i, words in enumerate(sets)]) == [
        0,
        1,
        0,
        0,
        4,
    ]


@pytest.mark.parametrize("targets", [(), ("C",)])
def test_twins_stay_on_one_side_of_every_split(targets):
    sets = [cognate_set(i, words) for i, words in enumerate(noise() * 2)]
    corpus = Corpus("x", tuple("ABC"), (*sets[:45], *(s.without("C") for s in sets[45:])))
    for split in (hold_out(corpus, 0.2, 0, targets), *folds(corpus, 3, 1, targets)):
        held_out, training = (
            {int(s.id) % 30 for s in part} for part in (split.held_out, split.training.sets)
        )
        assert held_out and training and not held_out & training


def test_repeated_noise_scores_nothing_and_the_run_says_why(fevet, tmp_path):
    rows = ("|".join([str(i), *map(" ".join, s.values())]) for i, s in enumerate(noise() * 2, 1))
    result = fevet("evaluate", write(tmp_path / "t", "\n".join(["COGID|A|B|C", *rows])), *FAST)
    assert "60 sets have the same words as another" in result.err
    mean = next(line for line in result.out.splitlines() if line.startswith("| mean"))
    assert mean.split("|")[5].strip() == "0.0000"  # The share of the words that are exact.


def test_a_base_is_known_by_its_words_under_any_names():
    prints = Fingerprints.of([family()])
    renamed = [
        cognate_set(i, {"X": reflexes(w)["North"], "Y": "mu"})
        for i, w in enumerate(proto_words(20))
    ]
    fresh = [cognate_set(i, reflexes(w)) for i, w in enumerate(proto_words(120)[80:])]
    assert prints.seen(Corpus("other", ("X", "Y"), tuple(renamed))) == {"X": "family"}
    assert not prints.seen(replace(family(), sets=tuple(fresh)))


def test_a_base_that_has_seen_the_data_gives_a_warning(fevet, saved, tmp_path, caplog):
    example = read(EXAMPLE).corpus
    warn_if_base_has_seen(Training(), family())
    warn_if_base_has_seen(Training(base=Start.SCRATCH), example)
    assert "has seen" not in caplog.text
    for training in (Training(), Training(base=saved)):  # The second grew from the first.
        caplog.clear()
        warn_if_base_has_seen(training, example)
        assert "shipped base model has seen" in caplog.text and "walworth" in caplog.text
    result = fevet("evaluate", family_table(tmp_path / "t"), "--base", saved, "--budget", 0)
    assert f"{saved} has seen this data" in result.err


def test_two_bases_of_one_name_keep_their_benchmark_results_apart(saved, tmp_path):
    other = tmp_path / saved.name
    save_model(replace(load_model(saved), beam=3), other)
    first, second = (
        Experiment(tmp_path, tmp_path, "reflex", Settings.of(base=base)).results
        for base in (saved, other)
    )
    assert first != second


def test_options_that_a_trained_model_ignores_are_named(fevet, saved, tmp_path):
    arguments = ("predict", family_table(tmp_path / "t", 8), "--model", saved)
    assert "ignored" not in fevet(*arguments).err
    result = fevet(*arguments, "--preset", "default", "--seed", 0, "--budget", 2)
    assert "ignored: --budget, --preset, --seed" in result.err


def test_an_evaluation_does_without_a_base_that_knows_the_words():
    assert fair_start(Training(), read(EXAMPLE).corpus).base is Start.SCRATCH
    assert fair_start(Training(), family()).base is Start.USUAL


@pytest.mark.parametrize("preset", [("--preset", "instant"), FAST])
def test_a_model_does_not_score_on_what_it_has_learned(fevet, tmp_path, preset):
    rows = ("|".join([str(i), *map(" ".join, s.values())]) for i, s in enumerate(noise(), 1))
    data = write(tmp_path / "t", "\n".join(["COGID|A|B|C", *rows]))
    fevet("train", data, *preset, "--output", tmp_path / "m")
    assert evaluate(data, model=tmp_path / "m").scores.Exact == 0
    first = noise()[0]
    asked = fevet("ask", data, *(f"{id_}={''.join(first[id_])}" for id_ in "AB"), "--format", "tsv")
    assert asked.out.splitlines()[1].split("\t")[1] != "*" + " ".join(first["C"])
