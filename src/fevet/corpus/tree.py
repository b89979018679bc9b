"""A family tree, and how far up it the words of a cognate set reach."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

#: The key of a node without a name starts with this, as no language's ID does.
UNNAMED = "\0"
ROOT = UNNAMED + "root"


def is_named(node: str) -> bool:
    return not node.startswith(UNNAMED)


@dataclass(frozen=True)
class Tree:
    """Named nodes are languages, with or without words. Everything descends from ROOT."""

    parents: Mapping[str, str]

    def __contains__(self, node: object) -> bool:
        return node in self.parents

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for node, parent in self.parents.items():
            children[parent].append(node)
        return dict(children)

    def lineage(self, node: str) -> list[str]:
        """The node and all above it, upwards."""
        line = [node]
        while line[-1] in self.parents:
            line.append(self.parents[line[-1]])
        return line

    def may_descend(self, language: str, ancestor: str) -> bool:
        """Whether the tree leaves it possible that a language descends from another.

        A leaf says little, since trees often have a proto-language beside its daughters.
        """
        if language not in self or ancestor not in self or ancestor in self.lineage(language):
            return True
        return ancestor not in self.children and language not in self.lineage(ancestor)

    def descendants(self, ancestor: str) -> list[str]:
        """The named nodes below it, each after its own descendants."""
        found, waiting = [], list(self.children.get(ancestor, ()))
        while waiting:
            found.append(waiting.pop())
            waiting += self.children.get(found[-1], ())
        return [node for node in reversed(found) if is_named(node)]

    @cached_property
    def named(self) -> list[str]:
        return self.descendants(ROOT)

    def nearest_descendants(self, ancestor: str) -> list[str]:
        """The named nodes with no other name between them and the ancestor."""
        below = self.descendants(ancestor)
        return [n for n in below if next(filter(is_named, self.lineage(n)[1:])) == ancestor]

    def branches(self, ancestor: str) -> dict[str, str]:
        """For each descendant, the child of the ancestor that it is or descends from."""
        return {
            node: child
            for child in self.children.get(ancestor, ())
            for node in (*self.descendants(child), child)
            if is_named(node)
        }

    def reached(self, ancestor: str, witnesses: Iterable[Collection[str]]) -> list[bool]:
        """For each group of witnesses: has it two of the ancestor's branches, or one and an
        outsider? A language with no place in the tree is neither."""
        branches = self.branches(ancestor)
        sides = {node: branches.get(node, ROOT) for node in self.parents if node != ancestor}
        return [len({sides[id_] for id_ in group if id_ in sides}) > 1 for group in witnesses]

    def level(self, languages: Iterable[str]) -> str | None:
        """The lowest node that all placed languages are or descend from. None if there are none."""
        lines = [self.lineage(id_) for id_ in languages if id_ in self]
        common = set(lines[0]).intersection(*lines) if lines else ()
        return next((node for node in lines[0] if node in common), None) if lines else None

    def weights(self, ancestor: str, languages: Iterable[str]) -> dict[str, float]:
        """Each language's share of the say on an ancestor, if the branches share equally.

        So do the branches of each branch. The outsiders together are one more branch, and each
        language without a place is one. The shares add up to 1.
        """
        above = self.lineage(ancestor)
        paths = {}
        for language in set(languages) - {ancestor}:
            line = self.lineage(language)
            fork = next((i for i, node in enumerate(line) if node in above), None)
            route = (
                line if fork is None else above[1 : above.index(line[fork]) + 1] + line[:fork][::-1]
            )
            paths[language] = (*route, UNNAMED)  # A node's own word is one of its branches.
        forks = defaultdict(set)
        for path in paths.values():
            for depth, node in enumerate(path):
                forks[path[:depth]].add(node)
        shares = dict.fromkeys(sorted(paths), 1.0)
        for language, path in paths.items():
            for depth in range(len(path)):
                shares[language] /= len(forks[path[:depth]])
        return shares

    def with_descendants(
        self, ancestor: str, named: Collection[str], rest: Iterable[str]
    ) -> "Tree":
        """The tree in which `named` descend from the ancestor, and `rest` have at least a place
        outside it. What the tree says of either stays, unless that is contradicted."""
        parents, below = {ancestor: ROOT, **self.parents}, set(self.descendants(ancestor))
        for language in named:
            if language not in below and not set(self.lineage(language)[1:]) & set(named):
                parents[language] = ancestor
        return Tree(dict.fromkeys(rest, ROOT) | parents)
