"""The fonts of an ods file, as far as they bear on what a cell says."""

from functools import cache, reduce
from typing import NamedTuple

_LINES = ("style:text-line-through-style", "style:text-line-through-type")


class Font(NamedTuple):
    struck: bool = False
    position: str = ""

    def with_properties(self, properties: dict[str, str]) -> "Font":
        lines = [properties[name] for name in _LINES if name in properties]
        shift = properties.get("style:text-position", "").partition(" ")[0]
        position = "subscript" if shift.startswith(("sub", "-")) else "superscript"
        return Font(
            "none" not in lines if lines else self.struck,
            self.position if not shift else "" if shift == "0%" else position,
        )


class Styles:
    """Those of a document, each of which may inherit from another."""

    def __init__(self) -> None:
        #: Whether any strikes out, raises or lowers.
        self.matter = False
        self.font = cache(self._font)
        self._properties: dict[str, dict[str, str]] = {}
        self._parents: dict[str, str] = {}
        self._name = ""

    def note(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "style:style":
            self._name = attributes.get("style:name", "")
            self._parents[self._name] = attributes.get("style:parent-style-name", "")
        elif tag == "style:text-properties" and self._name:
            self._properties[self._name], self._name = attributes, ""
            self.matter |= any(Font().with_properties(attributes))

    def _font(self, *names: str) -> Font:
        """That of text under these styles, the innermost last."""
        lineage: list[str] = []
        for name in reversed(names):
            while name and name not in lineage:
                lineage.insert(0, name)
                name = self._parents.get(name, "")
        return reduce(Font.with_properties, (self._properties.get(x, {}) for x in lineage), Font())
