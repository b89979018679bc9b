import json
import zipfile

import pytest
from helpers import cldf, family_cldf, is_valid, rows_of, run_of, snapshot, write

from fevet import FevetError
from fevet.io import read
from fevet.options.reading import Reading


@pytest.fixture
def folder(tmp_path):
    folder = family_cldf(tmp_path / "in")
    write(folder / "notes" / "README.md", "Kept as it is.")
    return folder


def test_everything_is_kept_and_predictions_are_flagged(folder, tmp_path):
    before, source, out = snapshot(folder), read(folder), tmp_path / "out"
    source.write(run_of(source, ("4", "North", "t a"), ("1", "Ur", "k a")), out)
    assert snapshot(folder) == before
    assert is_valid(out)
    assert (out / "notes" / "README.md").read_text() == "Kept as it is.\n"
    for name in ("forms.csv", "cognates.csv", "languages.csv"):
        old, new = rows_of(folder / name), rows_of(out / name)
        assert [{key: row[key] for key in old[0]} for row in new[: len(old)]] == old
    row = rows_of(out / "forms.csv")[-2]
    assert len(row.pop("Prediction_Check")) == 8
    assert {key: cell for key, cell in row.items() if cell} == {
        "ID": "fevet-North-4",
        "Language_ID": "North",
        "Parameter_ID": "c4",
        "Form": "ta",
        "Value": "*ta [predicted by fevet]",
        "Segments": "t a",
        "Prediction_Method": "fevet test",
        "Prediction_Probability": "0.5000",
        "Prediction_Alternatives": "x a (0.250)",
    }
    assert rows_of(out / "languages.csv")[-1]["ID"] == "Ur"
    record = json.loads((out / "Wordlist-metadata.json").read_text("utf-8"))["prov:wasGeneratedBy"][
        -1
    ]
    assert (record["seed"], record["input_sha256"]) == (0, source.digest)
    again = read(out)
    assert (again.corpus.sets, again.corpus.filled) == (source.corpus.sets, source.corpus.filled)
    assert again.stored == [(("4", "c4", "North"), ("t", "a")), (("1", "c1", "Ur"), ("k", "a"))]


def test_a_second_run_replaces_only_its_own_targets(folder):
    for cells in (
        [("4", "North", "t a"), ("20", "North", "m a"), ("8", "South", "d a")],
        [("4", "North", "k u")],
    ):
        source = read(folder)
        source.write_in_place(run_of(source, *cells))
    assert is_valid(folder)
    assert [
        (r["ID"], r["Segments"]) for r in rows_of(folder / "forms.csv") if r["Prediction_Method"]
    ] == [("fevet-South-8", "d a"), ("fevet-North-4", "k u")]


def test_edits_made_meanwhile_are_not_overwritten(folder):
    source = read(folder)
    with (folder / "forms.csv").open("a") as file:
        file.write("new,North,c4,ta,t a,,\n")
    with pytest.raises(FevetError, match="changed while"):
        source.write_in_place(run_of(source, ("4", "North", "t a")))


@pytest.mark.parametrize(
    ("column", "positions", "expected"),
    [
        ("Segment_Slice", ("4:6", "1:3"), "1:3"),
        ("Segment_Slice", ("2", "1"), "1"),
        ("Morpheme_Index", ("1", "0"), "0"),
    ],
)
def test_a_morpheme_is_written_in_the_datasets_own_encoding(tmp_path, column, positions, expected):
    forms = [("A", "hand", "t a + m a n", "7 8"), ("B", "hand", "m o n + k i", "8 9")]
    rows = [(1, "8", positions[0]), (2, "8", positions[1])]
    source = read(cldf(tmp_path / "in", forms, rows, ["Partial_Cognacy"], [column]))
    source.write(run_of(source, ("8", "C", "m u n")), tmp_path / "out")
    assert rows_of(tmp_path / "out" / "cognates.csv")[-1][column] == expected
    assert rows_of(tmp_path / "out" / "forms.csv")[-1]["Partial_Cognacy"] == "8"
    assert is_valid(tmp_path / "out")


def test_odd_set_ids_give_valid_and_distinct_form_ids(tmp_path):
    forms = [(x, "c", "m a", id_) for id_ in ("?1", "%1") for x in "AB"]
    source = read(cldf(tmp_path / "in", forms, None, ["Cognacy"]))
    source.write(run_of(source, ("?1", "C", "m a"), ("%1", "C", "m a")), tmp_path / "out")
    assert is_valid(tmp_path / "out")
    assert [row["Cognacy"] for row in rows_of(tmp_path / "out" / "forms.csv")[-2:]] == ["?1", "%1"]


def test_a_zipped_table_stays_zipped(folder, tmp_path):
    with zipfile.ZipFile(folder / "forms.csv.zip", "w") as archive:
        archive.write(folder / "forms.csv", "forms.csv")
    (folder / "forms.csv").unlink()
    source = read(folder)
    source.write(run_of(source, ("4", "North", "t a")), tmp_path / "out")
    assert not (tmp_path / "out" / "forms.csv").exists()
    assert is_valid(tmp_path / "out")
    assert len(read(tmp_path / "out").stored) == 1


def test_a_bare_unsegmented_form_table_keeps_its_own_columns(tmp_path):
    path = write(
        tmp_path / "forms.csv",
        """
        ID,Language_ID,Parameter_ID,Form,Cognateset_ID,Price
        1,A,hand,tʃaːn,1,1.50
        2,B,hand,kʰan,1,TRUE
    """,
    )
    source = read(path)
    assert source.corpus.sets[0].forms[0].sounds == ("tʃ", "aː", "n")
    assert "fevet segmented" in " ".join(source.notes.assumed)
    source.write(run_of(source, ("1", "C", "k a n")), tmp_path / "out")
    source.write_in_place(run_of(source, ("1", "C", "k a n")))
    assert is_valid(tmp_path / "out")
    assert rows_of(path) == rows_of(tmp_path / "out" / "forms.csv")
    assert [(r["Cognateset_ID"], r["Price"]) for r in rows_of(path)] == [
        ("1", "1.50"),
        ("1", "TRUE"),
        ("1", ""),
    ]
    assert read(path, Reading()).corpus.sets == source.corpus.sets


def test_an_output_inside_the_input_does_not_copy_itself(folder):
    source = read(folder)
    for _ in range(2):
        source.write(run_of(source, ("4", "North", "t a")), folder / "out", force=True)
    assert {p.name for p in (folder / "out").glob("[!.]*")} == {
        p.name for p in folder.iterdir()
    } - {"out"}


def test_a_linked_table_stays_a_link(folder, tmp_path):
    (folder / "forms.csv").rename(tmp_path / "elsewhere.csv")
    (folder / "forms.csv").symlink_to(tmp_path / "elsewhere.csv")
    before, source = (tmp_path / "elsewhere.csv").read_bytes(), read(folder)
    source.write(run_of(source, ("4", "North", "t a")), tmp_path / "out")
    assert (tmp_path / "elsewhere.csv").read_bytes() == before
    source.write_in_place(run_of(source, ("4", "North", "t a")))
    assert (folder / "forms.csv").is_symlink()
    assert len(read(folder).stored) == 1
