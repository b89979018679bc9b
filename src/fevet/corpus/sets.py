"""The data that every layer passes: forms, cognate sets, queries and the corpus."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from fevet.corpus.affixes import Affix
from fevet.corpus.citing import by_sound, running_text, with_brackets
from fevet.corpus.tree import Tree
from fevet.errors import FevetError, listing, readable, suggestion
from fevet.phonology.notation import (
    Word,
    boundaries_of,
    composed,
    irregular_gaps,
    irregular_sounds,
    to_word,
)
from fevet.phonology.prosody import UNMARKED, Prosody, prosody_of

MAX_WORD_LENGTH = 63
MAX_SET_SIZE = 10_000
MAX_LANGUAGES = 2_000
#: The ID of a set of words that the user typed.
TYPED = "?"
#: Each empty frozenset takes as much room as three forms, so sets share this one.
NOBODY: frozenset[str] = frozenset()
_PROTO = re.compile(r"\*|(pre.?)?proto|.*[\W_]proto", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Form:
    """An attested word as a member of a cognate set.

    `segments` is the whole word, and `sounds` is the part of it that belongs to the set. They
    differ if only one morpheme is cognate, or if the linguist's alignment has brackets. Show a
    form with `Corpus.cited` or `Corpus.with_brackets`, and never by its `sounds`.
    """

    id: str
    language: str
    #: The sounds that are compared. Boundaries, brackets, columns and prosody count these.
    #: `compared` says where they stand in the whole word.
    sounds: Word
    concept: str = ""
    #: Which morpheme of the word this is, from 0. None for a whole word.
    morpheme: int | None = None
    #: The positions of the sounds that start a morpheme inside it.
    boundaries: tuple[int, ...] = field(default=(), compare=False)
    #: The positions of the sounds that count for no correspondence: affixes, sounds that are
    #: marked as irregular, and those that the spelling has in brackets.
    bracketed: tuple[int, ...] = field(default=(), compare=False)
    #: Each sound's column in a linguist's alignment of the set, if there is one.
    columns: tuple[int, ...] = field(default=(), compare=False)
    prosody: Prosody = field(default=UNMARKED, compare=False)
    #: The positions of the bracketed sounds that are affixes by the source's own boundaries.
    marked_affixes: tuple[int, ...] = field(default=(), compare=False)
    #: The whole word as the source segments it, with slashes and boundaries. A form that fevet
    #: has made has none.
    segments: tuple[str, ...] = field(default=(), compare=False)
    #: The source's own spelling of the whole word, if it has one.
    spelling: str = field(default="", compare=False)
    #: The position of each of `sounds` among the whole word's sounds. Empty if it has no others.
    compared: tuple[int, ...] = field(default=(), compare=False)
    #: The gaps that count for no correspondence, each as the number of sounds before it.
    irregular_gaps: tuple[int, ...] = field(default=(), compare=False)

    @classmethod
    def of(
        cls,
        language: str,
        tokens: Sequence[str],
        id_: str = "",
        concept: str = "",
        spelling: str = "",
    ) -> "Form":
        """A whole word, with the boundaries, stress and irregular sounds that its segments mark."""
        segments = tuple(tokens)
        sounds = to_word(segments)
        if sounds is segments:
            return cls(id_, language, sounds, concept, segments=segments, spelling=spelling)
        return cls(
            id_,
            language,
            sounds,
            concept,
            boundaries=boundaries_of(segments),
            bracketed=irregular_sounds(segments),
            irregular_gaps=irregular_gaps(segments),
            prosody=prosody_of(segments),
            segments=segments,
            spelling=spelling,
        )

    def in_word(self, position: int) -> int:
        """Where one of `sounds`, or their end, stands among the sounds of the whole word."""
        return (*self.compared, self.compared[-1] + 1)[position] if self.compared else position

    def with_sounds(self, sounds: Word) -> "Form":
        """The form with other sounds, which its marks would not fit."""
        return Form(self.id, self.language, sounds, self.concept, self.morpheme)

    @property
    def stem(self) -> Word:
        """The sounds that are not set aside."""
        return tuple(sound for i, sound in enumerate(self.sounds) if i not in self.bracketed)


@dataclass(frozen=True)
class CognateSet:
    """Related forms. `id` is the input's own; `scope` is its concept where IDs restart."""

    id: str
    forms: tuple[Form, ...]
    scope: str = ""
    #: Languages whose member was left out (a loan, a form without segments): not gaps.
    withheld: frozenset[str] = NOBODY

    @property
    def key(self) -> str:
        """An ID that is unique in the dataset."""
        return f"{self.scope}:{self.id}" if self.scope else self.id

    @cached_property
    def witnesses(self) -> dict[str, Form]:
        """One form a language: its commonest shape in the set, and among equals the shortest.

        The order of the forms plays no part, so that sorting a file changes no result.
        """
        best = {form.language: form for form in self.forms}
        if len(best) < len(self.forms):
            shapes = Counter((form.language, form.sounds) for form in self.forms)

            def rank(form: Form) -> tuple[object, ...]:
                shape = -shapes[form.language, form.sounds], len(form.sounds), form.sounds
                return *shape, form.segments, form.concept, form.id

            best.update((form.language, form) for form in sorted(self.forms, key=rank)[::-1])
        return best

    @cached_property
    def words(self) -> frozenset[tuple[str, Word]]:
        """What the set says, whatever its ID: each language with its word."""
        return frozenset((language, form.sounds) for language, form in self.witnesses.items())

    @cached_property
    def concept(self) -> str:
        """The concept of most languages, and among equals the first in the alphabet."""
        votes = Counter(
            concept
            for _, concept in dict.fromkeys((form.language, form.concept) for form in self.forms)
        )
        return max(sorted(votes), key=votes.__getitem__, default=self.scope)

    def without(self, languages: Iterable[str]) -> "CognateSet":
        """The set with every form of these languages hidden."""
        hidden = set(languages)
        return replace(self, forms=tuple(f for f in self.forms if f.language not in hidden))


