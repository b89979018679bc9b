"""The result of `fevet.sound_laws`."""

from functools import cached_property
from html import escape
from pathlib import Path

from fevet.errors import FevetError, counted, listing
from fevet.laws.advice import Effect, Swap
from fevet.laws.daughters import Derivation, Law
from fevet.laws.family import Family
from fevet.laws.foma import foma_name, foma_script
from fevet.laws.rule_file import write_rules
from fevet.laws.subgroups import Subgroup, subgroups
from fevet.options.commands import LawsOptions
from fevet.options.values import File
from fevet.report.laws import findings, tables
from fevet.report.laws.page import page
from fevet.report.laws.wording import Wording
from fevet.report.result import Reported
from fevet.report.tables import Table, latex_tables, render_all
from fevet.tasks.laws.testing import Review
from fevet.tasks.setup.job import Job


class SoundLaws(Reported):
    """The laws from one language to each of the others, and all that follows from them."""

    _options = LawsOptions

    def __init__(self, family: Family, job: Job, review: Review | None) -> None:
        self._family, self._words, self._inputs = family, Wording(family), job.inputs
        self._review, self._with_patterns = review, not job.question.ancestor or job.corpus.rhymes

    @cached_property
    def subgroups(self) -> list[Subgroup]:
        """The groups of daughters that share innovations, those with the rarest first."""
        return subgroups(self._family) if self._family.descended else []

    @property
    def left_over(self) -> list[Law]:
        """With `rules`: the laws that would explain the rest, as one more stage."""
        return (
            [law for laws in self._review.left_over.values() for law in laws]
            if self._review
            else []
        )

    @property
    def swaps(self) -> list[Swap]:
        """With `rules`: the pairs of stages that would mend words in the other order."""
        return (
            [swap for swaps in self._review.swaps.values() for swap in swaps]
            if self._review
            else []
        )

    @property
    def edits(self) -> dict[str, Effect]:
        """With `rules`, by language: the words that were mended or broken since earlier ones."""
        return self._review.edits if self._review else {}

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
        ancestor, *daughters = map(self._words.name, self._family.languages)
        return f"{counted(len(self.laws), 'law')} from {ancestor} to {listing(daughters, 3)}"

    def _tables(self) -> list[Table]:
        printed = tables.printed(self._words, bool(self._review), self._with_patterns)
        return printed + self._findings()

    def _findings(self) -> list[Table]:
        words, review = self._words, self._review
        found = [findings.subgroups(words, self.subgroups)]
        if review:
            found += [
                findings.left_over(words, review.left_over),
                findings.swaps(words, review.swaps),
            ]
            found.append(findings.edits(words, review.since, review.edits))
        return [table for table in found if table.rows]

    def _foma(self) -> str:
        """A language's own name goes to its first layer."""
        family, spellings = self._family, self._family.corpus.spellings
        daughters = {
            foma_name(daughter.language, layer if number else ""): (
                [rule for rule in rules if not rule.idle],
                spellings.get(daughter.language, {}),
            )
            for daughter in family.daughters
            for number, (layer, rules) in enumerate(daughter.layers.items())
        }
        if len(daughters) < sum(len(daughter.layers) for daughter in family.daughters):
            raise FevetError("Two languages would have one name in foma. Choose one with --target.")
        return foma_script(daughters, family.descent.inventory, spellings.get(family.ancestor, {}))

    def render(self, style: str = "pipe") -> str:
        """All tables as the command prints them."""
        comment = "% " if style.startswith("latex") else "# " if style in ("tsv", "csv") else ""
        caveat = self._words.caveat() if style != "html" else escape(self._words.caveat())
        return f"{comment}{caveat}\n\n{render_all(self._tables(), style)}"

    def _file(self, option: str, path: Path) -> bytes:
        words, family = self._words, self._family
        if option == "write_rules" and path.suffix.lower() == ".foma":
            return self._foma().encode()
        if option == "write_rules":
            return write_rules(family).encode()
        title = f"Sound laws from {words.name(family.ancestor)}: {family.corpus.name}"
        if option == "report" and path.suffix.lower() == ".tex":
            return latex_tables(self._tables(), path, title, words.caveat())
        if option == "report":
            return page(words, self._with_patterns, self._findings())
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
        """Write the laws as a file to edit, or under a name in .foma as a script for foma."""
        self._write("write_rules", path, force)
