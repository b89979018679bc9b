"""The table of decisions: the file of patterns with proto-sounds filled in, or a handbook's."""

import logging
import re
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

import regex

from fevet.comparison.rhymes import PARTS
from fevet.corpus.decisions import DecisionRow, WrittenPattern
from fevet.corpus.sets import Corpus
from fevet.errors import FevetError, listing
from fevet.io.limits import check_count
from fevet.io.tables.files import read_sheets
from fevet.io.tables.sheet import Sheet
from fevet.io.text import RESAVE, from_text, header_key, is_number, segments_in, tidy, tidy_id
from fevet.phonology.notation import GAP, PRIMES, Word, composed, glued, normalise, to_word
from fevet.phonology.segmenting import is_vowel, separated

log = logging.getLogger("fevet")
#: The columns before those of the languages, and after them.
BEFORE = ("Pattern", "Proposal", "Decision", "Context", "Count")
AFTER = ("Reason", "Follows", "Reflex_Counts", "Sets", "Columns")
#: In a table of initials, rhymes and tones, this column says which a pattern is.
PART = "Part"
#: How people write that there is no sound.
ZEROS = ("∅", "Ø", "⌀", "0", "-", "–", "—", "zero")
MAX_DECISIONS = 20_000
_OWN = {header_key(name) for name in (*BEFORE, *AFTER)}
_NOTES = re.compile(r"NOTES?|COMMENTS?|REMARKS?|SOURCES?|EXAMPLES?|NO|ID")
#: A comma, a slash or a tilde divides reflexes, and one in brackets is a rarer one.
_BETWEEN = re.compile(r"[,;/~()]|\s+or\s+")
#: fevet's own description of a context is wholly in brackets, as in `(_ i: 9 of 10)`.
_DESCRIPTION = re.compile(r"\([^()]*_[^()]*\)")
#: A spreadsheet may show the count 1200 as `1,200`, and takes the column 2:3 for `02:03:00`.
_THOUSANDS = re.compile(r"(?<=\d)[,.'’ ](?=\d{3}(?!\d))")
_AS_TIME = re.compile(r"^0?(\d+):(?=\d\d)0?([1-9]\d?)(?::00)?$")
#: LingRex writes this for a language without data, and `-` for a loss.
_NO_DATA = "Ø"
#: Letters or numbers with their diacritics. Dots group sounds, as in `k.j`.
_SYMBOL = regex.compile(rf"(?:[\p{{L}}\p{{N}}\p{{Sk}}{PRIMES}][\p{{M}}:·•]*(?:\.(?!$))?)+")
#: The letters that are no diacritics, and how many of them the longest rhymes have: `uang`.
_LETTER, MAX_LETTERS = regex.compile(r"[\p{Ll}\p{Lu}\p{Lo}]"), 4


class Decisions(NamedTuple):
    rows: list[DecisionRow]
    #: The user's own columns, which go with the rows into a new table.
    more: list[str]


def _is_symbol(sound: str) -> bool:
    """Whether a text can be a sound, a cluster, a rhyme or a cover symbol, and is no word.

    >>> [x for x in ("kʷ", "C₁", "(R)", "jaŋ", "⁵⁵", "k.", "k?", "lost") if not _is_symbol(x)]
    ['k.', 'k?', 'lost']
    """
    sound = sound[1:-1] if sound[0] + sound[-1] in ("()", "[]") else sound
    letters = "".join(_LETTER.findall(sound)).lstrip("jwɥ")
    return bool(_SYMBOL.fullmatch(sound)) and len(list(groupby(letters, is_vowel))) <= 2


def _are_sounds(segments: Sequence[str], known: Container[str]) -> bool:
    sounds = to_word(segments)
    if len(sounds) != len(segments) or not sounds or "or" in segments[1:-1]:
        return False
    new = [sound for sound in sounds if sound not in known]
    return all(map(_is_symbol, new)) and len(_LETTER.findall("".join(new))) <= MAX_LETTERS


