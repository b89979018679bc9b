"""What the pages tell a user who wants to correct their data."""

from helpers import EXAMPLE, cldf, family_rows, family_wordlist, proto_words, reflexes, write

from fevet import audit, evaluate, find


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
