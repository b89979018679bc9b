"""Which proto-forms to ask the linguist for."""

import heapq
from collections import Counter
from dataclasses import dataclass

from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import CognateSet, Corpus
from fevet.errors import FevetError, listing
from fevet.report.result import Result
from fevet.report.tables import Table
from fevet.tasks.setup.job import Job

#: Each further example of a sound teaches this much of what the one before taught.
_REPETITION = 0.4
#: A daughter and one of its sounds.
Lesson = tuple[str, str]


def _lessons(cognates: CognateSet, ancestor: str) -> list[Lesson]:
    daughters = (form for id_, form in cognates.witnesses.items() if id_ != ancestor)
    return list(dict.fromkeys((form.language, s) for form in daughters for s in form.sounds))


def most_instructive(
    corpus: Corpus, ancestor: str, candidates: list[CognateSet], count: int
) -> list[tuple[CognateSet, list[str]]]:
    """The candidates whose proto-forms would teach most, each with the sounds that it adds.

    A set is worth the frequency of its daughters' sounds, less so where a reconstructed set, or
    one chosen before it, already shows where a sound comes from.
    """
    frequency: Counter[Lesson] = Counter()
    shown: Counter[Lesson] = Counter()
    for cognates in corpus.sets:
        (shown if ancestor in cognates.witnesses else frequency).update(
            _lessons(cognates, ancestor)
        )
    lessons = [_lessons(cognates, ancestor) for cognates in candidates]

    def entry(i: int) -> tuple[float, int]:
        return -sum(frequency[x] * _REPETITION ** shown[x] for x in lessons[i]), i

    # A set's worth only falls, so only the best one needs a second look.
    heap = sorted(map(entry, range(len(candidates))))
    chosen: list[tuple[CognateSet, list[str]]] = []
    while heap and len(chosen) < count:
        _, i = fresh = entry(heapq.heappop(heap)[1])
        if heap and fresh > heap[0]:
            heapq.heappush(heap, fresh)
            continue
        new = Counter(sound for id_, sound in lessons[i] if not shown[id_, sound])
        chosen.append((candidates[i], [sound for sound, _ in new.most_common()]))
        shown.update(lessons[i])
    return chosen


@dataclass(frozen=True)
class Suggestion:
    """A set whose proto-form would teach fevet much."""

    cognateset_id: str
    gloss: str
    witnesses: int
    #: The daughters' sounds whose origin no reconstructed or earlier suggested set shows.
    new_sounds: tuple[str, ...]


class Suggestions(Result, list[Suggestion]):
    """A list of the sets to reconstruct next, the most instructive first."""

    @property
    def summary(self) -> str:
        return f"{len(self)} sets to reconstruct next"

    def _tables(self) -> list[Table]:
        rows = [
            (rank, s.cognateset_id, s.gloss, s.witnesses, listing(s.new_sounds, 8))
            for rank, s in enumerate(self, 1)
        ]
        header = ("Rank", "Set", "Concept", "Witnesses", "New sounds")
        return [Table("advice", "The sets to reconstruct next", header, rows)]


def suggestions(job: Job, count: int, min_witnesses: int) -> Suggestions:
    corpus, ancestor = job.corpus, job.question.ancestor
    if not ancestor or count < 1:
        raise FevetError("Give --suggest a number above 0, and name the language with --ancestor.")
    gaps = find_gaps(corpus, [ancestor], [ancestor], min_witnesses=min_witnesses)
    gaps = job.subgroups.within_reach(gaps, [ancestor])
    open_ = {query.cognates.key for query in gaps}
    if daughters := job.subgroups.daughters(ancestor):  # Only their sounds descend from it.
        corpus = corpus.without(set(corpus.languages) - {ancestor, *daughters})
    chosen = most_instructive(corpus, ancestor, [s for s in corpus.sets if s.key in open_], count)
    return Suggestions(
        Suggestion(s.id, corpus.gloss(s.concept), len(s.witnesses), tuple(new)) for s, new in chosen
    )
