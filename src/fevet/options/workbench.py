"""The options of `fevet.open`: where to serve the workbench, and all that makes a project."""

from dataclasses import dataclass
from pathlib import Path

from fevet.options.commands import PROJECT, ProjectOptions
from fevet.options.declaring import FLAG, PATH, WHOLE_NUMBER, option
from fevet.options.interface import Interface


@dataclass(frozen=True)
class OpenOptions(ProjectOptions):
    project: Path | None = option(
        PATH, "the folder of the project (default: NAME-project beside the data)", metavar="DIR"
    )
    port: int | None = option(
        WHOLE_NUMBER, "serve at this port (default: any that is free)", metavar="N"
    )
    no_browser: bool = option(FLAG, "only print the address, and open no browser")


OPEN = Interface(
    "open",
    OpenOptions,
    PROJECT.shared,
    ("project", "ancestor", "port", "no_browser"),
    "words.xlsx",
)
