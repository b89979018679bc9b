"""The one comparison of a dataset. Evidence, patterns, laws and alignments are views of it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from fevet.comparison.affixes import morphologies, recurring_affixes, roots_only, set_aside
from fevet.comparison.cover_symbols import with_cover_symbols
from fevet.comparison.descent import from_ancestor
from fevet.comparison.lexicon import GAP, Lexicon
from fevet.comparison.multiple import align_sets, learn_alignment, realigned
from fevet.comparison.rows import Columns, Layout, Rows
from fevet.comparison.scoring import Scoring
from fevet.comparison.unmatched import likeness, support
from fevet.corpus.affixes import Affix
from fevet.corpus.sets import CognateSet, Corpus, Form
from fevet.phonology.features import Sounds

_UNKNOWN = Corpus("", (), ())


def _without(sets: Sequence[CognateSet], languages: Collection[str]) -> Sequence[CognateSet]:
    """What is left to compare without some languages. If nothing is, they stay."""
    if not languages:
        return sets
    rest = replace(_UNKNOWN, sets=tuple(sets)).without(languages)
    return rest.informative or [cognates for cognates in rest.sets if cognates.forms] or sets


class Comparison:
    """A multiple alignment of each set's witnesses. Its rows are the lexicon's words, in order."""

    def __init__(self, lexicon: Lexicon, family: Corpus = _UNKNOWN) -> None:
        """`family` knows the ancestors, and the affixes that the user has declared."""
        self.lexicon, self.sets = lexicon, lexicon.sets
        self.rows = Rows(lexicon, [list(cognates.witnesses.values()) for cognates in self.sets])
        self._first_rows = self.rows.firsts.tolist()
        self.layout, self.scoring = learn_alignment(lexicon, self.rows)
        #: The rows in which each affix is set aside.
        self.affixes: dict[Affix, list[int]] = {}
        if any(form.morpheme is None for form in self.rows.forms):
            self._set_affixes_aside(family)
        # An ancestor that is being reconstructed must owe nothing to another one's forms.
        wanted = [family.ancestor] if family.ancestor else family.reconstructions
        sizes = dict(zip(lexicon.languages, lexicon.counts.sum(1), strict=True))
        if ancestors := [id_ for id_ in sizes if id_ in wanted]:
            self.layout = from_ancestor(lexicon, self.layout, max(ancestors, key=sizes.__getitem__))

    def _rows_with(self, forms: Sequence[Form]) -> Rows:
        """The rows once more, with other marks on their forms."""
        spans = pairwise([*self._first_rows, len(forms)])
        return Rows(self.lexicon, [forms[start:end] for start, end in spans])

    def _set_affixes_aside(self, family: Corpus) -> None:
        forms, shares = self.rows.forms, support(self.layout, self.scoring, family.ancestors)
        by_language = morphologies(forms, shares, self.lexicon.kinds.__getitem__, family)
        like, known = shares, set(family.affixes or ())
        if any(form.boundaries for form in forms):
            # Only roots teach these scores, or a common affix would vouch for its own mismatches.
            roots = self._rows_with(list(map(roots_only, forms, shares)))
            like = likeness(self.layout, Scoring(self.lexicon, Layout(roots, self.layout.columns)))
            known |= recurring_affixes(forms, shares, like)
        forms, self.affixes = set_aside(forms, shares, like, by_language, known)
        if self.affixes:
            self.rows = self._rows_with(forms)
            self.layout, self.scoring = realigned(self.lexicon, self.rows, self.layout)

    @classmethod
    def of(cls, corpus: Corpus, features: Sounds, without: Collection[str] = ()) -> "Comparison":
        features = with_cover_symbols(corpus, features)
        return cls(Lexicon(_without(corpus.informative or corpus.sets, without), features), corpus)

    def without(self, languages: Collection[str], family: Corpus) -> "Comparison":
        """Made anew, since their words have shaped the columns and the affixes of the others."""
        if self.lexicon.languages.keys().isdisjoint(languages):
            return self
        return Comparison(self.lexicon.of(_without(self.sets, languages)), family)

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """The position of each set, by its key."""
        return {cognates.key: number for number, cognates in enumerate(self.sets)}

    @cached_property
    def _rows_of(self) -> Mapping[str, np.ndarray]:
        languages = self.lexicon.languages.items()
        return {id_: np.flatnonzero(self.rows.language == number) for id_, number in languages}

    def shared(self, first: str, second: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows of two languages in the sets that have both."""
        a, b = (self._rows_of.get(id_, np.zeros(0, int)) for id_ in (first, second))
        sets = self.rows.set_of
        _, i, j = np.intersect1d(sets[a], sets[b], assume_unique=True, return_indices=True)
        return a[i], b[j]

    def pairwise(self, first: np.ndarray, second: np.ndarray, bracketed: bool = False) -> Columns:
        """The columns in which row `first[k]` or row `second[k]` of one set has a sound.

        Those with a sound in brackets are left out, unless `bracketed` asks for them.
        """
        layout, sounds = self.layout, self.layout.cells.sound
        pair, a, b = layout.side_by_side(first, second)
        kept = (sounds[a] != GAP) | (sounds[b] != GAP)
        if not bracketed:
            kept &= ~(layout.aside[a] | layout.aside[b])
        return Columns(pair[kept], layout.in_context.take(a[kept]), layout.in_context.take(b[kept]))

    def placed(self, cognates: CognateSet, forms: Iterable[Form]) -> list[Form]:
        """Some forms of a set, each with its columns and brackets if the comparison has it."""
        number = self.numbers.get(cognates.key)
        if number is None or self.sets[number].words.isdisjoint(cognates.words):
            return list(forms)
        own = enumerate(self.sets[number].witnesses.values(), self._first_rows[number])
        rows = {(form.language, form.sounds): row for row, form in own}
        by_linguist: dict[int, int] = {}
        for row in rows.values():
            by_linguist.update(zip(self.rows.forms[row].columns, self._columns[row], strict=False))

        def placed(form: Form) -> Form:
            if (row := rows.get((form.language, form.sounds))) is not None:
                own, columns = self.rows.forms[row], self._columns[row]
                return replace(
                    form,
                    boundaries=own.boundaries,
                    bracketed=own.bracketed,
                    marked_affixes=own.marked_affixes,
                    columns=columns,
                )
            known = all(column in by_linguist for column in form.columns)
            return replace(form, columns=tuple(by_linguist[c] for c in form.columns if known))

        return list(map(placed, forms))

    @cached_property
    def _columns(self) -> list[tuple[int, ...]]:
        rows = zip(self.layout.columns.tolist(), self.rows.words.lengths.tolist(), strict=True)
        return [tuple(columns[:length]) for columns, length in rows]

    def align(self, sets: Sequence[Sequence[Form]]) -> Layout:
        """Align any words by this dataset's correspondences. Those that have columns keep them."""
        return align_sets(Rows(self.lexicon, sets), self.scoring)
