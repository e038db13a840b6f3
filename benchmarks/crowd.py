"""Twenty browsers move between pages during a retrain and an import from the command line.

usage: python benchmarks/crowd.py WORKSPACE SEASON FILE_TO_IMPORT

It works on a copy. The browsers share this machine's cores with the server, the retrain and the import.
"""

import asyncio
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser import CHROMIUM, ERRORS, FLAGS, serve
from playwright.async_api import async_playwright
from processes import command, wait_for

from courtspace.ui.frame import PAGES
from modeling.runs.queue import Queue, Work
from modeling.runs.request import Request
from modeling.store.workspace import Workspace

BROWSERS, READING_SECONDS = 20, 5
DRAWN = """title => document.querySelector('h1')?.innerText == title
    && document.querySelector('[data-test-script-state=notRunning]')"""


async def _visit(url: str, start_work, pages: int) -> tuple[list[float], list[str]]:
    seconds, errors, titles = [], [], list(PAGES)[1:]

    async def read(page, number: int) -> None:
        for step in range(pages):
            await asyncio.sleep(np.random.default_rng([number, step]).uniform(0, 2 * READING_SECONDS))
            title, start = titles[(number + step) % len(titles)], time.perf_counter()
            await page.get_by_test_id("stSidebar").get_by_role("link", name=title).dispatch_event("click")
            await page.wait_for_function(DRAWN, arg=title, polling=100)
            seconds.append(time.perf_counter() - start)
            errors.extend(await page.locator(ERRORS).all_inner_texts())

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        window = await browser.new_context(viewport={"width": 900, "height": 400}, reduced_motion="reduce")
        tabs = [
            await window.new_page() for _ in range(BROWSERS)
        ]  # each a session of its own, with one cache of scripts
        for page in tabs:
            page.set_default_timeout(300_000)
            await page.goto(url)
            await page.wait_for_function(DRAWN, arg="Courtspace", polling=100)
        start_work()
        await asyncio.gather(*(read(page, number) for number, page in enumerate(tabs)))
        await browser.close()
    return seconds, errors


def crowd(workspace: Workspace, request: Request, file: Path, pages: int) -> tuple[list[float], list[str]]:
    """The seconds that each page took to draw, and every error that anyone met."""
    queue, started = Queue(workspace), []

    def start_work() -> None:
        started.append(queue.submit(Work(requests=[request])))
        started.append(subprocess.Popen(command(workspace, "import", file), stdout=subprocess.DEVNULL))

    with serve(workspace) as (url, _):
        seconds, errors = asyncio.run(_visit(url, start_work, pages))
        job = wait_for(queue, started[0])
    return seconds, errors + [job.error] * (job.state != "finished") + ["the import failed"] * started[1].wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        copy = Workspace(shutil.copy(sys.argv[1], folder))
        seconds, errors = crowd(copy, Request("additive", sys.argv[2], "full"), Path(sys.argv[3]), 4)
    middle, slow = np.percentile(seconds, [50, 95])
    print(f"{len(seconds)} pages: median {middle:.1f} s, 95th percentile {slow:.1f} s; errors: {errors or 'none'}")
