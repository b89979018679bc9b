"""How an option is declared: as a field of a frozen data class, with its help and its kind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any

from fevet.errors import KEYWORDS, require_choice
from fevet.options import values

#: The endings of the files that tables and pages can be.
SPREADSHEETS, PAGES = (".tsv", ".csv", ".xlsx"), (".html", ".htm")
TABLES = (*SPREADSHEETS, ".tex")


@dataclass(frozen=True)
class Kind:
    """How a value is checked when it comes from Python, and how argparse collects it."""

    convert: Callable[[str, Any], Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)


FLAG = Kind(values.as_flag, {"action": "store_true"})
NAME = Kind(values.as_name)
NAMES = Kind(values.as_names, {"nargs": "+", "action": "extend"})
PATH = Kind(values.as_path, {"type": Path})
PATHS = Kind(values.as_paths, {"type": Path, "action": "append"})
WHOLE_NUMBER = Kind(values.as_whole_number, {"type": int})
NUMBER = Kind(values.as_number, {"type": float})


@dataclass(frozen=True)
class Option:
    kind: Kind
    help: str
    default: Any
    #: What the command line's help calls its value.
    metavar: str | None
    #: Its names, where they are not the field's.
    keyword: str
    flag: str
    choices: Sequence[str]
    #: Words with a special meaning, which messages may write after the flag.
    words: Sequence[str]
    #: For a file that is written: the endings that it may have.
    writes: Sequence[str]

    def checked(self, value: object) -> Any:
        if self.choices and self.kind is NAME:
            require_choice(self.keyword.replace("_", " "), str(value), tuple(self.choices))
        return self.kind.convert(self.keyword, value)

    def as_keyword(self, following: str) -> str:
        """How Python spells it, given the word after its flag in a message."""
        word = following.strip()
        if self.kind is FLAG:
            return f"{self.keyword}=True{following}"
        if word.isdecimal() or word in (*self.choices, *self.words):
            return f"{self.keyword}={word if word.isdecimal() else repr(word)}"
        return f"{self.keyword}={following if word.islower() else word}"


def option(
    kind: Kind,
    help: str,
    default: Any = None,
    metavar: str | None = None,
    *,
    keyword: str = "",
    flag: str = "",
    choices: Sequence[str] = (),
    words: Sequence[str] = (),
    writes: Sequence[str] = (),
    factory: Any = MISSING,
) -> Any:
    """A data class's field that is an option. A flag is off by default, and a list empty."""
    if default is None:
        default = False if kind is FLAG else () if kind in (NAMES, PATHS) else None
    about = (kind, help, default, metavar, keyword, flag, choices, words, writes)
    initial = {"default": default} if factory is MISSING else {"default_factory": factory}
    return field(**initial, metadata={"option": about})


def declared(group: type) -> dict[str, Option]:
    """A data class's options, by the names of its fields."""
    found = {}
    for group_field in fields(group):
        if "option" in group_field.metadata:
            kind, help, default, metavar, keyword, flag, *rest = group_field.metadata["option"]
            keyword = keyword or group_field.name
            flag = flag or f"--{keyword.replace('_', '-')}"
            found[group_field.name] = Option(kind, help, default, metavar, keyword, flag, *rest)
            KEYWORDS.setdefault(flag, found[group_field.name].as_keyword)
    return found


def checked(group: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The values that these keywords give to a data class's fields. None means the default."""
    return {
        name: declaration.checked(keywords[declaration.keyword])
        for name, declaration in declared(group).items()
        if keywords.get(declaration.keyword) is not None
    }
