"""A language's words with their glosses: from a dataset, a dictionary, or any table."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fevet.corpus.sets import MAX_WORD_LENGTH, Corpus
from fevet.errors import FevetError, counted, listing
from fevet.io import is_cldf, read
from fevet.io.lexicons import cldf, lift, toolbox
from fevet.io.lexicons.entries import Listed, listed
from fevet.io.lexicons.headwords import HeadwordReader
from fevet.io.lexicons.table import LexiconTable
from fevet.io.limits import check_count
from fevet.io.newick import folded
from fevet.io.source import Source
from fevet.io.tables.workbook import is_workbook
from fevet.io.text import from_text, is_toolbox, read_bytes, read_text, tidy
from fevet.io.typed import TooLong, Typist, joined
from fevet.io.words import Tokens, check_ipa_survived
from fevet.phonology.notation import to_word

log = logging.getLogger("fevet")
MAX_WORDS = 200_000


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


class Dictionary:
    """A file of words to search. `targets` are the languages of `corpus` that are wanted."""

    def __init__(
        self,
        path: Path,
        corpus: Corpus,
        targets: Sequence[str],
        column: str | None = None,
        gloss: str | None = None,
    ) -> None:
        """`column` and `gloss` are the fields of the words and of their meanings, if chosen."""
        self.path, self._corpus, self._targets = path, corpus, targets
        self.files, self._names, self._fields = [path], dict[str, str](), ""
        text = "" if path.is_dir() or is_workbook(read_bytes(path)) else read_text(path).lstrip()
        if metadata := cldf.metadata_of(path):
            entries, self.files, self._names = cldf.read_dictionary(metadata)
            self._rows, self._fields = listed(entries, path, column, gloss)
        elif text.startswith(("<?xml", "<lift", "<!")):
            entries = list(lift.entries(text, path, self._known_words()))
            self._rows, self._fields = listed(entries, path, column, gloss)
        elif text.startswith("\\") or is_toolbox(text):
            self._rows, self._fields = listed(toolbox.entries(text, path), path, column, gloss)
        elif is_cldf(path):
            self._rows = list(self._of_dataset())
        else:
            named = {name: id_ for id_ in targets for name in self._spellings(id_)}
            table = LexiconTable(path, named, column, gloss)
            self._rows = list(table.rows())
            self._fields = f"the column {listing(table.fields)}"

    def _known_words(self) -> set[str]:
        """The targets' words in the dataset, or all its words if they have none."""
        forms = [form for cognates in self._corpus.sets for form in cognates.forms]
        of_targets = [form for form in forms if form.language in self._targets]
        return {"".join(form.sounds) for form in of_targets or forms}

    def _of_dataset(self) -> Iterator[Listed]:
        source = read(self.path)
        self.files, self._names = source.belongings, dict(source.corpus.language_names)
        forms = source.written
        for e in source.entries:
            segments = e.written if e.written != forms[e.row] else ""
            gloss = source.corpus.gloss(e.concept)
            yield Listed(source.sheet.where(e.row), e.id, e.language, segments, forms[e.row], gloss)

    def _spellings(self, language: str) -> set[str]:
        return {folded(language), folded(self._corpus.language_names.get(language, language))}

    def _languages(self) -> dict[str, str]:
        """The targets' IDs, by what the lexicon calls them."""
        names = list(dict.fromkeys(row.language for row in self._rows))
        if not names:
            raise FevetError(f"{self.path} has no words below its header. Name another lexicon.")
        found = {
            name: id_
            for name in names
            for id_ in self._targets
            if self._spellings(id_) & {folded(name), folded(self._names.get(name, name))}
        } | {id_: id_ for id_ in names if id_ in self._targets}
        if found:
            return found | ({"": found[max(names)]} if len(names) == 2 and "" in names else {})
        relative = any(folded(names[0]) in self._spellings(id_) for id_ in self._corpus.languages)
        if len(names) > 1 or relative:
            raise FevetError(
                f"{self.path} has no word of {listing(self._targets)}. Its languages are "
                f"{listing(filter(None, names))}. Name them as the dataset does."
            )
        if len(self._targets) > 1:
            raise FevetError(
                f"{self.path} does not say which of the dataset's languages it is. Name that one "
                "with --target."
            )
        if names[0]:
            log.warning("The lexicon's %s is taken to be %s.", names[0], self._targets[0])
        return {names[0]: self._targets[0]}

    def words(self, typist: Typist) -> Headwords:
        """Segmented as the dataset is. A profile is for the words that have no segments."""
        words: Headwords = defaultdict(list)
        languages, phrases = self._languages(), []
        rows = [row for row in self._rows if row.language in languages]
        check_count(self.path, len(rows), MAX_WORDS, "words")
        if not any("?" in profile.letters for profile in typist.profiles.all):
            check_ipa_survived([row.segments or row.form for row in rows], lambda i: rows[i].where)
        headwords = HeadwordReader((row.form for row in rows), self._corpus)
        for row in rows:
            language, spelled = languages[row.language], not tidy(row.segments)
            text = headwords.word(row.segments, row.form, language)
            try:
                found = typist.words(text, language, row.where, spelled=not row.phonetic)
            except TooLong:
                phrases.append(row.id)
                continue
            found = [word for word in found if any(map(str.isalpha, word.form))]
            given = "" if spelled or len(found) > 1 else from_text(tidy(row.form))
            given = row.headword or given
            words[language] += [
                Headword(row.id, word.tokens, given or word.form, row.gloss) for word in found
            ]
        words = {language: found for language, found in words.items() if found}
        if not words:
            raise FevetError(f"{self.path} has no word of {listing(self._targets)}. Fill them in.")
        sizes = (f"{counted(len(found), 'word')} of {id_}" for id_, found in words.items())
        columns = f", from {self._fields}" if self._fields else ""
        log.info("Read the lexicon %s: %s%s.", self.path, listing(sizes), columns)
        if headwords.numbered:
            log.info(
                "Took a final number for that of a homograph in %s.", listing(headwords.numbered, 5)
            )
        if phrases:
            log.info("Skipped entries of over %d sounds: %s.", MAX_WORD_LENGTH, listing(phrases))
        return words
