"""Making a draft from fevet's proposals, the linguist's proto-forms and a table of decisions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np

from fevet.comparison.patterns import pattern_of
from fevet.comparison.regularity import prevails, recurs
from fevet.corpus.decisions import DecisionRow
from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.models.reconstruction.analysis import Analysis, RhymeAnalysis
from fevet.models.reconstruction.contexts import FINAL, INITIAL, Contexts, ContextTest
from fevet.models.reconstruction.draft import Draft, ProtoPattern
from fevet.models.reconstruction.matching import Matching, RowFitter
from fevet.models.reconstruction.proposals import Chances, first, with_conventions, with_known
from fevet.models.reconstruction.proposing import proposed_patterns
from fevet.models.reconstruction.rhymes import proposed_rhymes
from fevet.models.reconstruction.weighing import shipped_weighing
from fevet.phonology.features import Sounds
from fevet.phonology.notation import to_word

#: A pattern is a variant of a larger one with its proposal if it shares this part of its
#: reflexes. If a context sets the two apart, the smaller share will do.
MIN_VARIANT_LIKENESS, MIN_CONDITIONED_LIKENESS = 0.45, 0.3
#: A rare variant's head is at least so many times as large.
MIN_HEAD_RATIO = 1.5


def make_draft(
    analysis: Analysis,
    features: Sounds,
    rows: Sequence[DecisionRow] = (),
    weights: Mapping[str, np.ndarray] | None = None,
    exceptions: Collection[str] = (),
) -> Draft:
    """Give each pattern a sound. The `rows` take their columns out of fevet's own patterns.

    The proto-forms of the sets whose keys are in `exceptions` show nothing of other sets.
    """
    weights = weights or shipped_weighing()
    if isinstance(analysis, RhymeAnalysis):
        of_sounds = make_draft(analysis.sounds, features, (), weights, exceptions)
        by_column = [pattern.chances for pattern in of_sounds.of_columns()]
        clusters, chances = proposed_rhymes(analysis.table, analysis.mixture, by_column)
    else:
        clusters, chances = proposed_patterns(analysis, features, weights)
    proposals = [first(chances[cluster]) for cluster in clusters.tolist()]
    matching = _matching(analysis, features, rows, proposals)
    patterns = _PatternMaker(analysis, features, clusters, chances, matching, exceptions).patterns
    draft = Draft(analysis, features, patterns, weights, matching.rivals)
    by_row = {pattern.row: pattern for pattern in patterns}
    for row, head in matching.heads.items():
        if row in by_row:
            # The head's own columns may be gone, but what follows it keeps its decision.
            by_row[row].head = by_row.get(head)
            by_row[row].decision = None if head in by_row else head.segments
    _find_variants(draft)
    return draft


def _matching(
    analysis: Analysis, features: Sounds, rows: Sequence[DecisionRow], proposals: Sequence[Word]
) -> Matching:
    """A context may name fevet's proposals, or the sounds that rows without a context gave."""
    fitter = RowFitter(analysis.table)
    plain = Matching([row for row in rows if not row.context], fitter)
    if not any(row.context for row in rows):
        return plain
    decisions = map(plain.decision, range(len(proposals)))
    decided = [
        proposal if decision is None else to_word(decision)
        for proposal, decision in zip(proposals, decisions, strict=True)
    ]
    mask = cache(ContextTest(analysis.table.starts, [proposals, decided], features).mask)

    def in_context(row: DecisionRow) -> np.ndarray:
        try:
            return mask(row.context)
        except FevetError as error:
            raise FevetError(f"{row.where}, Context: {error}") from None

    return Matching(rows, fitter, in_context)


