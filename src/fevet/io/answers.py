"""What a cell in the column Answer says."""

import re
from collections.abc import Callable
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from fevet.io.field_sheet import SheetLine
from fevet.io.loans import answer as yes_or_no
from fevet.io.marks import is_marked
from fevet.io.text import segments_in, tidy
from fevet.io.typed import TooLong, Typed, joined
from fevet.io.words import is_missing
from fevet.phonology.notation import TONES, to_word
from fevet.phonology.segmenting import is_segmented, is_syllabic

#: The documented ways to say that there is no word.
_ABSENT = re.compile(r"[-‐-―−]+|[∅✗✘0]|no|none|no (such )?word")
_BETWEEN = re.compile(r"\s*[,;~]\s*|\s+/\s+")
_BRACKETED = re.compile(r"\[[^\[\]]+\]|/[^/]+/|⟨[^⟨⟩]+⟩")
#: Letters, diacritics, tones, stress, and the marks of syllables and morphemes.
_ONE_WORD = regex.compile(rf"[\p{{L}}\p{{M}}{TONES}ˈˌ˞'’‘:·.+=_/-]+")
#: Two variants of a word differ in at most this share of their sounds.
_VARIANTS_APART = 0.5
_REMEDY = "Write the word alone, or in [ ], and remarks under Notes."


class Answer(NamedTuple):
    """It has words, or says that there is none, or is unclear, or says nothing."""

    words: tuple[Typed, ...] = ()
    absent: bool = False
    #: Why the cell is left to the user.
    unclear: str = ""
    #: Whether IPA's brackets, or spaces between its sounds, say that it is a transcription.
    transcribed: bool = False


def _is_expected(text: str, line: SheetLine) -> bool:
    return any(text == "".join(to_word(word)) for guess in line.predictions for word in guess.words)


def _as_predicted(word: Typed, line: SheetLine) -> Typed:
    """A word that is spelled like a prediction has its segments, whatever else they could be."""
    for tokens in (tokens for guess in line.predictions for tokens in guess.words):
        same = "".join(to_word(tokens)) == "".join(to_word(word.tokens))
        if "+" not in word.tokens and (same or joined(tokens) == word.form):
            return word._replace(tokens=tuple(tokens))
    return word


def _is_transcribed(variant: str) -> bool:
    if _BRACKETED.fullmatch(variant):
        return True
    plain = all(_ONE_WORD.fullmatch(token) for token in variant.split())
    return plain and is_segmented(variant) and not any(map(is_syllabic, variant.split()))


def _objection(variant: str, line: SheetLine, letters: str) -> str:
    """Why a part of the cell is not plainly one word. `letters` are punctuation in its spelling."""
    text = variant.casefold().rstrip(".")
    if "*" in variant or is_marked(variant):
        return "has a star, as a predicted or rejected form does"
    if _is_transcribed(variant) or _is_expected(text.replace(" ", ""), line):
        return ""
    if _ABSENT.fullmatch(text) or yes_or_no(text) or is_missing(text):
        return "says yes or no, rather than what was heard"
    spelled = "".join(letter for letter in variant if letter not in letters)
    return "" if _ONE_WORD.fullmatch(spelled) else "is more than one word, or has a remark"


def read_answer(
    line: SheetLine, words: Callable[[str, str, str], list[Typed]], letters: str = ""
) -> Answer:
    """`words` reads a cell, given its language and place. `letters` are those of its profile."""
    cell = tidy(line["Answer"])
    segments_in(cell, line.where)
    text = cell.casefold().rstrip(".!")
    if _ABSENT.fullmatch(text):
        if _is_expected(text, line):
            return Answer(unclear=f"'{cell}' may be the word. Write [{text}] or 'no such word'.")
        return Answer(absent=True)
    if is_missing(cell) or (cell == "NA" and not _is_expected(text, line)):
        return Answer()
    variants = [cell] if _BRACKETED.fullmatch(cell) or letters else _BETWEEN.split(cell)
    variants = [variant for variant in variants if variant]
    for variant in variants:
        if objection := _objection(variant, line, letters):
            return Answer(unclear=f"'{cell}' {objection}. {_REMEDY}")
    try:
        found = [_as_predicted(word, line) for word in words(cell, line.language, line.where)]
    except TooLong:
        found = []
    transcribed, sounds = all(map(_is_transcribed, variants)), [to_word(w.tokens) for w in found]
    apart = (Levenshtein.normalized_distance(sounds[0], other) for other in sounds[1:])
    if not found or (not transcribed and max(apart, default=0) > _VARIANTS_APART):
        return Answer(unclear=f"'{cell}' is not plainly one word or its variants. {_REMEDY}")
    return Answer(tuple(found), transcribed=transcribed)
