"""fevet replaces only what it can show to be its own, unchanged."""

import shutil

import openpyxl
import pytest
from helpers import (
    CASES,
    EXAMPLE,
    FIXTURES,
    family_cldf,
    family_table,
    family_wordlist,
    fill,
    is_valid,
    rows_of,
    run_of,
    words_of,
)

from fevet import Project
from fevet.io import read

INSTANT = ("--preset", "instant")
FIRST, SECOND = ("4", "South", "t a"), ("4", "South", "m o k u")


def predicted(make, path):
    source = read(make(path, 8))
    source.write_in_place(run_of(source, FIRST))
    return path


def predicted_again(path):
    source = read(path)
    source.write_in_place(run_of(source, SECOND))
    return [word for _, word in read(path).stored]


def change(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


def change_last_row(path, **cells):
    header, *rows = [x for x in path.read_text("utf-8").splitlines() if x[0] != "#"]
    last = dict(zip(header.split("\t"), rows[-1].split("\t"), strict=True)) | cells
    change(path, rows[-1], "\t".join(last.values()))


@pytest.mark.parametrize("make", [family_cldf, family_wordlist, family_table])
def test_an_unedited_prediction_is_replaced(tmp_path, make, caplog):
    assert predicted_again(predicted(make, tmp_path / "data")) == [("m", "o", "k", "u")]
    assert "Kept" not in caplog.text


@pytest.mark.parametrize(
    "cells",
    [
        {"TOKENS": "t o"},
        {"NOTE": "heard on 3 May"},
        {"NOTE": "no"},
        {"PREDICTION_METHOD": ""},
        {"ALIGNMENT": "t - a"},
        {"TOKENS": "t o", "FORM": "to", "VALUE": "*to [predicted by fevet]", "ALIGNMENT": "t o"},
    ],
)
def test_an_edited_row_of_a_wordlist_is_kept_and_named(tmp_path, cells, caplog):
    change_last_row(path := predicted(family_wordlist, tmp_path / "w.tsv"), **cells)
    row = rows_of(path, "\t")[-1]
    for _ in range(2):
        assert len(predicted_again(path)) == 1
        assert rows_of(path, "\t")[-1] == row
    assert f"ID {row['ID']} (South, set 4). To confirm one, empty its" in caplog.text


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("forms.csv", "ta,t a,,,*ta", "to,t o,,,*to"),
        ("forms.csv", "ta,t a,,", "ta,t a,Ask Hina,"),
        ("cognates.csv", "fevet-South-4,4,,", "fevet-South-4,4,,t - a"),
    ],
)
def test_an_edited_row_of_cldf_is_kept(tmp_path, file, old, new, caplog):
    change((path := predicted(family_cldf, tmp_path / "d")) / file, old, new)
    assert len(predicted_again(path)) == 1 and is_valid(path)
    assert new in (path / file).read_text("utf-8") and "fevet-South-4 (South" in caplog.text


def test_a_corrected_cell_is_kept(tmp_path, caplog):
    change(path := predicted(family_table, tmp_path / "t.tsv"), "? t a", "? t o")
    assert predicted_again(path) == [("t", "o")]
    assert "remove its leading ?" in caplog.text


def test_saving_again_is_no_edit(tmp_path):
    path = predicted(family_wordlist, tmp_path / "w.tsv")
    lines = [x for x in path.read_text("utf-8").splitlines() if x[0] != "#"]
    rows = [x.partition("\t")[2].replace("0.5000", "0,5") for x in reversed(lines[1:])]
    rows = [f"{n}\t{x}\t\tcode-{x.split()[0]}" for n, x in enumerate(rows, 1)]
    path.write_text("\r\n".join([f"{lines[0]}\tNEW\tGLOTTOCODE", *rows]), "utf-8-sig")
    assert predicted_again(path) == [("m", "o", "k", "u")]


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv"])
def test_older_predictions_are_known_by_their_consistency(version, name):
    source = read(FIXTURES / version / name)
    assert len(source.stored) == 3 and not source.edited


