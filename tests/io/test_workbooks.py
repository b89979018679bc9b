import datetime
import re
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
from helpers import family_table, family_wordlist, notes_of, rows_of, run_of, words_of

from fevet import FevetError
from fevet.io import read
from fevet.io.tables import workbook
from fevet.options.reading import Reading

WORDS = [["Gloss", "A", "B"], ["eye", "mata", "maka"], ["ear", "tali\ntari", "kali"]]


def xlsx(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := path / "book.xlsx")
    return path


def _ods_cell(cell):
    if cell is None:
        return "<table:table-cell/>"
    kind = 'office:value-type="string"'
    if isinstance(cell, int):
        kind = f'office:value-type="float" office:value="{cell}"'
    elif cell == "#NAME?":  # As LibreOffice saves it.
        kind += ' table:formula="of:=-mane" office:string-value=""'
    lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(cell).splitlines())
    return f"<table:table-cell {kind}>{lines}</table:table-cell>"


def ods(path, last_row="", styles="", **sheets):
    def row(cells):
        return f"<table:table-row>{''.join(map(_ods_cell, cells))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}{last_row}</table:table>'
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path := path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f"<office:spreadsheet>{styles}{tables}</office:spreadsheet>"
        )
    return path


KINDS = pytest.mark.parametrize("save", [xlsx, ods])


@KINDS
@pytest.mark.parametrize("make", [family_table, family_wordlist])
def test_a_workbook_reads_like_the_text(tmp_path, save, make):
    text = make(tmp_path / "book.tsv")
    rows = [
        [None, *(int(cell) if cell.isdecimal() else cell or None for cell in line.split("\t"))]
        for line in text.read_text("utf-8").splitlines()
    ]
    assert read(save(tmp_path, Words=[["My words"], [], *rows])).corpus == read(text).corpus


@KINDS
def test_the_sheet_with_words_is_found_and_another_can_be_chosen(tmp_path, save):
    about = [["Language", "Family", "Speakers"], *([x, "Foo", "few"] for x in "ABCDEF")]
    path = save(tmp_path, About=about, Words=WORDS, Old=WORDS[:2])
    source = read(path)
    assert words_of(source.corpus)["ear"] == ["A: t a l i", "A: t a r i", "B: k a l i"]
    assert "Only the sheet Words was read; --worksheet" in notes_of(source)
    for name in ("old", 3):
        assert len(read(path, Reading(worksheet=name)).corpus.sets) == 1
    with pytest.raises(FevetError, match="no sheet 'Word'. Did you mean Words"):
        read(path, Reading(worksheet="Word"))


@pytest.mark.parametrize(
    ("save", "cell", "message"),
    [
        (xlsx, "#NAME?", "sheet Words, row 4.*#NAME"),
        (ods, "#NAME?", "sheet Words, row 4.*#NAME"),
        (xlsx, datetime.date(2020, 5, 1), "row 4.*into the date"),
        (xlsx, "=C2", "C4 was never calculated"),
    ],
)
def test_a_cell_that_lost_its_word_is_named(tmp_path, save, cell, message):
    rows = [[None, *row] for row in (*WORDS, ["body", cell, "mane"])]
    with pytest.raises(FevetError, match=message):
        read(save(tmp_path, Words=rows))


def test_a_formula_gives_its_stored_value_and_a_clitic_is_none(tmp_path):
    path = xlsx(tmp_path, Words=[*WORDS, ["too", "=ma", "=C2"], ["not", "ta", '=IF(1,"")']])
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            text = re.sub(r"<f>C2</f><v ?(/>|></v>)", "<f>C2</f><v>maka</v>", text)
            archive.writestr(name, re.sub('(r="C[45]")', r'\1 t="str"', text))
    words = words_of(read(path).corpus)
    assert (words["too"], words["not"]) == (["A: m a", "B: m a k a"], ["A: t a"])


@KINDS
def test_a_workbook_is_never_rewritten_and_its_output_stays_text(tmp_path, save):
    path = save(tmp_path, Words=[*WORDS, ["+body", "-mane", "@x"], ["hand", "lima", None]])
    source, before = read(path), path.read_bytes()
    run = run_of(source, ("hand", "B", "r i m a"))
    with pytest.raises(FevetError, match="never rewrites a workbook"):
        source.check_in_place()
    with pytest.raises(FevetError, match="cannot be a .ods"):
        source.output_folder(tmp_path / "out.ods")
    for name in ("out.xlsx", "out.tsv"):
        source.write(run, tmp_path / name)
        again = read(tmp_path / name)
        assert (again.corpus.sets, len(again.stored)) == (source.corpus.sets, 1)
    cells = [c for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for c in row]
    assert {(cell.data_type, cell.number_format) for cell in cells if cell.value} == {("s", "@")}
    assert list(rows_of(tmp_path / "out.tsv", "\t")[2].values()) == ["'+body", "'-mane", "'@x", ""]
    assert path.read_bytes() == before


