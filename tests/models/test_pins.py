"""What a redesign must not change: the decoder's numbers, and accuracy on real data.

After a change on purpose, run these with FEVET_REPIN=1, and read the difference in `fixtures/pins`.
"""

import numpy as np
import pytest
from helpers import EXAMPLE, applied, fitted, pinned

import fevet as package
from fevet.corpus.sets import Query
from fevet.io import read
from fevet.models.decoder.decoder import Decoding
from fevet.models.decoder.search import follow
from fevet.options.settings import Settings


@pytest.fixture(scope="module")
def model():
    corpus, settings = read(EXAMPLE).corpus, Settings.of(preset="instant")
    return applied(fitted([corpus], settings), corpus, settings)


def queries(model):
    return [Query(s, "Tongan") for s in model.training.informative[::10] if "Tongan" in s.witnesses]


@pytest.mark.parametrize("backwards", [False, True])
def test_the_decoders_inputs(model, backwards):
    """The shipped weights fit these. Each line has the mean of every input of one kind."""
    target, asked = model.correspondences.target("Tongan"), queries(model)
    groups = np.array([model.correspondences.group(query) for query in asked])
    decoding = Decoding({}, target, [target.best(q.forms) for q in asked], groups, backwards)
    words = [decoding.numbers(query.cognates.witnesses["Tongan"].sounds) for query in asked]
    steps = [x.step.inputs for x in follow(decoding.witnesses, np.arange(len(words)), words)]
    lines = []
    for name in ("by_both", "by_witness", "by_option", "by_hypothesis", "by_neighbour"):
        arrays = [getattr(step, name) for step in steps]
        means = np.concatenate([x.reshape(-1, x.shape[-1]) for x in arrays]).mean(0, dtype=float)
        lines.append(" ".join([name, *(f"{mean:.3f}" for mean in means)]))
    pinned(f"decoder-inputs-{'backwards' if backwards else 'forwards'}", "\n".join(lines), 0.003)


def test_the_decoders_words(model):
    predictions = model.predict(queries(model), model.left_out)
    lines = (f"{p.cognateset_id} {' '.join(p.segments)} {p.probability:.3f}" for p in predictions)
    pinned("decoder-words", "\n".join(lines), 0.005)


@pytest.mark.parametrize(
    ("name", "target", "most"),
    [
        ("carvalhopurus", "ProtoPurus", 0.11),
        ("carvalhopurus", "Apurina", 0.24),
        ("birchallchapacuran", None, 0.28),
        ("hillburmish", "ProtoBurmish", 0.09),
    ],
)
def test_accuracy_on_real_data(data, name, target, most):
    assert most > package.evaluate(data / "wordlists" / name, target, preset="instant").scores.NED
