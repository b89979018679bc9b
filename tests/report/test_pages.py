"""What the pages tell a user who wants to correct their data."""

from helpers import EXAMPLE, cldf, family_rows, family_wordlist, proto_words, reflexes, write

from fevet import Reconstructor, audit, evaluate, find, sound_laws
from fevet.comparison.evidence import Evidence
from fevet.report.items import Item
from fevet.report.page import report


def numbered(folder):
    """The languages' IDs are numbers, and set 1 has a wrong word in language 3."""
    ids = {"Proto": "1", "North": "2", "South": "3", "East": "4"}
    rows = [
        (i, ids[x], "q u q" if (i, x) == (1, "South") else word) for i, x, word in family_rows()
    ]
    forms = [(language, f"c{i}", word) for i, language, word in rows]
    return cldf(folder, forms, [(n, str(i)) for n, (i, _, _) in enumerate(rows, 1)])


def test_the_audit_says_which_row_to_correct(tmp_path, browse):
    audit(numbered(tmp_path / "data"), report=tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.fill("#search", "*quq")
    row = page.locator(".item")
    assert all(text in row.inner_text() for text in ("3ish", "f3", "whole word"))
    row.press("Enter")
    assert page.inner_text(".where").endswith("forms.csv, line 4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_evaluation_names_the_worst_language_and_sorts(tmp_path, browse):
    result = evaluate(numbered(tmp_path / "data"), preset="instant", report=tmp_path / "page.html")
    page, worst = (
        browse(tmp_path / "page.html"),
        max(result.languages, key=lambda x: result.languages[x].NED),
    )
    assert f"Worst: {worst}ish" in page.inner_text("body")
    scores = page.locator(".summary table").first
    scores.get_by_text("NED").press("Enter")
    assert scores.locator("td").first.inner_text() == f"{worst}ish"


def test_matches_can_be_searched(tmp_path, browse):
    find(
        EXAMPLE,
        "Tahitian",
        lexicon=EXAMPLE.with_name("tahitian.tsv"),
        report=tmp_path / "page.html",
    )
    page = browse(tmp_path / "page.html")
    page.fill("#search", "ʔauvae")
    assert page.inner_text("#count").startswith("1 of")


def test_a_match_that_a_search_leaves_names_its_own_gap(tmp_path, browse):
    rows = [f"{''.join(reflexes(word)['North'])}|c{i}" for i, word in enumerate(proto_words(40), 1)]
    near = [row.replace("|", "m|Māori ") for row in rows]
    lexicon = write(
        tmp_path / "d.tsv", "\n".join(["Form|Gloss", *near, *(x.replace("m|", "n|") for x in near)])
    )
    data = family_wordlist(tmp_path / "w.tsv")
    matches = find(data, "North", lexicon=lexicon, report=tmp_path / "page.html")
    second = next(m for m in matches if m.rank == 2 and m.probability >= 0.05)
    page = browse(tmp_path / "page.html")
    page.fill("#search", f"form {second.form_id}")
    (gap,) = page.locator(".gap:visible").all_inner_texts()
    assert gap.endswith(f"set {second.cognateset_id}")
    page.fill("#search", "maori")
    assert not page.inner_text("#count").startswith("0 of")


def test_a_search_finds_names_and_words_without_their_accents_and_brackets(tmp_path, browse):
    items = [
        Item("1", "Māori", "eye", ["m", "a"], 0.5, ["(", "h", "i", ")", "+", "m", "ā"]),
        Item("2", "Tongan", "ear", ["t", "a"], 0.5, ["t", "a"]),
    ]
    (tmp_path / "page.html").write_bytes(report("evaluate", "two", items))
    page = browse(tmp_path / "page.html")
    for text in ("maori", "MĀORI", "hima", "(hi)mā", "hi-ma"):
        page.fill("#search", text)
        assert page.locator(".item td:first-child").all_inner_texts() == ["1"]


def test_a_prediction_opens_on_a_column_with_evidence(tmp_path, browse):
    reconstructor = Reconstructor(family_wordlist(tmp_path / "w.tsv"), "North", preset="instant")
    reconstructor.fit()
    prediction = reconstructor.predict_gaps()[0]
    prefix = Evidence("-", 0, (), aside=(("East", "h"),))
    word, evidence = prediction.segments, [prefix, *reconstructor.evidence(prediction)]
    item = Item("1", "North", "eye", word, 0.9, shares=[1] * len(word), evidence=evidence)
    (tmp_path / "page.html").write_bytes(report("predict", "one", [item]))
    page = browse(tmp_path / "page.html")
    page.click(".item")
    assert "Supporting sets" in page.inner_text(".counts")
    page.click(".grid .notes")
    assert "not compared" in page.inner_text(".counts")


def test_a_closed_law_opens_again_from_its_cell(tmp_path, browse):
    sound_laws(family_wordlist(tmp_path / "w.tsv"), ancestor="Proto", report=tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    cell = page.locator("[data-cell]").first
    cell.click()
    page.click(".law[open] > summary")
    assert not page.locator(".law[open]").count()
    cell.click()
    assert page.locator(".law[open]").count() == 1


def test_a_sheet_breaks_no_gloss_inside_a_word(fevet, tmp_path, browse):
    data = family_wordlist(tmp_path / "w.tsv")
    gloss = "grandfather/grandmother_of_Schwiegermuttergeschwister"
    data.write_text(data.read_text("utf-8").replace("\tc4\t", f"\t{gloss}\t"), "utf-8")
    fevet("predict", data, "--preset", "instant", "--sheet", tmp_path / "sheet.tsv")
    page = browse(tmp_path / "sheet.html")
    lines_of_each_piece = """(gloss) => [...gloss.childNodes].filter((node) => node.data?.trim())
        .map((node) => {
            const range = document.createRange();
            range.selectNode(node);
            return range.getClientRects().length;
        })"""
    assert page.get_by_text(gloss).evaluate(lines_of_each_piece) == [1, 1, 1, 1]
