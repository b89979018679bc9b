"""Ranking the forms in three steps.

Counts screen all forms. A model of whole words scores the most suspect of them. Last, a difference
is excused if other sets show it to be rare but regular.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import evidence
from fevet.comparison.regularity import is_regular
from fevet.corpus.sets import Corpus
from fevet.phonology.notation import GAP, Word
from fevet.phonology.trigrams import Trigrams
from fevet.tasks.audit.assessment import Assessment, Difference
from fevet.tasks.audit.judges import Judge
from fevet.tasks.audit.screening import language_models, screen
from fevet.util.workers import process_workers

#: The model scores about this many forms, but no smaller or larger share than these.
SCORED_FORMS = 2000
MIN_SCORED_SHARE = 0.2
MAX_SCORED_SHARE = 0.5
#: This share of the forms is searched for precedents in other sets.
SEARCHED_SHARE = 0.12
#: However small the dataset is, this many suspect forms are scored and searched.
MIN_SHORTLIST = 100
#: The model tries mending this many of a form's differences, one at a time.
MAX_MENDED = 3
#: This rough cost decides whether worker processes are worth starting.
SECONDS_PER_SEARCH = 0.001


def _worst(assessments: Sequence[Assessment], share: float) -> list[int]:
    """The numbers of the most suspect forms, this `share` of all."""
    odd = [i for i, assessment in enumerate(assessments) if assessment.differences]
    odd.sort(key=lambda i: -assessments[i].suspicion)
    return odd[: max(MIN_SHORTLIST, round(share * len(assessments)))]


def _rivals(assessment: Assessment) -> list[Word]:
    """The form, the expected word, and the form with each of its worst sounds mended."""
    word = assessment.claim.form.sounds
    return [
        word,
        assessment.expected,
        *(d.mended(word) for d in assessment.differences[:MAX_MENDED]),
    ]


def _scored(
    assessments: Sequence[Assessment], judge: Judge, corpus: Corpus
) -> Iterator[Assessment]:
    """The assessments with the model's scores.

    A difference is dropped if the model prefers the form as it is, both to the form with that sound
    mended and to the wholly expected word.
    """
    queries = [corpus.query(f.claim.cognates, f.claim.form.language) for f in assessments]
    found = judge.predictor.score(queries, list(map(_rivals, assessments)))
    for assessment, scores in zip(assessments, found, strict=True):
        actual, expected, *mended = scores.tolist()
        worst = [
            difference._replace(model_surprise=score - actual)
            for difference, score in zip(assessment.differences, mended, strict=False)
            if score > actual or expected > max(actual, *mended)
        ]
        worst.sort(key=lambda difference: -difference.model_odds)
        yield replace(
            assessment, differences=[*worst, *assessment.differences[MAX_MENDED:]], by_model=actual
        )


def _excused(
    assessments: Sequence[Assessment], comparison: Comparison, trigrams: Trigrams
) -> Iterator[list[Difference]]:
    """The differences of one language's forms, with the rare but regular ones marked."""
    claims = [assessment.claim for assessment in assessments]
    for assessment, columns in zip(assessments, evidence(comparison, claims), strict=True):
        spoken = {column.position: column for column in columns if column.sound != GAP}
        key, differences = assessment.claim.cognates.key, list[Difference]()
        for difference in assessment.differences:
            regular = difference.actual != GAP and is_regular(
                spoken[difference.position], key, trigrams.occurrences(difference.actual)
            )
            differences.append(difference._replace(regular=regular))
        yield sorted(differences, key=lambda difference: difference.regular)


def rank(
    corpus: Corpus, comparison: Comparison, languages: Sequence[str], judges: Iterable[Judge]
) -> list[Assessment]:
    """Every form of these languages that has witnesses, the most suspect first."""
    trigrams = language_models(comparison.sets)
    assessments = screen(corpus, comparison, languages, trigrams)

    share = min(MAX_SCORED_SHARE, SCORED_FORMS / max(len(assessments), 1))
    shortlist = _worst(assessments, max(share, MIN_SCORED_SHARE))
    for judge in judges:
        numbers = [i for i in shortlist if judge.takes(assessments[i].claim)]
        for i, new in zip(
            numbers, _scored([assessments[i] for i in numbers], judge, corpus), strict=True
        ):
            assessments[i] = new
    by_language = defaultdict(list)
    for i in _worst(assessments, SEARCHED_SHARE):
        by_language[assessments[i].claim.form.language].append(i)

    def excused(language: str) -> list[list[Difference]]:
        suspects = [assessments[i] for i in by_language[language]]
        return list(_excused(suspects, comparison, trigrams[language]))

    with process_workers(SECONDS_PER_SEARCH * SEARCHED_SHARE * len(assessments)) as team:
        for numbers, found in zip(
            by_language.values(), team.map(excused, by_language), strict=True
        ):
            for i, differences in zip(numbers, found, strict=True):
                assessments[i] = replace(assessments[i], differences=differences)
    return sorted(assessments, key=lambda assessment: -assessment.suspicion)
