"""The tables on what daughters share, on layers, and on what a linguist's rules might become."""

from collections.abc import Mapping, Sequence

from fevet.errors import listing
from fevet.laws.advice import Effect, Swap
from fevet.laws.daughters import Law
from fevet.laws.subgroups import Subgroup
from fevet.report.laws.wording import Wording
from fevet.report.tables import Table

_CITED, _LISTED = 2, 12


def shared(words: Wording, laws: Sequence[Sequence[Law]]) -> Table:
    rows = [
        (
            number,
            own[0].rule.text(words.star),
            "; ".join(f"{words.name(x.language)} {x.count} of {x.total}" for x in own),
            words.examples(own[0].examples, 1),
        )
        for number, own in enumerate(laws, 1)
    ]
    return Table(
        "shared", "Laws that several daughters share", ("No", "Law", "Holds", "Example"), rows
    )


def subgroups(words: Wording, groups: Sequence[Subgroup]) -> Table:
    rows = [
        (
            ", ".join(map(words.name, group.languages)),
            "; ".join(own.rule.text(words.star) for own in group.innovations),
            "; ".join(listing(map(words.name, branch), 4) for branch in group.conflicts),
        )
        for group in groups
    ]
    title = "Groups with shared innovations, the rarer changes first. A common one may be parallel"
    width = 3 if words.family.corpus.tree else 2
    header = ("Languages", "Innovations", "Cuts across the tree's")
    return Table("subgroups", title, header[:width], [row[:width] for row in rows])


def left_over(words: Wording, laws: Mapping[str, Sequence[Law]]) -> Table:
    """`laws` go by the name of a daughter or of its layer."""
    rows = [
        (
            name,
            law.rule.text(""),
            f"{law.count} of {law.total}",
            "; ".join(words.stray(case.derivation) for case in law.examples[:_CITED]),
        )
        for name, own in laws.items()
        for law in own
    ]
    title = "What your rules leave over. These laws would explain it, as one more stage"
    return Table("left-over", title, ("Language", "Law", "Holds", "Examples"), rows)


def _effect(words: Wording, effect: Effect) -> list[str]:
    return [
        f"{len(own)}: {listing(map(words.derived, own), _LISTED)}" if own else "0" for own in effect
    ]


def swaps(words: Wording, found: Mapping[str, Sequence[Swap]]) -> Table:
    rows = [
        (
            name,
            f"{x.stages[0]} (line {x.lines[0]}) and {x.stages[1]} (line {x.lines[1]})",
            *_effect(words, x.effect),
        )
        for name, own in found.items()
        for x in own
    ]
    header = ("Language", "Stages", "Mends", "Breaks")
    return Table("swaps", "Swapping two stages would mend words", header, rows)


def edits(words: Wording, since: str, effects: Mapping[str, Effect]) -> Table:
    rows = [(words.name(id_), *_effect(words, own)) for id_, own in effects.items() if any(own)]
    return Table(
        "edits", f"Words that changed from {since}", ("Language", "Mended", "Broken"), rows
    )
