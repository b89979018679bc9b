"""What a dataset says about its concepts: their order, other glosses, and semantic fields."""

import re
from collections.abc import Sequence
from pathlib import Path

from fevet.errors import FevetError
from fevet.io.flat import read_table
from fevet.io.source import Source
from fevet.io.text import header_key, tidy, tidy_id
from fevet.io.wide.layout import GLOSSING

_GLOSS = re.compile(f"(.*_)?(GLOSS|MEANING|TRANSLATION|{GLOSSING.pattern})(_.*)?|(CONCEPT|NAME)_..")
_NO_GLOSS = re.compile(".*(CONCEPTICON|MORPHEME|_ID$).*")
_FIELD = re.compile("(SEMANTIC_?)?(FIELD|DOMAIN|CATEGORY)|CHAPTER|TOPIC")
#: A column's cells by concept.
ByConcept = dict[str, str]


class Concepts:
    def __init__(self, source: Source) -> None:
        self._corpus, self._columns = source.corpus, dict[str, ByConcept]()
        listed = [*source.corpus.glosses, *(entry.concept for entry in source.entries)]
        #: Each concept's place in the dataset.
        self.order = {concept: i for i, concept in enumerate(dict.fromkeys(listed))}
        if table := source.concept_table:
            ids = list(source.corpus.glosses)
            for i in range(len(table.header)):
                self._add(table.name(i), ids, table.values(i))
        concepts = [entry.concept for entry in source.entries]
        for i in source.other_columns:
            key, cells = source.sheet.keys[i], source.sheet.values(i)
            if _GLOSS.fullmatch(key) or _FIELD.fullmatch(key) or key == "CONCEPTICON_ID":
                self._add(source.sheet.name(i), concepts, [cells[e.row] for e in source.entries])

    def _add(self, name: str, concepts: Sequence[str], cells: Sequence[str]) -> None:
        """A column that differs within concepts is about the words."""
        pairs = dict.fromkeys(
            pair for pair in zip(concepts, map(tidy, cells), strict=False) if pair[1]
        )
        if pairs and len(pairs) <= 1.2 * len(own := dict(reversed(pairs))):
            self._columns.setdefault(name, own)

    def _named(self, pattern: re.Pattern[str]) -> dict[str, ByConcept]:
        return {
            name: own for name, own in self._columns.items() if pattern.fullmatch(header_key(name))
        }

    def other_glosses(self) -> dict[str, ByConcept]:
        """By the column's name."""
        gloss = self._corpus.gloss
        return {
            name: own
            for name, own in self._named(_GLOSS).items()
            if not _NO_GLOSS.fullmatch(header_key(name))
            and sum(cell.casefold() != gloss(c).casefold() for c, cell in own.items())
            > len(own) / 2
        }

    def fields(self, concepticon: Path | None) -> ByConcept:
        """From the dataset's own column, or else through its IDs from a clone of Concepticon."""
        own = next(iter(self._named(_FIELD).values()), {})
        if own or not concepticon:
            return own
        path = concepticon / "concepticondata" / "concepticon.tsv"
        rows = read_table(path, ("ID", "SEMANTICFIELD")) if path.is_file() else None
        if not rows:
            raise FevetError(
                f"{concepticon} has no concepticondata/concepticon.tsv. Give --concepticon a clone "
                "of github.com/concepticon/concepticon-data."
            )
        known = {row["ID"]: row["SEMANTICFIELD"] for _, row in rows}
        ids = next(iter(self._named(re.compile("CONCEPTICON_ID")).values()), {})
        return {c: field for c, id_ in ids.items() if (field := known.get(tidy_id(id_)))}
