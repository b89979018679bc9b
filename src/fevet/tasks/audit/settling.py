"""What lets an audit come to an end: equivalent sounds, and forms that were checked."""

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

#: A pair is proposed if it is the worst difference of so many of the first suspects.
_RECURRING, _FIRST = 3, 100
#: Transcribers waver between sounds that differ only in these.
_FINE = ({"long"}, {"tense"}, {"long", "tense"}, {"sg"}, {"distr"}, {"cont"})
_GLIDES = {"j": "iɪ", "w": "uʊ", "ɥ": "y"}
#: A form is known by its language, its gloss and its compared sounds.
Checked = set[tuple[str, str, Word]]


def variants(assessments: Sequence[Assessment], features: Sounds) -> Mapping[tuple[str, str], int]:
    """The pairs that may be mere variants of transcription, with their numbers of suspects."""
    inventory = Inventory([], features)

    def close(a: str, b: str) -> bool:
        apart = inventory.traits(a) ^ inventory.traits(b)
        return not apart or apart in _FINE or a in _GLIDES.get(b, "") or b in _GLIDES.get(a, "")

    worst = (d for own in assessments[:_FIRST] for d in own.differences[:1])
    pairs = Counter((min(d[2:4]), max(d[2:4])) for d in worst if GAP not in d[2:4])
    return {pair: n for pair, n in pairs.most_common() if n >= _RECURRING and close(*pair)}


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
