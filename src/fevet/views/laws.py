"""The view of laws: those of one daughter, and what the linguist's rules do as they are typed."""

import re
from collections.abc import Sequence

from fevet.errors import FevetError
from fevet.laws.advice import effect_of_edit
from fevet.laws.daughters import Case, Daughter, Derivation, Law
from fevet.laws.descent import Descent
from fevet.laws.family import Family
from fevet.laws.rule_file import write_rules
from fevet.laws.rules import Rule
from fevet.laws.tokens import without_comment
from fevet.phonology.features import Sounds
from fevet.project.edits.files import has_rules, parsed_rules
from fevet.project.regularity import with_proto_forms
from fevet.report.laws.wording import Wording, joined
from fevet.tasks.project import Project
from fevet.views.scene import Json, Scene
from fevet.views.slow import Basis, Slow, kept

#: So many of a law's examples are sent to the page, and so many of any other list of words.
MAX_EXAMPLES, MAX_WORDS = 40, 200


class _Bench:
    """An ancestor's present proto-forms, to which laws are fitted and on which rules are tried."""

    def __init__(self, project: Project, ancestor: str) -> None:
        self._state = state = project.state
        self._corpus = with_proto_forms(state, state.ancestor(ancestor))
        drafted = project.proto_forms_of(ancestor)
        self._is_draft = any(ancestor not in state.set(id_).stored.witnesses for id_ in drafted)
        self._descent = Descent(self._corpus, ancestor, Sounds())
        self._saved: dict[tuple[str, tuple[Rule, ...]], dict[str, bool]] = {}

    @classmethod
    def of(cls, project: Project, ancestor: str) -> "_Bench":
        return kept(project, Basis.PROTO_FORMS, ("laws", ancestor), lambda: cls(project, ancestor))

    def rules(self, text: str) -> dict[str, list[Rule]]:
        return parsed_rules(self._state, text).rules if has_rules(text) else {}

    def account(self, language: str, rules: Sequence[Rule] | None) -> tuple[Daughter, Wording]:
        """A daughter by these rules, or with None by the laws that fevet finds."""
        descent = self._descent
        if not any(language in cognates.witnesses for cognates in descent.sets):
            name = self._corpus.full_name(language)
            raise FevetError(f"{name} has no word in a set that has a proto-form.")
        daughter = descent.daughter(language) if rules is None else descent.tested(language, rules)
        family = Family(self._corpus, descent, [daughter], descended=True, draft=self._is_draft)
        return daughter, Wording(family)

    def regular(self, language: str, rules: Sequence[Rule]) -> dict[str, bool]:
        """Whether these rules give each of a daughter's words, by the keys of their sets."""
        key = language, tuple(rules)
        if key not in self._saved:
            derivations = self._descent.tested(language, rules).attested
            self._saved[key] = {x.cognates.key: x.regular for x in derivations}
        return self._saved[key]


def _word(derivation: Derivation, wording: Wording) -> Json:
    return {
        "set": derivation.cognateset_id,
        "word": derivation.cognates.witnesses[derivation.language].id,
        "text": wording.derived(derivation),
        "expected": "" if derivation.regular else joined(derivation.expected),
    }


def _law(law: Law, daughter: Daughter, wording: Wording) -> Json:
    def words(cases: Sequence[Case]) -> list[Json]:
        return [_word(case.derivation, wording) for case in cases]

    if law in daughter.splits:
        kind = "split"
    else:
        kind = "unchanged" if law.idle else "once" if law.lone else "law"
    return {
        "text": law.rule.text(wording.star) if kind == "split" else wording.law(law, daughter),
        "kind": kind,
        "line": law.rule.line,
        "layer": law.layer,
        "count": law.count,
        "total": law.total,
        "examples": words(law.examples[:MAX_EXAMPLES]),
        "exceptions": words(law.exceptions[:MAX_WORDS]),
    }


