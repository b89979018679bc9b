"""The scripts behind the shipped weights still fit the code."""

import torch
from helpers import ROOT, family

from fevet.models.predictors.decoder import shipped_weights
from fevet.models.reconstruction.weighing import shipped_weighing


def test_the_decoder_can_be_trained_again(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "base")
    from decoder import first_weights, surprise, train

    from examples import examples

    torch.manual_seed(0)
    steps = examples([(family(40), ["Proto"])], 1500, seed=0)
    weights = first_weights(steps[0][0])
    before = surprise(weights, steps)
    train(weights, steps, epochs=4, seed=0)
    assert surprise(weights, steps) < before
    shipped = {name: x.shape for name, x in shipped_weights().items()}
    assert {name: tuple(x.shape) for name, x in weights.items()} == shipped


def test_the_weights_of_reconstruction_can_be_trained_again(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "base")
    import reconstruction as own

    monkeypatch.setattr("reconstruction_networks.STEPS", 100)
    real = own.Family.of(family(120), "Proto")
    made_up = [x.examples() for x in own.made_up_families([family(120)], 3, 0)]
    weights = own.train(made_up, [real.examples()])
    weights["calibration"] = shipped_weighing()["calibration"]
    assert {name: x.shape for name, x in weights.items()} == {
        name: x.shape for name, x in shipped_weighing().items()
    }
    (found,) = own.reconstructed(real, [(0, 0)], weights)
    assert sum(form.sounds == right for form, right in found) > 100
