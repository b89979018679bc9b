"""A language's words with their glosses: from a dataset, or from any table that has them."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fevet.corpus.sets import MAX_WORD_LENGTH, Corpus
from fevet.errors import FevetError, counted, listing
from fevet.io import is_cldf, read
from fevet.io.entries import without_dittos
from fevet.io.limits import check_count
from fevet.io.marks import predicted_rows
from fevet.io.newick import folded
from fevet.io.source import Source
from fevet.io.tables.files import read_sheet
from fevet.io.tables.sheet import Sheet
from fevet.io.text import each, from_text, header_key, tidy, tidy_id
from fevet.io.typed import TooLong, Typist, joined
from fevet.io.wordlists import columns
from fevet.io.words import Tokens, check_ipa_survived
from fevet.phonology.notation import to_word

log = logging.getLogger("fevet")
MAX_WORDS = 200_000
_FORMS = (
    *(*columns.IPA, "PHONETIC", "PRONUNCIATION", "HEADWORD", "LEXEME", "LEXEME_FORM"),
    *("CITATION_FORM", "LEMMA", "LX", "FORMS"),
)
_PHONETIC = ("IPA", "TRANSCRIPTION", "PHONEMIC", "PHONETIC", "PRONUNCIATION")
_GLOSSES = (
    *("GLOSS", "MEANING", "DEFINITION", "TRANSLATION", "SENSE", "GLOSSES", "GE", "CONCEPT"),
    *("CONCEPTS", "ENGLISH", "SPANISH", "FRENCH", "PORTUGUESE", "PARAMETER_ID"),
)


@dataclass(frozen=True, slots=True)
class Headword:
    id: str
    tokens: Tokens
    #: The word as its source spells it.
    form: str
    gloss: str
    concept: str = ""


Headwords = dict[str, list[Headword]]


def words_of(source: Source) -> Headwords:
    """A dataset's attested words by language, whether they are in a set or not."""
    words: Headwords = defaultdict(list)
    for entry in source.entries:
        gloss = source.corpus.gloss(entry.concept)
        words[entry.language] += [
            Headword(entry.id, tokens, joined(tokens), gloss, entry.concept)
            for tokens in (entry.tokens, *entry.variants)
            if 0 < len(to_word(tokens)) <= MAX_WORD_LENGTH
        ]
    return words


@dataclass(frozen=True, slots=True)
class _Row:
    where: str
    id: str
    language: str
    segments: str
    form: str
    gloss: str


def _is_among_the_entries(sheet: Sheet) -> bool:
    """Whether the header is itself an entry, such as the one for 'word', below others like it."""
    width = sum(map(bool, sheet.keys))
    above = (row for row in sheet.preamble if row and not row[0].startswith(("#", "@")))
    return width > 1 and any(sum(map(bool, map(tidy, row))) >= width for row in above)


