"""What an edit costs in the workbench, from the key to the painted page, beside a whole run.

The page times itself, from the key's event to the first frame after it has drawn the result.
On a busy computer that says little, so the CPU time of the server and of the browser's main
thread is given too. It needs Linux, Playwright, and Chromium on the PATH.
"""

import argparse
import logging
import os
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import quote

from playwright.sync_api import Page
from screenshots import IDLE, workbench
from tabulate import tabulate

import fevet

_STOPWATCH = """() => {
  window.took = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The key made no edit.")), 20_000);
    addEventListener("keydown", ({ timeStamp }) => {
      const finish = () => resolve((performance.now() - timeStamp) / 1000);
      new MutationObserver((_, observer) => {
        if (document.body.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(finish));
      }).observe(document.body, { attributeFilter: ["aria-busy"] });
    }, { once: true, capture: true });
  });
}"""


class Stopwatch:
    def __init__(self, page: Page, server: int) -> None:
        self._page, self._server = page, server
        self._browser = page.context.new_cdp_session(page)
        self._browser.send("Performance.enable", {"timeDomain": "threadTicks"})
        #: By the kind of edit: the seconds on the clock and of the CPU.
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def _cpu(self) -> float:
        fields = Path(f"/proc/{self._server}/stat").read_text().rpartition(")")[2].split()
        metrics = self._browser.send("Performance.getMetrics")["metrics"]
        browser = next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")
        return browser + (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def press(self, kind: str, key: str) -> None:
        self._page.evaluate(_STOPWATCH)
        start = self._cpu()
        self._page.keyboard.press(key)
        took = self._page.evaluate("window.took")
        self.times[kind].append((took, self._cpu() - start))
        assert not self._page.locator(".message .bad").count(), self._page.inner_text(".message")


def visit(page: Page, place: str, shown: str) -> None:
    page.goto(f"{page.url.partition('#')[0]}#/{place}")
    page.wait_for_selector(f"{IDLE} {shown}")


def edit_a_set(page: Page, watch: Stopwatch, set_id: str) -> None:
    visit(
        page,
        f"sets/{quote(set_id, safe='')}",
        f".side [aria-current=true][href='#/sets/{quote(set_id, safe='')}']",
    )
    page.locator(".alignment tbody tr:last-child [draggable=true]").first.click()
    watch.press("Move a sound", "Shift+ArrowLeft")
    page.keyboard.press("e")
    page.wait_for_selector(f"{IDLE} dialog[open]")
    page.keyboard.press("End")
    page.keyboard.type(" k a")
    watch.press("Correct a word", "Enter")
    watch.press("Take a word out of its set", "o")
    watch.press("Undo", "Control+z")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ancestor", required=True)
    parser.add_argument("--turns", type=int, default=9)
    args = parser.parse_args()
    logging.getLogger("fevet").setLevel(logging.ERROR)
    with TemporaryDirectory() as scratch:
        project = fevet.Project.create(args.data, Path(scratch, "project"), args.ancestor)
        sets = [id_ for id_, words in project.sets.items() if len(words) > 3]
        start = (
            time.perf_counter(),
            time.process_time(),
        )  # Making the project has warmed the caches.
        fevet.reconstruct(args.data, args.ancestor)
        run = time.perf_counter() - start[0], time.process_time() - start[1]
        with workbench(project.folder) as (page, server):
            watch = Stopwatch(page, server)
            visit(page, "patterns", "#decision")
            for _ in range(args.turns):
                page.keyboard.type("q")
                watch.press("Decide a pattern, and show the next", "Enter")
            for set_id in random.Random(0).sample(sets, args.turns):
                edit_a_set(page, watch, set_id)
    rows = []
    for kind, times in watch.times.items():
        medians = map(median, zip(*times, strict=True))
        cells = (
            f"{1000 * x:.0f} ms, 1/{whole / x:.0f}" for x, whole in zip(medians, run, strict=True)
        )
        rows.append((kind, *cells))
    print(f"A whole run takes {run[0]:.2f} s, and {run[1]:.2f} s of the CPU.")
    print(tabulate(rows, ("Edit", "Median time", "Median CPU time"), "pipe"))


if __name__ == "__main__":
    main()
