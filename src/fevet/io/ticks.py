"""The marks by which people say yes or no in a column that is left to them."""

import re

from fevet.errors import FevetError
from fevet.io.loans import answer

_TICKS = re.compile("ok(ay)?|accept(ed)?|checked|[v☑☒✅√*]|\\[x\\]", re.IGNORECASE)


def is_ticked(cell: str, column: str, where: str) -> bool | None:
    """None if the cell says nothing."""
    if not cell.strip("? "):
        return None
    if (said := True if _TICKS.fullmatch(cell) else answer(cell)) is None:
        raise FevetError(f"{where}: '{cell}' under {column} is not clear. Write yes or no.")
    return said
