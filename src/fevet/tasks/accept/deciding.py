"""From candidates to the words and judgements that the dataset gains."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from fevet.corpus.sets import CognateSet
from fevet.io.entries import Entry
from fevet.io.findings import Finding, Link, Span, Unit, with_boundaries
from fevet.io.marks import ACCEPTED
from fevet.io.source import Source
from fevet.io.text import tidy
from fevet.io.typed import Typed
from fevet.io.wordlists.columns import NOTE_COLUMNS
from fevet.tasks.accept import result
from fevet.tasks.accept.candidates import CandidateWord, spoken
from fevet.tasks.accept.fitting import RELATED, as_predicted
from fevet.tasks.accept.memberships import Memberships
from fevet.tasks.accept.result import Decision
from fevet.tasks.find.meanings import senses

Ruling = tuple[str, str]


class Intake:
    """`words` are the dataset's own, by language and sounds."""

    def __init__(self, source: Source, words: Mapping[tuple[str, str], Sequence[Entry]]) -> None:
        self._corpus, self._words, self._judged = source.corpus, words, Memberships(source)
        self._by_row = source.word_a_row
        self._stored = [key for key, _ in source.stored]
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
        #: The rows that say that there is no word, and those of them that a word now replaces.
        self._lacking = {(id_, e.language, e.concept): e for e, id_ in source.lacking.items()}
        self.retracted: list[Entry] = []
        #: The words that this run has for each set and language.
        self._offered: dict[tuple[str, str], set[str]] = defaultdict(set)

    @property
    def findings(self) -> list[Finding]:
        return [found for found in self._findings.values() if found.links or not found.entry]

    @property
    def replaced(self) -> frozenset[tuple[str, str, str]]:
        return frozenset(
            (id_, concept, language)
            for id_, concept, language in self._stored
            if self._is_answered(id_, concept, language)
        )

    def _is_answered(self, id_: str, concept: str, language: str) -> bool:
        """By morpheme, a predicted word goes with its concept, whichever sets the answer is in."""
        settled = not self._settled.isdisjoint({(id_, "", language), (id_, concept, language)})
        if self._judged.unit is Unit.WORD:
            return settled
        if (language, concept) in self._corpus.filled:
            return settled
        return any((f.language, f.concept) == (language, concept) for f in self._findings.values())

    def take(self, candidates: Sequence[CandidateWord]) -> list[Decision]:
        """Where sets compete for a word, the user's choice wins, and then the best fit."""
        outcomes = {o: (result.UNCLEAR, o.unclear) for o in candidates if o.unclear}
        for candidate in candidates:
            self._offered[candidate.cognates.key, candidate.language].add(spoken(candidate.sounds))
        clear = (candidate for candidate in candidates if not candidate.unclear)
        for candidate in sorted(clear, key=lambda o: (not o.word, not o.cognate, -o.probability)):
            outcomes[candidate] = (
                self._word(candidate, candidate.word)
                if candidate.word
                else self._no_word(candidate)
            )
        # A word that answers several sets needs to be in only one, and is unjudged only once.
        placed = (result.ADDED, result.LINKED, result.UNCHANGED)
        words = {o: (o.language, o.concept, o.sounds) for o in candidates}
        homes = {(words[o], o.where) for o in candidates if outcomes[o][0] in placed}
        housed = {word for word, _ in homes}
        shown: dict[object, CandidateWord] = {}
        for o in candidates:
            if outcomes[o][0] == result.UNJUDGED:
                if words[o] not in housed:
                    shown.setdefault(words[o], o)
            elif (
                outcomes[o][0] != result.CONFLICT or not o.word or (words[o], o.where) not in homes
            ):
                shown[o] = o
        return [
            Decision(
                *(o.cognates.id, o.language, self._corpus.gloss(o.concept)),
                *(o.word.tokens if o.word else (), *outcomes[o]),
            )
            for o in shown.values()
        ]

    def _settle(self, cognates: CognateSet, language: str) -> bool:
        """False if this run has done so already."""
        known = (key := (cognates.id, cognates.scope, language)) in self._settled
        self._settled.add(key)
        return not known

    def _no_word(self, candidate: CandidateWord) -> Ruling:
        cognates, language = candidate.cognates, candidate.language
        if candidate.asked and (language, candidate.asked) not in self._corpus.filled:
            none = Finding(
                language, candidate.asked, "-", (), note=candidate.note, source=candidate.source
            )
            self._findings.setdefault((language, "", candidate.asked), none)
            return result.ABSENT, ""
        new = self._settle(cognates, language)
        linked = (
            x.cognates for f in self._findings.values() if f.language == language for x in f.links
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
        """The one that was asked, unless the word means something else."""
        asked, own = candidate.concept, senses(candidate.meaning)
        if (
            not own
            or not asked
            or candidate.cognates.scope
            or own & senses(self._corpus.gloss(asked))
        ):
            return asked
        return next(
            (self._by_sense[x] for x in sorted(own) if x in self._by_sense), candidate.meaning
        )

    def _finding(self, candidate: CandidateWord, word: Typed) -> Finding:
        """The word as the dataset or an earlier candidate has it, or else as a new one."""
        concept, gloss = self._concept(candidate), self._corpus.gloss
        same = (
            entry
            for entry in self._words.get((candidate.language, spoken(word.tokens)), ())
            if entry.concept == concept or senses(gloss(entry.concept)) & senses(gloss(concept))
        )
        if entry := candidate.entry or next(same, None):
            tokens = word.tokens if entry.variants else entry.tokens
            found = Finding(candidate.language, entry.concept, word.form, tokens, entry=entry)
            found.source, found.meaning = candidate.source, gloss(entry.concept)
            return self._findings.setdefault(entry, found)
        found = Finding(
            *(
                candidate.language,
                concept,
                *word,
                candidate.value,
                candidate.meaning,
                candidate.note,
                candidate.source,
            )
        )
        return self._findings.setdefault((candidate.language, concept, spoken(word.tokens)), found)

    def _doubt(self, candidate: CandidateWord, finding: Finding) -> str:
        """Why the word stays out of the set, though nothing forbids it."""
        if candidate.cognate is not None:
            return "" if candidate.cognate else "You marked it as no cognate."
        remedy = "If it belongs to the set, write yes under Cognate."
        if finding.entry and not as_predicted(candidate):
            return f"The dataset has this word ({finding.entry.id}), outside the set. {remedy}"
        return "" if candidate.probability >= RELATED else f"It may be unrelated. {remedy}"

    def _word(self, candidate: CandidateWord, word: Typed) -> Ruling:
        cognates, judged = candidate.cognates, self._judged
        entries = self._words.get((candidate.language, spoken(word.tokens)), ())
        entries = [entry for entry in entries if candidate.asked in ("", entry.concept)]
        if any(
            judged.has(cognates, entry)
            for entry in ([candidate.entry] if candidate.entry and self._by_row else entries)
        ):
            if candidate.cognate is False:
                return (
                    result.CONFLICT,
                    "You marked it as no cognate, but it is in the set. Take it out in the data.",
                )
            self._settle(cognates, candidate.language)
            return result.UNCHANGED, "It is in the set already."
        finding = self._finding(candidate, word)
        if any(link.cognates is cognates for link in finding.links):
            return result.UNCHANGED, "Another row says the same."
        if doubt := self._doubt(candidate, finding):
            return result.UNJUDGED, doubt
        span = judged.widened(candidate.span or (0, len(candidate.sounds)), finding)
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

    def _rival(self, candidate: CandidateWord) -> str:
        """The language's word in the set, if no answer has it: this one may be its correction."""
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
            finding.note = "; ".join(dict.fromkeys(filter(None, (finding.note, note))))

    def _link(self, candidate: CandidateWord, finding: Finding, span: Span) -> Ruling:
        how = "by the user" if candidate.cognate else "by sound correspondences"
        finding.links.append(Link(candidate.cognates, span, f"{ACCEPTED} ({how})"))
        self._settle(candidate.cognates, candidate.language)
        self._retract(candidate, finding)
        if finding.entry:
            alone = self._judged.overlapping(finding.entry, span)
            return result.LINKED, " ".join(f"It was alone in set {s.id}." for s in alone[:1])
        if self._judged.unit is Unit.MORPHEME:
            finding.tokens = with_boundaries(finding.tokens, span)
        elif self._judged.unit is Unit.WORD and candidate.span:
            finding.tokens = with_boundaries(finding.tokens, candidate.span, only=False)
        reasons = []
        if (part := candidate.sounds[slice(*span)]) != candidate.sounds:
            reasons.append(f"Only {' '.join(part)} is in the set.")
        if finding.concept != candidate.concept:
            reasons.append(f"It means ‘{self._corpus.gloss(finding.concept)}’.")
        return result.ADDED, " ".join(reasons)
