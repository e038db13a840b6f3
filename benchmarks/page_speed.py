"""Pages timed in Chromium.

usage: python benchmarks/page_speed.py [WORKSPACE]

Without a workspace it times a first visit, from the start of the server until the demo league fills every page.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser import serve, tab

from courtspace.ui.frame import PAGES
from modeling.runs.queue import Queue
from modeling.store.workspace import Workspace


def first_visit(workspace: Workspace) -> None:
    with tab() as page:
        start = time.perf_counter()
        with serve(workspace) as (url, _):
            page.goto(url)
            page.wait_for_selector(".js-plotly-plot", timeout=120_000)
            print(f"first chart {time.perf_counter() - start:.1f} s")
            while Queue(workspace.demo).jobs()[0].active:
                page.wait_for_timeout(200)
            print(f"demo league {Queue(workspace.demo).jobs()[0].state} {time.perf_counter() - start:.1f} s")


# Clicks a control, and gives the milliseconds until the finding has changed and until the page has all been sent.
TIMED = """async control => {
    const finding = () => document.querySelector('h5')?.innerText, before = finding(), start = performance.now();
    const until = async done => { while (!done()) await new Promise(next => setTimeout(next, 5)) };
    control.click();
    await until(() => finding() && finding() != before);
    const first = performance.now() - start;
    await until(() => document.querySelector('[data-test-script-state=notRunning]'));
    return [first, performance.now() - start];
}"""
CHANGES = {"Lineup Lab": "Put in", "Players": "Team", "Games": "Away", "Team Map": "Team", "Home": "Season"}


def each_page(workspace: Workspace) -> None:
    with serve(workspace) as (url, server), tab() as page:
        page.goto(url)
        print(f"{'milliseconds':28} finding   whole")

        def timed(name: str, controls) -> None:
            times = []
            for control in controls:
                times.append(control.evaluate(TIMED))
                page.wait_for_timeout(700)
            print("{:28}{:8.0f}{:8.0f}".format(name, *np.median(times, axis=0)))

        def options(label: str):
            for number in (1, 2, 3):
                page.get_by_role("combobox", name=label).first.click()
                page.wait_for_timeout(300)
                yield page.get_by_role("option", selected=False).nth(number)

        page.wait_for_selector(".js-plotly-plot")
        for visit in ("first", "again"):
            for title in [*list(PAGES)[1:], "Home"]:
                timed(f"{title}, {visit}", [page.get_by_test_id("stSidebar").get_by_role("link", name=title)])
                if visit == "again" and title in CHANGES:
                    timed(f"  another {CHANGES[title]}", options(CHANGES[title]))
        print(f"server memory {psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        each_page(Workspace(sys.argv[1])) if sys.argv[1:] else first_visit(Workspace(f"{folder}/new.duckdb"))
