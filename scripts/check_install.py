"""Install fevet as users do, and run its commands and its workbench outside the checkout.

python scripts/check_install.py wheel|sdist|git ...

The dependencies come from the running Python; fevet itself comes only from the package.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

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


def check_workbench(folder: Path, env: dict[str, str]) -> None:
    """The installed workbench must serve its page, each script and style, and a project's view."""
    command = [sys.executable, "-m", "cldfbench", "fevet.open", "data", "--no-browser"]
    command += ["--ancestor", "New"]
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=folder, env=env) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().decode().strip()
            assert b"<title>fevet" in fetch(address).read()
            source = ROOT / "src" / "fevet"
            for path in [*source.glob("workbench/page/*"), *source.glob("report/drawing/*")]:
                fetch(urljoin(address, f"static/{path.relative_to(source).as_posix()}")).close()
            token = {"X-Fevet-Token": address.partition("?token=")[2]}
            fetch(Request(urljoin(address, "api/begin"), b"{}", token)).close()
            call = json.dumps({"name": "patterns", "asked": {}}).encode()
            view = json.load(fetch(Request(urljoin(address, "api/view"), call, token)))
            assert view.get("view"), view
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=("wheel", "sdist", "git"))
    for kind in parser.parse_args().kinds:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", folder / "site"]
            python(*install, package(kind, folder))
            shutil.copytree(ROOT / "examples" / "polynesian", folder / "data")
            env = os.environ | {"PYTHONPATH": str(folder / "site")}
            python("-c", _JOB, cwd=folder, env=env)
            check_workbench(folder, env)
        print(f"{kind}: ok")


if __name__ == "__main__":
    main()
