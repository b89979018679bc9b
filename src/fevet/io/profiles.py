"""Orthography profiles, in the format of the `segments` package: from spellings to IPA."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from fevet.errors import FevetError, listing, suggestion
from fevet.io.notes import Notes
from fevet.io.tables.files import read_sheet
from fevet.io.text import from_text, header_key, tidy
from fevet.phonology.notation import composed, morphemes
from fevet.phonology.segmenting import segment

#: The parser recurses. A longer word exceeds the limit on sounds anyway.
_MAX_LETTERS = 300
_COLUMNS_WITHOUT_SOUNDS = (
    *("GRAPHEME", "FREQUENCY", "CODEPOINTS", "EXAMPLES", "LANGUAGES", "NOTE", "NOTES", ""),
    *("COMMENT", "COMMENTS", "EXAMPLE", "SOURCE", "LEFT", "RIGHT", "CLASS"),
)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _cell(value: object) -> str:
    """A column with a separator has a list of sounds."""
    return " ".join(map(str, value)) if isinstance(value, list) else str(value or "")


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place and its cells by column key, from a table or from its CSVW metadata."""
    if path.suffix == ".json":
        import segments

        try:
            items = list(segments.Profile.from_file(path).iteritems())
        except Exception as error:  # csvw raises whatever the damage happens to cause.
            raise FevetError(f"{path} describes no profile ({error}). Repair it.") from error
        for item in items:
            yield str(path), {header_key(name): _cell(cell) for name, cell in item.items()}
    elif sheet := read_sheet(path, lambda keys: "GRAPHEME" in keys):
        for i, row in enumerate(sheet.rows):
            yield sheet.where(i), dict(zip(sheet.keys, row, strict=True))
    else:
        raise FevetError(
            f"{path} is no orthography profile: it needs the columns Grapheme and IPA. "
            "fevet.profile writes a draft."
        )


class Profile:
    """As in Lexibank, `^` and `$` stand for a word's edges, and `NULL` for no sound."""

    def __init__(self, path: Path) -> None:
        import segments

        self.path = path
        self._sounds: dict[str, list[str]] = {}
        #: The characters that words had and the profile lacks.
        self.lacking: Counter[str] = Counter()
        #: The graphemes whose cell is empty, which the format reads as no sound.
        self.blank: list[str] = []
        for where, row in _rows(path):
            grapheme = composed(from_text(row["GRAPHEME"].strip() or row["GRAPHEME"]))
            if tidy(row.get("LEFT", "") + row.get("RIGHT", "")):
                raise FevetError(
                    f"{where} has a context under Left or Right, which segments and fevet do not "
                    "apply. Make the context a part of the grapheme, as in ^a or ki."
                )
            column = (
                "IPA"
                if "IPA" in row
                else next((k for k in row if k not in _COLUMNS_WITHOUT_SOUNDS), None)
            )
            cell = from_text(tidy(row[column] if column else grapheme))
            sounds = [] if cell == "NULL" else cell.split()
            self.blank += [grapheme] if any(map(str.isalpha, grapheme)) and not cell else []
            if grapheme and self._sounds.setdefault(grapheme, sounds) != sounds:
                raise FevetError(f"{where}: '{grapheme}' is already read otherwise. Keep one row.")
        self._initials = {_decomposed(grapheme.removeprefix("^"))[:1] for grapheme in self._sounds}
        specs = ({"Grapheme": grapheme} for grapheme in self._sounds)
        self._tree: Any = segments.Profile(*specs).tree
        self._rules: Any = None
        if (rules := path.with_suffix(".rules")).is_file():
            try:
                self._rules = segments.Rules.from_file(rules)
            except Exception as error:  # It is a table of regular expressions.
                raise FevetError(f"{rules} cannot be read ({error}). Repair it.") from error
        #: Punctuation that this spelling uses as letters.
        self.letters = frozenset(
            letter
            for grapheme, sounds in self._sounds.items()
            if set(sounds) - {"+", "_"}
            for letter in grapheme
            if letter in ",;/|~?"
        )

    def has_capitals(self, word: str) -> bool:
        """Whether this spelling lists each of the word's capitals."""
        return all(
            any(c in _decomposed(g) for g in self._sounds) for c in _decomposed(word) if c.isupper()
        )

    def lists(self, letter: str) -> bool:
        """Whether a grapheme starts with this letter."""
        return _decomposed(letter)[:1] in self._initials

    def segment(self, word: str) -> list[str]:
        """As pylexibank does: in NFC, and with ^ and $ around the whole form."""
        tokens: list[str] = []
        for part in composed(f"^{word.strip()[:_MAX_LETTERS]}$").split():
            sounds = self._parsed(part)
            tokens += [
                "+",
                *(self._rules.apply(" ".join(sounds)).split() if self._rules else sounds),
            ]
        joined = " + ".join(" ".join(morpheme) for morpheme in morphemes(tokens))
        return unicodedata.normalize("NFC", joined).split()

    def _parsed(self, text: str) -> list[str]:
        graphemes = self._tree.parse(text, error=str)
        return [
            sound
            for grapheme in graphemes
            for sound in self._sounds.get(grapheme) or self._unlisted(grapheme)
        ]

    def _unlisted(self, letter: str) -> list[str]:
        """What the profile leaves out is read as IPA: hyphens, brackets and stars need no row."""
        if letter in self._sounds or letter in "?^$":
            return []
        if _decomposed(letter) != letter:  # The profile may have the letter and its accent.
            return self._parsed(_decomposed(letter))
        tokens = segment(f"a{letter}a")
        if tokens in (["a", "a"], ["a", "+", "a"]):
            return tokens[1:-1]
        self.lacking[letter] += 1
        return [letter]


