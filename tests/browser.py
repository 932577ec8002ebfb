"""Start the app and drive it in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
PROJECTION = "canvas[aria-label=Projection]"


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def serve(
    *arguments: object,
    command: Sequence[object] = (sys.executable, "-m", "eigencore"),
    cwd: Path = ROOT,
) -> Iterator[Server]:
    """The app on a free loopback port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [*command, *arguments, "--server.port", port, "--server.headless=true"]
    with subprocess.Popen(list(map(str, words)), cwd=cwd, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(3000):
                assert process.poll() is None, "the app stopped"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"http://localhost:{port}", process.pid)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def new_visitor(browser: Browser, width: int = 1366, height: int = 768) -> Page:
    """A tab in a browser of its own, with no cookies."""
    page = browser.new_context(viewport={"width": width, "height": height}).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page: Page) -> None:
    """Wait until the server has stayed idle for a moment."""
    page.wait_for_selector("h1")
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_selector("[data-test-script-state=notRunning]")


def go_to(page: Page, name: str) -> None:
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    settle(page)


def upload(page: Page, *paths: Path) -> None:
    page.locator("input[type=file]").set_input_files(paths)
