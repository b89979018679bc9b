import html
import json
import os
import re
import shutil
import subprocess

import pytest
from helpers import FAST, family_wordlist

from fevet.report.items import Item
from fevet.report.page import report

HOSTILE = "</script><img src=x onerror=alert(1)>&"
CHROMIUM = shutil.which("chromium")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


def in_browser(page, script):
    """What a script returns when it runs at the end of the page."""
    probe = f"<script>document.title = JSON.stringify((() => {{ {script} }})());</script></body>"
    page.write_text(page.read_text("utf-8").replace("</body>", probe), "utf-8")
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    )
    flags += " disable-component-update dump-dom"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [
        CHROMIUM,
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={page.parent / 'profile'}",
    ]
    dom = subprocess.run(
        [*command, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
    ).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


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


@needs_browser
def test_a_click_shows_the_evidence(fevet, wordlist, saved, tmp_path):
    fevet("predict", wordlist, "--model", saved, "--report", tmp_path / "r.html")
    found = in_browser(
        tmp_path / "r.html",
        """
        const texts = (query) => [...document.querySelectorAll(query)].map((e) => e.textContent);
        document.querySelector(".item").click();
        document.querySelectorAll(".grid td")[1].click();
        document.querySelector(".counts a").click();
        return [texts(".item td")[2], document.images.length,
            texts(".grid th"), texts(".counts td")[3], texts(".counts a")[0],
            texts("dialog[open] h2")[0], texts("dialog[open] td")];
    """,
    )
    assert found[:2] == [HOSTILE, 0]
    assert sorted(found[2]) == ["*North", "*Proto", "East", "South"]
    assert re.fullmatch(r"\d+ of \d+", found[3])
    number, title, cells = found[4:]
    assert title.startswith(f"Set {number} ‘")
    words = dict(zip(cells[::2], cells[1::2], strict=True))
    assert words["Proto"].startswith("*") and not words["East"].startswith("*")


@needs_browser
def test_five_thousand_rows_page_filter_and_sort(tmp_path):
    items = [
        Item(str(i), "AB"[i % 2], f"gloss {i}", ["t", "a"], i / 5000, shares=[1, 0.5])
        for i in range(5000)
    ]
    (tmp_path / "r.html").write_bytes(report("predict", "many", items))
    found = in_browser(
        tmp_path / "r.html",
        """
        const all = (query) => [...document.querySelectorAll(query)];
        const before = [all(".item").length, all(".item .unsure").length];
        byId("language").value = "B";
        byId("search").value = "GLOSS 499";
        byId("search").dispatchEvent(new Event("input", { bubbles: true }));
        all("#words th")[4].click();
        all("#words th")[4].click();
        return [before, all(".item").map((tr) => tr.cells[0].textContent)];
    """,
    )
    assert found == [[200, 200], ["4999", "4997", "4995", "4993", "4991", "499"]]
