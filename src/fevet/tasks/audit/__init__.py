"""Ranking a dataset's forms by how badly they fit their cognate sets."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.corpus.equivalents import equivalent_groups, with_equivalents
from fevet.options.commands import AUDIT
from fevet.project.members import says_yes
from fevet.project.schema import SETS
from fevet.report.result import check_files
from fevet.tasks.audit.judges import judges, require_decoder
from fevet.tasks.audit.judging import rank
from fevet.tasks.audit.result import Audit, checked_key
from fevet.tasks.audit.settling import Checked, read_checked
from fevet.tasks.setup.checks import require_cognates
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing

log = logging.getLogger("fevet")


def _checked_in_project(job: Job) -> Checked:
    """The words that the linguist has marked as checked, or whose irregularity they explained."""
    if not job.project:
        return set()
    state = job.project.state
    members = (member for set_id in state[SETS] for member in state.set(set_id).members)
    ids = {x.word["ID"] for x in members if says_yes(x.word, "Checked") or "Explanation" in x.row}
    forms = (form for cognates in job.corpus.sets for form in cognates.forms if form.id in ids)
    return {checked_key(form, job.corpus) for form in forms}


@AUDIT.documents
def audit(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> Audit:
    """Rank a dataset's forms, the most suspect first. Each is judged by all other sets.

    >>> worst = audit("examples/polynesian", "Tongan")[0]
    >>> worst.gloss, worst.segments, worst.expected
    ('pandanus', ('f', 'aː'), ('f', 'a', 'l', 'a'))

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    task_options, settings = AUDIT.parse(options | {"target": target})
    job = open_job(data, settings, ref)
    require_cognates(job.source)
    checked = read_checked(task_options.checked) | _checked_in_project(job)
    job.inputs += [path.absolute() for path in task_options.checked]
    check_files(job.inputs, task_options)
    declared = job.project.state.settings.equivalent if job.project else ()
    if equivalent := [*declared, *equivalent_groups(task_options.equivalent, job.corpus)]:
        job.adopt(with_equivalents(job.corpus, equivalent))
    require_decoder(job)
    wanted = job.question.wanted or job.corpus.compared
    languages = [id_ for id_ in job.corpus.compared if id_ in wanted]
    ranking = rank(job.corpus, job.comparison, languages, judges(job, task_options.folds))
    result = Audit(ranking, job, checked)
    if pairs := result.variants:
        log.info(
            "These pairs may be variants of transcription: %s. If so, give --equivalent %s.",
            ", ".join(f"{a} and {b} ({count} suspects)" for (a, b), count in pairs.items()),
            " ".join(map("=".join, pairs)),
        )
    closing.info("Judged %s.", result.summary)
    result.save(task_options)
    return result
