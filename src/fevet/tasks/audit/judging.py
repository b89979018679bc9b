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
from fevet.tasks.audit.finding import Difference, Finding
from fevet.tasks.audit.judges import Judge
from fevet.tasks.audit.screening import language_models, screen

#: The shares of the forms that a model scores, and that are searched for precedents.
_SCORED, _SEARCHED = 0.3, 0.1
#: In a small dataset, so many forms get both all the same.
_FEWEST = 100
#: So many of a form's differences are mended, each in turn.
_MENDED = 2


def _worst(findings: Sequence[Finding], share: float) -> list[int]:
    odd = [i for i, finding in enumerate(findings) if finding.differences]
    odd.sort(key=lambda i: -findings[i].suspicion)
    return odd[: max(_FEWEST, round(share * len(findings)))]


def _rivals(finding: Finding) -> list[Word]:
    """The form, the expected word, and the form with each of its worst sounds mended."""
    word = finding.claim.form.sounds
    return [word, finding.expected, *(d.mended(word) for d in finding.differences[:_MENDED])]


def _scored(findings: Sequence[Finding], judge: Judge, corpus: Corpus) -> Iterator[Finding]:
    """A difference goes if the model would rather not mend it, alone or with the others."""
    queries = [corpus.query(f.claim.cognates, f.claim.form.language) for f in findings]
    found = judge.predictor.score(queries, list(map(_rivals, findings)))
    for finding, scores in zip(findings, found, strict=True):
        own, expected, *mended = scores.tolist()
        worst = [
            d._replace(model_surprise=score - own)
            for d, score in zip(finding.differences, mended, strict=False)
            if score > own or expected > max(own, *mended)
        ]
        worst.sort(key=lambda d: -d.model_odds)
        yield replace(finding, differences=[*worst, *finding.differences[_MENDED:]], by_model=own)


def _excused(
    findings: Sequence[Finding], comparison: Comparison, trigrams: Trigrams
) -> Iterator[Finding]:
    """One language's findings, with its rare but regular correspondences marked."""
    claims = [finding.claim for finding in findings]
    for finding, columns in zip(findings, evidence(comparison, claims), strict=True):
        spoken = {column.position: column for column in columns if column.sound != GAP}
        key, differences = finding.claim.cognates.key, list[Difference]()
        for d in finding.differences:
            regular = d.actual != GAP and is_regular(
                spoken[d.position], key, trigrams.occurrences(d.actual)
            )
            differences.append(d._replace(regular=regular))
        yield replace(finding, differences=sorted(differences, key=lambda d: d.regular))


def rank(
    corpus: Corpus, comparison: Comparison, languages: Sequence[str], judges: Iterable[Judge]
) -> list[Finding]:
    """Every form of these languages that has witnesses, the most suspect first."""
    trigrams = language_models(comparison.sets)
    findings = screen(corpus, comparison, languages, trigrams)

    def update(numbers: Sequence[int], new: Iterable[Finding]) -> None:
        for number, finding in zip(numbers, new, strict=True):
            findings[number] = finding

    shortlist = _worst(findings, _SCORED)
    for judge in judges:
        own = [i for i in shortlist if judge.takes(findings[i].claim)]
        update(own, _scored([findings[i] for i in own], judge, corpus))
    by_language = defaultdict(list)
    for i in _worst(findings, _SEARCHED):
        by_language[findings[i].claim.form.language].append(i)
    for language, own in by_language.items():
        update(own, _excused([findings[i] for i in own], comparison, trigrams[language]))
    return sorted(findings, key=lambda finding: -finding.suspicion)
