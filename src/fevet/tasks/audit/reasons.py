"""What the dataset's own counts say for and against a form, in a linguist's words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fevet.comparison.counts import Correspondence
from fevet.comparison.evidence import Evidence
from fevet.comparison.regularity import elsewhere, precedents
from fevet.corpus.sets import Corpus
from fevet.errors import counted
from fevet.phonology.notation import GAP
from fevet.tasks.audit.assessment import Assessment, Difference

#: Of two broken correspondences, one with few cases shows less, as if it had so many more.
_DOUBT = 3


class Reasons:
    """Why one form is suspect. The counts include its own set."""

    def __init__(self, assessment: Assessment, columns: Sequence[Evidence], corpus: Corpus) -> None:
        self._assessment, self._columns, self._corpus = assessment, columns, corpus
        self._own, self._language = assessment.claim.cognates.key, assessment.claim.form.language

    def worst(self) -> tuple[int | None, str]:
        """The position of the offending sound, if the form has it, and what is wrong."""
        differences = self._assessment.differences
        if not differences:
            aside = (
                ", apart from what is in brackets" if self._assessment.claim.form.bracketed else ""
            )
            return None, f"The expected word{aside}"
        for d in differences:
            for column in () if d.regular else self._columns_of(d):
                if text := self._broken(column, d.expected):
                    return None if d.actual == GAP else d.position, text
        for d in differences:
            if d.actual != GAP:
                return d.position, self._unbroken(self._columns_of(d)[0], d.regular)
        lacking = " ".join(self._spell(d.expected) for d in differences)
        return None, f"It lacks the expected {lacking}, but breaks no correspondence"

    def _columns_of(self, d: Difference) -> list[Evidence]:
        """A witness's sound that the form lacks counts only if the expected one goes with it."""
        return [
            column
            for column in self._columns
            if (column.position, column.sound) == (d.position, d.actual)
            and (
                d.actual != GAP
                or any(d.expected in c.anywhere.cases.sets for c in column.witnesses)
            )
        ]

    def _spell(self, sound: str, language: str = "") -> str:
        language = language or self._language
        if sound == GAP:
            return "∅"
        star = "*" if self._corpus.is_reconstructed(language) else ""
        return star + self._corpus.spellings.get(language, {}).get(sound, sound)

    def _gives(self, c: Correspondence, sound: str) -> str:
        context = "" if c.context == "_" else f" / {c.context}"
        name, has = self._corpus.full_name(c.language), self._spell(c.sound, c.language)
        return f"{name} {has}{context} gives {self._spell(sound)}"

    def _rivals(
        self, column: Evidence, expected: str
    ) -> Iterator[tuple[tuple[bool, bool, float], Correspondence, str]]:
        """Each witness with which another sound goes more often, and how well that shows it.

        An ancestor shows it best, if most of its cases agree.
        """
        for c in (c for narrow in column.witnesses for c in (narrow, narrow.anywhere)):
            sizes = Counter({x: len(keys) for x, keys in c.cases.sets.items() if x != c.outcome})
            kept = elsewhere(c, c.outcome, self._own) + 1
            usual = (
                expected
                if sizes[expected] > kept
                else max(sizes, key=sizes.__getitem__, default="")
            )
            if sizes[usual] > kept and (c.sound != GAP or usual == expected):
                margin = (sizes[usual] - kept) / (sizes.total() + kept + _DOUBT)
                ancestral = c.language in self._corpus.ancestors and margin > 0.5
                yield (usual == expected, ancestral, margin), c, usual

    def _count(self, c: Correspondence) -> int:
        """The counts have one form of a language in each set, so its second form adds itself."""
        return c.count + (self._own not in c.supporting)

    def _broken(self, column: Evidence, expected: str) -> str | None:
        """The best-attested correspondence that the column goes against."""
        if not (rivals := list(self._rivals(column, expected))):
            return None
        _, c, usual = max(rivals, key=lambda rival: rival[0])
        return (
            f"{self._gives(c, usual)} in {counted(len(c.cases.by_outcome[usual]), 'case')}, "
            f"{self._spell(c.outcome)} in {self._count(c)}"
        )

    def _unbroken(self, column: Evidence, regular: bool) -> str:
        """What there is to say of a sound that is unexpected, but breaks no correspondence."""
        sound = self._spell(column.sound)
        if regular and (keys := precedents(column, self._own, column.sound)):
            return f"{sound} is regular here: the pattern recurs in sets {', '.join(keys[:3])}"
        spoken = [c for c in column.witnesses if c.sound != GAP]
        if not spoken:
            return f"No witness has anything for {sound}"
        c = min(spoken, key=lambda c: len(c.supporting))
        if not elsewhere(c, c.outcome, self._own):
            return f"{self._gives(c, c.outcome)} in no other set"
        cases = counted(self._count(c), "case")
        return f"No correspondence is broken: {self._gives(c, c.outcome)} in {cases}"
