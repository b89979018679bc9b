"""What makes EDICTOR show predictions: its settings lines, and the bars of QUINTILES."""

from collections import Counter
from collections.abc import Iterable, Sequence

from fevet.corpus.predictions import Prediction
from fevet.io.marks import MARKS
from fevet.io.tables.sheet import Sheet
from fevet.io.text import header_key
from fevet.io.wordlists import columns
from fevet.phonology.notation import GAP, parts

_SHOWN = (
    *columns.LANGUAGE[:4],
    *columns.CONCEPT[:2],
    *("IPA", *columns.TOKENS[:2], *columns.COGNATES, "NOTE"),
)
_OURS = ("VALUE", columns.ALIGNMENT, columns.QUINTILES, *map(header_key, MARKS[:-1]))


def _votes(predicted: str, choices: Iterable[tuple[str, float]]) -> list[str]:
    """Five seats by Sainte-Laguë, after a first one for the predicted sound."""
    seats = Counter([predicted])
    while seats.total() < 5:
        claims = {sound: share / (2 * seats[sound] + 1) for sound, share in choices}
        seats[max(claims, key=claims.__getitem__, default=predicted)] += 1
    return list(seats.elements())


def quintiles(prediction: Prediction, alignment: Sequence[str]) -> str:
    """Each column of the word's alignment as five choices, such as `p|p|p|b|b`."""
    segments = zip(prediction.segments, prediction.sound_alternatives, strict=True)
    sounds = [(segment, options) for segment, options in segments if segment != "+"]
    cells = []
    for cell in alignment:
        votes: list[list[str]] = []
        while (
            cell not in (GAP, "(", ")", "+")
            and sounds
            and len(parts(cell)) > sum(len(parts(seats[0])) for seats in votes)
        ):
            votes.append(_votes(*sounds.pop(0)))
        choices = (
            ".".join(sound for sound in seat if sound != GAP) or GAP
            for seat in zip(*votes, strict=True)
        )
        cells.append("|".join(choices) or cell)
    return " ".join(cells)


def with_settings(sheet: Sheet, languages: Sequence[str]) -> None:
    """EDICTOR hides the columns and languages that a file's `#@` lines leave out."""
    shown = [key.replace("_", "") for key in sheet.keys if key in _SHOWN or key in _OURS]
    ours = [key.replace("_", "") for key in _OURS if key in sheet.keys]
    additions = {"#@basics": ours, "#@sorted_taxa": languages, "#@_selected_doculects": languages}
    has_basics = False
    for lines in (sheet.preamble, *sheet.remarks.values()):
        for i, cells in enumerate(lines):
            name, _, value = cells[0].partition("=") if len(cells) == 1 else ("", "", "")
            if name in additions:
                has_basics |= name == "#@basics"
                items = dict.fromkeys([*filter(None, value.split("|")), *additions[name]])
                lines[i] = [f"{name}={'|'.join(items)}"]
    if not has_basics:
        sheet.preamble.append([f"#@basics={'|'.join(shown)}"])
