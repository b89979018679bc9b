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

#: A correspondence's margin is divided by its cases plus this many, so that one with few shows
#: less.
MARGIN_SMOOTHING = 3


class Reasons:
    """Why one form is suspect. The counts include its own set."""

    def __init__(self, assessment: Assessment, columns: Sequence[Evidence], corpus: Corpus) -> None:
        self._assessment, self._columns, self._corpus = assessment, columns, corpus
        self._set_key, self._language = (
            assessment.claim.cognates.key,
            assessment.claim.form.language,
        )

    def worst(self) -> tuple[int | None, str]:
        """The position of the offending sound, if the form has it, and what is wrong."""
        differences = self._assessment.differences
        if not differences:
            aside = (
                ", apart from what is in brackets" if self._assessment.claim.form.bracketed else ""
            )
            return None, f"The expected word{aside}"
        for difference in differences:
            for column in () if difference.regular else self._columns_of(difference):
                if text := self._broken(column, difference.expected):
                    return None if difference.actual == GAP else difference.position, text
        for difference in differences:
            if difference.actual != GAP:
                return difference.position, self._unbroken(
                    self._columns_of(difference)[0], difference.regular
                )
        lacking = " ".join(self._spell(difference.expected) for difference in differences)
        return None, f"It lacks the expected {lacking}, but breaks no correspondence"

    def _columns_of(self, difference: Difference) -> list[Evidence]:
        """The columns of evidence for a difference.

        Where the form lacks a sound, a column counts only if a witness there can give the expected
        one.
        """
        return [
            column
            for column in self._columns
            if (column.position, column.sound) == (difference.position, difference.actual)
            and (
                difference.actual != GAP
                or any(difference.expected in c.anywhere.cases.sets for c in column.witnesses)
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
        """Each correspondence that more often gives another sound: a rank, itself, and that sound.

        The rank is highest for the expected sound, then for an ancestor whose cases mostly agree,
        and then for the widest margin.
        """
        for c in (c for narrow in column.witnesses for c in (narrow, narrow.anywhere)):
            sizes = Counter({x: len(keys) for x, keys in c.cases.sets.items() if x != c.outcome})
            kept = elsewhere(c, c.outcome, self._set_key) + 1
            usual = (
                expected
                if sizes[expected] > kept
                else max(sizes, key=sizes.__getitem__, default="")
            )
            if sizes[usual] > kept and (c.sound != GAP or usual == expected):
                margin = (sizes[usual] - kept) / (sizes.total() + kept + MARGIN_SMOOTHING)
                ancestral = c.language in self._corpus.ancestors and margin > 0.5
                yield (usual == expected, ancestral, margin), c, usual

    def _count(self, c: Correspondence) -> int:
        """A correspondence's count with this form. A language's second form is not counted yet."""
        return c.count + (self._set_key not in c.supporting)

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
        if regular and (keys := precedents(column, self._set_key, column.sound)):
            return f"{sound} is regular here: the pattern recurs in sets {', '.join(keys[:3])}"
        spoken = [c for c in column.witnesses if c.sound != GAP]
        if not spoken:
            return f"No witness has anything for {sound}"
        c = min(spoken, key=lambda c: len(c.supporting))
        if not elsewhere(c, c.outcome, self._set_key):
            return f"{self._gives(c, c.outcome)} in no other set"
        cases = counted(self._count(c), "case")
        return f"No correspondence is broken: {self._gives(c, c.outcome)} in {cases}"
