"""The public functions, and what people pass to them."""

import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import family_cldf, family_table, family_wordlist, rows_of, snapshot

import fevet as package
from fevet import FevetError, Reconstructor
from fevet.io import read
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy

FAST = {"preset": "quick", "budget": 0}


@pytest.fixture
def loaded(saved, tmp_path):
    return Reconstructor.load(saved, data=family_cldf(tmp_path / "data", 20), target="North")


@pytest.mark.parametrize(
    ("words", "languages"),
    [
        (["kagi", "kaki"], ["South", "East"]),
        (["kagi", "k a k i", "Ø"], ["Southish", "East", "Proto"]),
        ((list("kagi"), np.array(list("ka-ki")), None), np.array(["South", "East", "Proto"])),
        ((word for word in ("kagi", "kaki")), {"South": 0, "East": 0}.keys()),
        ("kaki", "Proto"),
    ],
)
def test_words_may_be_segmented_or_not(loaded, words, languages):
    assert loaded.predict(words, languages) == ["k", "a", "tʃ", "i"]


def test_one_name_or_several(loaded, saved, tmp_path):
    assert (
        loaded.predict_gaps(without="South")
        == loaded.predict_gaps(without=["South"])
        != loaded.predict_gaps()
    )
    both = Reconstructor.load(saved, tmp_path / "data", ["North", "East"])
    assert {p.language for p in both.predict_gaps()} == {"North", "East"}
    assert both.predict_gaps() == loaded.predict_gaps(("North", "East"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.predict([1, 2], ["South", "East"]), "Each word must be"),
        (lambda r: r.predict([["t", 1]], ["South"]), "Each word must be"),
        (lambda r: r.predict(["ta"], None), "languages must be"),
        (lambda r: r.predict({"South": "ta"}, ["South"]), "alignment must be"),
        (lambda r: r.predict(["ta"], ["South"], target=["North", "East"]), "one target"),
        (lambda r: r.predict_gaps(3), "target must be"),
        (lambda r: r.predict_gaps(min_witnesses="2"), "whole number"),
        (lambda r: r.evidence(["t", "a"]), "prediction must be"),
        (lambda r: r.to_wordlist(["t a"]), "Each prediction must be"),
        (lambda r: r.save(None), "must be a path"),
        (lambda r: Reconstructor(3), "The data must be"),
        (lambda r: Reconstructor("x", seed="1"), "seed must be"),
        (lambda r: Reconstructor("x", loans="no"), "True or False"),
        (lambda r: Reconstructor("x", filters="a=b"), "filters must be"),
        (lambda r: package.evaluate("x", baselines="svn"), "Did you mean svm"),
        (lambda r: package.add_predictions("x"), "writer must be"),
    ],
)
def test_a_wrong_argument_is_named(loaded, call, message):
    with pytest.raises(FevetError, match=message) as error:
        call(loaded)
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)


def test_a_generator_of_predictions_is_written(loaded, tmp_path):
    found = loaded.predict_gaps(["North", "East"])
    loaded.write(tmp_path / "out", iter(found))
    assert len(read(tmp_path / "out").stored) == len(found) > 1
    assert len(loaded.to_wordlist(iter(found))) == len(loaded.to_wordlist([])) + len(found)


def test_fitting_a_loaded_model_says_that_it_is_dropped(saved, caplog):
    Reconstructor.load(saved, **FAST).fit()
    assert "drops the loaded one" in caplog.text


@pytest.mark.parametrize(
    "make",
    [family_cldf, family_table, lambda p, n: import_lingpy().Wordlist(str(family_wordlist(p, n)))],
)
def test_a_reconstructor_survives_pickling(saved, tmp_path, make):
    original = Reconstructor.load(saved, make(tmp_path / "data.tsv", 8))
    before = original.predict_gaps()
    copy = pickle.loads(pickle.dumps(original))
    assert copy.predict_gaps() == before and len(copy.to_wordlist()) == 32


def test_a_reconstructor_works_in_a_process_pool(loaded):
    expected = loaded.predict_word(["kagi"], ["South"])
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert (
            pool.submit(loaded.predict_word, ["kagi"], ["South"]).result().segments
            == expected.segments
        )


