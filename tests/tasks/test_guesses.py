"""What fevet guessed stays marked as its guess, through every export and every `accept`."""

import shutil

import pytest
from helpers import (
    CASES,
    cldf,
    edit,
    family_cldf,
    family_table,
    family_wordlist,
    fill,
    is_valid,
    rows_of,
    run_of,
    snapshot,
    words_of,
    write,
)

import fevet
from fevet import FevetError
from fevet.io import read
from fevet.options.reading import Reading
from fevet.tasks.predict import predict

TRUTH = CASES / "truth"
FORMATS = ["wordlist", "CognateTable", "column of forms"]
MAKERS = {"cldf": family_cldf, "list.tsv": family_wordlist, "table.tsv": family_table}
DAUGHTERS = ["North", "South", "East"]


def in_format(case, kind, folder):
    """A copy of a wordlist of the cases, or the same words as CLDF."""
    if kind == "wordlist":
        return shutil.copyfile(TRUTH / case, folder / "data.tsv")
    rows = rows_of(TRUTH / case, "\t")
    if kind == "column of forms":
        lines = (",".join([*row.values(), row["TOKENS"].replace(" ", "")]) for row in rows)
        header = "ID,Language_ID,Parameter_ID,Segments,Cognateset_ID,Form"
        return write(folder / "forms.csv", "\n".join([header, *lines]))
    forms = [(row["DOCULECT"], row["CONCEPT"], row["TOKENS"]) for row in rows]
    return cldf(folder / "data", forms, [(n, row["COGID"]) for n, row in enumerate(rows, 1)])


def members(path, set_id, **reading):
    return words_of(read(path, Reading(**reading)).corpus)[set_id]


def exported(path, name="export.tsv"):
    source = read(path)
    source.write(run_of(source), path.parent / name, force=True)
    return path.parent / name


def aligned_by_linguist(path):
    return {s.id for s in read(path).corpus.sets if any(form.columns for form in s.forms)}


@pytest.mark.parametrize("kind", FORMATS)
def test_an_answer_that_merely_fits_is_doubtful_until_the_user_agrees(tmp_path, kind):
    data = in_format("accept-data.tsv", kind, tmp_path)
    sheet = fill(shutil.copyfile(TRUTH / "accept-sheet.tsv", tmp_path / "s.tsv"), {"4": "pinu"})
    outcomes = {d.cognateset_id: d.outcome for d in fevet.accept(data, sheet, in_place=True)}
    assert [outcomes[id_] for id_ in ("4", "3", "7")] == ["added", "doubtful", "doubtful"]
    for path in (data, exported(data)):
        assert "Beta: p i n u" in members(path, "4")
        assert "Beta: n a f a" in set(members(path, "3", doubtful=True)) - set(members(path, "3"))
        assert not any("+" in entry.tokens for entry in read(path).entries)
        text = (path / "cognates.csv" if path.is_dir() else path).read_text("utf-8")
        assert "accept (as predicted)" in text and "accept (by sound correspondences)" in text
    before = snapshot(tmp_path)
    fevet.accept(data, sheet, in_place=True)
    assert snapshot(tmp_path) == before

    words = len(read(data).entries)
    fevet.accept(data, fill(sheet, {"3": "nafa"}, Cognate="yes"), in_place=True)
    assert "Beta: n a f a" in members(data, "3") and len(members(data, "7")) == 2
    assert len(read(data).entries) == words and (not data.is_dir() or is_valid(data))


def test_no_boundary_is_invented_where_morphemes_are_judged(tmp_path):
    text = (TRUTH / "accept-data.tsv").read_text("utf-8").replace("COGID", "COGIDS")
    data = write(tmp_path / "data.tsv", text + "900\tAlpha\tx\tk a + l o\t98 99\n")
    fevet.accept(data, TRUTH / "accept-sheet.tsv", in_place=True)
    assert "Beta: m a p a p u t u" in members(data, "7", doubtful=True)


@pytest.mark.parametrize("name", MAKERS)
def test_an_accepted_draft_stays_a_draft(tmp_path, name):
    data, table = MAKERS[name](tmp_path / name), tmp_path / "forms.tsv"
    fevet.reconstruct(data, ancestor="Ur", without="Proto", table=table)
    fevet.accept(data, edit(table, lambda row: {"Accept": "x"}), in_place=True)
    for path in (data, exported(data)):
        assert read(path).corpus.is_reconstructed("Ur")
        assert "Ur is a draft by fevet" in fevet.sound_laws(path, "North", ancestor="Ur").render()
        with pytest.raises(FevetError, match="accepted from fevet's own draft"):
            fevet.evaluate(path, ancestor="Ur", preset="instant")
    scored = {outcome.language for outcome in fevet.evaluate(data, preset="instant").outcomes}
    assert scored == {"Proto", *DAUGHTERS}
    with pytest.raises(FevetError):
        fevet.evaluate(predictions=table, gold=data)
    fevet.reconstruct(data, ancestor="Ur", without="Proto", appendix=tmp_path / "a.tex")
    assert (tmp_path / "a.tex").read_text("utf-8").count("°") >= 40