class UnknownLanguage(FevetError):
    """A profile is given for a language that the data lacks."""

    language = ""


class Profiles:
    """The profile of each language, from `--profile FILE`, `LANGUAGE=FILE` or a folder."""

    def __init__(self, given: Collection[tuple[str, Path]], names: dict[str, str]) -> None:
        """`names` has the data's languages: ID to name."""
        paths: dict[str, Path] = {}
        for language, path in given:
            if not language and path.is_dir():
                found = {id_: path / f"{id_}.tsv" for id_ in names}
                found = {id_: file for id_, file in found.items() if file.is_file()}
                if (general := path.with_suffix(".tsv")).is_file():  # Lexibank's layout.
                    found[""] = general
                if not found:
                    raise FevetError(f"{path} has no profile named LANGUAGE.tsv. Name the file.")
                paths = found | paths
                continue
            ids = [
                id_
                for id_, name in names.items()
                if composed(language) in map(composed, (id_, name))
            ]
            if language and not ids:
                error = UnknownLanguage(
                    f"--profile: there is no language '{language}'. {suggestion(language, names)}"
                )
                error.language = language
                raise error
            paths |= dict.fromkeys(ids or [""], path)
        #: By language ID, with "" for all others.
        self.paths = paths
        loaded = {path: Profile(path) for path in paths.values()}
        self.files, self.all = list(loaded), list(loaded.values())
        self._of = {language: loaded[path] for language, path in paths.items()}

    def of(self, language: str) -> Profile | None:
        return self._of.get(language) or self._of.get("")

    def report(self, notes: Notes, used: bool) -> None:
        if self.all and not used:
            notes.assumed.append("The profile is not applied to the words that are segmented IPA.")
        elif self.all:
            files = listing(profile.path.name for profile in self.all)
            whose = "" if "" in self._of else f" of {listing(self._of)}"
            notes.assumed.append(f"The words{whose} are segmented by the profile {files}.")
        for profile in self.all:
            # The folder is left out, since a project's profile may lie in a temporary one.
            languages = [id_ for id_, own in self._of.items() if id_ and own is profile]
            name = profile.path.name + (f" for {listing(languages)}" if languages else "")
            if profile.blank:
                notes.warnings.append(
                    f"{name} gives no sound for {listing(profile.blank, 12)}, so words "
                    "lose those letters. Fill in their IPA, or write NULL if they are silent."
                )
            if profile.lacking:
                letters = (
                    f"{'◌' if unicodedata.combining(letter) else ''}{letter} ({count})"
                    for letter, count in profile.lacking.most_common()
                )
                notes.warnings.append(
                    f"{name} lacks these letters, which are read as IPA: {listing(letters, 12)}."
                )
