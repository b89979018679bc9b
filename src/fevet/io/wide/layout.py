"""Which columns of a wide table are languages, and which names its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from rapidfuzz.distance import Levenshtein

from fevet.errors import FevetError, listing, suggestion
from fevet.io.limits import check_languages
from fevet.io.marks import CHECK
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key, is_number, spelled_alike, tidy, tidy_id
from fevet.io.wordlists import columns
from fevet.io.words import are_segmented, is_missing
from fevet.options.reading import Reading
from fevet.phonology.segmenting import is_segmented

#: The names that say that a row is a cognate set.
SETS = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNATESET", "SET", "SET_ID", "ETYMON", "ROOT")
_NUMBER = re.compile("(ID|NO|NR|N°|№|#|NUM|NUMBER|ITEM|INDEX)\\.?")
_CONCEPT = re.compile(
    "CONCEPTS?|GLOSS(ES)?|GLOSA|GLOSE|MEANINGS?|PARAMETER|TRANSLATION|SENSE|BEDEUTUNG|SIGNIFICADO"
)
_NO_LANGUAGE = re.compile(
    "NOTES?|COMMENTS?|REMARKS?|SOURCES?|REFS?|REFERENCES?|PAGES?|POS|CATEGORY|FIELD|DOMAIN|CLASS"
    "|CONCEPTICON|SWADESH|CHARACTER|LOANS?|COGIDS?|COGNACY|COGNATES?|ID|STATUS|DATE|SPEECH|#"
)
#: The languages in which glosses are usually given.
GLOSSING = re.compile(
    "(ENGLISH|SPANISH|ESPAÑOL|FRENCH|FRANÇAIS|PORTUGUESE|PORTUGUÊS|GERMAN|DEUTSCH|RUSSIAN|CHINESE"
    "|INDONESIAN|HINDI|SWAHILI)\\d*"
)
#: Letters that the spellings of those languages lack.
_IPA_LETTER = re.compile("[ɐ-ʯʰ-ʸˈː˥-˩ŋðθ⁰¹²³⁴-⁹]")
_SAMPLE_ROWS = 200
#: A column needs this many words before its relation to the others can be judged.
_MIN_WORDS_TO_JUDGE = 20
#: Its `_row_likeness` shows it to be related or unrelated. In between, it says nothing.
_RELATED_ABOVE, _UNRELATED_BELOW = 0.08, 0.025


class NoLanguages(FevetError):
    """A table that is no wordlist, and has no column for each language either."""


class OneLanguage(NoLanguages):
    """A table with glosses and one column of words. That is enough only to add to a project."""

    column: str


def is_header(keys: list[str]) -> bool:
    """Whether a line is surely a wide table's header: it has COGID, and no column of languages."""
    return (
        "COGID" in keys[:4] and sum(map(bool, keys)) > 1 and not set(keys) & set(columns.LANGUAGE)
    )


@dataclass(frozen=True)
class WideLayout:
    languages: dict[str, int]
    #: The column of set IDs, that of concepts, and any that only numbers or labels the rows.
    sets: int | None
    concepts: int | None
    label: int | None


def layout(sheet: Sheet, reading: Reading) -> WideLayout:
    """Give each column its role, by the user's choice or by its name and a sample of its cells."""
    step = len(sheet.rows) // _SAMPLE_ROWS + 1
    sample = {i: [tidy(row[i]) for row in sheet.rows[::step]] for i in range(len(sheet.header))}
    named = [i for i, key in enumerate(sheet.keys) if key]
    unnamed = [i for i in sample if i not in named and any(map(tidy, sheet.values(i)))]
    # Unnamed columns at the left label the rows, as in the tables that R and pandas write.
    row_labels = [i for i in unnamed if named and i < named[0]]
    if reading.language_columns:
        languages = [_column_named(sheet, name) for name in reading.language_columns]
    else:
        stray = [i for i in unnamed if i not in row_labels]
        if stray:
            row = next(n for n, row in enumerate(sheet.rows) if tidy(row[stray[0]]))
            raise FevetError(
                f"{sheet.where(row)} has a word in a column without a name. Name the language."
            )
        languages = _languages(sheet, named, sample, labelled=bool(row_labels))
    names = Counter(spelled_alike([tidy_id(sheet.header[i]) for i in languages]))
    if len(names) < len(languages):
        twin = names.most_common(1)[0][0]
        raise FevetError(f"{sheet.path} has two columns named {twin}. Rename one.")
    check_languages(len(names), sheet.path)
    check_column = sheet.column(CHECK)
    others = [i for i in (*row_labels, *named) if i not in languages and i != check_column]
    sets = next((i for key in SETS for i in others if sheet.keys[i] == key), None)
    texts = [i for i in others if i != sets and not _is_numeric(sample[i])]
    concepts = next((i for i in texts if _name_contains(_CONCEPT, sheet.keys[i])), None)
    if concepts is None:
        concepts = next((i for i in texts if _name_contains(GLOSSING, sheet.keys[i])), None)
    if concepts is None:
        concepts = next((i for i in texts if not _names_other_column(sheet.keys[i])), None)
    label = next((i for i in others if i in row_labels or _NUMBER.fullmatch(sheet.keys[i])), None)
    if sheet.keys[others[0] if others else 0] != "COGID" or len(others) > 1:
        rest = listing((sheet.name(i) or f"column {i + 1}" for i in others), 12)
        sheet.notes.assumed.append(
            f"The languages are {listing(names, 30)}{(f', and not {rest}' if rest else '')}; "
            "--language-columns overrides that."
        )
    return WideLayout(dict(zip(names, languages, strict=True)), sets, concepts, label)


