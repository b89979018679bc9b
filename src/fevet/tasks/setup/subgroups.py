"""Which sets bear on an ancestor, and telling the user what the tree does and does not settle."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from fevet.corpus.sets import Corpus, Query
from fevet.corpus.tree import Tree, is_named
from fevet.errors import FevetError, listing
from fevet.options.settings import Question, TreeFrom

log = logging.getLogger("fevet")
_REMEDY = (
    "List the daughters of --ancestor with --descendants, give a Newick file with --tree, or "
    "place the languages by their Glottocodes with --glottolog."
)


class Subgroups:
    """What the tree says about the ancestors that a user asks for."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self._corpus, self._question, self._tree = corpus, question, corpus.tree or Tree({})
        self._noted: set[str] = set()
        ancestor = question.ancestor
        if ancestor and question.names_a_tree and not self.daughters(ancestor):
            raise FevetError(
                f"In the tree, no language with cognates descends from {ancestor}. Put its name "
                f"after the bracket around its daughters, as in (A,B){ancestor}, or list them "
                "with --descendants."
            )

    def daughters(self, ancestor: str) -> list[str]:
        """Its descendants that have cognates. Without any, the tree says nothing about it."""
        attested = set(self._corpus.compared)
        return [id_ for id_ in self._tree.descendants(ancestor) if id_ in attested]

    def nodes(self) -> list[str]:
        """Every named ancestor, each after its descendants."""
        nodes = [node for node in self._tree.named if self.daughters(node)]
        if not nodes:
            raise FevetError(
                "--all-ancestors needs a tree with named inner nodes, such as "
                "((A,B)ProtoAB,C)ProtoABC; in a file for --tree."
            )
        protos = filter(self._corpus.is_reconstructed, self._corpus.languages)
        if bare := [id_ for id_ in protos if id_ not in nodes]:
            log.warning(
                "The tree has no daughters for these, so they are left out: %s.", listing(bare)
            )
        return nodes

    def note(self, ancestors: Collection[str], hidden: Collection[str] = ()) -> None:
        """Warn, once, of ancestors that the tree leaves open, and of languages without a place."""
        corpus = self._corpus
        new = [id_ for id_ in ancestors if id_ not in self._noted]
        self._noted.update(new)
        open_ = [id_ for id_ in new if not self.daughters(id_)]
        visible = [id_ for id_ in corpus.compared if id_ not in hidden]
        protos = {*ancestors, *filter(corpus.is_reconstructed, visible)}
        wanted = self._question.tree is not TreeFrom.NOWHERE
        if open_ and wanted and (len(protos) > 1 or corpus.tree):
            log.warning(
                "%s, so every language counts as a daughter of %s, and sets from outside the "
                "subgroup count too. %s",
                "The tree names no daughters"
                if corpus.tree
                else f"The data has {len(protos)} proto-languages and no tree",
                listing(open_),
                _REMEDY,
            )
        unplaced = [id_ for id_ in visible if id_ not in self._tree and id_ not in ancestors]
        if new and corpus.tree and unplaced:
            log.warning(
                "%d languages have no place in the tree%s: %s.%s",
                len(unplaced),
                "" if open_ == new else ", and count neither as daughters nor as outsiders",
                listing(sorted(unplaced, key=corpus.is_reconstructed), 60),
                f" {_REMEDY}" if not open_ else "",
            )

    def within_reach(
        self, queries: Sequence[Query], ancestors: Collection[str], hidden: Collection[str] = ()
    ) -> list[Query]:
        """The queries, without those whose witnesses are too narrow a group for their ancestor."""
        asked = defaultdict(list)
        for query in queries:
            asked[query.language].append(query)
        protos = [id_ for id_ in asked if id_ in ancestors or self._corpus.is_reconstructed(id_)]
        self.note(protos, hidden)
        beyond: set[int] = set()
        for ancestor in filter(self.daughters, asked):
            for_ancestor = asked[ancestor]
            reached = self._tree.reached(ancestor, (query.witnesses for query in for_ancestor))
            if short := [
                query for query, yes in zip(for_ancestor, reached, strict=True) if not yes
            ]:
                beyond.update(map(id, short))
                self._report(ancestor, short, len(for_ancestor))
        return [query for query in queries if id(query) not in beyond]

    def _report(self, ancestor: str, short: Sequence[Query], total: int) -> None:
        daughters = set(self.daughters(ancestor))
        levels: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for query in short:
            levels[daughters.isdisjoint(query.witnesses)][self._level(query, ancestor)] += 1
        log.info(
            "%s is out of reach in %d of %d sets, which are left out.", ancestor, len(short), total
        )
        for outside, lack in (
            (True, "no word of its subgroup"),
            (False, "one branch and no outsider"),
        ):
            if by_level := levels[outside]:
                counts = ", ".join(f"{level} ({count})" for level, count in by_level.most_common())
                log.info(
                    "  %d with %s. The level that they reach: %s.", by_level.total(), lack, counts
                )
        if unsure := sum(any(id_ not in self._tree for id_ in q.witnesses) for q in short):
            log.info("  %d of them have a language without a place, which might reach it.", unsure)

    def _level(self, query: Query, ancestor: str) -> str:
        """In words, the node of the tree that the query's witnesses do reach."""
        level = self._tree.level(query.witnesses)
        if level is None:
            return "no known one"
        if is_named(level):
            ancestral = level in self._tree.children or self._corpus.is_reconstructed(level)
            return level if ancestral else "a single language"
        named = next(filter(is_named, self._tree.lineage(level)), None)
        return f"an unnamed group in {named}" if named else f"an unnamed group outside {ancestor}"
