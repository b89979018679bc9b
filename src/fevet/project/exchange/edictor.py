"""A project as a wordlist for EDICTOR, LingPy and LingRex.

fevet's guesses carry the marks that they have in any wordlist. EDICTOR drops comments, so it is a
column that says from which export a row comes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fevet import __version__
from fevet.corpus.sets import Word
from fevet.errors import counted
from fevet.io.marks import (
    ALIGNED_BY,
    ALTERNATIVES,
    AUTOMATIC,
    CHECK,
    DETECTION,
    DRAFTED,
    IN_VALUE,
    LACKS,
    METHOD,
    PROBABILITY,
)
from fevet.io.saving.files import digest
from fevet.io.saving.outputs import check_outputs
from fevet.io.saving.staging import write_file
from fevet.io.stamps import alignment_stamp, stamp, stamped
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import check_name, dataset_file
from fevet.io.text import header_key, tidy
from fevet.io.wordlists.columns import PROJECT_ROW
from fevet.io.wordlists.edictor import with_settings
from fevet.io.wordlists.numbers import whole_numbers
from fevet.io.wordlists.structure import Structures
from fevet.phonology.notation import (
    GAP,
    in_brackets,
    joined_morphemes,
    morphemes,
    normalise,
    to_word,
)
from fevet.project.ancestors import Site
from fevet.project.exchange.editions import Edition
from fevet.project.members import (
    LAYOUT_MARKS,
    AlignedSet,
    Member,
    is_prediction,
    says_yes,
    was_edited,
)
from fevet.project.schema import (
    CONCEPTS,
    FEVET,
    HISTORY_FOLDER,
    LINGUIST,
    MEMBERS,
    SETS,
    SOURCE_FOLDER,
    TABLES,
    TEXTS,
    WORDS,
    YES,
)
from fevet.project.state import State
from fevet.project.tables import Row

#: The wordlist's names for the columns of `forms.csv` that it repeats as they are.
PLAIN_COLUMNS = {
    **{"Value": "VALUE", "Form": "FORM", "Comment": "NOTE", "Source": "SOURCE"},
    **{name: header_key(name) for name in (METHOD, PROBABILITY, ALTERNATIVES, DRAFTED)},
}
#: The columns that fevet fills anew in each export.
OWN_COLUMNS = (
    *("ID", "DOCULECT", "CONCEPT", "VALUE", "FORM", "IPA", "TOKENS", "COGID", "COGIDS"),
    *("ALIGNMENT", "PATTERNS", "STRUCTURE", "NOTE", "SOURCE", "BORROWED", "DOUBT"),
    *map(header_key, (ALIGNED_BY, DETECTION, METHOD, PROBABILITY, ALTERNATIVES, CHECK)),
    *(*map(header_key, (DRAFTED, LACKS)), "FORM_ID", "COGNATESET_ID", PROJECT_ROW),
)
#: How the IDs of drafts start, which are no words of the project.
DRAFT_PREFIX = "fevet-draft-"
#: In a baseline: the cell that says which morphemes each ID of a row is for, and the cell that
#: marks a membership for which the row has no room.
PARTS, UNSHOWN = "fevet parts", "Unshown"


class Piece(NamedTuple):
    """What has one cognate ID in the wordlist: a word, a morpheme, or several in one set."""

    tokens: list[str]
    #: Its row of `cognates.csv`, if it is in a set.
    member: Row
    #: Which of the word's morphemes it is, as under Morpheme_Index. "" stands for all.
    part: str = ""


def further_columns(state: State) -> dict[str, str]:
    """The wordlist's name for each other column of `forms.csv`."""
    known = {*TABLES[WORDS].columns, *PLAIN_COLUMNS, LACKS, CHECK}
    names = (name for name in state[WORDS].header if name not in known)
    return {
        name: f"EARLIER_{header_key(name)}" if header_key(name) in OWN_COLUMNS else header_key(name)
        for name in names
    }


def concept_names(state: State) -> dict[str, str]:
    """Each concept's gloss, with its ID if another has the same."""
    concepts = state[CONCEPTS]
    names = {id_: tidy(row.get("Name", id_)) for id_, row in concepts.items()}
    return {
        id_: f"{name} ({id_})" if concepts.where("Name", name)[1:] else name
        for id_, name in names.items()
    }


