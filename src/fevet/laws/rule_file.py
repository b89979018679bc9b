"""The plain file of rules that a linguist edits."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError, listing
from fevet.io.text import tidy
from fevet.laws.daughters import Daughter
from fevet.laws.family import Family
from fevet.laws.names import UnknownSound
from fevet.laws.parsing import RuleParser
from fevet.laws.rules import Rule, classes_in, symbol
from fevet.laws.tokens import tokens, without_comment
from fevet.phonology.classes import Inventory
from fevet.phonology.prosody import Stress

OPENING = "% Sound laws from "
_GUIDE = """\
{ancestor}. Edit them, and test them with fevet.laws --rules.
%
% The laws of one stage read the same word, so none feeds another. A line `then` starts a new stage.
% The first law that fits a sound applies. One without a context is the elsewhere case.
% A sound that no law takes stays as it is.
%
%   *k > tʃ / _ i, e        before i or e          *h > ∅              loss
%   *a > e / _ C₀ i         C₀: any consonants     ∅ > e / # _ s C     insertion; # is the edge
%   *k t > tː               a cluster              *p, *t > b, d       one outcome each
%   *t > d / ˈV _ (r) V     stress; (r) optional   *n > ŋ / _ ¬V       ¬ or !: anything but
%   *s > h / _ .            a syllable's end       *t > s / _ + i      + is a morpheme boundary
%   front = i, e            a class of your own, used as [front]; also C, V, T (tones), [+high]
%   *a > o / _ … ⁵⁵         …: anything, up to the syllable's tone
%   *e > j e when stressed in an open syllable     also: when unstressed; in a closed syllable
"""
_THEN = re.compile(r"then\s*:?", re.IGNORECASE)
MAX_LINES = 5000


def _lines(daughter: Daughter, layer: str, star: str) -> Iterator[str]:
    yield from ("", f"[{daughter.language}: layer {layer}]" if layer else f"[{daughter.language}]")
    laws = [law for law in daughter.laws if law.layer == layer and not law.idle]
    laws.sort(key=lambda law: law.rule.stage)
    for number, (_, stage) in enumerate(groupby(laws, lambda law: law.rule.stage)):
        yield from ["then"] * bool(number)
        yield from (f"{x.rule.text(star):<44}  % {x.count} of {x.total}" for x in stage)
    for law in (law for law in daughter.splits if law.layer == layer):
        yield f"% {law.rule.text(star):<42}  % only {law.count} of {law.total}"


def write_rules(family: Family) -> str:
    daughters, inventory = family.daughters, family.descent.inventory
    lines = (OPENING + _GUIDE.format(ancestor=family.ancestor)).splitlines()
    rules = [law.rule for daughter in daughters for law in daughter.laws]
    for name, members in {**classes_in(rules), **family.defined}.items():
        sounds = ", ".join(map(symbol, inventory.ordered(members)))
        usual = all(inventory.belongs(x, name) for x in members) and name not in family.defined
        lines.append(f"{'% ' * usual}{name} = {sounds}")
    for daughter in daughters:
        for layer in daughter.layers:
            lines += _lines(daughter, layer, family.star(family.ancestor))
    return "\n".join(lines) + "\n"


class _Line(NamedTuple):
    """A rule, a class's definition or a heading, with the section and the stage that it is in."""

    number: int
    text: str
    language: str
    layer: str
    stage: int


class RuleFile(NamedTuple):
    #: The rules of each daughter that the file speaks of.
    rules: dict[str, list[Rule]]
    #: The user's own classes.
    defined: dict[str, frozenset[str]]


def _heading(line: str, corpus: Corpus) -> tuple[str, str]:
    """The language, and any layer."""
    bracketed = line[0] + line[-1] == "[]"
    name = line[1:-1].strip() if bracketed else line.removesuffix(":").strip()
    if name == line and not corpus.named(name):
        raise FevetError(
            f"'{line}' is neither a law such as *k > tʃ / _ i, e nor a heading such as "
            f"[{corpus.languages[-1]}]. Start a comment with %, and give `then` its own line."
        )
    if ":" in name and not corpus.named(name):
        name, _, layer = name.rpartition(":")
        return corpus.language(name.strip()), layer.strip().removeprefix("layer").strip()
    return corpus.language(name), ""


def _check_notation(line: str, items: Sequence[str], arrows: bool, corpus: Corpus) -> None:
    """Refuse what other notations mean otherwise. `arrows` says whether the file has =>."""
    code = without_comment(line)
    if "/" in items and re.match(r"%[^\s%]", line[len(code) :]) and not code[-1].isspace():
        raise FevetError("% starts a comment, so put a space before it. A syllable ends at a dot.")
    if "/" in items and ">" not in items and "=" not in items and len(parts := code.split("/")) > 1:
        source, outcome, *context = (
            re.sub(r"\[([^\]]*)\]", lambda x: "{" + ", ".join(x[1].split()) + "}", part).strip()
            or "∅"
            for part in parts
        )
        if "_" not in outcome:
            ours = " / ".join([f"{source} > {outcome}", *context[:1]])
            raise FevetError(f"This is the notation of Brassica and SCA². Write {ours}")
    name = code.strip().removesuffix(":")
    if arrows and code.strip().endswith(":") and not corpus.named(name) and name.lower() != "then":
        raise FevetError(
            f"'{name}:' names a rule as Lexurgy does. Write `then` between rules instead, and "
            "{p, t} => {b, d} / @V _ @V as p, t > b, d / V _ V."
        )