def proto_sound(cell: str, where: str, known: Container[str]) -> Word | None:
    """The segments that a cell under Decision names. None if it is empty.

    `known` are the sounds of the data, which may be written in any way.
    """
    segments = [composed(x.lstrip("*∗")) for x in segments_in(cell, where) if x.strip("*∗")]
    if not cell or segments[:1] in ([zero] for zero in ZEROS) and len(segments) == 1:
        return () if cell else None
    if not _are_sounds(segments, known) or re.search("[,;~]|^[?]+$", cell):
        raise FevetError(
            f"{where}: '{shorten(cell, 60, placeholder='…')}' is not one proto-sound. Write a "
            "symbol such as kʷ, R or C₁, with spaces between several, or ∅ for no sound. Put "
            "doubts and remarks into a note, and a condition under Context."
        )
    return tuple(segments)


def _reflexes(cell: str, spelling: Mapping[str, str], where: str) -> Iterator[str]:
    """`spelling` is the language's. Its own letters, as in `ng/ŋ`, are understood."""
    if "_" in cell and len(cell) > 2 and not any(normalise(x) in spelling for x in cell.split(",")):
        raise FevetError(
            f"{where}: '{cell}' has a condition. Give that reflex a row of its own, and put the "
            "condition under Context."
        )
    letters = {written.partition("/")[0]: sound for sound, written in spelling.items()}
    segments_in(cell, where)
    if "?" in cell and "?" not in letters:
        raise FevetError(
            f"{where}: '{cell}' has a question mark, where a letter may have been lost. {RESAVE} "
            "For a reflex that is not known, leave the cell empty."
        )
    for text in (text.strip() for text in _BETWEEN.split(re.sub(r"\s\(\d+\)", "", cell))):
        if normalise(text) in spelling:
            yield normalise(text)
        elif text in ZEROS or (text == "ø" and "ø" not in spelling):
            yield GAP
        elif text:
            yield letters.get(text) or normalise(text.strip("-"))


def _languages(
    sheet: Sheet, corpus: Corpus, wanted: Collection[str]
) -> tuple[dict[int, str], list[str]]:
    """The language of each column that has one, and the names of the user's own columns."""
    names = {header_key(corpus.language_names.get(id_, id_)): id_ for id_ in corpus.languages}
    names |= {header_key(id_): id_ for id_ in corpus.languages}
    found, more, seen = dict[int, str](), [], set[str]()
    for column, key in enumerate(sheet.keys):
        name = tidy_id(sheet.name(column))
        is_ours = key in _OWN or (corpus.rhymes and key == header_key(PART))
        if is_ours and key not in seen:  # A language may be called Count.
            seen.add(key)
        elif id_ := name if name in corpus.languages else names.get(header_key(name)):
            if id_ in found.values():
                raise FevetError(f"{sheet.path} has two columns for {id_}. Remove one.")
            found[column] = id_
        elif key and any(map(tidy, sheet.values(column))):
            more.append(sheet.name(column))
    lacking = [key for key, id_ in names.items() if id_ in wanted and id_ not in found.values()]
    for name in more:
        for close in get_close_matches(header_key(name), lacking, 1, 0.8):
            raise FevetError(
                f"{sheet.path} has the column '{name}'. Is it {names[close]}? Name it so."
            )
    if strange := [name for name in more if not _NOTES.fullmatch(header_key(name))]:
        log.warning(
            "%s: these columns are no languages of the data: %s.", sheet.path, listing(strange)
        )
    if not found:
        raise FevetError(
            f"{sheet.path} has no column for a language of {corpus.name}. A row is known by its "
            f"reflexes, so give it columns such as {listing(wanted, 3)}."
        )
    return found, more


def _is_lingrex_table(sheet: Sheet, languages: Collection[int]) -> bool:
    """Whether the table is LingRex's, or like one has another sign than Ø for a loss."""
    cells = {tidy(cell) for column in languages for cell in sheet.values(column)}
    return {"FREQUENCY", "COGNATESETS"} <= set(sheet.keys) or GAP in cells


