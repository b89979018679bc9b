"""Which reflexes follow from their proto-forms, by the linguist's rules or else by fevet's laws."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from fevet.corpus.drafts import with_forms
from fevet.corpus.equivalents import representatives
from fevet.corpus.sets import Corpus, Form, Word
from fevet.laws.daughters import Derivation
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.laws.rule_file import RuleFile
from fevet.phonology.features import Sounds
from fevet.phonology.notation import is_legible, spellings, to_word
from fevet.project.ancestors import Ancestor
from fevet.project.edits.files import has_rules, parsed_rules
from fevet.project.members import Member
from fevet.project.schema import RULES
from fevet.project.state import State
from fevet.project.texts import declared_affixes


class Verdict(NamedTuple):
    """How a member of a set compares with what the laws give. Positions count from 0."""

    status: Literal["regular", "explained", "unexplained"]
    #: The sounds that the laws give.
    expected: Word
    #: The positions, among the whole word's sounds, of those that are compared with these.
    compared: frozenset[int]
    #: The positions of the sounds that differ: in the whole word, and in the expected one.
    irregular: frozenset[int]
    missing: frozenset[int]


def _stems(form: Form, aside: Collection[int]) -> Iterator[list[int]]:
    """The positions of each run of whole morphemes, without the sounds that are set aside."""
    for start, end in combinations(sorted({0, *form.boundaries, len(form.sounds)}), 2):
        if stem := [position for position in range(start, end) if position not in aside]:
            yield stem


def with_proto_forms(
    state: State, ancestor: Ancestor, proto_forms: Mapping[str, Word] | None = None
) -> Corpus:
    """An ancestor's witnesses, with its proto-forms as its words: the project's, or those given."""
    forms = ancestor.proto_forms() if proto_forms is None else proto_forms
    corpus = state.corpus()
    corpus = replace(corpus, affixes=declared_affixes(state, corpus), ancestor=ancestor.id)
    return with_forms(
        corpus.without(ancestor.hidden),
        ancestor.id,
        {set_id: to_word(segments) for set_id, segments in forms.items()},
        spellings((ancestor.id, segments) for segments in forms.values())[ancestor.id],
    )


class Regularity:
    """The laws from one ancestor to its daughters, and each word's verdict.

    `proto_forms` are the segments by set, if they are not those of the project.
    """

    def __init__(
        self, state: State, ancestor: Ancestor, proto_forms: Mapping[str, Word] | None = None
    ) -> None:
        self._state = state
        self._equivalents = representatives(state.settings.equivalent)
        corpus = with_proto_forms(state, ancestor, proto_forms)
        descent = Descent(corpus, ancestor.id, Sounds())
        below = corpus.tree and corpus.tree.descendants(ancestor.id)
        sharing = {id_ for cognates in descent.sets for id_ in cognates.witnesses} - {ancestor.id}
        languages = [
            id_ for id_ in corpus.languages if id_ in sharing and id_ in (below or sharing)
        ]
        given = RuleFile({}, {})
        if ancestor.id == state.settings.ancestor and has_rules(state.text(RULES)):
            given = parsed_rules(state, state.text(RULES))
        #: The daughters for which the linguist has written rules.
        self.with_rules = [id_ for id_ in languages if given.rules.get(id_)]
        daughters = [
            *(descent.tested(id_, given.rules[id_]) for id_ in self.with_rules),
            *descent.daughters([id_ for id_ in languages if id_ not in self.with_rules]),
        ]
        self.family = Family(corpus, descent, daughters, descended=True, defined=given.defined)
        self._derivations = {
            (derivation.cognateset_id, daughter.language): derivation
            for daughter in daughters
            for derivation in daughter.attested
        }

    def _merged(self, sounds: Word) -> list[str]:
        return [self._equivalents.get(sound, sound) for sound in sounds]

    def _closest_stem(self, form: Form, derivation: Derivation) -> list[int]:
        """The positions of the sounds that continue the proto-form. A whole morpheme without a
        counterpart there is no irregularity."""
        if derivation.pair and form.sounds == derivation.attested:
            stems = list(_stems(form, derivation.pair.added))
        else:  # The laws know only one word of each language in a set.
            stems = [*_stems(form, form.bracketed), *_stems(form, ())]
        expected = self._merged(derivation.expected)

        def rank(stem: list[int]) -> tuple[int, int]:
            sounds = self._merged(tuple(form.sounds[position] for position in stem))
            return Levenshtein.distance(expected, sounds), -len(stem)

        return min(stems or _stems(form, ()), key=rank)

    def verdict(self, member: Member) -> Verdict | None:
        """None if the word is no evidence, is illegible, or does not descend from the ancestor."""
        set_id = member.row["Cognateset_ID"]
        derivation = self._derivations.get((set_id, member.language))
        form = self._state.set(set_id).stored_form(member)
        if not (derivation and form and member.takes_part(self._state.settings)):
            return None
        if not is_legible(form.sounds):
            return None
        stem = self._closest_stem(form, derivation)
        sounds = self._merged(tuple(form.sounds[position] for position in stem))
        edits = Levenshtein.editops(self._merged(derivation.expected), sounds)
        return Verdict(
            "regular"
            if not edits
            else "explained"
            if "Explanation" in member.row
            else "unexplained",
            derivation.expected,
            frozenset(map(form.in_word, stem)),
            frozenset(form.in_word(stem[edit.dest_pos]) for edit in edits if edit.tag != "delete"),
            frozenset(edit.src_pos for edit in edits if edit.tag != "insert"),
        )
