import pytest
from helpers import family_wordlist

from fevet import FeatureScorer, FevetError
from fevet.util.quiet import import_lingpy

lingpy = import_lingpy()


def test_usual_correspondences_beat_strangers():
    scorer = FeatureScorer()
    assert scorer
    for sound, usual, stranger in ["pfs", "shm", "rlk", "wvt", "jia", "uoi"]:
        assert scorer[sound, sound] > scorer[sound, usual] > scorer[sound, stranger]
    assert max(scorer["t", "a"], scorer["a", "⁵⁵"], scorer["+", "t"], scorer["C", "V"]) < -8
    assert scorer["C", "t"] > 0 and scorer["³¹", "⁵⁵"] > 0
    assert scorer["á/a", "e"] == scorer["a", "e"]


def test_a_gap_beats_a_consonant_under_a_vowel():
    alignment = lingpy.Multiple([list("stan"), list("tana"), list("tan")])
    alignment.prog_align(scoredict=FeatureScorer(), classes=False)
    assert alignment.alm_matrix == [list("stan-"), list("-tana"), list("-tan-")]


@pytest.mark.parametrize("keywords", [{"scale": "sca"}, {"scale": "lingpy", "vocabulary": "pt"}])
def test_a_scale_that_cannot_be_had_is_refused(keywords):
    with pytest.raises(FevetError, match="'paper'"):
        FeatureScorer(**keywords)


def test_the_papers_costs_and_normalisation():
    scorer = FeatureScorer(scale="paper")
    assert scorer
    assert scorer["p", "p"] == scorer["á/a", "a"] == scorer["+", "+"] == 1
    assert scorer["p", "b"] == scorer["b", "p"] == pytest.approx(1 - 1 / 78)
    # Both are voiceless stops, but only t has values for ant and distr.
    assert scorer["p", "t"] == pytest.approx(1 - (1 + 1 + 2 + 2) / 78)
    assert scorer["C", "V"] == scorer["+", "a"] == 0


def test_a_score_does_not_depend_on_other_sounds_unless_asked():
    scorer = FeatureScorer(scale="paper")
    assert scorer["a", "⁵⁵"] < scorer["p", "b"] == FeatureScorer(scale="paper")["p", "b"]
    papers = FeatureScorer(["p", "b", "t"])
    assert (papers["b", "t"], papers["p", "b"]) == (0, pytest.approx(1 - 1 / 7))


def test_nw_align():
    assert lingpy.nw_align(list("tamu"), list("da"), scorer=FeatureScorer())[1] == list("da--")
    assert lingpy.nw_align(list("tamu"), list("bu"), scorer=FeatureScorer())[1] == list("--bu")


def test_multiple():
    alignment = lingpy.Multiple([list("tama"), list("damo"), list("amu")])
    alignment.prog_align(scoredict=FeatureScorer(), classes=False)
    assert alignment.alm_matrix == [list("tama"), list("damo"), list("-amu")]


class Counting(FeatureScorer):
    calls = 0

    def __getitem__(self, pair):
        self.calls += 1
        return super().__getitem__(pair)


def wordlist():
    words = [
        ("A", "t a m a", 1),
        ("B", "d a m o", 1),
        ("C", "a m u", 1),
        ("D", "i ⁵⁵ s u ³¹ l i ²²", 2),
    ]
    rows = ([language, "c", word.split(), word, id_] for language, word, id_ in words)
    return dict(enumerate([["doculect", "concept", "tokens", "ipa", "cogid"], *rows]))


def test_alignments():
    alignments, scorer = lingpy.Alignments(wordlist(), ref="cogid"), Counting()
    scorer.align(alignments)
    assert list(alignments[3, "alignment"]) == list("-amu")
    assert scorer.calls


def test_lexstat():
    lexstat = lingpy.LexStat(wordlist())
    FeatureScorer().cluster(lexstat, threshold=0.3, ref="found")
    assert lexstat[1, "found"] == lexstat[2, "found"] != lexstat[4, "found"]


def test_the_documented_threshold_keeps_unrelated_words_of_one_shape_apart():
    words = ["t a m a", "d a m o", "k u l i", "n o s i k", "g u l e"]
    rows = ([name, "c", word.split(), word] for name, word in zip("ABCDE", words, strict=True))
    lexstat = lingpy.LexStat(dict(enumerate([["doculect", "concept", "tokens", "ipa"], *rows])))
    FeatureScorer().cluster(lexstat, threshold=0.3, ref="found")
    found = [lexstat[i, "found"] for i in range(1, 6)]
    assert [found.index(number) for number in found] == [0, 0, 2, 3, 2]


def test_alignments_from_a_file(tmp_path):
    alignments = lingpy.Alignments(
        str(family_wordlist(tmp_path / "w.tsv")), ref="cogid", transcription="form"
    )
    FeatureScorer().align(alignments)
    assert all(
        list(alignments[i, "alignment"]) == list(alignments[i, "tokens"]) for i in alignments
    )
