import json

import pytest
from helpers import FAST, LANGUAGES, family, family_table, write

from fevet.models import networks
from fevet.options.settings import Settings
from fevet.tasks.benchmark.experiment import Experiment
from fevet.tasks.benchmark.scores import benchmark_tables, released_outcomes

#: A sound that only the answers have.
SECRET = "ʘ"


@pytest.fixture
def folder(tmp_path):
    """A benchmark in the public layout. Each file that holds an answer has SECRET in it."""
    reflex, header = tmp_path / "data" / "reflex-prediction", "COGID|" + "|".join(LANGUAGES)
    family_table(reflex / "data" / "dev" / "cognates.tsv", 12)
    surprise = reflex / "data-surprise" / "one"
    family_table(surprise / "training-0.10.tsv", 12)
    write(surprise / "test-0.10.tsv", f"{header}\n90-1|?|t {SECRET}|t a|\n90-2|m {SECRET}|?|t a|")
    write(surprise / "solutions-0.10.tsv", f"{header}\n90-1|m {SECRET}|||\n90-2||t {SECRET}||")
    write(surprise / "cognates.tsv", f"{header}\n90|m {SECRET}|t {SECRET}|t a|\n91||t a|t a|")
    proto = tmp_path / "data" / "proto-reconstruction" / "data-0.8"
    for fold in (1, 2):
        sets = family(16).sets[:: 1 if fold == 1 else -1]
        forms = [(s.id, form) for s in sets[:8] for form in s.forms]
        rows = (
            f"{n}|{f.language}|{id_}|{' '.join(f.sounds)}|{id_}"
            for n, (id_, f) in enumerate(forms, 1)
        )
        write(
            proto / "testlists" / "Fam" / f"test-{fold}.tsv",
            "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *rows]),
        )
        items = [
            [int(s.id), [SECRET], [f.sounds for f in s.forms[1:]], LANGUAGES[1:]] for s in sets[8:]
        ]
        write(proto / "testitems" / "Fam" / f"test-{fold}.json", json.dumps(items))
    return tmp_path / "data"


@pytest.fixture
def seen(monkeypatch):
    """The corpora of each training. They are also all that is counted, or put in a vocabulary."""
    calls, sampler = [], networks.Sampler

    def spy(corpora, *arguments):
        calls.append(corpora)
        return sampler(corpora, *arguments)

    monkeypatch.setattr(networks, "Sampler", spy)
    return calls


PAPER = "--preset paper --pretraining-budget 0.0002 --budget 0.01"


@pytest.mark.parametrize(
    "options",
    [
        f"--task reflex --proportion 0.1 {PAPER}",
        f"--task reflex --proportion 0.1 {PAPER} --no-fine-tuning --ipa-only",
        "--task reflex --proportion 0.1 --budget 0.05",
        "--task proto --proportion 0.8 --folds 1 --budget 0.05",
        f"--task proto --proportion 0.8 --folds 2 {PAPER} --pretraining none --impute both",
        f"--task proto --folds 2 {PAPER} --pretraining none --zero-shot",
    ],
)
def test_no_answer_reaches_training(fevet, folder, tmp_path, seen, options):
    result = fevet("benchmark", folder, "--output", tmp_path / "out", *options.split())
    assert result.status == 0
    assert "this run" in result.out and "Wientzek 2025" in result.out
    assert seen and SECRET not in repr(seen)
    if "zero-shot" in options:
        assert "language='Proto'" not in repr(seen)
    assert all(
        SECRET not in line.split("\t")[3]
        for path in (tmp_path / "out").glob("*/0.*/*.tsv")
        for line in path.read_text("utf-8").splitlines()
    )


def test_proto_pretraining_has_reflex_data_but_no_proto_language(fevet, folder, tmp_path, seen):
    options = f"--task proto --proportion 0.8 --folds 1 {PAPER}"
    assert not fevet("benchmark", folder, "--output", tmp_path / "out", *options.split()).status
    assert [corpus.name for corpus in seen[0]] == ["dev", "one", "Fam"]
    assert "language='Proto'" not in repr(seen[0])
    assert len(seen[0][-1].sets) == 16


def test_shards_resuming_and_parallel_jobs_give_the_same_result(fevet, folder, tmp_path, seen):
    def run(output, *options):
        task = ["--task", "proto", "--proportion", "0.8", "--folds", "1", "2"]
        return fevet("benchmark", folder, "--output", tmp_path / output, *task, *FAST, *options)

    assert run("a", "--shard", "2/2").out == ""
    assert [path.name for path in (tmp_path / "a").glob("*/0.8/*")] == ["Fam-2.tsv"]
    resumed = run("a").out
    assert len(seen) == 2
    assert run("b", "--jobs", 2).out == resumed != ""


def test_the_released_predictions_get_their_known_scores(data, tmp_path):
    units = Experiment(data / "benchmark", tmp_path, "reflex", Settings()).units()
    results = {u: released_outcomes(data / "published" / "predictions", "reflex", u) for u in units}
    rows = benchmark_tables(results, "reflex")[1].cells()
    assert [row[2:5] for row in rows if "99 languages" in row[1]] == [
        ["0.7786", "0.2075", "0.8038"],
        ["0.9398", "0.2365", "0.7263"],
        ["1.1126", "0.2819", "0.6737"],
    ]