def _sorted_lines(text: str, name: str, corpus: Corpus) -> Iterator[_Line]:
    """The file's lines, each with its language, layer and stage.

    A language's rules start in the stage in which the rules for all languages end.
    """
    section, stages = ("", ""), {("", ""): 0}
    for number, line in enumerate(map(tidy, text.splitlines()), 1):
        try:
            if line.startswith("#") and corpus.named(title := line.strip("# ")):
                line = f"[{title}]"  # As in Markdown. As a comment it would misplace its laws.
            if line.startswith(("#", "//")) or not (items := tokens(line)):
                continue
            _check_notation(line, items, "=>" in text, corpus)
            line = without_comment(line).strip()
            if _THEN.fullmatch(line):
                stages[section] += 1
                continue
            if items[0].lower() == "then":
                raise FevetError("Give `then` a line of its own.")
            if {">", "/", "="}.isdisjoint(items):
                section, line = _heading(line, corpus), ""
                stages.setdefault(section, stages["", ""])
                if len({not layer for id_, layer in stages if id_ == section[0]}) > 1:
                    raise FevetError(
                        f"{section[0]} has laws with a layer and without. Name every layer, as in "
                        f"[{section[0]}: learned]."
                    )
        except FevetError as error:
            raise FevetError(f"{name}, line {number}: {error}") from None
        yield _Line(number, line, *section, stages[section])


class _Reader:
    def __init__(
        self,
        lines: Sequence[_Line],
        corpus: Corpus,
        daughters: Sequence[str],
        first: RuleParser,
        stresses: Collection[Stress],
    ) -> None:
        """`first` knows the ancestor's sounds alone."""
        self._lines, self._first, self._stresses = lines, first, stresses
        self._sounds: dict[str, set[str]] = {id_: set() for id_ in daughters}
        for form in (form for cognates in corpus.sets for form in cognates.forms):
            self._sounds.get(form.language, set()).update(form.sounds)
        self._everywhere = set().union(*self._sounds.values())

    def parsed(self, line: _Line, parser: RuleParser) -> Iterator[Rule]:
        if {">", "/"}.isdisjoint(items := tokens(line.text)):
            parser.names.define(items)
            return
        reflexes = self._sounds.get(line.language, self._everywhere)
        try:
            rule = parser.rule(line.text, reflexes)
        except FevetError:
            if line.stage or parser is self._first:
                raise
            # A class with an outcome for each member must not count those of later stages.
            self._first.names.defined = parser.names.defined
            rule = self._first.rule(line.text, reflexes)
        yield replace(rule, line=line.number, stage=line.stage)

    def all_stages(self) -> RuleParser:
        """A parser that also knows every sound that a rule gives."""
        inventory, earlier = self._first.inventory, None
        while inventory is not earlier:
            parser, outcomes = RuleParser(inventory, None, self._stresses), list[Word]()
            for line in (line for line in self._lines if line.text):
                with suppress(FevetError):
                    outcomes += (x for rule in self.parsed(line, parser) for _, x in rule.changes)
            inventory, earlier = inventory.with_sounds(outcomes), inventory
        self._first.names.defined = {}
        return RuleParser(inventory, None, self._stresses)


def read_rules(
    text: str,
    name: str,
    corpus: Corpus,
    inventory: Inventory,
    daughters: Sequence[str],
    words: Sequence[Word],
    stresses: Collection[Stress] = (),
) -> RuleFile:
    """Parse a file of rules. Those above the first heading hold for all languages.

    Within a stage they are tried after each language's own. `words` are the ancestor's, and
    `stresses` the degrees of stress that they mark.
    """
    if (size := text.count("\n")) > MAX_LINES:
        raise FevetError(
            f"{name} has {size:,} lines, and at most {MAX_LINES:,} are read. Split it."
        )
    lines, first = list(_sorted_lines(text, name, corpus)), RuleParser(inventory, words, stresses)
    reader = _Reader(lines, corpus, daughters, first, stresses)
    parser = reader.all_stages() if any(line.stage for line in lines) else first
    sections: dict[tuple[str, str], list[Rule]] = {}
    for line in lines:
        try:
            section = sections.setdefault((line.language, line.layer), [])
            section += reader.parsed(line, parser) if line.text else ()
        except FevetError as error:
            said = str(error)
            if (
                isinstance(error, UnknownSound)
                and error.sound in reader.all_stages().inventory.sounds
            ):
                said = (
                    f"The ancestor has no sound '{symbol(error.sound)}', but another law gives it. "
                    "For that law to feed this one, put a line `then` between them."
                )
            raise FevetError(f"{name}, line {line.number}: {said}") from None
    common = sections.pop(("", ""), [])
    if not sections and not common:
        raise FevetError(f"{name} holds no law. Write one a line, as in *k > tʃ / _ i, e.")
    if not common and not any(id_ in daughters for id_, _ in sections):
        raise FevetError(
            f"{name} has laws for {listing(dict(sections.keys()))}, but the daughters are "
            f"{listing(daughters)}. Check --ancestor and --target."
        )
    rules = {}
    for id_ in daughters:
        if layers := [layer for language, layer in sections if language == id_] or [""] * bool(
            common
        ):
            rules[id_] = [
                replace(rule, layer=layer)
                for layer in layers
                for rule in sections.get((id_, layer), []) + common
                or [_staying(inventory)] * bool(layer)
            ]
    return RuleFile(
        rules, {label: frozenset(sounds) for label, sounds in parser.names.defined.items()}
    )


def _staying(inventory: Inventory) -> Rule:
    """A rule that changes nothing, to stand for a layer that has no other rule."""
    sound = inventory.sounds[:1]
    return Rule(((sound, sound),))
