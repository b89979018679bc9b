"""Intel Macs and Windows on ARM, where fevet is installed without PyTorch."""

import pytest
from helpers import EXAMPLE, family_table, rows_of
from packaging.requirements import Requirement

from fevet import Reconstructor


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setattr("fevet.util.pytorch.find_spec", lambda name: None)


@pytest.mark.parametrize(
    ("system", "machine", "wanted"),
    [
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("linux", "x86_64", True),
    ],
)
def test_torch_is_required_only_where_it_exists(system, machine, wanted):
    lines = (EXAMPLE.parents[1] / "setup.cfg").read_text("utf-8").splitlines()
    (torch,) = (Requirement(line) for line in lines if line.strip().startswith("torch"))
    assert torch.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == wanted


def test_the_default_is_instant_and_says_why(fevet, no_torch, tmp_path):
    done = fevet("predict", EXAMPLE, "--table", tmp_path / "table.tsv")
    assert not done.status and "PyTorch is not installed" in done.err
    assert all(
        "(instant)" in row["Prediction_Method"] for row in rows_of(tmp_path / "table.tsv", "\t")
    )


@pytest.mark.parametrize("options", [("--preset", "default"), ("--device", "cuda")])
def test_what_needs_torch_is_refused(fevet, no_torch, options):
    done = fevet("predict", EXAMPLE, *options)
    assert done.status == 1 and f"and {options[0]}" in done.err and "needs it" in done.err


def test_a_trained_model_predicts_by_its_counts(fevet, saved, no_torch, tmp_path):
    done = fevet("predict", family_table(tmp_path / "family.tsv", gap="?"), "--model", saved)
    assert not done.status and "Transformer is left out" in done.err and done.out


def test_options_that_instant_ignores_are_named(caplog):
    Reconstructor(EXAMPLE, preset="instant", budget=3).fit()
    assert "these are ignored: budget=" in caplog.text
