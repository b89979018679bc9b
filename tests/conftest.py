import logging
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from cldfbench.__main__ import main
from helpers import applied, family, fitted
from hypothesis import HealthCheck, settings

from fevet.models.storage import save_model
from fevet.options.settings import Settings

# Tests expect the CPU's results, so `auto` must find no card. `make gpu` sets FEVET_GPU, and runs
# only tests that name their device.
if not os.environ.get("FEVET_GPU"):
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"

_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_PATIENT)
settings.register_profile("fuzz", max_examples=2000, **_PATIENT)
settings.load_profile("quick")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def fevet(capsys):
    """Run a command as cldfbench does."""

    def run(command, *arguments):
        capsys.readouterr()
        status = main([f"fevet.{command}", *map(str, arguments)], log=logging.getLogger("test"))
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("FEVET_DATA"):
        pytest.skip("FEVET_DATA names no folder with the public datasets")
    return Path(os.environ["FEVET_DATA"])


@pytest.fixture(scope="session")
def model():
    """The default preset, trained on the made-up family."""
    return fitted([family()], Settings.of(device="cpu"))


@pytest.fixture(scope="session")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "family.fevet"
    save_model(model, path)
    return path


@pytest.fixture(scope="session")
def predictor(model):
    return applied(model, family(), Settings.of(device="cpu"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def browse(browser):
    """Open a file in Chromium. An error of its script fails the test."""
    context, errors = browser.new_context(offline=True), []
    context.set_default_timeout(15_000)

    def open_(path):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        return page

    yield open_
    context.close()
    assert not errors
