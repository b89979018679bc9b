"""The dictionary that a project stands for. Printing it is tested in test_printing.py."""

import html
import re
import shutil

import pytest
from helpers import EXAMPLE, ROOT, proto_words, reflexes, write

import fevet
from fevet import FevetError, Project
from fevet.report.dictionary.entries import Stage
from fevet.report.dictionary.references import References
from fevet.report.dictionary.words import cited_word, source_spelling
from fevet.report.printing.document import plain
from fevet.tasks.predict import predict

BIBLIOGRAPHY = r"""
@book{mueller, author={M{\"u}ller, Eva}, title={Words \& things}, year={1995}, publisher={P}}
@book{meyer, author={Meyer, Jan}, title={100% of verbs}, year={1995}, publisher={P}}
@book{unused, author={Zorn, Al}, title={Something else}, year={2001}, publisher={P}}
"""
#: Besides the regular family: language, gloss, spelling, segments and set.
SPECIAL_WORDS = """
North|hand, arm|tima|t i m a|hand
South|wrist|tima-hi|t i m a + h i|hand
East|hand, arm|tiwa|t i w a|hand
East|hand, arm|thima|t i m a|hand
North|canoe|lamu|l a m u|canoe
South|canoe|lamu|l a m u|canoe
East|canoe|lamu|l a m u|canoe
South|fern|nalu|n a l u|fern
East|fern|nalu|n a l u|fern
"""


class Book:
    """A dictionary's page as text, with each underlined stretch in angle brackets."""

    def __init__(self, path):
        self.page = path.read_text("utf-8").partition("<body>")[2]
        self.text = self.text_of(self.page)
        entries = re.findall(r'<div id="entry-.*?</div>', self.page)
        self.entries = {re.search('"set">(.*?)<', x)[1]: self.text_of(x) for x in entries}
        rows = re.findall("<tr.*?</tr>", self.page)
        self.rows = [list(map(self.text_of, re.findall("<td>(.*?)</td>", row))) for row in rows]

    @staticmethod
    def text_of(markup):
        markup = re.sub("<u>(.*?)</u>", r"⟨\1⟩", markup).replace("</p>", "\n")
        return html.unescape(re.sub("<[^>]*>", "", markup)).replace("\u00a0", " ")

    def headword(self, set_id):
        return self.entries[set_id].split()[1]

    def counts(self, language):
        """Its row of the table of regularity."""
        return [row for row in self.rows if row[:1] == [language]][1][1:]


def book_of(project):
    project.write_dictionary(project.folder.parent / "book.html", force=True)
    return Book(project.folder.parent / "book.html")


@pytest.fixture(scope="module")
def wordlist(tmp_path_factory):
    lines = [
        f"{language}|c{number}|{''.join(word)}|{' '.join(word)}|{number}"
        for number, proto in enumerate(proto_words(40), 1)
        for language, word in reflexes(proto).items()
        if language != "Proto"
    ]
    rows = enumerate([*SPECIAL_WORDS.strip().splitlines(), *lines], 1)
    text = "\n".join(["ID|DOCULECT|CONCEPT|FORM|TOKENS|COGID", *(f"{i}|{x}" for i, x in rows)])
    return write(tmp_path_factory.mktemp("data") / "words.tsv", text)


@pytest.fixture(scope="module")
def untouched(wordlist):
    return Project.create(wordlist, wordlist.parent / "project", "Anc")


@pytest.fixture(scope="module")
def book(untouched):
    return book_of(untouched)


@pytest.fixture
def project(untouched, tmp_path):
    return Project.open(shutil.copytree(untouched.folder, tmp_path / "project"))


@pytest.mark.parametrize(
    ("spelling", "segments", "compared", "irregular", "printed"),
    [
        ("-mane", "m a n e", range(4), [], "-mane"),
        ("maná-ti", "m a n á/a + t i", range(4), [3], "man⟨á⟩(-ti)"),
        ("ka ʧi", "k a + tʃ i", [2, 3], [2], "(ka) ⟨ʧ⟩i"),
        ("ta(p)u", "t a p u", [0, 1, 3], [], "ta(p)u"),
        ("tapu (sg.)", "t a p u", range(4), [], "tapu (sg.) /tapu/"),
        ("水", "ʃ u + i", [0, 1], [0], "水 /⟨ʃ⟩u(-i)/"),
        ("tabu", "", [], [], "tabu"),
        ("t∫i", "tʃ i", range(2), [], "t∫i"),
    ],
)
def test_a_word_is_whole_and_spelled_as_in_its_source(
    spelling, segments, compared, irregular, printed
):
    word = cited_word(spelling, segments.split(), compared, irregular)
    marked = (x if isinstance(x, str) else f"⟨{x.text}⟩" for x in word.marked)
    assert plain(word._replace(marked="".join(marked)).text) == printed


