"""A dataset's reconstructions: which languages they are, and those that stand in a column."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fevet.corpus.sets import Corpus, Form
from fevet.errors import FevetError, counted
from fevet.io.entries import Entry
from fevet.io.limits import checked_word
from fevet.io.marks import DRAFTED, draft_mark
from fevet.io.notes import Notes
from fevet.io.profiles import Profiles
from fevet.io.source import Source
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key, tidy_id
from fevet.io.wordlists.columns import IPA
from fevet.io.words import Tokens, Variants, WordReader, check_ipa_survived
from fevet.options.reading import Reading
from fevet.phonology.notation import divided, morphemes, spellings

log = logging.getLogger("fevet")
_PROTO_COLUMN = re.compile("PROTO(?!COL|TYP).*|RECONSTRUCT.*")


def _starred(source: Source) -> list[str]:
    """The languages most of whose words start with a star, in any column that has them."""
    sheet = source.sheet
    columns = [i for i, key in enumerate(sheet.keys) if key in IPA or i == source.form_column]
    cells = [sheet.values(i) for i in columns if source.word_a_row]
    rows = {row for column in cells for row, cell in enumerate(column) if "*" in cell[:2]}
    words = [entry for entry in source.entries if entry.tokens]
    sizes = Counter(entry.language for entry in words)
    stars = Counter(e.language for e in words if e.row in rows or "*" in e.written[:2])
    return [language for language, count in stars.items() if 2 * count > sizes[language]]


def accepted_drafts(source: Source) -> list[Entry]:
    """The proto-forms that the linguist accepted from fevet's draft."""
    column = source.sheet.column(DRAFTED)
    if column is None:
        return []
    marks = source.sheet.values(column)
    return [entry for entry in source.entries if draft_mark(entry.language) in marks[entry.row]]


def with_status(source: Source, reading: Reading) -> Corpus:
    """The source's corpus, knowing which languages are reconstructed."""
    corpus = source.corpus
    reconstructed = [corpus.language(name) for name in reading.reconstructed]
    attested = [corpus.language(name) for name in reading.attested]
    if both := set(reconstructed) & set(attested):
        raise FevetError(f"{min(both)} is under both --reconstructed and --attested. Choose one.")
    drafted = [entry.language for entry in accepted_drafts(source)]
    status = {**dict.fromkeys([*_starred(source), *drafted], True), **corpus.reconstructed}
    status |= dict.fromkeys(reconstructed, True)
    return replace(
        corpus,
        reconstructed=status | dict.fromkeys(attested, False),
        with_reconstructions=reading.with_reconstructions,
    )


def _spare_columns(source: Source) -> Iterator[tuple[Sheet, int]]:
    """The columns beside the words and beside the sets, apart from those of the words."""
    sheet = source.sheet
    yield from ((sheet, i) for i in source.other_columns if sheet.keys[i] not in IPA)
    if table := source.set_table:
        yield from ((table, i) for i in range(len(table.header)))


def _has_proto_forms(sheet: Sheet, column: int) -> bool:
    filled = [cell for cell in sheet.values(column) if cell.strip()]
    starred = sum(cell.lstrip().startswith("*") for cell in filled)
    named = _PROTO_COLUMN.fullmatch(sheet.keys[column])
    return bool(filled) and (bool(named) or 2 * starred > len(filled))


def _words_by_set(
    source: Source, sheet: Sheet, words: Sequence[Variants]
) -> Iterator[list[Tokens]]:
    """The proto-forms of each set, given those of each row of the table of words or of sets."""
    if sheet is not source.sheet:
        by_id = dict(zip(map(tidy_id, sheet.values(sheet.column("ID"))), words, strict=True))
        yield from (list(by_id.get(cognates.id, ())) for cognates in source.corpus.sets)
        return
    entries = {entry.id: entry for entry in source.entries}
    for cognates in source.corpus.sets:
        members = ((entries[form.id], form) for form in cognates.forms if form.id in entries)
        yield [
            _part(tokens, entry.tokens, form.morpheme)
            for entry, form in members
            for tokens in words[entry.row]
        ]


def _part(proto_form: Tokens, reflex: Tokens, morpheme: int | None) -> Tokens:
    """What a compound's proto-form has for one morpheme, if both are divided alike."""
    count = len(morphemes(reflex))
    if morpheme is None or count == 1:
        return proto_form
    parts = divided(proto_form, count)
    return tuple(parts[morpheme]) if parts and morpheme < count else ()


def _read_column(sheet: Sheet, column: int, ancestor: str, profiles: Profiles) -> list[Variants]:
    cells, notes = list(sheet.values(column)), Notes()
    check_ipa_survived(cells, sheet.where)
    words = WordReader(cells, [ancestor] * len(cells), sheet.where, profiles).read(notes)
    for row, variants in enumerate(words):
        for tokens in variants:
            checked_word(tokens, sheet.where(row))
    for warning in notes.warnings:
        log.warning("%s", warning)
    return words


def _with_forms(corpus: Corpus, ancestor: str, words: Sequence[Sequence[Tokens]]) -> Corpus:
    """The corpus with these words of the ancestor, in each set that does not have one already."""
    sets = []
    for cognates, candidates in zip(corpus.sets, words, strict=True):
        id_ = f"{cognates.key}/{ancestor}"
        counts = Counter(Form.of(ancestor, tokens, id_, cognates.concept) for tokens in candidates)
        forms = tuple(form for form, _ in counts.most_common() if form.sounds)
        known = ancestor in cognates.witnesses
        sets.append(cognates if known else replace(cognates, forms=cognates.forms + forms))
    spelled = spellings((ancestor, tokens) for candidates in words for tokens in candidates)
    inventory = {**spelled.get(ancestor, {}), **corpus.spellings.get(ancestor, {})}
    return replace(
        corpus,
        languages=tuple(dict.fromkeys([*corpus.languages, ancestor])),
        sets=tuple(sets),
        spellings={**corpus.spellings, ancestor: inventory},
        reconstructed={ancestor: True, **corpus.reconstructed},
    )


def with_ancestor_column(source: Source, ancestor: str, reading: Reading) -> Corpus:
    """The corpus with the forms in a column that is named after the ancestor, as CAPR keeps them.

    A column of proto-forms under another name may be another ancestor's, so it only gets a warning.
    """
    corpus, columns = source.corpus, list(_spare_columns(source))
    for sheet, column in columns:
        if sheet.keys[column] == header_key(ancestor):
            names = {id_: corpus.full_name(id_) for id_ in (*corpus.languages, ancestor)}
            cells = _read_column(sheet, column, ancestor, Profiles(reading.profiles, names))
            words = list(_words_by_set(source, sheet, cells))
            given = counted(sum(map(any, words)), "set")
            log.info("The column %s gives the ancestor's form in %s.", sheet.name(column), given)
            return _with_forms(corpus, ancestor, words)
    if not set(corpus.named(ancestor)) & set(corpus.compared):
        for sheet, column in columns:
            if _has_proto_forms(sheet, column):
                log.warning(
                    "The column %s seems to hold proto-forms, and is not read. To use them, give "
                    "its name as --ancestor.",
                    sheet.name(column),
                )
    return corpus
