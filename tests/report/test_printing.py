"""Documents fit on A4, and lose no letter, as LaTeX and as a page."""

import re
import shutil
import subprocess

import pytest
from helpers import proto_words, reflexes, write

from fevet import Project
from fevet.report.printing.document import Document, Grid, Paragraph
from fevet.report.printing.fitting import fitted
from fevet.report.printing.latex import as_latex

ENGINES = list(filter(shutil.which, ("xelatex", "lualatex")))
needs_latex = pytest.mark.skipif(not ENGINES, reason="needs xelatex or lualatex")
NAMES = [f"Upper-Kapingamarangi & Nukuoro_{number} of the Lagoon" for number in range(29)]
NAMES.append("Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch" * 2)
NOTE = r"""\input{x} 50% $a^b_c$ #1 ~ "q" `g' -- ⟨ȶ⟩ ∅"""


def compiled(path, engine=None):
    """The exit status, and the log."""
    command = [engine or ENGINES[0], "-interaction=nonstopmode", "-halt-on-error", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True)
    return done.returncode, path.with_suffix(".log").read_text("utf-8", "replace")


def has_font(name):
    listed = shutil.which("fc-list") and subprocess.run(["fc-list", name], capture_output=True)
    return bool(listed and listed.stdout)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Thirty languages with long names."""
    folder, rows = tmp_path_factory.mktemp("printing"), ["ID|DOCULECT|CONCEPT|TOKENS|COGID"]
    for set_id, proto in enumerate(proto_words(8), 1):
        words = list(reflexes(proto).values())
        for number, name in enumerate(NAMES):
            rows.append(f"{len(rows)}|{name}|[*{set_id}]|{' '.join(words[number % 4])}|{set_id}")
    project = Project.create(write(folder / "words.tsv", "\n".join(rows)), folder / "project", "P")
    project.edit_set(1, note=NOTE)
    project.edit_word(1, segments="ŋ ɔ̃ ⁵⁵")
    return project


def test_a_wide_table_is_split_and_loses_no_column():
    parts = fitted(Grid(["No.", *NAMES], [["1", *["tʃʰ"] * 30]]), landscape=False)
    assert len(parts) > 1
    assert [name for part in parts for name in part.grid.header[1:]] == NAMES
    assert all(part.grid.header[0] == "No." and sum(part.shares) < 1.0001 for part in parts)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_dictionary_compiles_within_the_margins_and_with_the_users_files(
    project, tmp_path, engine
):
    write(tmp_path / "my-book-preamble.tex", r"\newcommand{\mine}{My own words}\title{Mine}")
    write(tmp_path / "my-book-introduction.tex", r"\typeout{\mine}")
    project.write_dictionary(tmp_path / "my book.tex")
    status, log = compiled(tmp_path / "my book.tex", engine)
    assert status == 0, log[-2000:]
    assert "My own words" in log
    assert not re.findall("Overfull.*|Missing character.*", log)
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", tmp_path / "my book.pdf", "-"]).decode()
        assert NOTE.replace(" ", "") in "".join(text.split())


@needs_latex
@pytest.mark.parametrize(
    ("gloss", "font"), [("水、火", "Noto Serif CJK SC"), ("पानी", "Noto Serif Devanagari")]
)
def test_a_script_gets_a_font_or_stops_the_run(tmp_path, caplog, gloss, font):
    caplog.set_level("INFO")
    path = tmp_path / "gloss.tex"
    path.write_bytes(as_latex(Document("", [Paragraph(gloss)]), path))
    assert font in caplog.text
    status, log = compiled(path)
    assert bool(status) == ("Missing character" in log)
    assert status == 0 or not has_font(font)


@needs_latex
def test_a_letter_that_no_font_has_is_an_error(tmp_path):
    path = tmp_path / "private.tex"
    path.write_bytes(as_latex(Document("", [Paragraph("\U0010fff0")]), path))
    status, log = compiled(path)
    assert status and "Missing character" in log


def test_the_page_prints_within_the_margins(project, tmp_path, browse):
    project.write_dictionary(tmp_path / "book.html")
    page = browse(tmp_path / "book.html")
    page.set_viewport_size({"width": 642, "height": 900})  # The 170 mm between the margins of A4.
    page.emulate_media(media="print")
    overflowing = """[...document.querySelectorAll("html, td, th, p")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText)"""
    assert page.evaluate(overflowing) == []
    assert NOTE in page.inner_text("body")
