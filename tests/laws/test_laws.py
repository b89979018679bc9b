"""Finding sound laws, and showing them."""

import json
import random
import re
import shutil
import subprocess
import sys

import openpyxl
import pytest
from helpers import EXAMPLE, cognate_set, family_table, proto_words, rows_of, write

from fevet import FevetError, sound_laws
from fevet.corpus.sets import Corpus, Form
from fevet.laws.conditions import Terms
from fevet.laws.descent import Descent
from fevet.laws.reflexes import WordPair
from fevet.laws.seats import seats_of
from fevet.laws.sites import sites
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds

VOWELS = "aeiou"


def daughter(change, words=None):
    """The account of a language whose words are `change("p a t i")`."""
    words = words or [" ".join(word) for word in proto_words(150)]
    sets = [
        cognate_set(i, {"Proto": word.split(), "D": change(word).split()})
        for i, word in enumerate(words)
    ]
    return Descent(Corpus("", (), tuple(sets)), "Proto", Sounds()).daughter("D")


def replacing(*pairs):
    def change(word):
        for pattern, outcome in pairs:
            word = re.sub(pattern, outcome, word)
        return word

    return change


def voicing(word):
    return re.sub("(?<= )[ptk]", lambda stop: "bdg"["ptk".index(stop[0])], word)


@pytest.mark.parametrize(
    "change, laws",
    [
        (replacing(), []),
        (replacing(("k(?= [ie])", "tʃ")), ["*k > tʃ / _ i, e"]),
        (voicing, ["stops (*p, *t, *k) > voiced (b, d, g) / V _"]),
        (replacing((" i$", "")), ["*i > ∅ / _ #"]),
        (replacing(("^l", "e l")), ["∅ > e / # _ l"]),
        (replacing(("a(?= . i)", "ɛ")), ["*a > ɛ / _ C₀ i"]),
    ],
)
def test_a_planted_law_is_stated_as_a_handbook_would(change, laws):
    found = daughter(change)
    assert [str(law) for law in found.stated] == laws
    assert all(derivation.regular for derivation in found.derivations)


def test_both_ends_of_a_word_are_sites_even_beside_one_sound():
    words = [("t", "a", "t"), ("t", "a", "t", "a")]
    inventory = Inventory(words, Sounds())
    pairs = [
        WordPair(
            word,
            (*(cell for sound in word for cell in ((), (sound,))), ()),
            seats_of(Form("", "", word), inventory),
            frozenset(),
            frozenset(),
        )
        for word in words
    ]
    gaps = sites(pairs, Terms(inventory, words))[()]
    assert gaps.cell.tolist() == [0, 2, 4, 6, 0, 2, 4, 8]


def test_a_double_sound_changes_as_the_single_one_does():
    words = [" ".join(word) for word in proto_words(150)]
    words += [f"{word[:3]} k k a" for word in words[:12]]
    laws = daughter(replacing(("(k )?k a", "ʃ a")), words).stated
    assert {str(law) for law in laws} == {"*k > ʃ / _ a", "*k > ∅ / _ k"}


def test_a_front_vowel_in_hiatus_goes_into_its_consonant():
    words = [" ".join(word) for word in proto_words(150)]
    words += [f"{word[:3]} l i {vowel}" for word, vowel in zip(words, "aou" * 5, strict=False)]
    laws = daughter(replacing(("l i (?=[aou])", "ʎ ")), words).stated
    assert [str(law) for law in laws] == ["*l i > ʎ / _ V"]


def test_a_stop_after_a_nasal_that_merged_into_its_vowel_is_inserted():
    words = [" ".join(word) for word in proto_words(150)]
    words += [f"{word[0]} o m u l {word[-1]}" for word in words[:20]]
    laws = [str(law) for law in daughter(replacing(("o m u l", "õ b l")), words).stated]
    assert any(law.startswith("∅ > b") for law in laws), laws


def test_two_sounds_that_become_one_are_one_law():
    words = [" ".join(word) for word in proto_words(150)]
    words += [f"{word[:3]} k t {word[-1]}" for word in words[:12]]
    assert [str(law) for law in daughter(replacing(("k t", "tʃ")), words).stated] == ["*k t > tʃ"]


def test_a_tone_splits_by_the_initial():
    words = [f"{c} {v} {end} ⁵⁵" for c in "ptkbdg" for v in VOWELS for end in "nm"]
    change = replacing(("^([bdg].*)⁵⁵", r"\1²⁴"))
    (law,) = daughter(change, words).stated
    assert str(law) == "*⁵⁵ > ²⁴ / # [voiced consonants] … _"
    assert (law.count, law.total) == (30, 30)


