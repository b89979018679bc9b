"""Whether an answer is the reflex of the set that it was asked for, and with which sounds."""

from collections import defaultdict
from collections.abc import Sequence

from fevet.io.findings import Span
from fevet.io.lexicons import words_of
from fevet.phonology.notation import Word
from fevet.tasks.accept.candidates import CandidateWord
from fevet.tasks.accept.remarks import withhold_remarks
from fevet.tasks.find.lexicon_index import LexiconIndex, marked_spans
from fevet.tasks.find.search import Gap, search
from fevet.tasks.setup.job import Job

#: An answer that is this likely to be the reflex joins its set as a doubtful member. Any other
#: is left unjudged. `scripts/accept_threshold.py` measures the choice.
RELATED = 0.95


def span_among(candidate: CandidateWord, words: Sequence[Word]) -> Span | None:
    """The sounds of the answer, or of a morpheme that it marks, if they are one of these words."""
    spans = marked_spans(candidate.word.tokens) if candidate.word else []
    matching = (span for word in words for span in spans if candidate.sounds[slice(*span)] == word)
    return next(matching, None)


def is_as_predicted(candidate: CandidateWord) -> bool:
    """Whether the answer is the predicted word itself. An alternative to it does not count."""
    return span_among(candidate, candidate.expected[:1]) is not None


def fit(job: Job, candidates: Sequence[CandidateWord]) -> None:
    """Give each answer its span and probability, by the search of `fevet.find`."""
    by_language = defaultdict(list)
    for candidate in candidates:
        if candidate.word and not candidate.ticked:
            by_language[candidate.language].append(candidate)
    known_words = words_of(job.source)
    for language, answers in by_language.items():
        for answer in answers:
            answer.span, answer.probability = (0, len(answer.sounds)), 0.0
        if language in job.known:
            _search(job, language, answers, [word.tokens for word in known_words[language]])
        for answer in answers:
            if span := span_among(answer, answer.expected):
                answer.span, answer.probability = span, 1.0
    withhold_remarks(candidates, known_words, RELATED)


def _search(
    job: Job, language: str, answers: Sequence[CandidateWord], known_words: Sequence[Sequence[str]]
) -> None:
    """Seek each set's reflex among the answers and the language's known words."""
    queries = {answer: job.corpus.query(answer.cognates, language) for answer in answers}
    answers = [answer for answer in answers if queries[answer].witnesses]
    if not answers:
        return
    job.fit_on_request()
    words = [*(answer.word.tokens for answer in answers if answer.word), *known_words]
    gaps = [Gap(queries[answer], {number: 1.0}) for number, answer in enumerate(answers)]
    found = search(job.fitted, gaps, LexiconIndex(words), [True] * len(words))
    for number, (answer, (_, hits)) in enumerate(zip(answers, found, strict=True)):
        for hit in hits:
            if hit.place.word == number:
                answer.span, answer.probability = hit.place[1:], hit.probability