@dataclass(frozen=True)
class Query:
    """A request for the word that `language` has in a set."""

    cognates: CognateSet
    language: str
    #: The languages that may not be witnesses.
    hidden: frozenset[str] = NOBODY

    @cached_property
    def forms(self) -> dict[str, Form]:
        """The forms to predict from. The target's own are never among them."""
        return {
            language: form
            for language, form in self.cognates.witnesses.items()
            if language != self.language and language not in self.hidden
        }

    @cached_property
    def witnesses(self) -> dict[str, Word]:
        """Their sounds."""
        return {language: form.sounds for language, form in self.forms.items()}


@dataclass(frozen=True)
class Corpus:
    """A dataset as fevet understands it, whatever its format."""

    name: str
    languages: tuple[str, ...]
    sets: tuple[CognateSet, ...]
    #: The `?` cells of a cognate table.
    requests: tuple[Query, ...] = ()
    #: The (language, concept) pairs that have any attested word, judged or not.
    filled: Set[tuple[str, str]] = frozenset()
    #: How each language spells each sound.
    spellings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    glosses: Mapping[str, str] = field(default_factory=dict)
    language_names: Mapping[str, str] = field(default_factory=dict)
    #: The family tree, where a task has asked for one and there is one.
    tree: Tree | None = None
    #: Whether a language is reconstructed, where the data or the user says more than its name.
    reconstructed: Mapping[str, bool] = field(default_factory=dict)
    #: Whether a reconstructed language is a witness for its descendants.
    with_reconstructions: bool = False
    #: The ancestor that the user has named, which may be attested.
    ancestor: str | None = None
    #: The affixes that the user has declared. Without any declaration, fevet seeks them.
    affixes: frozenset[Affix] | None = None
    #: How a program judged the cognate sets, as in `automatic (SCA, threshold 0.45)`, if one did.
    automatic: str = ""
    #: Whether the units of its patterns are initials, rhymes and tones, and not single sounds.
    rhymes: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", readable(self.name))  # It comes from a file name.

    @cached_property
    def informative(self) -> tuple[CognateSet, ...]:
        """The sets that can teach something: those with two or more languages."""
        return tuple(
            s for s in self.sets if any(f.language != s.forms[0].language for f in s.forms)
        )

    @cached_property
    def compared(self) -> tuple[str, ...]:
        """The languages that share a set with another, so that something can be learned of them."""
        seen = {language for cognates in self.informative for language in cognates.witnesses}
        return tuple(language for language in self.languages if language in seen)

    @property
    def caveat(self) -> str:
        """What every page and document must say about the sets, if anything."""
        return self.automatic and f"The cognate sets are {self.automatic}, so some are wrong."

    def gloss(self, concept: str) -> str:
        return self.glosses.get(concept, concept)

    def spelled(self, form: Form) -> list[str]:
        """The compared sounds in the language's usual spelling, which may not be the word's."""
        spelling = self.spellings.get(form.language, {})
        return [spelling.get(sound, sound) for sound in form.sounds]

    def segments(self, form: Form) -> list[str]:
        """The whole word as the source segments it."""
        return list(form.segments) or self.spelled(form)

    def with_brackets(self, form: Form, aside: Collection[int] | None = None) -> list[str]:
        """The whole word's segments, with brackets around all that is not compared.

        `aside` takes the place of the form's own bracketed sounds.
        """
        segments = self.segments(form)
        aside = form.bracketed if aside is None else aside
        counted = {form.in_word(i) for i in range(len(form.sounds)) if i not in aside}
        return with_brackets(segments, set(range(len(to_word(segments)))) - counted)

    def cited(self, form: Form, aside: Collection[int] | None = None) -> str:
        """The whole word as running text, as in `tima(-hi)`. Only a reconstruction has a star."""
        return self.star(form.language) + running_text(self.with_brackets(form, aside))

    def cells(self, form: Form) -> list[str]:
        """The whole word for a row of an alignment, with a cell for each compared sound."""
        cells = by_sound(self.with_brackets(form, ()))
        return [f"({cell})" if i in form.bracketed else cell for i, cell in enumerate(cells)]

    def star(self, language: str) -> str:
        return "*" if self.is_reconstructed(language) else ""

    def full_name(self, language: str) -> str:
        """A language's name, unless another has it too."""
        name = self.language_names.get(language) or language
        return name if self.named(name) == [language] else language

    def named(self, name: str) -> list[str]:
        """The language with this ID, or else all that have this name."""
        if name in self.languages:
            return [name]
        same = [id_ for id_ in self.languages if composed(id_) == composed(name)]
        names = self.language_names.items()
        return same or [id_ for id_, full in names if composed(full) == composed(name)]

    def language(self, name: str) -> str:
        """The ID of a language, given its ID or an unambiguous name."""
        found = self.named(name)
        if len(found) > 1:
            raise FevetError(
                f"Several languages are called '{name}'. Choose from {listing(found)}."
            )
        if not found:
            known = [*self.languages, *self.language_names.values()]
            raise FevetError(f"{self.name} has no language '{name}'. {suggestion(name, known)}")
        return found[0]

    def is_reconstructed(self, language: str) -> bool:
        """Whether a language's words were made by comparing those of its daughters."""
        if language in self.reconstructed:
            return self.reconstructed[language]
        return any(map(_PROTO.match, (language, self.language_names.get(language, ""))))

    @cached_property
    def reconstructions(self) -> tuple[str, ...]:
        return tuple(filter(self.is_reconstructed, self.languages))

    @cached_property
    def ancestors(self) -> frozenset[str]:
        return frozenset(filter(None, (*self.reconstructions, self.ancestor)))

    def circular(self, target: str) -> frozenset[str]:
        """The reconstructions that may have been made from the target, and so are no witnesses."""
        if self.with_reconstructions:
            return NOBODY
        tree = self.tree or Tree({})
        others = (id_ for id_ in self.reconstructions if id_ != target)
        return frozenset(id_ for id_ in others if tree.may_descend(target, id_)) or NOBODY

    def query(self, cognates: CognateSet, language: str, without: Iterable[str] = ()) -> Query:
        """A request for a language's word, from the witnesses that can vouch for it."""
        return Query(cognates, language, self.circular(language).union(without) or NOBODY)

    def without(self, languages: Iterable[str]) -> "Corpus":
        """The corpus with every form of these languages hidden. They stay in `languages`."""
        hidden = set(languages)
        return replace(self, sets=tuple(cognates.without(hidden) for cognates in self.sets))
