import shutil

import openpyxl
import pytest
from helpers import (
    CASES,
    EXAMPLE,
    FIXTURES,
    cldf,
    edit,
    family_cldf,
    family_rows,
    family_table,
    family_wordlist,
    fill,
    is_valid,
    proto_words,
    reflexes,
    rows_of,
    snapshot,
    tick,
    words_of,
    write,
)

import fevet as package
from fevet.io import read
from fevet.options.reading import Reading

NORTH = {i: " ".join(reflexes(word)["North"]) for i, word in enumerate(proto_words(40), 1)}
MAKERS = {"cldf": family_cldf, "list.tsv": family_wordlist, "table.tsv": family_table}
#: For the three sets in which North has no word: the cognate, a stranger, and no word.
ANSWERS = {"4": NORTH[4].replace(" ", ""), "20": "ʒɔʁb", "36": "none"}


def outcomes(result):
    return {decision.cognateset_id: decision.outcome for decision in result}


def north(path, id_):
    return [word for word in words_of(read(path).corpus)[id_] if word.startswith("North")]


@pytest.fixture
def asked(fevet, tmp_path):
    """Store North's predictions in the data, and write their sheet."""

    def ask(data, *options, sheet="field.tsv"):
        options = ("--target", "North", "--preset", "instant", "--in-place", *options)
        result = fevet("predict", data, *options, "--sheet", tmp_path / sheet)
        assert not result.status, result.err
        return tmp_path / sheet

    return ask


@pytest.mark.parametrize("blind", [(), ("--blind",)])
@pytest.mark.parametrize("name", MAKERS)
def test_a_sheet_goes_into_the_dataset_once(fevet, asked, tmp_path, name, blind):
    data = MAKERS[name](tmp_path / name)
    before = words_of(read(data).corpus)
    sheet = fill(asked(data, *blind), ANSWERS)
    result = package.accept(data, sheet, in_place=True)
    assert outcomes(result) == {"4": "added", "20": "unjudged", "36": "no such word"}
    source = read(data)
    after = words_of(source.corpus)
    assert set(after["4"]) - set(before["4"]) == {f"North: {NORTH[4]}"}
    assert all(after[id_] == words for id_, words in before.items() if id_ != "4")
    assert ("ʒ", "ɔ", "ʁ", "b") in [entry.tokens for entry in source.entries]
    assert [key[0] for key, _ in source.stored] == ["20"]
    assert name != "cldf" or is_valid(data)

    once = snapshot(tmp_path)
    assert not fevet("accept", data, "--sheet", sheet, "--in-place").status
    assert snapshot(tmp_path) == once
    reconstructor = package.Reconstructor(data, "North", preset="instant")
    reconstructor.fit()
    again = reconstructor.predict_gaps(gaps="all")
    assert [p.cognateset_id for p in again if p.cognateset_id in ANSWERS] == ["20"]


@pytest.mark.parametrize("name", MAKERS)
def test_an_unanswered_sheet_attests_nothing(asked, tmp_path, name, caplog):
    data = MAKERS[name](tmp_path / name)
    sheet, before = asked(data), snapshot(tmp_path)
    assert not package.accept(data, sheet, in_place=True)
    assert snapshot(tmp_path) == before and "no word under Answer" in caplog.text
    fill(sheet, {"4": "*matu"})
    assert outcomes(package.accept(data, sheet, in_place=True)) == {"4": "unclear"}
    assert data.is_dir() or data.read_bytes() == before[data.relative_to(tmp_path)]


def test_an_answer_keeps_its_source_meaning_and_note(asked, tmp_path):
    data = family_cldf(tmp_path / "data")
    sheet = fill(asked(data), {"4": ANSWERS["4"]}, Meaning="old man", Notes="rare")
    before = snapshot(data)
    package.accept(data, sheet, output=tmp_path / "out", source="Notes2026")
    assert snapshot(data) == before and is_valid(tmp_path / "out")
    row = rows_of(tmp_path / "out" / "forms.csv")[-1]
    assert (row["Form"], row["Source"], row["Comment"]) == ("matu", "Notes2026", "rare")
    assert "old man" in row.values() and not row["Prediction_Method"]
    assert north(tmp_path / "out", "4") == [f"North: {NORTH[4]}"]


@pytest.mark.parametrize(
    ("id_", "judged", "outcome"), [("20", "yes", "added"), ("4", "no", "unjudged")]
)
def test_the_user_has_the_last_word_on_cognacy(asked, tmp_path, id_, judged, outcome):
    data = family_wordlist(tmp_path / "w.tsv")
    sheet = fill(asked(data), {id_: ANSWERS[id_]}, Cognate=judged)
    assert outcomes(package.accept(data, sheet, in_place=True)) == {id_: outcome}
    assert len(north(data, id_)) == (outcome == "added")


