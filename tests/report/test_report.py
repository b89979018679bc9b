import io
import json
import logging
import re
import sys

import pytest
from cldfbench.__main__ import main
from helpers import EXAMPLE, FAST, family_wordlist

from fevet.report.items import Item
from fevet.report.page import report
from fevet.tasks.evaluate import baselines

HOSTILE = "</script><img src=x onerror=alert(1)>&"


@pytest.fixture
def wordlist(tmp_path):
    path = family_wordlist(tmp_path / "w.tsv")
    path.write_text(path.read_text("utf-8").replace("\tc4\t", f"\t{HOSTILE}\t"), "utf-8")
    return path


@pytest.mark.parametrize("command", ["predict", "evaluate", "audit"])
def test_a_page_is_self_contained_and_text_stays_text(fevet, wordlist, tmp_path, command):
    assert not fevet(command, wordlist, "--report", tmp_path / "r.html", *FAST).status
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<img src=x" not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    assert data["rows"] and all(row["columns"] for row in data["rows"])
    if command == "evaluate":
        assert all(
            text in page for text in ("LingRex SVM", "Top 5", "sound errors", "Feature heatmap")
        )
    else:
        assert HOSTILE in [row["gloss"] for row in data["rows"]]


def test_a_click_shows_the_evidence(fevet, browse, wordlist, saved, tmp_path):
    fevet(
        "predict",
        wordlist,
        "--model",
        saved,
        "--with-reconstructions",
        "--report",
        tmp_path / "r.html",
    )
    page = browse(tmp_path / "r.html")
    page.click(".item")
    page.locator(".grid td").nth(1).click()
    assert page.locator(".item td").nth(2).text_content() == HOSTILE
    assert not page.locator("img").count()
    assert sorted(page.locator(".grid th").all_text_contents()) == [
        "*North",
        "*Proto",
        "East",
        "South",
    ]
    assert re.fullmatch(r"\d+ of \d+", page.locator(".counts td").nth(3).text_content())
    number = page.text_content(".counts a")
    page.click(".counts a")
    assert page.text_content("dialog[open] h2").startswith(f"Set {number} ‘")
    cells = page.locator("dialog[open] td").all_text_contents()
    words = dict(zip(cells[::2], cells[1::2], strict=True))
    assert words["Proto"].startswith("*") and not words["East"].startswith("*")


@pytest.mark.parametrize("command", ["predict", "evaluate", "audit"])
def test_keys_and_close_work_after_a_click(fevet, browse, wordlist, tmp_path, command):
    fevet(command, wordlist, "--preset", "instant", "--report", tmp_path / "r.html")
    page = browse(tmp_path / "r.html")
    page.click(".item")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".grid tr").first.locator("td").nth(1).get_attribute("class") == "chosen"
    page.click(".counts a")
    page.click("dialog[open] button")
    assert not page.locator("dialog[open]").count()
    page.focus(".item")
    page.keyboard.press("Space")
    assert not page.locator(".grid").count()


def test_five_thousand_rows_page_filter_and_sort(browse, tmp_path):
    items = [
        Item(str(i), "AB"[i % 2], f"gloss {i}", ["t", "a"], i / 5000, shares=[1, 0.5])
        for i in range(5000)
    ]
    (tmp_path / "r.html").write_bytes(report("predict", "many", items))
    page = browse(tmp_path / "r.html")
    assert page.locator(".item").count() == page.locator(".item .unsure").count() == 200
    page.select_option("#language", "B")
    page.fill("#search", "GLOSS 499")
    page.locator("#words th").nth(4).dblclick()
    first = page.locator(".item td:first-child").all_text_contents()
    assert first == ["4999", "4997", "4995", "4993", "4991", "499"]


def test_all_sets_behind_a_count_can_be_opened(fevet, browse, tmp_path):
    fevet("audit", EXAMPLE, "--report", tmp_path / "r.html")
    page = browse(tmp_path / "r.html")
    page.fill("#search", "taŋata")
    page.locator(".item").first.click()
    page.locator(".grid tr").last.locator("td").first.click()
    more = page.locator(".counts .others").first
    hidden, links = int(more.text_content().split()[1]), page.locator(".counts a").count()
    more.press("Enter")
    assert page.locator(".counts a").count() == links + hidden


def test_a_cell_of_the_laws_table_says_what_its_count_is_made_of(fevet, browse, tmp_path):
    fevet("laws", EXAMPLE, "--report", tmp_path / "r.html")
    page = browse(tmp_path / "r.html")
    for cell in page.locator("[data-cell]").all()[:20]:
        cell.click()
        total, *shares = re.findall(
            r"(\d+) (?:of \*|by |against |under )", page.text_content(".cell")
        )
        assert int(cell.locator("small").text_content()) == int(total) == sum(map(int, shares))
        assert page.locator(".cell details a").count() == min(int(total), 24)
        assert page.is_visible(".cell + .law[open]")


def test_a_baseline_that_fails_gets_no_score(fevet, wordlist, monkeypatch):
    monkeypatch.setattr(baselines, "_lingrex", lambda *_: lambda query: ())
    out = fevet("evaluate", wordlist, "--baselines", "svm", "--preset", "instant").out
    assert re.search(r"LingRex SVM: failed on this data[ |]+$", out.strip())


def test_the_results_own_line_comes_last(wordlist, monkeypatch):
    monkeypatch.setattr(sys, "stdout", both := io.StringIO())
    monkeypatch.setattr(sys, "stderr", both)
    main(["fevet.audit", str(wordlist)], log=logging.getLogger("test"))
    *_, row, last = both.getvalue().splitlines()
    assert row.startswith("|") and last.startswith("Judged ")
