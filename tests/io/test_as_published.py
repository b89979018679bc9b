"""Workbooks, dictionaries, profiles, trees and rules as people keep and publish them."""

import datetime
import io
import json
import zipfile

import openpyxl
import pycldf
import pytest
from helpers import edit, proto_words, reflexes, rows_of, words_of, write
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from fevet import FevetError, accept, find, sound_laws
from fevet.io import read
from fevet.io.lexicons import Dictionary
from fevet.io.newick import parse
from fevet.io.profiles import Profile
from fevet.io.typed import Typist
from fevet.options.reading import Reading

NAMES = ("North", "South", "East")
ROWS = [
    [f"gloss {i}", *("".join(reflexes(word)[name]) for name in NAMES)]
    for i, word in enumerate(proto_words(40))
]


def table(path, rows):
    return write(path, "\n".join("|".join(row) for row in rows))


def sets(path, **options):
    found = words_of(read(path, Reading(**options)).corpus).values()
    return sorted(words for words in found if words[1:])


@pytest.fixture
def plain(tmp_path):
    return table(tmp_path / "plain.tsv", [["Gloss", *NAMES], *ROWS])


def workbook(path, rows, change):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


def test_cognate_codes_are_the_judgements(tmp_path, plain):
    expected = [[word for word in words if "East" not in word] for words in sets(plain)]
    under = [own for row in ROWS for own in (row, ["", "1", "1", "2"])]
    beside = [[str(i), x[0], x[1], "1", x[2], "1", x[3], "2"] for i, x in enumerate(ROWS, 1)]
    header = [["No.", "Gloss"], ["", "", "North", "", "South", "", "East", ""]]
    noted = [["Gloss", *NAMES, "Notes"], *([*row, "seen"] for row in under)]
    for rows in ([["Gloss", *NAMES], *under], noted, header + beside):
        assert sets(table(tmp_path / "coded.tsv", rows)) == sorted(x[-2:] for x in expected)


def test_glosses_in_related_languages_and_remarks_are_no_words(tmp_path, plain):
    glosses = ["".join(word) for word in proto_words(40, seed=1)]
    rows = [
        [x[0], y, y + "s", f"<{x[1]}>(agua){{Doe:1}}", *x[2:]]
        for x, y in zip(ROWS, glosses, strict=True)
    ]
    header = ["English", "Spanish2", "Portuguese2", *NAMES]
    assert sets(table(tmp_path / "glossed.tsv", [header, *rows])) == sets(plain)


@pytest.mark.parametrize(
    "rows, message",
    [
        (
            [["Gloss", *NAMES], *ROWS[:9], ["rain", "pa"], ["po", "papo", "papo"]],
            "line 11 and the next",
        ),
        ([["Gloss", "nakale", "nagale", "nakali"], *ROWS], "looks like a row of words"),
        (
            [["Gloss", *NAMES, "Wayuu"]]
            + [[*x, "".join(y)] for x, y in zip(ROWS, proto_words(40, seed=2), strict=True)],
            "Wayuu correspond to nobody's",
        ),
    ],
)
def test_a_bad_guess_stops_the_run(tmp_path, rows, message):
    with pytest.raises(FevetError, match=message):
        read(table(tmp_path / "odd.tsv", rows))


def test_a_question_is_a_gloss(tmp_path):
    data = write(tmp_path / "w.tsv", "ID|DOCULECT|CONCEPT|FORM\n1|A|who?|ma\n2|B|who?|mo")
    assert sets(data, cognates="concept") == [["A: m a", "B: m o"]]


def test_formatting_means_what_its_author_meant(tmp_path):
    def change(sheet):
        raised, struck = InlineFont(vertAlign="superscript"), InlineFont(strike=True)
        sheet["B3"] = CellRichText("t", TextBlock(raised, "h"), "a", TextBlock(struck, "k"), "ga")
        sheet["D3"].font = Font(strike=True)
        sheet.merge_cells("A1:D1")
        sheet.merge_cells("B4:C4")
        sheet.row_dimensions[4].hidden = True

    rows = [
        ["My words"],
        ["Gloss", *NAMES],
        ["a", "", "ta_x000D_\nda", "ka"],
        ["b", "mi", None, "me"],
    ]
    source = read(workbook(tmp_path / "w.xlsx", rows, change))
    assert list(words_of(source.corpus).values()) == [
        ["North: tʰ a g a", "South: t a", "South: d a"],
        ["North: m i", "South: m i", "East: m e"],
    ]
    assert "hides rows" in " ".join(source.notes.warnings)


