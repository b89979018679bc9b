"""The one error that fevet raises for bad input, and helpers for wording messages."""

import difflib
import logging
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

#: By flag: how Python spells an option, given the word that follows the flag in a message.
#: Declaring an option adds it.
KEYWORDS: dict[str, Callable[[str], str]] = {}
_FLAG = re.compile(r"(fevet\.\w+(?: \S+)*? )?(?<![^\s(])(--[a-z-]+)( [\w-]+)?")
_on_command_line: list[bool] = []


@contextmanager
def on_command_line() -> Iterator[None]:
    """Inside the block, messages name flags. Elsewhere they name keywords."""
    _on_command_line.append(True)
    try:
        yield
    finally:
        _on_command_line.pop()


def for_caller(message: str) -> str:
    """A message that is written with flags, as its reader would type the options."""

    def keyword(match: re.Match[str]) -> str:
        is_a_command = match[1] and not re.search(r"[.,] ", match[1])
        if is_a_command or match[2] not in KEYWORDS:
            return match[0]
        return (match[1] or "") + KEYWORDS[match[2]](match[3] or "")

    return message if _on_command_line else _FLAG.sub(keyword, message)


def _reword(record: logging.LogRecord) -> bool:
    record.msg, record.args = for_caller(record.getMessage()), ()
    return True


logging.getLogger("fevet").addFilter(_reword)


class FevetError(ValueError):
    """A problem that the user can fix. The message names the place and the remedy.

    >>> import fevet
    >>> try:
    ...     fevet.audit("examples/polynesian", "Hawaian")
    ... except FevetError as error:
    ...     print(error)
    polynesian has no language 'Hawaian'. Did you mean Hawaiian?
    """

    def __str__(self) -> str:
        return for_caller(super().__str__())


class UnknownOption(FevetError, TypeError):
    """A keyword that a function does not take."""


class WrongType(FevetError, TypeError):
    """An argument of the wrong kind, made from its name, what it must be, and its value."""

    def __str__(self) -> str:
        name, wanted, value = self.args
        return f"{name} must be {wanted}, not {reprlib.repr(value)}."


def readable(text: str) -> str:
    """A file name or an argument as real text: an ASCII locale leaves its UTF-8 undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def counted(count: int, noun: str) -> str:
    """As in `1 set`, `2 sets` and `2 affixes`."""
    ending = "es" if noun.endswith(("x", "s", "ch")) else "s"
    return f"{count} {noun}" if count == 1 else f"{count} {noun}{ending}"


def listing(items: Iterable[str], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names nearest to a wrong one."""
    folded = {item.casefold(): item for item in known}
    near = difflib.get_close_matches(name.casefold(), folded, n=3, cutoff=0.6)
    if near:
        return f"Did you mean {' or '.join(folded[item] for item in near)}?"
    return f"Choose from {listing(folded.values(), 12)}."


def require_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise FevetError(f"Unknown {what} '{value}'. {suggestion(str(value), choices)}")
