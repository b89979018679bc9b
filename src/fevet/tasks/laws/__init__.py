"""The comparative method on one dataset: finding its sound laws, or testing a linguist's."""

import gc
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, counted, listing
from fevet.io.reconstructions import accepted_drafts
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.options.commands import LAWS
from fevet.phonology.features import Sounds
from fevet.project.edits.files import has_rules, parsed_rules
from fevet.project.schema import RULES
from fevet.report.result import check_files
from fevet.tasks.laws.languages import daughters_of, drafted, start_of
from fevet.tasks.laws.result import SoundLaws
from fevet.tasks.laws.testing import Review, rules_in
from fevet.tasks.reconstruct.drafting import decisions_for
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.closing import closing
from fevet.util.collecting import without_collection
from fevet.util.progress import progress

log = logging.getLogger("fevet")
#: The value of `rules` that leaves a project's rules aside.
NO_RULES = "none"


@LAWS.documents
def sound_laws(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> SoundLaws:
    """Find the sound laws from `ancestor` to each daughter, or test those in the file `rules`.

    >>> found = sound_laws("examples/polynesian", "Hawaiian", ancestor="ProtoPolynesian")
    >>> [str(law) for law in found.laws if str(law).startswith("*t")]
    ['*t > k']

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    task_options, settings = LAWS.parse(options | {"target": target})
    job = open_job(data, settings, ref, about_ancestor=not task_options.reference)
    task_options = replace(task_options, rules=_rules_to_test(job, task_options.rules))
    job.inputs += [path.absolute() for path in (task_options.rules, task_options.earlier) if path]
    if task_options.earlier and not task_options.rules:
        raise FevetError("--earlier is compared with --rules. Give both.")
    decisions = decisions_for(job, task_options.decisions)
    check_files(job.inputs, task_options)
    if draft := drafted(job, decisions):
        job.adopt(draft)
    family = compare(job, task_options.reference, task_options.rules, bool(draft))
    result = SoundLaws(
        family, job, Review(family, job, task_options) if task_options.rules else None
    )
    _place_loans(family, job)
    closing.info("%s %s.", "Tested" if task_options.rules else "Found", result.summary)
    result.save(task_options)
    return result


def _rules_to_test(job: Job, named: Path | None) -> Path | None:
    """The file that the user names, or else a project's rules if they are about these languages."""
    if named or not job.project:
        return None if str(named) == NO_RULES else named
    state = job.project.state
    if job.question.ancestor != state.settings.ancestor or not has_rules(state.text(RULES)):
        return None
    asked = set(job.question.targets) - {job.question.ancestor}
    if asked and asked.isdisjoint(parsed_rules(state, state.text(RULES)).rules):
        return None
    log.info("Testing the project's own rules. With --rules none, fevet finds the laws itself.")
    return job.project.folder / RULES


def _place_loans(family: Family, job: Job) -> None:
    """Say which layer has most of the marked loans. Nothing else shows which is borrowed."""
    loans = {entry.id for entry in job.source.entries if entry.loan}
    for daughter in (daughter for daughter in family.daughters if len(daughter.layers) > 1):
        language = daughter.language
        marked = (d for d in daughter.attested if d.cognates.witnesses[language].id in loans)
        layers = Counter(derivation.layer for derivation in marked)
        for layer, count in layers.most_common(1):
            name = family.corpus.full_name(language)
            closing.info(
                "Layer %s of %s has %d of its %d marked loans.", layer, name, count, layers.total()
            )


def compare(job: Job, reference: str | None, rules: Path | None, draft: bool = False) -> Family:
    start, corpus = start_of(job, reference), job.corpus
    descended = bool(job.question.ancestor) or (corpus.is_reconstructed(start) and not reference)
    languages, everyone = daughters_of(job, start, descended)
    accepted = sum(entry.language == start for entry in accepted_drafts(job.source))
    if accepted:
        log.warning(
            "The laws rest on %s of %s that you accepted from fevet's draft.",
            counted(accepted, "form"),
            start,
        )
        draft = True
    descent = Descent(corpus, start, Sounds(job.runtime.clts))
    given = rules_in(rules, job, descent, languages) if rules else None
    languages = list(given.rules) if given else languages
    daughters = []
    with progress("laws", len(languages), "language") as bar, without_collection():
        tested = starmap(descent.tested, given.rules.items()) if given else None
        for daughter in tested or descent.daughters(languages):
            daughters.append(daughter)
            gc.collect(0)  # The searches have cycles. What survives is not looked at again.
            bar.update()
    unread = (d for one in daughters for d in one.derivations if d.status == "illegible")
    if sets := dict.fromkeys(derivation.cognateset_id for derivation in unread):
        log.warning(
            "Words with an unread symbol in angle brackets count for no law. They are in %d "
            "sets: %s.",
            len(sets),
            listing(sets),
        )
    unasked = partial(descent.daughters, [id_ for id_ in everyone if id_ not in languages], False)
    return Family(
        corpus, descent, daughters, descended, unasked, draft, given.defined if given else {}
    )
