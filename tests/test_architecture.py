import ast
import re
import subprocess
import sys
from importlib.util import resolve_name

import pytest
from helpers import ROOT

SOURCE = ROOT / "src" / "fevet"


def imported(code, package):
    """Every dotted name that the code imports: plainly, relatively, lazily or by a string."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and re.search(
            "import_module|__import__", ast.unparse(node.func)
        ):
            name = node.args[0]
            assert isinstance(name, ast.Constant), f"{package} imports a computed name"
            yield resolve_name(name.value, package)


@pytest.mark.parametrize(
    "code",
    [
        "import fevet.tasks.audit as audit",
        "from fevet import tasks",
        "from .. import tasks",
        "def lazy():\n    from ..tasks.audit import Finding",
        "importlib.import_module('fevet.tasks')",
        "__import__('fevet.tasks')",
    ],
)
def test_every_form_of_import_is_seen(code):
    assert [name.split(".")[:2] for name in imported(code, "fevet.util")] == [["fevet", "tasks"]]


def layers():
    """The names in the listing of docs/architecture.md, in order."""
    listing = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("```")[1]
    return re.findall(r"(?m)^  (\w+)(?:/|\.py)", listing)


def test_only_networks_need_torch():
    code = """
import pkgutil, sys, fevet
sys.modules["torch"] = None
for module in pkgutil.walk_packages(fevet.__path__, "fevet."):
    try:
        __import__(module.name)
    except ImportError:
        print(module.name.removeprefix("fevet."))
import fevet.models.fitted, fevet.models.training
from fevet.models.storage import SHIPPED_BASE, load_model
load_model(SHIPPED_BASE)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    others = {name for name in done.stdout.split() if not name.startswith("models.transformer.")}
    assert others == {"models.imputation", "models.networks", "models.predictors.network"}


def test_the_listing_is_the_folder():
    found = {path.stem for path in SOURCE.iterdir() if path.name[0] != "_"}
    assert found - {"py", "data"} == set(layers())


def test_imports_point_to_earlier_layers():
    order = layers()
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"}:
        parts = path.relative_to(SOURCE).with_suffix("").parts
        allowed = {"__version__", *order[: order.index(parts[0]) + 1]}
        for name in imported(path.read_text("utf-8"), ".".join(["fevet", *parts[:-1]])):
            package, _, rest = name.partition(".")
            assert package != "fevet" or rest.split(".")[0] in allowed, f"{path} imports {name}"
