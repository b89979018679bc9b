"""Reading a wordlist that a project wrote, after it was edited in EDICTOR or elsewhere.

Each row is read beside the row that it was, so a cell that is unchanged, or whose column is gone,
stands for just what the project had: also for what a wordlist cannot show.

Of a row, `cells` is what the file has now, `exported` is what fevet wrote there, and `base` is the
project's word at that time. The last two are empty for a new row.
"""

import re
from collections.abc import Iterator
from itertools import count

from fevet.errors import FevetError, counted
from fevet.io.judgements import PERHAPS_UNJUDGED, UNJUDGED, membership, morpheme_ids
from fevet.io.loans import answer
from fevet.io.marks import (
    ALIGNED_BY,
    DETECTION,
    DRAFTED,
    MARKS,
    METHOD,
    draft_mark,
    is_marked,
)
from fevet.io.stamps import aligned_by_program
from fevet.io.tables.sheet import Sheet
from fevet.io.text import from_text, header_key, is_number, tidy, tidy_id
from fevet.io.wordlists.columns import PROJECT_ROW, QUINTILES
from fevet.phonology.notation import morphemes
from fevet.project.edits.checking import named, segments_of
from fevet.project.edits.words import NEW_WORD_PREFIX
from fevet.project.exchange.edictor import (
    DRAFT_PREFIX,
    OWN_COLUMNS,
    PARTS,
    PLAIN_COLUMNS,
    UNSHOWN,
    concept_names,
    further_columns,
)
from fevet.project.exchange.editions import Edition
from fevet.project.exchange.matching import SetMatcher, free_id, matched_names, new_set_ids
from fevet.project.exchange.merging import part_of
from fevet.project.history import Conflict
from fevet.project.importing import column_name
from fevet.project.members import is_prediction
from fevet.project.schema import (
    CONCEPTS,
    FEVET,
    LANGUAGES,
    LINGUIST,
    WORDS,
    YES,
)
from fevet.project.state import State
from fevet.project.tables import Row

#: What R and pandas write into cells that were empty.
_FILLERS = ("NA", "NaN")
#: What identifies an exported row: the stamp of the export, and the row's ID in it.
_ROW_NAME = re.compile(r"([a-z]{8})-(\d+)")


def _row_names(sheet: Sheet) -> list[str]:
    column = sheet.column(PROJECT_ROW, PROJECT_ROW.replace("_", ""))
    return [name if _ROW_NAME.fullmatch(name) else "" for name in map(tidy, sheet.values(column))]


def export_stamp(sheet: Sheet) -> str:
    """The stamp of the export that a table comes from. Empty if it comes from none."""
    stamps = {name.partition("-")[0] for name in _row_names(sheet) if name}
    if len(stamps) > 1:
        raise FevetError(f"{sheet.path} has rows from several exports. Add each file by itself.")
    return min(stamps, default="")


def _divided(cell: str, count: int) -> list[str]:
    """A cell's part for each of so many morphemes. They are empty if it has another number."""
    parts = [part.strip() for part in f" {cell} ".split(" + ")] if count > 1 else [cell]
    return parts if len(parts) == count else [""] * count


def _with_hidden_boundaries(tokens: list[str], exported: Row, word: Row) -> list[str]:
    """Segments with the boundaries that the wordlist left out, if they still have their places."""
    known = word.get("Segments", "").split()
    old_tokens = exported.get("TOKENS", "").split()
    same_shape = list(map(len, morphemes(tokens))) == list(map(len, morphemes(old_tokens)))
    sounds = [token for token in tokens if token != "+"]
    if not same_shape or len(sounds) != len(known) - known.count("+"):
        return tokens
    return [token if token == "+" else sounds.pop(0) for token in known]


