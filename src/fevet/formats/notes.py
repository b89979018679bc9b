"""What was assumed and skipped in reading, for the summary that starts each run."""

from fevet.errors import listing

LOANS = "marked as loans (--loans keeps them)"
DOUBTS = "whose cognacy is in doubt (--doubtful keeps them)"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Notes:
    def __init__(self) -> None:
        self.assumed: list[str] = []
        self.warnings: list[str] = []
        #: Where no judgements were found: the columns that may hold some.
        self.likely_columns: list[str] = []
        self._skipped: dict[str, dict[str, None]] = {}

    def skip(self, reason: str, form_id: str) -> None:
        self._skipped.setdefault(reason, {})[form_id] = None

    def mentions(self, form_id: str) -> bool:
        return any(form_id in ids for ids in self._skipped.values())

    @property
    def skipped_loans(self) -> bool:
        return LOANS in self._skipped

    @property
    def skipped(self) -> list[str]:
        return [
            f"Skipped {counted(len(ids), 'form')} {reason}: {listing(ids, 3)}."
            for reason, ids in self._skipped.items()
        ]
