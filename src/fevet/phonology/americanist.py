"""What letters outside the IPA most often stand for, to suggest in a draft of a profile."""

import unicodedata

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
