"""Adding a dataset to a project, and reading its sources anew with other options or profiles."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from fevet.errors import FevetError, UnknownOption, WrongType, listing, suggestion
from fevet.io import log_summary
from fevet.io.profiles import Profile
from fevet.io.source import Source
from fevet.options.reading import AUTO
from fevet.options.settings import Settings
from fevet.options.values import File, as_path
from fevet.project import schema
from fevet.project.editor import Editor, edit
from fevet.project.exchange.edictor import write_wordlist
from fevet.project.exchange.editions import (
    Edition,
    KnownSource,
    Sources,
    attach_profile,
    readable_copy,
)
from fevet.project.exchange.recognising import Recognised
from fevet.project.exchange.taking import Intake
from fevet.project.history import Conflict
from fevet.tasks.project.reading import (
    ABOUT_THE_FILE,
    exported_wordlist,
    has_judgements,
    kept_profiles,
    read_further,
    stored_reading,
    tables_of,
)
from fevet.util.collecting import without_collection

_KEYWORDS = (*ABOUT_THE_FILE, "profile", "reconstructed", "attested")


class _Read(NamedTuple):
    """A dataset as it was read with some options."""

    source: Source
    settings: Settings
    recognised: Recognised


def _check_keywords(keywords: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for name in sorted(keywords.keys() - set(known)):
        raise UnknownOption(f"'{name}' is no option for reading a file. {suggestion(name, known)}")


class SourceEdits(Editor):
    @property
    def sources(self) -> list[KnownSource]:
        """The datasets that the project has read, the first one first."""
        return Sources.of(self.state).datasets

    @property
    def profiles(self) -> dict[str, Path]:
        """The file of each language's orthography profile. "" stands for all other languages."""
        return {id_: self.folder / path for id_, path in Sources.of(self.state).profiles.items()}

    @property
    def _cognate_scope(self) -> str:
        return next((known.reading.get("cognate_scope", AUTO) for known in self.sources), AUTO)

    def _settings(self, earlier: KnownSource | None, keywords: Mapping[str, Any]) -> Settings:
        """The options of an earlier edition hold, unless the `keywords` replace them."""
        options = {**(earlier.reading if earlier else {}), **keywords}
        options = {name: value for name, value in options.items() if value is not None}
        return Settings.of(**options, ancestor=self.state.settings.ancestor)

    def _read(
        self, intake: Intake, data: Any, settings: Settings, profiles: Mapping[str, Path]
    ) -> _Read:
        source, settings = read_further(data, settings, profiles, self._cognate_scope)
        content = Edition.of(tables_of(data, source, settings))
        if not content.words:
            raise FevetError(f"{source.path} has no word. Fill in its forms or segments.")
        return _Read(source, settings, intake.recognised(source, content))

    def _read_as_known(
        self, intake: Intake, data: Any, keywords: Mapping[str, Any], edition: bool | None
    ) -> tuple[_Read, KnownSource | None]:
        """Read the data as each source was read, until it turns out to be a new edition of one."""
        for known in (x for x in intake.sources.datasets if x.reading and edition is not False):
            try:
                read = self._read(intake, data, self._settings(known, keywords), self.profiles)
            except FevetError:  # It lacks that source's columns, so it is another dataset.
                continue
            if read.recognised.edition_of(bool(edition)) == known:
                return read, known
        read = self._read(intake, data, self._settings(None, keywords), self.profiles)
        earlier = None if edition is False else read.recognised.edition_of(bool(edition))
        if earlier or read.settings.reading.cognates or has_judgements(read.source):
            return read, earlier
        if any(known.reading.get("cognates") == AUTO for known in intake.sources.datasets):
            settings = self._settings(None, {**keywords, "cognates": AUTO})
            return self._read(intake, data, settings, self.profiles), None
        if read.source.corpus.informative:
            message = (
                f"Each row of {read.source.path.name} was read as one cognate set. If its words "
                "only mean the same, undo this and add the file with cognates='auto'."
            )
            self.state.conflicts.append(Conflict(message))
        return read, None

    @edit
    def add(
        self,
        data: Any,
        ref: str | None = None,
        *,
        edition: bool | None = None,
        same_sets: bool | None = None,
        **reading: Any,
    ) -> str:
        """Take in a further wordlist, a new edition of a source, or a file from `write_edictor`.

        What only the file has changed is taken over. Where you have changed the same thing, yours
        stays, and the edit lists that under `conflicts`. Where fevet has proposed the project's
        sets, it also does so for a further file without judgements.

        Parameters:
            data: a path, a pycldf Dataset, a LingPy Wordlist or its dictionary.
            ref: the column of cognate IDs.
            edition: True if the file is a whole new edition, so that all words that it lacks go.
                False if it is a further wordlist. By default its words decide.
            same_sets: whether its cognate IDs are the project's. By default its words decide.
            reading: the options of `Project.create` that say how to read a file.
        """
        _check_keywords(reading, _KEYWORDS)
        with without_collection():
            intake = Intake(self)
            wordlist = exported_wordlist(data)
            if description := wordlist and intake.take_export(wordlist, bool(edition)):
                return description
            keywords = {"cognates": ref, **reading} if ref else reading
            read, earlier = self._read_as_known(intake, data, keywords, edition)
            log_summary(read.source)
            given = kept_profiles(self.state, read.source, self._settings(None, reading).reading)
            if general := given.pop("", None):  # It was meant for this file's languages alone.
                given = dict.fromkeys(read.source.corpus.languages, general) | given
            self._put_profiles({**intake.sources.profiles, **given})
            options = stored_reading(read.source, read.settings.reading)
            return intake.take_dataset(
                read.source, read.recognised, earlier, options, bool(edition), same_sets
            )

    def write_edictor(self, path: File, force: bool = False, ancestor: str | None = None) -> None:
        """Write a wordlist with alignments and PATTERNS, for EDICTOR, LingPy and LingRex.

        fevet's guesses are marked as such. `add` brings back what you change in that file.
        """
        write_wordlist(self.state, self.folder, as_path("path", path), force, ancestor)

    def _put_profiles(self, profiles: Mapping[str, str]) -> None:
        sources = Sources.of(self.state)
        if profiles != sources.profiles:
            self.state.put_text(schema.SOURCES, replace(sources, profiles=profiles).text())

    def _read_again(
        self,
        intake: Intake,
        known: KnownSource,
        keywords: Mapping[str, Any],
        profiles: Mapping[str, Path],
    ) -> str:
        with readable_copy(self.folder / known.folder / known.file) as path:
            read = self._read(intake, path, self._settings(known, keywords), profiles)
            log_summary(read.source)
            options = stored_reading(read.source, read.settings.reading)
            return intake.take_again(read.source, read.recognised, known, options)

    @edit
    def set_reading(self, source: str | None = None, **reading: Any) -> str:
        """Read a source again with other options, such as `cognates="COGIDS"`, as a new edition.

        None gives an option its default again. `source` names one of the `sources`, and is by
        default the first.
        """
        _check_keywords(reading, ABOUT_THE_FILE)
        names = [known.name for known in self.sources]
        if source not in (None, *names) or not names:
            raise FevetError(f"The project has no source '{source}'. It has: {listing(names)}.")
        known = self.sources[names.index(source) if source else 0]
        return self._read_again(Intake(self), known, reading, self.profiles)

    @edit
    def set_profile(self, text: str, language: str | None = None) -> str:
        """Replace the orthography profile of one language or of all others, and read the sources
        again. An empty text removes it. The segments that you have corrected stay."""
        if not isinstance(text, str):
            raise WrongType("The profile", "text", text)
        state = self.state
        id_ = "" if language is None else state.family.language(language)
        kept, profiles = dict(Sources.of(state).profiles), self.profiles
        kept.pop(id_, None)
        profiles.pop(id_, None)
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "profile.tsv")
            try:
                if text.strip():
                    path.write_text(text, "utf-8", "replace")
                    Profile(path)
                    profiles[id_] = path
                    kept[id_] = attach_profile(state, path.name, {path.name: path.read_bytes()})
                self._put_profiles(kept)
                intake = Intake(self)
                changes = [self._read_again(intake, x, {}, profiles) for x in self.sources]
            except FevetError as error:
                raise FevetError(str(error).replace(str(path), "The profile")) from None
        whose = f" of {state.family.full_name(id_)}" if id_ else ""
        return (
            f"{'Replaced' if text.strip() else 'Removed'} the profile{whose}. {'. '.join(changes)}"
        )