def test_the_first_letters_of_a_cell_have_the_cells_font(tmp_path):
    def change(sheet):
        sheet["B2"] = CellRichText("mat ", TextBlock(InlineFont(sz=11), "mut"))
        sheet["C2"] = CellRichText("n", TextBlock(InlineFont(sz=11), "da"))
        sheet["B2"].font, sheet["C2"].font = Font(strike=True), Font(vertAlign="superscript")

    source = read(workbook(tmp_path / "w.xlsx", [["Gloss", *NAMES], ["a", "", "", "da"]], change))
    assert list(words_of(source.corpus).values()) == [["North: m u t", "South: ⁿd a", "East: d a"]]


def test_a_spoilt_id_or_word_is_refused(tmp_path):
    rows = [
        ["ID", "DOCULECT", "IPA", "COGID"],
        *([i, x, "ma", datetime.date(2026, 1, 2)] for i, x in ((1, "A"), (2, "B"))),
    ]
    with pytest.raises(FevetError, match="row 2: a spreadsheet made the date"):
        read(workbook(tmp_path / "w.xlsx", rows, id))
    old = zipfile.ZipFile(
        io.BytesIO(workbook(tmp_path / "w.xlsx", [rows[0], [1, "A", "=ma", 1]], id).read_bytes())
    )
    with zipfile.ZipFile(tmp_path / "w.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>")
            )
    with pytest.raises(FevetError, match="=ma, may be a word"):
        read(tmp_path / "w.xlsx")


def test_the_sheet_with_the_named_columns_is_read(tmp_path, plain):
    def change(sheet):
        sheet.parent.create_sheet("Progress").append(["language", "form", "status"])

    path = workbook(tmp_path / "w.xlsx", [["Gloss", *NAMES], *ROWS], change)
    assert sets(path, language_columns=NAMES) == sets(plain)


LIFT = """<?xml version="1.0"?><lift version="0.13">
<entry id="a"><lexical-unit><form lang="qaa"><text>shima</text></form>
<form lang="qaa-fonipa"><text>ʃima</text></form></lexical-unit>
<variant><form lang="qaa"><text>sima</text></form></variant>
<sense><gloss lang="fr"><text>main</text></gloss><gloss lang="en"><text>hand</text></gloss></sense>
<sense><gloss lang="en"><text><span>fi</span>ve</text></gloss></sense></entry>
<entry id="b"><lexical-unit><form lang="qaa"><text>na</text></form></lexical-unit>
<trait name="morph-type" value="suffix"/></entry>
<entry id="c" dateDeleted="2020">
<lexical-unit><form lang="qaa"><text>ku</text></form></lexical-unit></entry>
<entry id="d" order="2"><lexical-unit><form lang="qaa"><text>tupo</text></form></lexical-unit>
<sense><definition><form lang="en"><text>big
fish</text></form></definition></sense></entry></lift>"""
TOOLBOX = (
    "\\_sh v3.0 MDF\n\n\\lx shima\n\\ph ʃima\n\\va sima\n\\ge hand\n\\gn main\n\\sn 2\n\\ge five\n"
    "\\se tupo\n\\hm 2\n\\de big\nfish\n\n\\lx -na\n\\ge his\n"
)


def cldf_dictionary(folder):
    dataset = pycldf.Dictionary.in_dir(folder)
    dataset.add_columns("EntryTable", "IPA", "Variant")
    dataset.add_columns("SenseTable", "gn")
    entries = [("a", "shima", "ʃima", "sima"), ("b", "-na", "", ""), ("d", "tupo", "", "")]
    senses = [("1", "hand", "a", "main"), ("2", "five", "a", ""), ("3", "big fish", "d", "")]
    names = ("ID", "Headword", "IPA", "Variant"), ("ID", "Description", "Entry_ID", "gn")
    dataset.write(
        EntryTable=[dict(zip(names[0], x, strict=True), Language_ID="East") for x in entries],
        SenseTable=[dict(zip(names[1], x, strict=True)) for x in senses],
    )
    return folder


