"""The order of rows changes nothing, and a deleted word takes no decision from other sets."""

import random
from collections.abc import Iterator
from pathlib import Path

from invariants.inputs import read_rows, write_rows
from invariants.runs import Claim, Runs

#: The decisions are clicks, which stand out among the proposed sounds of almost any family.
DECIDED_SOUNDS = ("ʘ", "ǀ", "ǁ", "ǂ", "ǃ")
DELETED_WORDS = 2


def forms(table: Path) -> dict[str, str]:
    """The draft's segments, by set."""
    return {row["Cognateset_ID"]: row["Segments"] for row in read_rows(table)}


def same_forms(expected: Path, found: Path, after: str) -> Iterator[Claim]:
    before, now = forms(expected), forms(found)
    for set_id in sorted({*before, *now}):
        old, new = before.get(set_id), now.get(set_id)
        yield old == new, f"{after}, set {set_id} still has {old}, not {new}"


def _decided_sounds(table: Path) -> dict[str, list[str]]:
    words = forms(table).items()
    return {
        id_: [sound for sound in word.split() if sound in DECIDED_SOUNDS] for id_, word in words
    }


def check(runs: Runs) -> Iterator[Claim]:
    patterns = read_rows(runs.files("reconstruct")["patterns"])
    largest = sorted(patterns, key=lambda row: -int(row["Count"]))
    for row, sound in zip(largest, DECIDED_SOUNDS, strict=False):
        row["Decision"] = sound
    decisions = write_rows(runs.folder / "decisions.tsv", patterns)

    def draft(label: str, data: Path) -> Path:
        files = runs.run("reconstruct", label, "--decisions", decisions, data=data, only="table")
        return files["table"]

    decided = draft("decided", runs.dataset.path)
    shuffled = runs.dataset.copy(runs.folder / "shuffled-data", shuffled=True)
    yield from same_forms(decided, draft("shuffled", shuffled.path), "with shuffled rows")
    before = _decided_sounds(decided)
    words = [word for word in runs.dataset.words if any(map(before.get, word.sets))]
    for number, word in enumerate(random.Random(0).sample(words, min(len(words), DELETED_WORDS))):
        fewer = runs.dataset.copy(runs.folder / f"fewer-data-{number}", without={word.id})
        after = _decided_sounds(draft(f"fewer-{number}", fewer.path))
        for set_id in sorted(before.keys() - word.sets):
            old, new = before[set_id], after.get(set_id)
            yield old == new, f"without word {word.id}, set {set_id} still has {old}, not {new}"
