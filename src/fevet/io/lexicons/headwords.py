"""What a dictionary writes into a headword that is no sound of it."""

import re
from collections.abc import Iterable

from fevet.corpus.sets import Corpus
from fevet.io.text import from_text, tidy
from fevet.phonology.notation import is_tone, normalise
from fevet.phonology.segmenting import is_segmented

_NUMBER = re.compile(r"(?<=[^\d\s])\s?(\d\d?|[₁-₉¹²³⁴-⁹]|\(\d\))(?=\s*(?:$|[;,~\r\n]))")
#: A word's tones, written after it as in `muma HL`.
_TONE_LABEL = re.compile(r"(?<=[^\sA-Z]{2}) [HLMRF]+([-.][HLMRF]+)*(?=\s*(?:$|[;,~\r\n]))")
#: Toolbox styles a text as `|fv{text}`, as `|itext|r`, or as `\fv text\fv*`.
_STYLED = re.compile(
    r"\|\w*\{([^{}]*)\}|(?:\|(?:f[bveinrsl]|[a-qs-z]))+ ?([^|]*)\|(?:[a-z]*\*|r)"
    r"|\\[a-z]+ ([^\\]*)\\[a-z]+\*"
)
#: It styles one word as `fv:word`. In a headword, `fe:` and the like may have a long vowel.
_WORD_STYLE = re.compile(r"\b(?:f[bvnrstl]|sc):(?=\S)")
_PROSE_STYLE = re.compile(r"\b(?:f[bveinrstl]|u[bcil]|sc):(?=\S)")


def without_styles(text: str, prose: bool = False) -> str:
    """A text without Toolbox's style codes, which also survive in exports to other formats."""
    found = 1
    while found:  # Styles may be nested.
        text, found = _STYLED.subn(lambda match: match[match.lastindex or 0], text)
    return (_PROSE_STYLE if prose else _WORD_STYLE).sub("", text)


class HeadwordReader:
    """Homograph numbers go, unless they may be tones, or belong to a sound such as h₂."""

    def __init__(self, forms: Iterable[str], corpus: Corpus) -> None:
        spaced = list(map(is_segmented, forms))
        self._segmented, inventories = 2 * sum(spaced) > len(spaced), corpus.spellings
        self._tonal = {id_ for id_, sounds in inventories.items() if any(map(is_tone, sounds))}
        sounds = (sound for inventory in inventories.values() for sound in inventory)
        self._indexed_sounds = tuple(filter(_NUMBER.search, sounds))
        #: The headwords that lost a number.
        self.numbered: list[str] = []

    def word(self, segments: str, form: str, language: str) -> str:
        """The text to segment: the segments if there are any, or else the form."""
        segmented = self._segmented or bool(tidy(segments))
        cell = without_styles(segments if tidy(segments) else form)
        written = from_text("\n".join(map(tidy, cell.splitlines()))).strip()
        text = written = written if segmented else _TONE_LABEL.sub("", written)

        def unless_a_sound(number: re.Match[str]) -> str:
            in_a_segment = segmented and number[0] == number[1] and " " in written
            indexed = normalise(written[: number.end()]).endswith(self._indexed_sounds)
            return number[0] if in_a_segment or indexed else ""

        if language not in self._tonal:
            text = _NUMBER.sub(unless_a_sound, written)
        if text != written:
            self.numbered.append(tidy(written))
        if not segmented and is_segmented(text) and min(map(len, text.split())) > 1:
            return "-".join(text.split())  # Short words, which look like sounds.
        return text
