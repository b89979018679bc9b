"""Deciding which of the words that the user brings back join their cognate sets.

Of a candidate, `cognates` is the set that it is offered for. `cognate` is the user's own judgement:
True, False, or None if they gave none.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from fevet.corpus.sets import CognateSet
from fevet.io.entries import Entry
from fevet.io.findings import Finding, Link, Span, Unit, joined_notes, with_boundaries
from fevet.io.marks import ACCEPTED
from fevet.io.source import Source
from fevet.io.text import tidy
from fevet.io.typed import Typed
from fevet.io.wordlists.columns import NOTE_COLUMNS
from fevet.tasks.accept import result
from fevet.tasks.accept.candidates import CandidateWord, spoken
from fevet.tasks.accept.fitting import RELATED, is_as_predicted
from fevet.tasks.accept.memberships import Memberships
from fevet.tasks.accept.result import Decision
from fevet.tasks.find.meanings import senses

#: One of the outcomes, and its reason.
Ruling = tuple[str, str]
_SAY_YES = "If it belongs to the set, write yes under Cognate."
#: The ways in which a word can join its set, for the column Cognate_Detection_Method.
_BY_USER = f"{ACCEPTED} (by the user)"
_AS_PREDICTED = f"{ACCEPTED} (as predicted)"
_BY_FIT = f"{ACCEPTED} (by sound correspondences)"


def _is_sure(candidate: CandidateWord) -> bool:
    """Whether the user called a word a cognate, or it is the very word that was predicted."""
    return bool(candidate.cognate) or is_as_predicted(candidate)


def _precedence(candidate: CandidateWord) -> tuple[bool, bool, bool, float]:
    """The sort key that puts the strongest claim first, and statements of no word last."""
    return (
        not candidate.word,
        not candidate.cognate,
        not _is_sure(candidate),
        -candidate.probability,
    )


def _worth_listing(
    candidates: Sequence[CandidateWord], rulings: Mapping[CandidateWord, Ruling]
) -> Iterable[CandidateWord]:
    """The candidates to report. A word that answers several sets needs to be in only one.

    If it is in none, it is reported as unjudged only once.
    """
    joined = (result.ADDED, result.DOUBTFUL, result.LINKED, result.UNCHANGED)
    outcomes = {candidate: outcome for candidate, (outcome, _) in rulings.items()}
    words = {
        candidate: (candidate.language, candidate.concept, candidate.sounds)
        for candidate in candidates
    }
    placed_rows = {
        (words[candidate], candidate.where)
        for candidate in candidates
        if outcomes[candidate] in joined
    }
    placed_words = {word for word, _ in placed_rows}
    listed: dict[object, CandidateWord] = {}
    for candidate in candidates:
        outcome, word = outcomes[candidate], words[candidate]
        went_elsewhere = candidate.word and (word, candidate.where) in placed_rows
        if outcome == result.UNJUDGED:
            if word not in placed_words:
                listed.setdefault(word, candidate)
        elif not (outcome == result.CONFLICT and went_elsewhere):
            listed[candidate] = candidate
    return listed.values()


class Intake:
    """Rules on each candidate, and collects what the dataset gains.

    `words` are the dataset's words, by language and sounds.
    """

    def __init__(self, source: Source, words: Mapping[tuple[str, str], Sequence[Entry]]) -> None:
        self._corpus, self._words, self._judged = source.corpus, words, Memberships(source)
        self._word_a_row = source.word_a_row
        self._stored_predictions = [key for key, _ in source.stored]
        concepts = dict.fromkeys([*source.corpus.glosses, *(e.concept for e in source.entries)])
        self._by_sense = {
            sense: concept
            for concept in reversed(concepts)
            for sense in senses(source.corpus.gloss(concept))
        }
        self._findings: dict[Entry | tuple[str, ...], Finding] = {}
        #: The gaps that are settled: the set's ID, its scope and the language.
        self._settled: set[tuple[str, str, str]] = set()
        self._source = source
        #: The rows that say that there is no word. Those that a word now replaces are retracted.
        self._lacking = {(id_, e.language, e.concept): e for e, id_ in source.lacking.items()}
        self.retracted: list[Entry] = []
        #: The words that this run has for each set and language.
        self._offered: dict[tuple[str, str], set[str]] = defaultdict(set)

    @property
    def findings(self) -> list[Finding]:
        """The new words, and those of the dataset's words that have gained a set."""
        return [found for found in self._findings.values() if found.links or not found.entry]

    @property
    def replaced(self) -> frozenset[tuple[str, str, str]]:
        """The stored predictions that are now answered, each as its set, concept and language."""
        return frozenset(
            (id_, concept, language)
            for id_, concept, language in self._stored_predictions
            if self._is_answered(id_, concept, language)
        )

    def _is_answered(self, id_: str, concept: str, language: str) -> bool:
        """Whether a stored prediction has its answer.

        Where sets hold morphemes, a first word for the concept answers it, whatever its sets.
        """
        settled = not self._settled.isdisjoint({(id_, "", language), (id_, concept, language)})
        if self._judged.unit is Unit.WORD:
            return settled
        if (language, concept) in self._corpus.filled:
            return settled
        return any((f.language, f.concept) == (language, concept) for f in self._findings.values())

    def take(self, candidates: Sequence[CandidateWord]) -> list[Decision]:
        """Rule on the candidates. Among rival sets the user's choice wins, then the best fit."""
        outcomes = {c: (result.UNCLEAR, c.unclear) for c in candidates if c.unclear}
        for candidate in candidates:
            self._offered[candidate.cognates.key, candidate.language].add(spoken(candidate.sounds))
        clear = (candidate for candidate in candidates if not candidate.unclear)
        for candidate in sorted(clear, key=_precedence):
            outcomes[candidate] = (
                self._word(candidate, candidate.word)
                if candidate.word
                else self._no_word(candidate)
            )
        return [
            Decision(
                candidate.cognates.id,
                candidate.language,
                self._corpus.gloss(candidate.concept),
                candidate.word.tokens if candidate.word else (),
                *outcomes[candidate],
            )
            for candidate in _worth_listing(candidates, outcomes)
        ]

    def _settle(self, cognates: CognateSet, language: str) -> bool:
        """Note that a gap is answered. Returns False if this run has noted that already."""
        key = (cognates.id, cognates.scope, language)
        is_new = key not in self._settled
        self._settled.add(key)
        return is_new

    def _no_word(self, candidate: CandidateWord) -> Ruling:
        """The ruling on an answer that says that the language has no such word."""
        cognates, language = candidate.cognates, candidate.language
        if candidate.asked and (language, candidate.asked) not in self._corpus.filled:
            none = Finding(
                language, candidate.asked, "-", (), note=candidate.note, source=candidate.source
            )
            self._findings.setdefault((language, "", candidate.asked), none)
            return result.ABSENT, ""
        new = self._settle(cognates, language)
        linked = (
            link.cognates
            for finding in self._findings.values()
            if finding.language == language
            for link in finding.links
        )
        if language in cognates.witnesses or (not new and any(s is cognates for s in linked)):
            return result.CONFLICT, "The answer is that there is no word, but the set has one."
        if language in cognates.withheld or not new:
            return result.UNCHANGED, "It is known that there is no such word."
        self._findings[language, cognates.key] = Finding(
            *(language, cognates.concept, "-", ()),
            note=candidate.note,
            source=candidate.source,
            lacking=cognates,
        )
        return result.ABSENT, ""

    def _concept(self, candidate: CandidateWord) -> str:
        """The concept that was asked for, unless the word is said to mean something else."""
        asked, given_senses = candidate.concept, senses(candidate.meaning)
        if not given_senses or not asked or candidate.cognates.scope:
            return asked
        if given_senses & senses(self._corpus.gloss(asked)):
            return asked
        known = sorted(given_senses & self._by_sense.keys())
        return self._by_sense[known[0]] if known else candidate.meaning

    def _finding(self, candidate: CandidateWord, word: Typed) -> Finding:
        """The word as the dataset or an earlier candidate has it, or else as a new one.

        Equal words are one word if they share a concept. Without a concept they are homophones,
        and so are the proto-forms of two sets.
        """
        language, concept, gloss = candidate.language, self._concept(candidate), self._corpus.gloss
        one_for_each_set = candidate.drafted or not concept
        same = (
            entry
            for entry in self._words.get((language, spoken(word.tokens)), ())
            if entry.concept == concept or senses(gloss(entry.concept)) & senses(gloss(concept))
            if not (one_for_each_set and self._judged.has_cognates(entry))
        )
        if entry := candidate.entry or next(same, None):
            return self._existing(candidate, word, entry)
        new = Finding(
            language,
            concept,
            word.form,
            word.tokens,
            value=candidate.value,
            meaning=candidate.meaning,
            source=candidate.source,
            drafted=candidate.drafted,
        )
        set_key = candidate.cognates.key if one_for_each_set else ""
        finding = self._findings.setdefault((language, concept, spoken(word.tokens), set_key), new)
        finding.note = joined_notes(finding.note, candidate.note)
        return finding

    def _existing(self, candidate: CandidateWord, word: Typed, entry: Entry) -> Finding:
        """The finding for a word that the dataset has, and that can only gain links and notes."""
        tokens = word.tokens if entry.variants else entry.tokens
        new = Finding(candidate.language, entry.concept, word.form, tokens, entry=entry)
        new.source, new.meaning = candidate.source, self._corpus.gloss(entry.concept)
        finding = self._findings.setdefault(entry, new)
        finding.note = joined_notes(finding.note, candidate.note)
        return finding

    def _reason_to_stay_out(self, candidate: CandidateWord, finding: Finding) -> str:
        """Why the word stays out of the set, though nothing forbids it."""
        if candidate.cognate is False:
            return "You marked it as no cognate."
        if _is_sure(candidate):
            return ""
        if finding.entry:
            return f"The dataset has this word ({finding.entry.id}), outside the set. {_SAY_YES}"
        if candidate.probability < RELATED:
            return f"It may be unrelated. {_SAY_YES}"
        if not self._word_a_row:
            return f"It fits the set, but a cognate table cannot mark it as doubtful. {_SAY_YES}"
        return ""

    def _word(self, candidate: CandidateWord, word: Typed) -> Ruling:
        """The ruling on an answer that gives a word."""
        cognates, judged = candidate.cognates, self._judged
        entries = self._words.get((candidate.language, spoken(word.tokens)), ())
        entries = [entry for entry in entries if candidate.asked in ("", entry.concept)]
        for entry in [candidate.entry] if candidate.entry and self._word_a_row else entries:
            if judged.has(cognates, entry):
                return self._member(candidate, word, entry)
        finding = self._finding(candidate, word)
        if any(link.cognates is cognates for link in finding.links):
            return result.UNCHANGED, "Another row says the same."
        if reason := self._reason_to_stay_out(candidate, finding):
            return result.UNJUDGED, reason
        span = judged.span_to_link(candidate, finding)
        if conflict := judged.conflict(finding, cognates, span):
            return result.CONFLICT, conflict
        if rival := self._rival(candidate):
            if not finding.links and not finding.entry:
                self._findings = {k: f for k, f in self._findings.items() if f is not finding}
            return result.CONFLICT, (
                f"The set has {rival} already. Correct that in the data, or write yes under "
                "Cognate to add a second form."
            )
        return self._link(candidate, finding, span)

    def _member(self, candidate: CandidateWord, word: Typed, entry: Entry) -> Ruling:
        """The ruling on a word that is in the set already."""
        cognates = candidate.cognates
        if candidate.cognate is False:
            reason = "You marked it as no cognate, but it is in the set. Take it out in the data."
            return result.CONFLICT, reason
        self._settle(cognates, candidate.language)
        if not self._judged.is_doubtful(cognates, entry):
            return result.UNCHANGED, "It is in the set already."
        if not candidate.cognate:
            return result.UNCHANGED, f"It is in the set already, as doubtful. {_SAY_YES}"
        link = Link(cognates, self._judged.span_in(cognates, entry), _BY_USER, confirms=True)
        self._existing(candidate, word, entry).links.append(link)
        return result.LINKED, "It is doubtful no more."

    def _rival(self, candidate: CandidateWord) -> str:
        """The word that the set has already in this language, which the candidate may correct.

        It is "" if an answer repeats that word, or if the user called the candidate a cognate.
        """
        form = candidate.cognates.witnesses.get(candidate.language)
        offered = self._offered[candidate.cognates.key, candidate.language]
        if not form or candidate.cognate or candidate.asked not in ("", form.concept):
            return ""
        if any(spoken(form.sounds) in word for word in offered):
            return ""
        return self._corpus.cited(form)

    def _retract(self, candidate: CandidateWord, finding: Finding) -> None:
        """Take back the row that said that there is no word. The word inherits its note."""
        key = (candidate.cognates.id, candidate.language, candidate.cognates.concept)
        if entry := self._lacking.pop(key, None):
            self.retracted.append(entry)
            sheet = self._source.sheet
            note = tidy(sheet.values(sheet.column(*NOTE_COLUMNS))[entry.row])
            finding.note = joined_notes(finding.note, note)

    def _link(self, candidate: CandidateWord, finding: Finding, span: Span) -> Ruling:
        doubtful = not _is_sure(candidate)
        method = _BY_FIT if doubtful else _BY_USER if candidate.cognate else _AS_PREDICTED
        finding.links.append(Link(candidate.cognates, span, method, doubtful))
        self._settle(candidate.cognates, candidate.language)
        self._retract(candidate, finding)
        if finding.entry:
            alone = self._judged.overlapping(finding.entry, span)
            return result.LINKED, " ".join(f"It was alone in set {s.id}." for s in alone[:1])
        if self._judged.unit is Unit.MORPHEME:
            finding.tokens = with_boundaries(finding.tokens, span)
        reasons = []
        if (part := candidate.sounds[slice(*span)]) != candidate.sounds:
            reasons.append(f"Only {' '.join(part)} is in the set.")
        if finding.concept != candidate.concept:
            reasons.append(f"It means ‘{self._corpus.gloss(finding.concept)}’.")
        if doubtful:
            reasons += ["It fits, but is not the predicted word.", _SAY_YES]
        return result.DOUBTFUL if doubtful else result.ADDED, " ".join(reasons)
