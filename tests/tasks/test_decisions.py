"""A decision applies to the columns that have its reflexes and its context, and to no others."""

import random

import pytest
from helpers import ROOT, edit, rows_of, write

import fevet
from fevet.corpus.sets import Corpus
from fevet.io.decisions import read_decisions

CASES = ROOT / "tests" / "fixtures" / "decisions"


def draft(data, decisions=None, ancestor="Anc", **options):
    decisions = CASES / decisions if decisions else None
    return fevet.reconstruct(CASES / data, ancestor, decisions=decisions, **options)


def forms(result):
    return {p.cognateset_id: p.segments for p in result}


def decided_sounds(result, signs="XN"):
    return {id_: [x for x in form if x[0] in signs] for id_, form in forms(result).items()}


def beta_words():
    rows = rows_of(CASES / "family.tsv", "\t")
    return {row["COGID"]: row["TOKENS"].split() for row in rows if row["DOCULECT"] == "Beta"}


@pytest.mark.parametrize(
    ("before", "after", "decisions", "edited_set"),
    [
        ("lapse-before.tsv", "lapse-after.tsv", "lapse-decisions.tsv", "16"),
        ("one-word-a.tsv", "one-word-b.tsv", "one-word-decisions.tsv", "35"),
    ],
)
def test_deleting_a_word_leaves_other_sets_their_decisions(before, after, decisions, edited_set):
    earlier, later = (decided_sounds(draft(data, decisions)) for data in (before, after))
    assert sum(map(bool, earlier.values())) >= 24
    del earlier[edited_set], later[edited_set]
    assert earlier == later


def test_a_row_whose_columns_are_gone_takes_no_others():
    assert (
        sum("q" in x for x in forms(draft("moved-before.tsv", "moved-decisions.tsv")).values()) == 8
    )
    result = draft("moved-after.tsv", "moved-decisions.tsv")
    assert forms(result) == forms(draft("moved-after.tsv"))
    assert "matches no pattern" in result.warnings[0]


def test_a_set_that_loses_its_decision_is_named(tmp_path):
    text = (CASES / "moved-before.tsv").read_text("utf-8").replace("x a t a", "k a t a")
    result = draft(write(tmp_path / "words.tsv", text), "moved-decisions.tsv")
    assert forms(result)["100"] == ("k", "a", "t", "a")
    assert "no longer applies in set 100," in result.warnings[0]


@pytest.mark.parametrize(
    ("decisions", "applies"),
    [
        ("context-initial.tsv", lambda word, at: at == 0),
        ("context-plain.tsv", lambda word, at: at and word[at - 1] == "a"),
        ("context-optional.tsv", lambda word, at: at and word[at - 1] == "a"),
    ],
)
def test_a_decision_holds_only_in_its_context(decisions, applies):
    found = forms(draft("family.tsv", decisions))
    expected = {
        id_: [at for at, sound in enumerate(word) if sound == "x" and applies(word, at)]
        for id_, word in beta_words().items()
    }
    assert any(expected.values())
    assert {id_: [at for at, x in enumerate(found[id_]) if x == "q"] for id_ in found} == expected


def test_several_rows_on_rare_reflexes_all_apply():
    found = set(forms(draft("rare.tsv", "rare-decisions.tsv")).values())
    assert {("c", "u", "l", "a"), ("mʷ", "u", "m", "a")} <= found


def test_lingrex_writes_no_data_otherwise_than_a_loss():
    found = forms(draft("lingrex-family.tsv", "lingrex-patterns.tsv"))
    assert found == forms(draft("lingrex-family.tsv", "lingrex-patterns-twin.tsv"))
    assert ("P", "i", "P", "i") in found.values()


def test_a_proto_form_against_a_decision_is_an_exception_of_its_own_set(tmp_path):
    usual = forms(draft("family.tsv", "decisions.tsv"))
    id_, form = next((id_, form) for id_, form in usual.items() if "q" in form)
    mine = " ".join(form).replace("q", "g").replace("a", "o")
    text = (CASES / "family.tsv").read_text("utf-8") + f"999\tAnc\tc{id_}\t{mine}\t{id_}\n"
    result = draft(write(tmp_path / "words.tsv", text), "decisions.tsv")
    del usual[id_]
    assert forms(result) == usual
    assert any(f"(set {id_}), as an exception" in pattern.reason for pattern in result.patterns)


def check_reading_back(data, tmp_path, **options):
    """Give every pattern a sound of its own. Each column must then get its pattern's."""
    table, listed = tmp_path / "patterns.tsv", tmp_path / "forms.tsv"
    fevet.reconstruct(data, "Anc", patterns=table, table=listed, **options)
    edit(table, lambda row: {"Decision": f"X{row['Pattern']}"})
    result = fevet.reconstruct(data, "Anc", decisions=table, **options)
    expected = {
        row["Cognateset_ID"]: tuple(f"X{number}" for number in row["Patterns"].split())
        for row in rows_of(listed, "\t")
    }
    assert forms(result) == expected and not result.warnings


def test_a_written_table_is_read_back_with_the_same_effect(tmp_path):
    check_reading_back(CASES / "one-word-a.tsv", tmp_path)


def test_a_real_table_is_read_back_with_the_same_effect(data, tmp_path):
    check_reading_back(data / "pretraining" / "walworthpolynesian", tmp_path, without="Polynesian")


def test_a_patterns_count_is_the_length_of_its_list():
    patterns = draft("family.tsv").patterns
    assert any(len(set(x.sets)) < x.count for x in patterns)
    assert all(len(x.sets) == x.count for x in patterns)


def test_the_order_of_rows_changes_nothing(tmp_path):
    header, *rows = (CASES / "one-word-a.tsv").read_text("utf-8").splitlines()

    rows += [f"90{n}\tLa\tc{n}\tm o k o\t{n}" for n in range(1, 10)]  # These are doublets.

    def shuffled(seed):
        lines = [header, *random.Random(seed).sample(rows, len(rows))]
        result = draft(write(tmp_path / "words.tsv", "\n".join(lines)))
        return forms(result), {x.number: (x.proposal, x.count) for x in result.patterns}

    assert shuffled(0) == shuffled(1) == shuffled(2)


@pytest.mark.parametrize(
    "cells", ["9E+00|1,200|2:03", "9|1.200|02:03:00", "9.0|1\xa0200|2:3", "9|1.2E+03|2:03:00"]
)
def test_fevets_own_numbers_survive_a_spreadsheet(tmp_path, cells):
    path = write(tmp_path / "table.tsv", f"Pattern|Count|Columns|Decision|North\n{cells}|k|k, x")
    (row,) = read_decisions(path, Corpus("family", ("North",), ()), ["North"]).rows
    assert (row.written.number, row.written.count, row.written.columns) == ("9", 1200, {"2:3"})