def test_an_entry_marks_the_one_irregular_sound_of_the_word_that_has_it(book):
    assert book.entries["hand"].splitlines()[1] == (
        "North tima; South tima(-hi) ‘wrist’; East ti⟨w⟩a (for ×ti⟨m⟩a), thima /tima/."
    )
    assert book.counts("East") == ["44", "43", "0", "1"]


def test_an_explanation_is_printed_and_counted(project):
    project.edit_member(3, "hand", explanation="nursery form")
    book = book_of(project)
    assert "ti⟨w⟩a (for ×ti⟨m⟩a: nursery form)" in book.entries["hand"]
    assert book.counts("East") == ["44", "43", "1", "0"]


def test_equivalent_sounds_are_neither_irregular_nor_suspect(project):
    project.remove_word(4)
    assert fevet.audit(project)[0].form_id == "3"
    edit = project.set_equivalents("m=w")
    assert {change.file for change in edit.changes} == {"fevet-project.json"}
    assert "East tiwa." in book_of(Project.open(project.folder)).entries["hand"]
    assert fevet.audit(project)[0].form_id != "3"
    with pytest.raises(FevetError, match="m=ʘ"):
        project.set_equivalents("m=ʘ")


def test_notes_sources_loans_and_doubtful_members(project):
    project.set_bibliography(BIBLIOGRAPHY)
    project.edit_word(5, source="mueller[38-9];Field notes", note="archaic")
    project.edit_word(6, source="meyer")
    project.add_word("South", "boat", "l a b u", "canoe", loan=True)
    project.edit_member(7, "canoe", doubtful=True)
    project.edit_set("canoe", note="Compare <b> & c.")
    book = book_of(project)
    assert book.entries["canoe"].splitlines()[1:] == [
        "North lamu (M95b: 38-9; Field notes) [archaic]; South lamu (M95a).",
        "Compare <b> & c.",
        "Loans: South labu ‘boat’.",
        "Doubtful: East lamu.",
    ]
    assert "M95a Meyer, Jan. 1995. 100% of verbs. P." in book.text
    assert "M95b Müller, Eva. 1995. Words & things. P." in book.text
    assert "Zorn" not in book.text


def test_a_work_that_a_note_names_is_among_the_references():
    references = References(BIBLIOGRAPHY, [], "As Zorn (2001) has shown")
    assert [plain(item.text) for item in references.blocks()] == [
        "Z01 Zorn, Al. 2001. Something else. P."
    ]


def test_a_damaged_bibliography_is_named(caplog):
    assert References("@book{a, title={", ["a[3]"], "").short("a[3]") == "a:\u00a03"
    assert "sources.bib cannot be read" in caplog.text


def test_only_forms_that_are_still_fevets_are_marked(project, book):
    assert (book.headword("canoe"), book.headword("hand")) == ("*lamu°", "*tima°")
    project.edit_set("hand", proto_form="t i m a ʔ")
    for pattern in project.patterns:
        if "canoe" in pattern.sets:
            project.decide(pattern.number, "L" if pattern.proposal == ("l",) else pattern.proposal)
    book = book_of(project)
    assert (book.headword("canoe"), book.headword("hand")) == ("*Lamu", "*timaʔ")
    assert book.headword("fern") == "*naLu°"


