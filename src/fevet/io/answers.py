"""What a cell in the column Answer says."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fevet.errors import FevetError
from fevet.io.field_sheet import Line
from fevet.io.text import segments_in, tidy
from fevet.io.typed import Typed, joined, unwrapped
from fevet.phonology.notation import to_word
from fevet.phonology.segmenting import without_remarks

_ABSENT = re.compile(
    r"[-‐-―−]+|[ø∅✗✘0]|no|none|nil|nothing|no (such )?(word|form|term|cognate|reflex|equivalent)"
    r"|(does not|doesn['’]?t) exist|not used|absent|false"
)
_OPEN = re.compile(
    r"[?？.… ]+|n ?/ ?a|n\. ?[ad]|d/?k|(not|never) (asked|known|sure|elicited|recorded|checked)"
    r"|unknown|unsure|unclear|skip(ped)?|todo|tbd|forgot(ten)?|no (answer|data|idea)|missing|null"
    r"|not found|(speaker )?(do|does|did) ?(not|n['’]?t) (know|remember)"
)
_AGREED = re.compile(r"[✓✔☑√+=\"〃x]|yes|y|ok|okay|true|same|correct|right|confirmed|as predicted")


class Answer(NamedTuple):
    """It has words, or says that there is none, or says nothing."""

    words: tuple[Typed, ...] = ()
    absent: bool = False


def _is_expected(text: str, line: Line, edits: int) -> bool:
    words = ("".join(to_word(word)) for guess in line.guesses for word in guess.words[:1])
    return text.isalpha() and any(Levenshtein.distance(text, word) <= edits for word in words)


def _as_predicted(word: Typed, line: Line) -> Typed:
    """A word that is spelled as a prediction is has its segments, whatever else they could be."""
    for tokens in (tokens for guess in line.guesses for tokens in guess.words):
        same = "".join(to_word(tokens)) == "".join(to_word(word.tokens))
        if "+" not in word.tokens and (same or joined(tokens) == word.form):
            return word._replace(tokens=tuple(tokens))
    return word


def read_answer(line: Line, words: Callable[[str, str, str], list[Typed]]) -> Answer:
    """`words` reads a cell, given its language and place. IPA's brackets make anything a word."""
    cell, where = tidy(line["Answer"]), line.where
    segments_in(cell, where)
    bare = without_remarks(unwrapped(cell))
    text = bare.casefold().rstrip(".!") or bare
    if not text or _OPEN.fullmatch(text) or (bare == "NA" and not _is_expected(text, line, 0)):
        return Answer()
    if _ABSENT.fullmatch(head := re.split(r"[,;:] | [-–—] ", text)[0]):
        if not _is_expected(head, line, 0):
            return Answer(absent=True)
        raise FevetError(
            f"{where}: '{cell}' may be the predicted word, or say that there is none. "
            f"Write [{head}] or 'no such word'."
        )
    if _AGREED.fullmatch(text) and not _is_expected(text, line, len(text) // 3):
        raise FevetError(
            f"{where}: '{cell}' is no word. Write the word that you heard, or else [{cell}]."
        )
    return Answer(tuple(_as_predicted(word, line) for word in words(cell, line.language, where)))
