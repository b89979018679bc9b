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

    >>> best = find("examples/polynesian", "Tahitian", lexicon="examples/tahitian.tsv")[0]
    >>> best.set_gloss, best.segments
    ('chin', ('ʔ', 'a', 'u', 'v', 'a', 'e'))

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    task_options, settings = FIND.parse(options | {"target": target})
    job = open_job(data, settings, ref)
    targets, words = job.targets(), None
    if task_options.lexicon:
        lexicon = Dictionary(
            task_options.lexicon,
            job.corpus,
            targets,
            task_options.lexicon_column,
            task_options.lexicon_gloss,
        )
        words = lexicon.words(Typist(job.corpus, settings.reading))
        targets = [id_ for id_ in targets if id_ in words]
        job.inputs += [file.absolute() for file in lexicon.files]
    check_files(job.inputs, task_options)
    queries = job.queries(
        targets, task_options.gaps, task_options.min_witnesses, task_options.without
    )
    result = Matches(
        job, candidates(job, queries, words, not task_options.by_form), task_options.lexicon
    )
    closing.info("%s.", result.summary)
    result.save(task_options)
    if task_options.table:
        closing.info("Tick the right matches under Accept, then run fevet.accept.")
    return result