def _written(cells: Mapping[str, str]) -> WrittenPattern | None:
    """What fevet's own columns say of a row, unless the linguist typed it."""
    count = _THOUSANDS.sub("", tidy_id(cells["Count"]))
    if not (cells["Pattern"] or cells["Proposal"]) or not is_number(count):
        return None
    sets, columns = (frozenset(map(tidy_id, cells[x].split(", "))) for x in ("Sets", "Columns"))
    columns = frozenset(_AS_TIME.sub(r"\1:\2", column) for column in columns)
    number, follows = tidy_id(cells["Pattern"]), tidy_id(cells["Follows"])
    return WrittenPattern(number, int(count), follows, sets, columns)


def _whole(reflex: str) -> str:
    """A rhyme may be typed as `aŋ`, `a ŋ` or `a.ŋ`."""
    return reflex if reflex == GAP else glued(to_word(reflex.split()))


def _check_units(where: str, has_part: bool, corpus: Corpus) -> None:
    """A decision about the vowel `a` is none about the rhyme `a`, though their rows look alike."""
    if has_part and not corpus.rhymes:
        raise FevetError(
            f"{where} was written for initials, rhymes and tones, and the data is compared by "
            "single sounds. Give --rhymes, or use a project that was made with it."
        )
    if corpus.rhymes and not has_part:
        raise FevetError(
            f"{where} has no initial, rhyme or tone under {PART}, so it was written for single "
            "sounds. Leave out --rhymes, or decide in a table that was written with it."
        )


def _rows(sheet: Sheet, languages: Mapping[int, str], corpus: Corpus) -> Iterator[DecisionRow]:
    others = {key: i for i, key in reversed(list(enumerate(sheet.keys))) if i not in languages}
    ours = {name: sheet.values(others.get(header_key(name))) for name in (*BEFORE, *AFTER)}
    parts = list(map(tidy, sheet.values(others.get(header_key(PART)))))
    no_data = _NO_DATA if _is_lingrex_table(sheet, languages) else ""
    known = {sound for spelling in corpus.spellings.values() for sound in spelling}
    for i, row in enumerate(sheet.rows):
        where, cells = sheet.where(i), [from_text(tidy(cell)) for cell in row]
        named = {name: from_text(tidy(values[i])) for name, values in ours.items()}
        reflexes = {
            id_: tuple(_reflexes(cells[column], corpus.spellings.get(id_, {}), where))
            for column, id_ in languages.items()
            if cells[column] != no_data
        }
        if not any(reflexes.values()):
            if named["Decision"]:
                raise FevetError(f"{where} has a decision, but no reflex. Fill in its languages.")
            continue
        decision = proto_sound(named["Decision"], f"{where}, under Decision", known)
        if corpus.rhymes:
            decision = decision and separated(decision, known)
            reflexes = {id_: tuple(map(_whole, own)) for id_, own in reflexes.items()}
        written = _written(named)
        if written:
            _check_units(where, parts[i] in PARTS, corpus)
        context = named["Context"]
        if _DESCRIPTION.fullmatch(context) or context.lower() in ("elsewhere", "anywhere", "_"):
            context = ""
        yield DecisionRow(
            where,
            reflexes,
            decision,
            re.sub(r"^/\s*|\*", "", context),
            written,
            {
                languages.get(column, sheet.name(column)): cell
                for column, cell in reversed(list(enumerate(cells)))
            },
        )


def read_decisions(path: Path, corpus: Corpus, witnesses: Collection[str]) -> Decisions:
    """Every tab that has the column Decision is read."""
    found = Decisions([], [])
    sheets = list(read_sheets(path, lambda keys: "DECISION" in keys and len(keys) > 1))
    if not sheets:
        raise FevetError(
            f"{path} has no column Decision. Give it one, with the proto-sounds, and one for each "
            "language. fevet.reconstruct --patterns writes such a table."
        )
    for sheet in sheets:
        check_count(path, len(sheet.rows), MAX_DECISIONS, "rows")
        languages, more = _languages(sheet, corpus, witnesses)
        found.rows.extend(_rows(sheet, languages, corpus))
        found.more.extend(name for name in more if name not in found.more)
    return found