@KINDS
def test_the_unpacked_size_is_limited(tmp_path, save, monkeypatch):
    path = save(tmp_path, Words=WORDS)
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", size)
    assert len(read(path).corpus.sets) == 2
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", size - 1)
    with pytest.raises(FevetError, match="when unpacked"):
        read(path)


def test_repeated_cells_count_against_the_limit_unless_they_are_empty(tmp_path):
    row = (
        '<table:table-row table:number-rows-repeated="1048000"><table:table-cell '
        'table:number-columns-repeated="25" {}/></table:table-row>'
    )
    assert len(read(ods(tmp_path, row.format(""), Words=WORDS)).corpus.sets) == 2
    with pytest.raises(FevetError, match="limit of 20,000,000 cells"):
        read(ods(tmp_path, row.format('office:value-type="float" office:value="0"'), Words=WORDS))


def test_an_old_or_locked_workbook_is_refused(tmp_path):
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(508))
    with pytest.raises(FevetError, match="old format.*Save it again as xlsx or ods"):
        read(tmp_path / "old.xls")


def test_an_ods_cell_has_the_font_of_its_column_and_of_its_styles_parent(tmp_path):
    """LibreOffice names a whole column's style once, and may strike out by the line's type."""

    def style(name, parent="", line=""):
        own = f'<style:text-properties style:text-line-through-type="{line}"/>' * bool(line)
        start = f'<style:style style:name="{name}" style:parent-style-name="{parent}">'
        return f"{start}{own}</style:style>"

    def cell(text, name=""):
        named = f'table:style-name="{name}"' * bool(name)
        start = f'<table:table-cell office:value-type="string" {named}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        [cell("Gloss"), cell("A"), cell("B"), cell("C", "Default")],
        [cell("hand"), cell("taka"), cell("taga"), cell("tak")],
        [cell("foot"), cell("pae", "ce1"), cell("pai"), cell("pa", "Default")],
        [
            cell("sun"),
            cell("laa"),
            cell("raa"),
            cell('x<text:span text:style-name="T1">ra</text:span>'),
        ],
    ]
    xml = '<table:table-column table:number-columns-repeated="3"/>'
    xml += '<table:table-column table:default-cell-style-name="Gone"/>'
    xml += "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    path = ods(tmp_path, xml, style("ce1", "Gone") + style("T1", line="none"), Words=[])
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(
            "styles.xml", f"<office:styles>{style('Gone', line='single')}</office:styles>"
        )
    assert words_of(read(path).corpus) == {
        "hand": ["A: t a k a", "B: t a g a"],
        "foot": ["B: p a i", "C: p a"],
        "sun": ["A: l a a", "B: r a a", "C: r a"],
    }


def test_formatting_and_merged_cells_in_ods_mean_what_they_do_in_xlsx(tmp_path):
    def style(name, text):
        return f'<style:style style:name="{name}"><style:text-properties {text}/></style:style>'

    def cell(text, attributes=""):
        start = f'<table:table-cell office:value-type="string" {attributes}>'
        note = "<office:annotation><text:p>ask again</text:p></office:annotation>"
        return f"{start}{note}<text:p>{text}</text:p></table:table-cell>"

    def span(name, text):
        return f'<text:span text:style-name="{name}">{text}</text:span>'

    styles = style("up", 'style:text-position="super 58%"')
    styles += style("out", 'style:text-line-through-style="solid"')
    rows = [
        cell("hand") + cell(f"t{span('up', 'h')}a{span('out', 'x')}ka") + cell("taka"),
        cell("foot")
        + cell("pae", 'table:number-columns-spanned="2"')
        + "<table:covered-table-cell/>",
        cell("sun") + cell("laa") + cell("raa", 'table:style-name="out"'),
    ]
    xml = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    words = words_of(read(ods(tmp_path, xml, styles, Words=WORDS)).corpus)
    assert words["hand"] == ["A: tʰ a k a", "B: t a k a"]
    assert words["foot"] == ["A: p a e", "B: p a e"]
    assert not any(word.startswith("B") for word in words["sun"])