def test_patterns_have_their_numbers_counts_and_notes(project):
    sibilant = next(x for x in project.patterns if x.reflexes["East"][0][0] == "h")
    project.decide(sibilant.number, "š", note="Weakened in the east")
    book, count = book_of(project), sibilant.count
    (row,) = (row for row in book.rows if row[:1] == [str(sibilant.number)])
    assert row[1:3] == ["*š", str(count)]
    assert row[-3:] == [f"s{count}", f"s{count}", f"h{count}"]
    assert f"{sibilant.number}. *š: Weakened in the east" in book.text.partition("Notes on the")[2]
    numbers = re.findall('"pattern">(\\d+)', book.page)
    assert set(map(int, numbers)) == {pattern.number for pattern in project.patterns}
    by_number = {entry.split(".")[0]: set_id for set_id, entry in book.entries.items()}
    assert {by_number[number] for number in row[-4].split(", ")} <= set(sibilant.sets)


def test_the_linguists_rules_replace_fevets_laws_for_their_language(project):
    project.set_rules("[North]\n*k > c / _ i\nthen\nc > tʃ\n")
    book = book_of(project)
    assert "North: the author's rules" in book.text and "North: laws found" not in book.text
    assert "South: laws found by fevet" in book.text
    cases = sum("".join(word).count("ki") for word in proto_words(40))
    assert ["1", "*k > c / _ i", f"{cases} of {cases}"] in [row[:3] for row in book.rows]
    assert re.search(r"A sample derivation: \*\w*ki\w*° > \*\w*ci\w* > \w*tʃi", book.text)


@pytest.mark.parametrize(
    ("form", "value", "segments", "spelling"),
    [
        ("ŋ.u.t.u", "ngutu", "ŋ u t u", "ngutu"),
        ("m.a.n.d.é.h.a", "mandéha", "m a n d ʔ e h a", "mandéha"),
        ("t.a.p.u", "tapu, kapu", "t a p u", "tapu"),
        ("ta.o.a", "taoa", "t a o a", "ta.o.a"),
        ("a.i", "a.i, wai", "a i", "a.i"),
        ("ta.pu", "tabu", "", "ta.pu"),
        ("o", "oh", "o", "o"),
    ],
)
def test_sounds_between_dots_are_no_spelling(form, value, segments, spelling):
    assert source_spelling(form, value, segments.split()) == spelling


def test_entries_and_index_have_the_spelling_that_only_the_value_keeps(project):
    project.edit_word(4, spelling="t.i.m.a")
    book = book_of(project)
    assert "thima /tima/" in book.entries["hand"] and "t.i.m.a" not in book.text


def test_a_source_that_all_words_of_an_entry_share_is_named_once(project):
    for word_id in (8, 9):
        project.edit_word(word_id, source="Notes")
    assert book_of(project).entries["fern"].endswith("words from Notes)\nSouth nalu; East nalu.\n")
    project.edit_word(9, source="Notes[4]")
    assert book_of(project).entries["fern"].endswith("South nalu (Notes); East nalu (Notes: 4).\n")


def test_a_note_that_all_words_of_an_entry_share_stands_once(project):
    for word_id in (8, 9):
        project.edit_word(word_id, note="A tree fern.")
    assert book_of(project).entries["fern"].endswith("South nalu; East nalu.\nA tree fern.\n")


def pattern_row(project, pattern):
    return next(row for row in book_of(project).rows if row[:1] == [str(pattern.number)])


def test_a_form_without_a_patterns_sound_is_no_example_of_it(project):
    lateral = next(x for x in project.patterns if x.proposal == ("l",))
    kept, *others = lateral.sets
    for set_id in set(others) - {kept}:
        project.edit_set(set_id, proto_form="r a")
    assert pattern_row(project, lateral)[-4] == book_of(project).entries[kept].split(".")[0]


