"""The column STRUCTURE, in which LingRex needs a label such as `c` or `v` for each segment."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from fevet.phonology.notation import GAP, is_tone, normalise
from fevet.phonology.segmenting import is_vowel


def _kind(token: str) -> str:
    return "t" if is_tone(normalise(token)) else "v" if is_vowel(token) else "c"


def _sites(alignment: str, set_ids: list[str]) -> Iterator[tuple[str, int]]:
    """The set and the column of each segment. With several IDs, each morpheme is in a set."""
    morpheme, column = 0, 0
    for cell in alignment.split():
        if cell not in (GAP, "(", ")"):
            yield set_ids[morpheme], column
        column += 1
        if cell == "+" and morpheme + 1 < len(set_ids):
            morpheme, column = morpheme + 1, 0


class Structures:
    """Labels new words as the table labels its own, whatever its labels are."""

    def __init__(self, rows: Iterable[tuple[str, str, str, str]]) -> None:
        """Each row has its segments, its alignment, its set IDs and its structure."""
        self._labels: dict[Hashable, Counter[str]] = defaultdict(Counter)
        for tokens, alignment, set_ids, structure in rows:
            clues, labels = self._clues(tokens, alignment, set_ids), structure.split()
            if len(clues) != len(labels):
                continue
            for keys, label in zip(clues, labels, strict=True):
                for key in keys:
                    self._labels[key][label] += 1

    @staticmethod
    def _clues(tokens: str, alignment: str, set_ids: str) -> list[list[Hashable]]:
        """What tells each segment's label, the best first: its site, its sound, and its kind."""
        clues: list[list[Hashable]] = [
            [token] if token == "+" else [(token, position == 0), token, ("kind", _kind(token))]
            for position, token in enumerate(tokens.split())
        ]
        sites = list(_sites(alignment, set_ids.split())) if set_ids.strip("0 ") else []
        if len(sites) == len(clues):
            for keys, site in zip(clues, sites, strict=True):
                keys[:0] = [] if keys == ["+"] else [("site", *site)]
        return clues

    def of(self, tokens: str, alignment: str, set_ids: str) -> str:
        """The structure of a new word."""
        clues, labels = self._clues(tokens, alignment, set_ids), []
        for token, keys in zip(tokens.split(), clues, strict=True):
            seen = next((self._labels[key] for key in keys if key in self._labels), None)
            default = "+" if token == "+" else _kind(token)
            labels.append(seen.most_common(1)[0][0] if seen else default)
        return " ".join(labels)
