"""Whether an answer is the reflex of the set that it was asked for, and with which sounds."""

from collections import defaultdict
from collections.abc import Sequence

from fevet.io.findings import Span
from fevet.io.lexicons import words_of
from fevet.tasks.accept.candidates import CandidateWord
from fevet.tasks.accept.remarks import withhold_remarks
from fevet.tasks.find.lexicon_index import LexiconIndex, marked_spans
from fevet.tasks.find.search import Gap, search
from fevet.tasks.setup.job import Job

#: An answer that is less likely than this to be the reflex is left unjudged. It was chosen with
#: `scripts/accept_threshold.py`: a false cognate costs more than a true one that waits for a yes.
RELATED = 0.95


def as_predicted(candidate: CandidateWord) -> Span | None:
    """The word or morpheme that the sheet has as its prediction or as an alternative."""
    spans = marked_spans(candidate.word.tokens) if candidate.word else []
    return next(
        ((a, b) for word in candidate.expected for a, b in spans if candidate.sounds[a:b] == word),
        None,
    )


def fit(job: Job, candidates: Sequence[CandidateWord]) -> None:
    """Give each answer its span and probability, by the search of `fevet.find`."""
    by_language = defaultdict(list)
    for candidate in candidates:
        if candidate.word and not candidate.span:
            by_language[candidate.language].append(candidate)
    own = words_of(job.source)
    for language, answers in by_language.items():
        for candidate in answers:
            candidate.span, candidate.probability = (0, len(candidate.sounds)), 0.0
        queries = {
            candidate: job.corpus.query(candidate.cognates, language) for candidate in answers
        }
        answers = [candidate for candidate in answers if queries[candidate].witnesses]
        if answers and language in job.known:
            job.fit_on_request()
            words = [o.word.tokens for o in answers if o.word] + [w.tokens for w in own[language]]
            gaps = [Gap(queries[candidate], {n: 1.0}) for n, candidate in enumerate(answers)]
            found = search(job.fitted, gaps, LexiconIndex(words), [True] * len(words))
            for n, (candidate, (_, hits)) in enumerate(zip(answers, found, strict=True)):
                for hit in (hit for hit in hits if hit.place.word == n):
                    candidate.span, candidate.probability = hit.place[1:], hit.probability
        for candidate in queries:
            if span := as_predicted(candidate):
                candidate.span, candidate.probability = span, 1.0
    withhold_remarks(candidates, own, RELATED)
