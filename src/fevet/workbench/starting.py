"""The starting screen: how a dataset was read, and what the user corrects of that."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fevet.errors import FevetError, readable
from fevet.io import is_cldf
from fevet.io.saving.files import beside, remove
from fevet.io.source import Source
from fevet.io.tables.files import read_sheets
from fevet.io.tables.sheet import Sheet
from fevet.io.tables.writing import table_file
from fevet.io.text import tidy
from fevet.io.wide.table import CognateTable
from fevet.options.commands import PROJECT
from fevet.options.reading import AUTO
from fevet.phonology.features import UNKNOWN, Sounds
from fevet.phonology.notation import normalise
from fevet.tasks.profile import DraftProfile
from fevet.tasks.project import Project
from fevet.tasks.project.founding import check_free
from fevet.tasks.project.reading import has_judgements
from fevet.tasks.setup.opening import open_source
from fevet.util.quiet import silenced
from fevet.views.scene import Json

log = logging.getLogger("fevet")
SAMPLES = 5
#: The keywords of `Project.create` that the screen can change.
_CHOICES = ("ancestor", "cognates", "language_columns", "worksheet", "rhymes")
_SHOWN_FLAGS = ("--cognates", "--language-columns", "--worksheet")
#: A note with these words is about the file's own sets, which automatic ones replace.
_ABOUT_SETS = "forms in a set"


def default_folder(data: Path) -> Path:
    """The folder `NAME-project` beside a dataset."""
    place = data.resolve()
    if place.is_file() and is_cldf(place):
        place = place.parent
    if place.name == "cldf":
        place = place.parent
    return place.with_name(f"{place.name if place.is_dir() else place.stem}-project")


def _listing(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def _samples(source: Source, watched: dict[str, list[str]]) -> list[Json]:
    """Some words of each language beside their segments. Those with unknown sounds come first.

    `watched` keeps their IDs by language, so that they stay in view once they are mended.
    """
    features, by_language = Sounds(), defaultdict(list)
    spellings = source.written
    for entry in source.entries:
        if entry.tokens:
            by_language[entry.language].append(entry)
    tokens = {token for entry in source.entries for token in entry.tokens}
    unknown = {x for x in tokens if normalise(x) and features[normalise(x)] == UNKNOWN}
    languages = []
    for id_ in source.corpus.languages:
        entries = by_language[id_]
        odd = {token: entry for entry in entries for token in entry.tokens if token in unknown}
        if odd:
            watched[id_] = [entry.id for entry in odd.values()][:2]
        first = [entry for entry in entries if entry.id in watched.get(id_, ())]
        spread = entries[:: max(1, len(entries) // SAMPLES)]
        words = [
            {
                "written": tidy(spellings[x.row]) or x.written or "".join(x.tokens),
                "gloss": source.corpus.gloss(x.concept),
                "words": [
                    [{"text": token, "unknown": token in unknown} for token in tokens]
                    for tokens in dict.fromkeys((x.tokens, *x.variants))
                ],
            }
            for x in list(dict.fromkeys([*first, *spread]))[:SAMPLES]
        ]
        languages.append(
            {
                "id": id_,
                "name": source.corpus.full_name(id_),
                "reconstructed": source.corpus.is_reconstructed(id_),
                "count": sum(1 + len(entry.variants) for entry in entries),
                "unknown": list(odd),
                "words": words,
            }
        )
    return languages


class Start:
    """`options` are keywords of `Project.create`.

    If they name the ancestor, the project is made at once. The screen is shown all the same, and
    a correction there makes the project anew.
    """

    def __init__(self, data: Path, folder: Path, options: Mapping[str, Any]) -> None:
        check_free(folder)
        self._data, self._folder, self._options = data, folder, dict(options)
        self._scratch = TemporaryDirectory()
        #: The profiles that the user is correcting, by language, with "" for all languages.
        self._profiles: dict[str, dict[str, Json]] = {}
        self._watched: dict[str, list[str]] = {}
        self._source: Source | None = None
        self._problem, self.revision = "", 0
        #: The project that was made at once, and the times of its files.
        self._made: Project | None = None
        self._files: dict[Path, int] = {}
        self._read()
        if not self._source and not self._sheets:
            raise FevetError(self._problem)
        if self._source and options.get("ancestor"):
            self._made = self._create(folder)
            self._files = _listing(self._made.folder)
            log.info("Made the project %s.", folder)

    def _keywords(self) -> dict[str, Any]:
        """The options, with a file for each profile that was corrected here."""
        given = dict(PROJECT.parse(self._options)[1].reading.profiles)
        for number, (language, rows) in enumerate(self._profiles.items(), 1):
            given[language] = path = Path(self._scratch.name, f"profile-{number}.tsv")
            cells = [("Grapheme", "IPA"), *((key, row["ipa"]) for key, row in rows.items())]
            path.write_bytes(table_file(path, cells, verbatim=(0, 1)))
        return self._options | ({"profile": given} if given else {})

    def _read(self) -> None:
        """Cognates are proposed only when the project is made, since that takes a while."""
        self._source, self._problem, self._sheets = None, "", list[Sheet]()
        with suppress(FevetError), silenced():
            if self._data.is_file() and not is_cldf(self._data):
                self._sheets = list(read_sheets(self._data, lambda keys: False, None, True))
        try:
            reading = PROJECT.parse(self._keywords())[1].reading
            if reading.cognates == AUTO:
                reading = replace(reading, cognates=None)
            with silenced():
                self._source = open_source(self._data, reading)
        except FevetError as error:
            self._problem = str(error)

    def _cognates(self) -> str:
        if "cognates" in self._options:
            return self._options["cognates"] or ""
        return "" if not self._source or has_judgements(self._source) else AUTO

    def _choose_profile(
        self, language: str, used: bool = True, rows: Mapping[str, str] = {}
    ) -> None:
        """A new profile starts as fevet's draft, with the corrections made for all languages."""
        if not used:
            self._profiles.pop(language, None)
            return
        if language not in self._profiles and self._source:
            draft = DraftProfile(self._source, [language] if language else [], Sounds(), [])
            noted_first = sorted(draft.graphemes, key=lambda row: not row.note)
            drafted = {row.grapheme: row._asdict() for row in noted_first}
            corrected = {
                k: x for k, x in self._profiles.get("", {}).items() if x["note"] == "yours"
            }
            self._profiles[language] = drafted | corrected
        profile = self._profiles.get(language, {})
        for grapheme, ipa in rows.items():
            if grapheme := tidy(grapheme):
                cells = {"grapheme": grapheme, "ipa": tidy(ipa) or "NULL", "note": "yours"}
                profile[grapheme] = profile.get(grapheme, {}) | cells

    def choose(self, choices: Mapping[str, Any]) -> None:
        self.revision += 1
        if "folder" in choices:
            self._folder = Path(choices["folder"]).expanduser()
        if "profile" in choices:
            self._choose_profile(**choices["profile"])
        if "worksheet" in choices:  # Another sheet has other columns.
            self._options.pop("language_columns", None)
            self._profiles.clear()
        self._options |= {name: choices[name] or None for name in _CHOICES if name in choices}
        if choices.keys() - {"folder", "ancestor", "rhymes"}:
            self._read()

    def _columns(self, sheet: Sheet) -> list[Json]:
        """For a table that has a column for each language, or that could not be read."""
        layout = self._source.layout if isinstance(self._source, CognateTable) else None
        if self._source and not layout:
            return []
        names = [sheet.name(i) for i in layout.languages.values()] if layout else []
        chosen = self._options.get("language_columns") or names
        roles = {layout.concepts: "glosses", layout.sets: "set IDs"} if layout else {}
        return [
            {"name": sheet.name(i), "language": sheet.name(i) in chosen, "role": roles.get(i, "")}
            for i in range(len(sheet.header))
            if sheet.name(i)
        ]

    def _worded(self, notes: list[str]) -> list[str]:
        """Notes without those about a choice that the screen itself shows."""
        hidden = [*_SHOWN_FLAGS, *([_ABOUT_SETS] if self._cognates() == AUTO else [])]
        kept = (note for note in notes if not any(text in note for text in hidden))
        return [note.replace(self._scratch.name + os.sep, "") for note in kept]

    def view(self) -> Json:
        source, asked = self._source, self._options.get("worksheet")
        named = (sheet for sheet in self._sheets if asked in (None, sheet.worksheet))
        sheet = source.sheet if source else next(named, None)
        languages = _samples(source, self._watched) if source else []
        protos = [language["name"] for language in languages if language["reconstructed"]]
        notes = source.notes if source else None
        return {
            "data": readable(str(self._data)),
            "kind": source.kind if source else "",
            "folder": readable(str(self._folder.absolute())),
            "problem": self._problem,
            "warnings": self._worded(notes.warnings if notes else []),
            "notes": self._worded([*notes.assumed, *notes.skipped] if notes else []),
            "worksheets": [x.worksheet for x in self._sheets if x.worksheet],
            "worksheet": sheet and sheet.worksheet,
            "columns": self._columns(sheet) if sheet else [],
            "languages": languages,
            "ancestor": self._options.get("ancestor") or "",
            "protos": protos,
            "rhymes": bool(self._options.get("rhymes")),
            "cognates": self._cognates(),
            "sets": len(source.corpus.informative) if source else 0,
            "rows_are_sets": isinstance(source, CognateTable),
            "cognate_columns": notes.likely_columns if notes else [],
            "profiles": [[name, list(rows.values())] for name, rows in self._profiles.items()],
        }

    def _create(self, folder: Path) -> Project:
        keywords = self._keywords() | {"cognates": self._cognates() or None}
        return Project.create(self._data, folder, **keywords)

    def _made_anew(self, folder: Path) -> Project:
        """The old files go only once the new ones are whole. The folder itself stays."""
        new = self._create(beside(folder, "anew")).folder
        for path in folder.iterdir():
            remove(path)
        for path in new.iterdir():
            path.replace(folder / path.name)
        new.rmdir()
        return Project.open(folder)

    def finish(self) -> Project:
        """Make the project. One that was made at once is replaced only if nobody has touched it."""
        if not self._options.get("ancestor"):
            raise FevetError("Name the ancestor. It may be a new name, such as Proto-Yours.")
        made = self._made
        if made and not self.revision:
            return made
        if made and made.folder == self._folder.resolve() and _listing(made.folder) == self._files:
            return self._made_anew(made.folder)
        return self._create(self._folder)

    def close(self) -> None:
        self._scratch.cleanup()
