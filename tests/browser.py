"""Start the app and drive it in Chromium. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from eigencore import Faces
from eigencore.images import Array

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
FAKE_WEBCAM = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
PROJECTION = "canvas[aria-label$=Projection]"
IS_FETCHING = "[...(globalThis.eigencoreLive?.values() ?? [])].some((view) => view.isFetching)"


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
def chromium(program: str | Path | None = CHROMIUM) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FAKE_WEBCAM)


def new_visitor(browser: Browser, width: int = 1366, height: int = 768) -> Page:
    """A tab in a browser of its own, with no cookies."""
    page = browser.new_context(viewport={"width": width, "height": height}).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page: Page) -> None:
    """Wait until the server and the browser have stayed idle for a moment.

    Our components, and the address, change some time after the text around them.
    """
    page.wait_for_selector("h1")
    for _ in range(2):
        page.wait_for_timeout(200)
        page.wait_for_function("globalThis.eigencore && !globalThis.eigencoreHeld?.length")
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_function(f"!{IS_FETCHING}")
        page.evaluate("new Promise((done) => requestIdleCallback(() => done(), { timeout: 2000 }))")


def go_to(page: Page, name: str) -> None:
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    settle(page)


def upload(page: Page, *paths: Path) -> None:
    """Choose these files, or this one folder."""
    with page.expect_file_chooser() as chooser:
        name = "Choose a folder" if paths[0].is_dir() else re.compile("Choose (files|a photo)")
        page.get_by_role("button", name=name).click()
    chooser.value.set_files(paths)


def drawn(page: Page, selector: str = PROJECTION) -> Array:
    """The levels on a canvas: (h, w) if it is grey, and otherwise (h, w, 3)."""
    script = "c => [c.height, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]"
    height, rgba = page.locator(selector).evaluate(script)
    rgb = np.reshape(rgba, (height, -1, 4))[..., :3]
    return rgb if np.ptp(rgb, axis=2).any() else rgb[..., 0]


def grey(image: Array, faces: Faces) -> Array:
    """The levels that should be on the canvas."""
    low, high = faces.value_range
    return np.clip((image - low) / (high - low) * 255, 0, 255)


def named_m(page: Page) -> int:
    return int(page.locator("output").inner_text().split()[2].rstrip(","))


def dots(page: Page, trace: int) -> Array:
    """(n, 2): where the dots of one of Face space's traces are on the screen, in no order."""
    script = """paths => paths.flatMap((path) =>
      [...path.getAttribute("d").matchAll(/M(\\S+) (\\S+?)h0/g)]
        .map(([, x, y]) => new DOMPoint(x, y).matrixTransform(path.getScreenCTM()))
        .map(({ x, y }) => [x, y]))"""
    return np.array(page.locator(f".scatterlayer .tracecrowd{trace} .dots").evaluate_all(script))


def hold(page: Page, slider: Locator, at: float) -> None:
    """Press on a slider this far along, once its pictures can follow, and keep holding it."""
    grab(page, slider, at)
    page.wait_for_function(f"!{IS_FETCHING}")
    page.mouse.down()


def grab(page: Page, control: Locator, at: float) -> None:
    """Move the pointer this share of the way along a control."""
    box = control.bounding_box()
    assert box
    page.mouse.move(box["x"] + at * box["width"], box["y"] + box["height"] / 2)
