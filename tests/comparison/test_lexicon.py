from helpers import family

from fevet.comparison.lexicon import Lexicon
from fevet.phonology.features import Sounds


def test_a_cover_symbol_that_the_data_lacks_is_aligned_as_its_letter():
    lexicon = Lexicon(family().sets, Sounds())
    stand_ins = [lexicon.sounds[lexicon.number(symbol)] for symbol in ("m₁", "S", "G", "V")]
    assert stand_ins[:3] == ["m", "s", "g"] and lexicon.kinds[stand_ins[3]] == "V"
