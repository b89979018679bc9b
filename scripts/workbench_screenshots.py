"""Make the pictures of docs/workbench.md, from the example and the present code.

It needs Playwright, and Chromium on the PATH.
"""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs" / "workbench"
IDLE = "body[aria-busy=false]"


@contextmanager
def workbench(data: Path, *options: str, folder: Path | None = None) -> Iterator[tuple[Page, int]]:
    """A browser's page of `fevet.open`, and the ID of the server's process."""
    command = ["cldfbench", "--log-level", "ERROR", "fevet.open", str(data), "--no-browser"]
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


def main() -> None:
    with TemporaryDirectory() as scratch:
        shutil.copy(ROOT / "examples" / "polynesian.xlsx", scratch)
        with workbench(Path("polynesian.xlsx"), folder=Path(scratch)) as (page, _):
            page.set_viewport_size({"width": 1280, "height": 560})
            page.keyboard.type("Proto-Polynesian")
            page.screenshot(path=PICTURES / "start.png")
            press(page, "Enter", "3", "Enter", "Enter", "Enter")
            page.screenshot(path=PICTURES / "patterns.png")
            press(page, "Escape", "2")
            while not page.locator(".prediction").count():
                press(page, "n")
            page.locator(".prediction summary").first.click()
            page.screenshot(path=PICTURES / "set.png")


if __name__ == "__main__":
    main()
