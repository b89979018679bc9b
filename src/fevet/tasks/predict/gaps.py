"""A dataset's gaps and their predictions.

A gap is a set that lacks a language. Where cognates are judged by morpheme, it is a concept for
which the language has no word.
"""

import logging
from collections.abc import Sequence

from fevet.corpus.gaps import is_open
from fevet.corpus.predictions import Prediction
from fevet.errors import FevetError
from fevet.options.commands import GapOptions
from fevet.tasks.predict.whole_words import WholeWords, WordGap, by_morpheme
from fevet.tasks.setup.ancestors import bottom_up
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")


class Gaps:
    """The gaps of some `targets`. An ancestor is always reconstructed set by set."""

    def __init__(self, job: Job, targets: Sequence[str], options: GapOptions) -> None:
        self._job, self._min_probability, corpus = job, options.min_probability, job.corpus
        if not 0 <= self._min_probability <= 1:
            raise FevetError(
                f"--min-probability must lie between 0 and 1, not {self._min_probability}."
            )
        self.queries = job.queries(targets, options.gaps, options.min_witnesses, options.without)
        self._word_gaps: list[WordGap] = []
        spoken = [
            target
            for target in targets
            if target not in job.ancestors and not corpus.is_reconstructed(target)
        ]
        if spoken and by_morpheme(corpus):
            self._whole_words = WholeWords(corpus)
            hidden = job.hidden(options.without)
            self._word_gaps += self._whole_words.gaps(spoken, options.min_witnesses, hidden)
            self.queries = [
                query
                for query in self.queries
                if query.language not in spoken
                or not is_open(corpus, query)
                or self._whole_words.is_synonym(query.cognates)
            ]

    def __bool__(self) -> bool:
        return bool(self.queries or self._word_gaps)

    def answers(self) -> list[Prediction]:
        """A prediction for every gap, by the job's model."""
        job = self._job
        if job.question.all_ancestors and job.corpus.tree:
            return bottom_up(job, job.corpus.tree, self.queries, self._min_probability)
        words = self._whole_words.predict(self._word_gaps, job.answer) if self._word_gaps else []
        return words + job.answer(self.queries)

    def predict(self) -> list[Prediction]:
        """Train, if there is no model yet and anything to predict, and keep the probable words."""
        job = self._job
        if not self:
            log.warning(
                "There is nothing to predict. --gaps all or --min-witnesses 1 may find gaps%s.",
                ", and so may --with-reconstructions" if job.corpus.circular("") else "",
            )
            return []
        if job.model is None:
            job.fit()
        made = self.answers()
        predictions = [p for p in made if p.probability >= self._min_probability]
        if left_out := len(made) - len(predictions):
            log.info(
                "Left out %d predictions whose probability is below %g.",
                left_out,
                self._min_probability,
            )
        job.log_expectation(predictions)
        return predictions
