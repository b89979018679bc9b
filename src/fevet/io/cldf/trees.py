"""The family tree in a CLDF TreeTable."""

from urllib.parse import urlparse

import pycldf

from fevet.errors import FevetError


def own_tree(dataset: pycldf.Dataset) -> str | None:
    """The Newick text of the summary tree, or else of the first rooted one."""
    if "TreeTable" not in dataset:
        return None
    from pycldf.trees import TreeTable

    try:
        trees = [tree for tree in TreeTable(dataset) if tree.tree_is_rooted is not False]
        tree = min(trees, key=lambda tree: tree.tree_type != "summary", default=None)
        if tree and urlparse(tree.file.url).scheme not in ("", "data", "file"):
            raise ValueError(f"it is not in the dataset, but at {tree.file.url}")
        return tree.newick_string() if tree else None
    except Exception as error:  # pycldf raises whatever the damage happens to cause.
        raise FevetError(f"The TreeTable's tree cannot be read ({error}). Give --tree.") from error
