"""The checks of `scripts/check_datasets.py`, on made-up data that is as untidy as real data."""

import random
import sys

import pytest
from helpers import CASES, ROOT, write

sys.path.append(str(ROOT / "scripts"))
from invariants import CHECKS, Dataset, Runs, outcome


def reflex(proto, number):
    """The word in the language with this number. Each digit of the number is one change."""
    changes = [("k", "ʔ"), ("p", "f"), ("t", "ts/s"), ("u", "ú/o"), ("¹", "³")]
    changed = {old: new for bit, (old, new) in enumerate(changes) if number >> bit & 1}
    return [changed.get(sound, sound) for sound in proto]


def untidy_wordlist(path, languages=30, sets=14):
    """With tones, slashes, brackets, boundaries, irregular sounds, doublets and gaps."""
    rng, lines = random.Random(0), ["ID\tDOCULECT\tCONCEPT\tTOKENS\tALIGNMENT\tCOGID"]
    for set_id in range(1, sets + 1):
        proto = [rng.choice(sounds) for sounds in ("ptkm", "aiu", "ptkn", "aiu", "¹²")]
        for number in range(languages):
            word, row, chance = reflex(proto, number), [], rng.random()
            if number == languages - 1 and set_id % 4 == 0:
                continue
            if set_id % 3 == 0:
                ending = ["h", "i"] if chance < 0.3 else []
                word, row = word + ending, [*word, "(", *(ending or "--"), ")"]
            elif number % 7 == 1:
                word = ["l", "e", "+", *word]
            elif chance < 0.03:
                word[0] = "!r/Ø"
            for tokens in [word, ["w", *word[1:]]] if chance > 0.97 and not row else [word]:
                cells = len(lines), f"L{number}", f"thing {set_id}", " ".join(tokens), " ".join(row)
                lines.append("\t".join(map(str, (*cells, set_id))))
    return write(path, "\n".join(lines))


@pytest.fixture(scope="module", params=["wordlist", "cldf"])
def runs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wordlist":
        return Runs(Dataset(untidy_wordlist(folder / "untidy.tsv")), folder)
    return Runs(Dataset(CASES / "borrowing-table"), folder)


@pytest.mark.parametrize("name", CHECKS)
def test_invariant(name, runs):
    checked, failures = outcome(name, runs)
    assert checked > 20
    assert failures == []
