"""Family trees in Newick or NEXUS, and which language each of their labels means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

import newick

from fevet.corpus.sets import Corpus
from fevet.corpus.tree import ROOT, UNNAMED, Tree
from fevet.errors import FevetError

_EXAMPLE = "((Maori,Hawaiian)ProtoEastern,Samoan)ProtoNuclear;"
#: Newick allows these only inside straight quotes.
_UNQUOTED = re.compile(r"[^(),:;]*([\w.-][^\S\r\n]+\*?[\w-]|['\"“”‘’])[^(),:;]*")


def folded(name: str) -> str:
    """A name without what trees and tables spell differently: case, accents, spaces and dashes."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


class Labels:
    """A label may be a language's ID, its name or its Glottocode."""

    def __init__(self, corpus: Corpus, glottocodes: Mapping[str, str]) -> None:
        self._ids = corpus.languages
        self._meanings: list[dict[str, list[str]]] = []
        for names in ({id_: id_ for id_ in self._ids}, corpus.language_names, glottocodes):
            self._meanings.append(defaultdict(list))
            for id_, name in names.items():
                if id_ in self._ids:
                    self._meanings[-1][folded(name)].append(id_)

    def languages(self, label: str) -> list[str]:
        """Glottolog's labels, `Tongan [tong1325][ton]-l-`, go by their code, or else their name."""
        if label in self._ids:
            return [label]
        keys = [label, *re.findall(r"\[([a-z0-9]{4}\d{4})\]", label), label.partition("[")[0]]
        found = (own.get(folded(key)) for key in keys if folded(key) for own in self._meanings)
        return next(filter(None, found), [])


def _rooted(trees: list[newick.Node], unrooted: bool) -> list[newick.Node]:
    if unrooted and not trees:
        raise ValueError("it is marked as unrooted, and an ancestor needs a root")
    if not trees:
        raise ValueError("it holds no Newick tree")
    return trees


def _of_nexus(text: str) -> list[newick.Node]:
    """A leaf may go by its number or its token. An inner node's number is its support."""
    from commonnexus import Nexus

    nexus = Nexus(text)
    block, taxa = nexus.TREES, nexus.TAXA.TAXLABELS if nexus.TAXA else None
    names = {str(number): name for number, name in taxa.labels.items()} if taxa else {}
    names |= block.TRANSLATE.mapping if block and block.TRANSLATE else {}
    trees = block.commands.get("TREE", []) if block else []
    rooted = [tree.newick for tree in trees if tree.rooted is not False]
    for node in (node for tree in rooted for node in tree.walk()):
        if (name := names.get(node.unquoted_name or "")) and not (
            node.descendants and node.name.isdigit()
        ):
            node.name = "'" + name.replace("'", "''") + "'"
    return _rooted(rooted, bool(trees or re.search(r"(?i)\butree\b", text)))


def parse(text: str, where: str) -> list[newick.Node]:
    """The trees in a text."""
    try:
        if text.lstrip().upper().startswith("#NEXUS"):
            return _of_nexus(text)
        text = re.sub(r"(?m)^\s*#.*", "", text)
        bare = re.sub(r"\[[^\]]*\]", "", re.sub(r"(?<!\w)'([^']|'')*'", "x", text))
        # The library would drop such a name without a word.
        if early := re.search(r"([^\s,();=]+\)*)\s*\(", bare):
            raise ValueError(f"a comma is missing after {early[1]}, or it belongs after its group")
        if outside := re.search(r"(?:^|;)([^(;]*),", bare):
            raise ValueError(f"{outside[1].strip()} stands outside the outermost brackets")
        if name := _UNQUOTED.search(bare):
            quoted = name[0].strip().strip('"“”‘’').replace("'", "''")
            raise ValueError(f"{name[0].strip()} needs straight quotes, as in '{quoted}'")
        if re.match(r"(?i)\s*\[&u\]", text):
            return _rooted([], unrooted=True)
        return _rooted([tree for tree in newick.loads(text.strip()) if tree.descendants], False)
    except RecursionError:
        raise FevetError(f"{where} is nested too deeply. Use the family's part of it.") from None
    except Exception as error:  # Neither library has an error class.
        raise FevetError(f"{where} is no Newick tree ({error}). Write it as {_EXAMPLE}") from error


def to_tree(root: newick.Node, labels: Labels, where: str) -> Tree:
    """A label that is no language stays as it is. An inner node's number is its support."""
    parents: dict[str, str] = {}
    waiting = [(root, ROOT)]
    while waiting:
        node, parent = waiting.pop()
        label = (node.unquoted_name or "").strip()
        ids = labels.languages(label)
        if not ids and label and not (node.descendants and re.fullmatch(r"[\d./eE-]+", label)):
            ids = [re.sub(r"[\s_]+", "_", label.partition("[")[0]).strip("_*") or label]
        if len(ids) > 1 and node.descendants:
            ids = []  # A Glottocode that several languages share does not say which is the node.
        for id_ in (id_ for id_ in ids if id_ in parents):
            raise FevetError(f"{where} has {id_} twice. Give each language one place.")
        key = ids[0] if len(ids) == 1 else f"{UNNAMED}{len(parents)}"
        parents |= dict.fromkeys(ids, key) | {key: parent}
        waiting += [(child, key) for child in reversed(node.descendants)]
    return Tree(parents)