def headwords(path, plain, *fields):
    corpus = read(plain).corpus
    words = Dictionary(path, corpus, ["East"], *fields).words(Typist(corpus, Reading()))["East"]
    return [(word.form, "".join(word.tokens), word.gloss) for word in words]


def test_the_three_formats_give_the_same_words(tmp_path, plain):
    files = write(tmp_path / "d.lift", LIFT), write(tmp_path / "d.db", TOOLBOX)
    for path, french in zip(
        (*files, cldf_dictionary(tmp_path / "d")), ("fr", "gn", "gn"), strict=True
    ):
        assert headwords(path, plain) == [
            ("shima", "ʃima", "hand; five"),
            ("sima", "sima", "hand; five"),
            ("tupo", "tupo", "big fish"),
        ]
        assert headwords(path, plain, None, french)[0][2] == "main"
    assert headwords(files[1], plain, "lx") == [("shima", "shima", "hand; five")]
    with pytest.raises(FevetError, match="no field 'xx'"):
        headwords(files[0], plain, "xx")


def test_xml_entities_are_refused(tmp_path, plain):
    text = LIFT.replace("?><lift", '?><!DOCTYPE lift [<!ENTITY a "b">]><lift')
    with pytest.raises(FevetError, match="entities"):
        headwords(write(tmp_path / "d.lift", text), plain)


def test_homograph_numbers_and_short_words_are_no_sounds(tmp_path, plain):
    path = write(
        tmp_path / "d.tsv", "Headword|Gloss\nnale1|a\nnale₂|b\nyaayo yue|c\nmopa1; mopo2|d\n***|e"
    )
    assert [x[1] for x in headwords(path, plain)] == ["nale", "nale", "yaayo+yue", "mopa", "mopo"]


def test_an_indexed_sound_is_no_homograph_number(tmp_path, plain):
    path = write(tmp_path / "d.tsv", "Form|Gloss\nm a h₂|a\nt a r1|b\nk a n a 2|c")
    assert [x[1] for x in headwords(path, plain)] == ["mah₂", "tar1", "kana"]
    data = write(tmp_path / "w.tsv", "Gloss|North|East\na|m a h₂|m a h₂\nb|t a|t a\nc|k a|k a")
    path = write(tmp_path / "e.tsv", "Form|Gloss\ntah₂|a\ntaka₂|b")
    assert [x[1] for x in headwords(path, data)] == ["tah₂", "taka"]


def test_accept_cites_the_entry(tmp_path):
    data = table(tmp_path / "w.tsv", [["Gloss", *NAMES], [*ROWS[0][:3], ""], *ROWS[1:]])
    lexicon = write(tmp_path / "east.db", f"\\lx {ROWS[0][3]}\n\\hm 2\n\\ge gloss 0")
    find(data, "East", lexicon=lexicon, table=tmp_path / "m.tsv")
    accept(data, edit(tmp_path / "m.tsv", lambda _: {"Accept": "x"}), in_place=True)
    assert f"east, Entry {ROWS[0][3]}_2" in rows_of(data, "\t")[0]["Source_Notes"]


@given(text=st.lists(st.sampled_from([*TOOLBOX.split(), *LIFT.split("<"), "\n", "<", "\\"])))
def test_any_dictionary_is_read_or_refused(tmp_path, plain, text):
    for start in ("\\lx a\n", "<lift>"):
        try:
            assert headwords(write(tmp_path / "d.txt", start + " ".join(text)), plain)
        except FevetError as error:
            assert "d.txt" in str(error)


GRAPHEMES = {
    "u": "u",
    "uu": "uː",
    "ú": "ú/u",
    "t": "t",
    "^t": "tʰ",
    "a": "a",
    "a$": "ə",
    "^": "NULL",
    "$": "NULL",
}


