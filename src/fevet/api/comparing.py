"""`fevet.sound_laws`."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.api.opening import open_job
from fevet.errors import FevetError, listing
from fevet.io.saving.outputs import check_outputs, write_files
from fevet.io.tables.writing import check_name
from fevet.report.tables import TABLE_FILES
from fevet.tasks.laws import KINDS, SoundLaws, compare, contents
from fevet.values import File, as_name, as_optional_path, as_path

log = logging.getLogger("fevet")


def sound_laws(
    data: Any,
    target: str | Sequence[str] | None = None,
    ref: str | None = None,
    *,
    reference: str | None = None,
    rules: File | None = None,
    table: File | None = None,
    derivations: File | None = None,
    correspondences: File | None = None,
    patterns: File | None = None,
    write_rules: File | None = None,
    report: File | None = None,
    force: bool = False,
    **settings: Any,
) -> SoundLaws:
    """Find the sound laws from `ancestor` to each daughter, or test those in the file `rules`.

    The data and the settings are those of `Reconstructor`. `target` picks daughters, and
    `reference` is a sister to start from instead of an ancestor. The other keywords are files to
    write, which are checked before the work begins.
    """
    named = {
        "table": table,
        "derivations": derivations,
        "correspondences": correspondences,
        "patterns": patterns,
        "write_rules": write_rules,
        "report": report,
    }
    files = {kind: as_path(kind, path) for kind, path in named.items() if path is not None}
    untrained = ("model", "all_ancestors", "preset", "base", "budget", "ipa_only", "impute")
    if idle := [name for name in untrained if settings.get(name)]:
        raise FevetError(f"The laws are counted, with no model. Leave out {listing(idle)}.")
    for kind, path in files.items():
        check_name(path, KINDS.get(kind, TABLE_FILES))
    job, own = open_job(data, target, ref, **settings), as_optional_path("rules", rules)
    job.inputs += [own.absolute()] if own else []
    check_outputs(job.inputs, files.values(), force)
    result = compare(job, None if reference is None else as_name("reference", reference), own)
    write_files(job.inputs, contents(result, files), force)
    if files:
        log.info("Wrote %d laws to %s.", len(result.laws), ", ".join(map(str, files.values())))
    return result
