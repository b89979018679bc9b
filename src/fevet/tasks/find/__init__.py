"""Looking for each gap's word among the other words of its language."""

from collections.abc import Sequence
from typing import Any

from fevet.io.lexicons import Dictionary
from fevet.io.typed import Typist
from fevet.options.commands import FIND
from fevet.report.result import check_files
from fevet.tasks.find.gaps import candidates
from fevet.tasks.find.result import Matches
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing


@FIND.documents
def find(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> Matches:
    """Look for each gap's word in the data or in a lexicon. Only a named preset trains.

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    own, settings = FIND.parse(options | {"target": target})
    job = open_job(data, settings, ref)
    targets, words = job.targets(), None
    if own.lexicon:
        lexicon = Dictionary(
            own.lexicon, job.corpus, targets, own.lexicon_column, own.lexicon_gloss
        )
        words = lexicon.words(Typist(job.corpus, settings.reading))
        targets = [id_ for id_ in targets if id_ in words]
        job.inputs += [file.absolute() for file in lexicon.files]
    check_files(job.inputs, own)
    queries = job.queries(targets, own.gaps, own.min_witnesses, own.without)
    result = Matches(job, candidates(job, queries, words, not own.by_form), own.lexicon)
    closing.info("%s.", result.summary)
    result.save(own)
    if own.table:
        closing.info("Tick the right matches under Accept, then run fevet.accept.")
    return result
