import logging
from argparse import Namespace
from pathlib import Path

import pylexibank
import pytest
from cldfbench.__main__ import main
from cldfcatalog import Config
from helpers import family_cldf, family_rows, is_valid, rows_of, write

from fevet import FevetError, add_predictions
from fevet.io import read

MODULE = """
import pathlib
import cldfbench
import fevet

class Dataset(cldfbench.Dataset):
    dir = pathlib.Path(__file__).parent
    id = "family"

    def cldf_specs(self):
        return cldfbench.CLDFSpec(dir=self.cldf_dir, module="Wordlist")

    def cmd_makecldf(self, args):
        args.writer.cldf.add_component("CognateTable")
        for n, (i, language, word) in enumerate(ROWS):
            form = dict(ID=f"f{n}", Language_ID=language, Parameter_ID=f"c{i}", Form=word)
            judgement = dict(ID=f"j{n}", Form_ID=f"f{n}", Cognateset_ID=i)
            args.writer.objects["FormTable"].append(dict(form, Segments=word.split()))
            args.writer.objects["CognateTable"].append(judgement)
        fevet.add_predictions(args.writer, "North", preset="quick", budget=0.1)
"""


def predicted(folder):
    forms = [row for row in rows_of(folder / "forms.csv") if row["Prediction_Method"]]
    sets = {row["Form_ID"]: row["Cognateset_ID"] for row in rows_of(folder / "cognates.csv")}
    assert all(row["Value"] == f"*{row['Form']} [predicted by fevet]" for row in forms)
    return [(row["Language_ID"], sets[row["ID"]]) for row in forms]


def test_predictions_survive_makecldf(tmp_path):
    module = tmp_path / "cldfbench_family.py"
    module.write_text(f"ROWS = {family_rows()!r}\n{MODULE}", encoding="utf-8")
    for _ in range(2):
        assert (
            main(["makecldf", str(module), "--glottolog", "-"], log=logging.getLogger("test")) == 0
        )
    assert is_valid(tmp_path / "cldf")
    assert predicted(tmp_path / "cldf") == [("North", "4"), ("North", "20"), ("North", "36")]


@pytest.mark.filterwarnings("ignore")
def test_pylexibanks_writer(tmp_path, monkeypatch):
    class Dataset(pylexibank.Dataset):
        dir, id = tmp_path, "family"

    # pylexibank checks segments against a CLTS clone, which these tests do without.
    monkeypatch.setattr(pylexibank.cldf.LexibankWriter, "analyze_segments", lambda *_: None)
    with Dataset().cldf_writer(Namespace(dev=False)) as writer:
        for i, language, word in family_rows():
            writer.add_language(ID=language)
            writer.add_concept(ID=f"c{i}")
            form = writer.add_form_with_segments(
                Language_ID=language,
                Parameter_ID=f"c{i}",
                Value=word,
                Form=word,
                Segments=word.split(),
            )
            writer.add_cognate(lexeme=form, Cognateset_ID=i)
        predictions = add_predictions(writer, ancestor="Ur", preset="quick", budget=0.1)
    assert is_valid(tmp_path / "cldf")
    assert predicted(tmp_path / "cldf") == [("Ur", p.cognateset_id) for p in predictions]
    assert len(predictions) == 40


def test_data_may_be_a_datasets_module_or_its_id(tmp_path, monkeypatch):
    module = tmp_path / "cldfbench_family.py"
    module.write_text(MODULE, encoding="utf-8")
    with pytest.raises(FevetError, match="Run cldfbench makecldf"):
        read(module)
    clean = read(family_cldf(tmp_path / "cldf")).corpus
    write(tmp_path / "family-1.dist-info" / "METADATA", "Name: family\nVersion: 1")
    entry = "[cldfbench.dataset]\nfamily = cldfbench_family:Dataset"
    write(tmp_path / "family-1.dist-info" / "entry_points.txt", entry)
    monkeypatch.syspath_prepend(tmp_path)
    assert read(module).corpus == read(Path("family")).corpus == clean
    with pytest.raises(FevetError, match="famly does not exist"):
        read(Path("famly"))


def test_clts_follows_the_catalog_configuration(fevet, tmp_path, monkeypatch):
    config = write(tmp_path / "catalog.ini", f"[clones]\nclts = {tmp_path}")
    monkeypatch.setattr(Config, "fname", staticmethod(lambda: config))
    arguments = ("predict", family_cldf(tmp_path / "cldf"), "--preset", "instant")
    result = fevet(*arguments)
    assert result.status == 1 and f"Using the configured CLTS, {tmp_path}" in result.err
    assert fevet(*arguments, "--clts", "-").status == 0
