"""The languages in the order of their tree, with their sources and their counts of words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from fevet.corpus.tree import Tree, is_named
from fevet.project.schema import LANGUAGES
from fevet.project.state import State
from fevet.report.dictionary.entries import DOUBTFUL, INHERITED, LOAN, Entry, Reflex, cell_under
from fevet.report.dictionary.references import References
from fevet.report.printing.document import Block, Grid, Heading, Item, Paragraph, Span

_OUTSIDE, _UNPLACED = "Outside the family", "Not placed in the tree"
_UNJUDGED = "not judged"
#: So many sources of a language are named. The entries have all.
MAX_SOURCES_NAMED = 6


class Languages:
    """`shown` are those that have a word in the dictionary."""

    def __init__(self, state: State, shown: Collection[str]) -> None:
        self._state, self.name, self.star = state, state.family.full_name, state.family.star
        self._root, tree = state.settings.ancestor, state.family.tree
        self._tree = tree if tree and tree.descendants(self._root) else Tree({})
        in_tree = [node for node, _ in self._outline(self._root, 0)] if self._tree.parents else []
        #: By the ancestor or the name of each subgroup: the languages directly under it.
        self.groups: dict[str, list[str]] = {x: [] for x in in_tree if x in state.ancestor_ids}
        for id_ in dict.fromkeys([*in_tree, *state.family.languages]):
            if id_ in shown:
                self.groups.setdefault(self._group_of(id_), []).append(id_)
        self.ordered = [id_ for members in self.groups.values() for id_ in members]

    def _outline(self, node: str, depth: int) -> Iterator[tuple[str, int]]:
        yield node, depth
        for child in self._tree.children.get(node, ()):
            yield from self._outline(child, depth + 1)

    def below(self, ancestor: str) -> list[str]:
        return self._tree.descendants(ancestor)

    def _group_of(self, language: str) -> str:
        """Without a tree, the table of languages may name subgroups."""
        if not self._tree.parents:
            return cell_under(self._state[LANGUAGES][language], "SubGroup")
        if language not in self._tree:
            return _UNPLACED
        above = self._tree.lineage(language)[1:]
        return next(filter(is_named, above)) if self._root in above else _OUTSIDE

    def _tree_blocks(self) -> Iterator[Block]:
        """An outline, in which the languages that follow each other under one node share a line."""

        def items(node: str, depth: int) -> Iterator[Item]:
            children = self._tree.children[node]
            leaves = [self.name(id_) for id_ in children if id_ in self.ordered]
            name = Span("bold", self.name(node)) if is_named(node) else "An unnamed group"
            yield Item([name, ": " * bool(leaves), ", ".join(leaves)], depth=min(depth, 12))
            for child in filter(self._tree.children.__contains__, children):
                yield from items(child, depth + 1)

        if self._tree.parents:
            yield Heading(2, "Subgroups")
            yield from items(self._root, 0)
            for group in filter(self.groups.__contains__, (_OUTSIDE, _UNPLACED)):
                yield Item([group, ": ", ", ".join(map(self.name, self.groups[group]))])

    def _by_language(self, entries: Sequence[Entry]) -> dict[str, list[Reflex]]:
        reflexes = defaultdict(list)
        for reflex in (reflex for entry in entries for reflex in entry.reflexes):
            reflexes[reflex.language].append(reflex)
        return {id_: reflexes[id_] for id_ in self.ordered}

    def _sources(self, entries: Sequence[Entry], references: References) -> Iterator[Block]:
        rows = []
        for id_, reflexes in self._by_language(entries).items():
            works = references.works(cell for reflex in reflexes for cell in reflex.sources)
            if len(works) > MAX_SOURCES_NAMED:
                works[MAX_SOURCES_NAMED:] = [f"and {len(works) - MAX_SOURCES_NAMED} more"]
            group = "" if self._tree.parents or len(self.groups) < 2 else self._group_of(id_)
            glottocode = self._state[LANGUAGES][id_].get("Glottocode", "")
            rows.append([self.name(id_), group, glottocode, str(len(reflexes)), "; ".join(works)])
        yield Heading(2, "Sources")
        yield Grid(
            ["Language", "Subgroup", "Glottocode", "Words", "Sources"], rows
        ).without_empty_columns()

    def _regularity(self, entries: Sequence[Entry]) -> Iterator[Block]:
        always, others = ["regular", "explained", "unexplained"], [_UNJUDGED, LOAN, DOUBTFUL]
        counts = {
            self.name(id_): Counter(map(_status, reflexes))
            for id_, reflexes in self._by_language(entries).items()
        }
        total = sum(counts.values(), Counter[str]())
        kinds = always + [kind for kind in others if total[kind]]
        rows = [
            [name, str(counted.total()), *(str(counted[kind]) for kind in kinds)]
            for name, counted in (*counts.items(), ("All", total))
        ]
        unjudged = (
            " A word is not judged if it is illegible, or if its entry has no proto-form from "
            "which it descends."
        )
        yield Heading(2, "Regularity")
        yield Paragraph(
            "A word is regular if the sound laws give it from its proto-form, and explained if "
            "its entry says why they do not. It counts once for each entry that it stands in."
            + unjudged
            * bool(total[_UNJUDGED])
        )
        header = ["Language", "Words", *(kind.capitalize() for kind in kinds)]
        yield Grid(header, rows, group_starts=frozenset({len(counts)}))

    def blocks(self, entries: Sequence[Entry], references: References) -> Iterator[Block]:
        yield Heading(1, "Languages")
        yield from self._tree_blocks()
        yield from self._sources(entries, references)
        yield from self._regularity(entries)


def _status(reflex: Reflex) -> str:
    if reflex.kind != INHERITED:
        return reflex.kind
    return reflex.verdict.status if reflex.verdict else _UNJUDGED
