"""Putting a job's family tree together from the dataset and the options."""

import logging
from dataclasses import replace

from fevet.corpus.sets import Corpus
from fevet.corpus.tree import ROOT, Tree, is_named
from fevet.errors import FevetError, listing
from fevet.io.source import Source
from fevet.io.text import read_text
from fevet.options.settings import Question, TreeFrom

log = logging.getLogger("fevet")
NO_TREE = Tree({})


def family_tree(source: Source, question: Question) -> Tree | None:
    """From a file or the dataset; then Glottolog and `descendants` place what that leaves out."""
    corpus, ancestor = source.corpus, question.ancestor
    if question.descendants and not ancestor:
        raise FevetError(
            "--descendants are the daughters of one language. Name it with --ancestor."
        )
    protos = [id_ for id_ in corpus.reconstructions if id_ != ancestor]
    if not (ancestor or protos or question.all_ancestors or question.names_a_tree):
        return None
    if ancestor and ancestor not in corpus.languages:
        corpus = replace(corpus, languages=(*corpus.languages, ancestor))
    tree = _written(source, corpus, question)
    if question.glottolog:
        from fevet.io.glottolog import classified

        if not source.glottocodes:
            raise FevetError(
                f"No language of {corpus.name} has a Glottocode. Add a column Glottocode, or "
                "give --tree."
            )
        # A stage before a proto-language often has the same code, and a longer name.
        ancestors = [*filter(None, [ancestor]), *tree.children, *sorted(protos, key=len)]
        tree = classified(tree, source.glottocodes, ancestors, question.glottolog)
    if ancestor and question.descendants:
        named = [corpus.language(name) for name in question.descendants]
        if above := [id_ for id_ in named if id_ in tree.lineage(ancestor)]:
            raise FevetError(f"{above[0]} cannot descend from {ancestor}. Leave it out.")
        tree = tree.with_descendants(ancestor, named, corpus.languages)
    elif ancestor and ancestor not in tree and not protos:
        tree = _rooted_in(ancestor, tree, corpus)
    return tree if tree.parents else None


def _written(source: Source, corpus: Corpus, question: Question) -> Tree:
    if question.tree is TreeFrom.NOWHERE:
        return NO_TREE
    if question.tree is not TreeFrom.DATASET:
        return _read(read_text(question.tree), str(question.tree), source, corpus)
    try:
        text = source.newick()
        return _read(text, "The TreeTable", source, corpus) if text else NO_TREE
    except FevetError as error:  # Nobody asked for this tree, so the run goes on without it.
        log.warning("%s", error)
        return NO_TREE


def _read(text: str, where: str, source: Source, corpus: Corpus) -> Tree:
    from fevet.io.newick import Labels, parse, to_tree

    labels, roots = Labels(corpus, source.glottocodes), parse(text, where)
    sizes = [
        sum(bool(labels.languages(x.unquoted_name or "")) for x in root.walk()) for root in roots
    ]
    best = sizes.index(max(sizes))
    if roots[1:]:
        log.warning(
            "%s holds %d trees. Only number %d is used: the first with most of the languages.",
            where,
            len(roots),
            best + 1,
        )
    tree = to_tree(roots[best], labels, where)
    if not any(id_ in tree for id_ in source.corpus.languages):
        raise FevetError(
            f"{where} names no language of {corpus.name}. Label it with their IDs, names or "
            f"Glottocodes: {listing(corpus.languages)}."
        )
    leaves = (node for node in tree.parents if is_named(node) and node not in tree.children)
    if strangers := [node for node in leaves if node not in corpus.languages]:
        log.warning(
            "%s has leaves that are no language of the data: %s.", where, listing(strangers)
        )
    return tree


def _rooted_in(ancestor: str, tree: Tree, corpus: Corpus) -> Tree:
    """The only proto-language is the node that joins all languages, if that has no name."""
    top = tree.level(corpus.languages)
    if top is None or top == ROOT or is_named(top):
        return tree
    log.info("The tree does not name %s, which is taken for its root.", ancestor)
    renamed = {top: ancestor}
    return Tree({renamed.get(a, a): renamed.get(b, b) for a, b in tree.parents.items()})
