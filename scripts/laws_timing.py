"""Time and memory of fevet.laws as a whole process, on a dataset and on a tenth of it.

python scripts/laws_timing.py DATA --tenth sets|languages [options of fevet.laws]
"""

import argparse
import tempfile
from pathlib import Path

from timing import measured, write_tenth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tenth", choices=("sets", "languages"), required=True)
    args, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenth = write_tenth(args.data, args.tenth, options, folder / "tenth.tsv")
        for label, path in (("whole", args.data), (f"a tenth of the {args.tenth}", tenth)):
            command = ["fevet.laws", path, "--report", folder / "laws.html", "--force", *options]
            seconds, memory = measured(command)
            print(args.data.name, *options, f"({label}): {seconds:.1f} s, {memory:.2f} GB")


if __name__ == "__main__":
    main()
