"""Ranking the forms: counts screen all, a model scores the worst, and precedents excuse some."""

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

#: A model scores half of the forms. Of more than a few thousand, it scores a smaller share.
_SCORED, _ENOUGH, _LEAST_SCORED = 0.5, 2000, 0.2
#: This share of the forms is searched for precedents.
_SEARCHED = 0.12
#: In a small dataset, so many forms get both all the same.
_FEWEST = 100
#: So many of a form's differences are mended, each in turn.
_MENDED = 3
_SECONDS_A_SEARCH = 0.001


def _worst(assessments: Sequence[Assessment], share: float) -> list[int]:
    odd = [i for i, assessment in enumerate(assessments) if assessment.differences]
    odd.sort(key=lambda i: -assessments[i].suspicion)
    return odd[: max(_FEWEST, round(share * len(assessments)))]


def _rivals(assessment: Assessment) -> list[Word]:
    """The form, the expected word, and the form with each of its worst sounds mended."""
    word = assessment.claim.form.sounds
    return [word, assessment.expected, *(d.mended(word) for d in assessment.differences[:_MENDED])]


def _scored(
    assessments: Sequence[Assessment], judge: Judge, corpus: Corpus
) -> Iterator[Assessment]:
    """A difference goes if the model would rather not mend it, alone or with the others."""
    queries = [corpus.query(f.claim.cognates, f.claim.form.language) for f in assessments]
    found = judge.predictor.score(queries, list(map(_rivals, assessments)))
    for assessment, scores in zip(assessments, found, strict=True):
        own, expected, *mended = scores.tolist()
        worst = [
            d._replace(model_surprise=score - own)
            for d, score in zip(assessment.differences, mended, strict=False)
            if score > own or expected > max(own, *mended)
        ]
        worst.sort(key=lambda d: -d.model_odds)
        yield replace(
            assessment, differences=[*worst, *assessment.differences[_MENDED:]], by_model=own
        )


def _excused(
    assessments: Sequence[Assessment], comparison: Comparison, trigrams: Trigrams
) -> Iterator[list[Difference]]:
    """The differences of one language's forms, with the rare but regular ones marked."""
    claims = [assessment.claim for assessment in assessments]
    for assessment, columns in zip(assessments, evidence(comparison, claims), strict=True):
        spoken = {column.position: column for column in columns if column.sound != GAP}
        key, differences = assessment.claim.cognates.key, list[Difference]()
        for d in assessment.differences:
            regular = d.actual != GAP and is_regular(
                spoken[d.position], key, trigrams.occurrences(d.actual)
            )
            differences.append(d._replace(regular=regular))
        yield sorted(differences, key=lambda d: d.regular)


def rank(
    corpus: Corpus, comparison: Comparison, languages: Sequence[str], judges: Iterable[Judge]
) -> list[Assessment]:
    """Every form of these languages that has witnesses, the most suspect first."""
    trigrams = language_models(comparison.sets)
    assessments = screen(corpus, comparison, languages, trigrams)

    share = min(_SCORED, _ENOUGH / max(len(assessments), 1))
    shortlist = _worst(assessments, max(share, _LEAST_SCORED))
    for judge in judges:
        own = [i for i in shortlist if judge.takes(assessments[i].claim)]
        for i, new in zip(own, _scored([assessments[i] for i in own], judge, corpus), strict=True):
            assessments[i] = new
    by_language = defaultdict(list)
    for i in _worst(assessments, _SEARCHED):
        by_language[assessments[i].claim.form.language].append(i)

    def excused(language: str) -> list[list[Difference]]:
        own = [assessments[i] for i in by_language[language]]
        return list(_excused(own, comparison, trigrams[language]))

    with process_workers(_SECONDS_A_SEARCH * _SEARCHED * len(assessments)) as team:
        for own, found in zip(by_language.values(), team.map(excused, by_language), strict=True):
            for i, differences in zip(own, found, strict=True):
                assessments[i] = replace(assessments[i], differences=differences)
    return sorted(assessments, key=lambda assessment: -assessment.suspicion)
