"""Weighing each form against a slip in one sound, and against a word that is no cognate."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Corpus, Form, Query, Word
from fevet.corpus.splits import folds
from fevet.errors import FevetError
from fevet.io.brackets import bracketed, written_with_brackets
from fevet.models.predictor import Predictor, Proposal
from fevet.models.seen import fair_start
from fevet.models.training import learn
from fevet.options.settings import Question, Training
from fevet.phonology.distance import distances_between, sound_shares
from fevet.phonology.notation import GAP
from fevet.tasks.audit.chance import Chance
from fevet.tasks.audit.reasons import is_regular
from fevet.tasks.setup.job import Job

log = logging.getLogger("fevet")
#: The suspicion of a form that is the expected word is below this, and that of any other above.
_BEYOND_SUSPICION = -10.0
#: A sound is left out or added so many times as often as it is mistyped. Affixes do both.
_WRONG_LENGTH = 0.05
#: Only above this suspicion is a form searched for rare but regular correspondences.
_WORTH_A_SEARCH = -1.0


@dataclass(frozen=True)
class Finding:
    query: Query
    form: Form
    expected: Word
    #: The positions of the form's sounds that are judged: all but those that are bracketed off.
    judged: tuple[int, ...]
    #: How much speaks for a slip in one sound and for an unrelated word, against a regular reflex.
    slip: float = -np.inf
    stranger: float = -np.inf
    #: The log-odds of a slip at each position.
    slips: Mapping[int, float] = field(default_factory=dict)
    #: The positions whose unexpected sounds recur in other sets with the same pattern.
    regular: frozenset[int] = frozenset()

    @property
    def word(self) -> Word:
        return tuple(self.form.sounds[i] for i in self.judged)

    @property
    def fits(self) -> bool:
        return self.word == self.expected

    @property
    def suspicion(self) -> float:
        odds = float(np.logaddexp(self.slip, self.stranger))
        return _BEYOND_SUSPICION - 1 if self.fits else max(odds, _BEYOND_SUSPICION)


def _reading(word: Word, written: str, goal: Word) -> tuple[int, ...]:
    """The positions of a word's sounds, with those bracketed ones that bring it near a goal."""

    def distance(positions: Sequence[int]) -> int:
        return Levenshtein.distance([word[i] for i in positions], goal)

    flags = bracketed(written, word)
    kept = [i for i, flag in enumerate(flags) if not flag]
    for i in (i for i, flag in enumerate(flags) if flag):
        more = sorted([*kept, i])
        kept = more if distance(more) < distance(kept) else kept
    return tuple(kept or range(len(word)))


def _compared(query: Query, form: Form, written: str, expected: Word) -> Finding:
    """The expected word may have brackets too, which it learned from the dataset."""
    expected = tuple(expected[i] for i in _reading(expected, "", form.sounds))
    whole = form.morpheme is None
    return Finding(query, form, expected, _reading(form.sounds, written * whole, expected))


def _corrections(word: Word, proposal: Proposal) -> dict[Word, tuple[int, float]]:
    """The word with one sound mended by the proposals: where, and how likely such slips are."""
    found = {
        (*word[:i], *[sound] * (sound != GAP), *word[i + 1 :]): (
            i,
            1.0 if sound != GAP else _WRONG_LENGTH,
        )
        for i, options in enumerate(sound_shares(word, proposal.words, proposal.shares))
        for sound, _ in options[:3]
        if sound != word[i]
    }
    for edit in Levenshtein.editops(word, proposal.word):
        if edit.tag == "insert":
            at = edit.src_pos
            longer = (*word[:at], proposal.word[edit.dest_pos], *word[at:])
            found[longer] = min(at, len(word) - 1), _WRONG_LENGTH
    found.pop((), None)
    return found


