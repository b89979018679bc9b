import ast
import re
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
