"""The files that the workbench exports. Each is written by the function that a command uses."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fevet.tasks.laws import sound_laws
from fevet.tasks.project import Project
from fevet.tasks.reconstruct import reconstruct


class Export(NamedTuple):
    label: str
    write: Callable[[Project, Path], object]


def _of_reconstruct(option: str) -> Callable[[Project, Path], object]:
    return lambda project, path: reconstruct(project.folder, None, None, **{option: path})


#: By the name of the file.
EXPORTS = {
    "dictionary.html": Export("The dictionary, as a page", Project.write_dictionary),
    "dictionary.tex": Export("The dictionary, as LaTeX", Project.write_dictionary),
    "proto-forms.xlsx": Export("The table of proto-forms", _of_reconstruct("table")),
    "patterns.xlsx": Export("The table of patterns", _of_reconstruct("patterns")),
    "laws.xlsx": Export("The table of laws", lambda x, path: sound_laws(x.folder, table=path)),
    "reconstruction.html": Export("A page to share", _of_reconstruct("report")),
    "edictor.tsv": Export("A wordlist for EDICTOR", lambda x, path: x.write_edictor(path)),
}


def exported(project: Project, name: str) -> bytes:
    with TemporaryDirectory() as scratch:
        EXPORTS[name].write(project, Path(scratch, name))
        return Path(scratch, name).read_bytes()
