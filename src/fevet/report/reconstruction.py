"""A reconstruction as one file, which holds the modules that the workbench draws with."""

import base64
from importlib.resources import files
from typing import Any

from fevet.report.page import render


def reconstruction_page(data: dict[str, Any]) -> bytes:
    """A module inside a page has no folder, so an import map stands in for relative imports."""
    folder, modules = files("fevet.report") / "drawing", {}
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".js"):
            code = file.read_bytes().replace(b'from "./', b'from "fevet/')
            modules[f"fevet/{file.name}"] = (
                f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
            )
    style = (folder / "drawing.css").read_text("utf-8")
    return render("reconstruction.html", data=data, modules=modules, style=style)