def test_no_method_replaces_an_input(saved, tmp_path):
    model, data = shutil.copy(saved, tmp_path / "model"), family_cldf(tmp_path / "data", 20)
    reconstructor, audit = Reconstructor.load(model, data), package.audit(data, model=model)
    evaluation, before = package.evaluate(data, model=model), snapshot(tmp_path)
    methods = [
        getattr(reconstructor, name) for name in ("save", "write", "write_table", "write_sheet")
    ]
    for method in (*methods, audit.write_table, evaluation.write, evaluation.write_report):
        for path in (model, data / "forms.csv", data):
            with pytest.raises(FevetError, match="would replace the input"):
                method(path, force=True)
    assert snapshot(tmp_path) == before


def test_sheets_reports_and_suggestions(loaded, tmp_path):
    sheet = tmp_path / "sheet.tsv"
    loaded.write_report(tmp_path / "report.html")
    assert "North" in (tmp_path / "report.html").read_text("utf-8")
    loaded.write_sheet(sheet)
    loaded.write_sheet(sheet, force=True)
    header, *rows = (line.split("\t") for line in sheet.read_text("utf-8").splitlines())
    rows[0][header.index("Answer")] = rows[0][header.index("Prediction")].lstrip("*")
    sheet.write_text("\n".join(map("\t".join, [header, *rows])), "utf-8")
    assert package.evaluate(sheet=sheet).scores.Exact == 1
    (best,) = Reconstructor(tmp_path / "data", ancestor="Proto").suggest(5)
    assert (best.cognateset_id, best.witnesses) == ("16", 3)


def test_evaluate_returns_what_the_command_prints(fevet, tmp_path):
    path, folder = family_table(tmp_path / "t.tsv", 20), tmp_path / "out"
    result = package.evaluate(path, "North", baselines="typical", output=folder, **FAST)
    options = ("--target", "North", "--baselines", "typical", "--preset", "quick", "--budget", 0)
    assert fevet("evaluate", path, *options).out == f"{result}\n"
    assert result.scores.Exact == np.mean([o.right for o in result.outcomes])
    assert (list(result.languages), list(result.baselines)) == (["North"], ["typical"])
    assert len(repr(result)) < 80 and "<table>" in result._repr_html_()

    result.write(folder, force=True)
    (folder / ".fevet-written").unlink()
    (folder / "scores.tex").write_text("My own layout")
    with pytest.raises(FevetError, match="did not write"):
        result.write(folder, force=True)


def test_audit_is_a_sequence_of_suspects(saved, tmp_path):
    path = family_table(tmp_path / "t.tsv", 8)
    path.write_text(path.read_text("utf-8").replace("\n1\t", "\n<b>\t"), "utf-8")
    result = package.audit(path, model=saved, table=tmp_path / "audit.tsv")
    assert [s.form_id for s in result] == [
        row["Form_ID"] for row in rows_of(tmp_path / "audit.tsv", "\t")
    ]
    assert result[0].suspicion >= result[-1].suspicion and len(result[:3]) == 3
    assert repr(result) == "<Audit: 30 forms of t, the most suspect first>"
    assert result._repr_html_().count("<b>") == 1 and "&lt;b&gt;" in result.render("html", None)
    assert callable(package.audit) and callable(package.evaluate)


def test_a_prediction_shows_itself_briefly_and_as_predicted(loaded):
    prediction = loaded.predict_word(["kagi", "kaki"], ["South", "<i>"])
    assert repr(prediction).startswith("<Prediction North *k a tʃ i (")
    assert "&lt;i&gt;" in prediction._repr_html_()


def test_files_inside_the_output_do_not_block_the_next_run(fevet, saved, tmp_path):
    data, out = family_cldf(tmp_path / "data", 8), tmp_path / "out"
    for _ in range(2):
        options = ("--model", saved, "--output", out, "--table", out / "t.tsv", "--force")
        assert not fevet("predict", data, *options).status


def test_a_schema_that_refuses_predictions_is_found_before_training(fevet, tmp_path, monkeypatch):
    metadata = family_cldf(tmp_path / "data", 8) / "Wordlist-metadata.json"
    used_up = "f([12]?[0-9]|30)|[jA-Z].*"
    metadata.write_text(metadata.read_text().replace("[a-zA-Z0-9_\\\\-]+", used_up))
    monkeypatch.delattr("fevet.tasks.setup.job.learn")
    assert "does not allow 'f31' in ID" in fevet("predict", tmp_path / "data", "--in-place").err


@pytest.mark.parametrize("style", ["latex", "latex_booktabs", "latex_longtable"])
def test_an_empty_latex_table_has_its_columns(style):
    assert "}{ll}\n" in Table("", "", ("Set", "Word"), []).render(style)
