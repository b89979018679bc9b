"""A word as the dictionary prints it: whole, as its source spells it, and with its marks."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import regex

from fevet.corpus.citing import with_brackets
from fevet.phonology.notation import as_written, composed, normalise, to_word
from fevet.report.printing.document import Span, Text, plain

#: A spelling and its segments are one way of writing a word if they differ only in punctuation,
#: ligatures and letters that look alike. This table takes those differences out.
_ESSENTIALS = str.maketrans(
    dict.fromkeys(" -‐‑=+_.*ˈˌ\u0361\u035c")
    | {
        "ʧ": "tʃ",
        "ʤ": "dʒ",
        "ʦ": "ts",
        "ʣ": "dz",
        "ʨ": "tɕ",
        "ʥ": "dʑ",
        ":": "ː",
        "ɡ": "g",
        "ǝ": "ə",
        "∫": "ʃ",
    }
)
#: The letters that Unicode's names do not file under their nearest plain letter.
_FILED_UNDER = dict(zip("ŋəʃʒɣðβɸθχɤɐɑɒæœøɯʔʕ", "neszgdbftxoaaaaoouqq", strict=True))
#: Dots that cut a word into more pieces than this divide its sounds, and not its syllables.
MAX_SYLLABLES_PER_SOUND = 0.75


def source_spelling(form: str, value: str, segments: Sequence[str]) -> str:
    """How the source spells a word, given its cells Form and Value.

    Many published datasets fill Form with the sounds, divided by dots, and keep the spelling in
    Value alone. That cell cannot be cited if it lists several words.
    """
    pieces = form.split(".")
    divides_sounds = len(pieces) > max(1, MAX_SYLLABLES_PER_SOUND * len(to_word(segments)))
    if not divides_sounds or not segments or not value or form in value:
        return form
    return "".join(pieces) if regex.search("[,;/]| ~ ", value) else value


class _Letter(NamedTuple):
    text: str
    is_irregular: bool = False
    is_aside: bool = False


def _letters(
    segments: Sequence[str], aside: Collection[int], marked: Collection[int]
) -> list[_Letter]:
    """The segments' letters with hyphens between morphemes, but without the brackets themselves."""
    letters, position, inside = [], 0, False
    for segment in with_brackets(segments, aside):
        if segment in ("(", ")"):
            inside = segment == "("
            continue
        is_sound = bool(normalise(segment))
        text = unicodedata.normalize("NFD", "-" if segment == "+" else as_written(segment))
        letters += [_Letter(x, is_sound and position in marked, inside) for x in text]
        position += is_sound
    return letters


def _respelled(letters: Sequence[_Letter], spelling: str) -> list[_Letter] | None:
    """The spelling with the marks of the segments' letters. None if it has other letters."""
    spelling = unicodedata.normalize("NFD", regex.sub("[()]", "", spelling))
    sounds = [x._replace(text=text) for x in letters for text in x.text.translate(_ESSENTIALS)]
    if "".join(letter.text for letter in sounds) != spelling.translate(_ESSENTIALS):
        return None
    respelled, position = [], 0
    for text in spelling:
        if size := len(text.translate(_ESSENTIALS)):
            respelled.append(sounds[position]._replace(text=text))
        elif unicodedata.combining(text) and respelled:
            respelled.append(respelled[-1]._replace(text=text))
        else:
            # A hyphen goes into the brackets beside it, and a space stays outside.
            beside = [x.is_aside for x in sounds[max(position - 1, 0) : position + 1]]
            respelled.append(_Letter(text, False, all(beside) if text == " " else any(beside)))
        position += size
    return respelled


def _styled(letters: Sequence[_Letter]) -> Text:
    parts: list[Text] = []
    for is_aside, stretch in groupby(letters, lambda letter: letter.is_aside):
        parts += ["("] * is_aside
        for is_irregular, run in groupby(stretch, lambda letter: letter.is_irregular):
            text = composed("".join(letter.text for letter in run))
            parts.append(Span("underlined", text) if is_irregular else text)
        parts += [")"] * is_aside
    return parts


def transcribed(segments: Sequence[str], marked: Collection[int] = ()) -> Text:
    """Segments as running text, in which the sounds at the positions `marked` are underlined."""
    return _styled(_letters(segments, (), marked))


class CitedWord(NamedTuple):
    """`marked` has brackets around what is not compared, and underlines what is irregular."""

    spelling: str
    marked: Text
    #: Whether `marked` is the spelling itself. Otherwise it is the word's segments.
    is_spelled: bool

    @property
    def text(self) -> Text:
        if self.is_spelled:
            return Span("italic", self.marked, role="word")
        segments = Span("plain", self.marked, role="word")
        return [Span("italic", self.spelling, role="spelling"), " /", segments, "/"]


def cited_word(
    spelling: str,
    segments: Sequence[str],
    compared: Collection[int],
    irregular: Collection[int] = (),
) -> CitedWord:
    """The positions count the sounds of the whole word.

    >>> plain(cited_word("tima-hi", "t i m a + h i".split(), range(4)).text)
    'tima(-hi)'
    >>> plain(cited_word("ngutu", "ŋ u t u".split(), range(4)).text)
    'ngutu /ŋutu/'
    """
    spelling = composed(spelling.lstrip("*"))
    aside = set(range(len(to_word(segments)))).difference(compared)
    letters = _letters(segments, aside, irregular)
    if not letters:
        return CitedWord(spelling, spelling, True)
    respelled = _respelled(letters, spelling) if spelling else letters
    if respelled and ("(" not in spelling or plain(_styled(respelled)) == spelling):
        return CitedWord(spelling, _styled(respelled), True)
    return CitedWord(spelling, _styled(letters), False)


@cache
def _plain_letter(letter: str) -> str:
    named = regex.fullmatch(r"LATIN .*\b([A-Z])(?: WITH .*)?", unicodedata.name(letter, ""))
    return _FILED_UNDER.get(letter) or (named[1].lower() if named else letter)


def alphabetical(text: str) -> tuple[list[tuple[str, str]], str]:
    """A key for sorting, by which accents and punctuation count last, and ɔ follows o.

    >>> sorted(["pa", "ɔa", "*(oz)", "ŋa", "Óa"], key=alphabetical)
    ['ŋa', 'Óa', '*(oz)', 'ɔa', 'pa']
    """
    letters = regex.findall(r"[\p{Ll}\p{Lo}\p{Nd}]", unicodedata.normalize("NFD", text.casefold()))
    return [(_plain_letter(letter), letter) for letter in letters], text
