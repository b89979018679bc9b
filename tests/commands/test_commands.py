import os
import signal
import subprocess
import sys

import pytest
from helpers import (
    EXAMPLE,
    FAST,
    cldf,
    family,
    family_cldf,
    family_table,
    family_wordlist,
    is_valid,
    rows_of,
    snapshot,
    write,
)

from fevet.io import read
from fevet.models.transformer.training import Trainer


def test_help_lists_the_commands_and_imports_nothing_heavy():
    names = ("train", "predict", "evaluate", "audit", "benchmark")
    code = """
import sys
sys.modules["pylexibank"] = None  # A test dependency, whose own commands import LingPy.
from cldfbench.__main__ import main
try:
    main(["-h"])
except SystemExit:
    print({"torch", "lingpy"} & set(sys.modules))
"""
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert all(f"fevet.{name}" in out for name in names)
    assert out.endswith("set()\n")


def test_the_main_job(fevet, tmp_path):
    before = snapshot(EXAMPLE)
    result = fevet("predict", EXAMPLE, "--output", tmp_path / "out", "--preset", "quick")
    assert (result.status, result.out) == (0, "")
    assert "6 languages, 150 cognate sets" in result.err
    assert is_valid(tmp_path / "out")
    assert snapshot(EXAMPLE) == before
    predicted = {
        r["ID"]: r for r in rows_of(tmp_path / "out" / "forms.csv") if r["Prediction_Method"]
    }
    assert len(predicted) == 6 * 150 - 814
    words = {(r["Language_ID"], r["Parameter_ID"]): r["Value"] for r in predicted.values()}
    assert words["Hawaiian", "eel"] == "*kuna [predicted by fevet]"


def test_one_seed_gives_one_dataset_and_predictions_never_train(fevet, tmp_path):
    family_cldf(tmp_path / "in")
    for source, target, seed in (("in", "a", 1), ("a", "b", 1), ("in", "c", 2)):
        assert not fevet(
            "predict", tmp_path / source, "--output", tmp_path / target, "--seed", seed, *FAST
        ).status
    a, b, c = ((tmp_path / name / "forms.csv").read_bytes() for name in "abc")
    assert a == b != c


def test_a_model_serves_every_format_and_trains_nothing(fevet, tmp_path, saved, monkeypatch):
    monkeypatch.delattr(Trainer, "step")
    tables = []
    for make in (family_cldf, family_table, family_wordlist):
        table = tmp_path / f"{make.__name__}.tsv"
        assert not fevet(
            "predict", make(tmp_path / make.__name__), "--model", saved, "--table", table
        ).status
        tables.append(
            [
                (r["Cognateset_ID"], r["Language_ID"], r["Segments"], r["Probability"])
                for r in rows_of(table, "\t")
            ]
        )
    assert tables[0] == tables[1] == tables[2]
    gold = {(s.id, f.language, " ".join(f.sounds)) for s in family().sets for f in s.forms}
    assert len(tables[0]) == 10
    assert {row[:3] for row in tables[0]} <= gold


def test_question_marks_ask_for_exactly_those_cells(fevet, tmp_path, saved):
    path = write(tmp_path / "ask.tsv", "COGID|North|South|East\n1|?|m a g a|\n2||t a|t a\n3|?||")
    result = fevet("predict", path, "--model", saved, "--format", "tsv")
    assert [line.split("\t")[:4] for line in result.out.splitlines()[1:]] == [
        ["1", "North", "", "*m a k a"]
    ]
    assert "without a witness: 3" in result.err
    fevet("predict", path, "--model", saved, "--results-only", "--output", tmp_path / "out.tsv")
    assert rows_of(tmp_path / "out.tsv", "\t") == [
        {"COGID": "1", "North": "m a k a", "South": "", "East": ""}
    ]


def test_targets_thresholds_and_hidden_witnesses(fevet, tmp_path, saved):
    path = family_table(tmp_path / "t.tsv")
    for name in ("North", "South"):
        assert not fevet("predict", path, "--model", saved, "--target", name, "--in-place").status
    assert [key[2] for key, _ in read(path).stored].count("North") == 3
    assert {key[2] for key, _ in read(path).stored} == {"North", "South"}
    out = fevet(
        "predict",
        path,
        "--model",
        saved,
        "--evidence",
        "--without",
        "East",
        "--format",
        "tsv",
        "--with-reconstructions",
    ).out
    assert {line.split("\t")[6] for line in out.splitlines()[1:]} == {"Proto", "North", "South"}
    assert "Left out 6" in fevet("predict", path, "--model", saved, "--min-probability", 1).err


def test_hidden_witnesses_do_not_count_towards_a_gap(fevet, tmp_path, saved):
    path = write(tmp_path / "t.tsv", "COGID|Proto|North|South|East\n1||t a|t a|t a\n2|||m a|m a")
    options = ("--model", saved, "--target", "Proto", "--without", "East", "--format", "tsv")
    assert [line[0] for line in fevet("predict", path, *options).out.splitlines()[1:]] == ["1"]