def test_older_predictions_that_were_edited(fevet, tmp_path):
    path = shutil.copy(CASES / "edited-prediction.tsv", tmp_path)
    result = fevet("predict", path, *INSTANT, "--in-place")
    rows = [(r["TOKENS"], r["NOTE"]) for r in rows_of(tmp_path / "edited-prediction.tsv", "\t")]
    assert {("w a w u", "heard from Hina"), ("z i z u", "heard on 3 May")} <= set(rows)
    assert "Kept 2 predictions" in result.err and "Wrote 7 predictions" in result.err


def test_a_word_that_starts_with_a_question_mark_is_the_users(fevet, tmp_path):
    shutil.copy(CASES / "question-mark-word.tsv", path := tmp_path / "t.tsv")
    result = fevet("predict", path, *INSTANT, "--in-place")
    assert (
        rows_of(path, "\t")[-1]["L1"] == "? a t u r i" and "'? a t u r i' in line 32" in result.err
    )
    assert rows_of(path, "\t")[0]["L0"] == "? r e s o"


def test_accepting_an_answer_keeps_the_notes_on_its_prediction(fevet, tmp_path):
    data, sheet = family_wordlist(tmp_path / "w.tsv"), tmp_path / "s.tsv"
    fevet("predict", data, *INSTANT, "--in-place", "--sheet", sheet, "--target", "East")
    change_last_row(data, NOTE="mine")
    last = rows_of(data, "\t")[-1]
    result = fevet(
        "accept", data, "--sheet", fill(sheet, {last["COGID"]: last["FORM"]}), "--in-place"
    )
    assert any(last.items() <= row.items() for row in rows_of(data, "\t"))
    assert "Kept 1 prediction" in result.err


@pytest.mark.parametrize("command", ["predict", "audit", "find", "laws"])
def test_a_table_is_what_its_name_says(fevet, tmp_path, command):
    data, how = family_wordlist(tmp_path / "in.tsv"), INSTANT * (command == "predict")
    for suffix in ("tsv", "csv", "xlsx", "tex"):
        assert not fevet(command, data, *how, "--table", tmp_path / f"t.{suffix}").status
    rows = rows_of(tmp_path / "t.tsv", "\t")
    assert rows == rows_of(tmp_path / "t.csv") and len(rows) > 1
    assert next(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values) == tuple(rows[0])
    assert r"\begin{longtable}" in (tmp_path / "t.tex").read_text("utf-8")
    for option, name in (("--table", "t.ods"), ("--table", "t.html"), ("--report", "r.xlsx")):
        assert "End the name in" in fevet(command, data, *how, option, tmp_path / name).err


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.xlsx"])
def test_cldf_becomes_a_wordlist_under_such_a_name(fevet, tmp_path, name):
    assert not fevet("predict", EXAMPLE, *INSTANT, "--output", tmp_path / name).status
    source = read(tmp_path / name)
    assert source.kind == "LingPy wordlist" and not source.edited
    assert words_of(source.corpus) == words_of(read(EXAMPLE).corpus)
    assert len(source.stored) == 6 * 150 - 814


@pytest.mark.parametrize("name", ["bodtkhobwa", "hillburmish", "carvalhopurus"])
def test_real_datasets_keep_their_sets_as_wordlists(data, tmp_path, name):
    source = read(data / "wordlists" / name)
    source.write(run_of(source), tmp_path / "w.tsv")
    before, after = (
        sorted(sorted(cognates.words) for cognates in s.corpus.informative)
        for s in (source, read(tmp_path / "w.tsv"))
    )
    assert before == after


@pytest.mark.parametrize(("form", "quoted"), [("ta", "moku"), ("mocu", "mocu")])
def test_a_confirmed_word_is_never_quoted_as_it_was_predicted(tmp_path, form, quoted):
    folder = predicted(family_cldf, tmp_path / "data")
    forms = folder / "forms.csv"
    change(forms, ",ta,t a,", f",{form},m o k u,")
    change(forms, " [predicted by fevet]", "")
    change(forms, rows_of(forms)[-1]["Prediction_Method"], "")
    (word,) = (x for s in read(folder).corpus.sets for x in s.forms if x.id.startswith("fevet"))
    project = Project.create(folder, tmp_path / "project", "New")
    assert word.spelling == project.words[word.id]["Form"] == quoted
