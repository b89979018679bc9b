"""The predictors that score an audit's forms. None has learned the sets that it judges."""

import logging
from collections.abc import Collection, Iterable, Iterator

from fevet.comparison.dataset import Comparison
from fevet.comparison.evidence import Claim
from fevet.corpus.sets import CognateSet, Corpus
from fevet.corpus.splits import folds
from fevet.errors import FevetError
from fevet.models.correspondence_model import CorrespondenceModel
from fevet.models.predictor import Predictor
from fevet.models.predictors.decoder import uncalibrated
from fevet.models.seen import fair_start
from fevet.models.training import learn, say_why_untrained
from fevet.options.settings import Question
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


class Judge:
    """A predictor, with the sets that it may judge and the languages that it knows."""

    def __init__(
        self, predictor: Predictor, sets: Iterable[CognateSet], languages: Collection[str]
    ) -> None:
        self.predictor, self._languages = predictor, set(languages)
        self._keys = {cognates.key for cognates in sets}

    def takes(self, claim: Claim) -> bool:
        """Whether it may score this form."""
        return claim.cognates.key in self._keys and claim.form.language in self._languages


def by_decoder(corpus: Corpus, comparison: Comparison) -> Judge:
    counts = CorrespondenceModel(comparison.lexicon, corpus, comparison)
    return Judge(uncalibrated(counts), corpus.informative, corpus.compared)


def require_decoder(job: Job) -> None:
    if not (job.model.decoder if job.model else job.training.only_on_request().recipe().decoder):
        raise FevetError("An audit needs the count decoder. Use another --preset than paper.")


def _of_the_model(job: Job) -> Iterator[Judge]:
    """The judges of a stored model: its decoder for sets that it has learned, else all of it."""
    model, sets = job.fitted, job.corpus.informative
    trained, languages = {s.words for s in model.training.sets}, model.training.compared
    seen = [cognates for cognates in sets if cognates.words in trained]
    fresh = [cognates for cognates in sets if cognates.words not in trained]
    if seen and model.network:
        log.info("The Transformer knows %d of the sets, so the decoder judges those.", len(seen))
    decoder = uncalibrated(model.correspondences)
    yield Judge(decoder, seen, languages)
    yield Judge(model.predictor if model.network else decoder, fresh, languages)


def judges(job: Job, count: int) -> Iterator[Judge]:
    """The judges that the options ask for.

    A Transformer cannot forget a set. So the sets are split into `count` parts, and a network that
    is trained on the others judges each part.
    """
    corpus, training = job.corpus, job.training.only_on_request()
    everyone = Question(ancestor=job.question.ancestor, dataset=job.question.dataset)
    if job.model:
        yield from _of_the_model(job)
    elif training.recipe().network:
        training = fair_start(training, corpus)
        for number, split in enumerate(folds(corpus, count, training.seed, job.question.wanted), 1):
            if size := len(split.training.informative):
                log.info("Part %d of %d: training on %d sets.", number, count, size)
                model = learn(split.training, everyone, training, job.runtime)
                yield Judge(model.predictor, split.held_out, model.training.compared)
    else:
        say_why_untrained(training)
        yield by_decoder(corpus, job.comparison)
