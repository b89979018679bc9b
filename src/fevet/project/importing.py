"""From a dataset in any format to a project's tables of words, sets, languages and concepts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, zip_longest

from rapidfuzz.distance import Levenshtein

from fevet.corpus.sets import CognateSet, Form
from fevet.io.entries import Entry
from fevet.io.marks import ALIGNED_BY, CHECK, DETECTION, IN_VALUE, LACKS, MARKS, METHOD
from fevet.io.notes import Skip
from fevet.io.source import Source
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key, tidy
from fevet.io.wordlists import columns
from fevet.phonology.notation import composed, morphemes, normalise, to_word, unglue
from fevet.phonology.segmenting import is_segmented
from fevet.phonology.variants import variants, without_remarks
from fevet.project import schema
from fevet.project.aligning import laid_out
from fevet.project.members import Member, as_cell, prediction_stamp
from fevet.project.schema import CONCEPTS, FEVET, LANGUAGES, MEMBERS, SETS, SOURCE, WORDS, YES
from fevet.project.tables import Tables

#: The project's columns that take over a source's, with the names that sources give them.
_TAKEN_OVER = {
    "Value": ("VALUE",),
    "Comment": columns.NOTE_COLUMNS,
    "Source": ("SOURCE", "SOURCES", "REFERENCE", "REFERENCES"),
}
#: The columns of a source that the project's own tables replace.
_REPLACED = {
    *map(header_key, (columns.ALIGNMENT, "COGID", "COGIDS", "PATTERNS", ALIGNED_BY, DETECTION)),
    *map(header_key, (*MARKS, CHECK, columns.QUINTILES, LACKS, columns.PROJECT_ROW)),
}


def column_name(name: str, taken: Sequence[str]) -> str:
    """A source's column keeps its name, as far as CLDF allows and no other column has it."""
    name = re.sub(r"\W+", "_", name).strip("_") or "Column"
    while header_key(name) in map(header_key, taken):
        name = f"Original_{name}"
    return name


def _word_columns(source: Source) -> dict[int, str]:
    """The name that each further column of the source's words has in the project."""
    sheet, names = source.sheet, {}
    for name, keys in _TAKEN_OVER.items():
        found = [i for key in keys for i in source.other_columns if sheet.keys[i] == key]
        names.update(dict.fromkeys(found[:1], name))
    for i in source.other_columns:
        is_spelling = i == source.form_column and sheet.keys[i] == "FORM"
        kept = i not in names and sheet.keys[i] not in _REPLACED and not is_spelling
        if kept and any(map(tidy, sheet.values(i))):
            taken = [*schema.TABLES[WORDS].columns, *names.values()]
            names[i] = column_name(sheet.name(i), taken)
    return names


def _further_cells(sheet: Sheet | None, table: str) -> dict[str, dict[str, str]]:
    """By ID: the cells of a CLDF table that a project has no column of its own for."""
    if sheet is None or "ID" not in sheet.keys:
        return {}
    ours = [*schema.TABLES[table].columns]
    names: dict[int, str] = {}
    for i, key in enumerate(sheet.keys):
        if (
            key in ("COMMENT", "DESCRIPTION")
            and "Comment" in ours
            and "Comment" not in names.values()
        ):
            names[i] = "Comment"
        elif key and key not in map(header_key, ours):
            names[i] = column_name(sheet.name(i), [*ours, *names.values()])
    ids = map(tidy, sheet.values(sheet.keys.index("ID")))
    return {
        id_: {names[i]: row[i] for i in names} for id_, row in zip(ids, sheet.rows, strict=True)
    }


def _compared(form: Form) -> Sequence[int]:
    return form.compared or range(len(form.sounds))


def _morphemes_of(form: Form, segments: Sequence[str]) -> list[int]:
    """The morphemes of a word in which a form has its compared sounds."""
    sizes = [len(to_word(part)) for part in morphemes(segments)]
    owners = [i for i, size in enumerate(sizes) for _ in range(size)]
    return sorted({owners[position] for position in _compared(form)})


