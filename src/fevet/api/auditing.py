"""`fevet.audit`."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.api.opening import open_job
from fevet.report.result import check_files
from fevet.tasks.audit import judging
from fevet.tasks.audit.suspects import Audit
from fevet.tasks.checks import require_cognates
from fevet.values import File, as_optional_path, as_whole_number

log = logging.getLogger("fevet")


def audit(
    data: Any,
    target: str | Sequence[str] | None = None,
    ref: str | None = None,
    *,
    folds: int = 3,
    table: File | None = None,
    report: File | None = None,
    force: bool = False,
    **settings: Any,
) -> Audit:
    """Rank a dataset's forms by how badly they fit their cognate sets.

    The data and the settings are those of `Reconstructor`. `table` and `report` are files to
    write, which are checked before the work begins. Each form is judged by all other sets, and
    nothing is trained unless a preset is named. A Transformer judges each of `folds` parts by
    the others.
    """
    job = open_job(data, target, ref, **settings)
    require_cognates(job.source)
    check_files(
        job.inputs, as_optional_path("table", table), as_optional_path("report", report), force
    )
    findings, explainer = judging.audit(job, as_whole_number("folds", folds))
    result = Audit(findings, explainer, job.corpus, job.inputs)
    fitting = sum(finding.fits for finding in findings)
    log.info("Judged %d forms, of which %d are just the expected word.", len(result), fitting)
    if table:
        result.write_table(table, force)
    if report:
        result.write_report(report, force)
    return result
