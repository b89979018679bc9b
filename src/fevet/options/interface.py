"""The options that one command and its function take, and how each front end shows them."""

import argparse
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from fevet.errors import UnknownOption, for_caller, suggestion
from fevet.options.declaring import FLAG, Option, checked, declared
from fevet.options.reading import Reading
from fevet.options.settings import Question, Runtime, Settings, Training

CommandOptions = TypeVar("CommandOptions")
Function = TypeVar("Function", bound=Callable[..., Any])

#: The shared options by keyword.
SHARED = {
    option.keyword: option
    for group in (Question, Training, Runtime, Reading)
    for option in declared(group).values()
}
#: cldfbench intercepts arguments named after its catalogs, so all of fevet's get a prefix.
_PREFIX = "fevet_"
_READING = {option.keyword for option in declared(Reading).values()}
_MODEL = {"model", "dataset", "novel_sounds", *declared(Training), *declared(Runtime)}
_SECTIONS = {
    "family tree": {"tree", "glottolog", "descendants", "all_ancestors"},
    "model": _MODEL,
    "reading the data": _READING,
}


@dataclass(frozen=True)
class Interface(Generic[CommandOptions]):
    """The options of one command and its function.

    `options_class` is the data class of those that only this command has. `shared` names the
    others.
    """

    name: str
    options_class: type[CommandOptions]
    shared: Sequence[str]
    #: The few options that most runs need, which the help shows first.
    common: Sequence[str] = ()
    example: str = ""

    @cached_property
    def options(self) -> dict[str, Option]:
        """By keyword, the common ones first."""
        found = {option.keyword: option for option in declared(self.options_class).values()}
        found |= {keyword: SHARED[keyword] for keyword in self.shared}
        return {keyword: found[keyword] for keyword in (*self.common, *found)}

    def parse(self, keywords: Mapping[str, Any]) -> tuple[CommandOptions, Settings]:
        """Check a call's keywords, and return the command's own options and the shared settings."""
        for name in sorted(keywords.keys() - self.options.keys()):
            if name in SHARED:
                raise UnknownOption(f"{name} has no effect on {self.name}. Leave it out.")
            raise UnknownOption(f"Unknown setting '{name}'. {suggestion(name, self.options)}")
        return self.options_class(**checked(self.options_class, keywords)), Settings.of(**keywords)

    def documents(self, function: Function) -> Function:
        """Give a function that takes `**options` their names, defaults and descriptions."""
        signature = inspect.signature(function)
        named = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        rest = [option for name, option in self.options.items() if name not in signature.parameters]
        for option in rest:
            plain = (
                option.default if isinstance(option.default, str | int | float | tuple) else None
            )
            named.append(
                inspect.Parameter(option.keyword, inspect.Parameter.KEYWORD_ONLY, default=plain)
            )
        lines = (
            textwrap.fill(
                f"{option.keyword}: {option.help}.",
                92,
                initial_indent=" " * 4,
                subsequent_indent=" " * 8,
            )
            for option in self.options.values()
        )
        function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
        function.__doc__ = "\n".join(
            [inspect.cleandoc(function.__doc__ or ""), *map(for_caller, lines)]
        )
        return function

    def add_to(self, parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
        """Give a command's parser its flags. Returns the group for any further ones."""
        parser.usage = f"%(prog)s {' '.join(_positionals(parser))} [options]"
        parser.description = (
            f"{parser.description or ''}\n\nExample:\n  cldfbench fevet.{self.name} {self.example}"
        )
        titles = ("common options", "more options", *_SECTIONS)
        groups = {title: parser.add_argument_group(title) for title in titles}
        for keyword, option in self.options.items():
            section = next(
                (title for title, names in _SECTIONS.items() if keyword in names), titles[1]
            )
            shown = isinstance(option.default, str | int | float) and option.kind is not FLAG
            value: dict[str, Any] = {"metavar": option.metavar, "choices": option.choices or None}
            groups[titles[0] if keyword in self.common else section].add_argument(
                option.flag,
                dest=_PREFIX + keyword,
                default=argparse.SUPPRESS,
                help=option.help + (f" (default: {option.default})" if shown else ""),
                **({} if option.kind is FLAG else value) | dict(option.kind.arguments),
            )
        return groups[titles[1]]


def _positionals(parser: argparse.ArgumentParser) -> list[str]:
    shapes = {"?": "[{}]", "+": "{} ..."}
    actions = (action for action in parser._actions if not action.option_strings)
    return [shapes.get(str(action.nargs), "{}").format(action.metavar) for action in actions]


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options on a command line, as keywords."""
    values = vars(arguments).items()
    return {name.removeprefix(_PREFIX): x for name, x in values if name.startswith(_PREFIX)}
