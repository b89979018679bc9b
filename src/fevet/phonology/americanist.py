"""What letters outside the IPA most often stand for, to suggest in a draft of a profile."""

import unicodedata
from collections.abc import Iterable, Sequence

from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import normalise
from fevet.phonology.segmenting import is_vowel, segment

NO_KNOWN_SOUND, SUGGESTED = "no known sound", "suggested"
MAYBE_A_GLIDE = "read as the IPA's vowel; write j if it is the glide"

_LETTERS = {
    **{"š": "ʃ", "ž": "ʒ", "č": "tʃ", "ǰ": "dʒ", "ǯ": "dʒ", "ñ": "ɲ", "ƞ": "ŋ", "ł": "ɬ"},
    **{"ƛ": "tɬ", "λ": "dɮ", "¢": "ts", "þ": "θ", "γ": "ɣ", "ṭ": "ʈ", "ḍ": "ɖ", "ṣ": "ʂ"},
    **{"ṇ": "ɳ", "ṅ": "ŋ", "ü": "y", "ö": "ø", "ä": "æ", "α": "ɑ", "ε": "ɛ", "ı": "ɯ"},
}
# The ogonek marks a nasal vowel, and a macron or a raised dot a long one.
_MARKS = str.maketrans({"\u0328": "\u0303", "’": "ʼ", "'": "ʼ", **dict.fromkeys(":·•", "ː")})


def likely_ipa(grapheme: str) -> str:
    """The grapheme with its Americanist and other common letters replaced."""
    if grapheme in "'’‘ʻʼ":
        return "ʔ"
    text = unicodedata.normalize("NFD", grapheme)
    for letter, sound in _LETTERS.items():
        text = text.replace(unicodedata.normalize("NFD", letter), sound)
    half = text[: len(text) // 2]
    if half * 2 == text and is_vowel(half):
        text = half + "ː"
    if "\u0304" in text:
        text = text.replace("\u0304", "") + "ː"
    return unicodedata.normalize("NFC", text.translate(_MARKS).replace("ttʃ", "tʃ"))


def uses_y_as_glide(words: Iterable[Sequence[str]]) -> bool:
    """Whether the letter y nearly always stands beside another vowel, as a glide does."""
    beside_vowel = [
        any(is_vowel(other) and other != letter for other in word[max(0, i - 1) : i + 2])
        for word in words
        for i, letter in enumerate(word)
        if letter == "y"
    ]
    return sum(beside_vowel) > 0.8 * len(beside_vowel)


def guessed_reading(
    grapheme: str, sounds: Sounds, only_initial: bool, y_is_glide: bool
) -> tuple[str, str]:
    """A grapheme's likely IPA, and a note on it.

    A capital is read as a small letter if it is `only_initial`, and else as a cover symbol.
    The letter y is a vowel in the IPA and a glide in many spellings, so it always gets a note.
    """
    around = segment(f"a{grapheme}a")
    if len(grapheme) == 1 and (around in (["a", "a"], ["a", "+", "a"]) or grapheme == "?"):
        return "+" if "+" in around else "NULL", ""
    if len(grapheme) == 1 and len(around) == 2:  # A lone diacritic.
        return likely_ipa(grapheme), ""
    small = grapheme.lower() if only_initial else grapheme
    if normalise(small).startswith("y"):
        if y_is_glide:
            return likely_ipa(normalise(small).replace("y", "j")), SUGGESTED
        return likely_ipa(small), MAYBE_A_GLIDE
    for ipa in (likely_ipa(small), small):
        if sounds[ipa] != UNKNOWN:
            return ipa, SUGGESTED if normalise(ipa) != normalise(grapheme) else ""
    return grapheme, NO_KNOWN_SOUND
