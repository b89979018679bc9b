"""Choosing the sets whose proto-forms would teach fevet most, for `--suggest`."""

from collections import Counter
from dataclasses import dataclass

from fevet.corpus.gaps import find_gaps
from fevet.corpus.sets import CognateSet, Corpus
from fevet.errors import FevetError, counted, listing
from fevet.report.result import Result
from fevet.report.tables import Table
from fevet.tasks.setup.job import Job

#: Each further example of a sound teaches this share of what the one before it taught.
REPETITION_VALUE = 0.4


def _daughter_sounds(cognates: CognateSet, ancestor: str) -> list[tuple[str, str]]:
    """Each daughter of a set with each of its distinct sounds."""
    daughters = (form for language, form in cognates.witnesses.items() if language != ancestor)
    return list(dict.fromkeys((form.language, s) for form in daughters for s in form.sounds))


def most_instructive(
    corpus: Corpus, ancestor: str, candidates: list[CognateSet], count: int
) -> list[tuple[CognateSet, list[str]]]:
    """The candidates whose proto-forms would teach most, each with the sounds that it adds.

    A set is worth the frequency of its daughters' sounds, less so where a reconstructed set, or
    one chosen before it, already shows where a sound comes from.
    """
    frequency, shown = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for cognates in corpus.sets:
        counter = shown if ancestor in cognates.witnesses else frequency
        counter.update(_daughter_sounds(cognates, ancestor))
    left = dict(enumerate(_daughter_sounds(cognates, ancestor) for cognates in candidates))
    chosen: list[tuple[CognateSet, list[str]]] = []
    while left and len(chosen) < count:
        worth = {key: times * REPETITION_VALUE ** shown[key] for key, times in frequency.items()}
        best = max(left, key=lambda number: sum(map(worth.__getitem__, left[number])))
        new = Counter(sound for language, sound in left[best] if not shown[language, sound])
        chosen.append((candidates[best], [sound for sound, _ in new.most_common()]))
        shown.update(left.pop(best))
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
        return f"{counted(len(self), 'set')} to reconstruct next"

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