def test_a_split_by_lot_is_pointed_out_and_gets_no_condition():
    rng = random.Random(1)
    found = daughter(lambda word: word.replace("k", "x") if rng.random() < 0.35 else word)
    assert not found.stated
    assert [str(split) for split in found.splits] == ["*k > x"]


def test_a_change_seen_once_is_no_law_and_joins_none():
    words = [*(" ".join(word) for word in proto_words(60)), "a z a"]
    found = daughter(replacing(("[zs]", "h")), words)
    assert [str(law) for law in found.stated] == ["*s > h"]
    assert [str(law) for law in found.laws if law.lone] == ["*z > h"]


def test_words_with_unread_symbols_count_for_nothing():
    words = [*(" ".join(word) for word in proto_words(30)), *["t a <<[>> s m <<]>> a"] * 5]
    found = daughter(replacing(("<<.>>| m(?= <)", "")), words)
    assert not found.stated and len(found.attested) == 30
    assert found.derivations[-1].status == "illegible"
    assert found.derivations[-1].attested == tuple("tasa")


@pytest.fixture(scope="module")
def polynesian():
    return sound_laws(EXAMPLE, ancestor="ProtoPolynesian")


def test_the_textbook_laws_of_polynesian(polynesian):
    assert [str(law) for law in polynesian.laws if law.language == "Hawaiian"] == [
        "*t > k",
        "*k > ʔ",
        "fricatives (*f, *s) > h",
        "glottals (*h, *ʔ) > ∅",
        "*ŋ > n",
        "*r > l",
    ]
    assert [(x.language, str(x)) for x in polynesian.splits] == [("Tongan", "*t > s / _ i")]
    text = re.sub(" +", " ", str(polynesian))
    assert "claim no chronology" in text
    assert "| *t | t 39, s 2 |" in text
    assert "| *fafine > wahine ‘woman’ (w) |" in text
    assert "| Hawaiian | n | *ŋ, *n |" in text
    assert "*ʔalelo ‘tongue’" in text.partition("no daughter supports")[2]


def test_counts_are_those_of_the_data(polynesian, tmp_path):
    """Each sound of each proto-form with a Hawaiian word is counted once."""
    polynesian.write_table(tmp_path / "laws.tsv")
    rows = [r for r in rows_of(tmp_path / "laws.tsv", "\t") if r["Language_ID"] == "Hawaiian"]
    own = (d for d in polynesian.derivations if d.language == "Hawaiian" and d.attested)
    words = [d.source for d in own]
    assert sum(int(r["Count"]) + int(r["Exceptions"]) for r in rows) == sum(map(len, words))
    (row,) = [r for r in rows if r["From"] == "*t"]
    count = sum(word.count("t") for word in words)
    assert (row["To"], row["Context"], row["Count"]) == ("k", "", str(count))


def test_derivations_cover_the_gaps(fevet, tmp_path):
    data, out = family_table(tmp_path / "in.tsv", 80), tmp_path / "out.tsv"
    assert not fevet("laws", data, "--ancestor", "Proto", "--derivations", out).status
    rows = rows_of(out, "\t")
    assert len(rows) == 3 * 75
    assert all(row["Attested"] in ("", row["Expected"]) for row in rows)
    gaps = [row for row in rows if not row["Attested"]]
    assert len(gaps) == 15 and all(row["Expected"] and row["Status"] == "gap" for row in gaps)


def test_a_derivation_shows_both_degrees_of_stress(tmp_path):
    (data := tmp_path / "words.tsv").write_text(
        "COGID\tProto\tD\n1\tˌa m i k ˈa t u\ta m k e\n2\tk ˈa t u\tk e\n", "utf-8"
    )
    sound_laws(data, ancestor="Proto").write_derivations(tmp_path / "d.tsv")
    assert rows_of(tmp_path / "d.tsv", "\t")[0]["Source"] == "*ˌa m i k ˈa t u"


def test_without_an_ancestor_there_are_patterns_and_laws_from_a_sister(fevet, tmp_path):
    data, out = family_table(tmp_path / "in.tsv", 80), tmp_path / "patterns.csv"
    result = fevet("laws", data, "--from", "North", "--patterns", out)
    assert "North is no ancestor" in result.out and "| tʃ > k" in result.out
    cells = ([row[id_].split()[0] for id_ in ("North", "South", "East")] for row in rows_of(out))
    assert ["tʃ", "g", "k"] in cells


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({"ancestor": "ProtoPolynesain"}, "ProtoPolynesian"),
        ({"ancestor": "Tongan", "reference": "Samoan"}, "not both"),
        ({"table": "laws.ods"}, "cannot be a .ods"),
        ({"table": EXAMPLE / "forms.csv", "force": True}, "forms.csv"),
    ],
)
def test_what_is_refused(keywords, message):
    with pytest.raises(FevetError, match=message):
        sound_laws(EXAMPLE, **keywords)


