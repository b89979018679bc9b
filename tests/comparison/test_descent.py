"""A daughter's word is cut into the reflexes of its ancestor's sounds."""

from dataclasses import replace

from helpers import cognate_set, proto_words

from fevet.comparison.dataset import Comparison
from fevet.corpus.sets import Corpus
from fevet.phonology.features import Sounds

STEMS = [list(word[:3]) for word in proto_words(120)]


def columns(*extra):
    """The daughter has lost the ending -um, and one word has kept the same sounds in its stem."""
    pairs = [([*stem, "u", "m"], stem) for stem in STEMS] + list(extra)
    sets = [cognate_set(i, {"Old": old, "New": new}) for i, (old, new) in enumerate(pairs)]
    corpus = replace(Corpus("", ("Old", "New"), tuple(sets)), ancestor="Old")
    comparison = Comparison.of(corpus, Sounds())
    old, new = (form.columns for form in comparison.placed(sets[-1], sets[-1].forms))
    return [old.index(column) if column in old else None for column in new]


def test_what_is_always_lost_at_the_end_matches_nothing():
    assert columns((list("tanum"), list("tam"))) == [0, 1, 2]


def test_a_reflex_of_two_sounds_stays_together():
    broken = [([*stem[:1], "e", "t", "u", "m"], [*stem[:1], "j", "e"]) for stem in STEMS[:20]]
    assert columns(*broken) == [0, None, 1]
