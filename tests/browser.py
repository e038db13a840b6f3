"""The app on a free port of this machine, and the system's Chromium to visit it."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright
from processes import free_port

from modeling.runs.queue import Queue

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


expect.set_options(timeout=180_000)
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
OTHER_NAME = "courtspace.test"
ELSEWHERE = {"flags": [f"--host-resolver-rules=MAP {OTHER_NAME} 127.0.0.1"]}  # a tab that knows the app by that name
FLAGS = ["--disable-background-networking", "--no-proxy-server"]
ERRORS = '[data-testid="stException"], [data-testid="stAlertContentError"]'


@contextlib.contextmanager
def serve(workspace, command=None, port=None, **options):
    """`courtspace app`, or another command that takes the port as its last argument."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "courtspace", "app", "--no-browser", "--db", workspace.path, "--port"]
    server = subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL, **options)
    try:
        for _ in range(600):
            with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                break
            time.sleep(0.05)
        yield f"http://localhost:{port}", server
    finally:
        server.terminate()
        server.wait()
        for queue in (Queue(workspace), Queue(workspace.demo)):
            for job in queue.jobs():
                if job.active:
                    queue.cancel(job.job_id)


@contextlib.contextmanager
def tab(width=1440, height=1000, flags=(), **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, *flags])
        yield browser.new_page(viewport={"width": width, "height": height}, **options)
        browser.close()


def go(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Courtspace" if title == "Home" else title)
    settle(page)


def settle(page):
    page.wait_for_selector('[data-test-script-state="notRunning"] h1', timeout=120_000)


def pick(page, label, option):
    menu = page.get_by_role("combobox", name=label).first
    menu.click()  # first, since scrolling to it would close the list
    menu.fill(option)
    page.get_by_role("option", name=option).first.click()
