"""The rows that predictions, and words that nobody has aligned, get in their set's alignment."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

from fevet.corpus.predictions import Prediction
from fevet.corpus.sets import CognateSet, Corpus
from fevet.io.judgements import Judgement, membership
from fevet.phonology.notation import GAP, normalise

Row = list[str]
#: A row of the table, a morpheme of it or None, and those segments.
Place = tuple[int, int | None, tuple[str, ...]]
_BRACKETS = ("(", ")")
#: Sounds whose features agree less than this would rather stand in columns of their own.
_LEVEL, _CLASH = 0.6, 0.15
_BOTH, _COLUMN, _SOUND = range(3)


class Alignments:
    """Existing rows are never changed."""

    def __init__(self, corpus: Corpus, judgements: Iterable[Judgement]) -> None:
        local = any(cognates.scope for cognates in corpus.sets[:1])
        self._members: dict[tuple[str, str], list[Judgement]] = defaultdict(list)
        keys, plain = {(s.id, s.scope) for s in corpus.sets}, cache(membership)
        for j in judgements:
            key = plain(j.set_id).set_id, j.entry.concept if local else ""
            if key in keys and j.entry.tokens:
                self._members[key].append(j)

    @cached_property
    def _scorer(self) -> Any:
        from fevet.phonology.scorer import FeatureScorer  # Reading does without features.

        return FeatureScorer()

    def completed(self, predictions: Sequence[Prediction]) -> tuple[dict[Place, str], list[Row]]:
        """Rows for all judged words that have none, and for the predictions."""
        new: dict[tuple[str, str], list[int]] = defaultdict(list)
        for i, p in enumerate(predictions):
            new[p.cognateset_id, p.query.cognates.scope].append(i)
        attested: dict[Place, str] = {}
        predicted = [list(p.segments) for p in predictions]
        for key, members in self._members.items():
            lacking = [
                (j.entry.row, j.place, word)
                for j in members
                if not j.alignment
                for word in ((j.part,) if j.part else (j.entry.tokens, *j.entry.variants))
            ]
            words = [word for _, _, word in lacking]
            words += [predictions[i].segments for i in new.get(key, ())]
            if not words:
                continue
            columns = self._columns(members)
            rows = [self._fitted(w, columns) for w in words] if columns else self._aligned(words)
            attested |= {at: " ".join(row) for at, row in zip(lacking, rows, strict=False)}
            for i, row in zip(new.get(key, ()), rows[len(lacking) :], strict=True):
                predicted[i] = row
        return attested, predicted

    def row(self, cognates: CognateSet, word: Sequence[str]) -> Row:
        """A row as long as the others of the set, or none if the set is not aligned."""
        columns = self._columns(self._members[cognates.id, cognates.scope])
        return self._fitted(word, columns) if columns else []

    @staticmethod
    def _columns(members: Sequence[Judgement]) -> list[Counter[str]]:
        """The columns of the rows that have the commonest length, the greatest among equals."""
        rows = [j.alignment.split() for j in members if j.alignment]
        lengths = Counter(map(len, rows))
        length = max(lengths, key=lambda n: (lengths[n], n), default=0)
        return [Counter(c) for c in zip(*(row for row in rows if len(row) == length), strict=True)]

    def _fitted(self, word: Sequence[str], columns: list[Counter[str]]) -> Row:
        """A sound that finds no column joins its neighbour, as in `a.i`."""
        row, free, inside = [GAP] * len(columns), [], False
        for i, column in enumerate(columns):
            if (mark := column.most_common(1)[0][0]) in _BRACKETS:
                row[i], inside = mark, mark == "("
            elif not inside:
                free.append(i)
        if not free:
            row, free = [GAP] * len(columns), list(range(len(columns)))
        cells: list[list[str]] = [[] for _ in free]
        at = 0
        for place, sound in self._path(word, [columns[i] for i in free], inserting=-100):
            at = at if place is None else place
            cells[at] += [sound] if sound else []
        for i, cell in zip(free, cells, strict=True):
            row[i] = ".".join(cell) or GAP
        return row

    def _aligned(self, words: Sequence[Sequence[str]]) -> list[Row]:
        """A progressive alignment, from the longest word on. Its cost is linear in the words."""
        distinct = sorted(dict.fromkeys(map(tuple, words)), key=len, reverse=True)
        columns: list[Counter[str]] = []
        placed: list[dict[int, str]] = []  # For each word: a column's identity, and its sound.
        for word in distinct:
            path = self._path(word, columns, inserting=0)
            columns = [Counter() if i is None else columns[i] for i, _ in path]
            placed.append({id(c): s for c, (_, s) in zip(columns, path, strict=True) if s})
            for column, (_, sound) in zip(columns, path, strict=True):
                if sound:
                    column[sound] += 1
        rows = {
            word: [own.get(id(column), GAP) for column in columns]
            for word, own in zip(distinct, placed, strict=True)
        }
        return [rows[tuple(word)] for word in words]

    def _score(self, column: Counter[str], sound: str) -> float:
        total = weight = 0.0
        for other, count in column.items():
            if other != GAP:
                likeness = self._scorer[other, sound]
                sounds = bool(normalise(other)) == bool(normalise(sound))
                total += count * (
                    likeness**4 - _LEVEL**4 if likeness > _LEVEL and sounds else -_CLASH
                )
                weight += count
        return total / weight if weight else -_CLASH

    def _path(
        self, word: Sequence[str], columns: list[Counter[str]], inserting: float
    ) -> list[tuple[int | None, str]]:
        """The best pairing of columns and sounds. Either may stand alone."""
        best = [[(inserting * i, _SOUND) for i in range(len(word) + 1)]]
        for column in columns:
            above, row = best[-1], [(0.0, _COLUMN)]
            for i, sound in enumerate(word):
                paired = above[i][0] + self._score(column, sound)
                row.append(
                    max(
                        (paired, _BOTH), (above[i + 1][0], _COLUMN), (row[i][0] + inserting, _SOUND)
                    )
                )
            best.append(row)
        path: list[tuple[int | None, str]] = []
        c, s = len(columns), len(word)
        while c or s:
            step = best[c][s][1]
            c, s = c - (step != _SOUND), s - (step != _COLUMN)
            path.append((None if step == _SOUND else c, "" if step == _COLUMN else word[s]))
        return path[::-1]