def _weighed(
    finding: Finding, proposal: Proposal, scores: np.ndarray, chance: Chance, explainer: Predictor
) -> Finding:
    """`scores` are the log-probabilities of the word and of its corrections."""
    word, language = finding.word, finding.form.language
    odds: dict[int, float] = defaultdict(lambda: -np.inf)
    best: dict[int, float] = defaultdict(float)
    gains = (scores[1:] - scores[0]).tolist()
    for (i, kind), gain in zip(_corrections(word, proposal).values(), gains, strict=True):
        # A slip may hit any place, and is likelier to put a common sound there than a rare one.
        slip, at = (
            kind * chance.of_sound(language, word[i]) ** 0.25 / (4 * len(word)),
            finding.judged[i],
        )
        odds[at], best[at] = np.logaddexp(odds[at], gain + np.log(slip)), max(best[at], gain)
    unrelated = chance.of_word(language, word) - scores[0]
    distance = distances_between([word], proposal.words)[0] @ proposal.shares
    sureness = np.log(proposal.probabilities.max() + 1e-9)

    def excusing(regular: frozenset[int]) -> Finding:
        """The weights are a logistic fit to errors planted in nine of the training datasets."""
        slips = {at: value - best[at] * (at in regular) for at, value in odds.items()}
        excused = max((best[at] for at in regular), default=0)
        return replace(
            finding,
            slip=0.57 * np.logaddexp.reduce([*slips.values()]) + 0.25 * sureness,
            stranger=0.67 * (unrelated - excused) + 2.3 * distance - 1.6,
            slips=slips,
            regular=regular,
        )

    if (plain := excusing(frozenset())).suspicion < _WORTH_A_SEARCH:
        return plain
    columns = explainer.explain(finding.query, word, everyone=True)
    spoken = {finding.judged[column.position]: column for column in columns if column.sound != GAP}
    own = finding.query.cognates.key
    return excusing(
        frozenset(
            at
            for at, column in spoken.items()
            if best[at] and is_regular(column, own, chance.occurrences(language, column.sound))
        )
    )


def judge(
    corpus: Corpus,
    sets: Sequence[CognateSet],
    languages: Sequence[str],
    predictor: Predictor,
    explainer: Predictor,
    written: Mapping[str, str],
) -> list[Finding]:
    """The forms of `sets`. `predictor` has not seen them, and `explainer` has counted them all.

    `written` has the spelling of the forms with brackets.
    """
    chance = Chance(corpus.informative)
    cases = defaultdict(list)
    for cognates in sets:
        for form in cognates.forms:
            if (query := corpus.query(cognates, form.language)).witnesses:
                cases[form.language].append((query, form))
    findings = []
    # A few languages at a time, since predictors keep only a few targets' counts.
    for start in range(0, len(languages), 8):
        part = [case for id_ in languages[start : start + 8] for case in cases[id_]]
        proposals = predictor.propose([query for query, _ in part])
        odd = []
        for (query, form), proposal in zip(part, proposals, strict=True):
            finding = _compared(query, form, written.get(form.id, ""), proposal.word)
            if finding.fits:
                findings.append(finding)
            else:
                odd.append((finding, proposal))
        words = [[f.word, *_corrections(f.word, proposal)] for f, proposal in odd]
        scored = zip(odd, predictor.score([f.query for f, _ in odd], words), strict=True)
        findings += [_weighed(*case, scores, chance, explainer) for case, scores in scored]
    return findings


def ranked(job: Job, count: int) -> tuple[list[Finding], Predictor]:
    """Every form that has witnesses, the most suspect first, and what explains them.

    A Transformer cannot forget a set, so it judges each of `count` parts by the others.
    """
    corpus, training = job.corpus, job.training.only_on_request()
    if not (job.model.decoder if job.model else training.recipe().decoder):
        raise FevetError("An audit needs the count decoder. Use another --preset than paper.")
    everyone = Question(ancestor=job.question.ancestor, dataset=job.question.dataset)
    untrained = Training().only_on_request() if job.model or training.recipe().network else training
    whole = learn(corpus, everyone, untrained, job.runtime)
    uncalibrated: Predictor = whole.uncalibrated
    judges = [(list(corpus.informative), whole, uncalibrated)]
    if job.model:
        trained = {cognates.words for cognates in job.applied.training.sets}
        model = job.applied
        seen = [cognates for cognates in corpus.informative if cognates.words in trained]
        fresh = [cognates for cognates in corpus.informative if cognates.words not in trained]
        if seen and model.network:
            log.info(
                "The Transformer knows %d of the sets, so the decoder judges those.", len(seen)
            )
        judges = [(seen, model, model.left_out)]
        judges += [(fresh, model, model.predictor if model.network else model.left_out)]
    elif training.recipe().network:
        judges, training = [], fair_start(training, corpus)
        for number, split in enumerate(folds(corpus, count, training.seed, job.question.wanted), 1):
            if size := len(split.training.informative):
                log.info("Part %d of %d: training on %d sets.", number, count, size)
                model = learn(split.training, everyone, training, job.runtime)
                judges.append((list(split.held_out), model, model.predictor))
    findings, written = [], written_with_brackets(job.source)
    wanted = job.question.wanted or corpus.languages
    for sets, model, predictor in judges:
        languages = [id_ for id_ in model.training.attested if id_ in wanted]
        findings += judge(corpus, sets, languages, predictor, whole.uncalibrated, written)
    return sorted(findings, key=lambda finding: -finding.suspicion), whole.uncalibrated