def _column_named(sheet: Sheet, name: str) -> int:
    if (column := sheet.column(name)) is None:
        known = filter(None, map(tidy, sheet.header))
        raise FevetError(f"--language-columns: no column '{name}'. {suggestion(name, known)}")
    return column


def _name_contains(pattern: re.Pattern[str], key: str) -> bool:
    return any(map(pattern.fullmatch, re.split(r"[_\-./:()]+", key)))


def _names_other_column(key: str) -> bool:
    """Whether a name is that of something other than a language or a concept."""
    words = re.sub(r"\(.*", "", key)  # As in `Maori (source: Williams)`.
    return (
        key in (*SETS, header_key(CHECK))
        or bool(_NUMBER.fullmatch(key))
        or _name_contains(_NO_LANGUAGE, words)
    )


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return sum(not any(map(str.isalpha, cell)) for cell in filled) > len(filled) / 2


def _languages(
    sheet: Sheet, named: list[int], sample: dict[int, list[str]], labelled: bool
) -> list[int]:
    """Guess the columns of languages. A table is `labelled` if a column already names its rows."""
    keys = sheet.keys
    words = {  # A cell that starts with "? " holds a prediction.
        i: [cell for cell in sample[i] if not is_missing(cell) and not cell.startswith("? ")]
        for i in named
    }
    found = [
        i
        for i in named
        if not _names_other_column(keys[i])
        and not _name_contains(_CONCEPT, keys[i])
        and not _is_numeric(words[i])
    ]
    labelled = labelled or any(
        _name_contains(_CONCEPT, key) or key in (*SETS, "CHARACTER") for key in keys
    )
    segmented = [
        i
        for i in found
        if words[i] and are_segmented(words[i]) and any(map(is_segmented, words[i]))
    ]
    if segmented and 2 * len(segmented) >= sum(bool(words[i]) for i in found):
        found = [i for i in found if are_segmented(words[i])]
    else:
        found = [i for i in found if not _is_category(words[i])]
        perhaps_glosses = [
            i
            for i in found
            if (_name_contains(GLOSSING, keys[i]) or (i == found[0] and not labelled))
            and 10 * sum(bool(_IPA_LETTER.search(word)) for word in words[i]) <= len(words[i])
        ]
        sure = [i for i in found if i not in perhaps_glosses]
        others = sure if len(sure) > 1 else found  # Glosses may be related to each other.
        found = [i for i in found if i in sure or _is_related(i, others, sample, keys[i])]
    of_a_wordlist = {*columns.LANGUAGE, *columns.TOKENS, *columns.IPA[:3]}
    has_glosses = any(_name_contains(_CONCEPT, key) for key in keys)
    if len(found) == 1 and has_glosses and of_a_wordlist.union(["COGID"]).isdisjoint(keys):
        error = OneLanguage(*no_header(sheet.path, [sheet.name(i) for i in named]).args)
        error.column = sheet.name(found[0])
        raise error
    if (
        len(found) < (1 if "COGID" in keys else 2)
        or of_a_wordlist.intersection(keys)
        or any(is_segmented(sheet.header[i]) for i in found)
    ):
        raise no_header(sheet.path, [sheet.name(i) for i in named])
    if "COGID" in keys and not all(is_number(keys[i]) for i in found):
        return found  # The header itself says that the rows are sets.
    if _is_transposed([sample[i] for i in found[:30]]):
        raise NoLanguages(
            f"{sheet.path} seems to have a row for each language: the words of a column are more "
            "alike than those of a row. Transpose it, or name the --language-columns."
        )
    _check_guess(sheet, found, sample)
    return found


