"""Files of format version 2 keep opening. Never rewrite the fixtures."""

import json

import pytest
from helpers import CASES, FIXTURES, rows_of, words_of
from safetensors import safe_open
from safetensors.numpy import load_file

import fevet as package
from fevet.io import read
from fevet.models.calibration import Calibration
from fevet.models.storage import load_model
from fevet.phonology.notation import to_word

V2 = FIXTURES / "v2"
PREDICTED = rows_of(V2 / "predictions.tsv", "\t")


def test_a_model_keeps_its_content_and_predicts(fevet, tmp_path):
    with safe_open(V2 / "model.fevet", "np") as file:
        stored = json.loads(file.metadata()["fevet"])
    model = load_model(V2 / "model.fevet")
    assert model.record == stored["record"]
    assert model.calibration == {
        "v2": Calibration(("Proto", "North", "South", "East"), 0.25, 1.125, 0.125, 45, 38)
    }
    assert {f"network0/{k}": v.tolist() for k, v in model.networks[0].items()} == {
        k: v.tolist() for k, v in load_file(V2 / "model.fevet").items() if "/" in k
    }
    assert words_of(model.corpora[0]) == words_of(read(V2 / "cldf").corpus)
    table = tmp_path / "now.tsv"
    assert not fevet("predict", V2 / "cldf", "--model", V2 / "model.fevet", "--table", table).status
    assert [r["Segments"] for r in rows_of(table, "\t")] == [r["Segments"] for r in PREDICTED]


@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv", "table.tsv", "table.xlsx"])
def test_datasets_open_whole(name):
    source = read(V2 / name)
    assert [(key[0], key[2], word) for key, word in source.stored] == [
        (row["Cognateset_ID"], row["Language_ID"], to_word(row["Segments"].split()))
        for row in PREDICTED
    ]
    assert len(source.stored) == 3
    assert words_of(source.corpus) == words_of(read(FIXTURES / "v1" / "table.tsv").corpus)


def test_text_ids_and_automatic_sets_come_back():
    source = read(V2 / "text-ids.tsv")
    assert words_of(source.corpus) == words_of(read(CASES / "text-ids-for-edictor.tsv").corpus)
    assert [key for key, _ in source.stored] == [
        ("above-1", "c1", "Doda"),
        ("above-2", "c2", "Belo"),
    ]
    source = read(V2 / "automatic.tsv")
    assert source.automatic == "automatic (SCA, threshold 0.45)"
    assert words_of(source.corpus)["1"] == [
        "Aru: n u l u",
        "Aru: n o l o",
        "Belo: n u l u",
        "Cimi: n u r u",
    ]
    assert (len(source.entries), {key[2] for key, _ in source.stored}) == (50, {"Proto"})


@pytest.mark.parametrize("name", ["sheet.tsv", "open-sheet.xlsx"])
def test_a_sheet_is_scored_and_accepted(fevet, tmp_path, name):
    result = fevet("evaluate", "--sheet", V2 / name, "--format", "tsv")
    assert "were sealed" in result.err and "\n1\t1\t1\t0" in result.out
    accepted = package.accept(V2 / "cldf", V2 / name, output=tmp_path / "out")
    outcomes = {decision.cognateset_id: decision.outcome for decision in accepted}
    assert outcomes == {"4": "added", "8": "unjudged", "12": "no such word"}


def test_a_ticked_match_is_accepted(tmp_path):
    package.accept(V2 / "cldf", V2 / "matches.tsv", output=tmp_path / "out")
    assert "North: m a t u" in words_of(read(tmp_path / "out").corpus)["4"]


@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv", "table.tsv"])
def test_accepted_words_and_absences_come_back(name):
    path = V2 / "accepted" / name
    assert "North: m a t u" in words_of(read(path).corpus)["4"]
    reconstructor = package.Reconstructor(path, preset="instant")
    reconstructor.fit()
    predictions = reconstructor.predict_gaps()
    assert [(p.cognateset_id, p.language) for p in predictions] == [("8", "South")]
