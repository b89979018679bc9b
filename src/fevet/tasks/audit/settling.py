"""Taking false alarms off an audit's list: variants of transcription, and checked forms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fevet.corpus.sets import Word
from fevet.errors import FevetError
from fevet.io.flat import read_table
from fevet.io.text import tidy_id
from fevet.io.ticks import is_ticked
from fevet.phonology.classes import Inventory
from fevet.phonology.features import Sounds
from fevet.phonology.notation import GAP, columns_of, to_word
from fevet.tasks.audit.assessment import Assessment

#: A pair of sounds is proposed as variants if it is the worst difference of this many suspects,
#: among this many of the worst.
MIN_SUSPECTS = 3
WORST_SUSPECTS = 100
#: Transcribers often waver between sounds that differ only in one of these sets of features.
_MINOR_FEATURES = ({"long"}, {"tense"}, {"long", "tense"}, {"sg"}, {"distr"}, {"cont"})
_GLIDES = {"j": "iɪ", "w": "uʊ", "ɥ": "y"}
#: A form is known by its language, its gloss and its compared sounds.
Checked = set[tuple[str, str, Word]]


def variants(assessments: Sequence[Assessment], features: Sounds) -> Mapping[tuple[str, str], int]:
    """The pairs that may be mere variants of transcription, with their numbers of suspects."""
    inventory = Inventory([], features)

    def close(a: str, b: str) -> bool:
        apart = inventory.traits(a) ^ inventory.traits(b)
        return (
            not apart
            or apart in _MINOR_FEATURES
            or a in _GLIDES.get(b, "")
            or b in _GLIDES.get(a, "")
        )

    worst = (form.differences[0] for form in assessments[:WORST_SUSPECTS] if form.differences)
    sounds = ((difference.actual, difference.expected) for difference in worst)
    pairs = Counter((min(pair), max(pair)) for pair in sounds if GAP not in pair)
    return {pair: n for pair, n in pairs.most_common() if n >= MIN_SUSPECTS and close(*pair)}


def _marked(path: Path) -> Iterator[tuple[str, str, Word]]:
    if (rows := read_table(path, ("Language_ID", "Gloss", "Segments", "Checked"))) is None:
        raise FevetError(
            f"{path} lacks one of the columns Language_ID, Gloss, Segments and Checked. "
            "fevet.audit --table writes them."
        )
    for where, row in rows:
        if is_ticked(row["CHECKED"], "Checked", where):
            segments = row["SEGMENTS"].split()
            compared = to_word(segments[i] for i in columns_of(segments))
            yield tidy_id(row["LANGUAGE_ID"]), tidy_id(row["GLOSS"]), compared


def read_checked(paths: Sequence[Path]) -> Checked:
    return {form for path in paths for form in _marked(path)}