@pytest.mark.parametrize("kind", [*FORMATS, "wide"])
def test_an_undecided_draft_never_replaces_a_decided_one(tmp_path, kind, caplog):
    if kind == "wide":
        rows = rows_of(TRUTH / "family.tsv", "\t")
        sets = (rows[i : i + 3] for i in range(0, len(rows), 3))
        lines = ("|".join([words[0]["COGID"], *(w["TOKENS"] for w in words)]) for words in sets)
        data = write(tmp_path / "data.tsv", "\n".join(["COGID|Alpha|Beta|Gamma", *lines]))
    else:
        data = in_format("family.tsv", kind, tmp_path)
    options = {"ancestor": "Anc", "in_place": True}
    fevet.reconstruct(data, decisions=TRUTH / "decisions.tsv", **options)
    decided = read(data).stored
    assert any("q" in word for _, word in decided)
    predict(data, preset="instant", **options)
    fevet.reconstruct(data, **options)
    assert read(data).stored == decided and caplog.text.count("Kept the draft of Anc") == 2
    other = write(tmp_path / "other.tsv", "Decision|Alpha|Beta|Gamma\n*g|k|x|h")
    fevet.reconstruct(data, decisions=other, **options)
    assert not any("q" in word for _, word in read(data).stored)


def test_the_alignments_of_0_2_0_are_fevets(tmp_path):
    old = shutil.copyfile(TRUTH / "aligned-by-0.2.0.tsv", tmp_path / "old.tsv")
    assert not aligned_by_linguist(old)
    predict(old, preset="instant", in_place=True)
    assert "fevet 0.2." not in old.read_text("utf-8") and not aligned_by_linguist(old)
    old.write_text(old.read_text("utf-8").replace("\tp - p u\t", "\t- p p u\t", 1), "utf-8")
    assert aligned_by_linguist(old) == {"1"}


def test_an_accepted_form_leaves_the_alignments_fevets(tmp_path):
    data, table = exported(in_format("aligned-by-nobody.tsv", "wordlist", tmp_path)), tmp_path / "t"
    fevet.reconstruct(data, ancestor="Anc", table=table)
    fevet.accept(data, edit(table, lambda row: {"Accept": "x"}), in_place=True)
    assert " - " in data.read_text("utf-8") and not aligned_by_linguist(data)


def test_a_programs_alignments_in_cldf_stay_a_programs(tmp_path):
    forms = [("A", "c", "t a k"), ("B", "c", "t a")]
    judgements = [(1, "1", "t a k", "sca"), (2, "1", "t a -", "sca")]
    data = cldf(tmp_path / "data", forms, judgements, (), ("Alignment", "Alignment_Method"))
    header = "Cognateset_ID|Language_ID|Segments|Patterns|Accept"
    fevet.accept(data, write(tmp_path / "t.tsv", f"{header}\n1|Anc|t a k||x"), in_place=True)
    assert rows_of(data / "cognates.csv")[-1]["Alignment"] == "t a k"
    assert not aligned_by_linguist(data) and not aligned_by_linguist(exported(data))


@pytest.mark.parametrize("one_concept", [False, True])
def test_ticked_homophones_and_their_notes_are_taken(tmp_path, one_concept):
    data, table = tmp_path / "data.tsv", tmp_path / "forms.tsv"
    shutil.copyfile(TRUTH / "homophones.tsv", data)
    if one_concept:
        words = [(x, row[x], row["COGID"]) for row in rows_of(data, "\t") for x in [*row][1:]]
        write(
            data, "DOCULECT|TOKENS|COGID|CONCEPT\n" + "".join("|".join(w) + "|c\n" for w in words)
        )
    fevet.reconstruct(data, ancestor="Anc", table=table)
    edit(table, lambda row: {"Accept": "x", "Notes": f"See page {row['Cognateset_ID']}"})
    assert [d.outcome for d in fevet.accept(data, table, in_place=True)] == ["added"] * 5
    assert all(f"See page {number}" in data.read_text("utf-8") for number in range(1, 6))
    assert {d.outcome for d in fevet.accept(data, table, in_place=True)} == {"unchanged"}