def _with_boundaries(segments: Sequence[str], forms: Sequence[Form]) -> list[str]:
    """The segments, with a boundary between parts that the source judges apart without one."""
    parts = {tuple(_compared(form)): form for form in forms if form.morpheme is not None}
    used = [i for form in parts.values() for i in _morphemes_of(form, segments)]
    if len(set(used)) == len(used):
        return list(segments)
    starts, tokens = {positions[0] for positions in parts}, unglue(segments)
    positions = accumulate((bool(normalise(token)) for token in tokens), initial=0)
    divided: list[str] = []
    for token, position in zip(tokens, positions, strict=False):
        if normalise(token) and position in starts and divided and divided[-1] != "+":
            divided.append("+")
        divided.append(token)
    return divided


def _spelling(written: str, tokens: Sequence[str]) -> str:
    """A word without the remarks beside it, unless the segments show them to be a part of it."""
    word, letters = without_remarks(written), "".join(tokens)
    if not word or is_segmented(written) or not tokens:
        return written
    return min(written, word, key=lambda text: Levenshtein.distance(text, letters))


def _in_brackets(source: Source) -> list[CognateSet]:
    """The members that the source's alignments have wholly in brackets, set by set."""
    members = source.notes.in_brackets.items()
    return [CognateSet(id_, tuple(forms), scope) for (id_, scope), forms in members]


