"""`fevet.accept`."""

import logging
from collections.abc import Sequence
from typing import Any

from fevet import __version__
from fevet.api.opening import Options, open_source
from fevet.errors import FevetError, readable
from fevet.io.findings import Findings
from fevet.io.marks import ACCEPTED
from fevet.io.saving.files import digest
from fevet.io.saving.outputs import check_outputs
from fevet.io.typed import Typist
from fevet.reading import AUTO, BY_CONCEPT
from fevet.tasks.accept.deciding import Intake
from fevet.tasks.accept.fitting import fit
from fevet.tasks.accept.offers import Offers
from fevet.tasks.accept.result import Accepted
from fevet.values import File, as_flag, as_name, as_optional_path, as_path

log = logging.getLogger("fevet")


def accept(
    data: File,
    sheet: File | Sequence[File],
    *,
    output: File | None = None,
    in_place: bool = False,
    source: str | None = None,
    force: bool = False,
    **settings: Any,
) -> Accepted:
    """Take filled elicitation sheets, or ticked tables of `find`, into a dataset.

    It is written to `output`, or changed `in_place`. `source` is the key that the new rows cite,
    by default the name of their sheet or lexicon. `settings` say how the data is read.
    """
    target = as_optional_path("output", output)
    if bool(target) == as_flag("in_place", in_place):
        raise FevetError("Say where the result goes: either --output or --in-place.")
    names = sheet if isinstance(sheet, Sequence) and not isinstance(sheet, str) else [sheet]
    paths = [as_path("sheet", name) for name in names]
    # Loans and doubtful judgements can conflict too.
    options = Options.of(None, settings | {"loans": True, "doubtful": True})
    if (how := str(options.reading.cognates).lower()) in (AUTO, BY_CONCEPT):
        raise FevetError(
            f"With --cognates {how} the dataset has no sets that a word could join. Write a "
            "wordlist with fevet.predict --cognates auto --output FILE, and go on from that."
        )
    job = options.job(open_source(as_path("data", data), options.reading))
    dataset, inputs = job.source, [*job.inputs, *paths]
    if not target:
        dataset.check_in_place()
    else:
        folder = dataset.output_folder(target)
        check_outputs(inputs, [] if folder else [target], force, folder)
    key = None if source is None else as_name("source", source).strip()
    reader = Offers(dataset, Typist(job.corpus, options.reading), key)
    offers = [offer for path in paths for offer in reader.read(path)]
    fit(job, offers)
    intake = Intake(dataset, reader.words)
    result = Accepted([*reader.unclear, *intake.take(offers)])
    dataset.name_edited(sorted(intake.replaced) if dataset.word_a_row else ())
    findings = Findings(
        intake.findings,
        intake.replaced,
        {found.source: reader.sources[found.source] for found in intake.findings},
        options.reading.filters,
        {
            "dc:description": ACCEPTED,
            "version": __version__,
            "sheets": {readable(path.name): digest(path.read_bytes()) for path in paths},
        },
        intake.retracted,
    )
    if target:
        check_outputs(inputs, [] if folder else [target], force, folder)
        dataset.write(findings, target, force)
    elif findings:
        dataset.write_in_place(findings)
    done = f"Wrote {target or dataset.path}" if target or findings else "Nothing changed"
    log.info("%s (%s).", done, result._summary())
    return result
