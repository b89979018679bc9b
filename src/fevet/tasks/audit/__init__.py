"""Ranking a dataset's forms by how badly they fit their cognate sets."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.options.commands import AUDIT
from fevet.report.result import check_files
from fevet.tasks.audit.judges import judges, require_decoder
from fevet.tasks.audit.judging import rank
from fevet.tasks.audit.result import Audit
from fevet.tasks.setup.checks import require_cognates
from fevet.tasks.setup.opening import open_job

log = logging.getLogger("fevet")


@AUDIT.documents
def audit(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> Audit:
    """Rank a dataset's forms, the most suspect first. Each is judged by all other sets.

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    own, settings = AUDIT.parse(options | {"target": target})
    job = open_job(data, settings, ref)
    require_cognates(job.source)
    check_files(job.inputs, own)
    require_decoder(job)
    wanted = job.question.wanted or job.corpus.compared
    languages = [id_ for id_ in job.corpus.compared if id_ in wanted]
    result = Audit(rank(job.corpus, job.comparison, languages, judges(job, own.folds)), job)
    log.info("Judged %s.", result.summary)
    result.save(own)
    return result
