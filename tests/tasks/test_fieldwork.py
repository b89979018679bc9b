import csv

import openpyxl
import pytest
from helpers import EXAMPLE, family_cldf, family_rows, write

from fevet.io.answers import read_answer
from fevet.io.field_sheet import SheetLine, SheetPrediction
from fevet.io.typed import typed_words


def sheet_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def save(path, rows):
    """As a spreadsheet in a German locale would, after sorting."""
    with path.open("w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(
            row | {"Probability": row["Probability"].rstrip("0").replace(".", ",")}
            for row in rows[::-1]
        )


@pytest.fixture
def sheet(fevet, tmp_path):
    path = tmp_path / "sheet.tsv"
    assert not fevet(
        "predict", family_cldf(tmp_path / "in"), "--preset", "instant", "--sheet", path
    ).status
    return path


def test_a_sheet_has_no_ancestor_and_a_page_with_its_checksum(sheet):
    rows = sheet_of(sheet)
    assert {row["Language_ID"] for row in rows} == {"North", "South", "East"}
    assert all(row["Prediction"].startswith("*") and not row["Answer"] for row in rows)
    north = [row["Probability"] for row in rows if row["Language_ID"] == "North"]
    assert north == sorted(north, reverse=True)
    assert rows[0]["Checksum"] in sheet.with_suffix(".html").read_text("utf-8")


def test_a_filled_sheet_keeps_no_such_word_apart_from_wrong(fevet, sheet):
    rows = sheet_of(sheet)
    words = [row["Prediction"][1:] for row in rows]
    answers = [words[0], words[1].replace(" ", ""), f"m u + {words[2]}", "x y z", "none", "'-"]
    save(
        sheet,
        [row | {"Answer": answer} for row, answer in zip(rows, answers + [""] * 2, strict=True)],
    )
    result = fevet("evaluate", "--sheet", sheet, "--format", "tsv")
    assert result.out.endswith("Right\tWrong\tNo such word\tNot asked\n3\t1\t2\t2\n")
    assert rows[0]["Checksum"] in result.err


@pytest.mark.parametrize(
    "change", [lambda rows: rows[1:], lambda rows: [rows[0] | {"Prediction": "*x"}, *rows[1:]]]
)
def test_changed_predictions_break_the_seal(fevet, sheet, change):
    save(sheet, change([row | {"Answer": "x"} for row in sheet_of(sheet)]))
    assert "does not match its checksum" in fevet("evaluate", "--sheet", sheet).err


def test_open_gaps_come_first_and_morphemes_are_assembled(fevet, saved, tmp_path):
    path = write(
        tmp_path / "w.tsv",
        """
        ID|DOCULECT|CONCEPT|TOKENS|COGIDS
        1|South|=eye-ball|m a d a + l o g i|1 2
        2|East|=eye-ball|m a t a + l o k i|1 2
        3|North|eye|m a t a|1
        4|South|hand|l i m a|3
        5|East|hand|l i m a|3
        6|North|hand|p u|4
    """,
    )
    options = "--target", "North", "--gaps", "all", "--sheet", tmp_path / "s.tsv"
    assert not fevet("predict", path, "--model", saved, *options).status
    rows = sheet_of(tmp_path / "s.tsv")
    assert [(r["Gloss"], r["Gap"], r["Prediction"], r["Morphemes"]) for r in rows] == [
        ("'=eye-ball", "open", "*m a t a + l o tʃ i", "m a t a as in ‘eye’ + *l o tʃ i"),
        ("hand", "has another word", "*l i m a", ""),
    ]
    assert "South lima ‘hand’" in rows[1]["Witnesses"]


def answer(cell, predicted="*f a t u"):
    line = SheetLine(
        "here", "North", [SheetPrediction("1", predicted, "", "", 0.5)], {"ANSWER": cell}
    )
    found = read_answer(line, lambda text, _, where: typed_words(text, (), where, stress=False))
    if found.unclear:
        return "unclear"
    return "absent" if found.absent else [" ".join(word.tokens) for word in found.words]


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["[fatu]", "ˈfatu", "Fatu", "/FATU/", "fatu.", "f a t u"], ["f a t u"]),
        (["fatu, hatu", "[fatu] ~ [hatu]"], ["f a t u", "h a t u"]),
        (["", "?", "??", "n/a", "N/A", "NA", "..."], []),
        (["-", "—", "no", "No.", "NONE", "no such word", "∅"], "absent"),
        (["fatu (rock)", "fatu?", "(fatu)", "no fatu", "no f a t u", "*fatu", "**fatu"], "unclear"),
        (["fatu, préstamo", "no, fatu", "nicht gefragt", "✓", "Yes", "fatu - rare"], "unclear"),
        (["[fatu iti]"], ["f a t u + i t i"]),
        (["[no]", "n o", "/no/"], ["n o"]),
    ],
)
def test_answers_as_people_write_them(cells, expected):
    assert {cell: answer(cell) for cell in cells} == dict.fromkeys(cells, expected)