def test_of_equally_common_reflexes_none_is_hidden(tmp_path):
    lines = [
        f"{language}|c{vowel}|{first} {vowel} m {vowel}|{vowel}"
        for vowel, reflex in zip("aiu", "pbf", strict=True)
        for language, first in zip("ABCDE", "pppp" + reflex, strict=True)
    ]
    rows = (f"{number}|{line}" for number, line in enumerate(lines, 1))
    words = write(tmp_path / "words.tsv", "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *rows]))
    project = Project.create(words, tmp_path / "project", "Anc")
    labial = next(x for x in project.patterns if x.proposal == ("p",))
    assert sorted(pattern_row(project, labial)[-1].split(", ")) == ["b1", "f1", "p1"]


def test_the_remark_on_one_branch_and_the_counts_of_laws_are_explained(project, monkeypatch):
    monkeypatch.setattr(Stage, "on_one_branch", {"fern"})
    book = book_of(project)
    assert "attested in one branch" in book.entries["fern"]
    assert ["one branch"] in [row[:1] for row in book.rows]
    assert "a law holds in 8 of the 9 cases" in book.text


def test_a_file_of_comments_holds_no_rules(project):
    project.set_rules("% To be written.\n")
    assert "North: laws found by fevet" in book_of(project).text


@pytest.mark.parametrize(
    ("node", "section", "first_line"),
    [
        ("Coastal", "Dictionary: Coastal", "*nalu° ‘fern’"),
        ("", "Sets without a proto-form", ". ‘fern’"),
    ],
)
def test_a_set_that_does_not_reach_the_root_keeps_its_entry(project, node, section, first_line):
    project.set_tree(f"(North,(South,East){node})Anc;")
    book = book_of(project)
    assert first_line in book.text.rpartition(section)[2].partition("Index by meaning")[0]
    assert len(book.entries) == 43
    if node:
        assert book.entries["canoe"].endswith("North lamu.\nCoastal: South lamu; East lamu.\n")
        project.edit_set("canoe", proto_form="r a m u", ancestor=node)
        assert "Coastal *ramu: South lamu" in book_of(project).entries["canoe"]


def test_the_indexes_have_every_meaning_and_word(book):
    number = book.entries["hand"].split(".")[0]
    meanings, _, words = book.text.rpartition("Index by meaning")[2].partition("Index of words")
    for meaning in ("hand, arm", "arm", "wrist"):
        assert f"\n{meaning}: *tima° {number}\n" in meanings
    assert f"\nthima {number}\n" in words.partition("North")[0]


def test_predicted_words_are_left_out(project):
    predict(project, target="North", preset="instant", in_place=True)
    assert any("Prediction_Method" in word for word in project.words.values())
    assert "North" not in book_of(project).entries["fern"]


def test_the_front_matter_lasts_and_can_be_undone(project):
    project.set_front_matter("A & B", "E. Müller", "First <1>.\n\nSecond.")
    project.write_dictionary(project.folder / "book.tex")
    assert r"\title{A \& B}\author{E. Müller}" in (project.folder / "book.tex").read_text("utf-8")
    assert "First <1>.\n\nSecond." in book_of(Project.open(project.folder)).text
    project.undo()
    assert "An etymological dictionary of Anc" in book_of(project).text


def test_no_file_is_replaced_unasked(untouched, tmp_path):
    mine = write(tmp_path / "mine.tex", "My own text")
    for path in (mine, tmp_path / "book.docx"):
        with pytest.raises(FevetError):
            untouched.write_dictionary(path)
    assert mine.read_text() == "My own text\n"


def test_a_plain_file_and_its_project_have_one_dictionary(wordlist, untouched, book, tmp_path):
    fevet.reconstruct(wordlist, "Anc", appendix=tmp_path / "file.html")
    fevet.reconstruct(untouched, appendix=tmp_path / "project.html")
    assert Book(tmp_path / "file.html").text == Book(tmp_path / "project.html").text == book.text


@pytest.mark.parametrize("min_witnesses", [1, 3])
def test_a_run_has_its_own_forms_decisions_and_numbers(tmp_path, min_witnesses):
    result = fevet.reconstruct(
        *(EXAMPLE, "PPn"),
        without="ProtoPolynesian",
        decisions=ROOT / "examples" / "decisions.tsv",
        min_witnesses=min_witnesses,
    )
    result.write_appendix(tmp_path / "book.html")
    book = Book(tmp_path / "book.html")
    headwords = {set_id: book.headword(set_id).strip("°") for set_id in book.entries}
    drafted = {form.cognateset_id: "*" + "".join(form.segments) for form in result}
    assert {set_id: word for set_id, word in headwords.items() if word[0] == "*"} == drafted
    sounds = dict(re.findall(r'"pattern">(\d+)</span>.*?<b>(.*?)</b>', book.page))
    decided = [pattern for pattern in result.patterns if pattern.decision]
    assert decided and len(sounds) == len(result.patterns)
    assert all(sounds[str(x.number)] == "*" + "".join(x.decision) for x in decided)
