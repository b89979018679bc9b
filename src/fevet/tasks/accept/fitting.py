"""Whether an answer is the reflex of the set that it was asked for, and with which sounds."""

from collections import defaultdict
from collections.abc import Sequence

from fevet.io.findings import Span
from fevet.io.lexicons import words_of
from fevet.tasks.accept.offers import Offer
from fevet.tasks.accept.remarks import withhold_remarks
from fevet.tasks.find.search import Gap, search
from fevet.tasks.find.stock import Stock, marked_spans
from fevet.tasks.setup.job import Job

#: An answer that is less likely than this to be the reflex is left unjudged. It was chosen with
#: `scripts/accept_threshold.py`: a false cognate costs more than a true one that waits for a yes.
RELATED = 0.9


def as_predicted(offer: Offer) -> Span | None:
    """The word or morpheme that the sheet has as its prediction or as an alternative."""
    spans = marked_spans(offer.word.tokens) if offer.word else []
    return next(
        ((a, b) for word in offer.expected for a, b in spans if offer.sounds[a:b] == word), None
    )


def fit(job: Job, offers: Sequence[Offer]) -> None:
    """Give each answer its span and probability, by the search of `fevet.find`."""
    by_language = defaultdict(list)
    for offer in offers:
        if offer.word and not offer.span:
            by_language[offer.language].append(offer)
    own = words_of(job.source)
    for language, answers in by_language.items():
        for offer in answers:
            offer.span, offer.probability = (0, len(offer.sounds)), 0.0
        queries = {offer: job.corpus.query(offer.cognates, language) for offer in answers}
        answers = [offer for offer in answers if queries[offer].witnesses]
        if answers and language in job.known:
            job.fit_on_request()
            words = [o.word.tokens for o in answers if o.word] + [w.tokens for w in own[language]]
            gaps = [Gap(queries[offer], {n: 1.0}) for n, offer in enumerate(answers)]
            found = search(job.applied, gaps, Stock(words), [True] * len(words))
            for n, (offer, (_, hits)) in enumerate(zip(answers, found, strict=True)):
                for hit in (hit for hit in hits if hit.place.word == n):
                    offer.span, offer.probability = hit.place[1:], hit.probability
        for offer in queries:
            if span := as_predicted(offer):
                offer.span, offer.probability = span, 1.0
    withhold_remarks(offers, own, RELATED)
