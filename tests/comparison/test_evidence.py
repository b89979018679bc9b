from helpers import cognate_set, family

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import Claim, evidence
from fevet.corpus.sets import Form
from fevet.phonology.features import Sounds


def columns_of(east, north):
    claim = Claim(cognate_set("x", {"East": east}), Form("", "North", north), ["East"])
    return next(evidence(Comparison.of(family(), Sounds()), [claim]))


def test_evidence_is_the_true_count_in_the_training_sets():
    columns = columns_of("maki", ("m", "a", "tʃ", "i"))
    assert [column.sound for column in columns] == ["m", "a", "tʃ", "i"]
    (found,) = columns[2].witnesses
    assert (found.language, found.sound) == ("East", "k")
    left, right = (side.strip() for side in found.context.split("_"))
    assert left or right
    cases = [
        (s.id, north)
        for s in family().sets
        for east in [("#", *s.witnesses["East"].sounds, "#")]
        for i, north in enumerate(s.witnesses["North"].sounds, 1)
        if east[i] == "k" and left in ("", east[i - 1]) and right in ("", east[i + 1])
    ]
    assert (found.count, found.total) == (sum(north == "tʃ" for _, north in cases), len(cases))
    assert set(found.supporting) == {id_ for id_, north in cases if north == "tʃ"}
    assert set(found.contradicting) == {case for case in cases if case[1] != "tʃ"}


def test_evidence_shows_a_sound_that_the_word_lacks():
    columns = columns_of("mal", ("m", "a"))
    assert [(c.sound, c.witnesses[0].sound, c.witnesses[0].count > 0) for c in columns] == [
        ("m", "m", True),
        ("a", "a", True),
        ("-", "l", False),
    ]
