"""Ordered rules: each construct of the notation, in fevet and in foma, and the advice on them."""

import shutil
import subprocess

import pytest
from helpers import EXAMPLE, proto_words, rows_of, write
from hypothesis import assume, given
from hypothesis import strategies as st

from fevet import FevetError, sound_laws
from fevet.corpus.sets import Corpus, Form
from fevet.laws.applying import Text, spelled_out
from fevet.laws.foma import foma_script
from fevet.laws.parsing import RuleParser
from fevet.laws.rule_file import read_rules
from fevet.laws.seats import seats_of
from fevet.laws.stages import Cascade
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.prosody import Stress

INVENTORY = Inventory([(*"ptkbdgsmnlrjaeiou", "aː", "⁵⁵", "²¹")], Sounds())
CASES = [
    ("t > k\nthen\nk > g", "t a k a", "g a g a"),
    ("t > k\nk > g", "t a k a", "k a g a"),
    ("k > tʃ / _ i\nthen\ntʃ > ʃ\nThen:\ni > ∅ / _ #", "k a k i", "k a ʃ"),
    ("t > d\nthen\n[North]\nd > ð", "t a", "ð a"),
    ("e > ∅ / t _ r\nthen\nt r > tʃ", "a t e r a", "a tʃ a"),
    ("∅ > e / # _ s C\nthen\ne > i\ns > ∅ / V _ C", "s t e", "i t i"),
    ("a > a i\nthen\n∅ > j / a _ i", "t a", "t a j i"),
    ("k t > tʃ\nk > g\n∅ > ə / C _ C", "a k t a k s a", "a tʃ a g ə s a"),
    ("k k > kː", "a k k k a", "a kː k a"),
    ("t > d / ˈV _", "t ˈa t a t a", "t a d a t a"),
    ("t > d / _ [-stress]", "t a ˈt a t a", "d a t a d a"),
    ("t > d / _ unstressed vowels", "t a ˈt a", "d a t a"),
    ("ˈe > j ˈe in an open syllable", "t ˈe t e", "t j e t e"),
    ("ˈe > j e in an open syllable", "t ˈe n t e", "t e n t e"),
    ("t > tʰ when stressed", "t a ˈt a t", "t a tʰ a tʰ"),
    ("V[-stress] > ∅ / _ #\nthen\nˈa > e in a closed syllable", "t ˈa t a", "t e t"),
    ("ˈe > j e\nthen\nˈe > ɛ", "t e t ˈe", "t e t j ɛ"),
    ("a i > e\nthen\nˈe > i", "t a ˈi t e", "t i t e"),
    ("s > h / _ .", "s a s t a s", "s a h t a h"),
    ("t > d / V._", "a t r a n t a", "a d r a n t a"),
    ("t > d / . _", "a i n t a", "a i n d a"),
    ("t > s / _ + i", "t i t + i", "t i s i"),
    ("a > ∅ / _ +\nthen\nt > s / _ {+, #}", "t a t a + i t", "t a s i s"),
    ("∅ > j / + _ V\nthen\nj > dʒ / + _", "t a + i", "t a dʒ i"),
    ("t > d / V _ (r) V", "a t a t r a t l a", "a d a d r a t l a"),
    ("a > e / _ (n t) i", "a i a n t i a n i", "e i e n t i a n i"),
    ("n > ŋ / _ ¬V", "n a n t a n", "n a ŋ t a ŋ"),
    ("t > d / !{s, #} _", "t a s t a t", "t a s t a d"),
    ("t > d / _ !#", "t a t", "d a t"),
    ("t > s / _ [+high]", "t i t u t k t a", "s i s u t k t a"),
    ("t > s / _ [+high, −back]", "t i t u", "s i t u"),
    ("[-son, -cont, -voice] > [+voice] / V _ V", "p a p a k a", "p a b a g a"),
    ("V > [+nasal] / _ C[+nasal]", "a n a", "a\u0303 n a"),
    ("{p, t} a > o", "p a t a k a", "o o k a"),
    ("b > p / _ … ²¹\n⁵⁵ > ²¹ / $ b … _", "b a ⁵⁵ b a n ²¹", "b a ²¹ p a n ²¹"),
    ("a > e / _ C₀ i\n∅ > ə / n _ #", "a t a n t i n", "a t e n t i n ə"),
]


