"""The comparative method on one dataset: from which language, to which, and by whose rules."""

import gc
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path

from fevet.errors import FevetError, listing
from fevet.io.stamps import stamped_rules
from fevet.io.tables.writing import PAGES
from fevet.io.text import read_text
from fevet.laws.comparison import Comparison
from fevet.laws.daughters import Daughter, Derivation, Law
from fevet.laws.family import Family
from fevet.laws.reflexes import is_legible
from fevet.laws.rule_file import read_rules, write_rules
from fevet.phonology.features import Sounds
from fevet.report.latex import document
from fevet.report.laws import tables
from fevet.report.laws.page import page
from fevet.report.laws.wording import Wording
from fevet.report.result import Result
from fevet.report.tables import TABLE_FILES, Table, render_all
from fevet.tasks.job import Job
from fevet.util.collecting import without_collection
from fevet.util.progress import progress
from fevet.values import File

log = logging.getLogger("fevet")
#: The kinds of file that each output can be, where it is no table.
KINDS = {"write_rules": (".txt",), "report": (*PAGES, ".tex")}


class SoundLaws(Result):
    """The laws from one language to each of the others, and all that follows from them."""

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

    def _summary(self) -> str:
        ancestor, *daughters = self._family.languages
        return f"{len(self.laws)} laws from {ancestor} to {listing(daughters, 3)}"

    def _tables(self) -> list[Table]:
        return tables.printed(self._words, self._own_rules, self._with_patterns)

    def __str__(self) -> str:
        return self.render()

    def render(self, style: str = "pipe") -> str:
        """All tables as the command prints them."""
        comment = "% " if style.startswith("latex") else "# " if style in ("tsv", "csv") else ""
        caveat = self._words.caveat() if style != "html" else escape(self._words.caveat())
        return f"{comment}{caveat}\n\n{render_all(self._tables(), style)}"

    def _contents(self, kind: str, path: Path) -> bytes:
        """The file for one of the keywords of `sound_laws`."""
        words, family = self._words, self._family
        if kind == "write_rules":
            return stamped_rules(write_rules(family)).encode()
        title = f"Sound laws from {words.name(family.ancestor)}: {family.corpus.name}"
        if kind == "report" and path.suffix.lower() == ".tex":
            printed = [(t.title, [list(t.header), *t.cells()]) for t in self._tables()]
            return document(title, words.caveat(), printed)
        if kind == "report":
            return page(words, self._with_patterns)
        table = {
            "table": tables.law_list,
            "derivations": tables.derivations,
            "patterns": tables.patterns,
            "correspondences": tables.correspondences,
        }[kind](words)
        return table.file(path, f"{title}. {words.caveat()}")

    def _save(self, kind: str, path: File, force: bool) -> None:
        self._write(path, partial(self._contents, kind), force, KINDS.get(kind, TABLE_FILES))

    def write_table(self, path: File, force: bool = False) -> None:
        self._save("table", path, force)

    def write_derivations(self, path: File, force: bool = False) -> None:
        self._save("derivations", path, force)

    def write_patterns(self, path: File, force: bool = False) -> None:
        self._save("patterns", path, force)

    def write_correspondences(self, path: File, force: bool = False) -> None:
        self._save("correspondences", path, force)

    def write_rules(self, path: File, force: bool = False) -> None:
        self._save("write_rules", path, force)

    def write_report(self, path: File, force: bool = False) -> None:
        """A page, or for a name in `.tex` a LaTeX document."""
        self._save("report", path, force)


def contents(result: SoundLaws, files: Mapping[str, Path]) -> dict[Path, bytes]:
    """`files` go by the keywords of `sound_laws`."""
    return {path: result._contents(kind, path) for kind, path in files.items()}


def _start(job: Job, reference: str | None) -> str:
    """The language that the laws start from."""
    corpus, ancestor = job.corpus, job.question.ancestor
    if ancestor and reference:
        raise FevetError("The laws start from one language. Give --ancestor or --from, not both.")
    if named := ancestor or (reference and corpus.language(reference)):
        if named not in corpus.attested:
            raise FevetError(
                f"{named} has no word in a cognate set with another language, and predicted "
                "forms do not count. Enter some, or leave it out to see the recurring patterns."
            )
        return named
    size = Counter(id_ for cognates in corpus.informative for id_ in cognates.witnesses)
    others = [id_ for id_ in corpus.attested if id_ not in job.question.targets]
    ancestors = [
        id_
        for id_ in others
        if corpus.is_reconstructed(id_) and 10 * size[id_] > max(size.values())
    ]
    chosen = max(ancestors or others or corpus.attested, key=size.__getitem__)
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
    others = [id_ for id_ in corpus.attested if id_ != start]
    job.subgroups.note([start] * descended)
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


def compare(job: Job, reference: str | None, rules: Path | None) -> SoundLaws:
    start, corpus = _start(job, reference), job.corpus
    descended = bool(job.question.ancestor) or (corpus.is_reconstructed(start) and not reference)
    languages, everyone = _daughters(job, start, descended)
    comparison = Comparison(corpus.sets, start, Sounds(job.runtime.clts))
    given = None
    if rules:
        given = read_rules(
            read_text(rules), str(rules), corpus, comparison.inventory, languages, comparison.words
        )
        languages = list(given)
    daughters = []
    with progress("laws", len(languages), "language") as bar, without_collection():
        for language in languages:
            daughters.append(comparison.daughter(language, given[language] if given else None))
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
    unasked = partial(map, comparison.daughter, [id_ for id_ in everyone if id_ not in languages])
    family = Family(corpus, comparison, daughters, descended, unasked)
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
