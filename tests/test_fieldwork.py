import csv

import pytest
from helpers import family_cldf, write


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
def sheet(fevet, saved, tmp_path):
    path = tmp_path / "sheet.tsv"
    assert not fevet(
        "predict", family_cldf(tmp_path / "in"), "--model", saved, "--sheet", path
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
        1|South|=eye-ball|m a d a + k i l o|1 2
        2|East|=eye-ball|m a t a + k i l o|1 2
        3|North|eye|m a t a|1
        4|South|hand|l i m a|3
        5|East|hand|l i m a|3
        6|North|hand|p u|4
    """,
    )
    options = "--target", "North", "--gaps", "all", "--sheet", tmp_path / "s.tsv"
    assert not fevet("predict", path, "--model", saved, *options).status
    rows = sheet_of(tmp_path / "s.tsv")
    assert [(r["Gloss"], r["Gap"], r["Prediction"], r["Whole_Word"]) for r in rows] == [
        ("'=eye-ball", "open", "*tʃ i l o", "*m a t a + tʃ i l o"),
        ("hand", "has another word", "*l i m a", ""),
    ]
    assert "South lima ‘hand’" in rows[1]["Witnesses"]
