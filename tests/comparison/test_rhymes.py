"""Which columns of an alignment form an initial, a rhyme and a tone."""

from dataclasses import replace

import pytest

from fevet.comparison.rhymes import units
from fevet.corpus.sets import Form


def aligned(language, row):
    """A row of an alignment. A sound in brackets is set aside."""
    cells = [cell for cell in row.split() if cell != "+"]
    spoken = [cell for cell in cells if cell != "-"]
    return replace(
        Form.of(language, [cell.strip("()") for cell in row.split() if cell != "-"]),
        columns=tuple(i for i, cell in enumerate(cells) if cell != "-"),
        bracketed=tuple(i for i, cell in enumerate(spoken) if "(" in cell),
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["k l a ŋ ¹", "tʃ - ɔ̃ - ⁵⁵"], "initial kl:tʃ, rhyme aŋ:ɔ̃, tone ¹:⁵⁵"),
        (["ʔ u a i ³", "- - ɛ - -"], "initial ʔ:-, rhyme uai:ɛ, tone ³:-"),
        (["m a.ŋ", "m o"], "initial m:m, rhyme aŋ:o"),
        (["t a k a p", "t a h a -"], "initial t:t, rhyme a:a, initial k:h, rhyme ap:a"),
        (["t a k + a", "t a ʔ + o"], "initial t:t, rhyme ak:aʔ, rhyme a:o"),
        (["a k ⁴ o ¹", "a - ⁴ u ¹"], "rhyme ak:a, tone ⁴:⁴, rhyme o:u, tone ¹:¹"),
        (["a ¹ m ²", "a ¹ n ²"], "rhyme a:a, tone ¹:¹, initial m:n, tone ²:²"),
        (["p j a", "p j a", "p i a"], "initial pj:pj:pi, rhyme a:a:a"),
        (["(s) n a (t)", "- n a -", "- (l) a -"], "initial n:n, rhyme a:a:a"),
        (["n a <?>", "n a k", "n o k"], "initial n:n:n, rhyme ak:ok"),
    ],
)
def test_units(rows, expected):
    found = units([aligned(str(number), row) for number, row in enumerate(rows)])
    assert ", ".join(f"{x.part} {':'.join(x.cells.values())}" for x in found) == expected
