"""Glottolog's classification, which a clone keeps as folders named by Glottocode."""

import os
import sys
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path

from fevet.corpus.tree import ROOT, UNNAMED, Tree
from fevet.errors import FevetError


def lineages(clone: Path, codes: Collection[str]) -> dict[str, tuple[str, ...]]:
    """For each code that Glottolog has: itself and the groups above it, upwards."""
    top = clone / "languoids" / "tree"
    if not top.is_dir():
        raise FevetError(
            f"{clone} has no languoids/tree. Give --glottolog a clone of "
            "github.com/glottolog/glottolog."
        )
    if sys.platform == "win32" and not str(top := top.resolve()).startswith("\\\\"):
        top = Path(f"\\\\?\\{top}")  # Glottolog's paths exceed 260 characters.
    return {
        name: (name, *Path(folder).relative_to(top).parts[::-1])
        for folder, names, _ in os.walk(top)
        for name in names
        if name in codes
    }


def classified(
    tree: Tree, codes: Mapping[str, str], ancestors: Collection[str], clone: Path
) -> Tree:
    """The tree, with Glottolog's place for each language that has none in it.

    An ancestor stands for the group whose code it has. Of several, the one in the tree does, or
    else the first.
    """
    lines = lineages(clone, set(codes.values()))
    groups: dict[str, str] = {}
    for id_ in sorted(filter(codes.__contains__, ancestors), key=lambda id_: id_ not in tree):
        groups.setdefault(codes[id_], id_)
    parents = dict(tree.parents)
    for id_, code in codes.items():
        if code not in lines or (id_ in ancestors and groups[code] != id_):
            continue
        nodes = [id_, *(groups.get(group, UNNAMED + group) for group in lines[code]), ROOT]
        for node, parent in pairwise(dict.fromkeys(nodes)):
            if parents.get(node, ROOT) != ROOT or node in Tree(parents).lineage(parent):
                break
            parents[node] = parent
    return Tree({parent: ROOT for parent in parents.values() if parent != ROOT} | parents)
