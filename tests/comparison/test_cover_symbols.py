import pytest
from helpers import CASES, cognate_set

import fevet
from fevet.comparison.cover_symbols import with_cover_symbols
from fevet.corpus.sets import Corpus
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds


@pytest.mark.parametrize(
    ("proto", "reflex", "kinds"),
    [
        ("p a A t i B", "p a ⁵⁵ t i ²¹", "CVTCVT"),
        ("p Y t a", "p i t a", "CVCV"),
        ("p a A a", "p a h a", "CVCV"),
        ("p a R a", "p a r a n i", "CVCV"),
        ("p a R", "p a", "CVC"),
    ],
)
def test_a_cover_symbol_is_of_the_kind_of_its_reflexes(proto, reflex, kinds):
    words = {"P": tuple(proto.split()), "Daughter": tuple(reflex.split())}
    corpus = Corpus("made up", (*words,), (cognate_set("1", words),), ancestor="P")
    inventory = Inventory([], with_cover_symbols(corpus, Sounds()))
    assert "".join(map(inventory.kind, words["P"])) == kinds


def test_a_decided_tone_category_changes_into_its_tone():
    data, decisions = (CASES / "truth" / name for name in ("tones.tsv", "tones-decisions.tsv"))
    printed = str(fevet.sound_laws(data, "A", ancestor="P", decisions=decisions))
    assert "*A > ⁵⁵" in printed
    assert "*B > ²¹" in printed
    assert "∅" not in printed