class Returned:
    """Reads a returned wordlist into `edition`, which has its content with the project's IDs.

    `base` is what the export held. New words and sets get no IDs that are among the used ones.
    """

    def __init__(
        self, state: State, sheet: Sheet, base: Edition, used_words: set[str], used_sets: set[str]
    ) -> None:
        self._state, self._base = state, base
        self.edition, self.conflicts = Edition(), list[Conflict]()
        self._concepts = {name: id_ for id_, name in concept_names(state).items()}
        self._by_morpheme = any("COGIDS" in cells for cells in base.cells.values())
        self._set_column = "COGIDS" if self._by_morpheme else "COGID"
        self._columns = {
            key: name for name, key in (PLAIN_COLUMNS | further_columns(state)).items()
        }
        for i, key in enumerate(sheet.keys):
            if key and key not in (*self._columns, *OWN_COLUMNS, QUINTILES, "PROJECTROW"):
                self._columns[key] = column_name(sheet.name(i), state[WORDS].header)
        self._check_columns(sheet)
        names = (f"{NEW_WORD_PREFIX}{number}" for number in count(1))
        self._new_ids = (id_ for id_ in names if id_ not in used_words and id_ not in base.words)
        self._set_notes: dict[str, str] = {}
        id_by_name = {name: id_ for id_, name in base.word_ids.items()}
        for i, name in enumerate(self._names(sheet, id_by_name)):
            row = zip(sheet.keys, sheet.rows[i], strict=True)
            cells = {key: from_text(tidy(cell)) for key, cell in row}
            self._read_row(id_by_name.get(name, ""), name, cells, sheet.where(i))
        self._name_sets(used_sets)

    def _check_columns(self, sheet: Sheet) -> None:
        for key in ("DOCULECT", "TOKENS", self._set_column):
            if sheet.column(key) is None:
                raise FevetError(
                    f"{sheet.path} has lost its column {key}. Save it with all columns."
                )
        other = "COGID" if self._by_morpheme else "COGIDS"
        if any(cell.strip("0 ") for cell in sheet.values(sheet.column(other))):
            message = (
                f"The column {other} was not read. The project's sets are under {self._set_column}."
            )
            self.conflicts.append(Conflict(message))

    def _names(self, sheet: Sheet, id_by_name: Row) -> Iterator[str]:
        """The name by which each row is recognised. A new or copied row is named after its ID.

        Of rows with one name, the original is the one with the exported ID, or else the first.
        """
        names, ids = _row_names(sheet), list(map(tidy_id, sheet.values(sheet.column("ID"))))
        originals: dict[str, int] = {}
        for i, name in enumerate(names):
            exported = self._base.cells.get(id_by_name.get(name, ""), {})
            if name not in originals or ids[i] == exported.get("ID"):
                originals[name] = i
        for i, name in enumerate(names):
            yield name if name and originals[name] == i else f"ID {ids[i] or i}"

    def _language(self, name: str) -> str:
        id_ = matched_names({name: {"Name": name}}, self._state[LANGUAGES])[name]
        if id_ not in self._state[LANGUAGES]:
            self.edition.languages[id_] = {"Name": name}
        return id_

    def _concept(self, name: str) -> str:
        if name and name not in self._concepts:
            self._concepts[name] = id_ = free_id(name, self._state[CONCEPTS])
            self.edition.concepts[id_] = {"Name": name}
        return self._concepts.get(name, "")

    def _word(self, base: Row, exported: Row, cells: Row, where: str) -> dict[str, str]:
        """A row of `forms.csv`: `base`, with the changes that were made to the exported cells."""
        changed = {key: cell for key, cell in cells.items() if cell != exported.get(key, "")}
        word = {
            **base,
            **{self._columns[key]: changed[key] for key in changed.keys() & self._columns},
        }
        if "DOCULECT" in changed:
            word["Language_ID"] = self._language(changed["DOCULECT"])
        if "CONCEPT" in changed:
            word["Parameter_ID"] = self._concept(changed["CONCEPT"])
        if changed.keys() & {"BORROWED", self._set_column}:
            numbers = morpheme_ids(cells[self._set_column])
            has_negative_id = any(membership(number).loan for number in numbers)
            is_loan = has_negative_id or answer(cells.get("BORROWED", "")) is not False
            word["Loan"] = YES if is_loan else ""
        spelling = word.get("Form") or cells.get("IPA") or word.get("Value", "")
        typed = cells["TOKENS"] or ("" if base else spelling)
        if "TOKENS" in changed or not base:
            tokens = (
                segments_of(self._state, word["Language_ID"], typed, where)
                if typed.strip("-")
                else []
            )
            word["Segments"] = " ".join(_with_hidden_boundaries(tokens, exported, base))
        word["Form"] = spelling or word.get("Segments", "").replace(" ", "") or "-"
        word["Value"] = word.get("Value") or base.get("Value") or word["Form"]
        return {column: cell for column, cell in word.items() if cell}

    def _members(self, id_: str, word: Row, cells: dict[str, str], where: str) -> Iterator[Row]:
        """A word's rows of `cognates.csv`, with the file's set numbers until `_name_sets` runs.

        It also notes in `cells` which morphemes each number is for, where "" is the whole word.
        """
        exported, old_rows = self._base.cells.get(id_, {}), self._base.members.get(id_, ())
        numbers = morpheme_ids(cells[self._set_column])
        count = len(morphemes(word.get("Segments", "").split()))
        parts = [str(i + 1) for i in range(count)] if self._by_morpheme and count > 1 else [""]
        if exported and count == len(morphemes(self._base.words[id_].get("Segments", "").split())):
            parts = exported[PARTS].split("|")
        if self._by_morpheme and not exported and len(numbers) == 1 and numbers != ["0"]:
            parts = [""]  # A new word with a single number is in that set as a whole.
        if len(numbers) != len(parts) and set(numbers) - {"0", *UNJUDGED}:
            raise FevetError(
                f"{where}: {self._set_column} has {counted(len(numbers), 'ID')}, and the word "
                f"needs {len(parts)}. Correct it, or the + in TOKENS."
            )
        cells[PARTS] = "|".join(parts)
        alignment = cells.get("ALIGNMENT", "")
        is_guess = aligned_by_program(cells.get(header_key(ALIGNED_BY), ""), alignment)
        rows = _divided(alignment, len(parts))
        pattern_cells = _divided(cells.get("PATTERNS", ""), len(parts))
        for part, number, row, patterns in zip(parts, numbers, rows, pattern_cells, strict=False):
            set_id, doubt, _ = membership(number)
            if set_id in ("0", *UNJUDGED) or set_id.casefold() in PERHAPS_UNJUDGED:
                continue
            if not is_number(set_id):
                raise FevetError(
                    f"{where}: '{number}' names no set. Write a number, or 0 for none."
                )
            in_same_set = (
                old for old in old_rows if self._base.set_ids.get(old["Cognateset_ID"]) == set_id
            )
            old = next((old for old in in_same_set if part_of(word, old) == part), {})
            member = {"Judged_By": FEVET if is_prediction(word) else LINGUIST, **old}
            if doubt or cells.get("DOUBT", "") != exported.get("DOUBT", ""):
                is_doubtful = doubt or answer(cells.get("DOUBT", "")) is not False
                member |= {"Doubt": YES if is_doubtful else "", "Judged_By": LINGUIST}
            if exported.get(header_key(DETECTION)) and not cells[header_key(DETECTION)]:
                member |= {DETECTION: "", "Judged_By": LINGUIST}
            member |= {
                "Cognateset_ID": set_id,
                "Alignment": row,
                "Patterns": patterns.replace("+", "0"),
            }
            member |= {"Morpheme_Index": old.get("Morpheme_Index", part)}
            member[ALIGNED_BY] = row and (FEVET if is_guess else LINGUIST)
            yield {column: cell for column, cell in member.items() if cell}

    def _is_adopted(self, id_: str, cells: Row) -> bool:
        """Whether a guess has become the linguist's word: it has lost its marks, or it is a
        proto-form that they have corrected. A corrected prediction is no attested word."""
        word = self._base.words[id_]
        if not cells.get(header_key(METHOD)) and not is_marked(cells.get("VALUE", "")):
            return True
        is_corrected = cells["TOKENS"] != self._base.cells[id_].get("TOKENS", "")
        if is_corrected and word["Language_ID"] not in self._state.ancestor_ids:
            message = (
                f"{named(self._state, word)} ({id_}): the file has '{cells['TOKENS']}', still "
                f"marked as predicted. If it is attested, empty its {header_key(METHOD)} and VALUE."
            )
            self.conflicts.append(Conflict(message, id_))
            return False
        return is_corrected

    def _adopted(self, id_: str, cells: Row, where: str) -> dict[str, str]:
        """The word that an adopted guess becomes, without fevet's spelling and marks."""
        exported = self._base.cells[id_]
        typed = {
            key: cell
            for key, cell in cells.items()
            if cell != exported.get(key) and not is_marked(cell)
        }
        if id_.startswith(DRAFT_PREFIX):  # Its note is the set's.
            typed.pop("NOTE", "")
        kept = {key: cells[key] for key in ("DOCULECT", "CONCEPT", "TOKENS", self._set_column)}
        word = self._word({"Entered_By": LINGUIST}, {}, typed | kept, where)
        language = word["Language_ID"]
        if language in self._state.ancestor_ids and cells["TOKENS"] == exported.get("TOKENS"):
            word[DRAFTED] = draft_mark(language)
        return {column: cell for column, cell in word.items() if column not in MARKS}

    def _read_row(self, id_: str, name: str, given: Row, where: str) -> None:
        """Add a row to the edition. `id_` is its word's in the project, and "" for a new row."""
        base, exported = self._base.words.get(id_, {}), self._base.cells.get(id_, {})
        fillers = {
            key: "" for key, cell in given.items() if cell in _FILLERS and key not in exported
        }
        cells = {**exported, **given, **fillers}
        if id_.startswith(DRAFT_PREFIX) and cells.get("NOTE", "") != exported.get("NOTE", ""):
            self._set_notes[id_.removeprefix(DRAFT_PREFIX)] = cells["NOTE"]
        if not base:
            if not any(cells.get(key) for key in ("TOKENS", "IPA", "FORM", "VALUE", "NOTE")):
                return
            word = self._word({}, {}, cells, where)
            word["Entered_By"] = FEVET if is_prediction(word) else LINGUIST
            id_ = next(self._new_ids)
        elif not is_prediction(base):
            word = self._word(base, exported, cells, where)
        elif self._is_adopted(id_, cells):
            word, id_ = self._adopted(id_, cells, where), next(self._new_ids)
        else:  # Of a row that is still a prediction, only the note can change.
            if cells[self._set_column] != exported.get(self._set_column):
                message = f"{where}: a prediction stays in the set for which fevet made it."
                self.conflicts.append(Conflict(message))
            word = self._word(
                base, exported, {"TOKENS": "", **exported, "NOTE": cells.get("NOTE", "")}, where
            )
            cells |= {key: exported.get(key, "") for key in ("TOKENS", self._set_column)}
        self.edition.members[id_] = list(self._members(id_, word, cells, where))
        self.edition.words[id_], self.edition.word_ids[id_] = word, name
        self.edition.cells[id_] = {key: cell for key, cell in cells.items() if cell or key == PARTS}

    def _name_sets(self, used: set[str]) -> None:
        """Give the sets the project's IDs. One that was only renumbered stays the same set."""
        new, base = self.edition, self._base
        old_members = {
            id_: base.members.get(id_, ())
            for id_, word in new.words.items()
            if not is_prediction(word)
        }
        ids = SetMatcher(new, base).by_words(old_members, base.set_ids)
        paired = set(ids.values())
        ids = {number: id_ for id_, number in base.set_ids.items() if id_ not in paired} | ids
        numbers = dict.fromkeys(
            row["Cognateset_ID"] for rows in new.members.values() for row in rows
        )
        ids |= new_set_ids(
            [number for number in numbers if number not in ids], {*used, *base.set_ids}
        )
        for id_, rows in list(new.members.items()):
            shown = [{**row, "Cognateset_ID": ids[row["Cognateset_ID"]]} for row in rows]
            # Memberships for which the wordlist had no room stay as they were.
            unshown = [row for row in base.members.get(id_, ()) if UNSHOWN in row]
            new.members[id_] = shown + unshown
        new.set_ids = {id_: number for number, id_ in ids.items()}
        new.sets = dict(base.sets)
        for id_, note in self._set_notes.items():
            new.sets[id_] = {"Comment": note} if note else {}