class _PatternMaker:
    """Turns fevet's clusters of columns, and the rows that apply to them, into patterns."""

    def __init__(
        self,
        analysis: Analysis,
        features: Sounds,
        clusters: np.ndarray,
        chances: Sequence[Chances],
        matching: Matching,
        exceptions: Collection[str],
    ) -> None:
        self._analysis, self._clusters, self._matching = analysis, clusters, matching
        self._lessons = self._labels_that_teach(exceptions)
        shown = [Counter[Word]() for _ in chances]
        for column, label in self._lessons.items():
            shown[clusters[column]][label] += 1
        self._priors = with_conventions(chances, shown)
        self._next_number = len(chances) + 1
        self._numbered: set[int] = set()
        groups = self._groups()
        if self._lessons:
            sounds = [first(self._priors[cluster]) for cluster in clusters.tolist()]
            contexts = Contexts(analysis.table, sounds, features)
            groups = [part for group in groups for part in self._split_at_edges(group, contexts)]
        groups.sort(key=lambda group: (-len(group[0]), self._cluster(group[0])))
        self.patterns = sorted((self._pattern(*group) for group in groups), key=lambda x: x.number)

    def _labels_that_teach(self, known_exceptions: Collection[str]) -> dict[int, Word]:
        """A proto-form that goes against a decision is an exception, and shows nothing of
        other sets."""
        labels, set_of = self._analysis.known_sounds, self._analysis.table.set_of
        exceptions = {
            set_of[column]
            for column, label in labels.items()
            if (decision := self._matching.decision(column)) is not None
            if to_word(decision) != label
        }
        exceptions.update(map(self._analysis.comparison.numbers.get, known_exceptions))
        return {c: label for c, label in labels.items() if set_of[c] not in exceptions}

    def _groups(self) -> list[tuple[np.ndarray, str]]:
        """The columns of each pattern, with its context.

        A decided row that fevet wrote is one pattern. A typed row may cover several.
        """
        groups: dict[tuple[DecisionRow | None, int], list[int]] = defaultdict(list)
        for column, cluster in enumerate(self._clusters.tolist()):
            row = None if self._matching.decision(column) is None else self._matching.rows[column]
            groups[row, -1 if row and row.written else cluster].append(column)
        return [(np.array(group), row.context if row else "") for (row, _), group in groups.items()]

    def _cluster(self, columns: np.ndarray) -> int:
        return int(np.bincount(self._clusters[columns]).argmax())

    def _taught(self, columns: np.ndarray) -> Counter[Word]:
        return Counter(self._lessons[c] for c in columns.tolist() if c in self._lessons)

    def _split_at_edges(
        self, group: tuple[np.ndarray, str], contexts: Contexts
    ) -> list[tuple[np.ndarray, str]]:
        """The linguist's forms may have another sound, or one more, at the edge of a word."""
        (columns, context), parts = group, []
        if self._matching.decision(int(columns[0])) is not None:
            return [group]
        prior = self._priors[self._cluster(columns)]
        for edge in (FINAL, INITIAL):
            inside = contexts.masks[edge][columns]
            here = self._taught(columns[inside])
            if not here or inside.all():
                continue
            usual = first(with_known(prior, self._taught(columns[~inside])))
            word, count = here.most_common(1)[0]
            if word != usual and recurs(count) and prevails(count, here.total()):
                parts.append((columns[inside], edge))
                columns = columns[~inside]
        return [(columns, context), *parts]

    def _number(self, cluster: int) -> int:
        """The first pattern that asks gets its cluster's number. The others come after all."""
        if cluster not in self._numbered:
            self._numbered.add(cluster)
            return cluster + 1
        self._next_number += 1
        return self._next_number - 1

    def _pattern(self, columns: np.ndarray, context: str) -> ProtoPattern:
        analysis, cluster = self._analysis, self._cluster(columns)
        rows = Counter(map(self._matching.rows.get, columns.tolist()))
        row = rows.most_common(1)[0][0]
        return ProtoPattern(
            self._number(cluster),
            columns,
            pattern_of(analysis.table, analysis.comparison.sets, columns),
            with_known(self._priors[cluster], self._taught(columns)),
            analysis.known_in(columns),
            context,
            row.segments if row else None,
            row,
        )


def _find_variants(draft: Draft) -> None:
    """A rare pattern, or one in a context of its own, may be a variant of a larger one.

    Only the table says what follows a decision, so a decided pattern gains no undecided variant.
    """
    heads: dict[Word, list[tuple[ProtoPattern, np.ndarray]]] = defaultdict(list)
    followed = {pattern.head for pattern in draft.patterns}
    for pattern in sorted(draft.patterns, key=lambda x: (-len(x.columns), x.number)):
        shares, size = draft.contexts.shares(pattern.columns), len(pattern.columns)
        if pattern.head:
            theirs = draft.contexts.shares(pattern.head.columns)
            apart = draft.contexts.apart(shares, size, theirs)
            pattern.condition = apart.text if apart else ""
            continue
        for head, theirs in heads[pattern.proposal] if pattern not in followed else ():
            if head.decision is not None and pattern.decision is None:
                continue
            likeness = pattern.pattern.likeness(head.pattern)
            alike = likeness >= MIN_CONDITIONED_LIKENESS
            apart = draft.contexts.apart(shares, size, theirs) if alike else None
            rare = likeness >= MIN_VARIANT_LIKENESS and MIN_HEAD_RATIO * size <= len(head.columns)
            if apart or rare:
                pattern.head, pattern.condition = head, apart.text if apart else ""
                break
        if pattern.proposal and not pattern.head and not pattern.context:
            heads[pattern.proposal].append((pattern, shares))
