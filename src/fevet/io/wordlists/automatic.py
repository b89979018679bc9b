"""Data without cognate judgements, as a wordlist with automatic sets that are to be corrected."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fevet.comparison.cognates.sets import cognate_sets
from fevet.comparison.cognates.words import PlainWord
from fevet.errors import FevetError
from fevet.io.entries import row_filter
from fevet.io.limits import checked_word
from fevet.io.loans import loan_rows
from fevet.io.marks import AUTOMATIC, CHECK, DETECTION, MARKS
from fevet.io.source import Source
from fevet.io.stamps import stamped
from fevet.io.tables.sheet import Row, Sheet
from fevet.io.text import header_key
from fevet.io.wordlists import columns
from fevet.io.wordlists.converting import CONCEPT_ID, distinct_glosses, kept_columns
from fevet.io.wordlists.dataset import Wordlist
from fevet.options.reading import Reading
from fevet.phonology.notation import to_word

log = logging.getLogger("fevet")
#: Time and memory grow with the number of pairs under one concept.
MAX_PAIRS = 2_000_000
LABEL = f"{AUTOMATIC} (by fevet, from sound correspondences)"


class AutomaticWordlist(Wordlist):
    """Any dataset as a wordlist with a row for each word. Its other columns are kept.

    The sets are in the column COGID, or in COGIDS if words have morpheme boundaries.
    """

    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, old = source, source.sheet
        passes = row_filter(reading, old)
        entries = [entry for entry in source.entries if entry.recorded and passes(entry.row)]
        if source.word_a_row and not any(entry.concept for entry in entries):
            raise FevetError(
                f"{source.path} has no concepts, and --cognates auto compares the words of each. "
                "Add a column CONCEPT."
            )
        by_word = [
            (entry, tokens) for entry in entries for tokens in (entry.tokens, *entry.variants)
        ]
        words = [
            PlainWord(entry.language, entry.concept or str(entry.row + 1), tokens)
            for entry, tokens in by_word
        ]
        for entry, tokens in by_word:
            checked_word(to_word(tokens), old.where(entry.row))
        _check_size(words, source.path)
        log.info("Judging the cognates of %d words.", len(words))
        sets = cognate_sets(words)
        set_column = "COGIDS" if any(len(ids) > 1 for ids in sets) else "COGID"
        # `lingpy.Alignments` fails without IPA.
        header = ["ID", "DOCULECT", "CONCEPT", "VALUE", "IPA", "TOKENS", set_column]
        glosses = distinct_glosses(source.corpus)
        header += [header_key(DETECTION), *([CONCEPT_ID] if glosses else [])]

        ours = {*map(header_key, MARKS), columns.QUINTILES, "VALUE"}
        kept = {i: name for i, name in kept_columns(source, header) if old.keys[i] not in ours}
        # A BorrowingTable does not come along, so a column has to say what it says.
        loans = {entry.row for entry in entries if entry.loan}
        loans -= loan_rows(old, replace(reading, loans=True))
        own_values = (i for i in source.other_columns if old.keys[i] == "VALUE")
        values = old.values(next(own_values, source.form_column))
        same_ids = len(words) == len(entries) and source.word_a_row
        rows: list[Row] = [
            (
                entry.id if same_ids else str(number),
                word.language,
                glosses.get(word.concept, word.concept),
                values[entry.row] or entry.written,
                "".join(to_word(tokens)),
                " ".join(tokens) or ("-" if entry.written == "-" else ""),
                " ".join(id_ or "0" for id_ in ids) or "0",
                LABEL,
                *([word.concept] if glosses else []),
                *(old.rows[entry.row][column] for column in kept),
                *([("yes" if entry.row in loans else "")] if loans else []),
            )
            for number, ((entry, tokens), word, ids) in enumerate(
                zip(by_word, words, sets, strict=True), 1
            )
        ]
        numbers = [old.numbers[entry.row] for entry, _ in by_word]
        header += [*kept.values(), *(["BORROWED"] if loans else [])]
        header.append(header_key(CHECK))
        rows = [stamped(list(map(header_key, header)), (*row, "")) for row in rows]
        sheet = Sheet(old.path, header, rows, numbers, worksheet=old.worksheet)
        plain = Reading(set_column, "global", loans=reading.loans, loan_values=reading.loan_values)
        super().__init__(sheet, plain)
        self.kind, self.path = source.kind, source.path
        self.corpus = replace(
            self.corpus,
            name=source.corpus.name,
            languages=tuple(id_ for id_ in source.corpus.languages if id_ in self.corpus.languages),
            glosses={glosses.get(id_, id_): gloss for id_, gloss in source.corpus.glosses.items()},
            reconstructed=source.corpus.reconstructed,
            with_reconstructions=reading.with_reconstructions,
            language_names=source.corpus.language_names,
        )
        self.notes.assumed[:] = source.notes.assumed
        if source.stored:
            self.notes.assumed.append(
                f"Earlier predictions belong to other sets, and are left out: {len(source.stored)}."
            )
        self.notes.warnings[:] = [
            *source.notes.warnings,
            f"The cognate sets are {LABEL}, so some are wrong. You can correct them in a project, "
            "or in EDICTOR with the wordlist that --output writes.",
        ]

    @property
    def files(self) -> list[Path]:
        return self._source.files

    @property
    def belongings(self) -> list[Path]:
        return self._source.belongings

    def _check_rewritable(self) -> None:
        raise FevetError(
            "--cognates auto makes a new wordlist, and changes no dataset. Name it with --output."
        )


def _check_size(words: Sequence[PlainWord], path: Path) -> None:
    sizes = Counter(word.concept for word in words for _ in word.parts)
    pairs = sum(size * (size - 1) // 2 for size in sizes.values())
    if pairs > MAX_PAIRS:
        raise FevetError(
            f"{path}: --cognates auto would compare {pairs:,} pairs of words, and the limit is "
            f"{MAX_PAIRS:,}. Judge one subgroup at a time."
        )
