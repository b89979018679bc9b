"""Make every picture of the docs, from the example and the present code.

It needs Playwright, and Chromium on the PATH.
"""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
IDLE = "body[aria-busy=false]"
CLDFBENCH = ["cldfbench", "--log-level", "ERROR"]


class Picture(NamedTuple):
    """A picture of the page `page.html`, which a command writes from the example dataset."""

    name: str
    command: str
    options: str
    click: str = ""
    width: int = 1150
    height: int = 660


PICTURES = (
    Picture("report", "predict", "--preset instant --report page.html", ".item:has-text('hand')"),
    Picture(
        "sheet", "predict", "--preset instant --target Tahitian --sheet page.tsv", "", 800, 400
    ),
    Picture("commands/audit", "audit", "--report page.html", ".item"),
    Picture(
        "commands/find",
        "find",
        "--target Tahitian --lexicon examples/tahitian.tsv --report page.html",
    ),
    Picture("commands/laws", "laws", "--ancestor ProtoPolynesian --report page.html", height=1075),
)


@contextmanager
def workbench(data: Path, *options: str, folder: Path | None = None) -> Iterator[tuple[Page, int]]:
    """A browser's page of `fevet.open`, and the ID of the server's process."""
    command = [*CLDFBENCH, "fevet.open", str(data), "--no-browser"]
    with (
        subprocess.Popen([*command, *options], stdout=subprocess.PIPE, cwd=folder) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(120_000)
            assert server.stdout
            page.goto(server.stdout.readline().decode().strip())
            page.wait_for_selector(IDLE)
            yield page, server.pid
        finally:
            server.terminate()


def press(page: Page, *keys: str) -> None:
    """Press each key, and wait until all that follows from it is drawn."""
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector(f"{IDLE}:not(:has(.pending))")


@contextmanager
def beside_examples() -> Iterator[Path]:
    """A temporary folder with a copy of `examples`."""
    with TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
        yield Path(scratch)


def picture_page(picture: Picture) -> None:
    command = [f"fevet.{picture.command}", "examples/polynesian", *picture.options.split()]
    with beside_examples() as folder, sync_playwright() as playwright:
        subprocess.run([*CLDFBENCH, *command], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": picture.width, "height": picture.height})
        page.goto((folder / "page.html").as_uri())
        if picture.click:
            page.click(picture.click)
        page.screenshot(path=DOCS / f"{picture.name}.png")


def picture_workbench() -> None:
    workbook = Path("examples/polynesian.xlsx")
    with beside_examples() as folder, workbench(workbook, folder=folder) as (page, _):
        page.set_viewport_size({"width": 1280, "height": 560})
        page.keyboard.type("Proto-Polynesian")
        page.screenshot(path=DOCS / "workbench" / "start.png")
        press(page, "Enter", "3", "Enter", "Enter", "Enter")
        page.screenshot(path=DOCS / "workbench" / "patterns.png")
        press(page, "Escape", "2")
        while not page.locator(".prediction").count():
            press(page, "n")
        page.locator(".prediction summary").first.click()
        page.screenshot(path=DOCS / "workbench" / "set.png")


def main() -> None:
    picture_workbench()
    for picture in PICTURES:
        picture_page(picture)


if __name__ == "__main__":
    main()
