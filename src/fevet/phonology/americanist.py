"""What letters outside the IPA most often stand for, to suggest in a draft of a profile."""

import unicodedata

from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import normalise
from fevet.phonology.segmenting import segment

NO_KNOWN_SOUND, SUGGESTED = "no known sound", "suggested"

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
    if "\u0304" in text:
        text = text.replace("\u0304", "") + "ː"
    return unicodedata.normalize("NFC", text.translate(_MARKS).replace("ttʃ", "tʃ"))


def guessed_reading(grapheme: str, sounds: Sounds, only_initial: bool) -> tuple[str, str]:
    """A grapheme's likely IPA, and a note on it.

    A capital is read as a small letter if it is `only_initial`, and else as a cover symbol.
    """
    around = segment(f"a{grapheme}a")
    if len(grapheme) == 1 and (around in (["a", "a"], ["a", "+", "a"]) or grapheme == "?"):
        return "+" if "+" in around else "NULL", ""
    if len(grapheme) == 1 and len(around) == 2:  # A lone diacritic.
        return likely_ipa(grapheme), ""
    small = grapheme.lower() if only_initial else grapheme
    for ipa in (likely_ipa(small), small):
        if sounds[ipa] != UNKNOWN:
            return ipa, SUGGESTED if normalise(ipa) != normalise(grapheme) else ""
    return grapheme, NO_KNOWN_SOUND
