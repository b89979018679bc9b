"""The structure of a rule, by the grammar in notation.lark, and what is wrong if it has none."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lexer import Lexer

from fevet.errors import FevetError
from fevet.laws.rules import NOT
from fevet.laws.tokens import Symbols, split
from fevet.phonology.prosody import PRIMARY, SECONDARY

EXAMPLE = "as in *k > tʃ / _ i, e"
_TERMINALS = {
    **{">": "_ARROW", "/": "_SLASH", "_": "_FOCUS", ",": "_COMMA", NOT: "_NOT"},
    **{"(": "_OPEN", ")": "_CLOSE", "{": "_BEGIN", "}": "_END"},
    **dict.fromkeys((PRIMARY, SECONDARY), "STRESS"),
}


class Item(NamedTuple):
    """A "name" with any stress mark, or "either", "optional" or "negated" with their parts."""

    kind: str
    name: str = ""
    stress: str = ""
    parts: Sequence["Item"] = ()


class Side(NamedTuple):
    """Before the arrow or after it: runs of sounds, perhaps under the name of their class."""

    runs: Sequence[Sequence[Item]]
    label: str = ""


Sides = tuple[Sequence[Item], Sequence[Item]]


class _Symbols(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, symbols: Symbols) -> Iterator[Token]:  # type: ignore[override]
        return (Token(_TERMINALS.get(symbol, "NAME"), symbol) for symbol in symbols)


@v_args(inline=True)
class _Structure(Transformer[Token, Any]):
    def row(self, *children: Any) -> tuple[Any, ...]:
        return children

    rule = runs = run = context = places = row

    def side(self, runs: Sequence[Sequence[Item]]) -> Side:
        return Side(runs)

    def labelled(self, label: str, runs: Sequence[Sequence[Item]]) -> Side:
        return Side(runs, label.strip("[]"))

    def name(self, name: str) -> Item:
        return Item("name", str(name))

    def stressed(self, mark: str, name: str) -> Item:
        return Item("name", str(name), str(mark))

    def negated(self, item: Item) -> Item:
        return Item("negated", parts=[item])

    def either(self, *items: Item) -> Item:
        return Item("either", parts=items) if items[1:] else items[0]

    def optional(self, items: Sequence[Item]) -> Item:
        return Item("optional", parts=items)

    def braces(self, runs: Sequence[Sequence[Item]]) -> Item:
        """`{i e}` is `{i, e}`."""
        for run in (run for run in runs if runs[1:] and run[1:]):
            text = " ".join(item.name for item in run)
            raise FevetError(f"'{text}' needs a law of its own, or a comma.")
        return self.either(*(item for run in runs for item in run))


@cache
def _parser() -> Lark:
    grammar = (files("fevet.laws") / "notation.lark").read_text("utf-8")
    return Lark(
        grammar, parser="lalr", lexer=_Symbols, start=["rule", "context"], transformer=_Structure()
    )


def _mistake(symbols: Symbols, start: str) -> str:
    change, *contexts = split(symbols, "/") if start == "rule" else ([], list(symbols))
    sides = split(change, ">")
    if start == "rule" and (
        symbols.count(">") != 1 or not all(sides) or not sides[1:] or contexts[1:]
    ):
        return f"A law has one > between two sounds, and at most one /, {EXAMPLE}."
    if "_" in change:
        return f"Put a / before the context, {EXAMPLE}."
    if contexts and contexts[0].count("_") != 1:
        return f"A context has one _ for the sound that changes, {EXAMPLE}."
    if symbols.count("{") != symbols.count("}"):
        return "A brace lacks its partner. Write alternatives as {i, e}."
    if symbols.count("(") != symbols.count(")"):
        return "A bracket lacks its partner. Write an optional sound as (C)."
    if "(" in change:
        return "Before the /, round brackets list a class, as in voiceless stops (*p, *t)."
    return f"A comma stands between two sounds or classes, and ˈ or {NOT} before one, {EXAMPLE}."


def _parsed(symbols: Symbols, start: str) -> Any:
    try:
        return _parser().parse(symbols, start=start)
    except UnexpectedInput:
        raise FevetError(_mistake(symbols, start)) from None


def parse_rule(symbols: Symbols) -> tuple[Side, Side, Sides | None]:
    sources, outcomes, context = _parsed(symbols, "rule")
    return sources, outcomes, context


def parse_context(symbols: Symbols) -> Sides:
    left, right = _parsed(symbols, "context")
    return left, right