def test_training_on_several_datasets_and_fine_tuning(fevet, tmp_path):
    paths = [family_table(tmp_path / name / "cognates.tsv") for name in ("one", "two")]
    base, tuned = tmp_path / "base", tmp_path / "tuned"
    assert not fevet("train", *paths, "--output", base, "--base", "none", *FAST).status
    assert "--dataset" in fevet("predict", paths[0], "--model", base).err
    assert not fevet("predict", paths[0], "--model", base, "--dataset", "two/cognates").status
    assert not fevet("train", EXAMPLE, "--output", tuned, "--base", base, *FAST).status
    assert "Māori" not in fevet("predict", EXAMPLE, "--model", tuned, "--target", "Māori").out
    assert "none of the languages" in fevet("predict", paths[0], "--model", tuned).err
    left = sorted(path.name for path in tmp_path.iterdir())
    assert left == [".fevet-outputs", "base", "one", "tuned", "two"]


def test_a_new_ancestor_gets_a_language_row(fevet, tmp_path):
    result = fevet("predict", family_cldf(tmp_path / "in"), "--ancestor", "Ur", "--in-place", *FAST)
    assert "is a draft" in result.err
    assert is_valid(tmp_path / "in")
    assert len(read(tmp_path / "in").stored) == 40


def test_suggested_sets_teach_what_the_known_proto_forms_do_not(fevet, tmp_path):
    rows = """
        COGID|Proto|A|B
        known|t a t a|t a t a|t a t a
        same||t a t a t a|t a t a t a
        rare||ʔ a|t a
        first||k i|s i
        twin||k i k i|s i s i
    """
    path = write(tmp_path / "t.tsv", rows)
    out = fevet("predict", path, "--ancestor", "Proto", "--suggest", 9, "--format", "tsv").out
    listed = [line.split("\t") for line in out.splitlines()[1:]]
    assert [row[1] for row in listed] == ["first", "rare", "twin", "same"]
    assert [row[4] for row in listed] == ["i, k, s", "ʔ", "", ""]


def test_clts_gives_the_same_predictions(fevet, tmp_path, data):
    path = family_table(tmp_path / "t.tsv")
    assert (
        fevet("predict", path, *FAST).out
        == fevet("predict", path, "--clts", data / "clts", *FAST).out
        != ""
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict nowhere --output out", "nowhere does not exist"),
        ("predict unjudged --output out", "--cognates auto"),
        ("predict in --target Nort --output out", "Did you mean North"),
        ("predict in --without Nort --output out", "Did you mean North"),
        ("predict in --ancestor Ur/Alt --output out", "cannot be a CLDF language ID"),
        ("predict in --model junk --output out", "junk is damaged"),
        ("predict in --base junk --output out", "junk is damaged"),
        ("predict in --device cuda:42 --output out", "--device cpu"),
        ("predict in --clts junk --output out", "not a CLTS folder"),
        ("predict in --seed -1 --output out", "seed"),
        ("predict in --filter Kind=a --output out", "no column 'Kind'"),
        ("predict in --output unjudged", "did not write"),
        ("predict in --output in --force", "--in-place"),
        ("predict in --output . --force", "would replace"),
        ("predict in --output junk/out", "not a writable folder"),
        ("predict in --output out --table junk", "--force"),
        ("predict in --table in/forms.csv --force", "would replace the input"),
        ("predict in --output out --results-only", "needs a cognate table"),
        ("predict in --target Proto --sheet sheet.tsv", "no speakers"),
        ("predict in --sheet page.html", "cannot be a .html"),
        ("predict in --suggest 3", "--ancestor"),
        ("predict in --ancestor Proto --suggest 3 --output out", "only prints"),
        ("evaluate in --output unjudged --force", "did not write"),
        ("evaluate in --report in/forms.csv --force", "would replace the input"),
        ("evaluate --predictions in --gold unjudged --report in/forms.csv --force", "the input"),
        ("predict in --base junk --table junk --force", "would replace the input"),
        ("predict in --output out --table out/forms.csv --force", "already an output"),
        ("audit in --base junk --report junk --force", "would replace the input"),
        ("train in --base junk --output junk --force", "would replace the input"),
        ("audit in --preset paper", "needs the count decoder"),
        ("evaluate --sheet junk", "no elicitation sheet"),
        ("train in --output junk", "--force"),
        ("train in unjudged --output model", "--cognates auto"),
        ("evaluate", "either DATA"),
        ("evaluate in --folds 99", "--folds must lie"),
        ("evaluate in --test-size 20", "between 0 and 1"),
        ("evaluate --predictions in --gold in", "holds no predictions"),
        ("benchmark in --task reflex --output out", "CognateTransformer"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    fevet, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(Trainer, "step")
    family_cldf(tmp_path / "in")
    cldf(tmp_path / "unjudged", [("A", "c", "t a"), ("B", "c", "t a")])
    write(tmp_path / "junk", "junk")
    before = snapshot(tmp_path)
    result = fevet(*arguments.split())
    assert (result.status, result.out, result.err.count("Error: ")) == (1, "", 1)
    assert message in result.err.splitlines()[-1]
    assert snapshot(tmp_path) == before


def test_help_prints_under_a_code_page():
    command = [sys.executable, "-m", "cldfbench", "fevet.ask", "-h"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert done.returncode == 0 and b"--target" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "cldfbench", "fevet.predict", EXAMPLE, "--budget", "100"]
    with subprocess.Popen(
        [*command, "--output", tmp_path / "out"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        seen = ""
        while "Training on" not in seen and (character := process.stderr.read(1)):
            seen += character
        process.send_signal(signal.SIGINT)
        err = process.stderr.read()
    assert process.returncode == 130
    assert "Interrupted" in err and "Traceback" not in err
    assert not list(tmp_path.iterdir())
