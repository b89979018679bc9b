"""The comparative method on one dataset: from which language, to which, and by whose rules."""

import gc
import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, listing
from fevet.io.decisions import Decisions
from fevet.io.stamps import stamped_rules
from fevet.io.text import read_text
from fevet.laws.daughters import Daughter, Derivation, Law
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.laws.rule_file import read_rules, write_rules
from fevet.models.spelling import spelling_of
from fevet.options.commands import LAWS, LawsOptions
from fevet.options.values import File
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible
from fevet.report.latex import document
from fevet.report.laws import tables
from fevet.report.laws.page import page
from fevet.report.laws.wording import Wording
from fevet.report.result import Reported, check_files
from fevet.report.tables import Table, render_all
from fevet.tasks.reconstruct.drafting import Drafted, decisions_for, with_forms
from fevet.tasks.setup.job import Job
from fevet.tasks.setup.opening import open_job
from fevet.util.collecting import without_collection
from fevet.util.progress import progress

log = logging.getLogger("fevet")


class SoundLaws(Reported):
    """The laws from one language to each of the others, and all that follows from them."""

    _options = LawsOptions

    def __init__(self, family: Family, job: Job, own_rules: bool) -> None:
        self._family, self._words, self._inputs = family, Wording(family), job.inputs
        self._own_rules, self._with_patterns = own_rules, not job.question.ancestor

    @property
    def laws(self) -> list[Law]:
        """Those of all daughters, without the sounds that merely stay and changes seen once."""
        return [law for daughter in self._family.daughters for law in daughter.stated]

    @property
    def derivations(self) -> list[Derivation]:
        return [one for daughter in self._family.daughters for one in daughter.derivations]

    @property
    def splits(self) -> list[Law]:
        """The reflexes that recur beside the regular ones, each as the law that it would be."""
        return [law for daughter in self._family.daughters for law in daughter.splits]

    @property
    def summary(self) -> str:
        ancestor, *daughters = self._family.languages
        return f"{len(self.laws)} laws from {ancestor} to {listing(daughters, 3)}"

    def _tables(self) -> list[Table]:
        return tables.printed(self._words, self._own_rules, self._with_patterns)

    def render(self, style: str = "pipe") -> str:
        """All tables as the command prints them."""
        comment = "% " if style.startswith("latex") else "# " if style in ("tsv", "csv") else ""
        caveat = self._words.caveat() if style != "html" else escape(self._words.caveat())
        return f"{comment}{caveat}\n\n{render_all(self._tables(), style)}"

    def _file(self, option: str, path: Path) -> bytes:
        words, family = self._words, self._family
        if option == "write_rules":
            return stamped_rules(write_rules(family)).encode()
        title = f"Sound laws from {words.name(family.ancestor)}: {family.corpus.name}"
        if option == "report" and path.suffix.lower() == ".tex":
            printed = [(t.title, [list(t.header), *t.cells()]) for t in self._tables()]
            return document(title, words.caveat(), printed)
        if option == "report":
            return page(words, self._with_patterns)
        table = {
            "table": tables.law_list,
            "derivations": tables.derivations,
            "patterns": tables.patterns,
            "correspondences": tables.correspondences,
        }[option](words)
        return table.file(path, f"{title}. {words.caveat()}")

    def write_derivations(self, path: File, force: bool = False) -> None:
        """Write each proto-form's expected and attested reflexes."""
        self._write("derivations", path, force)

    def write_patterns(self, path: File, force: bool = False) -> None:
        """Write the patterns that recur across the languages."""
        self._write("patterns", path, force)

    def write_correspondences(self, path: File, force: bool = False) -> None:
        """Write the table of correspondences."""
        self._write("correspondences", path, force)

    def write_rules(self, path: File, force: bool = False) -> None:
        """Write the laws as a file to edit."""
        self._write("write_rules", path, force)


@LAWS.documents
def sound_laws(
    data: Any, target: str | Sequence[str] | None = None, ref: str | None = None, **options: Any
) -> SoundLaws:
    """Find the sound laws from `ancestor` to each daughter, or test those in the file `rules`.

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
        ref: the column of cognate IDs.
    """
    own, settings = LAWS.parse(options | {"target": target})
    job = open_job(data, settings, ref)
    job.inputs += [own.rules.absolute()] if own.rules else []
    decisions = decisions_for(job, own.decisions)
    check_files(job.inputs, own)
    if draft := _draft(job, decisions):
        job.adopt(draft)
    result = compare(job, own.reference, own.rules, bool(draft))
    result.save(own)
    return result


def _draft(job: Job, decisions: Decisions) -> Corpus | None:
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
    if decisions.rows or not (own or stored):
        draft = Drafted(job, decisions).with_draft
    elif len(stored) > own and (not own or corpus.is_reconstructed(ancestor)):
        draft = with_forms(corpus, ancestor, stored, spelling_of(ancestor, [corpus]))
    else:
        return None
    log.warning(
        "The laws start from a draft of %s by fevet, with %d forms of yours.", ancestor, own
    )
    return draft


def _start(job: Job, reference: str | None) -> str:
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


def _daughters(job: Job, start: str, descended: bool) -> tuple[list[str], list[str]]:
    """The daughters that are asked for, and all of them."""
    corpus, targets = job.corpus, [id_ for id_ in job.question.targets if id_ != start]
    others = [id_ for id_ in corpus.compared if id_ != start]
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


def compare(job: Job, reference: str | None, rules: Path | None, draft: bool = False) -> SoundLaws:
    start, corpus = _start(job, reference), job.corpus
    descended = bool(job.question.ancestor) or (corpus.is_reconstructed(start) and not reference)
    languages, everyone = _daughters(job, start, descended)
    descent = Descent(corpus, start, Sounds(job.runtime.clts))
    given = None
    if rules:
        given = read_rules(
            read_text(rules),
            str(rules),
            corpus,
            descent.inventory,
            languages,
            descent.words,
            descent.stresses,
        )
        languages = list(given)
    daughters = []
    with progress("laws", len(languages), "language") as bar, without_collection():
        for language in languages:
            daughters.append(descent.daughter(language, given[language] if given else None))
            gc.collect(0)  # The searches have cycles. What survives is not looked at again.
            bar.update()
    _warn_of_idle(daughters, rules)
    unread = (d for one in daughters for d in one.derivations if d.status == "illegible")
    if sets := dict.fromkeys(derivation.cognateset_id for derivation in unread):
        log.warning(
            "Words with an unread symbol in angle brackets count for no law. They are in %d "
            "sets: %s.",
            len(sets),
            listing(sets),
        )
    unasked = partial(map, descent.daughter, [id_ for id_ in everyone if id_ not in languages])
    family = Family(corpus, descent, daughters, descended, unasked, draft)
    return SoundLaws(family, job, own_rules=bool(rules))


def _warn_of_idle(daughters: Sequence[Daughter], rules: Path | None) -> None:
    uses: Counter[int] = Counter()
    for law in (law for daughter in daughters for law in daughter.laws if law.rule.line):
        uses[law.rule.line] += law.total
    if lines := [str(line) for line, total in sorted(uses.items()) if not total]:
        log.warning(
            "%s, line %s: no attested word has these sounds in this context, or an earlier law "
            "takes them all. Commas list sounds, and spaces join them into a cluster.",
            rules,
            listing(lines, 20),
        )
