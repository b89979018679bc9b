import logging

import pytest
from helpers import EXAMPLE, family_table, family_wordlist, write

from fevet.errors import on_command_line
from fevet.io import log_summary, read


@pytest.fixture
def summary(caplog):
    """The lines of a source's summary, without its warnings. No note may be missing from it."""

    def lines(source):
        caplog.clear()
        with caplog.at_level(logging.INFO, "fevet"), on_command_line():
            log_summary(source)
        notes = source.notes
        assert all(note in caplog.text for note in (*notes.assumed, *notes.skipped))
        logged = [(record.levelno, record.getMessage()) for record in caplog.records]
        assert [line for level, line in logged if level == logging.WARNING] == notes.warnings
        return [line for level, line in logged if level == logging.INFO]

    return lines


def test_a_clean_file_takes_three_lines_at_most(summary, tmp_path):
    made_up = family_table(tmp_path / "table.tsv"), family_wordlist(tmp_path / "wordlist.tsv")
    for path in (EXAMPLE, EXAMPLE.with_suffix(".xlsx"), *made_up):
        assert 1 <= len(summary(read(path))) <= 3


def test_what_is_left_out_shares_the_last_line(summary, tmp_path):
    rows = """
        ID|DOCULECT|CONCEPT|TOKENS|COGID
        1|North|eye|m a t a|1
        2|North|eye|m a t a k|1
        3|South|eye|m a d a|1
        4|Proto-Island|eye|m a t a|1
        5|South|ear|t a l i|
    """
    _, how, left_out = summary(read(write(tmp_path / "words.tsv", rows)))
    assert "the column COGID" in how
    for note in ("mata, not matak (form 2)", "descendants: Proto-Island", "Skipped 1 form without"):
        assert note in left_out


def test_each_of_many_notes_keeps_its_own_line(summary):
    source = read(EXAMPLE)
    source.notes.assumed = [f"Guess {number}." for number in range(5)]
    assert summary(source)[1:6] == source.notes.assumed
