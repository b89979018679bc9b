"""The scripts behind the shipped weights still fit the code."""

import torch
from helpers import ROOT, family

from fevet.models.predictors.decoder import shipped_weights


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