def _pieces(word: Row, rows: Sequence[Row], by_morpheme: bool) -> list[Piece]:
    """Of two sets for the same sounds, a wordlist can show only the first."""
    parts = morphemes(word.get("Segments", "").split())
    if not by_morpheme or not parts:
        return [Piece(joined_morphemes(parts), rows[0] if rows else {})]
    owners: list[Row] = [{} for _ in parts]
    for row in rows:
        chosen = Member(row, word).morphemes or range(len(parts))
        if (
            not any(owners[min(chosen) : max(chosen) + 1])
            and len(chosen) == max(chosen) - min(chosen) + 1
        ):
            owners[min(chosen) : max(chosen) + 1] = [row] * len(chosen)
    pieces: list[Piece] = []
    for number, (part, owner) in enumerate(zip(parts, owners, strict=True), 1):
        if owner and pieces and pieces[-1].member is owner:  # One ID goes with one morpheme.
            pieces[-1].tokens.extend(part)
        else:
            index = owner.get("Morpheme_Index", "") if owner else str(number)
            pieces.append(Piece(list(part), owner, index if parts[1:] else ""))
    return pieces


def _placed_like(aligned: AlignedSet, tokens: Sequence[str]) -> dict[int, Word]:
    """By column: the segments of a word that is laid beside each column's commonest sound."""
    counts = (
        Counter(sound for sound in column.values() if sound != GAP) for column in aligned.reflexes
    )
    usual = {column: sounds.most_common(1)[0][0] for column, sounds in enumerate(counts) if sounds}
    columns, segments = list(usual), list(filter(normalise, tokens))
    placed: dict[int, Word] = defaultdict(tuple)
    for block in Levenshtein.opcodes(list(usual.values()), to_word(segments)) if usual else ():
        for step, segment in enumerate(segments[block.dest_start : block.dest_end]):
            position = (
                max(0, block.src_start - 1) if block.tag == "insert" else block.src_start + step
            )
            placed[columns[position]] += (segment,)
    return placed


def _spread(aligned: AlignedSet, site: Site, segments: Word) -> dict[int, Word]:
    """By column: a site's proto-sounds, in those of its columns that have most sounds."""

    def size(column: int) -> int:
        return sum(sound != GAP for sound in aligned.reflexes[column].values())

    *earlier, last = sorted(sorted(site.columns, key=size, reverse=True)[: len(segments) or 1])
    placed: dict[int, Word] = {column: (segments[i],) for i, column in enumerate(earlier)}
    return placed | {last: segments[len(earlier) :]}


def export_baseline_path(export_stamp: str) -> str:
    return f"{SOURCE_FOLDER}/exports/{export_stamp}.json"


