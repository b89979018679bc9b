import pytest

from fevet.corpus.sets import Form
from fevet.phonology.prosody import Prosody, Stress, syllables
from fevet.phonology.segmenting import segment

SHAPES = {"a": "a", "e": "a", "r": "l", "m": "n", "s": "s"}


def analysed(tokens):
    form = Form.of("L", tokens)
    own = syllables("".join(SHAPES.get(sound, "t") for sound in form.sounds), form.prosody)
    marks = {Stress.NONE: "", Stress.SECONDARY: "ˌ", Stress.PRIMARY: "ˈ"}
    return ".".join(marks[s.stress] + "".join(form.sounds[s.start : s.end]) for s in own)


@pytest.mark.parametrize(
    "written",
    ["p a ˈt r e m", "p a t r ˈe m", "p a ˈ t r e m", "p a 't r e m", "p a t r ˈe/e m",
     "p aˈ t r e m", "p a . ˈt r e m", "p a + ˈt r e m"],
)  # fmt: skip
def test_stress_is_read_wherever_it_stands(written):
    assert analysed(written.split()) == "pa.ˈtrem"


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("paˈtrem", "pa.ˈtrem"),
        ("patrˈem", "pa.ˈtrem"),
        ("patˈrem", "pat.ˈrem"),
        ("pat.rem", "pat.rem"),
        ("'patrem.", "ˈpa.trem"),
        ("ˌkaspaˈtaka", "ˌkas.pa.ˈta.ka"),
        ("pst", "pst"),
    ],
)
def test_unsegmented_words_keep_their_marks(word, expected):
    assert analysed(segment(word)) == expected


def test_only_a_syllable_that_ends_in_a_consonant_is_closed():
    assert [s.closed for s in syllables("tattata¹tan¹", Prosody())] == [True, False, False, True]
