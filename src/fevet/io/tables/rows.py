"""A table's rows, stored by column: that takes half the room, and a column costs no copy."""

from collections.abc import Iterator, Sequence
from typing import Any

Row = tuple[str, ...]
_CHUNK = 4096


class TableRows(Sequence[Row]):
    def __init__(self, width: int) -> None:
        self._columns: list[list[str]] = [[] for _ in range(width)]
        self._waiting: list[Sequence[str]] = []
        self._alike: dict[str, str] = {}  # Equal cells share one string.

    def append(self, cells: Sequence[str]) -> None:
        self._waiting.append(cells)
        if len(self._waiting) == _CHUNK:
            self._settle()

    def _settle(self) -> None:
        for column, cells in zip(self._columns, zip(*self._waiting, strict=True), strict=False):
            column += map(self._alike.setdefault, cells, cells)
        self._waiting.clear()
        if len(self._alike) > 2**16:
            self._alike.clear()

    def close(self) -> None:
        """End the appending."""
        self._settle()
        self._alike.clear()

    def column(self, position: int) -> Sequence[str]:
        return self._columns[position]

    def __len__(self) -> int:
        return len(self._columns[0]) + len(self._waiting)

    def __getitem__(self, index: Any) -> Any:
        cells = tuple(column[index] for column in self._columns)
        return list(zip(*cells, strict=True)) if isinstance(index, slice) else cells

    def __iter__(self) -> Iterator[Row]:
        return zip(*self._columns, strict=True)
