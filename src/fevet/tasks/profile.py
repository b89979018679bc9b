"""A draft of an orthography profile for a dataset's spelling."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from fevet.errors import FevetError, listing
from fevet.io.source import Source
from fevet.io.tables.writing import table_file
from fevet.io.text import tidy
from fevet.io.words import are_segmented, is_missing
from fevet.options.commands import PROFILE, ProfileOptions
from fevet.options.values import File
from fevet.phonology.americanist import NO_KNOWN_SOUND, guessed_reading, uses_y_as_glide
from fevet.phonology.features import Sounds
from fevet.phonology.segmenting import is_vowel, segment
from fevet.phonology.variants import variants
from fevet.report.result import Result
from fevet.report.tables import Table
from fevet.tasks.setup.opening import inputs_of, open_source
from fevet.util.closing import closing

_HEADER = ("Grapheme", "IPA", "Frequency", "Examples", "Note")


class Grapheme(NamedTuple):
    grapheme: str
    #: Its sounds, `+` for a morpheme boundary, or `NULL` for nothing.
    ipa: str
    frequency: int
    examples: str
    note: str


def _words(source: Source, languages: Collection[str]) -> list[str]:
    """The cells that a profile would be applied to."""
    forms = source.written
    cells = (
        tidy(forms[entry.row] or entry.written)
        for entry in source.entries
        if not languages or entry.language in languages
    )
    return [cell for cell in cells if not is_missing(cell)]


def _graphemes(word: str, spaced: bool) -> Iterator[str]:
    """The segments, and then the punctuation that segmenting drops or takes for a boundary."""
    word = unicodedata.normalize("NFC", word)
    segments = word.split() if spaced else [token for token in segment(word) if token != "+"]
    yield from segments
    if not spaced:  # A doubled vowel is likely a long one, and needs a row of its own.
        doubled = (first + second for first, second in pairwise(segments) if first == second)
        yield from (pair for pair in doubled if is_vowel(pair) and pair in word and pair != "yy")
    rest = "".join(word.split())
    for piece in segments:
        rest = rest.replace(piece, "", 1)
    yield from rest  # With any letters that punctuation parts from their diacritics.


class DraftProfile(Result):
    """A dataset's graphemes with their likely sounds: unknown ones first, then by frequency."""

    _options = ProfileOptions

    def __init__(
        self, source: Source, languages: Collection[str], sounds: Sounds, inputs: Sequence[Path]
    ) -> None:
        cells, self._inputs = _words(source, languages), inputs
        if not cells:
            raise FevetError(f"{source.path} has no words to make a profile from. Check the data.")
        spaced, counts = are_segmented(cells), Counter[str]()
        examples: dict[str, dict[str, None]] = defaultdict(dict)
        inner: set[str] = set()
        for cell, count in Counter(cells).items():
            for word in variants(cell, spaced):
                for grapheme in _graphemes(word, spaced):
                    counts[grapheme] += count
                    if not unicodedata.normalize("NFC", word).startswith(grapheme):
                        inner.add(grapheme)
                    if len(examples[grapheme]) < 3:
                        examples[grapheme][word] = None
        y_is_glide = uses_y_as_glide(
            cell.split() if spaced else segment(cell.lower()) for cell in cells
        )
        rows = [
            Grapheme(grapheme, ipa, count, ", ".join(examples[grapheme]), note)
            for grapheme, count in counts.most_common()
            for ipa, note in [
                guessed_reading(grapheme, sounds, grapheme not in inner and not spaced, y_is_glide)
            ]
        ]
        self.graphemes = sorted(rows, key=lambda row: row.note != NO_KNOWN_SOUND)

    @property
    def summary(self) -> str:
        unknown = [row.grapheme for row in self.graphemes if row.note == NO_KNOWN_SOUND]
        rest = f"; no known sound: {listing(unknown, 12)}" if unknown else ""
        return f"{len(self.graphemes)} graphemes{rest}"

    def _tables(self) -> list[Table]:
        return [Table("profile", "Draft profile", _HEADER, self.graphemes)]

    def write(self, path: File, force: bool = False) -> None:
        """Write it as TSV, CSV or xlsx, by the name."""
        self._write("output", path, force)

    def _file(self, option: str, path: Path) -> bytes:
        return table_file(path, [_HEADER, *self.graphemes], verbatim=(0, 1))


@PROFILE.documents
def draft_profile(
    data: Any,
    target: str | Sequence[str] | None = None,
    output: File | None = None,
    force: bool = False,
    **options: Any,
) -> DraftProfile:
    """Draft an orthography profile for all languages or for `target`, to correct and then use.

    >>> from pathlib import Path
    >>> _ = draft_profile("examples/polynesian", output="profile.tsv")
    >>> Path("profile.tsv").read_text("utf-8").split()[:2]
    ['Grapheme', 'IPA']

    Parameters:
        data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
    """
    task_options, settings = PROFILE.parse(
        options | {"target": target, "output": output, "force": force}
    )
    source = open_source(data, replace(settings.reading, loans=True))
    languages = [source.corpus.language(name) for name in settings.question.targets]
    sounds = Sounds(settings.runtime.clts)
    draft = DraftProfile(source, languages, sounds, inputs_of(settings, source))
    draft.save(task_options)
    if task_options.output:
        closing.info("It has %s. Correct its column IPA, and give it as --profile.", draft.summary)
    return draft
