"""fevet.reconstruct on a made-up family, whose true ancestor is known."""

import random

import pytest
from helpers import (
    EXAMPLE,
    cldf,
    edit,
    family_cldf,
    family_rows,
    is_valid,
    proto_words,
    reflexes,
    rows_of,
    words_of,
    write,
)

import fevet as api
from fevet.errors import FevetError
from fevet.io import read

DAUGHTERS = ("North", "South", "East")
TRUE = {str(i): word for i, word in enumerate(proto_words(80), 1)}


def table(path, ids=TRUE, languages=DAUGHTERS, names=None, known=()):
    rows = (
        [id_, *(" ".join(reflexes(TRUE[id_])[x]) for x in languages)]
        + [" ".join(TRUE[id_]) * (id_ in known)] * bool(known)
        for id_ in ids
    )
    header = ["COGID", *(names or languages), *["Proto"] * bool(known)]
    return write(path, "\n".join(map("|".join, [header, *rows])))


@pytest.fixture
def words(tmp_path):
    return table(tmp_path / "words.tsv")


def draft(data, **options):
    return api.reconstruct(data, ancestor="Proto", **options)


def forms(result):
    return {p.cognateset_id: p.segments for p in result}


def respelled(old, new, ids=TRUE):
    return {id_: tuple(new if x == old else x for x in TRUE[id_]) for id_ in ids}


def decide(words, path, **sounds):
    """Fill in the table of patterns: a decision for each pattern with a proposal."""
    draft(words, patterns=path)
    return edit(path, lambda row: {"Decision": sounds.get(row["Proposal"], "")})


def handbook(tmp_path, *rows):
    return write(tmp_path / "book.tsv", "\n".join(["Decision|North|South|East|Context", *rows]))


def test_the_draft_is_the_true_ancestor(words):
    assert forms(draft(words)) == TRUE


def test_counts_are_true_and_complementary_patterns_are_one_sound(words):
    patterns = {
        x.reflexes["North"][0][0] + x.reflexes["South"][0][0]: x for x in draft(words).patterns
    }
    count = sum(word.count("s") for word in TRUE.values())
    assert patterns["ss"].reflexes["East"] == [("h", count)] and patterns["ss"].count == count
    assert "*s > h is a common change" in patterns["ss"].reason
    assert patterns["pb"].follows == patterns["pp"].number and "# _" in patterns["pp"].context


def test_what_one_daughter_keeps_is_old():
    """Only Tongan has ʔ, and three of five have h for f."""
    found = forms(api.reconstruct(EXAMPLE, "PPn", without="ProtoPolynesian"))
    words = set(map("".join, found.values()))
    assert "nifo" in words and sum("ʔ" in word for word in words) > 20


def test_names_and_order_of_languages_change_nothing(tmp_path):
    one = table(tmp_path / "one.tsv", languages=("North", "East"), names=("A", "B"))
    other = table(tmp_path / "other.tsv", [*TRUE][::-1], ("East", "North"), ("A", "B"))
    assert forms(draft(one)) == forms(draft(other))


def test_predict_gives_the_same_draft(words):
    predicted = api.Reconstructor(words, ancestor="Proto")
    predicted.fit()
    assert forms(predicted.predict_gaps()) == forms(draft(words))


def test_decisions_survive_sorting_new_words_and_a_new_language(tmp_path):
    earlier = table(tmp_path / "earlier.tsv", [*TRUE][:50], ("North", "East"))
    lines = decide(earlier, tmp_path / "d.tsv", s="S").read_text("utf-8").splitlines()
    body = random.Random(0).sample(lines[1:], len(lines) - 1)
    (tmp_path / "d.tsv").write_text("\n".join([lines[0], *body]), "utf-8")
    result = draft(table(tmp_path / "later.tsv"), decisions=tmp_path / "d.tsv")
    assert [p.segments.count("S") for p in result] == [x.count("s") for x in TRUE.values()]
    assert not result.warnings


def test_a_workbook_of_patterns_keeps_decisions_and_notes(words, tmp_path):
    book = write(tmp_path / "b.tsv", "Decision|North|East|Notes\n*S|s|h|=why\nQ|q|x|unused")
    draft(words, decisions=book, patterns=tmp_path / "d.xlsx")
    again = draft(words, decisions=tmp_path / "d.xlsx", patterns=tmp_path / "d.tsv")
    assert forms(again) == respelled("s", "S")
    kept = {row["Decision"]: row["Notes"].lstrip("'") for row in rows_of(tmp_path / "d.tsv", "\t")}
    assert kept == {"S": "=why", "Q": "unused", "": ""}


def test_a_handbook_with_several_reflexes_and_a_context(words, tmp_path):
    book = handbook(tmp_path, "*K|k, tʃ|k, g|k|", "*hm|m|m|m|# _")
    expected = {id_: ("hm", *x[1:]) if x[0] == "m" else x for id_, x in respelled("k", "K").items()}
    assert forms(draft(words, decisions=book)) == expected


