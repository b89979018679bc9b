"""A draft's patterns as the linguist sees them: spelled, counted, and each with its reason."""

from dataclasses import dataclass
from functools import cached_property

from fevet.corpus.sets import Corpus, Word
from fevet.errors import listing
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.reasons import Reasons
from fevet.models.spelling import spelling_of
from fevet.phonology.notation import GAP, composed

NOTHING = "∅"


@dataclass(frozen=True)
class ListedPattern:
    """A correspondence pattern with its proto-sound. No segments stand for no sound."""

    number: int
    proposal: tuple[str, ...]
    #: None if it is not decided.
    decision: tuple[str, ...] | None
    #: The number of the pattern of whose sound it is a variant, and whose decision it follows.
    follows: int | None
    context: str
    count: int
    #: By language: each reflex with its count, the commonest first. "∅" is a loss.
    reflexes: dict[str, list[tuple[str, int]]]
    reason: str
    #: The set of each column, so a set that has the pattern twice is listed twice.
    sets: tuple[str, ...]
    #: The linguist's note, in a project.
    note: str = ""
    #: "initial", "rhyme" or "tone", if the family is compared by those.
    part: str = ""


def reflex(sound: str) -> str:
    return NOTHING if sound == GAP else composed(sound)


class ListedDraft:
    def __init__(self, draft: Draft, corpus: Corpus) -> None:
        self.draft, self.corpus, self.ancestor = draft, corpus, draft.analysis.ancestor
        #: The daughters and outsiders, in the dataset's order.
        self.languages = [id_ for id_ in corpus.languages if id_ in draft.analysis.table.languages]
        self.spelling = spelling_of(self.ancestor, [corpus]) | draft.decided_spellings

    def name(self, language: str) -> str:
        return self.corpus.full_name(language)

    def spelled(self, word: Word) -> Word:
        return tuple(self.spelling.get(sound) or composed(sound) for sound in word)

    def written(self, word: Word, star: str = "", between: str = " ") -> str:
        return star + between.join(self.spelled(word)) if word else NOTHING

    def exceptions(self, pattern: ProtoPattern) -> str:
        """How the data's own proto-forms go against a decision, if any do."""
        others = [word for word, _ in pattern.known.most_common() if word != pattern.sounds]
        if not pattern.decider or not others:
            return ""
        described = (
            f"{self.written(word, '*')} in {pattern.known[word]} of {pattern.known.total()} (set "
            f"{listing(dict.fromkeys(s.id for s in self.draft.showing(pattern, word)), 3)})"
            for word in others
        )
        kind = "an exception" if sum(pattern.known[word] for word in others) == 1 else "exceptions"
        return f"The data's proto-forms have {' and '.join(described)}, as {kind}"

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.draft, self.name)

    def _listed(self, pattern: ProtoPattern) -> ListedPattern:
        reflexes = pattern.pattern.reflexes
        return ListedPattern(
            pattern.number,
            self.spelled(pattern.proposal),
            pattern.decision,
            pattern.head.number if pattern.head else None,
            self.reasons.place(pattern),
            len(pattern.columns),
            {
                id_: [(reflex(sound), count) for sound, count in reflexes[id_]]
                for id_ in self.languages
                if id_ in reflexes
            },
            "; ".join(filter(None, (self.reasons.of(pattern), self.exceptions(pattern)))),
            tuple(cognates.id for cognates in pattern.pattern.sets),
            pattern.note,
            pattern.pattern.part,
        )

    @cached_property
    def listed(self) -> dict[ProtoPattern, ListedPattern]:
        """The pattern most worth deciding comes first."""
        return {pattern: self._listed(pattern) for pattern in self.draft.by_worth()}