def test_a_sheet_is_read_from_a_workbook(asked, tmp_path):
    data = family_wordlist(tmp_path / "w.tsv")
    book = openpyxl.load_workbook(sheet := asked(data, sheet="field.xlsx"))
    header, *rows = book.active.rows
    for cells in (dict(zip((c.value for c in header), row, strict=True)) for row in rows):
        cells["Answer"].value = ANSWERS[str(cells["Cognateset_ID"].value)]
    book.save(sheet)
    assert outcomes(package.accept(data, sheet, in_place=True))["4"] == "added"


@pytest.mark.parametrize("name", MAKERS)
def test_a_match_in_a_lexicon_becomes_a_word_of_the_set(fevet, tmp_path, name):
    data, table = MAKERS[name](tmp_path / name), tmp_path / "matches.tsv"
    lexicon = write(tmp_path / "Words1901.tsv", "Form|Gloss\nmatu|elder\nlolo|oil")
    fevet("find", data, "--target", "North", "--lexicon", lexicon, "--table", table)
    assert outcomes(package.accept(data, tick(table, "4"), in_place=True)) == {"4": "added"}
    assert north(data, "4") == [f"North: {NORTH[4]}"]
    text = (data / "forms.csv" if name == "cldf" else data).read_text("utf-8")
    assert "Words1901" in text and "elder" in text
    assert outcomes(package.accept(data, table, in_place=True)) == {"4": "unchanged"}


@pytest.mark.parametrize("kind", ["cldf", "wordlist"])
@pytest.mark.parametrize(("own", "outcome"), [("", "linked"), ("7", "conflict")])
def test_a_match_in_the_data_never_overwrites_a_judgement(fevet, tmp_path, kind, own, outcome):
    rows = [(language, f"c{i}", word, str(i)) for i, language, word in family_rows()]
    rows.append(("North", "sand", NORTH[4], own))
    if kind == "cldf":
        judgements = [(n, row[3]) for n, row in enumerate(rows, 1) if row[3]]
        data = cldf(tmp_path / "data", [row[:3] for row in rows], judgements)
    else:
        lines = (f"{n}|{'|'.join(row[:3])}|{row[3] or 0}" for n, row in enumerate(rows, 1))
        data = write(tmp_path / "w.tsv", "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *lines]))
    fevet("find", data, "--target", "North", "--table", table := tmp_path / "m.tsv")
    before = words_of(read(data).corpus)
    assert outcomes(package.accept(data, tick(table, "4"), in_place=True)) == {"4": outcome}
    source = read(data)
    assert len(source.entries) == len(rows) and words_of(source.corpus)["7"] == before["7"]
    assert len(north(data, "4")) == (outcome == "linked")


def test_only_the_cognate_morpheme_joins_a_partial_set(asked, tmp_path):
    lines = (f"{n}|{x}|c{i}|{word}|{i}" for n, (i, x, word) in enumerate(family_rows(), 1))
    header = ["ID|DOCULECT|CONCEPT|TOKENS|COGIDS", "900|East|other|k a + l o|98 99"]
    data = write(tmp_path / "w.tsv", "\n".join([*header, *lines]))
    package.accept(data, fill(asked(data), {"4": "lumu+matu"}), in_place=True)
    row = rows_of(data, "\t")[-1]
    assert (row["TOKENS"], row["COGIDS"]) == ("l u m u + m a t u", "0 4")
    assert north(data, "4") == [f"North: {NORTH[4]}"]


@pytest.mark.parametrize("name", ["cldf", "wordlist.tsv"])
def test_a_version_1_sheet_is_accepted(tmp_path, name):
    shutil.copytree(FIXTURES / "v1", tmp_path / "v1")
    data = tmp_path / "v1" / name
    result = package.accept(data, tmp_path / "v1" / "sheet.tsv", in_place=True)
    assert {"added", "no such word"} <= set(outcomes(result).values())
    assert len(read(data).stored) < len(read(FIXTURES / "v1" / name).stored)


def test_a_sheet_of_other_data_is_refused(asked, tmp_path):
    sheet = fill(asked(family_wordlist(tmp_path / "w.tsv")), ANSWERS)
    other = family_wordlist(tmp_path / "other.tsv", 12)
    before = other.read_bytes()
    with pytest.raises(package.FevetError, match="field.tsv, line .* no cognate set"):
        package.accept(other, sheet, in_place=True)
    assert other.read_bytes() == before


def test_a_word_that_answers_several_sets_of_its_concept_is_listed_once(asked, tmp_path):
    rows = [(x, "same" if i in (4, 20, 36) else f"c{i}", word, i) for i, x, word in family_rows()]
    lines = ("|".join(map(str, (n, *row))) for n, row in enumerate(rows, 1))
    data = write(tmp_path / "w.tsv", "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *lines]))
    sheet = fill(asked(data), dict.fromkeys(ANSWERS, "[matu], [ʒɔʁb]"))
    result = package.accept(data, sheet, in_place=True)
    assert [("".join(d.segments), d.outcome) for d in result] == [
        ("ʒɔʁb", "unjudged"),
        ("matu", "added"),
    ]
    assert len(read(data).entries) == len(rows) + 2


@pytest.mark.parametrize("name", ["sorted", "renumber"])
def test_the_set_is_found_by_its_witnesses(tmp_path, name):
    def found(state):
        sheet, out = CASES / f"{name}-sheet.tsv", tmp_path / f"{state}.tsv"
        result = package.accept(CASES / f"{name}-{state}.tsv", sheet, output=out)
        assert {decision.outcome for decision in result} <= {"added", "doubtful"}
        return {cognates.words for cognates in read(out, Reading(doubtful=True)).corpus.sets}

    assert found("after") == found("before")


@pytest.mark.parametrize("kind", ["sheet", "blind", "matches"])
def test_renumbered_sets_of_one_concept_are_told_apart(fevet, asked, tmp_path, kind):
    def wordlist(shift):
        rows = (f"{x}|c{i // 2}|{word}|{i ^ shift}" for i, x, word in family_rows() if i > 1)
        return write(tmp_path / "w.tsv", "\n".join(["DOCULECT|CONCEPT|TOKENS|COGID", *rows]))

    if kind == "matches":
        lexicon = write(tmp_path / "l.tsv", f"Form|Gloss\n{ANSWERS['4']}|x")
        fevet(
            "find",
            wordlist(0),
            "--target",
            "North",
            "--lexicon",
            lexicon,
            "--table",
            tmp_path / "m",
        )
        file = tick(tmp_path / "m", "4")
    else:
        options = ["--gaps", "all", *["--blind"] * (kind == "blind")]
        file = fill(asked(wordlist(0), *options), {"4": ANSWERS["4"]})
    assert outcomes(package.accept(wordlist(1), file, in_place=True)) == {"5": "added"}


def test_a_row_whose_set_was_split_is_left_to_the_user(asked, tmp_path):
    data = family_wordlist(tmp_path / "w.tsv")
    sheet = fill(asked(data), {"4": ANSWERS["4"], "36": "none"})
    text = family_wordlist(data).read_text("utf-8")
    data.write_text(text.replace("\t4\tnote 14", "\t99\tnote 14"), "utf-8")
    assert outcomes(package.accept(data, sheet, in_place=True)) == {
        "4": "unclear",
        "36": "no such word",
    }


def test_remarks_attest_nothing(fevet, tmp_path):
    sheet = CASES / "answers-with-remarks.tsv"
    result = package.accept(EXAMPLE, sheet, output=tmp_path / "out")
    assert [decision.outcome for decision in result] == ["unclear"] * 7
    assert len(read(tmp_path / "out").entries) == len(read(EXAMPLE).entries)
    assert fevet("evaluate", "--sheet", sheet, "--format", "tsv").out.endswith("0\t1\t0\t3\t6\n")


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        (["kmetse"], "unclear"),
        (["lolo", "lolo"], "unclear"),
        (["lolo"], "unjudged"),
        (["[kmetse]"], "unjudged"),
    ],
)
def test_an_unrelated_answer_must_look_like_a_word(asked, tmp_path, answers, outcome):
    data = family_wordlist(tmp_path / "w.tsv")
    sheet = fill(asked(data), dict(zip(("4", "20"), answers, strict=False)))
    assert outcomes(package.accept(data, sheet, in_place=True))["4"] == outcome


