"""Listing the affixes that are set aside in a dataset's words."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fevet.comparison.regularity import recurs
from fevet.corpus.affixes import KINDS, Affix
from fevet.corpus.sets import Form
from fevet.errors import counted, listing
from fevet.io.affixes import COLUMNS
from fevet.options.commands import AFFIXES, AffixOptions
from fevet.report.result import Listing, check_files
from fevet.report.tables import Table
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing

log = logging.getLogger("fevet")
_EXAMPLES = 3


@dataclass(frozen=True)
class ListedAffix:
    language: str
    #: "prefix", "suffix" or "reduplication". The last has no segments.
    kind: str
    segments: tuple[str, ...]
    #: In how many words it is set aside, and the first of those with their glosses.
    count: int
    examples: tuple[str, ...]


class Affixes(Listing[ListedAffix]):
    """Each language's affixes, the commonest first."""

    _options = AffixOptions

    def __init__(self, job: Job) -> None:
        self._corpus, self._inputs = corpus, _ = job.corpus, job.inputs
        forms, wanted = job.comparison.rows.forms, job.question.targets or corpus.languages
        having = {affix: list[int]() for affix in corpus.affixes or ()} | job.comparison.affixes
        listed = (
            self._listed(affix, [*{forms[row].id: forms[row] for row in rows}.values()])
            for affix, rows in having.items()
            if affix.language in wanted and (recurs(len(rows)) or affix in (corpus.affixes or ()))
        )
        place = {id_: i for i, id_ in enumerate(corpus.languages)}
        self._items = sorted(
            listed, key=lambda a: (place[a.language], -a.count, KINDS.index(a.kind), a.segments)
        )

    def _listed(self, affix: Affix, forms: Sequence[Form]) -> ListedAffix:
        corpus = self._corpus
        examples = tuple(
            corpus.cited(form) + (f" ‘{corpus.gloss(form.concept)}’" if form.concept else "")
            for form in forms[:_EXAMPLES]
        )
        segments = tuple(corpus.spelled(Form("", affix.language, affix.sounds)))
        return ListedAffix(affix.language, affix.kind, segments, len(forms), examples)

    @property
    def summary(self) -> str:
        languages = {affix.language for affix in self}
        return f"{counted(len(self), 'affix')} in {counted(len(languages), 'language')}"

    def _tables(self) -> list[Table]:
        rows = [
            (a.language, a.kind, " ".join(a.segments), a.count, "; ".join(a.examples)) for a in self
        ]
        return [Table("affixes", "Affixes", COLUMNS, rows)]

    def _file(self, option: str, path: Path) -> bytes:
        return self._tables()[0].file(path, self._corpus.caveat)

    def write_table(self, path: str | Path, force: bool = False) -> None:
        """Write the list, to correct and give back as `affixes`."""
        self._write("table", path, force)


@AFFIXES.documents
def find_affixes(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> Affixes:
    """List each language's recurring affixes and reduplication, with their counts.

    >>> rows = [["DOCULECT", "CONCEPT", "TOKENS", "COGID"]]
    >>> for number, stem in enumerate(["m a t a", "l i m a", "k u t u", "p a k i"], 1):
    ...     rows += [[name, stem, stem, number] for name in "AB"]
    ...     rows += [["C", stem, stem + " + n o", number]]
    >>> for affix in find_affixes(dict(enumerate(rows))):
    ...     print(affix.language, affix.kind, affix.segments, affix.count)
    C suffix ('n', 'o') 4

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    task_options, settings = AFFIXES.parse(options | {"target": target})
    job = open_job(data, settings, ref, about_ancestor=True)
    check_files(job.inputs, task_options)
    result = Affixes(job)
    if idle := [f"{a.language} {''.join(a.segments) or a.kind}" for a in result if not a.count]:
        log.warning(
            "These are in no word, or only where its cognates have them: %s.", listing(idle)
        )
    result.save(task_options)
    closing.info("Found %s.", result.summary)
    return result
