"""Install fevet as users do, and run the main job outside the checkout.

python scripts/check_install.py wheel|sdist|git ...

The dependencies come from the running Python; fevet itself comes only from the package.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_JOB = """
import pathlib, sys, fevet, pycldf
from cldfbench.__main__ import main
assert pathlib.Path(fevet.__file__).resolve().is_relative_to(pathlib.Path.cwd()), fevet.__file__
assert not main(
    "fevet.predict data --preset quick --output out --report report.html --sheet sheet.tsv".split()
)
assert not main("fevet.reconstruct data --ancestor New --report draft.html".split())
pathlib.Path("rules.txt").write_text("t > k")
assert not main("fevet.laws data --rules rules.txt --target Hawaiian".split())
(dataset,) = pycldf.iter_datasets(pathlib.Path("out"))
assert dataset.validate() and any(row["Prediction_Method"] for row in dataset["FormTable"])
"""


def python(*arguments: object, **options: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, **options)  # type: ignore


def package(kind: str, folder: Path) -> str:
    """What to give pip. The wheel is built from the sdist, so it shows what either lacks."""
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    python("-m", "build", "--quiet", "--outdir", folder / "dist", ROOT)
    return str(next(folder.glob("dist/*.whl" if kind == "wheel" else "dist/*.tar.gz")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=("wheel", "sdist", "git"))
    for kind in parser.parse_args().kinds:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", folder / "site"]
            python(*install, package(kind, folder))
            shutil.copytree(ROOT / "examples" / "polynesian", folder / "data")
            python("-c", _JOB, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder / "site")})
        print(f"{kind}: ok")


if __name__ == "__main__":
    main()
