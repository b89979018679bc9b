"""From words as people type them to segments."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import regex

from fevet.phonology.notation import (
    BOUNDARIES,
    PRIMES,
    SYLLABLE_BREAK,
    TONE_LETTERS,
    TONES,
    Word,
    is_tone,
    normalise,
    parts,
)

_VOWELS = "aeiouyæøıœɐɑɒɔɘəɚɛɜɝɞɤɨɩɪɯɵɶɷɿʅʉʊʌʏʮʯεᴀᴇᴜᵻᵿ" + "αηιουω" + "аеиоуыэюяєіәөү"
_TIE = "[\u0361\u035c]"
_MARK = rf"(?:(?!{_TIE}|[ʻʼ{TONE_LETTERS}])[\p{{M}}\p{{Lm}}˞:·•])"
# These open the next consonant where a vowel or nothing comes before them.
_PREFIX = "ⁿᵐᵑᶮᶯᶬʰʱ"
_APOSTROPHES = "'’ʼ"
_PIECE = regex.compile(
    r"h[₁₂₃ₓ](?![₀-₉])"
    # A prime makes another tone, but an apostrophe before a vowel is a glottal stop.
    rf"|[{TONES}]+(?:(?![{_APOSTROPHES}][{_VOWELS}])[{PRIMES}])*"
    rf"|^(?![ːˑ:·•]){_MARK}*(?![{TONE_LETTERS}])\p{{L}}(?:{_TIE}.|{_MARK})*"
    rf"|.(?:{_TIE}.|{_MARK})*"
)
_AFFRICATE = regex.compile(r"[tʈ]\p{M}*[sʃɕʂɬ]|[dɖ]\p{M}*[zʒʑʐɮ]|pf")
_BREAK = regex.compile(rf"[\s=\p{{Pd}}{BOUNDARIES}]+")
# Stars, doubt, and brackets around optional sounds.
_UNSPOKEN = regex.compile(r"[´*†!‿()\[\]{}⟨⟩<>\"“”„/\u200b\ufeff\xad]|(?<=.)\?+$")
# Marks of stress and of syllables, before a letter. The apostrophe is a typewriter's.
_PROSODY = regex.compile(rf"([ˈˌ.]+|^')(?=[{_PREFIX}ˀ]?[\p{{Ll}}\p{{Lu}}\p{{Lo}}])")
_PUNCTUATION = frozenset("~/,;|?*-–+=")


@lru_cache(maxsize=2**12)
def is_vowel(piece: str) -> bool:
    return any(letter in _VOWELS for letter in normalise(piece).lower())


def _is_consonant(piece: str) -> bool:
    return piece[:1].isalpha() and piece[0] not in "ʻʼ" and not (is_vowel(piece) or is_tone(piece))


def _pieces(morpheme: str) -> list[str]:
    """Letters with their diacritics, affricates, and tones."""
    pieces: list[str] = []
    for piece in _PIECE.findall(morpheme):
        last = pieces[-1] if pieces else ""
        if (
            (piece[0] in _APOSTROPHES and _is_consonant(last))
            or ((match := _AFFRICATE.match(last + piece)) and 0 < len(last) < match.end())
            or last
            and last in _PREFIX
            and _is_consonant(piece)
        ):
            pieces[-1] += piece
        elif last[-1:] in _PREFIX and is_vowel(last) and _is_consonant(piece):
            pieces[-1:] = [last[:-1], last[-1] + piece]
        else:
            pieces.append(piece)
    return pieces


def _fitted(pieces: list[str], known: Collection[str]) -> Iterator[str]:
    """The pieces joined or split as a language's own segments are: the longest known first."""
    pieces = [
        p.lower() if normalise(p) not in known and normalise(p.lower()) in known else p
        for p in pieces
    ]
    while pieces:
        size = next((n for n in (4, 3, 2) if normalise("".join(pieces[:n])) in known), 1)
        piece, pieces = "".join(pieces[:size]), pieces[size:]
        halves = _PIECE.findall(piece)
        apart = normalise(piece) not in known and all(normalise(h) in known for h in halves)
        yield from halves if apart else [piece]


def _with_prosody(morpheme: str, known: Collection[str]) -> Iterator[str]:
    """A stress mark goes onto the sound after it, and a syllable's dot is a segment."""
    texts = _PROSODY.split(morpheme)
    for i, (marks, text) in enumerate(zip(["", *texts[1::2]], texts[::2], strict=True)):
        if marks == "'" and is_vowel(text[0]):  # A glottal stop.
            marks, text = "", marks + text
        pieces = _pieces(regex.sub("[ˈˌ.]", "", text))
        pieces = list(_fitted(pieces, known)) if known else pieces
        if SYLLABLE_BREAK in marks and any(texts[: 2 * i - 1 : 2]):
            yield SYLLABLE_BREAK
        stress = marks.replace(SYLLABLE_BREAK, "").replace("'", "ˈ")[:1]
        yield from (stress + piece if not at else piece for at, piece in enumerate(pieces))


def segment(word: str, known: Collection[str] = ()) -> list[str]:
    """The segments of an unsegmented word in IPA, spelled as in the word.

    Spaces and hyphens become `+`. `known` are the sounds of the word's language: they decide
    whether `ai`, `ts` or `mb` is one segment, and whether a capital is a sound of its own.
    """
    tokens: list[str] = []
    for morpheme in _BREAK.split(word):
        pieces = list(_with_prosody(_UNSPOKEN.sub("", morpheme), known))
        if pieces and pieces != ["?"]:
            if tokens:
                tokens.append("+")
            tokens += pieces
    return tokens


def separated(typed: Word, known: Collection[str]) -> Word:
    """The sounds of a proto-rhyme or initial, unless spaces divide it already.

    `known` are the daughters' sounds. An index stays with its letter, and a capital stays one.

    >>> [separated((text,), {"ai", "n"}) for text in ("aiŋ", "a.i", "o₂N", "B1")]
    [('ai', 'ŋ'), ('a', 'i'), ('o₂', 'N'), ('B1',)]
    """
    if len(typed) != 1 or normalise(typed[0]) in known or typed[0].isupper():
        return typed
    text, sounds = typed[0], list[str]()
    if len(parts(text)) > 1:
        return tuple(parts(text))
    for piece in segment(text, {*known, *filter(str.isupper, text)}):
        if sounds and is_tone(piece):
            sounds[-1] += piece
        else:
            sounds.append(piece)
    return tuple(sounds) if "".join(sounds) == text else typed


@lru_cache(maxsize=2**14)
def is_syllabic(token: str) -> bool:
    """Whether a token has a vowel and a consonant, and so is more than one segment."""
    if token.startswith("<<"):
        return False
    sides = token.split("/")
    if len(sides) == 2 and len(_pieces(sides[1])) < 2:  # `ng/ŋ`
        return False
    pieces = _pieces(sides[-1] or token)
    group = all(len(_pieces(part)) < 2 for part in parts(sides[-1] or token))  # `a.n`
    return not group and any(map(is_vowel, pieces)) and any(map(_is_consonant, pieces))


def is_segmented(text: str) -> bool:
    """Whether spaces stand between the sounds of a word, rather than between words."""
    tokens = [token for token in text.split() if token not in _PUNCTUATION]
    return len(tokens) > 1 and 2 * sum(map(is_syllabic, tokens)) < len(tokens)
