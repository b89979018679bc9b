"""The views in Chromium, by clicks and keys, on the Purus languages of de Carvalho (2021)."""

import pytest

from fevet import Project


@pytest.fixture
def saved(purus):
    """The project as another program finds it on disk."""
    return lambda: Project(purus[0].project.folder)


def open_word(tab, query):
    tab.press("/")
    tab.choose(query)
    return tab.place.partition("word=")[2]


def test_enter_confirms_a_proposal_and_shows_the_next_patterns_words(tab, saved):
    tab.press("3")
    tab.wait("#decision")
    first, proposal = tab.id, tab.page.input_value("#decision")
    tab.type("\nn\\\n")  # Nobody waits for the page between two keys.
    tab.wait("[role=status]:has-text('as *ŋ')")
    decided = {str(x.number): x.decision for x in saved().patterns if x.decision is not None}
    assert decided.pop(first) == tuple(proposal.split())
    assert list(decided.values()) == [("ŋ",)]
    shown = next(x for x in saved().patterns if str(x.number) == tab.id)
    assert shown.decision is None and set(tab.texts(".set span small")) <= set(shown.sets)
    reflexes = {sound for counts in shown.reflexes.values() for sound, _ in counts}
    marked = tab.texts(".marked:not(.aside, .gap, .uncounted)")
    assert sum(sound in reflexes for sound in marked) > len(marked) / 2
    tab.wait_for_results()
    assert shown.reason in tab.text(".reason") and "ŋ" in tab.text(".inventory")
    tab.press("Control+z", "Control+z")
    assert tab.id == first


def test_a_pattern_is_split_by_a_reflex_or_a_context_and_merged_again(tab, saved):
    tab.press("3")
    tab.wait("#decision")
    number, count = int(tab.id), len(tab.texts(".side a"))
    whole = len(saved().state.ancestor().tallies[number].sites)
    for link in (".contexts a", ".reflexes a:nth-child(2)"):
        size = int(tab.text(f"{link} small"))
        tab.click(link)
        assert tab.text(".narrowed").startswith(f"{size} of {whole} columns")
        tab.press("s")
        assert len(saved().state.ancestor().tallies[int(tab.id)].sites) == size
        new = tab.id
        tab.click(f".side a[href='#/patterns/{number}']")
        tab.press("Escape", "g")
        tab.choose(new)
        assert len(tab.texts(".side a")) == count
    tab.click(".set a >> nth=0")
    assert tab.place.startswith("sets/")


def test_a_word_is_found_corrected_aligned_and_moved(tab, saved):
    word = open_word(tab, "inapari head")
    set_id, before = tab.id, saved().words[word]["Segments"]
    assert saved().words[word]["Language_ID"] == "Inapari"
    tab.press("e")
    tab.type("(\n")
    tab.wait("dialog[open] [role=alert]:not(:empty)")
    tab.page.fill("[name=segments]", f"{before} k a")
    tab.page.fill("[name=note]", "<img src=x onerror=alert(1)>")
    tab.press("Control+Enter")
    assert saved().words[word]["Segments"] == f"{before} k a"
    assert tab.page.locator("img").count() == 0
    row = dict(saved().alignment(set_id))[word]
    tab.press("ArrowRight")
    while tab.text(":focus") == "-":
        tab.press("ArrowRight")
    sound = tab.text(":focus")
    tab.press("Shift+ArrowRight")
    assert dict(saved().alignment(set_id))[word] != row and tab.text(":focus") == sound
    tab.press("Control+z")
    cells = tab.page.locator("tr:has(:focus) [draggable=true]")
    cells.first.drag_to(cells.nth(1))
    tab.wait("[role=status] :text-matches('^Moved')")
    assert dict(saved().alignment(set_id))[word] != row
    tab.click("tr:has-text('Iñapari') [draggable=true] >> nth=-1")
    was_aside = tab.text(":focus").startswith("(")
    tab.press("b")
    assert tab.text(":focus").startswith("(") != was_aside
    tab.press("o")
    assert word not in saved().sets[set_id]
    tab.press("w")
    tab.click(".card:has-text('In no set') tr")
    tab.wait_for_results()
    tab.press("s")
    assert [word] in saved().sets.values()
    tab.click(f".card:has(a[href='#/sets/{set_id}']) tr")
    tab.press("g")
    tab.choose("")
    assert word in saved().sets[set_id]


