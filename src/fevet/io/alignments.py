"""The rows that new words get in their sets' alignments. A file's own rows stay as they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from fevet.comparison.dataset import Comparison
from fevet.comparison.written import Line, aligned_rows, fitted_rows
from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Corpus
from fevet.io.judgements import Judgement, membership
from fevet.phonology.features import Sounds

#: A row of the table, a morpheme of it or None, and those segments.
Member = tuple[int, int | None, tuple[str, ...]]


class Alignments:
    def __init__(self, corpus: Corpus, judgements: Iterable[Judgement]) -> None:
        self._corpus, local = corpus, any(cognates.scope for cognates in corpus.sets[:1])
        self._members: dict[str, list[Judgement]] = defaultdict(list)
        keys, plain = {(s.id, s.scope): s.key for s in corpus.sets}, cache(membership)
        for j in judgements:
            key = keys.get((plain(j.set_id).set_id, j.entry.concept if local else ""))
            if key is not None and j.entry.tokens:
                self._members[key].append(j)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison.of(self._corpus, Sounds())

    def _existing(self, cognates: CognateSet) -> list[Line]:
        """The set's rows that have the commonest length, the greatest among equals."""
        members = self._members[cognates.key]
        rows = [Line(j.entry.language, j.alignment.split()) for j in members if j.alignment]
        lengths = Counter(len(row.cells) for row in rows)
        length = max(lengths, key=lambda n: (lengths[n], n), default=0)
        return [row for row in rows if len(row.cells) == length]

    def rows(self, words: Sequence[tuple[CognateSet, Line]]) -> list[list[str]]:
        """For each word a row as long as the others of its set, or none if that is not aligned."""
        additions = [(self._existing(cognates), word) for cognates, word in words]
        possible = [(rows, word) for rows, word in additions if rows]
        fitted: Iterator[list[str]] = (
            fitted_rows(self._comparison, possible) if possible else iter(())
        )
        return [next(fitted) if rows else [] for rows, _ in additions]

    def row(self, cognates: CognateSet, language: str, segments: Sequence[str]) -> list[str]:
        return self.rows([(cognates, Line(language, segments))])[0]

    def completed(self, predictions: Sequence[Prediction]) -> dict[Member | int, list[str]]:
        """Rows for all judged words that have none, and for the predictions by their positions."""
        lacking: dict[str, dict[Member | int, Line]] = defaultdict(dict)
        for key, members in self._members.items():
            for j in (j for j in members if not j.alignment):
                for word in (j.part,) if j.part else (j.entry.tokens, *j.entry.variants):
                    lacking[key][j.entry.row, j.place, word] = Line(j.entry.language, word)
        for i, p in enumerate(predictions):
            lacking[p.query.cognates.key][i] = Line(p.language, p.segments)
        sets = [(s, lacking[s.key]) for s in self._corpus.sets if s.key in lacking]
        fresh = [(s, words) for s, words in sets if not self._existing(s)]
        names = [name for _, words in sets for name in words]
        rows = self.rows([(s, word) for s, words in sets for word in words.values()])
        found = dict(zip(names, rows, strict=True))
        if fresh:
            aligned = aligned_rows(self._comparison, [(s, [*words.values()]) for s, words in fresh])
            for (_, words), rows in zip(fresh, aligned, strict=True):
                found.update(zip(words, rows, strict=True))
        return found
