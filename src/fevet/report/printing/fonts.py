"""Which letters the main font may lack, and the fonts in which LaTeX then looks for them."""

from collections.abc import Iterable
from typing import NamedTuple

from fontTools import unicodedata

#: The letters that both Charis SIL and DejaVu Serif have, as the inside of a character class.
IN_MAIN_FONT = (
    "\x20-\x7e\xa0-\u0148\u014a-\u02cd\u02d0-\u02d3\u02d6-\u02de\u02e0-\u02e9\u0300-\u0320"
    "\u0323-\u033f\u0361\u0400-\u045f\u1d00-\u1d6b\u1d9b-\u1dbf\u1e00-\u1efb\u2000-\u2026"
    "\u2070\u2071\u2074-\u208e"
)
#: The scripts for which the general fonts will do, by their ISO 15924 codes.
_GENERAL_SCRIPTS = ("Latn", "Grek", "Cyrl", "Zyyy", "Zinh", "Zzzz")
_EAST_ASIAN_SCRIPTS = ("Hani", "Hira", "Kana", "Hang", "Bopo")
#: Those of Linux and Overleaf come first, and then those of macOS, Windows and TeX Live.
_EAST_ASIAN_FONTS = (
    *("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun"),
    "FandolSong-Regular.otf",
)


class ScriptFont(NamedTuple):
    """The fonts for one script, of which the first that is installed is used."""

    script: str
    fonts: tuple[str, ...]
    #: The script's OpenType tags, without which its letters are not joined.
    tags: str = "DFLT"


def is_east_asian(letter: str) -> bool:
    """Such text has no spaces, and includes punctuation that belongs to no one script."""
    return unicodedata.east_asian_width(letter) in "WF"


def script_of(letter: str) -> str:
    """The code of a letter's script. It is empty if the general fonts will do."""
    script = unicodedata.script(letter)
    if script in _EAST_ASIAN_SCRIPTS or (script in _GENERAL_SCRIPTS and is_east_asian(letter)):
        return "Hani"
    return "" if script in _GENERAL_SCRIPTS else script


def _script_font(script: str) -> ScriptFont:
    if script == "Hani":
        return ScriptFont("Chinese, Japanese or Korean", _EAST_ASIAN_FONTS)
    name = unicodedata.script_name(script)
    fonts = f"Noto Serif {name}", f"Noto Sans {name}", f"Kohinoor {name}", "FreeSerif.otf"
    tags = ",".join(tag.strip() for tag in unicodedata.ot_tags_from_script(script))
    return ScriptFont(name, fonts, tags)


def script_fonts(letters: Iterable[str]) -> list[ScriptFont]:
    """The fonts that a text needs besides the general ones.

    >>> [font.fonts[0] for font in script_fonts("ʔa पानी 水")]
    ['Noto Serif Devanagari', 'Noto Serif CJK SC']
    """
    return list(map(_script_font, sorted(set(map(script_of, set(letters))) - {""})))
