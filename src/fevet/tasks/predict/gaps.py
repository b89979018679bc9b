"""A dataset's gaps, and their words: one for each set, or by morpheme one for each concept."""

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
    """Those of some `targets`. An ancestor is reconstructed morpheme by morpheme."""

    def __init__(self, job: Job, targets: Sequence[str], options: GapOptions) -> None:
        self._job, self._least, corpus = job, options.min_probability, job.corpus
        if not 0 <= self._least <= 1:
            raise FevetError(f"--min-probability must lie between 0 and 1, not {self._least}.")
        self.queries = job.queries(targets, options.gaps, options.min_witnesses, options.without)
        self._words: list[WordGap] = []
        spoken = [x for x in targets if x not in job.ancestors and not corpus.is_reconstructed(x)]
        if spoken and by_morpheme(corpus):
            self._whole = WholeWords(corpus)
            hidden = job.hidden(options.without)
            self._words += self._whole.gaps(spoken, options.min_witnesses, hidden)
            self.queries = [
                q
                for q in self.queries
                if q.language not in spoken
                or not is_open(corpus, q)
                or self._whole.is_synonym(q.cognates)
            ]

    def __bool__(self) -> bool:
        return bool(self.queries or self._words)

    def answers(self) -> list[Prediction]:
        """By the job's model."""
        job = self._job
        if job.question.all_ancestors and job.corpus.tree:
            return bottom_up(job, job.corpus.tree, self.queries, self._least)
        words = self._whole.predict(self._words, job.answer) if self._words else []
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
        predictions = [p for p in made if p.probability >= self._least]
        if left_out := len(made) - len(predictions):
            log.info(
                "Left out %d predictions whose probability is below %g.", left_out, self._least
            )
        job.log_expectation(predictions)
        return predictions
