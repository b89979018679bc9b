from helpers import LANGUAGES, family_table, proto_words, reflexes, rows_of, write


def with_errors(path, words):
    """Set 3 has a slip in South, and set 5 a stranger in East."""
    sets = [{language: list(word) for language, word in reflexes(proto).items()} for proto in words]
    sets[2]["South"][1] = "o" if sets[2]["South"][1] != "o" else "a"
    sets[4]["East"] = sets[9]["East"]
    rows = ("|".join([str(i), *(" ".join(s[x]) for x in LANGUAGES)]) for i, s in enumerate(sets, 1))
    return write(path, "\n".join(["COGID|" + "|".join(LANGUAGES), *rows]))


def test_planted_errors_come_first_and_are_explained(fevet, tmp_path):
    words = proto_words(60)
    path, table = with_errors(tmp_path / "t.tsv", words), tmp_path / "audit.tsv"
    result = fevet("audit", path, "--table", table, "--preset", "quick", "--top", 5)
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
        "was trained on 30 of these sets"
        in fevet("audit", family_table(tmp_path / "t"), "--model", saved).err
    )
    result = fevet(
        "audit", with_errors(tmp_path / "new", proto_words(100)[80:]), "--model", saved, "--top", 4
    )
    assert "was trained on" not in result.err
    assert "3/South" in result.out and "5/East" in result.out
