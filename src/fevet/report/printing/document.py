"""What a printed document consists of, whatever its format. Its strings are never markup."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

#: A string, a span, or any number of texts in a row.
Text: TypeAlias = "str | Span | Sequence[Text]"
Style = Literal["plain", "italic", "bold", "underlined", "small", "lowered", "link"]
NO_BREAK_SPACE = "\u00a0"


@dataclass(frozen=True)
class Span:
    style: Style
    text: Text
    #: For a link: the anchor that it leads to.
    target: str = ""
    #: What the text is, such as "language". A page has it as a class, for styles and programs.
    role: str = ""


@dataclass(frozen=True)
class Heading:
    #: 1 for a section, which the contents list, and up to 3.
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Item:
    """One of a list, with a hanging indent. Its further `lines` are indented too."""

    text: Text
    lines: Sequence[Text] = ()
    #: Made of ASCII letters, digits and hyphens.
    anchor: str = ""
    depth: int = 0


@dataclass(frozen=True)
class Grid:
    """A table. If it is too wide for the page, each part repeats the first `keys` columns."""

    header: Sequence[str]
    rows: Sequence[Sequence[Text]]
    keys: int = 1
    #: The rows that start a group, and have a line above them.
    group_starts: frozenset[int] = frozenset()

    def with_columns(self, numbers: Sequence[int]) -> "Grid":
        rows = [[row[number] for number in numbers] for row in self.rows]
        return replace(self, header=[self.header[number] for number in numbers], rows=rows)

    def without_empty_columns(self) -> "Grid":
        numbers = range(len(self.header))
        filled = [i for i in numbers if i < self.keys or any(row[i] for row in self.rows)]
        return self.with_columns(filled)


@dataclass(frozen=True)
class Index:
    """Short items in small type, in several columns."""

    blocks: Sequence[Heading | Item]


Block = Heading | Paragraph | Item | Grid | Index


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    author: str = ""
    landscape: bool = False
    #: Whether it has a list of contents, and a place for the user's own introduction.
    is_book: bool = False


def plain(text: Text) -> str:
    """The text without its styles."""
    if isinstance(text, str):
        return text
    return plain(text.text) if isinstance(text, Span) else "".join(map(plain, text))


def joined(texts: Iterable[Text], separator: str) -> list[Text]:
    """The texts that are not empty, with a separator between them.

    >>> plain(joined(["a", "", Span("italic", "b")], ", "))
    'a, b'
    """
    return [part for text in texts if text for part in (separator, text)][1:]
