"""From the cells that hold words to their segments: variants, missing marks, whole words."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, islice

from rapidfuzz.distance import Levenshtein

from fevet.errors import FevetError, counted, listing
from fevet.io.notes import Notes
from fevet.io.profiles import Profiles
from fevet.io.text import INVISIBLE, MOJIBAKE, RESAVE, from_text, segments_in, tidy
from fevet.phonology.notation import to_word
from fevet.phonology.segmenting import is_segmented, is_syllabic, is_vowel, segment
from fevet.phonology.variants import variants, without_remarks

Tokens = tuple[str, ...]
#: The words of a cell. It has none where nothing is recorded.
Variants = tuple[Tokens, ...]
#: What `-` says: the language is known to have no such word.
ABSENT: Variants = ((),)

_MISSING = re.compile(
    r"[?？.…\-‐-―−Ø∅_*/\"〃 ]+|0|[(\[]?(?i:n/a|n\.[ad]\.|no (data|entry|word)|not (attested|found)"
    r"|unattested|unknown|missing|xxx+|\\N|<NA>)[)\]]?"
)
#: What R, pandas and databases write for no value. Each could also be a word.
_PERHAPS_MISSING = frozenset(("na", "nan", "none", "null", "nil"))
_NOT_ONLY_A_SEGMENT = re.compile(f"[,;，；?~|\ufffd{INVISIBLE}]|^([/']|or)$|^'[-+=@]")
#: A question mark that does not end a word, or that sticks to a segment.
_LOST_LETTER = re.compile(r"\w.*\?[? ]*\w|\?\w| \w\?$")
_UNCERTAIN = re.compile(r"(?<=[^\s?])\s*(\?+|\(\?\))$")

# Each of these completes the sentence "Cells that ..." in the summary.
_SEVERAL = "hold several words, and each is a form"
_REMARKS = "have remarks in brackets or quotes, which are left out"
_CAPITALS = "start with a capital, which is read as a small letter"
_NOT_RECORDED = "count as not recorded"
_DOUBTED = "end in a question mark, and are read without it"
_FRAGMENT = "have a variant that may be only a piece of a word (write each in full)"
_UNSEGMENTED = "hold whole words among segmented ones, which fevet segmented"
_APOSTROPHES = "have an apostrophe after no consonant, which is read as a glottal stop"


def is_missing(cell: str) -> bool:
    """Whether a cell is empty or a mark, such as `?` or `n/a`, that can be no word."""
    return not (cell := tidy(cell)) or bool(_MISSING.fullmatch(cell))


def are_segmented(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells with several sounds have spaces between them."""
    words = [cell for cell in dict.fromkeys(cells) if cell]
    sample = [cell for cell in words[:: len(words) // 300 + 1] if not is_missing(cell)]
    sample = [cell for cell in sample if tidy(cell).lower() not in _PERHAPS_MISSING]
    spaced = sum(map(is_segmented, sample))
    return spaced >= sum(not is_segmented(cell) and len(segment(cell)) > 1 for cell in sample)


def check_ipa_survived(
    cells: Sequence[str], where: Callable[[int], str], suspects: Sequence[str] = ()
) -> None:
    """Refuse a file that was saved as plain CSV, which turns most letters of the IPA into `?`.

    `suspects` are further cells whose `?` the caller knows to look like a lost letter.
    """
    distinct = dict.fromkeys(cells)
    marked = [
        cell for cell in distinct if ("?" in cell or "\ufffd" in cell) and not is_missing(cell)
    ]
    lost = [cell for cell in marked if "\ufffd" in cell]
    perhaps_lost = [cell for cell in marked if _LOST_LETTER.search(cell) and "<" not in cell]
    perhaps_lost += [cell for cell in suspects if not is_missing(cell)]
    if perhaps_lost and len(marked) > 1 and all(map(_fits_a_code_page, distinct)):
        lost += perhaps_lost
    if lost:
        raise FevetError(
            f"{where(cells.index(lost[0]))}: '{tidy(lost[0])}' has lost a letter. The file was "
            f"saved in an encoding without IPA; go back to the original. {RESAVE} If the mark is "
            "a letter of this spelling, give a --profile that lists it."
        )


def _fits_a_code_page(cell: str) -> bool:
    return cell.encode("cp1252", "ignore").decode("cp1252") == cell


class WordReader:
    """Reads a dataset's words. How one cell is meant often shows only from the others."""

    def __init__(
        self,
        cells: Sequence[str],
        languages: Sequence[str],
        where: Callable[[int], str],
        profiles: Profiles,
    ) -> None:
        self._cells, self._languages, self._where = cells, languages, where
        self._profiles = profiles
        self.segmented, self._used_profile = are_segmented(cells), False
        self._cells_by_assumption: dict[str, Counter[str]] = defaultdict(Counter)

    def read(self, notes: Notes) -> list[Variants]:
        """The words of each cell."""
        plain = self._plain_segmented_cells() if self.segmented else {}
        others: dict[tuple[str, str], tuple[Variants, list[str]]] = {}
        result = list(map(plain.get, self._cells))
        for i, words in enumerate(result):
            if words is None:
                key = self._cells[i], self._languages[i]
                if key not in others:
                    others[key] = self._read_cell(*key, self._where(i))
                result[i], assumptions = others[key]
                for assumption in assumptions:
                    self._cells_by_assumption[assumption][tidy(key[0])] += 1
        self._profiles.report(notes, self._used_profile)
        slashed = list(filter(_is_two_words, dict.fromkeys(self._cells))) if self.segmented else []
        if slashed:
            notes.warnings.append(
                f"A slash inside a segment means 'written/spoken', also in '{tidy(slashed[0])}' "
                f"({counted(len(slashed), 'such cell')}). Between two words it needs spaces."
            )
        for assumption, cells in self._cells_by_assumption.items():
            examples = listing((f"'{cell}'" for cell in islice(cells, 3)), 3)
            (notes.warnings if assumption in (_DOUBTED, _FRAGMENT) else notes.assumed).append(
                f"Cells that {assumption}: {cells.total()}, such as {examples}."
            )
        return result  # type: ignore[return-value]

    def _plain_segmented_cells(self) -> dict[str, Variants]:
        """The cells that are several segments and nothing else, as nearly all are."""
        split = {cell: tuple(map(sys.intern, cell.split())) for cell in set(self._cells)}
        odd = {
            token
            for token in set(chain.from_iterable(split.values()))
            if _NOT_ONLY_A_SEGMENT.search(token)
            or MOJIBAKE.search(token)
            or is_syllabic(token)
            or (not to_word([token]) and token != "+")
        }
        found: dict[str, Variants] = {
            cell: (tokens,)
            for cell, tokens in split.items()
            if len(tokens) > 1 and odd.isdisjoint(tokens)
        }
        found[""] = ()
        return found

    def _read_cell(self, cell: str, language: str, where: str) -> tuple[Variants, list[str]]:
        """A cell's words, and what the summary has to say about how it was read."""
        text = from_text(tidy(cell.replace("\n", " ; ") if "\n" in cell.strip() else cell))
        segments_in(text, where)  # This refuses a cell that a spreadsheet has damaged.
        if text == "-":
            return ABSENT, []
        if self._is_missing_mark(text, language):
            return (), ([_NOT_RECORDED] if text else [])
        # A profile reads spellings, and never segments.
        spaced = self._has_segments(text, language)
        profile = None if spaced else self._profiles.of(language)
        letters = profile.letters if profile else frozenset()
        self._used_profile |= bool(profile)
        assumptions = [_UNSEGMENTED] if self.segmented and not spaced and not profile else []
        if not spaced and _UNCERTAIN.sub("", without_remarks(text)) != _UNCERTAIN.sub("", text):
            assumptions.append(_REMARKS)
        if "?" not in letters and _UNCERTAIN.search(text):
            assumptions.append(_DOUBTED)
        words: dict[Tokens, None] = {}
        spellings = variants(text, spaced, letters)
        for word in spellings:
            word = word if "?" in letters else _UNCERTAIN.sub("", word)
            if profile:
                lowered = word if profile.lists(word[:1]) else self._without_capital(word, language)
                tokens = profile.segment(lowered)
            elif spaced:
                lowered, tokens = word, word.split()
            else:
                lowered = self._without_capital(word, language)
                tokens = segment(lowered)
                if any(token in "'’‘" for token in tokens):
                    assumptions.append(_APOSTROPHES)
            if lowered != word:
                assumptions.append(_CAPITALS)
            if to_word(tokens) and (word == text or not is_missing(word)):
                words[tuple(map(sys.intern, tokens))] = None
        if not words:
            assumptions.append(_NOT_RECORDED)
        elif len(words) > 1:
            assumptions.append(_SEVERAL)
            if _has_fragment(text, spellings):
                assumptions.append(_FRAGMENT)
        return tuple(words), list(dict.fromkeys(assumptions))

    @cached_property
    def _segmented_languages(self) -> set[str]:
        return {id_ for id_, words in self._cells_by_language.items() if are_segmented(list(words))}

    def _has_segments(self, text: str, language: str) -> bool:
        """Whether a cell's spaces divide sounds. The other cells decide for short ones."""
        tokens = [token for token in text.split() if token not in "~/,;|?"]
        if self._profiles.of(language) and language not in self._segmented_languages:
            return len(tokens) > 2 and all(segment(token) == [token] for token in tokens)
        # Where there are profiles, some languages may be spelled and others segmented.
        expected = language in self._segmented_languages if self._profiles.all else self.segmented
        if not expected:
            return is_segmented(text) and not any(map(is_syllabic, tokens))
        return not all(map(is_syllabic, tokens)) or self._segments.issuperset(tokens)

    def _is_missing_mark(self, text: str, language: str) -> bool:
        """Whether a cell says that nothing is recorded.

        `na` and the like are words, unless they are too common or stand out by their capitals.
        """
        if is_missing(text):  # Among segments, `n/a` can be a written n that is spoken as a.
            return not (self.segmented and text == "n/a" and text in self._segments)
        if text.lower() not in _PERHAPS_MISSING:
            return False
        if self.segmented:
            return text not in self._segments
        words = self._cells_by_language[language]
        if words[text] > max(3, words.total() / 20):
            return True
        return _case(text) not in ("lower", self._usual_case[language])

    def _without_capital(self, word: str, language: str) -> str:
        """The word with a small first letter, unless its capital is a cover symbol.

        It is one if it also stands inside words, or after a star.
        """
        if self._usual_case[language] == "upper":
            return word.lower()
        is_spelling_habit = (
            self._usual_case[language] == "title" or word[0] not in self._inner_letters
        )
        return word[0].lower() + word[1:] if is_spelling_habit and _case(word) == "title" else word

    @cached_property
    def _segments(self) -> frozenset[str]:
        """The tokens of the cells that are clearly segmented."""
        cells = (cell for cell in set(self._cells) if is_segmented(cell))
        return frozenset(token for cell in cells for token in cell.split())

    @cached_property
    def _inner_letters(self) -> frozenset[str]:
        words = (word for cell in set(self._cells) if not cell.isupper() for word in cell.split())
        return frozenset(chain.from_iterable(word[1:] for word in words))

    @cached_property
    def _cells_by_language(self) -> dict[str, Counter[str]]:
        words: dict[str, Counter[str]] = defaultdict(Counter)
        for cell, language in zip(self._cells, self._languages, strict=True):
            if cell:
                words[language][cell.strip()] += 1
        return words

    @cached_property
    def _usual_case(self) -> dict[str, str]:
        cases = {
            language: Counter(_case(w) for w in words if w.lower() not in _PERHAPS_MISSING)
            for language, words in self._cells_by_language.items()
        }
        return {
            language: max(("lower", "title", "upper"), key=counts.__getitem__)
            for language, counts in cases.items()
        }


def _has_fragment(cell: str, words: Sequence[str]) -> bool:
    """Whether one of a cell's words looks cut out of another, as in `kul/ra` or `t,kula`."""
    lengths = sorted(len(to_word(segment(word))) for word in words)
    if lengths[-1] < 3:
        return False
    first, second = words[:2]
    if first[0] == "*" and f"{first}/{second}" in cell and second[0] not in first[:2]:
        return True  # The second part of `*tal/riŋa` has no star, and starts otherwise.
    return lengths[0] <= (2 if re.search(r"\w[/,~]-?\w|\s-\w", cell) else 1)


def _is_two_words(cell: str) -> bool:
    """Whether the halves of a cell such as `n u l u/n o l o` look like variants of one word."""
    if cell.count("/") != 1 or " / " in cell:
        return False
    first, second = map(str.split, cell.split("/"))
    return (
        min(len(first), len(second)) > 2
        and first[0] == second[0]
        and is_vowel(first[-1]) != is_vowel(second[0])
        and Levenshtein.normalized_similarity(first, second) >= 0.5
    )


def _case(word: str) -> str:
    if not word[:1].isupper():
        return "lower"
    return "upper" if word.isupper() and len(word) > 1 else "title"
