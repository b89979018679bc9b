"""Whole numbers for set IDs that are text. LingPy and EDICTOR take no others."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fevet.io.judgements import PERHAPS_UNJUDGED, UNJUDGED, membership, morpheme_ids, word_ids
from fevet.io.text import is_number, tidy_id


def are_numbers(cells: Sequence[str]) -> bool:
    ids = (id_ for cell in set(cells) for id_ in morpheme_ids(cell))
    return all(is_number(id_[1:] if id_[0] in "-!" else id_) for id_ in ids)


def whole_numbers(ids: Sequence[str]) -> dict[str, str]:
    """A number from 1 for each ID. One that is such a number stays.

    >>> whole_numbers(["water", "7", "0"])
    {'7': '7', 'water': '8', '0': '9'}
    """
    kept = {id_: id_ for id_ in ids if id_.isascii() and is_number(id_) and id_[0] != "0"}
    others = (id_ for id_ in ids if id_ not in kept)
    first = max(map(int, kept), default=0) + 1
    return kept | {id_: str(number) for number, id_ in enumerate(others, first)}


def _ids(cell: str, partial: bool) -> list[str]:
    """One ID for each morpheme, or the first of a word's."""
    return morpheme_ids(cell) if partial else word_ids(cell)[:1]


class SetNumbers:
    """IDs that are numbers stay. The others get new ones."""

    def __init__(self, cells: Sequence[str], sets: Sequence[str], partial: bool) -> None:
        self._partial = partial
        names = [
            membership(id_).set_id for cell in dict.fromkeys(cells) for id_ in _ids(cell, partial)
        ]
        real = set(sets)
        self._of = {"0": "0"}
        last = max((int(name) for name in (*names, *sets) if is_number(name)), default=0)
        for name in dict.fromkeys([*names, *sets]):
            if name not in real and (name in UNJUDGED or name.casefold() in PERHAPS_UNJUDGED):
                self._of[name] = "0"
            elif is_number(name) and name == str(int(name)):
                self._of[name] = name
            else:
                self._of[name] = str(last := last + 1)

    def cell(self, cell: str) -> str:
        members = map(membership, _ids(cell, self._partial))
        numbers = (("-" if member.loan else "") + self._of[member.set_id] for member in members)
        return " ".join(numbers) or "0"


def with_originals(numbers: Sequence[str], originals: Sequence[str], partial: bool) -> list[str]:
    """The original IDs again. Where someone changed a row's number, the number rules."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (cell, old), count in Counter(zip(numbers, originals, strict=True)).items():
        for number, id_ in zip(morpheme_ids(cell), _ids(old, partial), strict=False):
            votes[membership(number).set_id][membership(id_).set_id] += count
    names: dict[str, str] = {}
    taken = {membership(id_).set_id for cell in set(numbers) for id_ in morpheme_ids(cell)}
    for number in sorted(votes, key=lambda number: -votes[number].total()):
        if (name := votes[number].most_common(1)[0][0]) not in taken or number == "0":
            names[number] = name
            taken.add(name)

    def restored(cell: str, old: str) -> str:
        now = [membership(id_) for id_ in morpheme_ids(cell)]
        ids = [names.get(member.set_id, member.set_id) for member in now]
        if ids == [membership(id_).set_id for id_ in _ids(old, partial)]:
            return old
        return " ".join(
            f"-{member.set_id}" if member.loan else id_ if member.set_id != "0" else "0"
            for member, id_ in zip(now, ids, strict=True)
        ) or tidy_id(cell)

    known = {pair: restored(*pair) for pair in set(zip(numbers, originals, strict=True))}
    return [known[pair] for pair in zip(numbers, originals, strict=True)]
