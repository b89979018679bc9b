"""Columns beside the words: rival judgements, proto-forms, and LingRex's structures."""

import pycldf
import pytest
from helpers import CASES, cldf, family_cldf, family_rows, rows_of, run_of, words_of, write

from fevet import sound_laws
from fevet.io import read
from fevet.io.reconstructions import with_ancestor_column
from fevet.options.reading import Reading
from fevet.util.quiet import import_lingpy, quiet_lingpy

INPUTS = CASES / "inputs"


def proto_forms(path, ancestor="PROTO"):
    found = words_of(with_ancestor_column(read(path), ancestor, Reading())).values()
    return [[w.partition(": ")[2] for w in words if w.startswith(ancestor)] for words in found]


def test_a_column_of_judgements_that_is_barely_begun_is_passed_over(tmp_path):
    source = read(INPUTS / "begun-cogids.tsv")
    assert len(source.corpus.informative) == 40
    assert "COGIDS groups only 4 words, and COGID 160. COGID is used" in source.notes.warnings[0]
    forms = [(language, f"c{i}", word, str(i)) for i, language, word in family_rows()]
    for judged, sets in ((4, 40), (105, 28)):
        links = [(n, form[3]) for n, form in enumerate(forms[:judged], 1)]
        source = read(cldf(tmp_path / str(judged), forms, links, ["Cognacy"]))
        assert len(source.corpus.informative) == sets
        assert f"CognateTable groups only {judged} words" in source.notes.warnings[0]


def test_the_laws_start_from_a_column_of_proto_forms(caplog):
    laws = sound_laws(INPUTS / "proto-column.tsv", ancestor="PROTO")
    assert "*q > ∅" in str(laws) and not caplog.text.count("draft")
    sound_laws(INPUTS / "proto-column.tsv", ancestor="Other")
    assert "The column PROTO seems to hold proto-forms, and is not read" in caplog.text


def test_a_compounds_proto_form_is_divided_among_its_sets(tmp_path):
    rows = "1|A|m a + t u|1 2|*ma-tuq\n2|B|m a|1|*ma\n3|B|t u + k i|2 3|*tuqki\n4|A|k i|3|"
    path = write(tmp_path / "w.tsv", "ID|DOCULECT|TOKENS|COGIDS|PROTO\n" + rows)
    assert proto_forms(path) == [["m a"], ["t u q"], []]


def test_proto_forms_in_a_table_of_sets(tmp_path):
    (dataset,) = pycldf.iter_datasets(family_cldf(tmp_path, 3))
    dataset.add_component("CognatesetTable", "Proto_Form")
    dataset.write(CognatesetTable=[{"ID": "1"}, {"ID": "2", "Proto_Form": "*[t,k]a"}, {"ID": "3"}])
    assert proto_forms(tmp_path, "Proto_Form") == [[], ["t a", "k a"], []]


@pytest.mark.parametrize("column, ids", [("COGID", "{}"), ("COGIDS", "9 {}")])
def test_a_new_row_has_the_structure_of_its_set(tmp_path, column, ids):
    prefix, label = ("a + ", "n + ") if column == "COGIDS" else ("", "")
    words = [("A", "j a n", "m n c", 1), ("B", "j a n", "m n c", 1), ("C", "j i", "i n", 2)]
    rows = (
        f"{n}|{language}|c{id_}|{prefix}{word}|{label}{structure}|{ids.format(id_)}"
        for n, (language, word, structure, id_) in enumerate(words, 1)
    )
    header = f"ID|DOCULECT|CONCEPT|TOKENS|STRUCTURE|{column}"
    source = read(write(tmp_path / "w.tsv", "\n".join([header, *rows])))
    source.write(run_of(source, ("1", "C", "j a ŋ")), tmp_path / "out.tsv")
    assert rows_of(tmp_path / "out.tsv", "\t")[-1]["STRUCTURE"] == "m n c"


def test_lingrex_reads_a_wordlist_with_predictions(tmp_path):
    source = read(INPUTS / "structure.tsv")
    cognates = next(s for s in source.corpus.sets if "Dena" not in s.witnesses)
    source.write(run_of(source, (cognates.key, "Dena", "m u m a")), tmp_path / "out.tsv")
    import_lingpy()
    from lingrex.copar import CoPaR

    with quiet_lingpy():
        patterns = CoPaR(
            str(tmp_path / "out.tsv"), ref="cogid", structure="structure", transcription="tokens"
        )
        patterns.get_sites()
    assert patterns.sites[int(cognates.id), 0] == ["c", ("s", "s", "s", "m")]
