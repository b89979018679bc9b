"""Rebuild the hashes by which fevet.evaluate knows the shipped base model's training data.

python scripts/base/fingerprints.py DATA
"""

import argparse
from pathlib import Path

from recipe import datasets

from fevet.models.seen import SHIPPED_FINGERPRINTS, Fingerprints


def write_fingerprints(folder: Path) -> None:
    corpora = [corpus for corpus, _ in datasets(folder, "training", "base only")]
    SHIPPED_FINGERPRINTS.write_bytes(Fingerprints.of(corpora, one_in=3).as_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    write_fingerprints(parser.parse_args().data)
