"""Rules as a script for foma (Hulden 2009), which gives the same words.

A stage first marks syllables and stress. Then each rule, in its order of precedence, puts its tag
before the sounds that it takes and that have no tag yet. Last, all tags are carried out at once.
Before a sound stand, in this order: its boundaries, its stress, the end of its syllable, and a tag.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fevet.corpus.sets import Word
from fevet.laws.applying import precedence
from fevet.laws.rules import Place, Rule
from fevet.laws.seats import STRESSES, SYLLABLES
from fevet.laws.stages import follows_boundary
from fevet.phonology.classes import EDGE, Inventory
from fevet.phonology.prosody import Stress, sonority

_STRESS = {Stress.PRIMARY: '"=main"', Stress.SECONDARY: '"=second"', Stress.NONE: '"=weak"'}
_CLOSED = {True: '"=closed"', False: '"=open"'}
_DOT, _PLUS, _EDGE, _INSIDE = '"=."', '"=+"', '"=#"', '"=inside"'
_TYPED = {"ˈ": '"=ˈ"', "ˌ": '"=ˌ"', ".": _DOT, "+": _PLUS}
_SONORITY = "tsnlj"


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda x: f"\\u{ord(x[0]):04x}", text) + '"'


def _sound(sound: str) -> str:
    return _quoted(f"<{sound}>")


def _union(options: Iterable[str]) -> str:
    return f"[{' | '.join(options) or '~[?*]'}]"


def _any(sounds: Iterable[str]) -> str:
    return _union(map(_sound, sorted(sounds)))


def _word(word: Word) -> str:
    return " ".join(map(_sound, word)) or "0"


def _inserted(mark: str, *contexts: str) -> str:
    return f"[[..] -> {mark} || {' , '.join(contexts)}]"


def _classes(inventory: Inventory) -> Iterator[tuple[str, str]]:
    yield from zip(
        ("fV", "fC", "fT"),
        map(_any, (inventory.vowels, inventory.consonants, inventory.tones)),
        strict=True,
    )
    for rank, shape in enumerate(_SONORITY):
        yield (
            f"fC{rank}",
            _any(x for x in inventory.sounds if sonority(inventory.traits(x)) == shape),
        )
    yield "fSound", "[fV | fC | fT]"
    yield "fOther", f"[? - fSound - {_EDGE}]"
    yield "fStress", _union(_STRESS.values())
    yield "fBoundary", f"[{_DOT} | {_PLUS}]"
    yield "fTag", _union(["fOther - fBoundary - fStress - " + " - ".join(_CLOSED.values())])
    yield "fTone", "(fOther* fT)"


def _prosody() -> Iterator[str]:
    """As in phonology/prosody.py: a syllable starts where sonority is about to rise."""
    main, second, weak = _STRESS.values()
    typed, skip, within = (
        f"[{_TYPED['ˈ']} | {_TYPED['ˌ']}]",
        f"[fOther - {_DOT}]",
        f"[? - {_DOT} - {_EDGE}]",
    )
    consonants = f"[? - fV - {_DOT}]*"
    onset = f"({_PLUS}) {typed} {consonants} fC {consonants} fV"
    yield _inserted(_DOT, f"fV [{consonants} fSound | 0] _ {onset}")
    starts = [f"fV _ {skip}* fV", f"fV [? - fV - {_DOT}]* fT _ [{skip} | fC]* fV"]
    for rank in range(len(_SONORITY)):
        falling = " ".join(f"[{skip}* fC{i}]*" for i in reversed(range(rank, len(_SONORITY))))
        higher = _union(f"fC{i}" for i in range(rank + 1, len(_SONORITY)))
        starts.append(f"fV {falling} _ {skip}* fC{rank} {skip}* ({higher} [{skip} | fC]*) fV")
    yield _inserted(_DOT, *starts)
    for mark, level, before in (("ˈ", main, "?"), ("ˌ", second, f"[? - {main}]")):
        last = f"{before} _ fV [? - fV]* {_TYPED[mark]} [? - fV]* .#."
        yield _inserted(level, f"[[?* {_TYPED[mark]} [? - fV]*] & [?* {before}]] _ fV", last)
    yield f"[{typed} -> 0]"
    yield _inserted(main, ".#. [? - fV - fStress]* _ fV [? - fV]* .#.")
    yield _inserted(weak, "fStress ?* [? - fStress] _ fV", "[? - fStress] _ fV ?* fStress")
    for level in _STRESS.values():
        yield _inserted(
            level, f"{level} fV {within}* _ [fC | fT]", f"_ [fC | fT] {within}* {level} fV"
        )
    for closed, last in ((True, "fC"), (False, "fV")):
        rest = f"[[{within}* & [?* {last} [fOther | fT]*]] & [fV ?*]]"
        yield _inserted(_CLOSED[closed], f"_ {rest} [{_DOT} | {_EDGE}]")


def _fitting(place: Place, rest: str, backwards: bool, tone: str) -> Iterator[str]:
    """The ways in which a string may start with the place, and go on as `rest`."""
    if place.members - {EDGE}:
        yield f"{tone} fOther* {_any(place.members - {EDGE})} {rest}"
    if EDGE in place.members:
        yield (
            f"[[fTone fOther* {_EDGE}] & {rest}]"
            if place.boundaries
            else f"fTone fOther* {_EDGE} {rest}"
        )
    for members, stress in place.stressed:
        parts = [_STRESS[stress], "[fOther - fStress]*", _any(members)]
        yield f"{tone} fOther* {' '.join(parts[::-1] if backwards else parts)} {rest}"
    for sign in sorted(place.boundaries):
        yield f"[[{tone} fOther* {_TYPED[sign]} ?*] & {rest}]"
    for other in place.negated:
        one = f"{tone} fOther* [fV | fC | {_EDGE}]" if other.has_sounds else ""
        yield f"[[{one} {rest}] - {_union(_fitting(other, '[?*]', backwards, tone))}]"


def _pattern(places: Sequence[Place], backwards: bool, adjacent: bool, rest: str = "[?*]") -> str:
    """As in matching.py, from the sound outwards."""
    places = places[::-1] if backwards else places
    for i, place in reversed(list(enumerate(places))):
        close = places[i - 1].repeated if i else adjacent
        if place.repeated:
            rest = f"[[fOther* {_any(place.members)}]* {rest}]"
        elif place.optional:
            rest = (
                f"[({_pattern(place.optional, backwards, close, '0')}) {rest}]"
                if not any(x.prosodic or x.negated for x in place.optional)
                else f"[{_pattern(place.optional, backwards, close, rest)} | {rest}]"
            )
        elif place.boundaries or place.negated:
            rest = _union(_fitting(place, rest, backwards, "" if close else "fTone"))
        else:
            rest = f"[{_union(_fitting(place, '', backwards, '' if close else 'fTone'))} {rest}]"
    return rest


class _Outcome(NamedTuple):
    """What a tag becomes, together with the sound that it has taken."""

    tag: str
    taken: str
    word: Word


class _Stage:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._outcomes, self._lasts = [_Outcome(_INSIDE, "fSound", ())], list[str]()
        self._insertions = [f'"=new{n}"' for n, rule in enumerate(rules) if not rule.changes[0][0]]
        #: Each rule's text, with its transducers.
        self.steps = [(rules[n].text(), [*self._tagging(rules[n], n)]) for n in precedence(rules)]

    def _tagging(self, rule: Rule, number: int) -> Iterator[str]:
        context, inserts = rule.context, not rule.changes[0][0]
        left = f"[{_pattern(context.left, True, False)}].r"
        right = _pattern(context.right, False, inserts)
        if inserts:
            yield self._insertion(rule, f'"=new{number}"', left, right)
            return
        new = _union(self._insertions)
        left += f" & [?* [[? - fTag] | {new}]]"
        if context.seatings:
            seats = (
                _union(_STRESS[x] for x in sorted(STRESSES.get(seating.stress, ())))
                * bool(seating.stress)
                + (
                    _CLOSED[SYLLABLES[seating.syllable]]
                    if seating.syllable
                    else f"({_union(_CLOSED.values())})"
                )
                for seating in context.seatings
            )
            left += f" & [?* {_union(seats)}]"
        if singles := [change for change in rule.changes if len(change[0]) == 1]:
            tag = f'"=rule{number}"'
            self._outcomes += (_Outcome(tag, _word(a), b) for a, b in singles)
            yield _inserted(tag, f".#. [{left}] _ {_any(a[0] for a, _ in singles)} {right} .#.")
        for i, (source, outcome) in enumerate(x for x in rule.changes if len(x[0]) > 1):
            yield from self._cluster(source, outcome, f"=rule{number}-{i}", left, right)

    def _cluster(
        self, source: Word, outcome: Word, name: str, left: str, right: str
    ) -> Iterator[str]:
        """The outcome takes the place of the last sound, so that any stress stands before it."""
        between, tag, last = "[fOther - fTag]*", f'"{name}"', f'"{name}-last"'
        starts = [f" {between} ".join(map(_sound, source[:n])) for n in range(1, len(source) + 1)]
        taken = _union(f"?* {tag} {start} {between}" for start in starts[:-1])
        yield f"[[..] -> {tag} // .#. [[{left}] - {taken}] _ {starts[-1]} {right} .#.]"
        for n in reversed(range(1, len(source))):
            mark = last if n == len(source) - 1 else _INSIDE
            yield _inserted(mark, f"{tag} {starts[n - 1]} {between} _ fSound")
        self._outcomes += (_Outcome(tag, "fSound", ()), _Outcome(last, "fSound", outcome))
        self._lasts.append(last)

    def _insertion(self, rule: Rule, tag: str, left: str, right: str) -> str:
        self._outcomes.append(_Outcome(tag, "", rule.changes[0][1]))
        taken = _union([*self._insertions, _INSIDE, *self._lasts])
        before = f"[?* [fSound | {_EDGE}]" + (" fBoundary*]" if follows_boundary(rule) else "]")
        after = f"[?* {_EDGE}] - [fOther* {taken} ?*]" + (
            " - [fBoundary ?*]" * follows_boundary(rule)
        )
        context = f".#. [{left} & {before}] _ [{right} & [{after}]] .#."
        return f"[{_inserted(tag, context)} .o. [{tag} -> 0 || fT _ {_EDGE}]]"

    def carried_out(self) -> Iterator[str]:
        main, second, _ = _STRESS.values()
        yield "[fStress -> 0 || _ (fTag) [fC | fT]]"
        yield f"[{main} -> {_TYPED['ˈ']} , {second} -> {_TYPED['ˌ']}]"
        yield f"[[fStress | {_DOT} | {' | '.join(_CLOSED.values())}] -> 0]"
        changes = [f"[{tag} {taken}]:[{_word(word)}]" for tag, taken, word in self._outcomes]
        tags = _union(dict.fromkeys(outcome.tag for outcome in self._outcomes))
        yield _union([*changes, f"[? - {tags}]"]) + "*"


def _is_prosodic(rule: Rule) -> bool:
    return bool(rule.context.seatings) or any(place.prosodic for place in rule.context.places)


def _composition(parts: Iterable[str]) -> str:
    return "\n  .o. ".join(parts)


def _daughter(rules: Sequence[Rule]) -> Iterator[tuple[str, str]]:
    """Transducers in their order, each with a comment."""
    for number, stage in enumerate(sorted({rule.stage for rule in rules})):
        compiled = _Stage([rule for rule in rules if rule.stage == stage])
        if any(map(_is_prosodic, rules)):
            yield "syllables and stress", "fLater" if number else "fProsody"
        else:
            yield (
                "stress and syllables play no part",
                f"[[{_TYPED['ˈ']} | {_TYPED['ˌ']} | {_DOT}] -> 0]",
            )
        yield from ((text, _composition(parts)) for text, parts in compiled.steps)
        yield "the changes", _composition(compiled.carried_out())


def foma_script(
    daughters: Mapping[str, tuple[Sequence[Rule], Mapping[str, str]]],
    inventory: Inventory,
    spelling: Mapping[str, str],
) -> str:
    """`daughters` have their rules and their spelling, by name. `spelling` is the ancestor's."""

    def written(sound: str, by_sound: Mapping[str, str]) -> str:
        return unicodedata.normalize("NFC", by_sound.get(sound, sound).rpartition("/")[2])

    read = {
        written(x, by_sound): _sound(x) for by_sound in ({}, spelling) for x in inventory.sounds
    }
    read = {
        form: x for text, x in read.items() for form in (text, unicodedata.normalize("NFD", text))
    }
    read = _TYPED | {"*": "0", " ": "0"} | read
    outcomes = (x for rules, _ in daughters.values() for rule in rules for _, x in rule.changes)
    inventory, prosody = inventory.with_sounds(outcomes), list(_prosody())
    letters = _union(f"{_quoted(text)}:{sound}" for text, sound in read.items())
    definitions = [*_classes(inventory), ("fRead", f"0:{_EDGE} {letters}* 0:{_EDGE}")]
    if any(_is_prosodic(rule) for rules, _ in daughters.values() for rule in rules):
        definitions += [
            ("fLater", _composition(prosody[1:])),
            ("fProsody", f"{prosody[0]} .o. fLater"),
        ]
    lines = [
        "# Sound laws, written by fevet. Each daughter is a transducer from the ancestor's word.",
        "# In foma: source THIS_FILE, then regex NAME; and then down WORD",
        *(f"define {name} {text};" for name, text in definitions),
    ]
    finished = []
    for number, (name, (rules, by_sound)) in enumerate(daughters.items()):
        lines += ["", f"# {name}", f"define fWord{number} fRead;"]
        for comment, text in _daughter(rules):
            lines += [f"# {comment}", f"define fWord{number} fWord{number}\n  .o. {text};"]
        spelled = (
            f"{_sound(x)}:[{' '.join(map(_quoted, written(x, by_sound)))}]"
            for x in inventory.sounds
        )
        out = _union([*spelled, f"[{_union([*_TYPED.values(), _EDGE])}:0]"])
        finished.append(f"define {name} fWord{number} .o. {out}*;")
    return "\n".join([*lines, "", *finished]) + "\n"


def foma_name(language: str, layer: str = "") -> str:
    """A language's ID, without what foma's names cannot have."""
    return re.sub(r"\W", "", language + (f"Layer{layer}" if layer else ""))