@pytest.mark.parametrize("name", ["answers-on-two-tabs.xlsx", "answers-on-second-tab.xlsx"])
def test_every_tab_is_read(fevet, tmp_path, name):
    result = package.accept(EXAMPLE, CASES / name, output=tmp_path / "out")
    assert sum(decision.outcome == "added" for decision in result) == 4
    assert fevet("evaluate", "--sheet", CASES / name, "--format", "tsv").out.endswith(
        "4\t0\t0\t6\n"
    )


@pytest.mark.parametrize("name", MAKERS)
def test_corrected_answers(asked, tmp_path, name):
    data = MAKERS[name](tmp_path / name)
    sheet = fill(asked(data), {"4": ANSWERS["4"], "36": "none"}, Notes="Hina")
    package.accept(data, sheet, in_place=True)
    fill(fill(sheet, {"4": ANSWERS["4"]}, Cognate="no"), {"36": NORTH[36]}, Notes="")
    assert outcomes(package.accept(data, sheet, in_place=True)) == {"4": "conflict", "36": "added"}
    assert north(data, "36") == [f"North: {NORTH[36]}"] and not read(data).lacking
    assert name != "cldf" or is_valid(data) and rows_of(data / "forms.csv")[-1]["Comment"] == "Hina"
    edit(sheet, lambda row: {"Answer": row["Answer"].replace("matu", "mato"), "Cognate": ""})
    package.accept(data, sheet, in_place=True)
    assert north(data, "4") == [f"North: {NORTH[4]}"]
