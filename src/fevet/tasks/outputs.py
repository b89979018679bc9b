"""Checks on where a run is to write, made before any long work."""

from collections.abc import Sequence
from pathlib import Path

from fevet.formats.source import Source
from fevet.util import outputs


def check_outputs(
    source: Source,
    output: Path | None,
    files: Sequence[Path | None],
    force: bool,
    inputs: Sequence[Path | None] = (),
) -> None:
    """`output` is for the dataset, and `files` are for anything else."""
    read = [*source.belongings, *inputs]
    if output and source.is_folder:
        outputs.check_outputs(read, files, force, {output: source.earlier_output})
    else:
        outputs.check_outputs(read, [output, *files], force)
