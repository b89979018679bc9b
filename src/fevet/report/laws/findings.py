"""The tables on what daughters share, on layers, and on what a linguist's rules might become."""

from collections.abc import Mapping, Sequence

from fevet.errors import listing
from fevet.laws.advice import Effect, Swap
from fevet.laws.daughters import Law
from fevet.laws.subgroups import Subgroup
from fevet.report.laws.wording import Wording
from fevet.report.tables import Table

#: How many words are cited for a law, and listed as mended or broken.
MAX_EXAMPLES = 2
MAX_CHANGED_WORDS = 12


def shared(words: Wording, laws: Sequence[Sequence[Law]]) -> Table:
    rows = [
        (
            number,
            same_law[0].rule.text(words.star),
            "; ".join(f"{words.name(law.language)} {law.count} of {law.total}" for law in same_law),
            words.examples(same_law[0].examples, 1),
        )
        for number, same_law in enumerate(laws, 1)
    ]
    return Table(
        "shared", "Laws that several daughters share", ("No", "Law", "Holds", "Example"), rows
    )


def subgroups(words: Wording, groups: Sequence[Subgroup]) -> Table:
    rows = [
        (
            ", ".join(map(words.name, group.languages)),
            "; ".join(innovation.rule.text(words.star) for innovation in group.innovations),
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
            "; ".join(words.stray(case.derivation) for case in law.examples[:MAX_EXAMPLES]),
        )
        for name, further_laws in laws.items()
        for law in further_laws
    ]
    title = "What your rules leave over. These laws would explain it, as one more stage"
    return Table("left-over", title, ("Language", "Law", "Holds", "Examples"), rows)


def _effect(words: Wording, effect: Effect) -> list[str]:
    return [
        f"{len(derivations)}: {listing(map(words.derived, derivations), MAX_CHANGED_WORDS)}"
        if derivations
        else "0"
        for derivations in effect
    ]


def swaps(words: Wording, found: Mapping[str, Sequence[Swap]]) -> Table:
    rows = [
        (
            name,
            f"{swap.stages[0]} (line {swap.lines[0]}) and {swap.stages[1]} (line {swap.lines[1]})",
            *_effect(words, swap.effect),
        )
        for name, helpful in found.items()
        for swap in helpful
    ]
    header = ("Language", "Stages", "Mends", "Breaks")
    return Table("swaps", "Swapping two stages would mend words", header, rows)


def edits(words: Wording, since: str, effects: Mapping[str, Effect]) -> Table:
    rows = [
        (words.name(id_), *_effect(words, effect)) for id_, effect in effects.items() if any(effect)
    ]
    return Table(
        "edits", f"Words that changed from {since}", ("Language", "Mended", "Broken"), rows
    )
