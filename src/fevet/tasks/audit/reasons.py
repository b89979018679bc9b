"""What the dataset's own counts say for and against one sound of a form."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from fevet.comparison.evidence import Correspondence, Evidence
from fevet.phonology.notation import GAP

#: A pattern is regular if so many other sets have it. So many sets are compared with it.
_RECURRING, _COMPARED = 2, 40
#: Spells a language's sound, with a star if it is reconstructed.
Speller = Callable[[str, str], str]


def _others(c: Correspondence, sound: str, own: str) -> int:
    return len(c.sets[sound]) - (own in c.sets[sound])


def _prevails(c: Correspondence, own: str) -> bool:
    """Whether no other sound goes with the witness's in more of the other sets."""
    support = _others(c, "", own)
    return support >= _RECURRING and all(_others(c, sound, own) <= support for sound in c.sets)


def precedents(column: Evidence, own: str, sound: str = "") -> list[str]:
    """Other sets in which nearly all shared witnesses have what they have here, and the target too.

    With `sound`, those in which the target has that instead.
    """
    plain = sorted((c.anywhere for c in column.witnesses), key=lambda c: c.total)
    having = [c.sets.get(sound, {}) for c in plain]
    keys = dict.fromkeys(key for sets in having for key in islice(sets, _COMPARED) if key != own)
    found = []
    for key in islice(keys, _COMPARED):
        agreeing, shared = sum(key in x for x in having), sum(key in c.shared for c in plain)
        if agreeing >= min(2, len(plain)) and 4 * agreeing >= 3 * shared:
            found.append(key)
    return found


def is_regular(column: Evidence, own: str, occurrences: int) -> bool:
    """Whether the whole pattern recurs, however rarely, and is the rule from either side.

    The language has the sound so many times.
    """
    if (recurring := len(precedents(column, own))) < _RECURRING:
        return False
    spoken = (c for c in column.witnesses if c.sound != GAP)
    if 2 * recurring >= occurrences - 1 or any(
        _prevails(c, own) or _prevails(c.anywhere, own) for c in spoken
    ):
        return True
    rivals: Counter[str] = Counter()
    for c in column.witnesses:
        rivals.update({sound: len(keys) for sound, keys in c.anywhere.sets.items() if sound})
    return all(len(precedents(column, own, x)) <= recurring for x, _ in rivals.most_common(3))


def _sets(number: int) -> str:
    return f"{number} set{'s' * (number != 1)}"


def _rivals(
    column: Evidence, own: str, expected: str
) -> Iterator[tuple[tuple[bool, float], Correspondence, str]]:
    """Each witness with which another sound goes more often, and how well that shows the break."""
    for c in (c for narrow in column.witnesses for c in (narrow, narrow.anywhere)):
        sizes = Counter({sound: len(keys) for sound, keys in c.sets.items() if sound})
        kept = _others(c, "", own) + 1
        usual = (
            expected if sizes[expected] > kept else max(sizes, key=sizes.__getitem__, default="")
        )
        if sizes[usual] > kept and (c.sound != GAP or usual == expected):
            yield (usual == expected, (sizes[usual] - kept) / (sizes.total() + kept + 3)), c, usual


def _where(c: Correspondence, spell: Speller) -> str:
    context = "" if c.context == "_" else f" / {c.context}"
    return f"{c.language} {spell(c.language, c.sound)}{context}"


def broken(column: Evidence, language: str, own: str, expected: str, spell: Speller) -> str | None:
    """The best-attested correspondence that the column goes against. Counts include its own set."""
    if not (rivals := list(_rivals(column, own, expected))):
        return None
    _, c, usual = max(rivals, key=lambda rival: rival[0])
    return (
        f"{_where(c, spell)} gives {spell(language, usual)} in {_sets(len(c.sets[usual]))}, "
        f"{spell(language, column.sound)} in {_others(c, '', own) + 1}"
    )


def unbroken(column: Evidence, language: str, own: str, regular: bool, spell: Speller) -> str:
    """What there is to say of a sound that is unexpected, but breaks no correspondence."""
    sound = spell(language, column.sound)
    if regular and (keys := precedents(column, own)):
        return f"{sound} is regular here: the pattern recurs in sets {', '.join(keys[:3])}"
    spoken = [c for c in column.witnesses if c.sound != GAP]
    if not spoken:
        return f"No witness has anything for {sound}"
    c = min(spoken, key=lambda c: len(c.supporting))
    if not (others := _others(c, "", own)):
        return f"{_where(c, spell)} gives {sound} in no other set"
    return f"No correspondence is broken: {_where(c, spell)} gives {sound} in {_sets(others + 1)}"
