"""What was assumed and skipped in reading, for the summary that starts each run."""

from enum import Enum

from fevet.corpus.sets import Form
from fevet.errors import counted, listing


class Skip(Enum):
    """Why a form is in no cognate set, with the words for it."""

    LOAN = "marked as loans (--loans keeps them)"
    DOUBT = "whose cognacy is in doubt (--doubtful keeps them)"
    PREDICTED = "that were predicted earlier"
    UNJUDGED = "without a cognate judgement"
    UNRECORDED = "with nothing recorded, which leaves a gap open"
    ABSENT = "marked as absent with '-', which leaves no gap"
    LACKING = "that only say that a language has no word in a set"
    UNSEGMENTED = "without segments"
    NO_SOUND = "with no sound in the set"


class Notes:
    def __init__(self) -> None:
        self.assumed: list[str] = []
        self.warnings: list[str] = []
        #: Notes on forms that are in a set, and yet no witnesses for a prediction.
        self.not_witnesses: list[str] = []
        #: Where no judgements were found: the columns that may hold some.
        self.likely_columns: list[str] = []
        #: By a set's ID and scope: the members that its alignment has wholly in brackets. They
        #: are not compared, but a project keeps them in their sets.
        self.in_brackets: dict[tuple[str, str], list[Form]] = {}
        self._skipped: dict[Skip, dict[str, None]] = {}

    def skip(self, reason: Skip, form_id: str) -> None:
        self._skipped.setdefault(reason, {})[form_id] = None

    def mentions(self, form_id: str) -> bool:
        return any(form_id in ids for ids in self._skipped.values())

    def skipped_as(self, reason: Skip) -> list[str]:
        """The IDs of the forms that were skipped for this reason."""
        return list(self._skipped.get(reason, ()))

    @property
    def skipped(self) -> list[str]:
        """A note for each kind of form that is left out, of the sets or as a witness."""
        return self.not_witnesses + [
            f"Skipped {counted(len(ids), 'form')} {reason.value}: {listing(ids, 3)}."
            for reason, ids in self._skipped.items()
        ]
