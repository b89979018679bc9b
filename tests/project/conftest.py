import shutil

import pytest
from projects import FAMILY

from fevet import Project


@pytest.fixture(scope="session")
def created(tmp_path_factory):
    return Project.create(FAMILY, tmp_path_factory.mktemp("projects") / "family", "Anc").folder


@pytest.fixture
def project(created, tmp_path):
    """A fresh project of the made-up family. Set 1 is tupi, tufi, tufi, with the IDs 1 to 3."""
    return Project.open(shutil.copytree(created, tmp_path / "family"))
