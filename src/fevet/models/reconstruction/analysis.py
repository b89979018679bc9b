"""The daughters' patterns, and what an ancestor's words show of them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from fevet.comparison.columns import ColumnTable
from fevet.comparison.dataset import Comparison
from fevet.comparison.mixture import Mixture
from fevet.comparison.rhymes import RhymeTable
from fevet.corpus.sets import Corpus, Form, Word
from fevet.errors import FevetError
from fevet.models.reconstruction.inputs import Branches
from fevet.models.reconstruction.spans import SpanModel

#: With a tree, two languages of one branch are at most this far apart, and others at least 1.
_WITHIN_A_BRANCH = 0.6
MAX_WITNESSES = 300


class Analysis:
    """The aligned columns from which one ancestor is reconstructed, and the models of them.

    `family` is the corpus, with its tree. The `hidden` languages are taken out of the comparison.
    """

    def __init__(
        self, comparison: Comparison, family: Corpus, ancestor: str, hidden: Collection[str] = ()
    ) -> None:
        self.family, self.ancestor, self.hidden = family, ancestor, {*hidden} - {ancestor}
        self.comparison = comparison = comparison.without(self.hidden, family)
        languages = comparison.lexicon.languages.keys() - {*hidden, ancestor}
        self.table = ColumnTable(comparison.lexicon, comparison.layout, languages)
        if len(self.table.languages) > MAX_WITNESSES or not len(self.table.cells):
            raise FevetError(
                f"{ancestor} has {len(self.table.languages)} witnesses, and can be reconstructed "
                f"from 1 to {MAX_WITNESSES}. Choose them with --without."
            )

    @cached_property
    def mixture(self) -> Mixture:
        """The correspondence patterns, as a statistical model of the columns."""
        return Mixture(self.table)

    @cached_property
    def span_model(self) -> SpanModel:
        return SpanModel(self.table, self.branches)

    @cached_property
    def has_tree(self) -> bool:
        return bool(self.family.tree and self.family.tree.descendants(self.ancestor))

    @cached_property
    def branches(self) -> Branches:
        """With a tree, its branches have an equal say. Without, likeness tells which form one."""
        table, tree = self.table, self.family.tree
        if not tree or not self.has_tree:
            return Branches(table.independence, table.apart)
        shares, branch = tree.weights(self.ancestor, table.languages), tree.branches(self.ancestor)
        # Languages outside the ancestor share the side "". One that the tree lacks has its own.
        sides = np.array([branch.get(id_, "" if id_ in tree else id_) for id_ in table.languages])
        near, far = np.minimum(table.apart, _WITHIN_A_BRANCH), np.maximum(table.apart, 1)
        votes = np.array([shares[id_] for id_ in table.languages])
        return Branches(votes, np.where(sides[:, None] == sides, near, far))

    @cached_property
    def known_words(self) -> dict[int, Word]:
        """The proto-forms that the data has, by the numbers of their sets."""
        rows = self.comparison.rows
        forms = zip(rows.set_of.tolist(), rows.forms, strict=True)
        return {number: form.stem for number, form in forms if form.language == self.ancestor}

    @cached_property
    def known_sounds(self) -> dict[int, Word]:
        """What those proto-forms have in each column of their sets."""
        return self.labels(self.known_words)

    def known_in(self, columns: np.ndarray) -> Counter[Word]:
        """How often those proto-forms have each sound in some columns."""
        known = self.known_sounds
        return Counter(known[column] for column in columns.tolist() if column in known)

    def labels(self, words: Mapping[int, Word]) -> dict[int, Word]:
        """What the ancestor has in each column, given its `words` by the numbers of their sets.

        A sound that every daughter has lost goes with the column before it.
        """
        comparison, table, labels = self.comparison, self.table, dict[int, Word]()
        sets = [comparison.sets[number] for number in words]
        forms = [
            comparison.placed(
                cognates, [*cognates.witnesses.values(), Form("", self.ancestor, word)]
            )
            for cognates, word in zip(sets, words.values(), strict=True)
        ]
        rows = iter(comparison.align(forms).columns.tolist() if forms else ())
        for (number, word), set_forms in zip(words.items(), forms, strict=True):
            *witness_rows, proto_row = (next(rows)[: len(form.sounds)] for form in set_forms)
            columns = range(*table.starts[number : number + 2])
            # The proto-form may have added columns. The witnesses' sounds show which of the new
            # alignment's columns are the old ones, and the table has its own numbers for those.
            old_to_table = {table.numbers[i] - table.layout.starts[number]: i for i in columns}
            new_to_table = {
                new: old_to_table[old]
                for form, row in zip(set_forms, witness_rows, strict=False)
                for old, new in zip(form.columns, row, strict=True)
                if old in old_to_table
            }
            labels |= dict.fromkeys(columns, ())
            places = [new_to_table.get(column) for column in proto_row]
            for column, sound in _attached(places, word, columns):
                labels[column] += (sound,)
        return labels


class RhymeAnalysis(Analysis):
    """An analysis whose columns are initials, rhymes and tones. It rests on one of `sounds`."""

    table: RhymeTable

    def __init__(self, sounds: Analysis) -> None:
        self.sounds, self.table = sounds, RhymeTable(sounds.table)
        self.family, self.ancestor, self.hidden = sounds.family, sounds.ancestor, sounds.hidden
        self.comparison, self.branches = sounds.comparison, sounds.branches

    def labels(self, words: Mapping[int, Word]) -> dict[int, Word]:
        by_column, table = self.sounds.labels(words), self.table
        return {
            unit: sum((by_column[column] for column in table.members[unit]), ())
            for number in words
            for unit in range(*table.starts[number : number + 2])
        }


def analyse(
    comparison: Comparison, family: Corpus, ancestor: str, hidden: Collection[str] = ()
) -> Analysis:
    """The analysis in the units by which the family is compared."""
    sounds = Analysis(comparison, family, ancestor, hidden)
    return RhymeAnalysis(sounds) if family.rhymes else sounds


def _attached(
    places: Sequence[int | None], word: Word, columns: range
) -> Iterator[tuple[int, str]]:
    """Each sound with its column. One that has none joins the sound before it, or else the next."""
    last = next((place for place in places if place is not None), columns.start)
    for place, sound in zip(places, word, strict=True) if columns else ():
        last = last if place is None else place
        yield last, sound
