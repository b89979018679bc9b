"""What a filled sheet or a ticked table of matches says, in the terms of the dataset."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from fevet.corpus.sets import CognateSet
from fevet.errors import FevetError, readable
from fevet.io.answers import read_answer
from fevet.io.entries import Entry
from fevet.io.field_sheet import SheetLine, SheetPrediction, broken_seal, read_lines
from fevet.io.findings import Span, Unit, joined_notes, with_boundaries
from fevet.io.flat import read_table
from fevet.io.limits import checked_word
from fevet.io.source import Source
from fevet.io.text import segments_in, tidy_id
from fevet.io.ticks import is_ticked
from fevet.io.typed import Typed, Typist, joined
from fevet.io.wordlists.columns import NOTE_COLUMNS
from fevet.phonology.notation import Word, boundaries_of, to_word
from fevet.phonology.segmenting import is_syllabic, segment
from fevet.tasks.accept.locating import Reference, SetFinder
from fevet.tasks.accept.result import UNCLEAR, Decision

log = logging.getLogger("fevet")
_MATCH_COLUMNS = ("Cognateset_ID", "Language_ID", "Form_ID", "Segments", "Accept")
_DRAFT_COLUMNS = ("Cognateset_ID", "Language_ID", "Segments", "Patterns", "Accept")


@dataclass(eq=False)
class CandidateWord:
    """A word for a set, or with no word the statement that there is none."""

    where: str
    language: str
    cognates: CognateSet
    word: Typed | None
    source: str
    #: The cell as it was written.
    value: str = ""
    meaning: str = ""
    note: str = ""
    #: The user's own judgement, if there is one.
    cognate: bool | None = None
    #: The word that the sheet predicted, and then its alternatives.
    expected: Sequence[Word] = ()
    #: The dataset's own word, if that is what was matched.
    entry: Entry | None = None
    #: The sounds that belong to the set, once they are known, and how probable that is.
    span: Span | None = None
    probability: float = 1.0
    #: Whether the user ticked a row that shows the word and its span, and did not type an answer.
    ticked: bool = False
    #: Whether it is a proto-form of fevet's draft.
    drafted: bool = False
    #: Whether the user marked the cell as a transcription.
    transcribed: bool = False
    #: Why it is left to the user, if it is.
    unclear: str = ""
    #: The concept that was asked, where a set is a morpheme that may serve many.
    asked: str = ""

    @property
    def concept(self) -> str:
        return self.asked or self.cognates.concept

    @property
    def sounds(self) -> Word:
        return to_word(self.word.tokens) if self.word else ()


def spoken(tokens: Sequence[str]) -> str:
    """What two writings of a word share, however each is segmented."""
    return "".join(to_word(tokens))


def _note_in(row: Mapping[str, str]) -> str:
    """What the user wrote beside a tick, in a column that they added."""
    return joined_notes(*(row.get(key, "") for key in (*NOTE_COLUMNS, "REMARK", "REMARKS")))


def _with_predicted_boundaries(word: Typed, predicted: Sequence[Sequence[str]]) -> Typed:
    """An answer that is a predicted word gets its boundaries, unless it has its own."""
    for tokens in predicted if "+" not in word.tokens else ():
        if to_word(tokens) == to_word(word.tokens):
            for span in pairwise((0, *boundaries_of(tokens), len(to_word(tokens)))):
                word = word._replace(tokens=with_boundaries(word.tokens, span))
            break
    return word


@dataclass
class CandidateReader:
    """`key` is the source that the user names for all of them."""

    data: Source
    typist: Typist
    key: str | None
    #: What each source's key stands for.
    sources: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._finder = SetFinder(self.data.corpus)
        self._by_morpheme = self.data.judging.unit is not Unit.WORD
        self._concepts = {entry.concept for entry in self.data.entries}
        #: The rows that are left to the user, and the places of those whose sets are gone.
        self.unclear: list[Decision] = []
        self._without_set: list[str] = []
        #: The dataset's words, by language and sounds.
        self.words: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in self.data.entries:
            for tokens in filter(None, (entry.tokens, *entry.variants)):
                self.words[entry.language, spoken(tokens)].append(entry)

    def read(self, path: Path) -> list[CandidateWord]:
        self._without_set, unclear = [], len(self.unclear)
        if (lines := read_lines(path)) is not None:
            if problem := broken_seal(path, lines):
                log.warning("%s The answers are taken all the same.", problem)
            candidates = [candidate for line in lines for candidate in self._of_line(line, path)]
        elif (rows := read_table(path, _DRAFT_COLUMNS)) is not None:
            ticked = [(at, row) for at, row in rows if is_ticked(row["ACCEPT"], "Accept", at)]
            candidates = [form for at, row in ticked for form in self._of_draft(row, at, path)]
        elif (rows := read_table(path, _MATCH_COLUMNS)) is not None:
            ticked = [(at, row) for at, row in rows if is_ticked(row["ACCEPT"], "Accept", at)]
            candidates = [
                candidate for at, row in ticked for candidate in self._of_match(row, at, path)
            ]
        else:
            raise FevetError(
                f"{path} is neither an elicitation sheet, with the column Answer, nor a table of "
                "matches or proto-forms, with Accept. fevet.predict --sheet, fevet.find --table "
                "and fevet.reconstruct --table write them."
            )
        if len(self._without_set) > len({candidate.where for candidate in candidates}):
            raise FevetError(
                f"{self._without_set[0]}: {self.data.path} has no cognate set with these "
                "witnesses, nor with those of most other rows. Name the dataset and the reading "
                "options with which this file was made."
            )
        if not candidates and len(self.unclear) == unclear:
            log.warning("%s has no word under Answer and no tick under Accept.", path)
        return candidates

    def _source(self, kind: str, file: str) -> str:
        letters = unicodedata.normalize("NFKD", Path(file).stem).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^\w-]+", "_", letters).strip("_")
        key = self.key or (stem if stem.lower() not in ("", "fevet") else "accepted")
        self.sources.setdefault(key, f"{kind} {readable(file)}")
        return key

    def _language(self, name: str, where: str) -> str:
        try:
            return self.data.corpus.language(tidy_id(name))
        except FevetError as error:
            raise FevetError(f"{where}: {error}") from None

    def _leave_to_user(self, row: Reference, language: str, reason: str) -> None:
        self.unclear.append(Decision(row.set_id, language, row.gloss, (), UNCLEAR, reason))

    def _set(self, row: Reference, language: str, where: str) -> CognateSet | None:
        cognates = self._finder.find(row)
        if cognates is None:
            self._without_set.append(where)
            reason = "No one set has its witnesses any more. Add the word to the data yourself."
            self._leave_to_user(row, language, f"{where}: {reason}")
        return cognates

    def _of_line(self, line: SheetLine, path: Path) -> Iterator[CandidateWord]:
        said = read_answer(line, self.typist.words, self.typist.letters(line.language))
        if not any(said):
            return
        where, language = line.where, self._language(line.language, line.where)
        source = self._source("Answers on the sheet", path.name)
        cognate = is_ticked(line["Cognate"], "Cognate", where)
        whole = [predicted.words[0] for predicted in line.predictions if predicted.words]
        said = said._replace(
            words=tuple(_with_predicted_boundaries(word, whole) for word in said.words)
        )
        asked = tidy_id(line["Parameter_ID"]) if self._by_morpheme else ""
        for predicted in (part for word in line.predictions for part in word.morphemes):
            words = list(map(to_word, predicted._replace(whole_word="").words))
            about = (line["Parameter_ID"], line["Gloss"], predicted.witness_words)
            row = Reference(predicted.set_id, *about, next(iter(words), ()))
            if said.unclear:
                self._leave_to_user(row, language, f"{where}: {said.unclear}")
                return
            if cognates := self._set(row, language, where):
                for word in said.words or [None]:
                    yield CandidateWord(
                        *(where, language, cognates, word, source, line["Answer"]),
                        *(line["Meaning"], line["Notes"], cognate, words),
                        transcribed=said.transcribed,
                        asked=asked if asked in self._concepts else "",
                    )

    def _of_draft(self, row: Mapping[str, str], where: str, path: Path) -> Iterator[CandidateWord]:
        """A ticked proto-form. Even if the linguist corrected it, it rests on the draft."""
        name, corpus = tidy_id(row["LANGUAGE_ID"]), self.data.corpus
        language = self._language(name, where) if corpus.named(name) else name
        if language not in corpus.languages:
            self.data.check_new_language(language)
        tokens = tuple(segments_in(row["SEGMENTS"].lstrip("*"), where))
        if any(map(is_syllabic, tokens)) and len(tokens) == 1:
            tokens = tuple(segment(tokens[0]))
        if not (sounds := checked_word(tokens, where)):
            raise FevetError(f"{where} is ticked, but has no form under Segments. Fill it in.")
        witnesses = SheetPrediction("", "", "", "", 0, row.get("WITNESSES", "")).witness_words
        about = row.get("PARAMETER_ID", ""), row.get("GLOSS", ""), witnesses, sounds
        if cognates := self._set(Reference(row["COGNATESET_ID"], *about), language, where):
            source = self._source("Proto-forms accepted in", path.name)
            word = Typed("*" + joined(tokens), tokens)
            yield CandidateWord(
                *(where, language, cognates, word, source),
                note=_note_in(row),
                cognate=True,
                span=(0, len(sounds)),
                ticked=True,
                drafted=True,
            )

    def _witnesses(self, alignment: str, language: str) -> list[tuple[str, str]]:
        """From a cell such as `Maori m a t a | Tongan m a - a`."""
        ids = sorted(self.data.corpus.languages, key=len, reverse=True)
        found = []
        for row in alignment.split(" | "):
            id_ = next((id_ for id_ in ids if row.startswith(f"{id_} ")), language)
            if id_ != language:
                found.append((id_, spoken(row.removeprefix(id_).split())))
        return found

    def _of_match(self, row: Mapping[str, str], where: str, path: Path) -> Iterator[CandidateWord]:
        language, gloss = self._language(row["LANGUAGE_ID"], where), row.get("GLOSS", "")
        reference = Reference(
            *(row["COGNATESET_ID"], row.get("PARAMETER_ID", ""), row.get("SET_GLOSS", "")),
            self._witnesses(row.get("ALIGNMENT", ""), language),
            to_word(row.get("PREDICTION", "").split()),
        )
        if not (cognates := self._set(reference, language, where)):
            return
        tokens, lexicon = tuple(row["SEGMENTS"].split()), row.get("LEXICON")
        sounds, part = checked_word(tokens, where), to_word(row.get("PART", "").split())
        if not sounds or tokens[0].startswith("*"):
            raise FevetError(f"{where} has no attested word under Segments. Fill it in.")
        entry = None if lexicon else self._entry(language, row["FORM_ID"], tokens, gloss, where)
        origin = ("The lexicon", lexicon) if lexicon else ("Matches accepted in", path.name)
        starts = (i for i in range(len(sounds)) if part and sounds[i : i + len(part)] == part)
        span = next(((i, i + len(part)) for i in starts), (0, len(sounds)))
        headword = f"Entry {row['FORM_ID']}" if lexicon and row["FORM_ID"] else ""
        word = Typed(row.get("FORM") or joined(tokens), tokens)
        yield CandidateWord(
            *(where, language, cognates, word, self._source(*origin)),
            meaning=gloss,
            note=joined_notes(headword, _note_in(row)),
            cognate=True,
            entry=entry,
            span=span,
            ticked=True,
        )

    def _entry(
        self, language: str, id_: str, tokens: Sequence[str], gloss: str, where: str
    ) -> Entry:
        """By its sounds, since IDs may have been renumbered, or spoilt by a spreadsheet."""
        entries = self.words.get((language, spoken(tokens)), [])
        same_id = [e for e in entries if e.id == tidy_id(id_)]
        found = same_id or [e for e in entries if gloss in ("", self.data.corpus.gloss(e.concept))]
        if not found:
            raise FevetError(
                f"{where}: {self.data.path} has no attested {language} word '{' '.join(tokens)}' "
                f"({id_}). Run fevet.find again, or name the word's source under Lexicon."
            )
        return found[0]
