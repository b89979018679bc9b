"""Words, cases and lists of them as they are cited in every view of the laws."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fevet.corpus.citing import running_text
from fevet.corpus.sets import CognateSet, Word
from fevet.errors import listing
from fevet.laws.correspondences import Reflex
from fevet.laws.daughters import Case, Daughter, Derivation, Law
from fevet.laws.family import Family
from fevet.laws.rules import NOTHING


@lru_cache(maxsize=2**12)
def joined(word: Word, star: str = "", between: str = "") -> str:
    return star + unicodedata.normalize("NFC", between.join(word)) if word else NOTHING


def notable(reflexes: Sequence[Reflex]) -> list[Reflex]:
    """Those of a law or a split, and those that recur in a tenth of the cases."""
    total = sum(reflex.count for reflex in reflexes if not reflex.joint)
    return [r for r in reflexes if r.regular or r.split or r.count >= max(2, total / 10)]


def rarer(reflexes: Sequence[Reflex]) -> int:
    """The number of cases of the reflexes that are not notable."""
    shown = notable(reflexes)
    return sum(reflex.count for reflex in reflexes if not reflex.joint and reflex not in shown)


class Wording:
    def __init__(self, family: Family) -> None:
        self.family, self.star = family, family.star(family.ancestor)

    def name(self, language: str) -> str:
        return self.family.corpus.full_name(language)

    def caveat(self) -> str:
        ancestor = self.name(self.family.ancestor)
        caveat = (
            f"The laws map {ancestor} straight to each language, and claim no chronology. "
            "Where two fit a sound, the first applies."
        )
        if self.family.staged:
            caveat = (
                f"The stages lead from {ancestor} to each language in the order of your rules. "
                "Where two laws of a stage fit a sound, the first applies."
            )
        if any(len(daughter.layers) > 1 for daughter in self.family.daughters):
            caveat += (
                " A layer is the words that follow one set of laws. Which is inherited, and which "
                "learned or borrowed, is for you to say."
            )
        if self.family.draft:
            caveat += (
                f" {ancestor} is a draft by fevet: its forms were made from these daughters, so "
                "the laws restate its patterns, and do not confirm them."
            )
        if not self.family.descended:
            caveat += f" {ancestor} is no ancestor: they state correspondences, not changes."
        return f"{self.family.corpus.caveat} {caveat}".lstrip()

    def gloss(self, cognates: CognateSet, language: str) -> str:
        form = cognates.witnesses.get(language) or cognates.witnesses[self.family.ancestor]
        return self.family.corpus.gloss(form.concept or cognates.concept)

    def cited(self, cognates: CognateSet, language: str) -> str:
        """A word's gloss, or else its set."""
        gloss = self.gloss(cognates, language)
        return f"‘{gloss}’" if gloss else f"(set {cognates.id})"

    def case(self, case: Case) -> str:
        return self.derived(case.derivation)

    def stray(self, d: Derivation) -> str:
        """A word that rules give, beside the attested one."""
        attested = self.word(d.cognates, d.language)
        return f"*{joined(d.source)} > {attested} {self.cited(d.cognates, d.language)}"

    def parting(self, d: Derivation) -> str:
        """Where an irregular word first parts from what the laws give."""
        for case in (Case.of(d, step) for step in d.errors[:1]):
            source, outcome, has = (
                joined(word, star, " ")
                for word, star in (
                    (case.source, self.star),
                    (case.step.outcome, ""),
                    (case.found, ""),
                )
            )
            rule = self.family.rules(d)[case.culprit] if case.culprit is not None else None
            if not rule or not rule.line and rule.changes_nothing:
                return f"No law changes {source}, but the word has {has}"
            where = f"Stage {rule.stage + 1}, line {rule.line}: " if rule.line else ""
            return (
                f"{where}{source} gives {outcome} by {rule.text(self.star)}, but the word has {has}"
            )
        return "The word has a sound that no law adds" if d.status == "irregular" else ""

    def layer(self, language: str, layer: str) -> str:
        return self.name(language) + (f", layer {layer}" if layer else "")

    def derived(self, d: Derivation) -> str:
        """As in `*tima > tima(-hi) ‘hand’`."""
        source = self.source_star(d.cognates) + running_text(self.source(d))
        reflex = self.family.star(d.language) + running_text(self.attested(d))
        return f"{source} > {reflex} {self.cited(d.cognates, d.language)}"

    def source_star(self, cognates: CognateSet) -> str:
        """A form that fevet drafted has a star, even among an attested ancestor's words."""
        drafted = self.family.draft and not cognates.witnesses[self.family.ancestor].segments
        return "*" if drafted else self.star

    def source(self, d: Derivation) -> list[str]:
        """The ancestor's whole word, with brackets around what counts for no law."""
        form = d.cognates.witnesses[self.family.ancestor]
        return self.family.corpus.with_brackets(form, d.pair.skipped if d.pair else ())

    def attested(self, d: Derivation) -> list[str]:
        """The same for the daughter's word. It is empty if the daughter has none."""
        form = d.cognates.witnesses.get(d.language)
        if form is None:
            return []
        return self.family.corpus.with_brackets(form, d.pair.added if d.pair else ())

    def word(self, cognates: CognateSet, language: str) -> str:
        """A language's whole word in a set."""
        cited = self.family.corpus.cited(cognates.witnesses[language])
        is_source = language == self.family.ancestor
        star = self.source_star(cognates) if is_source else self.family.star(language)
        return star + cited.removeprefix("*")

    def examples(self, cases: Iterable[Case], most: int) -> str:
        distinct = {case.derivation.source: case for case in list(cases)[: 5 * most][::-1]}
        return "; ".join(map(self.case, [*distinct.values()][::-1][:most]))

    def exceptions(self, cases: Sequence[Case], most: int) -> str:
        """Each with what stands in the place of the expected sound."""
        cited = (f"{self.case(c)} ({joined(c.found, between=' ')})" for c in cases[:most])
        shown = [text + (f" ×{n}" if n > 1 else "") for text, n in Counter(cited).items()]
        return "; ".join(shown + ([f"and {len(cases) - most} more"] if len(cases) > most else []))

    def law(self, law: Law, daughter: Daughter) -> str:
        """The rule, with a word if it is the elsewhere case of a sound that has other laws."""
        sources = {source for source, _ in law.rule.changes}
        rivals = daughter.layers[law.layer]
        others = (rule for rule in rivals if rule.context and rule.stage == law.rule.stage)
        elsewhere = not law.rule.context and any(s in sources for r in others for s, _ in r.changes)
        doubt = " (commonest, not regular)" if law.weak and not law.lone else ""
        return (
            law.rule.text("" if law.rule.stage else self.star)
            + (" elsewhere" if elsewhere else "")
            + doubt
        )

    def sounds(self, words: Iterable[Word]) -> str:
        return listing((joined(word, self.star, " ") for word in words), 100)

    def reflexes(self, reflexes: Sequence[Reflex]) -> str:
        cells = [
            f"{'as ' * reflex.joint}{joined(reflex.sounds, between=' ')} {reflex.count}"
            for reflex in notable(reflexes)
        ]
        rest = rarer(reflexes)
        return ", ".join(cells + ([f"other {rest}"] if rest else []))
