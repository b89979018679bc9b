"""From which language the laws start, and to which they lead."""

import logging
from collections import Counter
from difflib import get_close_matches

from fevet.corpus.drafts import with_forms
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, listing
from fevet.io.decisions import Decisions
from fevet.models.spelling import spelling_of
from fevet.phonology.notation import is_legible
from fevet.tasks.reconstruct.drafting import Drafted
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


def drafted(job: Job, decisions: Decisions) -> Corpus | None:
    """The data with a draft of the ancestor, if that is asked for, or is most of what it has."""
    corpus, ancestor = job.corpus, job.question.ancestor
    if not ancestor:
        if decisions.rows:
            raise FevetError("--decisions are about an ancestor. Name it with --ancestor.")
        return None
    keys = {(s.id, s.scope): s.key for s in corpus.sets}
    stored = {
        key: word
        for (id_, concept, language), word in job.source.stored
        if language == ancestor and (key := keys.get((id_, "")) or keys.get((id_, concept)))
    }
    own = sum(ancestor in cognates.witnesses for cognates in corpus.informative)
    if ancestor not in corpus.languages and not decisions.rows:
        for close in get_close_matches(ancestor, corpus.compared, 1, 0.8):
            raise FevetError(f"{ancestor} has no word. Write {close}, or another name for a draft.")
    if decisions.rows or not (own or stored) or ancestor in job.project_ancestors:
        made = Drafted(job, decisions)
        if job.project and not made.forms:
            return None
        draft = made.with_draft
    elif len(stored) > own and (not own or corpus.is_reconstructed(ancestor)):
        draft = with_forms(corpus, ancestor, stored, spelling_of(ancestor, [corpus]))
    else:
        return None
    log.warning(
        "The laws start from a draft of %s by fevet, with %d forms of yours.", ancestor, own
    )
    return draft


def start_of(job: Job, reference: str | None) -> str:
    """The language that the laws start from."""
    corpus, ancestor = job.corpus, job.question.ancestor
    if ancestor and reference:
        raise FevetError("The laws start from one language. Give --ancestor or --from, not both.")
    if named := ancestor or (reference and corpus.language(reference)):
        if named not in corpus.compared:
            raise FevetError(
                f"{named} has no word in a cognate set with another language. Enter some, or "
                "leave it out to see the recurring patterns."
            )
        return named
    size = Counter(id_ for cognates in corpus.informative for id_ in cognates.witnesses)
    others = [id_ for id_ in corpus.compared if id_ not in job.question.targets]
    ancestors = [
        id_
        for id_ in others
        if corpus.is_reconstructed(id_) and 10 * size[id_] > max(size.values())
    ]
    chosen = max(ancestors or others or corpus.compared, key=size.__getitem__)
    kind = "proto-language" if ancestors else "language"
    log.info(
        "The laws start from %s, the %s with most cognates. Choose with --ancestor or --from.",
        chosen,
        kind,
    )
    return chosen


def daughters_of(job: Job, start: str, descended: bool) -> tuple[list[str], list[str]]:
    """The daughters that are asked for, and all of them."""
    corpus, targets = job.corpus, [id_ for id_ in job.question.targets if id_ != start]
    others = [id_ for id_ in corpus.compared if id_ not in (start, *job.hidden())]
    job.subgroups.note([start] if descended else [])
    if descended and corpus.tree and (below := job.subgroups.daughters(start)):
        tree = corpus.tree
        if outside := [id_ for id_ in targets if id_ in tree and id_ not in below]:
            raise FevetError(
                f"In the tree, {start} is no ancestor of {listing(outside)}. Correct the tree, "
                f"or compare them as sisters with --from {start}."
            )
        others = [id_ for id_ in others if id_ in below]
    elif spoken := [id_ for id_ in others if not corpus.is_reconstructed(id_)]:
        others = spoken
    legible = (
        {id_ for id_, form in cognates.witnesses.items() if is_legible(form.sounds)}
        for cognates in corpus.informative
    )
    shared = {id_ for ids in legible if start in ids for id_ in ids}
    daughters = [id_ for id_ in targets or others if id_ in shared]
    if not daughters:
        raise FevetError(f"{start} shares no cognate set with a daughter. Check the languages.")
    if idle := [id_ for id_ in targets or others if id_ not in shared]:
        log.warning("These share no set with %s, and have no laws: %s.", start, listing(idle))
    return daughters, [id_ for id_ in others if id_ in shared]
