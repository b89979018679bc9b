"""`fevet.find`."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet.api.opening import open_job
from fevet.io.lexicons import Lexicon
from fevet.io.typed import Typist
from fevet.reading import Reading
from fevet.report.result import check_files
from fevet.tasks import find as task
from fevet.tasks.matches import Matches
from fevet.values import File, as_flag, as_names, as_optional_path, as_whole_number

log = logging.getLogger("fevet")


def find(
    data: Any,
    target: str | Sequence[str] | None = None,
    ref: str | None = None,
    *,
    lexicon: File | None = None,
    lexicon_column: str | None = None,
    gaps: str = "all",
    min_witnesses: int = 2,
    without: str | Sequence[str] = (),
    by_form: bool = False,
    table: File | None = None,
    report: File | None = None,
    force: bool = False,
    **settings: Any,
) -> Matches:
    """Look for each gap's word among its language's words, in the data or in a `lexicon`.

    The data and the settings are those of `Reconstructor`, but nothing is trained unless a preset
    is named. `by_form` ignores the glosses. `table` and `report` are files to write, which are
    checked before the work begins.
    """
    job = open_job(data, target, ref, **settings)
    targets, path, words = job.targets(), as_optional_path("lexicon", lexicon), None
    if path:
        book = Lexicon(path, job.corpus, targets, lexicon_column)
        words = book.words(Typist(job.corpus, Reading(profile=settings.get("profile"))))
        targets = [id_ for id_ in targets if id_ in words]
        job.inputs += [file.absolute() for file in book.files]
    check_files(
        job.inputs, as_optional_path("table", table), as_optional_path("report", report), force
    )
    least, hidden = as_whole_number("min_witnesses", min_witnesses), as_names("without", without)
    queries = job.queries(targets, gaps, least, hidden)
    result = Matches(job, task.find(job, queries, words, not as_flag("by_form", by_form)), path)
    log.info("%s.", result._summary())
    if table:
        result.write_table(table, force)
        log.info("Wrote %s. Tick the right matches under Accept, then run fevet.accept.", table)
    if report:
        result.write_report(report, force)
        log.info("Wrote %s.", report)
    return result