def rules(text):
    corpus = Corpus("made up", ("Proto", "North"), ())
    return read_rules(text, "my.txt", corpus, INVENTORY, ["North"], [], {*Stress}).rules["North"]


@pytest.mark.parametrize("text, word, expected", CASES)
def test_each_construct(text, word, expected):
    form = Form.of("", word.split())
    cascade = Cascade(Text([form.sounds], INVENTORY, [seats_of(form, INVENTORY)]), rules(text))
    assert " ".join(cascade.words[-1][0]) == " ".join(spelled_out(cascade.steps[0])) == expected


def foma(script, queries, folder):
    """The outcome of each (name, word)."""
    if not shutil.which("foma"):
        pytest.skip("no foma on PATH")
    commands = "".join(f"regex {name};\ndown {word}\n" for name, word in queries)
    (folder / "run").write_text(f"source {script}\necho START\n{commands}", "utf-8")
    done = subprocess.run(["foma", "-q", "-f", folder / "run"], capture_output=True, check=True)
    return [x for x in done.stdout.decode().partition("START\n")[2].splitlines() if "arcs" not in x]


def test_foma_gives_the_same_words(tmp_path):
    daughters = {f"L{i}": (rules(case[0]), {}) for i, case in enumerate(CASES)}
    (tmp_path / "all.foma").write_text(foma_script(daughters, INVENTORY, {}), "utf-8")
    queries = [(f"L{i}", case[1].replace(" ", "")) for i, case in enumerate(CASES)]
    expected = [case[2].replace(" ", "").replace("a\u0303", "ã") for case in CASES]
    assert foma(tmp_path / "all.foma", queries, tmp_path) == expected


def test_foma_applies_the_laws_that_were_found(tmp_path):
    found = sound_laws(EXAMPLE, ["Hawaiian", "Tongan"], write_rules=tmp_path / "laws.foma")
    queries = [(d.language, "".join(d.source)) for d in found.derivations]
    assert foma(tmp_path / "laws.foma", queries, tmp_path) == [
        "".join(d.expected) for d in found.derivations
    ]
    found.write_rules(tmp_path / "laws.foma", force=True)


SOUNDS = st.sampled_from([*"ptkaei", "V", "C", "[+high]", "[nasals]", "[-voice, -son]"])
ITEMS = st.one_of(SOUNDS, SOUNDS.map("ˈ{}".format), st.sampled_from([".", "+", "X", "[-stress]"]))
CHOICES = st.lists(ITEMS, min_size=1, max_size=3).map(lambda x: f"{{{', '.join(x)}}}")
PLACES = st.one_of(ITEMS, CHOICES, CHOICES.map("¬{}".format), st.just("C₀"))
SIDES = st.lists(
    PLACES | st.lists(PLACES, min_size=1, max_size=2).map(lambda x: f"({' '.join(x)})"), max_size=3
)
CHANGES = st.sampled_from(
    ["p > f", "p, t > b, d", "ˈa > j e", "V > ∅", "∅ > e", "k t > tː", "[-voice, -cont] > [+voice]"]
    + ["[+high] > [+nasal]", "{p, t} {a, e} > o"]
)
SEATINGS = st.sampled_from(["", "when unstressed", "in a closed syllable or when stressed"])


@given(CHANGES, SIDES, SIDES, SEATINGS)
def test_a_written_rule_reads_as_itself(change, left, right, seating):
    parser = RuleParser(INVENTORY, None, {*Stress})
    try:
        rule = parser.rule(f"{change} / {' '.join([*left, '_', *right])} {seating}", ())
    except FevetError:
        assume(False)
    assert parser.rule(rule.text(), ()) == rule


