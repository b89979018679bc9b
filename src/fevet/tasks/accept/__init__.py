"""Taking answers from the field, and ticked matches, into a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fevet import __version__
from fevet.errors import FevetError, readable
from fevet.io.findings import Findings
from fevet.io.marks import ACCEPTED
from fevet.io.saving.files import digest
from fevet.io.saving.outputs import check_outputs
from fevet.io.typed import Typist
from fevet.options.commands import ACCEPT, AcceptOptions
from fevet.options.reading import AUTO, BY_CONCEPT
from fevet.options.values import File, as_path
from fevet.tasks.accept.candidates import CandidateReader
from fevet.tasks.accept.deciding import Intake
from fevet.tasks.accept.fitting import fit
from fevet.tasks.accept.result import Accepted
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing


@ACCEPT.documents
def accept(data: File, sheet: File | Sequence[File] | None = None, **options: Any) -> Accepted:
    """Take filled elicitation sheets, or ticked tables of `find`, into a dataset.

    >>> import csv, fevet
    >>> matches = fevet.find("examples/polynesian", "Tahitian", lexicon="examples/tahitian.tsv")
    >>> matches.write_table("matches.csv")
    >>> with open("matches.csv", encoding="utf-8-sig") as file:
    ...     best = next(csv.DictReader(file))
    >>> with open("ticked.csv", "w", encoding="utf-8", newline="") as file:
    ...     csv.writer(file).writerows([best, (best | {"Accept": "x"}).values()])
    >>> (decision,) = accept("examples/polynesian", "ticked.csv", output="with-answers")
    >>> decision.language, decision.outcome
    ('Tahitian', 'added')

    Parameters:
        data: the dataset's path.
    """
    parsed, settings = ACCEPT.parse(options | {"sheet": sheet})
    if not parsed.sheet:
        raise FevetError("Name the answers or matches with --sheet.")
    if bool(parsed.output) == parsed.in_place:
        raise FevetError("Say where the result goes: either --output or --in-place.")
    if (how := str(settings.reading.cognates).lower()) in (AUTO, BY_CONCEPT):
        raise FevetError(
            f"With --cognates {how} the dataset has no sets that a word could join. Write a "
            "wordlist with fevet.predict --cognates auto --output FILE, and go on from that."
        )
    # Loans and doubtful judgements can conflict too.
    reading = replace(settings.reading, loans=True, doubtful=True)
    job = open_job(as_path("data", data), replace(settings, reading=reading))
    _check_destination(job, parsed)
    reader = CandidateReader(
        job.source, Typist(job.corpus, reading), parsed.source and parsed.source.strip()
    )
    candidates = [candidate for path in parsed.sheet for candidate in reader.read(path)]
    fit(job, candidates)
    intake = Intake(job.source, reader.words)
    result = Accepted([*reader.unclear, *intake.take(candidates)])
    findings = Findings(
        intake.findings,
        intake.replaced,
        {found.source: reader.sources[found.source] for found in intake.findings},
        reading.filters,
        _provenance(parsed.sheet),
        intake.retracted,
    )
    job.source.name_edited(sorted(intake.replaced) if job.source.word_a_row else ())
    _check_destination(job, parsed)
    job.source.save(findings, parsed.output, parsed.force)
    done = (
        f"Wrote {parsed.output or job.source.path}"
        if parsed.output or findings
        else "Nothing changed"
    )
    closing.info("%s (%s).", done, result.summary)
    return result


def _check_destination(job: Job, options: AcceptOptions) -> None:
    if options.in_place:
        job.source.check_in_place()
    folder = job.source.output_folder(options.output)
    files = [] if folder else [options.output]
    check_outputs([*job.inputs, *options.sheet], files, options.force, folder)


def _provenance(sheets: Sequence[Path]) -> dict[str, object]:
    hashes = {readable(path.name): digest(path.read_bytes()) for path in sheets}
    return {"dc:description": ACCEPTED, "version": __version__, "sheets": hashes}
