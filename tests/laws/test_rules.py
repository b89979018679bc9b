"""The file of rules: reading it, applying it, and what each rule explains and breaks."""

import re

import pytest
from helpers import EXAMPLE, FIXTURES, rows_of

from fevet import FevetError, sound_laws
from fevet.corpus.sets import Corpus
from fevet.laws.applying import Text, spelled_out
from fevet.laws.rule_file import read_rules
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds

INVENTORY = Inventory([(*"ptkbdgsmnlaeiouT", "aː", "⁵⁵", "²¹")], Sounds())
CORPUS = Corpus("made up", ("Proto", "North"), ())


def rules(text):
    return read_rules(text, "my.txt", CORPUS, INVENTORY, ["North"], [tuple("pataka")]).rules[
        "North"
    ]


@pytest.mark.parametrize(
    "text, word, expected",
    [
        ("*k > tʃ / _ i, e", "k a k e", "k a tʃ e"),
        ("k→tʃ/__{i e}", "k a k e", "k a tʃ e"),
        ("1. k -> t͡ʃ / _ i|e  % mine", "k a k e", "k a tʃ e"),
        ("front = i, e\nk > tʃ / _ [front]", "k a k e", "k a tʃ e"),
        ("k > tʃ / _ front vowels", "k a k e", "k a tʃ e"),
        ("voiceless stops > voiced / V _ V", "p a p a k a", "p a b a g a"),
        ("*p, *t > b, d", "p a t a", "b a d a"),
        ("*kt > tː", "a k t a k a", "a tː a k a"),
        ("0 > e / #_sC", "s t a s t a", "e s t a s t a"),
        ("V > ∅ / _ #", "t a t a", "t a t"),
        ("a: > a", "t aː", "t a"),
        ("*T > s", "T a t a", "s a t a"),
        ("a > e / _ C₀ i", "a t a n t i", "a t e n t i"),
        ("b > p / _ … ²¹", "b a ⁵⁵ b a n ²¹", "b a ⁵⁵ p a n ²¹"),
        ("⁵⁵ > ²¹ / $ b … _", "p a ⁵⁵ b a ⁵⁵", "p a ⁵⁵ b a ²¹"),
        ("t > k\nk > g", "t a k a", "k a g a"),  # No law feeds another.
        ("k > g elsewhere\nk > s / _ i", "k a k i", "g a s i"),
        ("\u200bk ⟶ s\nt –> ⌀", "k a t", "s a"),
        ("k > g\n# my own\n## North\nk > s", "k a", "s a"),
        ("k > g\n[North]\nk > s", "k a", "s a"),
    ],
)
def test_rules_as_people_type_them(text, word, expected):
    (steps,) = Text([tuple(word.split())], INVENTORY, []).derive(rules(text))
    assert " ".join(spelled_out(steps)) == expected


@pytest.mark.parametrize(
    "line, message",
    [
        ("k tʃ", "neither a law"),
        ("k > ", "one > between two sounds"),
        ("k > s > h", "one > between two sounds"),
        ("k > s _ i", "Put a /"),
        ("k > s / i", "one _"),
        ("x > s", "no sound 'x'"),
        ("k > s / _ [frnt vowels]", "no class"),
        ("k > s / _ [+hgih]", "+high"),
        ("k > s / _ (a", "bracket"),
        ("f > h", "put a line `then`"),
        ("then k > s", "line of its own"),
        ("k > s / _ ˈa", "mark no stress"),
        ("k (a) > s", "Round brackets"),
        ("k > s / _ {i, e", "brace"),
        ("k > s / _ # a", "beyond the edge"),
        ("k > ø", "for a loss"),
        ("k > s # mine", "% before a comment"),
        ("*p *t > b d", "with commas"),
        ("p, t, k > b, d", "cannot have 2 outcomes"),
        ("∅ > e", "has a context"),
        ("[Nort]", "North"),
    ],
)
def test_a_mistake_gets_its_line(line, message):
    with pytest.raises(FevetError, match=f"^my.txt, line 3: .*{re.escape(message)}"):
        rules(f"% mine\np > f\n{line}\n")


def test_written_rules_give_the_same_derivations(tmp_path):
    file = tmp_path / "rules.txt"
    found = sound_laws(EXAMPLE, write_rules=file)
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    again = sound_laws(EXAMPLE, rules=file)
    assert [d.expected for d in again.derivations] == [d.expected for d in found.derivations]
    with pytest.raises(FevetError, match="rules.txt"):
        sound_laws(EXAMPLE, rules=file, write_rules=file, force=True)


def test_a_rule_shows_what_it_explains_and_breaks(fevet, tmp_path):
    file, table = tmp_path / "rules.txt", tmp_path / "laws.tsv"
    file.write_text("[Tongan]\n*t > s / _ i, e\n*p > f / _ #\n", "utf-8")
    result = fevet("laws", EXAMPLE, "--rules", file, "--table", table)
    row = rows_of(table, "\t")[0]
    assert (row["Line"], row["Count"], row["Exceptions"], row["Breaks"]) == ("2", "2", "3", "3")
    assert "*mate > mate" in row["Exception_Forms"]
    assert "line 3: no attested word" in result.err


def test_a_version_2_file_of_rules_still_applies():
    """Never rewrite the fixtures."""
    result = sound_laws(FIXTURES / "v2/laws.tsv", ancestor="Proto", rules=FIXTURES / "v2/rules.txt")
    assert {derivation.status for derivation in result.derivations} == {"regular"}
    assert all(law.count for law in result.laws)
    assert len(result.laws) == 13


@pytest.mark.parametrize("text", ["*ˈa, *e > i", "a > ˈe", "a ˈi > e", "a > e +", "a . > e"])
def test_no_mark_is_ignored(text):
    with pytest.raises(FevetError, match="line 1: .*has a (stress mark|boundary)"):
        rules(text)


def test_a_run_of_classes_takes_only_what_occurs():
    found = sound_laws(
        EXAMPLE, ancestor="ProtoPolynesian", rules=FIXTURES / "cases/rule-cvcvcv.txt"
    )
    (law,) = found.laws
    assert str(law) == "C V C V C V > ∅ / # _" and 0 < law.total <= len(law.rule.changes) < 150


def test_all_daughters_support_a_sound_whichever_are_asked_for():
    def unsupported(target):
        text = sound_laws(EXAMPLE, target, ancestor="ProtoPolynesian").render()
        return text.partition("no daughter supports")[2].split("\n\n")[1].strip()

    assert unsupported("Hawaiian") == unsupported(None) != ""


def test_each_cell_of_a_pattern_has_its_own_count(tmp_path):
    rows = (f"{i}\tp {v}\tp {v}\t{'f a' if v == 'a' else ''}" for i, v in enumerate("aeiou"))
    (tmp_path / "t.tsv").write_text("\n".join(["COGID\tA\tB\tC", *rows]), "utf-8")
    sound_laws(tmp_path / "t.tsv", reference="A", patterns=tmp_path / "p.tsv")
    first = rows_of(tmp_path / "p.tsv", "\t")[0]
    assert [first[key] for key in ("Count", "A", "C")] == ["5", "p (5)", "f (1)"]