class _Importer:
    def __init__(self, source: Source, strict: Source) -> None:
        self.tables, self._source, self._corpus = Tables(), source, source.corpus
        self._loans = {
            *strict.notes.skipped_as(Skip.LOAN),
            *(entry.id for entry in source.entries if entry.loan),
        }
        self._sure = {
            (cognates.key, form)
            for cognates in (*strict.corpus.sets, *_in_brackets(strict))
            for form in cognates.forms
        }
        self._columns = _word_columns(source)
        self._spellings = source.written
        self._listed_spellings = self._spellings_in_lists()
        self._forms: dict[tuple[str, Sequence[str]], list[Form]] = defaultdict(list)
        sets = (*self._corpus.sets, *_in_brackets(source))
        for form in (form for cognates in sets for form in cognates.forms):
            self._forms[form.id, self._segments(form)].append(form)
        #: The project's ID of each word, by the source's ID and the word's segments.
        self._word_ids: dict[tuple[str, Sequence[str]], str] = {}
        self._source_ids = {entry.id for entry in source.entries}
        self._without_sounds: dict[tuple[str, str], str] = {}

    @staticmethod
    def _segments(form: Form) -> tuple[str, ...]:
        return form.segments or tuple(map(composed, form.sounds))

    def _spellings_in_lists(self) -> dict[tuple[str, Sequence[str]], str]:
        """How each word of a cell such as `hora, kote ne` is spelled, by its ID and segments.

        With automatic sets, such words have a row each, and the whole cell is their Value.
        """
        source = self._source
        cells: dict[tuple[str, ...], list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        value_column = next((i for i, name in self._columns.items() if name == "Value"), None)
        values = source.sheet.values(value_column)
        for entry in source.entries:
            if entry.variants or source.automatic:
                cell = entry.written if entry.variants else values[entry.row]
                words = [(entry.id, tokens) for tokens in (entry.tokens, *entry.variants)]
                cells[entry.language, entry.concept, tidy(cell)] += words
        listed: dict[tuple[str, Sequence[str]], str] = {}
        for (*_, cell), words in cells.items():
            if len(words) > 1 and not is_segmented(cell):
                spellings = variants(cell, segmented=False)
                if len(spellings) == len(words):
                    listed.update(zip(words, spellings, strict=True))
        return listed

    def _free_id(self, id_: str) -> str:
        """A cell's further words, and words that are no rows of the source, get IDs like 12-2."""
        candidate, count = id_, 1
        while (
            not candidate
            or candidate in self.tables[WORDS]
            or (count > 1 and candidate in self._source_ids)
        ):
            count += 1
            candidate = f"{id_}-{count}"
        return candidate

    def _add_word(self, id_: str, language: str, concept: str, cells: Mapping[str, str]) -> str:
        id_ = self._free_id(id_)
        known = {"Language_ID": language, "Parameter_ID": concept, "Entered_By": SOURCE}
        self.tables.put(WORDS, id_, {**known, **cells})
        return id_

    def _add_entry(self, entry: Entry, more: Mapping[str, str] = {}) -> None:
        row = self._source.sheet.rows[entry.row]
        cells = {name: row[i].strip() for i, name in self._columns.items()}
        written = tidy(self._spellings[entry.row]) or tidy(entry.written)
        value = tidy(cells.get("Value", ""))
        if self._source.automatic and len(variants(value, is_segmented(value))) == 1:
            written = value  # The wordlist of automatic sets has the source's spelling only there.
        for tokens in dict.fromkeys((entry.tokens, *entry.variants)):
            segments = _with_boundaries(tokens, self._forms.get((entry.id, tokens), ()))
            is_spelled = written and not entry.variants and written.split() != list(tokens)
            spelling = written if is_spelled else "".join(tokens) or "-"
            if spelling in (value or written):  # The column Value keeps the remarks.
                spelling = _spelling(spelling, tokens)
            word = {
                **cells,
                "Value": cells.get("Value") or written or " ".join(tokens),
                "Form": self._listed_spellings.get((entry.id, tokens), spelling),
                "Segments": " ".join(segments),
                "Loan": YES * (entry.id in self._loans),
                **more,
            }
            id_ = self._add_word(entry.id, entry.language, entry.concept, word)
            self._word_ids[entry.id, tokens] = id_
            if not tokens and not more:
                self._without_sounds[entry.language, entry.concept] = id_

    def _word_of(self, form: Form) -> str:
        key = form.id, self._segments(form)
        if key not in self._word_ids:  # It stands in a column beside the words, for example.
            written = form.spelling or "".join(key[1])
            spelling = _spelling(written, key[1])
            cells = {"Value": written, "Form": spelling, "Segments": " ".join(key[1])}
            self._word_ids[key] = self._add_word(form.id, form.language, form.concept, cells)
        return self._word_ids[key]

    def _add_member(self, word_id: str, set_id: str, cells: Mapping[str, str] = {}) -> Member:
        automatic = self._source.automatic
        id_ = str(len(self.tables[MEMBERS]) + 1)
        judged = {"Judged_By": FEVET if automatic else SOURCE, DETECTION: automatic}
        self.tables.put(
            MEMBERS, id_, {"Form_ID": word_id, "Cognateset_ID": set_id, **judged, **cells}
        )
        return Member(self.tables[MEMBERS][id_], self.tables[WORDS][word_id])

    def _members(self, cognates: CognateSet) -> Iterator[tuple[Member, Form]]:
        for form in cognates.forms:
            word_id = self._word_of(form)
            segments = self.tables[WORDS][word_id]["Segments"].split()
            parts = () if form.morpheme is None else _morphemes_of(form, segments)
            doubt = (cognates.key, form) not in self._sure and form.id not in self._loans
            cells = {"Morpheme_Index": as_cell(parts), "Doubt": YES * doubt}
            yield self._add_member(word_id, cognates.key, cells), form

    def _add_set(self, cognates: CognateSet, cells: Mapping[str, str]) -> None:
        """The source's alignment is taken over. Other rows say only what is in brackets."""
        self.tables.put(SETS, cognates.key, cells)
        members, words = list(self._members(cognates)), []
        for member, form in members:
            placed = dict(
                zip(_compared(form), form.columns or range(len(form.sounds)), strict=True)
            )
            words.append((member.tokens, [placed.get(position) for position in member.in_word]))
        aligned = iter(
            laid_out([word for word, (_, form) in zip(words, members, strict=True) if form.columns])
        )
        for (member, form), word in zip(members, words, strict=True):
            row = next(aligned) if form.columns else laid_out([word])[0]
            alignment = {"Alignment": " ".join(row), ALIGNED_BY: SOURCE if form.columns else ""}
            self.tables.put(MEMBERS, member.id, alignment)
        for language in sorted(cognates.withheld):
            if word_id := self._without_sounds.get((language, cognates.concept)):
                self._add_member(word_id, cognates.key)

    def _add_in_brackets(self, cognates: CognateSet, cells: Mapping[str, str]) -> None:
        """Members of which nothing is compared. Their set may have no others."""
        self.tables.put(SETS, cognates.key, cells)
        for member, _ in list(self._members(cognates)):
            (row,) = laid_out([(member.tokens, [None] * len(member.in_word))])
            self.tables.put(MEMBERS, member.id, {"Alignment": " ".join(row)})

    def _predicted_cells(self, entry: Entry) -> dict[str, str]:
        """What the row of an earlier prediction says, with any note that somebody has added."""
        sheet = self._source.sheet
        columns = ((sheet.column(name), name) for name in MARKS if name != CHECK)
        marks = {column: name for column, name in columns if column is not None}
        names = {**self._columns, **marks}.items()
        cells = {name: sheet.rows[entry.row][i].strip() for i, name in names}
        return {name: cell for name, cell in cells.items() if cell and name != "Value"}

    def _add_predictions(self) -> None:
        """Earlier predictions stay predictions. One that was edited is still never replaced."""
        source = self._source
        keys = {(cognates.id, cognates.scope): cognates.key for cognates in self._corpus.sets}
        for (place, sounds), entry in zip_longest(source.stored, source.predicted):
            set_ids, concept, language = place
            segments = entry.tokens if entry else list(map(composed, sounds))
            spelling = "*" + "".join(map(composed, sounds))
            word = {
                "Value": f"{spelling} {IN_VALUE}",
                "Form": spelling,
                "Segments": " ".join(segments),
                "Entered_By": FEVET,
                METHOD: "fevet (taken from the source)",
                **(self._predicted_cells(entry) if entry else {}),
            }
            word[CHECK] = "edited" if place in source.edited else prediction_stamp(word)
            id_ = entry.id if entry else f"predicted-{language}-{set_ids}"
            word_id = self._add_word(id_, language, concept, word)
            is_compound = 1 < len(morphemes(segments)) == len(set_ids.split())
            for part, set_id in enumerate(set_ids.split() if is_compound else [set_ids]):
                if key := keys.get((set_id, "")) or keys.get((set_id, concept)):
                    cells = {"Judged_By": FEVET, "Morpheme_Index": as_cell([part] * is_compound)}
                    self._add_member(word_id, key, cells)

    def _add_languages_and_concepts(self) -> None:
        corpus, source, words = self._corpus, self._source, self.tables[WORDS]
        further = _further_cells(source.language_table, LANGUAGES)
        for id_ in dict.fromkeys([*corpus.languages, *words.distinct("Language_ID")]):
            cells = {
                "Name": corpus.language_names.get(id_, id_),
                "Glottocode": source.glottocodes.get(id_, ""),
                "Is_Proto": YES if corpus.is_reconstructed(id_) else "false",
            }
            self.tables.put(LANGUAGES, id_, cells | further.get(id_, {}))
        further = _further_cells(source.concept_table, CONCEPTS)
        for id_ in dict.fromkeys([*corpus.glosses, *words.distinct("Parameter_ID")]):
            self.tables.put(CONCEPTS, id_, {"Name": corpus.gloss(id_), **further.get(id_, {})})

    def run(self) -> Tables:
        for entry in self._source.entries:
            if entry.recorded:
                self._add_entry(entry)
        keys = {(cognates.id, cognates.scope): cognates.key for cognates in self._corpus.sets}
        for entry, set_id in self._source.lacking.items():
            self._add_entry(entry, {LACKS: keys.get((set_id, entry.concept), set_id)})
        further = _further_cells(self._source.set_table, SETS)
        for cognates in self._corpus.sets:
            if cognates.forms:
                self._add_set(cognates, further.get(cognates.id, {}))
        for cognates in _in_brackets(self._source):
            self._add_in_brackets(cognates, further.get(cognates.id, {}))
        self._add_predictions()
        self._add_languages_and_concepts()
        self.tables.changes.clear()
        return self.tables


def imported(source: Source, strict: Source) -> Tables:
    """The tables of a dataset, before fevet has compared anything.

    `source` was read with its loans and doubtful members, and `strict` without them.
    """
    return _Importer(source, strict).run()
