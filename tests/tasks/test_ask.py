import subprocess
import sys

import pytest
from helpers import EXAMPLE, FIXTURES, family_table, write

from fevet.io.typed import typed_words

MODEL = FIXTURES / "v1" / "model.fevet"


def words(result):
    assert not result.status, result.err
    rows = (line.split("\t") for line in result.out.split("\n\n")[0].splitlines()[1:])
    return {row[0]: row[1] for row in rows}


def test_every_other_language_gets_a_word(fevet, tmp_path):
    table = family_table(tmp_path / "t.tsv")
    result = fevet("ask", table, "East=[ˈhata]", "Proto=s a t a", "--format", "tsv")
    assert words(result) == {"North": "*s a t a", "South": "*s a d a"}


def test_a_model_alone_answers_with_evidence(fevet):
    result = fevet("ask", MODEL, "Proto=mata", "East=Mata", "--target", "South", "--evidence")
    assert "*m a d a" in result.out and "Supported by" in result.out
    assert "wordlist" not in result.err


def test_a_profile_spells_the_given_word_too(fevet, tmp_path):
    rules = "\n".join(["Grapheme|IPA", "ch|tʃ", "tʃ|tʃ", *(f"{s}|{s}" for s in "ptkmnslaeiou")])
    table, profile = family_table(tmp_path / "t.tsv"), write(tmp_path / "p.tsv", rules)
    options = "--profile", f"North={profile}", "--target", "Proto", "--format", "tsv"
    assert words(fevet("ask", table, "North=Chima", *options)) == {"Proto": "*k i m a"}


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("East", "not LANGUAGE=WORD"),
        ("Eest=mata", "Did you mean East"),
        ("East=mata,moto", "not one word"),
        ("East=?", "not one word"),
        ("East=mata East=moto", "two words"),
        ("East=mata --target East", "both given and asked"),
        ("East=a North=a South=a Proto=a", "nothing is left"),
        ("East=" + "ma" * 40, "the limit is 63"),
    ],
)
def test_bad_questions(fevet, tmp_path, arguments, message):
    result = fevet("ask", family_table(tmp_path / "t.tsv", 8), *arguments.split())
    assert result.status == 1 and message in result.err


def test_asking_and_finding_need_neither_torch_nor_lingpy():
    code = f"""
import sys
sys.modules["torch"] = sys.modules["lingpy"] = None
from pathlib import Path
from fevet.tasks.ask import ask
print(ask(Path({str(EXAMPLE)!r}), dict(Maori="mata"), target=["Hawaiian"])[0].segments)
import fevet
assert fevet.find({str(EXAMPLE)!r}, "Maori")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "('m', 'a', 'k', 'a')\n"), done.stderr


@pytest.mark.parametrize(
    "cell, expected",
    [
        *(
            (cell, ["f a t u"])
            for cell in ("[fatu]", "/ˈfatu/", "FATU", "Fatu", "f a t u", "fa.tu")
        ),
        *(
            (cell, ["f a t u"])
            for cell in ("(fatu)", "“fatu”", "fatu (stone)", "[f a t u]", "fatu?")
        ),
        ("[fatu] ‘rock’", ["f a t u"]),
        *(
            (cell, ["f a t u", "h a t u"])
            for cell in ("fatu, hatu", "fatu/hatu", "[fatu] ~ [hatu]", "/fatu/, /hatu/")
            + ("fatu or hatu", "f a t u; h a t u", "fatu\nhatu")
        ),
        ("fatu-la", ["f a t u + l a"]),
        ("n/a", []),
    ],
)
def test_words_as_people_type_them(cell, expected):
    assert [
        " ".join(word.tokens) for word in typed_words(cell, set("fatuhl"), "here", stress=False)
    ] == expected
