import numpy as np
import pytest

from fevet import FevetError
from fevet.corpus.sets import Corpus
from fevet.io.typed import typed_word
from fevet.models.spelling import spelling_of
from fevet.phonology.features import FEATURES, UNKNOWN, Sounds
from fevet.phonology.notation import morphemes, normalise, spellings, to_word
from fevet.phonology.variants import variants

SOUNDS = Sounds()


def features(sound):
    return dict(zip(FEATURES, SOUNDS[sound], strict=True))


@pytest.mark.parametrize(
    ("written", "sounds"),
    [
        ("á/a !í/i /ə", "a i ə"),
        ("t ↓ʔ/Ø a h/", "t a"),
        ("k.j o./o ç/k.j", "k.j o k.j"),
        ("a: ɡ t͡s", "aː g ts"),
        ("\u00e3 a\u0303", "a\u0303 a\u0303"),
        ("+ t a+ + _ m a _", "t a m a"),
        ("*t a", "t a"),
        ("n u ◦ l u → a← # m◦a", "n u l u a m a"),
        ("ˈt a ˌ m 'a", "t a m a"),
        ("k' k’ kʼ '", "kʼ kʼ kʼ '"),
        ("b ̥ a ː d ̥͡ʑ k ʷ", "b̥ aː d̥ʑ kʷ"),
        ("* t a", "t a"),
        ("á/a+ _/ʔ _/+ b", "a ʔ b"),
        ("C h₂ ∼ <<[>> <<.>> ?", "C h₂ ∼ <<[>> <<.>> ?"),
    ],
)
def test_notations(written, sounds):
    assert to_word(written.split()) == tuple(sounds.split())


def test_stray_boundaries_make_no_empty_morphemes():
    assert morphemes(["t", "á/+a"]) == [["t"], ["á/a"]]
    assert morphemes(["+", "t", "a+", "+", "m", "_u", "_"]) == [["t", "a"], ["m"], ["u"]]


def test_spelling_keeps_a_slash_only_where_the_language_always_writes_it():
    found = spellings([("A", ["ṅ/ŋ", "á/a", "a", "ɡ", "!í/i"]), ("B", ["g", "a:"])])
    assert found == {"A": {"ŋ": "ṅ/ŋ", "a": "a", "g": "ɡ", "i": "i"}, "B": {"g": "g", "aː": "a:"}}


def test_features():
    assert len(FEATURES) == 39
    assert [features("b")[name] for name in ("voi", "lab", "syl", "hitone")] == [1, 1, -1, 0]
    assert {name for name in FEATURES if features("p")[name] != features("b")[name]} == {"voi"}


@pytest.mark.parametrize(
    ("sound", "plain", "feature"), [("ȶʰ", "ȶ", "sg"), ("ʯ̃", "ʯ", "nas"), ("ˀȵ", "ȵ", "cg")]
)
def test_a_diacritic_that_the_table_lacks_still_counts(sound, plain, feature):
    assert (features(plain)[feature], features(sound)[feature]) == (-1, 1)


def test_diphthongs_and_groups_take_features_from_their_parts():
    assert features("ɐ̃ʊ̃")["closing"] == features("ɐ̃ʊ̃")["nas"] == 1
    assert features("k.w")["dorsal"] == features("k.w")["round"] == 1


@pytest.mark.parametrize(
    ("sound", "like"),
    [
        ("˩˩", "¹¹"),
        ("˨˩˧", "²¹³"),
        ("₅₅", "⁵⁵"),
        ("上", "³⁵"),
        ("⁷", "⁰"),
        ("ff", "fː"),
        ("ʻ", "ʔ"),
    ],
)
def test_other_ways_to_write_a_sound_have_its_features(sound, like):
    assert SOUNDS[sound] == SOUNDS[like] != UNKNOWN


def test_a_triphthong_opens_and_closes():
    assert [features("i̯au̯")[name] for name in ("syl", "opening", "closing")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("typed", "sounds"),
    [
        ("taŋata", "t a ŋ a t a"),
        ("t a ŋ a t a", "t a ŋ a t a"),
        ("t á/a", "t a"),
        ("[ˈma.ta:]", "m a t aː"),
        ("/m a t a/", "m a t a"),
        ("*te tai-na ?", "t e t a i n a"),
        ("mata (eye)", "m a t a"),
        ("k'ot’o", "kʼ o tʼ o"),
        ("'ete'a", "' e t e ' a"),
        ("'mata", "m a t a"),
        ("pʃamʃa", "p ʃ a m ʃ a"),
        ("tʃʰats'ak͡pa", "tʃʰ a tsʼ a kp a"),
        ("ⁿdaᵐba", "ⁿd a ᵐb a"),
        ("ma⁵⁵ti˨˩˧", "m a ⁵⁵ t i ˨˩˧"),
        ("ph₂ter", "p h₂ t e r"),
        ("m a ng/ŋ a.n", "m a ŋ a.n"),
        ("", ""),
    ],
)
def test_words_as_people_type_them(typed, sounds):
    assert to_word(typed_word(typed, (), "here")) == tuple(sounds.split())


def test_a_language_s_sounds_decide_what_is_one_segment():
    assert typed_word("Mbaitsa", {"mb", "m", "ai", "a", "t", "s"}, "here") == (
        "mb",
        "ai",
        "t",
        "s",
        "a",
    )


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("nulu/nolo", ["nulu", "nolo"]),
        ("nulu ~ nolo; te nulu", ["nulu", "nolo", "te nulu"]),
        ("nulu (old, rare), nolo", ["nulu", "nolo"]),
        ("n ú/u l u, n o / n a", ["n ú/u l u", "n o", "n a"]),
    ],
)
def test_variants(cell, words):
    assert variants(cell) == words


@pytest.mark.parametrize("symbol", ["C", "V", "h₂", "∼", "<<[>>", "?", "st", "Ø", ""])
def test_other_symbols_have_no_features(symbol):
    assert SOUNDS[symbol] == UNKNOWN


def test_the_nearest_sound_may_be_a_new_one():
    assert SOUNDS.nearest(np.array(SOUNDS["b"]), "p") == "b"
    assert SOUNDS.nearest(np.array(SOUNDS["⁵¹"]), "⁵³") == "⁵³"


def test_a_wrong_clts_folder_is_named(tmp_path):
    with pytest.raises(FevetError, match="not a CLTS folder"):
        Sounds(tmp_path)


def test_both_routes_agree_on_the_benchmark(data):
    segments = set()
    for path in (data / "benchmark").glob("reflex-prediction/*/*/cognates.tsv"):
        for line in path.read_text("utf-8").splitlines()[1:]:
            segments.update(line.partition("\t")[2].split())
    for path in (data / "benchmark").glob("proto-reconstruction/data-0.1/testlists/*/*.tsv"):
        for line in path.read_text("utf-8").splitlines()[1:]:
            segments.update(line.split("\t")[4].split())
    segments = {segment for segment in segments if normalise(segment)}
    clts = Sounds(data / "clts")
    assert len(segments) == 602
    assert sum(SOUNDS[s] == clts[s] != UNKNOWN for s in segments) >= 600


def test_the_order_of_words_changes_no_spelling():
    words = [("A", ["ɨː"]), ("A", ["ɨ:"]), ("B", ["a:"]), ("C", ["aː"])]
    corpora = (Corpus("", (), (), spellings=spellings(x)) for x in (words, words[::-1]))
    first, second = (spelling_of("A", [corpus]) for corpus in corpora)
    assert first == second and len(first) == 2
