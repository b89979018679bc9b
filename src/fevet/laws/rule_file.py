"""The plain file of rules that a linguist edits."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from fevet.corpus.sets import Corpus, Word
from fevet.errors import FevetError, listing
from fevet.io.text import tidy
from fevet.laws.family import Family
from fevet.laws.parsing import RuleParser
from fevet.laws.rules import Rule, classes_in, symbol
from fevet.laws.seats import Seating, split_seatings
from fevet.laws.tokens import tokens, without_comment
from fevet.phonology.classes import Inventory
from fevet.phonology.prosody import Stress

_GUIDE = """\
% Sound laws from {ancestor}. Edit them, and test them with fevet.laws --rules.
%
% Every law reads the word of {ancestor}, so none feeds another: they claim no chronology.
% The first law that fits a sound applies. One without a context is the elsewhere case.
% A sound that no law takes stays as it is.
%
%   *k > tʃ / _ i, e        before i or e          *h > ∅              loss
%   *a > e / _ C₀ i         C₀: any consonants     ∅ > e / # _ s C     insertion; # is the edge
%   *k t > tː               a cluster              *p, *t > b, d       one outcome each
%   front = i, e            a class of your own, used as [front]; C, V and T (tones) exist
%   *a > o / _ … ⁵⁵         …: anything, up to the syllable's tone
%   *e > j e when stressed in an open syllable     also: when unstressed; in a closed syllable
"""


def write_rules(family: Family) -> str:
    daughters, inventory = family.daughters, family.descent.inventory
    star = family.star(family.ancestor)
    lines = _GUIDE.format(ancestor=family.ancestor).splitlines()
    for name, members in classes_in(law.rule for one in daughters for law in one.laws).items():
        sounds = ", ".join(map(symbol, inventory.ordered(members)))
        lines.append(f"{'% ' if members == inventory.members(name) else ''}{name} = {sounds}")
    for daughter in daughters:
        lines += ["", f"[{daughter.language}]"]
        for law in daughter.laws:
            if not law.idle:
                lines.append(f"{law.rule.text(star):<44}  % {law.count} of {law.total}")
        for law in daughter.splits:
            lines.append(f"% {law.rule.text(star):<42}  % only {law.count} of {law.total}")
    return "\n".join(lines) + "\n"


def read_rules(
    text: str,
    name: str,
    corpus: Corpus,
    inventory: Inventory,
    daughters: Sequence[str],
    words: Sequence[Word],
    stresses: Collection[Stress] = (),
) -> dict[str, list[Rule]]:
    """The rules of each daughter that the file speaks of.

    Rules above the first language hold for all, after each language's own. `words` are the
    ancestor's, and `stresses` the degrees of stress that they mark.
    """
    sounds: dict[str, set[str]] = {id_: set() for id_ in daughters}
    for form in (form for cognates in corpus.sets for form in cognates.forms):
        sounds.get(form.language, set()).update(form.sounds)
    everywhere = set().union(*sounds.values())
    parser, current = RuleParser(inventory, words), None
    own: dict[str, list[Rule]] = {}
    common: list[Rule] = []
    for number, line in enumerate(map(tidy, text.splitlines()), 1):
        try:
            if line.startswith("#") and corpus.named(title := line.strip("# ")):
                line = f"[{title}]"  # As in Markdown. As a comment it would misplace its laws.
            line, seatings = _with_seatings(line)
            if line.startswith(("#", "//")) or not (items := tokens(line)):
                continue
            if ">" in items or "/" in items:
                rule = parser.rule(items, sounds.get(current or "", everywhere), number)
                rule = _seated(rule, seatings, stresses)
                (own[current] if current else common).append(rule)
            elif "=" in items:
                parser.define(items)
            else:
                current = _heading(line.partition("%")[0].strip(), corpus)
                own.setdefault(current, [])
        except FevetError as error:
            raise FevetError(f"{name}, line {number}: {error}") from None
    if not own and not common:
        raise FevetError(f"{name} holds no law. Write one a line, as in *k > tʃ / _ i, e.")
    if not common and own.keys().isdisjoint(daughters):
        raise FevetError(
            f"{name} has laws for {listing(own)}, but the daughters are {listing(daughters)}. "
            "Check --ancestor and --target."
        )
    return {id_: own.get(id_, []) + common for id_ in daughters if common or id_ in own}


def _with_seatings(line: str) -> tuple[str, tuple[Seating, ...]]:
    """A line without its comment, and its conditions on the syllable. `*ˈa` is a stressed `*a`."""
    line, seatings = split_seatings(without_comment(line))
    source, arrow, rest = line.replace("→", ">").partition(">")
    if arrow and all(re.match(r"\s*\*?ˈ", own) for own in source.split(",")):
        if any(own.stress for own in seatings):
            raise FevetError("The law says its stress twice. Remove the mark or the words.")
        seatings = tuple(own._replace(stress="when stressed") for own in seatings or [Seating()])
        line = re.sub(r"(^|,)(\s*\*?)ˈ", r"\1\2", source) + arrow + rest
    return line, seatings


def _seated(rule: Rule, seatings: tuple[Seating, ...], stresses: Collection[Stress]) -> Rule:
    if seatings and not rule.changes[0][0]:
        raise FevetError("An inserted sound has no syllable yet. Use its neighbours instead.")
    if not stresses and any(own.stress for own in seatings):
        raise FevetError("The ancestor's words mark no stress. Mark it in the data, as in ˈta.")
    return replace(rule, context=replace(rule.context, seatings=seatings))


def _heading(line: str, corpus: Corpus) -> str:
    bracketed = line[0] + line[-1] == "[]"
    name = line[1:-1].strip() if bracketed else line.removesuffix(":").strip()
    if name == line and not corpus.named(name):
        raise FevetError(
            f"'{line}' is neither a law such as *k > tʃ / _ i, e nor a heading such as "
            f"[{corpus.languages[-1]}]. Start a comment with %."
        )
    return corpus.language(name)
