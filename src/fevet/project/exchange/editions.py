"""What a project remembers of the files that it has read, and of the wordlists that it wrote.

To tell what a file has changed from what the linguist has changed, the project keeps each file's
content as it was last read. That is the baseline of a three-way comparison.
"""

import gzip
import json
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from fevet.errors import FevetError
from fevet.io.saving.files import digest
from fevet.io.source import Source
from fevet.io.tables.writing import dataset_file
from fevet.io.text import read_bytes
from fevet.project.schema import CONCEPTS, LANGUAGES, MEMBERS, SETS, SOURCE_FOLDER, SOURCES, WORDS
from fevet.project.tables import Row, Tables

#: The file in an edition's folder that has its baseline.
BASELINE = "fevet-baseline.json"


def _without(row: Row, *columns: str) -> Row:
    return {column: cell for column, cell in row.items() if column not in columns}


@dataclass
class Edition:
    """The content of one file, as rows of a project's tables by their IDs."""

    words: dict[str, Row] = field(default_factory=dict)
    #: By word: its rows of `cognates.csv`. A word that is in no set is left out.
    members: dict[str, list[Row]] = field(default_factory=dict)
    sets: dict[str, Row] = field(default_factory=dict)
    languages: dict[str, Row] = field(default_factory=dict)
    concepts: dict[str, Row] = field(default_factory=dict)
    #: The file's own ID of each word, set and pattern, by its ID in the project.
    word_ids: dict[str, str] = field(default_factory=dict)
    set_ids: dict[str, str] = field(default_factory=dict)
    pattern_ids: dict[str, str] = field(default_factory=dict)
    #: The words that stem from an earlier edition, since this one is an excerpt without them.
    inherited: dict[str, bool] = field(default_factory=dict)
    #: For a wordlist that the project wrote: the cells of each word's row.
    cells: dict[str, Row] = field(default_factory=dict)

    @classmethod
    def of(cls, tables: Tables) -> "Edition":
        def rows(table: str) -> dict[str, Row]:
            return {id_: _without(row, "ID") for id_, row in tables[table].items()}

        members: dict[str, list[Row]] = {}
        for row in tables[MEMBERS].values():
            members.setdefault(row["Form_ID"], []).append(_without(row, "ID", "Form_ID"))
        return cls(rows(WORDS), members, rows(SETS), rows(LANGUAGES), rows(CONCEPTS))

    def says_the_same(self, other: "Edition") -> bool:
        """Whether two files differ at most in their IDs and in the order of their rows."""
        return (self.words, self.members, self.sets) == (other.words, other.members, other.sets)

    def content(self) -> bytes:
        """As JSON with a line for each row."""

        def line(id_: str, value: object) -> str:
            return json.dumps({id_: value}, ensure_ascii=False)[1:-1]

        parts = (
            f'"{name}": {{\n' + ",\n".join(line(*item) for item in rows.items()) + "}"
            for name, rows in vars(self).items()
        )
        return ("{" + ",\n".join(parts) + "}\n").encode()

    @classmethod
    def read(cls, path: Path) -> "Edition":
        try:
            return cls(**json.loads(read_bytes(path)))
        except (FevetError, ValueError, TypeError):
            raise FevetError(
                f"{path} is missing or damaged. Without it, fevet cannot tell a file's changes "
                "from yours. Restore it from an earlier copy of the project."
            ) from None


class KnownSource(NamedTuple):
    """A dataset that the project has read, or a wordlist for EDICTOR that has come back."""

    name: str
    #: Where its last edition is kept in the project, as in `source/2`.
    folder: str
    #: The file there that fevet reads.
    file: str = ""
    #: The reading options that are about the file, and so hold for its next edition too.
    reading: Mapping[str, Any] = {}
    #: For a wordlist that the project wrote: the stamp that its rows carry.
    export: str = ""


@dataclass(frozen=True)
class Sources:
    """The content of `fevet-sources.json`."""

    sources: tuple[KnownSource, ...] = ()
    #: By language: the path of its orthography profile in the project. "" stands for all others.
    profiles: Mapping[str, str] = field(default_factory=dict)
    #: By ancestor: the cells of those rows of tables of decisions that applied to no pattern.
    unused_decisions: Mapping[str, list[dict[str, str]]] = field(default_factory=dict)

    @classmethod
    def of(cls, tables: Tables) -> "Sources":
        try:
            fields = json.loads(tables.text(SOURCES) or "{}")
            sources = tuple(KnownSource(**source) for source in fields.pop("sources", ()))
            return cls(sources, **fields)
        except (ValueError, TypeError, AttributeError) as error:
            raise FevetError(
                f"{SOURCES} cannot be read ({error}). Mend it, or restore an earlier copy."
            ) from None

    def text(self) -> str:
        fields = asdict(self) | {"sources": [source._asdict() for source in self.sources]}
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"

    def with_source(self, new: KnownSource, instead_of: KnownSource | None) -> "Sources":
        sources = [new if source == instead_of else source for source in self.sources]
        return replace(self, sources=tuple(sources if instead_of else [*sources, new]))

    @property
    def datasets(self) -> list[KnownSource]:
        return [source for source in self.sources if not source.export]


def free_folder(tables: Tables, project: Path | None) -> str:
    """The next numbered folder below `source`. One whose edit was undone is not used again."""
    names = [path.name for path in (project / SOURCE_FOLDER).glob("*")] if project else []
    names += [name.split("/")[1] for name in tables.attachments]
    last = max((int(name) for name in names if name.isdecimal()), default=0)
    return f"{SOURCE_FOLDER}/{last + 1}"


def attach_source(tables: Tables, folder: str, source: Source) -> str:
    """Copy a dataset's files into a folder of the project, and return the name of the main one.

    Data that was given in Python is kept as a wordlist. CLDF metadata is compressed, or programs
    that search the project's folder would find two datasets.
    """
    paths = [x.absolute() for x in (*source.files, *source.belongings) if x not in source.profiles]
    paths = list(filter(Path.is_file, paths))
    if not paths:
        table = dataset_file(Path("wordlist.tsv"), source.sheet, source.sheet, "\t")
        tables.attachments[f"{folder}/wordlist.tsv"] = table
        return "wordlist.tsv"
    home = paths[0].parent
    for path in dict.fromkeys(paths):
        place = path.relative_to(home) if path.is_relative_to(home) else Path("..")
        name = path.name if ".." in place.parts else place.as_posix()
        content = read_bytes(path)
        if path == paths[0] and content.lstrip(BOM_UTF8 + b" \t\r\n").startswith(b"{"):
            name, content = f"{name}.gz", gzip.compress(content, mtime=0)
        tables.attachments.setdefault(f"{folder}/{name}", content)
    return paths[0].name


@contextmanager
def readable_copy(path: Path) -> Iterator[Path]:
    """The main file of a source that `attach_source` has kept, unpacked if it is compressed."""
    packed = path.with_name(f"{path.name}.gz")
    if not packed.is_file():
        yield path
        return
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(path.parent, Path(scratch, path.parent.name))
        (folder / path.name).write_bytes(gzip.decompress(packed.read_bytes()))
        yield folder / path.name


def attach_profile(tables: Tables, name: str, contents: Mapping[str, bytes]) -> str:
    """Keep a profile with the files that belong to it, by their names, and return its path."""
    folder = f"{SOURCE_FOLDER}/profiles/{digest(b''.join(contents.values()))[:12]}"
    tables.attachments |= {f"{folder}/{file}": content for file, content in contents.items()}
    return f"{folder}/{name}"