class Dictionary:
    """A file of words to search. `targets` are the languages of `corpus` that are wanted."""

    def __init__(
        self, path: Path, corpus: Corpus, targets: Sequence[str], column: str | None = None
    ) -> None:
        #: The column of words that the user chose, and those that are read.
        self._column, self._columns = column, list[str]()
        self.path, self._corpus, self._targets = path, corpus, targets
        self.files, self._names = [path], dict[str, str]()
        self._rows = list(self._of_dataset() if is_cldf(path) else self._of_table())

    def _of_dataset(self) -> Iterator[_Row]:
        source = read(self.path)
        self.files, self._names = source.belongings, dict(source.corpus.language_names)
        forms = source.sheet.values(source.form_column)
        for e in source.entries:
            segments = e.written if e.written != forms[e.row] else ""
            gloss = source.corpus.gloss(e.concept)
            yield _Row(source.sheet.where(e.row), e.id, e.language, segments, forms[e.row], gloss)

    def _spellings(self, language: str) -> set[str]:
        return {folded(language), folded(self._corpus.language_names.get(language, language))}

    def _of_table(self) -> Iterator[_Row]:
        named = {name: id_ for id_ in self._targets for name in self._spellings(id_)}
        plain = {*columns.TOKENS, *_FORMS}

        def is_header(keys: list[str]) -> bool:
            if self._column:
                return header_key(self._column) in keys
            known = any(folded(key) in named for key in keys) and len(set(keys) - {""}) > 1
            return known or not plain.isdisjoint(keys)

        sheet = read_sheet(self.path, is_header)
        if sheet is None or _is_among_the_entries(sheet):
            raise FevetError(
                f"{self.path} has no header that fevet knows. Say which column has the words with "
                "--lexicon-column, or name it Form, and that of their meanings Gloss."
            )
        lines = [str(number) for number in sheet.numbers]
        ids = [
            tidy_id(x) or n for x, n in zip(sheet.values(sheet.column("ID")), lines, strict=True)
        ]
        languages = each(tidy_id, sheet.values(sheet.column(*columns.LANGUAGE)))
        languages = list(without_dittos(languages, "language", sheet.notes))
        tokens, words = sheet.column(*columns.TOKENS), self._word_columns(sheet, named)
        if self._column or any(words.values()):
            tokens = None
        self._columns = [sheet.name(c) for c in (tokens, *words) if c is not None]
        segments = sheet.values(tokens)
        glosses = without_dittos(self._glosses(sheet, words), "gloss", sheet.notes)
        layouts = [
            ([id_] * len(ids) if id_ else languages, sheet.values(c)) for c, id_ in words.items()
        ]
        own = [c for c, key in enumerate(sheet.keys) if key in _FORMS or c in words]
        predicted = predicted_rows(sheet, ids, own, sheet.notes)
        for whose, forms in layouts:
            for i, row in enumerate(zip(ids, whose, segments, forms, glosses, strict=True)):
                if i not in predicted and not tidy(forms[i]).startswith("? "):
                    yield _Row(sheet.where(i), *row)
        for warning in sheet.notes.warnings:
            log.warning("%s", warning)

    def _word_columns(self, sheet: Sheet, named: Mapping[str, str]) -> dict[int | None, str]:
        """The columns of words, each with the target that its name stands for, or ""."""
        of_targets = {c: named[folded(k)] for c, k in enumerate(sheet.keys) if folded(k) in named}
        if self._column:
            column = sheet.column(self._column)
            return {column: of_targets.get(-1 if column is None else column, "")}
        forms = (sheet.column(name) for name in (*_FORMS, *columns.TOKENS))
        plain = next((c for c in forms if any(map(tidy, sheet.values(c)))), None)
        # Beside other words, a column named English holds their meanings.
        spoken = {c: id_ for c, id_ in of_targets.items() if sheet.keys[c] not in _GLOSSES}
        if plain is not None and sheet.keys[plain] in columns.TOKENS:
            return {None: ""}
        if plain is not None and (not spoken or sheet.keys[plain] in _PHONETIC):
            return {plain: ""}
        if plain is not None or (of_targets and not spoken and len(self._targets) > 1):
            rivals = [sheet.name(c) for c, key in enumerate(sheet.keys) if key]
            raise FevetError(
                f"{self.path}: which of the columns {listing(rivals)} has the words? Name it with "
                "--lexicon-column."
            )
        return dict((spoken or of_targets).items()) or {None: ""}

    def _glosses(self, sheet: Sheet, words: Collection[int | None]) -> list[str]:
        known = [
            *map(sheet.column, _GLOSSES),
            *(i for i, k in enumerate(sheet.keys) if "GLOSS" in k),
        ]
        column = next((c for c in known if c is not None and c not in words), None)
        if column is None:
            log.warning("%s has no column Gloss, so its words are found by form alone.", self.path)
        return each(lambda cell: from_text(tidy(cell)), sheet.values(column))

    def _languages(self) -> dict[str, str]:
        """The targets' IDs, by what the lexicon calls them."""
        own = list(dict.fromkeys(row.language for row in self._rows))
        if not own:
            raise FevetError(f"{self.path} has no words below its header. Name another lexicon.")
        found = {
            name: id_
            for name in own
            for id_ in self._targets
            if self._spellings(id_) & {folded(name), folded(self._names.get(name, name))}
        } | {id_: id_ for id_ in own if id_ in self._targets}
        if found:
            return found | ({"": found[max(own)]} if len(own) == 2 and "" in own else {})
        relative = any(folded(own[0]) in self._spellings(id_) for id_ in self._corpus.languages)
        if len(own) > 1 or relative:
            raise FevetError(
                f"{self.path} has no word of {listing(self._targets)}. Its languages are "
                f"{listing(filter(None, own))}. Name them as the dataset does."
            )
        if len(self._targets) > 1:
            raise FevetError(
                f"{self.path} does not say which of the dataset's languages it is. Name that one "
                "with --target."
            )
        if own[0]:
            log.warning("The lexicon's %s is taken to be %s.", own[0], self._targets[0])
        return {own[0]: self._targets[0]}

    def words(self, typist: Typist) -> Headwords:
        """Segmented as the dataset is. A profile is for the words that have no segments."""
        words: Headwords = defaultdict(list)
        languages, phrases = self._languages(), []
        rows = [row for row in self._rows if row.language in languages]
        check_count(self.path, len(rows), MAX_WORDS, "words")
        if not any("?" in profile.letters for profile in typist.profiles.all):
            check_ipa_survived([row.segments or row.form for row in rows], lambda i: rows[i].where)
        for row in rows:
            language = languages[row.language]
            spelled = not tidy(row.segments)
            try:
                found = typist.words(
                    from_text(row.form if spelled else row.segments), language, row.where
                )
            except TooLong:
                phrases.append(row.id)
                continue
            given = "" if spelled or len(found) > 1 else from_text(tidy(row.form))
            words[language] += [
                Headword(row.id, word.tokens, given or word.form, row.gloss) for word in found
            ]
        words = {language: own for language, own in words.items() if own}
        if not words:
            raise FevetError(f"{self.path} has no word of {listing(self._targets)}. Fill them in.")
        sizes = (f"{counted(len(own), 'word')} of {id_}" for id_, own in words.items())
        columns = f", from the column {listing(self._columns)}" if self._columns else ""
        log.info("Read the lexicon %s: %s%s.", self.path, listing(sizes), columns)
        if phrases:
            log.info("Skipped entries of over %d sounds: %s.", MAX_WORD_LENGTH, listing(phrases))
        return words
