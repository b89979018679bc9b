"""Equivalent sounds, checked forms and layers take suspects off the audit's list."""

import random
import re

import pytest
from helpers import edit, family_rows, proto_words, rows_of, write

from fevet import FevetError, audit


def wordlist(path, change):
    rows = (
        f"{n}|{language}|c{i}|{change(i, language, word)}|{i}"
        for n, (i, language, word) in enumerate(family_rows(80), 1)
        if language != "Proto"
    )
    return write(path, "\n".join(["ID|DOCULECT|CONCEPT|TOKENS|COGID", *rows]))


def wavering(i, language, word):
    return word.replace("i", "j") if language == "South" and i % 7 == 0 else word


def test_variants_are_proposed_and_can_be_declared(tmp_path):
    data = wordlist(tmp_path / "words.tsv", wavering)
    assert list(audit(data).variants) == [("i", "j")]
    settled = audit(data, equivalent="i=j")
    written = [suspect for suspect in settled if "j" in suspect.segments]
    assert written and not any(suspect.cause for suspect in written)
    with pytest.raises(FevetError, match="name sounds"):
        audit(data, equivalent="i=ʘ")


def test_a_checked_form_stays_off_the_list_until_it_changes(tmp_path):
    data, table = wordlist(tmp_path / "words.tsv", wavering), tmp_path / "audit.tsv"
    worst = audit(data, table=table)[0]
    edit(table, lambda row: {"Checked": "x" * (row["Form_ID"] == worst.form_id)})
    again = audit(data, checked=table, table=tmp_path / "next.tsv")
    assert worst.form_id not in [suspect.form_id for suspect in again]
    assert [x["Form_ID"] for x in rows_of(tmp_path / "next.tsv", "\t") if x["Checked"]] == [
        worst.form_id
    ]
    edit(data, lambda row: {"TOKENS": "q q q"} if row["ID"] == worst.form_id else {})
    assert audit(data, checked=table)[0].form_id == worst.form_id


def test_a_form_is_explained_by_its_layer(tmp_path):
    rng, changes = random.Random(0), {"t": "d", "k": "x", "s": "h", "l": "r"}
    words = {" ".join(word): rng.random() < 0.2 for word in proto_words(500)}
    rows = (
        f"{i}|{x}|{re.sub('[tksl]', lambda own: changes[own[0]], x) if early else x}"
        for i, (x, early) in enumerate(words.items())
    )
    data = write(tmp_path / "words.tsv", "\n".join(["COGID|Latin|D", *rows]))
    suspects = audit(data, "D", ancestor="Latin")[:20]
    assert sum(suspect.cause == "layer" for suspect in suspects) > 15
    assert all("in which Latin" in x.correspondence for x in suspects if x.cause == "layer")
