"""The one error that fevet raises for bad input, and helpers for wording it."""

import difflib
import reprlib
from collections.abc import Iterable


class FevetError(ValueError):
    """A problem that the user can fix. The message names the place and the remedy."""


class WrongType(FevetError, TypeError):
    """An argument of the wrong kind, made from its name, what it must be, and its value."""

    def __str__(self) -> str:
        name, wanted, value = self.args
        return f"{name} must be {wanted}, not {reprlib.repr(value)}."


def readable(text: str) -> str:
    """A file name or an argument as real text: an ASCII locale leaves its UTF-8 undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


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
