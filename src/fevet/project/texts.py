"""The files of a project that the linguist writes as text: the tree and the affixes."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from fevet.corpus.affixes import Affix
from fevet.corpus.sets import Corpus
from fevet.corpus.tree import ROOT, Tree, is_named
from fevet.errors import FevetError
from fevet.io.affixes import read_affixes
from fevet.options.reading import Reading
from fevet.project.schema import AFFIXES
from fevet.project.state import State


def newick_label(name: str) -> str:
    return name if re.fullmatch(r"[\w-]*", name) else "'" + name.replace("'", "''") + "'"


def as_newick(tree: Tree) -> str:
    """The tree as text.

    >>> as_newick(Tree({"Proto": ROOT, "North": "Proto", "South Island": "Proto"}))
    "(North,'South Island')Proto;\\n"
    """

    def written(node: str) -> str:
        children = ",".join(map(written, tree.children.get(node, ())))
        label = newick_label(node if is_named(node) else "")
        return f"({children}){label}" if children else label

    tops = tree.children[ROOT]
    return written(tops[0] if len(tops) == 1 else ROOT) + ";\n"


def declared_affixes(state: State, corpus: Corpus) -> frozenset[Affix] | None:
    """The affixes of the project's table. Without one, fevet seeks them."""
    if not state.text(AFFIXES).strip():
        return None
    with TemporaryDirectory() as scratch:  # The table of an edit is not yet on disk.
        path = Path(scratch, AFFIXES)
        path.write_text(state.text(AFFIXES), "utf-8")
        try:
            return read_affixes(path, corpus, Reading())
        except FevetError as error:
            raise FevetError(str(error).replace(str(path), AFFIXES)) from None