HOSTILE = r"=1+1 </script><b> \input{x} 100% & $_^#~"


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    rows = [
        f"{language}|{HOSTILE}|{word}|{i}"
        for i, proto in enumerate(map(" ".join, proto_words(20)), 1)
        for language, word in (("Proto", proto), (HOSTILE, voicing(proto)))
    ]
    text = "\n".join(["DOCULECT|CONCEPT|TOKENS|COGID", *rows])
    return sound_laws(write(tmp_path_factory.mktemp("in") / "in.tsv", text), ancestor="Proto")


def test_text_stays_text_in_the_page_and_in_spreadsheets(hostile, tmp_path):
    hostile.write_report(tmp_path / "laws.html")
    page = (tmp_path / "laws.html").read_text("utf-8")
    assert "<b>" not in page
    assert (
        HOSTILE in json.loads(re.search('application/json">(.*?)</script>', page)[1])["languages"]
    )
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))
    hostile.write_table(tmp_path / "laws.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "laws.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == (HOSTILE, "s")
    hostile.write_table(tmp_path / "laws.tsv")
    assert not rows_of(tmp_path / "laws.tsv", "\t")[0]["Language_ID"].startswith("=")


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs xelatex")
def test_the_latex_compiles(hostile, tmp_path):
    hostile.write_report(tmp_path / "laws.tex")
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "laws.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert not done.returncode, done.stdout[-2000:]


def test_the_laws_need_no_torch():
    code = "import sys, fevet; fevet.sound_laws(sys.argv[1]); sys.exit('torch' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", code, EXAMPLE], capture_output=True).returncode


def layered(path, share):
    """A `share` of the words escaped three changes."""
    rng, change = random.Random(0), replacing(("(?<= )t", "d"), ("k", "x"), ("^p", "f"))
    words = {" ".join(word): rng.random() < share for word in proto_words(400)}
    rows = (f"{i}|{x}|{x if late else change(x)}" for i, (x, late) in enumerate(words.items()))
    return write(path, "\n".join(["COGID|Proto|D", *rows])), [*words.values()]


def test_words_that_are_exceptions_to_several_laws_are_a_layer(tmp_path):
    data, late = layered(tmp_path / "words.tsv", 0.3)
    found = sound_laws(data, write_rules=tmp_path / "rules.txt", derivations=tmp_path / "d.tsv")
    assert {(law.layer, str(law)) for law in found.laws} == {
        ("1", law) for law in ("*t > d / V _", "*k > x", "*p > f / # _")
    }
    rows = zip(rows_of(tmp_path / "d.tsv", "\t"), late, strict=True)
    assert all(row["Layer"] == "12"[own] for row, own in rows if "k" in row["Source"])
    assert all(d.regular for d in sound_laws(data, rules=tmp_path / "rules.txt").derivations)
    assert {d.layer for d in sound_laws(layered(data, 0)[0]).derivations} == {""}


def test_shared_innovations_support_groups_and_may_go_against_the_tree(tmp_path):
    rare, common = ("m", "w"), ("s", "h")
    changes = replacing(rare), replacing(rare, common), replacing(common), replacing()
    words = map(" ".join, proto_words(100))
    rows = ("|".join([str(i), x, *(change(x) for change in changes)]) for i, x in enumerate(words))
    data = write(tmp_path / "words.tsv", "\n".join(["COGID|Proto|A|B|C|D", *rows]))
    found = sound_laws(data, tree=write(tmp_path / "tree.nwk", "((A,B)AB,(C,D))Proto;"))
    assert [(x.languages, len(x.conflicts)) for x in found.subgroups] == [
        (("A", "B"), 0),
        (("B", "C"), 2),
    ]
    assert found.render().partition("Groups with")[0].count("*m > w") == 1


def test_unrelated_changes_stay_apart_and_a_repeated_word_makes_no_law():
    words = [" ".join(word).replace("l", "ɽ") for word in proto_words(150)]
    change = replacing(("k", "h"), ("ɽ", "r"))
    once, twice = daughter(change, words).stated, daughter(change, 2 * words).stated
    assert [str(law) for law in once] == ["*k > h", "*ɽ > r"]
    assert [law.count for law in twice] == [2 * law.count for law in once]
    assert daughter(replacing(("x", "h")), [*words, "x a t a", "x a t a"]).stated == []
