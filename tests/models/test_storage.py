import json

import pytest
import torch
from helpers import applied, cognate_set, family, fitted, proto_words, reflexes
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from fevet import FevetError
from fevet.corpus.sets import Query
from fevet.models.storage import SHIPPED_BASE, load_model, save_model
from fevet.options.settings import Settings

QUERIES = [
    Query(cognate_set(1, reflexes(w)).without(["East"]), "Proto") for w in proto_words(8, seed=1)
]


@pytest.mark.parametrize(
    "settings",
    [
        Settings.of(preset="quick", budget=0.1, ancestor="Proto", impute="both"),
        Settings.of(preset="instant", ancestor="Proto"),
        Settings.of(preset="default", budget=0.02),
        Settings.of(preset="paper", budget=0.0005, ancestor="Proto", novel_sounds=True),
        Settings.of(preset="quick", budget=0.1, ipa_only=True),
    ],
)
def test_saving_and_loading_changes_no_prediction(tmp_path, settings):
    model = fitted([family(20)], settings)
    save_model(model, tmp_path / "model")
    before, after = (
        applied(m, family(20), settings).predict(QUERIES)
        for m in (model, load_model(tmp_path / "model"))
    )
    assert before == after


def test_the_networks_of_an_ensemble_are_all_kept_and_heard(tmp_path):
    settings = [Settings.of(preset="paper", budget=0.0005, seed=seed) for seed in (1, 2)]
    model, other = (fitted([family(20)], own) for own in settings)
    alone = applied(model, family(20), settings[0]).predict(QUERIES)
    model.networks += other.networks
    save_model(model, tmp_path / "model")
    both = load_model(tmp_path / "model")
    assert len(both.networks) == 2
    assert applied(both, family(20), settings[0]).predict(QUERIES) != alone


def rewritten(path, **changes):
    with safe_open(path, "pt") as file:
        content = json.loads(file.metadata()["fevet"])
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    save_file(tensors, path, {"fevet": json.dumps(content | changes)})


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-5000] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (flip_a_bit, "checksum"),
        (lambda path: torch.save({"a": 1}, path), "not a fevet model"),
        (lambda path: save_file({"a": torch.ones(1)}, path), "other program"),
        (lambda path: rewritten(path, format_version=3), "Upgrade"),
        (lambda path: rewritten(path, beam=1), "checksum"),
        (lambda path: path.unlink(), "no model file"),
    ],
)
def test_a_bad_model_file_is_refused_by_name(tmp_path, model, damage, message):
    save_model(model, tmp_path / "mine.fevet")
    damage(tmp_path / "mine.fevet")
    with pytest.raises(FevetError, match=message) as error:
        load_model(tmp_path / "mine.fevet")
    assert "mine.fevet" in str(error.value)


def test_the_shipped_base_is_small_and_holds_no_data():
    base = load_model(SHIPPED_BASE)
    assert SHIPPED_BASE.stat().st_size <= 10_000_000
    assert (base.corpora, base.vocabulary.languages[1:]) == ([], ())
    assert base.networks[0]["role.weight"][1].any()
