import ast

from helpers import ROOT

SOURCE = ROOT / "src" / "fevet"


def layers():
    """Each module's row in the table of docs/architecture.md."""
    rows = [
        line
        for line in (ROOT / "docs" / "architecture.md").read_text("utf-8").splitlines()
        if line.startswith("| ")
    ]
    return {
        name.rstrip("/"): i
        for i, row in enumerate(rows[1:])
        for name in row.split("|")[2].split("`")[1::2]
    }


def test_imports_point_one_way():
    layer = layers()
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"}:
        own = layer[path.relative_to(SOURCE).parts[0].removesuffix(".py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("fevet."):
                assert layer[node.module.split(".")[1]] <= own, f"{path.name} imports {node.module}"