class Export:
    """`sheet` is the wordlist, and `baseline` says what each of its rows stands for."""

    def __init__(self, state: State, path: Path, ancestor: str | None = None) -> None:
        self._state, self._ancestor = state, state.ancestor(ancestor)
        self._by_morpheme = bool(state[MEMBERS].distinct("Morpheme_Index"))
        self._set_numbers = whole_numbers(list(state[SETS]))
        self._concepts, self._further = concept_names(state), further_columns(state)
        self._structures = Structures(())
        # A draft that was once written among the words may be outdated, and gives way to today's.
        self._words = {
            id_: word
            for id_, word in state[WORDS].items()
            if word["Language_ID"] != self._ancestor.id
            or not is_prediction(word)
            or was_edited(word)
        }
        self._members = {id_: state[MEMBERS].where("Form_ID", id_) for id_ in self._words}
        drafted = list(self._drafts())
        self._words |= {word["ID"]: word for word, _ in drafted}
        self._members |= {word["ID"]: [row] for word, row in drafted}
        self._row_numbers = whole_numbers(list(self._words))
        self.baseline = Edition(set_ids=self._set_numbers)
        rows = [self._row(word) for word in self._words.values()]
        self.baseline.sets = {
            set_id: {"Comment": row["Comment"]} if "Comment" in row else {}
            for set_id, row in state[SETS].items()
        }
        self.baseline.pattern_ids = {
            str(number): str(number) for number in self._ancestor.pattern_rows
        }
        #: It differs between any two exports that differ.
        self.stamp = stamp(
            [digest(self.baseline.content()), *("\t".join(row.values()) for row in rows)]
        )
        self.sheet = self._sheet(path, rows)

    def _drafts(self) -> Iterator[tuple[Row, Row]]:
        """The proto-forms that follow from the patterns, each as a word and its membership."""
        state, ancestor = self._state, self._ancestor
        decisions = sum("Decision" in row for row in ancestor.pattern_rows.values())
        sets = ", from automatic cognate sets" if state[MEMBERS].distinct(DETECTION) else ""
        method = f"fevet {__version__} (draft, {counted(decisions, 'decision')}{sets})"
        words = state[WORDS].where("Language_ID", ancestor.id)
        filled = {
            row["Cognateset_ID"] for word in words for row in self._members.get(word["ID"], ())
        }
        for set_id, segments in ancestor.proto_forms().items():
            if set_id not in filled:
                id_, spelling = f"{DRAFT_PREFIX}{set_id}", f"*{''.join(segments)}"
                word = {
                    "ID": id_,
                    "Language_ID": ancestor.id,
                    "Parameter_ID": state.set(set_id).stored.concept,
                    "Value": f"{spelling} {IN_VALUE}",
                    "Form": spelling,
                    "Segments": " ".join(segments),
                    "Comment": state[SETS][set_id].get("Comment", ""),
                    METHOD: method,
                }
                yield word, {"ID": id_, "Cognateset_ID": set_id, "Judged_By": FEVET}

    def _predicted_row(self, set_id: str, language: str, tokens: Sequence[str]) -> list[str]:
        """A predicted word in its set's columns. Where it has more sounds, they share a column."""
        aligned = self._state.set(set_id)
        model = next((member.cells for member in aligned.members if member.in_word), tokens)
        row = [cell if cell in ("(", ")") else GAP for cell in model]
        sounds: dict[int, Word] = {}
        for site in self._ancestor.sites(aligned):
            sounds |= _spread(aligned, site, self._ancestor.sounds[site.pattern])
        if language != self._ancestor.id or sum(sounds.values(), ()) != tuple(tokens):
            sounds = _placed_like(aligned, tokens)
        for column, segments in sounds.items():
            row[column] = ".".join(segments) or GAP
        return row if sounds else list(tokens)

    def _aligned(self, word: Row, piece: Piece) -> tuple[list[str], list[str]]:
        """A piece's row of its alignment, and the pattern of each column outside the brackets."""
        if not piece.member or not piece.tokens:
            return piece.tokens, ["0"] * len(piece.tokens)
        set_id = piece.member["Cognateset_ID"]
        aligned, cells = self._state.set(set_id), piece.member.get("Alignment", "").split()
        if is_prediction(word):
            cells = self._predicted_row(set_id, word["Language_ID"], piece.tokens)
        numbers = aligned.column_rows.get(self._ancestor.id, {}).get("Patterns", "").split()
        columns, inside = list(range(len(cells))), in_brackets(cells)
        if self._by_morpheme and any("+" in member.cells for member in aligned.members):
            spoken = set(aligned.occupants.values())
            columns = [i for i in columns if i in spoken or cells[i] not in (GAP, "+")]
        numbers = numbers if len(numbers) == len(cells) else ["0"] * len(cells)
        return [cells[i] for i in columns], [numbers[i] for i in columns if not inside[i]]

    def _structure(self, alignment: str) -> str:
        """LingRex wants a label for each cell that is no gap, and so also for a bracket."""
        cells = [cell for cell in alignment.split() if cell != GAP]
        labels = self._structures.of(" ".join(cells), "", "").split()
        return " ".join(
            cell if cell in LAYOUT_MARKS else label
            for cell, label in zip(cells, labels, strict=True)
        )

    def _row(self, word: Row) -> dict[str, str]:
        pieces = _pieces(word, self._members[word["ID"]], self._by_morpheme)
        members = [piece.member for piece in pieces if piece.member]
        aligned = [self._aligned(word, piece) for piece in pieces]
        alignment = " + ".join(" ".join(cells) for cells, _ in aligned)
        tokens = joined_morphemes([piece.tokens for piece in pieces])
        if is_prediction(word):
            tokens = [cell for cell in alignment.split() if cell not in LAYOUT_MARKS]
        by_people = not is_prediction(word) and all(
            member.get(ALIGNED_BY, FEVET) != FEVET for member in members or [{}]
        )
        set_ids = [piece.member.get("Cognateset_ID", "") for piece in pieces]
        guessed = [
            member.get(DETECTION, AUTOMATIC * (member.get("Judged_By") == FEVET))
            for member in members
        ]
        cells = {
            "ID": self._row_numbers[word["ID"]],
            "DOCULECT": word["Language_ID"],
            "CONCEPT": self._concepts.get(word.get("Parameter_ID", ""), " ".join(set_ids)) or "?",
            **{name: word.get(column, "") for column, name in PLAIN_COLUMNS.items()},
            **{name: word.get(column, "") for column, name in self._further.items()},
            "IPA": "".join(to_word(tokens)) or word.get("Form", ""),
            "TOKENS": " ".join(tokens),
            "COGIDS" if self._by_morpheme else "COGID": " ".join(
                self._set_numbers.get(id_, "0") for id_ in set_ids
            ),
            "ALIGNMENT": alignment,
            "PATTERNS": " + ".join(" ".join(numbers) for _, numbers in aligned),
            "STRUCTURE": self._structure(alignment),
            "BORROWED": "yes" * says_yes(word, "Loan"),
            "DOUBT": "yes" * any(says_yes(member, "Doubt") for member in members),
            header_key(ALIGNED_BY): ""
            if by_people or not alignment
            else alignment_stamp(alignment),
            header_key(DETECTION): "" if is_prediction(word) else max(guessed, default=""),
            header_key(LACKS): self._set_numbers.get(word.get(LACKS, ""), word.get(LACKS, "")),
            "FORM_ID": word["ID"],
            "COGNATESET_ID": " ".join(filter(None, set_ids)),
        }
        self._remember(word, pieces, aligned, by_people)
        return {name: tidy(cell) for name, cell in cells.items()}

    def _remember(
        self,
        word: Row,
        pieces: Sequence[Piece],
        aligned: Sequence[tuple[list[str], list[str]]],
        by_people: bool,
    ) -> None:
        """Put a word into the baseline, with its sets' rows as the wordlist shows them."""
        id_, members = word["ID"], []
        for piece, (cells, numbers) in zip(pieces, aligned, strict=True):
            shown = {"Alignment": " ".join(cells), "Patterns": " ".join(numbers)}
            shown[ALIGNED_BY] = "" if not cells else LINGUIST if by_people else FEVET
            members += [{**piece.member, **shown}] if piece.member else []
        shown_ids = {row["ID"] for row in members}
        unshown = (row for row in self._members[id_] if row["ID"] not in shown_ids)
        members += ({**row, ALIGNED_BY: "", UNSHOWN: YES} for row in unshown)
        self.baseline.words[id_] = {
            name: cell for name, cell in word.items() if cell and name != "ID"
        }
        self.baseline.members[id_] = [
            {name: cell for name, cell in row.items() if cell and name not in ("ID", "Form_ID")}
            for row in members
        ]
        self.baseline.cells[id_] = {PARTS: "|".join(piece.part for piece in pieces)}

    def _sheet(self, path: Path, rows: Sequence[Mapping[str, str]]) -> Sheet:
        """The columns that would be empty are left out, but for those that one may want to fill."""
        always = ("NOTE", "BORROWED", "DOUBT", PROJECT_ROW)
        filled = {name for row in rows for name, cell in row.items() if cell}
        if header_key(METHOD) in filled:
            filled.add(header_key(CHECK))
        header = [
            name
            for name in (*OWN_COLUMNS, *self._further.values())
            if name in filled or name in always
        ]
        lines = []
        for word, row in zip(self._words.values(), rows, strict=True):
            cells = {**row, PROJECT_ROW: f"{self.stamp}-{row['ID']}"}
            self.baseline.word_ids[word["ID"]] = cells[PROJECT_ROW]
            filled_cells = {name: cell for name, cell in cells.items() if cell}
            self.baseline.cells[word["ID"]] = {**self.baseline.cells[word["ID"]], **filled_cells}
            line = tuple(cells.get(name, "") for name in header)
            is_draft = word["ID"].startswith(DRAFT_PREFIX)
            is_intact = is_draft or (is_prediction(word) and not was_edited(word))
            lines.append(stamped(header, line) if is_intact else line)
        sheet = Sheet(path, header, lines, range(3, len(lines) + 3))
        with_settings(sheet, ())
        return sheet


def write_wordlist(
    state: State, project: Path, path: Path, force: bool, ancestor: str | None = None
) -> None:
    """Write the wordlist, and keep in the `project` folder what it held, for its return."""
    check_name(path)
    files = [project / name for name in (*TABLES, *TEXTS)]
    check_outputs([*files, project / SOURCE_FOLDER, project / HISTORY_FOLDER], [path], force)
    export = Export(state, path, ancestor)
    kept = project / export_baseline_path(export.stamp)
    if not kept.exists():
        write_file(kept, export.baseline.content(), False)
    write_file(path, dataset_file(path, export.sheet, export.sheet, "\t"), force)
