"""What people pass from Python, checked and given one type. Each takes a name and its value."""

import os
from collections.abc import Iterable
from numbers import Integral, Real
from pathlib import Path

from fevet.errors import WrongType

File = str | os.PathLike[str]


def as_name(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise WrongType(name, "a string", value)
    return str(value)


def as_names(name: str, value: object) -> tuple[str, ...]:
    """One name, several or none."""
    if value is None or isinstance(value, str):
        return (str(value),) if value else ()
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise WrongType(name, "a name or a list of names", value)
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    return tuple(as_name(f"Each item of {name}", item) for item in items)


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise WrongType(name, "a path", value)
    return Path(value)


def as_paths(name: str, value: object) -> tuple[Path, ...]:
    """One path or several."""
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return tuple(as_path(name, item) for item in (value if several else [value]))  # type: ignore[attr-defined]


def as_whole_number(name: str, value: object) -> int:
    if not isinstance(value, Integral):
        raise WrongType(name, "a whole number", value)
    return int(value)


def as_number(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise WrongType(name, "a number", value)
    return float(value)


def as_flag(name: str, value: object) -> bool:
    """A string is refused, since "no" and "False" would count as true."""
    if isinstance(value, Iterable) or value not in (True, False, None):
        raise WrongType(name, "True or False", value)
    return bool(value)
