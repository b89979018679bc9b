import re

import pytest
from edictor.wordlist import fetch_wordlist
from helpers import family_cldf, family_table, family_wordlist, rows_of, run_of, words_of, write

from fevet import FevetError
from fevet.io import read
from fevet.io.flat import read_table
from fevet.io.tables.writing import table_file
from fevet.report.tables import Table
from fevet.util.quiet import import_lingpy

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "mac": lambda text: text.replace("\n", "\r").encode(),
    "commas": lambda text: text.replace("\t", ",").encode(),
    "semicolons": lambda text: ("sep=;\n" + text.replace("\t", ";")).encode(),
    "quoted": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).encode(),
    "header case": lambda text: re.sub(
        "COGID|TOKENS|DOCULECT", lambda m: m[0].title(), text
    ).encode(),
    "spaces": lambda text: text.replace(" ", "\u00a0").replace("\t", " \t ").encode(),
    "empty rows": lambda text: text.replace("\n", "\n\t\t\n\n").encode(),
    "empty columns": lambda text: re.sub(r"(?m)^(.+)$", r"\t\1\t", text).encode(),
    "title": lambda text: ("My data, 2020\t\t\n\n" + text).encode(),
    "decimal ids": lambda text: re.sub(r"(?m)(^|\t)(\d+)(?=\t)", r"\1\2.0", text).encode(),
}


@pytest.mark.parametrize("make", [family_table, family_wordlist])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_from_a_spreadsheet_reads_like_the_clean_one(tmp_path, make, how):
    path = make(tmp_path / "data.txt")
    clean = read(path).corpus
    path.write_bytes(SAVED[how](path.read_text("utf-8")))
    source = read(path)
    assert source.corpus == clean
    source.write(run_of(source, ("4", "North", "t a")), tmp_path / "out")
    assert read(tmp_path / "out").corpus.sets == clean.sets
    if make is family_wordlist:
        assert len(import_lingpy().Wordlist(str(tmp_path / "out"))) == len(source.entries) + 1