@given(st.lists(st.text("tuúa", min_size=1, max_size=5), min_size=1, max_size=3))
def test_words_are_segmented_as_pylexibank_does(tmp_path, words):
    from pylexibank import Dataset

    rows = [["Grapheme", "Comments", "IPA"], *([x, "", y] for x, y in GRAPHEMES.items())]
    path, form = table(tmp_path / "etc" / "orthography.tsv", rows), " ".join(words)
    dataset = type("Own", (Dataset,), {"id": "own", "dir": tmp_path})()
    assert Profile(path).segment(form) == dataset.tokenizer({}, form)


def test_the_rest_of_the_profiles_specification(tmp_path):
    path = write(tmp_path / "p.tsv", "Grapheme|Comments|Sound\nx|rare|k s\na||a")
    write(tmp_path / "p.rules", "k s,ks")
    assert Profile(path).segment("xa") == ["ks", "a"]
    columns = [{"name": "Grapheme"}, {"name": "Comments"}, {"name": "Sound", "separator": " "}]
    described = {
        "url": "p.tsv",
        "dialect": {"delimiter": "\t"},
        "tableSchema": {"columns": columns},
    }
    (tmp_path / "m.json").write_text(json.dumps({"tables": [described]}), "utf-8")
    assert Profile(tmp_path / "m.json").segment("xa") == ["k", "s", "a"]
    with pytest.raises(FevetError, match="line 2 has a context under Left"):
        Profile(write(tmp_path / "q.tsv", "Left|Grapheme|IPA\n^|a|ʔ a"))


def test_nexus_numbers_are_leaves_or_support():
    taxa = "#NEXUS\nBEGIN TAXA; DIMENSIONS NTAX=3; TAXLABELS A 'B b' C; END;"
    (tree,) = parse(f"{taxa} BEGIN TREES; TREE t = ((1,2)1,3); END;", "t.nex")
    assert [node.unquoted_name for node in tree.walk()] == [None, "1", "A", "B b", "C"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("#NEXUS\nBEGIN TREES; UTREE t = (A,B,C); END;", "unrooted"),
        ("#NEXUS\nBEGIN TREES; TREE t = [&U] (A,B,C); END;", "unrooted"),
        ("[&U] (A,B,C);", "unrooted"),
        ("#NEXUS\nBEGIN TREES; END;", "holds no"),
        ("(" * 2000 + "A" + ",B)" * 2000 + ";", "too deeply"),
    ],
    ids=range(5),
)
def test_a_tree_is_refused_with_its_cause(text, cause):
    with pytest.raises(FevetError, match=cause):
        parse(text, "t.nex")


def test_the_tree_that_has_the_languages_is_taken(tmp_path, plain):
    forest = write(tmp_path / "f.nwk", "((X,Y),Z);\n((North,South)West,East);")
    assert {d.language for d in sound_laws(plain, ancestor="West", tree=forest).derivations} == {
        "North",
        "South",
    }


@pytest.mark.parametrize(
    "text, message",
    [
        ("k > s / _%a", "% starts a comment"),
        ("p t k > b d g", "write p, t, k > b, d, g"),
        ("k > ∅ / _{ta,ti}", "law of its own"),
        ("[p t] / [b d] / V _ V", r"Brassica.*\{p, t\} > \{b, d\} / V _ V"),
        ("voicing:\n{p, t} => {b, d}", "Lexurgy"),
    ],
)
def test_other_notations_of_rules_are_named(tmp_path, plain, text, message):
    with pytest.raises(FevetError, match=f"line 1: .*{message}"):
        sound_laws(plain, reference="North", rules=write(tmp_path / "r.txt", text))


def test_rules_of_a_language_with_a_percent_sign_read_back(tmp_path):
    data = table(tmp_path / "w.tsv", [["Gloss", "North", "So%th", "East"], *ROWS])
    found = sound_laws(data, reference="North", write_rules=tmp_path / "r.txt")
    again = sound_laws(data, reference="North", rules=tmp_path / "r.txt")
    assert [d.expected for d in again.derivations] == [d.expected for d in found.derivations]