@pytest.fixture
def words(tmp_path):
    """*e became i, then *t became s before i, and *k became x."""

    def reflex(word):
        return word.replace("e", "i").replace("t i", "s i").replace("k", "x")

    rows = (f"{i}|{x}|{reflex(x)}" for i, x in enumerate(map(" ".join, proto_words(120)), 1))
    return write(tmp_path / "words.tsv", "\n".join(["COGID|Proto|D", *rows]))


def checked(words, text, **options):
    return sound_laws(words, rules=write(words.with_name("rules.txt"), text), **options)


WITH_TE = {str(i) for i, word in enumerate(proto_words(120), 1) if "te" in "".join(word)}


def test_a_missing_then_is_pointed_out(words, caplog):
    checked(words, "e > i\nthen\nt > s / _ i\nk > x")
    assert "feed" not in caplog.text
    checked(words, "e > i\nt > s / _ i\nk > x")
    assert (
        f"line 1 should perhaps feed line 2, which would mend {len(WITH_TE)} words" in caplog.text
    )


def test_a_swap_of_stages_is_proposed(words):
    found = checked(words, "t > s / _ i\nthen\ne > i\nk > x")
    (swap,) = found.swaps
    assert swap.stages == (1, 2) and {d.cognateset_id for d in swap.effect.mended} == WITH_TE
    assert "1 (line 1) and 2 (line 3)" in found.render()


def test_what_is_left_over_gets_laws(words):
    assert [str(law) for law in checked(words, "e > i").left_over] == ["*t > s / _ i", "*k > x"]


def test_a_lost_initial_that_is_left_over_is_not_taken_for_a_prefix(data, tmp_path):
    rules = write(tmp_path / "rules.txt", "[Inapari]\nts > t")
    dataset = data / "wordlists" / "carvalhopurus"
    found = sound_laws(dataset, "Inapari", ancestor="Purus", tree="none", rules=rules)
    assert any(str(law).startswith("*k > ∅") and law.count > 15 for law in found.left_over)


def test_an_edit_lists_the_words_that_it_mended_and_broke(words, tmp_path):
    table, old = (
        tmp_path / "derivations.tsv",
        write(tmp_path / "old.txt", "e > i\nt > s / _ i\nk > x"),
    )
    sound_laws(words, rules=old, derivations=table)
    for options in ({"earlier": old}, {"derivations": table, "force": True}):
        mended, broken = checked(words, "e > i\nthen\nt > s / _ i\nk > x", **options).edits["D"]
        assert {d.cognateset_id for d in mended} == WITH_TE and not broken


def test_a_derivation_shows_its_stages_and_where_it_parts(tmp_path, browse):
    words = write(tmp_path / "words.tsv", "COGID|Proto|D\n1|t e|s i\n2|m a t e|m a t i\n3|m a|m o")
    files = {"derivations": tmp_path / "d.tsv", "report": tmp_path / "page.html"}
    found = checked(words, "e > i\nthen\nt > s / _ i", write_rules=tmp_path / "again.txt", **files)
    first, second, third = rows_of(tmp_path / "d.tsv", "\t")
    assert (first["Stages"], first["Parts_At"]) == ("t i > s i", "")
    assert second["Parts_At"].startswith("Stage 2, line 3: *t gives s by")
    assert third["Parts_At"] == "No law changes *a, but the word has o"
    assert [(law.count, law.total, len(law.broken)) for law in found.laws] == [(2, 2, 0), (1, 2, 1)]
    again = sound_laws(words, rules=tmp_path / "again.txt")
    assert [d.stages for d in again.derivations] == [d.stages for d in found.derivations]
    page = browse(tmp_path / "page.html")
    page.click("#derivations-0 summary")
    assert "mati > *masi" in page.inner_text("#derivations-0 table")
