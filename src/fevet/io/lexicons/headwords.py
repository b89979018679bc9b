"""What a dictionary writes into a headword that is no sound of it."""

import re
from collections.abc import Iterable

from fevet.corpus.sets import Corpus
from fevet.io.lexicons.entries import Listed
from fevet.io.text import from_text, tidy
from fevet.phonology.notation import normalise
from fevet.phonology.segmenting import is_segmented

_NUMBER = re.compile(r"(?<=[^\d\s])\s?(\d\d?|[₁-₉¹²³⁴-⁹]|\(\d\))(?=\s*(?:$|[;,~\r\n]))")


class HeadwordReader:
    """Homograph numbers go, unless they may be tones, or belong to a sound such as h₂."""

    def __init__(self, rows: Iterable[Listed], corpus: Corpus) -> None:
        spaced = [is_segmented(row.form) for row in rows]
        self._segmented, inventories = 2 * sum(spaced) > len(spaced), corpus.spellings
        self._tonal = {id_ for id_, own in inventories.items() if any(x[0].isdigit() for x in own)}
        self._indexed = tuple(x for own in inventories.values() for x in own if _NUMBER.search(x))
        #: The headwords that lost a number.
        self.numbered: list[str] = []

    def word(self, row: Listed, language: str) -> str:
        segmented = self._segmented or bool(tidy(row.segments))
        cell = row.segments if tidy(row.segments) else row.form
        text = written = from_text("\n".join(map(tidy, cell.splitlines()))).strip()

        def unless_a_sound(number: re.Match[str]) -> str:
            in_a_segment = segmented and number[0] == number[1] and " " in written
            indexed = normalise(written[: number.end()]).endswith(self._indexed)
            return number[0] if in_a_segment or indexed else ""

        if language not in self._tonal and (text := _NUMBER.sub(unless_a_sound, text)) != written:
            self.numbered.append(tidy(written))
        if not segmented and is_segmented(text) and min(map(len, text.split())) > 1:
            return "-".join(text.split())  # Short words, which look like sounds.
        return text