def _account(project: Project, ancestor: str, language: str, text: str) -> Json:
    """A daughter's laws: the rules of the text if it has any for it, or else fevet's."""
    bench = _Bench.of(project, ancestor)
    rules = bench.rules(text).get(language)
    daughter, wording = bench.account(language, rules)
    laws = sorted((*daughter.laws, *daughter.splits), key=lambda law: law.rule.stage)
    return {
        "yours": rules is not None,
        "caveat": wording.caveat(),
        "regular": sum(derivation.regular for derivation in daughter.attested),
        "total": len(daughter.attested),
        "unit": daughter.unit,
        "laws": [_law(law, daughter, wording) for law in laws],
        "as_rules": write_rules(wording.family) if daughter.stated and not rules else "",
    }


def _trial(project: Project, saved: str, typed: str) -> Json:
    """The first mistake in typed rules, or else the words that they mend and break."""
    bench = _Bench.of(project, project.ancestor)
    try:
        after = bench.rules(typed)
    except FevetError as error:
        place = re.search(r"line (\d+): (.*)", str(error), re.DOTALL)
        return {"mistake": place[2] if place else str(error), "line": place and int(place[1])}
    try:
        before = bench.rules(saved)
    except FevetError:  # They name a sound that the ancestor no longer has, for example.
        before = {}
    effects = []
    for language in {**before, **after}:
        old, new = before.get(language, []), after.get(language, [])
        if old != new and (regular := bench.regular(language, old)):
            daughter, wording = bench.account(language, new)
            effect = {"language": wording.name(language), "unit": daughter.unit}
            for name, words in effect_of_edit(daughter, regular)._asdict().items():
                listed = [_word(word, wording) for word in words[:MAX_WORDS]]
                effect |= {name: {"count": len(words), "words": listed}}  # type: ignore[dict-item]
            effects.append(effect)
    return {"effects": effects}


ACCOUNT, TRIAL = Slow(_account, Basis.PROTO_FORMS), Slow(_trial, Basis.PROTO_FORMS)


def _with_laws(saved: str, laws: str) -> str:
    """The rules with fevet's laws of one more daughter. Their comments have counts, and so go."""
    lines = [code for line in laws.splitlines() if (code := without_comment(line).strip())]
    start = next(i for i, line in enumerate(lines) if line.startswith("["))
    classes = [line for line in lines[:start] if line not in saved.splitlines()]
    parts = "\n".join(classes), saved.strip(), "\n".join(lines[start:])
    return "\n\n".join(filter(None, parts)) + "\n"


def law_view(scene: Scene) -> Json:
    """The parameter `typed` has rules that are not yet saved."""
    ancestor, tree, saved = scene.ancestor, scene.family.tree, scene.project.rules
    below = tree.descendants(ancestor.id) if tree else ()
    daughters = [x for x in scene.spoken if x not in ancestor.hidden and (not below or x in below)]
    if not daughters:
        raise FevetError(f"{scene.names[ancestor.id]} has no daughter with words.")
    language = scene.asked.get("id", "")
    language = language if language in daughters else daughters[0]
    takes_rules = ancestor.id == scene.project.ancestor
    by_rules = takes_rules and scene.asked.get("by") != "fevet"
    typed = scene.asked.get("typed", saved)
    trial = scene.ask(TRIAL, saved, typed) if takes_rules and (typed or saved) else None
    account = scene.ask(ACCOUNT, ancestor.id, language, saved if by_rules else "")
    laws = (account.value or {}).get("as_rules")
    place = daughters.index(language)
    return {
        "id": language,
        "name": scene.names[language],
        "list": {
            "items": [{"id": id_, "name": scene.names[id_]} for id_ in daughters],
            "previous": daughters[place - 1],
            "next": daughters[(place + 1) % len(daughters)],
        },
        "rules": saved if takes_rules else None,
        "rules_with_laws": _with_laws(saved, laws) if laws and by_rules else None,
        "trial": trial.status | (trial.value or {}) | {"of": typed} if trial else {},
        "account": account.status | (account.value or {}),
    }
