"""What other programs need of the files that fevet writes, and what those must keep saying."""

import json
import tarfile
from collections import defaultdict

import pytest
from helpers import (
    CASES,
    EXAMPLE,
    cldf,
    family_rows,
    is_valid,
    rows_of,
    run_of,
    words_of,
    write,
)

from fevet import Reconstructor
from fevet.io import read
from fevet.tasks.setup.job import Job
from fevet.util.quiet import import_lingpy, quiet_lingpy


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    """Three sets of the example, in eleven of the ways that CSVW and CLDF allow."""
    folder = tmp_path_factory.mktemp("variants")
    with tarfile.open(CASES / "cldf-variants.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "cldf-variants"


def forms_of(corpus):
    return {(f.language, f.sounds) for cognates in corpus.sets for f in cognates.forms}


@pytest.mark.parametrize("name", ["null-loan", "bool-format", "slice-range", "plus-sep", "titles"])
def test_csvw_says_what_a_cell_means(variants, name):
    words = words_of(read(EXAMPLE).corpus)
    assert words_of(read(variants / name).corpus) == {id_: words[id_] for id_ in "123"}


def test_a_declared_null_is_no_set_and_a_range_counts_morphemes(variants):
    assert list(words_of(read(variants / "null-cogset").corpus)) == ["1", "2", "3"]
    words = words_of(read(variants / "slice-mixed").corpus)["1"]
    assert words[:2] == ["ProtoPolynesian: m a t a n a", "Tongan: m a t a"]


@pytest.mark.parametrize(
    "name",
    ["null-decimal", "required-source", "int-ids", "plus-sep", "titles", "bool-format"]
    + ["null-cogset", "custom-null-blocks-write", "borrowing-table"],
)
def test_any_valid_dataset_gets_valid_rows(variants, tmp_path, name):
    source = read(variants / name if (variants / name).exists() else CASES / name)
    source.write(run_of(source, ("2", "New", "t a l i")), tmp_path / "out")
    assert is_valid(tmp_path / "out")
    again = read(tmp_path / "out")
    assert again.corpus.sets == source.corpus.sets
    assert [(key[0], key[2], word) for key, word in again.stored] == [("2", "New", tuple("tali"))]


def test_what_cannot_be_written_is_refused_before_training(fevet, tmp_path, monkeypatch):
    forms = [(x, f"c{i}", word, "word") for i, x, word in family_rows()]
    folder = cldf(tmp_path / "in", forms, None, ["Value"])
    metadata = json.loads((folder / "Wordlist-metadata.json").read_text())
    metadata["tables"][0]["tableSchema"]["columns"][-1]["datatype"] = {
        "base": "string",
        "format": "^[a-z]+$",
    }
    (folder / "Wordlist-metadata.json").write_text(json.dumps(metadata))
    monkeypatch.delattr(Job, "fit")
    result = fevet("predict", folder, "--cognates", "concept", "--output", tmp_path / "out")
    assert result.status == 1 and "does not allow" in result.err and "--table" in result.err


@pytest.mark.parametrize("word", ["t a", "t a l i ŋ a", "s t a l i ŋ a n a"])
def test_a_prediction_gets_an_alignment_of_its_sets_length_in_cldf(variants, tmp_path, word):
    source = read(variants / "alignment")
    source.write(run_of(source, ("2", "Tahitian", word)), tmp_path / "out")
    rows = [r for r in rows_of(tmp_path / "out" / "cognates.csv") if r["Cognateset_ID"] == "2"]
    assert {len(row["Alignment"].split()) for row in rows} == {6}
    assert rows[-1]["Alignment"].replace("-", "").replace(".", " ").split() == word.split()


@pytest.mark.parametrize(
    "name",
    ["expert-alignments", "alignment-only", "text-ids-for-edictor", "variants-in-wordlist"]
    + ["cognate-column-names", "doubt-suffix", "ring-boundary"],
)
def test_a_written_wordlist_suits_lingpy_and_edictor(tmp_path, name):
    source, out = read(CASES / f"{name}.tsv"), tmp_path / "out.tsv"
    source.write(run_of(source, (source.corpus.sets[0].key, "Doda", "n u l u n a")), out)
    settings, header = out.read_text("utf-8").splitlines()[:2]
    assert header.startswith("ID\t")
    assert {"VALUE", "QUINTILES", "PREDICTIONMETHOD", "COGID"} <= set(settings.split("|"))
    rows, lengths = rows_of(out, "\t"), defaultdict(set)
    for row in rows:
        lengths[int(row["COGID"])].add(len(row["ALIGNMENT"].split()))
    uneven = [id_ for id_, own in lengths.items() if len(own) > 1]
    assert uneven == ([4] if name == "expert-alignments" else [])  # The expert's rows stay.
    assert len(rows[-1]["QUINTILES"].split()) == len(rows[-1]["ALIGNMENT"].split())
    assert rows[-1]["VALUE"] == "*nuluna [predicted by fevet]"
    assert len(import_lingpy().Wordlist(str(out))) == len(rows)
    assert list(words_of(read(out).corpus)) == list(words_of(source.corpus))
    assert forms_of(read(out).corpus) == forms_of(source.corpus)


def test_a_set_changed_in_edictor_overrules_its_original_id(tmp_path):
    source, out = read(CASES / "text-ids-for-edictor.tsv"), tmp_path / "out.tsv"
    source.write(run_of(source), out)
    out.write_text(out.read_text("utf-8").replace("n u r u\t1\t", "n u r u\t2\t"), "utf-8")
    assert "Cimi: n u r u" in words_of(read(out).corpus)["above-2"]


def test_edictors_settings_gain_the_marks_and_a_new_ancestor(tmp_path):
    path = write(
        tmp_path / "w.tsv", "ID|DOCULECT|CONCEPT|TOKENS|PARTIALIDS\n1|A|c|t a|1\n2|B|c|k a|1"
    )
    source = read(path)
    source.write(run_of(source, ("1", "Ur", "t a")), tmp_path / "plain.tsv")
    assert "|PARTIALIDS|" in (tmp_path / "plain.tsv").read_text("utf-8")
    with path.open("a") as file:
        file.write("#@basics=TOKENS\n#@sorted_taxa=B|A\n#@_selected_doculects=A\n")
    source = read(path)
    source.write_in_place(run_of(source, ("1", "Ur", "t a")))
    basics, *languages = path.read_text("utf-8").splitlines()[-3:]
    assert basics.startswith("#@basics=TOKENS|VALUE|ALIGNMENT|QUINTILES|PREDICTIONMETHOD")
    assert languages == ["#@sorted_taxa=B|A|Ur", "#@_selected_doculects=A|Ur"]


def test_a_prediction_stays_one_after_lingpy_dropped_our_columns(tmp_path):
    source, out = read(CASES / "lingpy-round-trip"), tmp_path / "out"
    source.write(run_of(source, ("1", "Samoan", "f a n u"), ("4", "Maori", "m u r i")), out)
    with quiet_lingpy():
        wordlist = import_lingpy().Wordlist.from_cldf(out / "Wordlist-metadata.json")
        wordlist.output("tsv", filename=str(tmp_path / "saved"))
    assert len(wordlist) == 137 and "prediction_method" not in wordlist.columns
    assert len(Reconstructor(wordlist, ref="cognacy").to_wordlist([])) == 137
    saved = read(tmp_path / "saved.tsv")
    assert (len(saved.entries), len(saved.stored)) == (135, 2)
    assert forms_of(saved.corpus) == forms_of(source.corpus)


ALIGNED = "ID,DOCULECT,CONCEPT,TOKENS,COGID,ALIGNMENT,NOTE\n" + (
    "1,A,skin,k i l i,1,k i l i,=1+1\n2,B,skin,i l i,1,- i l i,'@home\n3,C,skin,-,0,,-3\n"
)


def test_a_csv_has_no_formula_and_is_read_back(tmp_path):
    source = read(write(tmp_path / "in.csv", ALIGNED))
    source.write(run_of(source, ("1", "D", "i l i")), tmp_path / "out.csv")
    rows = rows_of(tmp_path / "out.csv")
    assert [row["ALIGNMENT"] for row in rows] == ["k i l i", "'- i l i", "", "'- i l i"]
    assert [row["NOTE"] for row in rows] == ["'=1+1", "'@home", "-3", ""]
    again = read(tmp_path / "out.csv")
    assert [form.columns for form in again.corpus.sets[0].forms] == [(0, 1, 2, 3), (1, 2, 3)]
    assert again.stored and not again.edited
    again.write(run_of(again, ("1", "D", "i l i")), tmp_path / "again.csv")
    assert rows_of(tmp_path / "again.csv") == rows
    again.write(run_of(again), tmp_path / "edictor.tsv")
    assert rows_of(tmp_path / "edictor.tsv", "\t")[1]["ALIGNMENT"] == "- i l i"


def test_a_csv_keeps_the_users_cells_in_place(tmp_path):
    source = read(write(tmp_path / "in.csv", ALIGNED))
    source.write_in_place(run_of(source, ("1", "D", "l i")))
    rows = rows_of(tmp_path / "in.csv")
    assert [row["NOTE"] for row in rows[:2]] == ["=1+1", "'@home"]
    assert (rows[1]["ALIGNMENT"], rows[3]["ALIGNMENT"]) == ("- i l i", "'- - l i")
