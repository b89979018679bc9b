import json
import re

import pytest
from helpers import LANGUAGES, family_table, proto_words, reflexes, rows_of, write

from fevet import audit
from fevet.io.brackets import bracketed


def table_of(path, sets):
    rows = ("|".join([str(i), *(" ".join(s[x]) for x in LANGUAGES)]) for i, s in enumerate(sets, 1))
    return write(path, "\n".join(["COGID|" + "|".join(LANGUAGES), *rows]))


def with_errors(path, words):
    """Set 3 has a slip in South, and set 5 a stranger in East."""
    sets = [{language: list(word) for language, word in reflexes(proto).items()} for proto in words]
    sets[2]["South"][1] = "o" if sets[2]["South"][1] != "o" else "a"
    sets[4]["East"] = sets[9]["East"]
    return table_of(path, sets)


@pytest.mark.parametrize("options", [(), ("--preset", "quick")])
def test_planted_errors_come_first_and_are_explained(fevet, tmp_path, options):
    words = proto_words(60)
    path, table = with_errors(tmp_path / "t.tsv", words), tmp_path / "audit.tsv"
    result = fevet("audit", path, "--table", table, *options, "--top", 5)
    assert len(result.out.splitlines()) == 2 + 5
    rows = rows_of(table, "\t")
    assert len(rows) == 240
    top = {(row["Cognateset_ID"], row["Language_ID"]): row for row in rows[:4]}
    slip, stranger = top["3", "South"], top["5", "East"]
    assert slip["Expected"] == "*" + " ".join(reflexes(words[2])["South"])
    assert (slip["Cause"], slip["Sound"]) == ("one sound", slip["Segments"].split()[1])
    assert f"gives {words[2][1]} in" in slip["Correspondence"]
    assert stranger["Cause"] == "whole word"


def test_a_model_that_saw_the_sets_is_no_fair_judge(fevet, saved, tmp_path):
    assert (
        "knows 30 of the sets, so the decoder"
        in fevet("audit", family_table(tmp_path / "t"), "--model", saved).err
    )
    result = fevet(
        "audit", with_errors(tmp_path / "new", proto_words(100)[80:]), "--model", saved, "--top", 4
    )
    assert "was trained on" not in result.err
    assert "3/South" in result.out and "5/East" in result.out


def test_nothing_is_trained_and_the_counts_are_those_of_all_sets(tmp_path, monkeypatch):
    monkeypatch.setattr("fevet.models.networks.fit_networks", None)
    words = proto_words(60)
    result = audit(with_errors(tmp_path / "t.tsv", words))
    slip = next(s for s in result[:4] if (s.cognateset_id, s.language) == ("3", "South"))
    witness, has, context, usual, times = re.match(
        r"(\w+) \*?(\S+)(?: / (.*))? gives (\S+) in (\d+) cases, \S+ in 1$", slip.correspondence
    ).groups()
    left, right = (side.strip() for side in (context or "_").split("_"))
    pattern = f"{left} {has} {right}".strip().replace("#", "@")
    rows = rows_of(tmp_path / "t.tsv", "\t")
    having = [row for row in rows if f" {pattern} " in f" @ {row[witness]} @ "]
    cases = sum(row["South"].split().count(usual) for row in having)
    assert (usual, int(times)) == (words[2][1], cases)


def test_the_expected_word_is_not_suspect_and_every_form_has_a_reason(tmp_path):
    result = audit(with_errors(tmp_path / "t.tsv", proto_words(40)))[:]
    fits = [s.segments == s.expected for s in result]
    assert fits == sorted(fits) and 1 < fits.count(False) < 12
    assert all(
        s.correspondence and bool(s.cause) != fit for s, fit in zip(result, fits, strict=True)
    )


def test_a_rare_but_regular_correspondence_is_no_error(tmp_path):
    """Three proto-forms have *x, which East keeps as h. The others merge it with *m."""
    words = proto_words(70)
    sets = [{x: list(word) for x, word in reflexes(proto).items()} for proto in words]
    rare = [i for i, proto in enumerate(words) if proto[0] == "m"][:3]
    for i in rare:
        sets[i]["Proto"][0], sets[i]["East"][0] = "x", "h"
    typo = next(i for i, proto in enumerate(words) if proto[0] == "n")
    sets[typo]["Proto"][0] = "p"
    first, *others = audit(table_of(tmp_path / "t.tsv", sets), "Proto")[:]
    assert (first.cognateset_id, first.sound) == (str(typo + 1), "p")
    assert len(rare) == 3 and max(s.suspicion for s in others) < 0


@pytest.mark.parametrize(
    "written, segments, flags",
    [
        ("ma(k)a", "m a k a", "0010"),
        ("ma(k)a", "m a a", "000"),
        ("táa-[ri]", "t aː ɾ i", "0011"),
        ("(n)dëgoj", "n d ə g o j", "100000"),
        ("mata (eye)", "m a t a", "0000"),
        ("", "a <<[>> s S <<]>> a", "011110"),
    ],
)
def test_bracketed_sounds_are_found(written, segments, flags):
    assert bracketed(written, tuple(segments.split())) == tuple(
        i for i, x in enumerate(flags) if x == "1"
    )


def test_what_is_bracketed_off_is_not_held_against_a_word(tmp_path):
    rows = ["ID|DOCULECT|CONCEPT|FORM|TOKENS|COGID"]
    for number, proto in enumerate(proto_words(40), 1):
        for language, word in reflexes(proto).items():
            form, more = "".join(word), ""
            if language == "South" and number < 3:
                form, more = form + ("(pun)", "pun")[number - 1], " p u n"
            rows.append(f"{len(rows)}|{language}|c{number}|{form}|{' '.join(word)}{more}|{number}")
    found = {s.cognateset_id: s for s in audit(write(tmp_path / "w.tsv", "\n".join(rows)), "South")}
    assert found["2"].cause and not found["1"].cause
    assert found["1"].correspondence == "The expected word, apart from what is in brackets"


def test_every_witness_is_shown(tmp_path):
    names = [f"L{i}" for i in range(28)]
    rows = [f"{i}|" + "|".join([" ".join(word)] * 28) for i, word in enumerate(proto_words(8), 1)]
    path = write(tmp_path / "t.tsv", "\n".join(["COGID|" + "|".join(names), *rows]))
    audit(path, "L0", report=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    assert {len(witnesses) for row in data["rows"] for _, _, witnesses, _ in row["columns"]} == {27}