def test_an_answer_is_segmented_as_its_prediction_and_never_guessed():
    assert answer("tangai", "*t a ng/ŋ ai") == ["t a ng/ŋ ai"]
    assert answer("ok", "*o k") == ["o k"]
    assert answer("no", "*n o") == "unclear"


def test_percentages_keep_the_seal(fevet, sheet):
    rows = sheet_of(sheet)
    for row in rows:
        row |= {"Probability": f"{float(row['Probability']):.0%}", "Answer": row["Prediction"][1:]}
    save(sheet, rows)
    assert fevet("evaluate", "--sheet", sheet, "--format", "tsv").out.endswith("8\t0\t0\t0\n")


@pytest.fixture
def questions(fevet, tmp_path):
    """North lacks a suffix, two words for 'stone', and words for 'arm' and 'sky'."""
    extra = [
        ("sky", "cielo", "World", "m u m u l u", "m u m u l u", "50"),
        ("arm", "brazo", "Body", "l i m a", "l i m a", "51"),
        ("stone", "piedra", "World", "m a l u", "m a l u", "52"),
        ("stone", "piedra", "World", "n o l o", "n o l o", "53"),
    ]
    rows = [
        (language, gloss, spanish, field, word, id_)
        for gloss, spanish, field, *words, id_ in extra
        for language, word in zip(("South", "East"), words, strict=True)
    ]
    rows += [("South", "go", "ir", "Motion", "p u + n a", "54 55")]
    rows += [("East", "go", "ir", "Motion", "l o + n a", "56 55")]
    rows += [(x, f"c{i}", "", "", word, i) for i, x, word in family_rows(30) if i % 4]
    lines = ("|".join(map(str, (n, *row))) for n, row in enumerate(rows, 1))
    header = "ID|DOCULECT|CONCEPT|Spanish|Semantic field|TOKENS|COGIDS"
    data = write(tmp_path / "w.tsv", "\n".join([header, *lines]))

    def run(name, *options):
        path = tmp_path / name
        options = "--preset", "instant", "--target", "North", "--sheet", path, *options
        assert not (result := fevet("predict", data, *options)).status, result.err
        return path, path.with_suffix(".html").read_text("utf-8")

    return run


def test_a_compound_is_one_row_and_each_gloss_is_printed_once(questions):
    path, page = questions("s.tsv")
    rows = sheet_of(path)
    assert [(r["Gloss"], r["Spanish"], r["Kind"]) for r in rows][-1] == ("go", "ir", "word")
    assert "stone stone" in " ".join(row["Gloss"] for row in rows)
    assert page.count("stone") == page.count("piedra") == 1
    assert all(word in page for word in ("*malu", "*nolo", "na</b>"))


@pytest.mark.parametrize(
    "order, glosses", [("dataset", "sky arm stone stone go"), ("field", "sky stone stone arm go")]
)
def test_orders(questions, order, glosses):
    path, page = questions("s.tsv", "--order", order)
    assert [row["Gloss"] for row in sheet_of(path)] == glosses.split()
    assert page.count("World") == (order == "field")


def test_fields_from_concepticon(fevet, tmp_path):
    rows = (f"{x}|c{i}|{i % 3}|{word}|{i}" for i, x, word in family_rows())
    text = "\n".join(["DOCULECT|CONCEPT|CONCEPTICON_ID|TOKENS|COGID", *rows])
    write(tmp_path / "c/concepticondata/concepticon.tsv", "ID|SEMANTICFIELD\n0|Time\n2|Kinship")
    options = "--preset", "instant", "--target", "North", "--sheet", tmp_path / "s.tsv"
    options += "--order", "field", "--concepticon", tmp_path / "c"
    assert not fevet("predict", write(tmp_path / "w.tsv", text), *options).status
    found = [(row["Field"], row["Gloss"]) for row in sheet_of(tmp_path / "s.tsv")]
    assert found == [("Kinship", "c20"), ("Time", "c36"), ("Other", "c4")]


def test_a_blind_workbook_shows_no_word_and_is_still_scored(fevet, questions):
    path, page = questions("s.xlsx", "--blind", "--order", "dataset")
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.values
    assert [row[header.index("Gloss")] for row in rows] == ["sky", "arm", "stone", "go"]
    assert not any(
        word in page.partition("<body>")[2] + str(rows) for word in ("*", "lima", "l i m a")
    )
    for row, cell in enumerate(("no", "limu", "Nolo"), 2):
        book.active.cell(row, header.index("Answer") + 1, cell)
    book.save(path)
    assert fevet("evaluate", "--sheet", path, "--format", "tsv").out.endswith("1\t1\t1\t1\n")


def test_only_proto_forms_are_starred_among_the_witnesses(fevet, tmp_path):
    options = ("--preset", "instant", "--with-reconstructions")
    fevet("predict", EXAMPLE, *options, "--sheet", tmp_path / "s.tsv")
    cited = [w for row in sheet_of(tmp_path / "s.tsv") for w in row["Witnesses"].split("; ")]
    assert {w.split()[0] for w in cited if "*" in w} == {"ProtoPolynesian"}