def test_a_set_takes_a_proto_form_and_a_note_and_marks_its_predictions(tab, saved):
    project = saved()
    lacking = next(x for x in project.proto_forms if len(project.state.set(x).members) == 3)
    open_word(tab, f"set {lacking}")
    tab.wait_for_results()
    assert "PREDICTED, NOT ATTESTED" in tab.text("aside")
    tab.click(".prediction summary")
    assert "%" in tab.text(".prediction") and " of " in tab.text(".evidence")
    assert " more" in tab.text(".evidence")  # A count is larger than the sets that are named.
    tab.press("f")
    tab.type("t a p u")
    tab.press("Enter", "t")
    tab.type("Compare <b>Baure</b>")
    tab.press("Control+Enter")
    assert saved().proto_forms[lacking] == ("t", "a", "p", "u")
    assert "your own form" in tab.text("h1") and tab.text(".note") == "Compare <b>Baure</b>"
    tab.click(".prediction summary")
    tab.press("a")
    assert tab.page.input_value("[name=segments]") == ""
    tab.type("tapu")
    tab.press("Enter")
    assert not tab.texts(".prediction") and len(saved().sets[lacking]) == 5


def test_rules_show_their_mistakes_and_effects_as_they_are_typed(tab, saved):
    tab.press("4")
    tab.click(".side a:has-text('Apurinã')")
    tab.wait_for_results()
    tab.click(".law summary")
    assert "EXAMPLES" in tab.text(".law")
    tab.press("r")
    tab.type("[Apurina]\n*a > > e")
    tab.wait(".mistaken:text-is('2')")
    tab.press("ArrowUp")
    assert tab.page.evaluate("document.activeElement.selectionStart") <= len("[Apurina]")
    tab.press("Control+Enter")
    assert saved().rules == "" and "Not saved" in tab.text(".rules")
    tab.page.fill("#rules", "[Apurina]\n*a > e")
    tab.wait(".trial .bad:has-text('broken')")
    assert tab.text(".trial .bad").split()[1] == str(len(tab.texts(".trial .bad + ul li")))
    tab.press("Escape")
    tab.wait(".centre :text('Your rules give')")
    assert saved().rules == "[Apurina]\n*a > e"


def test_the_to_do_list_shrinks(tab):
    tab.press("5")
    tab.wait_for_results()
    for part in ("Open patterns", "Suspect forms"):
        items = f"section:has(h2:has-text('{part}')) .item"
        before = tab.texts(items)
        tab.click(f"{items} span")
        tab.press("c")
        assert tab.texts(items) == before[1:] and not tab.texts(".pending")
    tab.press("Control+z", "ArrowUp", "Enter")
    assert tab.place.startswith("sets/")


def test_two_tabs_see_each_others_edits_and_the_history_undoes_them(tab, tabs, saved):
    word = open_word(tab, "yine head")
    other = tabs(tab.page.url)
    other.press("l")
    tab.wait(".alignment .tag:text-is('loan')")
    tab.press("6")
    assert "loan mark" in tab.text(".step")
    tab.click(".centre button:has-text('Undo')")
    other.wait(".alignment:not(:has(.tag:text-is('loan')))")
    assert "Loan" not in saved().words[word] and "undone" in tab.text(".step >> nth=1")
    other.page.close()
    with tab.page.expect_download() as download:
        tab.click("text=The dictionary, as a page")
    assert saved().words[word]["Form"] in download.value.path().read_text("utf-8").replace("<", " ")


def test_an_open_form_does_not_silently_replace_what_was_saved_meanwhile(tab, purus):
    session = purus[0]
    tab.press("2", "t")
    tab.type("mine")
    theirs = {"cognateset_id": tab.id, "note": "theirs"}
    session.edit("edit_set", theirs, session.view("history", {})["revision"])
    tab.wait(".note:text-is('theirs')")
    tab.press("Control+Enter")
    assert tab.text(".note") == "theirs" and "elsewhere" in tab.text("dialog [role=alert]")
    tab.press("Control+Enter")
    assert tab.text(".note") == "mine"


def test_the_warnings_about_an_added_file_are_on_the_page(tab, tmp_path):
    more = tmp_path / "more.tsv"
    more.write_text("ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\n1\tNew\tx\tt a\t1\n2\tNew\t\tk a\t2\n")
    tab.press("6")
    with tab.page.expect_file_chooser() as chooser:
        tab.page.click("text=More words, or a wordlist")
    chooser.value.set_files(more)
    tab.wait("footer .warnings:has-text('Rows without a concept: 1, first at more.tsv')")
    tab.press("Control+z")
    assert not tab.texts("footer .warnings div")