@pytest.mark.parametrize(
    "how", ["bom", "utf-16", "semicolons", "quoted", "empty rows", "decimal ids"]
)
def test_cldf_tables_from_a_spreadsheet_read_like_the_clean_ones(tmp_path, how):
    clean = read(family_cldf(tmp_path)).corpus
    for path in tmp_path.glob("*.csv"):
        saved = SAVED[how](path.read_text("utf-8").replace(",", "\t")).removeprefix(b"sep=;\n")
        path.write_bytes(saved.replace(b"\t", b","))
    assert read(tmp_path).corpus == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("COGID\tA\tB\n1\tm ə\tm a\n".encode().decode("cp1252").encode(), "line 2.*Windows-1252"),
        (b"PK\x03\x04....", "workbook"),
        (b"", "is empty"),
        (b"COGID\tA\tA\n", "two columns named A"),
        (b"COGID\tA\tB\n1\ta\tb\n1\ta\tb\n", "line 3.*also on line 2"),
        (b"COGID\tA\tB\n\ta\tb\n", "line 2 has no COGID"),
        (b"COGID\tA\tB\n1\ta\tb\tc\n", "line 2 has 4 cells"),
        (b"COGID\tA\t\tB\n1\ta\tb\tc\n", "line 2.*without a name"),
        (b"ID\tDOCULECT\tTOKENS\n1\tA\ta\n1\tB\ta\n", "line 3.*also on line 2"),
        (b"ID\tDOCULECT\tTOKENS\n1\t\ta\n", "line 2 has no DOCULECT"),
        (b"COGID\t" + b"\t".join(b"%d" % i for i in range(2001)), "limit is 2000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause_named(tmp_path, content, message):
    (tmp_path / "bad.tsv").write_bytes(content)
    with pytest.raises(FevetError, match=f"bad.tsv.*{message}"):
        read(tmp_path / "bad.tsv")


def test_a_cognate_table(tmp_path):
    source = read(write(tmp_path / "t.tsv", "COGID|1|2|3\na-1|t a|?|-\nb|m u||? m o"))
    assert words_of(source.corpus) == {"a-1": ["1: t a"], "b": ["1: m u"]}
    assert [(q.cognates.id, q.language) for q in source.corpus.requests] == [("a-1", "2")]
    run = run_of(source, ("a-1", "2", "d a"), ("b", "Ur", "m u"))
    source.write(run, tmp_path / "out.tsv")
    source.write_results(run, tmp_path / "results.tsv")
    assert [line.split("\t")[:-1] for line in (tmp_path / "out.tsv").read_text().splitlines()] == [
        ["COGID", "1", "2", "3", "Ur"],
        ["a-1", "t a", "? d a", "-", ""],
        ["b", "m u", "", "? m o", "? m u"],
    ]
    assert (
        tmp_path / "results.tsv"
    ).read_text() == "COGID\t1\t2\t3\tUr\na-1\t\td a\t\t\nb\t\t\t\tm u\n"


WORDLIST = """
    # My wordlist
    @author: unknown
    ID|TAXA|GLOSS|SEGMENTS|COGIDS|MINE
    #
    10|A|hand|t a + m a n|7 8|say "hi
    20|B|hand|m o n + k i|8 0|"quoted"?
    # the rest is unjudged
    35|C|eye|p u|0|
"""


def test_a_wordlist_keeps_ids_comments_and_columns(tmp_path):
    source, out = read(write(tmp_path / "w.tsv", WORDLIST)), tmp_path / "out.tsv"
    assert words_of(source.corpus) == {"7": ["A: t a"], "8": ["A: m a n", "B: m o n"]}
    source.write(run_of(source, ("8", "C", "m u n")), out)
    written = [line for line in out.read_text().splitlines() if not line.startswith("#@")]
    lines = zip(source.path.read_text().splitlines(), written, strict=False)
    assert all(new.startswith(old) for old, new in lines)
    wordlist = import_lingpy().Wordlist(str(out))
    assert list(wordlist) == [10, 20, 35, 36]
    assert [
        wordlist[36, name] for name in ("doculect", "concept", "cogids", "prediction_method")
    ] == ["C", "hand", [8], "fevet test"]
    assert wordlist[36, "quintiles"] == "m|m|m|x|x u|u|u|x|x n|n|n|x|x"
    again = read(out)
    assert again.corpus.sets == source.corpus.sets
    again.write_in_place(run_of(again, ("8", "C", "m i n")))
    assert [(e, s) for e, s in read(out).stored] == [(("8", "hand", "C"), ("m", "i", "n"))]
    assert list(import_lingpy().Wordlist(str(out))) == [10, 20, 35, 36]


def test_a_written_wordlist_opens_in_edictor(tmp_path):
    source = read(family_wordlist(tmp_path / "w.tsv"))
    source.write(run_of(source, ("4", "North", "t a")), tmp_path / "out.tsv")
    # The fragment takes the query that edictor appends for its server.
    wordlist = fetch_wordlist(
        "out", to_lingpy=True, base_url=tmp_path.as_uri(), script_url="/out.tsv#"
    )
    assert len(wordlist) == len(source.entries) + 1
    assert wordlist[1, "quintiles"] == " ".join(wordlist[1, "tokens"])
    assert wordlist[len(wordlist), "quintiles"].strip("- ") == "t|t|t|x|x a|a|a|x|x"


def test_unsegmented_words_are_segmented_and_the_summary_says_so(tmp_path):
    source = read(
        write(tmp_path / "w.tsv", "ID|DOCULECT|CONCEPT|IPA|COGID\n1|A|c|*tʃaː-ma|1\n2|B|c|tʰa|1")
    )
    assert words_of(source.corpus) == {"1": ["A: tʃ aː m a", "B: tʰ a"]}
    assert "fevet segmented the column IPA" in " ".join(source.notes.assumed)


def test_text_is_never_a_formula_or_latex(tmp_path):
    cells = ["=1+1", "-ma", "+ a", "@x", "'=kept", "a & b_c"]
    (tmp_path / "t.tsv").write_bytes(
        table_file(tmp_path / "t.tsv", [["Word", "N"], *([cell, 1] for cell in cells)])
    )
    assert not any(row["Word"][0] in "=+-@" for row in rows_of(tmp_path / "t.tsv", "\t"))
    assert [row["WORD"] for _, row in read_table(tmp_path / "t.tsv", ["Word"])] == cells
    latex = Table("t", "T", ["Word"], [["*a & b_c"]]).render("latex")
    assert r"{*}a \& b\_c" in latex


@pytest.mark.parametrize(
    "text",
    [
        "COGID|Gloss|A|B\n1|hand|tʃama|tʰama",
        "ID|DOCULECT|TOKENS|COGID\n1|A|tʃama|1.00E+00\n2|B|tʰama|１",
    ],
)
def test_whole_words_in_place_of_segments(tmp_path, text):
    source = read(write(tmp_path / "t.tsv", text))
    assert words_of(source.corpus) == {"1": ["A: tʃ a m a", "B: tʰ a m a"]}
    assert "fevet segmented the words" in " ".join(source.notes.assumed)


def test_language_names_that_look_like_slips_are_reported(tmp_path):
    source = read(write(tmp_path / "t.tsv", "COGID|Atsi|ATSI.|Bola\n1|t a|t a|t a"))
    assert source.notes.warnings[0].endswith("Atsi, ATSI..")


def test_lingpys_numeric_columns_get_a_number_in_predicted_rows(tmp_path):
    text = "ID|DOCULECT|TOKENS|COGID|SCAID|ORCHID\n1|A|t a|1|4|x\n2|B|t a|1|4|y\n3|C|m a|2|5|z"
    source = read(write(tmp_path / "in.tsv", text))
    source.write(run_of(source, ("1", "C", "t a")), tmp_path / "out.tsv")
    row = rows_of(tmp_path / "out.tsv", "\t")[-1]
    assert (row["COGID"], row["SCAID"], row["ORCHID"]) == ("1", "0", "")


@pytest.mark.parametrize(
    ("rows", "languages", "message"),
    [(10_001, 2, "set 1 has 10001 forms.*limit is 10000"), (2_001, 2_001, "limit is 2000")],
)
def test_too_large_a_set_and_too_many_languages_are_refused(tmp_path, rows, languages, message):
    body = "".join(f"{n}|L{n % languages}|t a|1\n" for n in range(1, rows + 1))
    with pytest.raises(FevetError, match=message):
        read(write(tmp_path / "in.tsv", "ID|DOCULECT|TOKENS|COGID\n" + body))


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.tsv").open("wb") as file:
        file.truncate(101 * 2**20)
    with pytest.raises(FevetError, match="huge.tsv is larger than the limit of 100 MB"):
        read(tmp_path / "huge.tsv")


def test_an_id_of_thousands_of_digits_is_text(tmp_path):
    path = write(tmp_path / "in.tsv", f"ID|DOCULECT|TOKENS|COGID\n{'9' * 5000}|A|t a|1\n2|B|t a|1")
    assert words_of(read(path).corpus) == {"1": ["A: t a", "B: t a"]}