def _check_guess(sheet: Sheet, found: list[int], sample: dict[int, list[str]]) -> None:
    """Refuse the guessed languages if they look like a row of words, numbers or glosses."""
    remedy = "If that is right, name the languages with --language-columns."
    names = [sheet.name(i) for i in found]
    alike = [Levenshtein.normalized_similarity(*pair) for pair in pairwise(names)]
    if alike and fmean(alike) > 0.6 and all(name.isalpha() and name.islower() for name in names):
        raise FevetError(
            f"{sheet.path}: the header, {listing(names)}, looks like a row of words. Put the "
            f"languages' names above it. {remedy}"
        )
    for i in found:
        filled = [cell for cell in sample[i] if not is_missing(cell)]
        if sum(map(is_number, filled)) > max(2, len(filled) / 5):
            raise FevetError(f"{sheet.path}: many words of {sheet.name(i)} are numbers. {remedy}")
    full = [
        i for i in found if sum(not is_missing(cell) for cell in sample[i]) >= _MIN_WORDS_TO_JUDGE
    ]
    relatedness = {i: _row_likeness(i, found, sample) for i in full} if 2 < len(found) <= 60 else {}
    for i, likeness in relatedness.items():
        if likeness < _UNRELATED_BELOW and median(relatedness.values()) > _RELATED_ABOVE:
            raise FevetError(
                f"{sheet.path}: the words of {sheet.name(i)} correspond to nobody's, so it may be "
                "a column of glosses or notes. Name the languages with --language-columns."
            )


def _is_transposed(table: Sequence[Sequence[str]]) -> bool:
    """Whether the words of a column are more alike than those of a row.

    Distant cells are compared, since neighbours are alike in any sorted dictionary.
    """

    def likeness(lines: Iterable[Sequence[str]]) -> list[float]:
        filled = ([cell for cell in line if not is_missing(cell)] for line in lines)
        halves = ((words, words[len(words) // 2 or 1 :]) for words in filled)
        pairs = (pair for words, later in halves for pair in zip(words, later, strict=False))
        return [Levenshtein.normalized_similarity(a, b) for a, b in pairs]

    down, across = likeness(table), likeness(zip(*table, strict=True))
    enough = len(table) > 2 and len(table[0]) > 2 and min(len(down), len(across)) > 2
    return enough and fmean(down) > fmean(across) + 0.2


def _is_category(words: Sequence[str]) -> bool:
    """Whether a column repeats a few values, as one of word classes or language names does."""
    return len(words) >= 12 and len(set(words)) <= len(words) / 3


def _likeness(column: int, found: list[int], sample: dict[int, list[str]], shift: int) -> float:
    """The mean similarity of a column's words to the nearest word `shift` rows further down."""
    others, rows = [sample[i] for i in found if i != column][:30], len(sample[column])
    return fmean(
        [
            max(Levenshtein.normalized_similarity(word, o[(n + shift) % rows]) for o in others)
            for n, word in enumerate(sample[column])
            if word
        ]
        or [0]
    )


def _row_likeness(column: int, found: list[int], sample: dict[int, list[str]]) -> float:
    """How much more a column's words are like the others of their row than of other rows."""
    same_row, *shifted = (_likeness(column, found, sample, shift) for shift in (0, 2, 3, 5))
    return same_row - fmean(shifted)


def _is_related(column: int, found: list[int], sample: dict[int, list[str]], key: str) -> bool:
    """Whether a column's words resemble those of `found`. With nothing to compare, they do."""
    if len(set(found) - {column}) < 2 or not any(sample[column]):
        return True
    if len(sample[column]) < 8:
        return not _name_contains(GLOSSING, key) or _likeness(column, found, sample, 0) > 0.5
    return _row_likeness(column, found, sample) > _RELATED_ABOVE


def no_header(path: object, names: Sequence[str] = ()) -> NoLanguages:
    seen = f" Its columns are {listing(names, 12)}." if names else ""
    return NoLanguages(
        f"{path} has no header that fevet knows.{seen} A wordlist needs the columns DOCULECT and "
        "TOKENS or FORM. A wide table needs a column for each language, which "
        "--language-columns can name. For CLDF, name the metadata file."
    )