def test_rows_without_effect_are_named(words, tmp_path):
    result = draft(words, decisions=handbook(tmp_path, "S|s|s|h|", "θ|s|s|h|", "q|q|q|q|"))
    assert forms(result) == TRUE
    contradiction, unmatched = result.warnings
    assert "(*S) and" in contradiction and "(*θ) contradict" in contradiction
    assert "4 (*q) matches no pattern" in unmatched


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Sound|North\ns|s", "has no column Decision"),
        ("Decision|Nort|East\ns|s|h", "Is it North"),
        ("Decision|North|East\ns, h|s|h", "2, under Decision: 's, h' is not one proto-sound"),
        ("Decision|North|East\nk|tʃ / _ i|k", "put the condition under Context"),
    ],
)
def test_bad_decisions_are_refused(words, tmp_path, text, message):
    with pytest.raises(FevetError, match=message):
        draft(words, decisions=write(tmp_path / "d.tsv", text))


def test_no_run_replaces_decisions(words, tmp_path):
    path = decide(words, tmp_path / "d.tsv", s="S")
    before = path.read_bytes()
    with pytest.raises(FevetError):
        draft(words, force=True, decisions=path, patterns=path)
    draft(words, force=True, patterns=path)
    assert (tmp_path / "d.backup-1.tsv").read_bytes() == before


def test_a_decision_against_the_proto_forms_is_shown(tmp_path):
    data = table(tmp_path / "words.tsv", known=[*TRUE][:30])
    result = draft(data, decisions=handbook(tmp_path, "h|s|s|h|"))
    assert forms(result) == respelled("s", "h", [*TRUE][30:])
    assert "is decided as *h. The data's proto-forms have *s in" in result.warnings[0]


def test_changes_since_the_earlier_result(words, tmp_path):
    draft(words, table=tmp_path / "t.tsv")
    options = {"decisions": handbook(tmp_path, "S|s|s|h|"), "table": tmp_path / "t.tsv"}
    changes = draft(words, force=True, **options).changes
    assert {x.cognateset_id for x in changes} == {id_ for id_ in TRUE if "s" in TRUE[id_]}
    assert all(x.reason.endswith("is decided as *S") for x in changes)
    assert not draft(words, force=True, **options).changes


@pytest.mark.parametrize("kind", ["table", "wordlist", "cldf"])
def test_only_ticked_forms_become_the_linguists(kind, words, tmp_path):
    rows = [(x, id_, " ".join(reflexes(word)[x])) for id_, word in TRUE.items() for x in DAUGHTERS]
    if kind == "wordlist":
        lines = (f"{n}|{x}|c{id_}|{word}|{id_}" for n, (x, id_, word) in enumerate(rows, 1))
        write(words, "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *lines]))
    elif kind == "cldf":
        words = cldf(tmp_path / "cldf", rows, [(n, row[1]) for n, row in enumerate(rows, 1)])
    draft(words, table=tmp_path / "t.tsv", in_place=True)
    assert "Proto" not in read(words).corpus.compared
    ticks = {"1": {"Accept": "x"}, "2": {"Accept": "x", "Segments": "*q a"}}
    edit(tmp_path / "t.tsv", lambda row: ticks.get(row["Cognateset_ID"], {}))
    api.accept(words, sheet=tmp_path / "t.tsv", in_place=True)
    source = read(words)
    own = [x for found in words_of(source.corpus).values() for x in found if "Proto" in x]
    assert own == [f"Proto: {' '.join(TRUE['1'])}", "Proto: q a"]
    assert source.corpus.is_reconstructed("Proto") and len(source.stored) == len(TRUE) - 2
    assert kind != "cldf" or is_valid(words)


def test_laws_run_on_a_draft_and_say_so(fevet, words, tmp_path):
    book = handbook(tmp_path, "θ|s|s|h|")
    result = fevet("laws", words, "--ancestor", "Proto", "--decisions", book)
    assert "*θ > h" in result.out and "draft" in result.out


def test_the_command_shows_forms_and_patterns(fevet, tmp_path):
    result = fevet("reconstruct", family_cldf(tmp_path / "data"), "--ancestor", "Proto")
    assert result.status == 0 and "most worth deciding" in result.out
    assert "--ancestor" in fevet("reconstruct", tmp_path / "data").err


def test_the_page_and_the_command_agree(words, tmp_path, browse):
    result = draft(words, report=tmp_path / "page.html")
    page = browse(tmp_path / "page.html")
    links = (
        "links => links.map(x => [x.lastChild.textContent, x.querySelector('.proto').textContent])"
    )
    shown = dict(page.eval_on_selector_all(".side a", links))
    assert shown == {id_: "*" + "".join(form) for id_, form in forms(result).items()}
    page.locator(".alignment thead a").first.click()
    page.wait_for_selector(".matrix")
    number = int(page.url.rpartition("/")[2])
    pattern = next(x for x in result.patterns if x.number == number)
    assert page.locator(".matrix .set").count() == pattern.count
    assert pattern.reason in page.inner_text("aside")
    assert page.locator("input:not([type=search]), button").count() == 0
    page.get_by_label("Find").fill(shown["1"].upper())
    page.wait_for_selector(".alignment")
    assert page.locator(".side a").count() == sum(shown["1"][1:] in x for x in shown.values())


def test_a_hidden_language_leaves_no_trace_in_the_draft(tmp_path):
    def draft(*languages, **options):
        rows = (
            f"{n}|{language}|c{i}|{word + ' k u' * (language == 'South' and i % 2)}|{i}"
            for n, (i, language, word) in enumerate(family_rows(60), 1)
            if language in languages
        )
        data = write(tmp_path / "w.tsv", "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *rows]))
        return api.reconstruct(data, "Old", **options).render()

    daughters = "North", "South", "East"
    assert draft("Proto", *daughters, without="Proto") == draft(*daughters)
