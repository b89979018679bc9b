"""What must hold for every dataset, checked against the input files themselves.

No module here uses fevet's readers: fevet is called through its public functions and commands, and
all files are read with `csv` and `json`. A misreading would otherwise confirm itself.
"""

from typing import NamedTuple

from invariants import again, counts, decisions, guesses, words
from invariants.inputs import Dataset
from invariants.runs import Runs

CHECKS = {
    "words": words.check,
    "counts": counts.check,
    "decisions": decisions.check,
    "again": again.check,
    "guesses": guesses.check,
}
__all__ = ["CHECKS", "Dataset", "Outcome", "Runs", "outcome"]


class Outcome(NamedTuple):
    #: How many words, counts or files were looked at.
    checked: int
    failures: list[str]


def outcome(name: str, runs: Runs) -> Outcome:
    claims = list(CHECKS[name](runs))
    return Outcome(len(claims), [description for holds, description in claims if not holds])
