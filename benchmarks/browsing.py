"""What a visitor waits for, measured inside a real browser."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

import eigencore as ec
from benchmarks.common import Row, duration, tinted, varied, yale
from eigencore.images import Array
from tests.browser import PROJECTION, chromium, new_visitor, serve, settle, upload

QUIET_CHROMIUM = Path(__file__).with_name("quiet-chromium")

# Notes the last input, the first new picture after it, and the frame that follows the last change
# to the page or a component. Also notes the longest wait without a change, such as a moving bar.
STOPWATCH = """
const watch = (window.watch = { input: 0, picture: 0, change: 0, stillest: 0, largest: 0 });
new PerformanceObserver((requests) => {
  for (const { name, responseEnd } of requests.getEntries())
    if (name.includes("/api/layers/")) watch.layers = responseEnd;
}).observe({ type: "resource" });
WebSocket.prototype.dispatchEvent = function (event) {
  watch.largest = Math.max(watch.largest, event.data.byteLength);
  return EventTarget.prototype.dispatchEvent.call(this, event);
};
for (const type of ["pointerup", "keydown", "change"])
  addEventListener(type, ({ timeStamp: input }) =>
    Object.assign(watch, { input, picture: 0, layers: 0, stillest: 0 }), true);
const PICTURE = "canvas, img, .main-svg, table";
const isPicture = (node) => node.matches?.(PICTURE) || node.querySelector?.(PICTURE);
const observer = new MutationObserver((records) => {
  const counts = ({ target }) => {
    const element = target.closest ? target : target.parentElement;
    return element?.getRootNode().host || element?.closest(".stMain, [role=dialog]");
  };
  const addsPicture = (record) => [...record.addedNodes].some(isPicture) && counts(record);
  const hasPicture = !watch.picture && records.some(addsPicture);
  if (records.some(counts)) requestAnimationFrame(() => {
    const now = performance.now();
    watch.stillest = Math.max(watch.stillest, now - Math.max(watch.input, watch.change));
    watch.change = now;
    if (hasPicture) watch.picture ||= now;
  });
});
const everything = { subtree: true, childList: true, characterData: true, attributes: true };
observer.observe(document, everything);
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attach.call(this, options);
  observer.observe(root, everything);
  return root;
};
"""
REPORT_UPLOAD = """new PerformanceObserver((requests) =>
  requests.getEntries().some(({ name }) => name.includes("/api/upload/")) && console.log("uploaded")
).observe({ type: "resource" })"""
# Moves the thumb to another stop on every frame, as fast as the browser will draw.
DRAG = """async (range) => {
  const frames = 120, start = await new Promise(requestAnimationFrame);
  let now;
  for (let i = 0; i < frames; i++) {
    range.value = (i % 40) / 40;
    range.dispatchEvent(new Event("input"));
    now = await new Promise(requestAnimationFrame);
  }
  range.value = 0.4;
  for (const type of ["input", "change"]) range.dispatchEvent(new Event(type));
  return (1000 * frames) / (now - start);
}"""
# Turns Face space a little further on every frame.
TURN = """async (chart) => {
  const frames = 72, start = await new Promise(requestAnimationFrame);
  let now;
  for (let i = 0; i < frames; i++) {
    chart.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    now = await new Promise(requestAnimationFrame);
  }
  chart.dispatchEvent(new KeyboardEvent("keyup"));
  return (1000 * frames) / (now - start);
}"""

DRAGGED = ("Home", "Compare", "Face lab", "Morph", "Caricature", "Repair", "Your photo")
# For each page, its controls by role and name, in an order in which each changes something.
CONTROLS = {
    "Learn": [
        ("button", "Another face"),
        ("button", "Next"),
        ("radio", "5 Eigenface"),
        ("radio", "8 Bases"),
        ("radio", "9 Parts"),
    ],
    "Data": [("button", "Next page")],
    "Eigenfaces": [("button", "Eigenface 3"), ("radio", "Red–blue"), ("button", "Next page")],
    "Variance": [("slider", "m"), ("switch", "Log scale"), ("switch", "Singular values too")],
    "Compare": [
        ("slider", "m"),
        ("spinbutton", "Face"),
        ("radio", "Centred"),
        ("radio", "Viridis"),
        ("button", "All faces"),
        ("button", "Zoom"),
    ],
    "Face space": [
        ("spinbutton", "Component on y"),
        ("switch", "Uncentred"),
        ("radio", "Faces"),
        ("radio", "3-D"),
    ],
    "Face lab": [
        ("slider", "Component 1"),
        ("radio", "Invent"),
        ("button", "Invent more"),
        ("radio", "Morph"),
        ("radio", "Caricature"),
        ("radio", "Repair"),
        ("radio", "Cover mouth"),
        ("radio", "Sculpt"),
    ],
    "Your photo": [("slider", "m"), ("radio", "Cat")],
    "Recognition": [
        ("slider", "m"),
        ("switch", "Whiten"),
        ("radio", "Unknown people"),
        ("radio", "Confusion matrix"),
        ("radio", "Mistakes"),
        ("radio", "Cosine"),
        ("radio", "Fisherfaces"),
    ],
    "Under the hood": [("radio", "Two formulas"), ("slider", "m"), ("radio", "In Python")],
    "Check my work": [],
    "Home": [("slider", "m"), ("radio", "By each one's share"), ("radio", "By number")],
}


class Wait(NamedTuple):
    """Seconds after a click."""

    picture: float  # until the first picture; 0 if there is none
    whole: float  # until nothing changes any more
    layers: float  # until the pictures can follow a drag; 0 if nothing new is needed for that
    stillest: float  # the longest time in which nothing moved


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder, chromium(QUIET_CHROMIUM) as browser:
        medium, labels = Path(folder) / "yale.npz", np.asarray(yale().labels)
        np.savez(medium, faces=yale().vectors, labels=labels)
        starts = [_first_faces(browser) for _ in range(3)]
        yield "Started server to first faces", duration(median(starts)), "2.5 s"
        uploads = [_upload_to_faces(browser, medium) for _ in range(3)]
        yield "End of the Yale B upload to its faces", duration(median(uploads)), "1 s"
        for turn in range(1, 4):  # each control is timed once in a tour, and such times vary
            yield from _tour(browser, f"Built-in, tour {turn}")
            yield from _tour(browser, f"Yale B, tour {turn}", medium)

        for name, images, labels in _large_sets():
            np.savez(large := Path(folder) / "large.npz", faces=images, labels=labels)
            starts = [_first_faces(browser, large) for _ in range(3)]
            yield f"{name}: started server to first faces", duration(median(starts)), ""
            yield from _tour(browser, name, large, is_large=True)


def _large_sets() -> Iterator[tuple[str, Array, Array]]:
    labels = np.asarray(yale().labels)
    yield "2414 x 32256", varied(yale(), 2414, (192, 168)), labels
    yield "13233 x 4096", varied(yale(), 13_233, (64, 64)), np.resize(labels, 13_233)
    colour = tinted(varied(ec.sample(), 1000, (218, 178)))
    yield "1000 x 218x178x3", colour, np.arange(1000) % 400 // 10


def _first_faces(browser: Browser, *paths: Path) -> float:
    page = new_visitor(browser)
    with serve(*paths) as server:
        start = time.perf_counter()
        page.goto(server.url, wait_until="commit")
        page.wait_for_selector(PROJECTION)
        taken = time.perf_counter() - start
    page.context.close()
    return taken


def _upload_to_faces(browser: Browser, path: Path) -> float:
    page = new_visitor(browser)
    page.add_init_script(REPORT_UPLOAD)
    with serve() as server:
        page.goto(f"{server.url}/data")
        settle(page)
        with page.expect_console_message(lambda message: message.text == "uploaded"):
            upload(page, path)
        start = time.perf_counter()
        page.wait_for_function(
            """() => document.body.innerText.includes("2,414 faces of 32×32 from")"""
        )
        page.wait_for_selector("[data-test-script-state=notRunning]")
        taken = time.perf_counter() - start
    page.context.close()
    return taken


def _tour(browser: Browser, name: str, *paths: Path, is_large: bool = False) -> Iterator[Row]:
    page = new_visitor(browser)
    page.add_init_script(STOPWATCH)
    errors: list[Exception] = []
    page.on("pageerror", lambda error: errors.append(error))
    with serve(*paths) as server:
        page.goto(server.url)
        settle(page)
        page.wait_for_timeout(10_000)  # the time that a lecturer takes to say hello
        links = {
            to: page.get_by_test_id("stSidebar").get_by_role("link", name=to) for to in CONTROLS
        }
        first = {to: _timed(page, link.click) for to, link in links.items()}
        switches, controls, rates = {}, {}, {}
        for to, link in links.items():
            switches[to] = _timed(page, link.click)
            if to in DRAGGED:
                rates[to] = _drag(page)
            if to == "Compare":
                saving = _save_animation(page)
            for role, label in CONTROLS[to]:
                if label in ("Red–blue", "Viridis") and not page.get_by_text(label).count():
                    continue  # colour faces have no colour map
                controls[f"{to}: {label}"] = _use(page, role, label)
                if label in DRAGGED:
                    rates[label] = _drag(page)
                elif label == "3-D":
                    rates[label] = page.locator(".chart").evaluate(TURN)
                elif label in ("All faces", "Zoom"):
                    page.keyboard.press("Escape")
                    settle(page)
        memory = psutil.Process(server.pid).memory_info().rss
        largest = page.evaluate("watch.largest")
    page.context.close()
    assert not errors, errors[0]  # a chart that fails to draw would seem fast
    each = ", ".join(f"{where} {rate:.0f}" for where, rate in rates.items())
    yield f"{name}: frames a second in a drag", each, "30 to 60"
    yield f"{name}: Compare's animation saved", duration(saving), "3 s"
    yield (
        f"{name}: largest message; memory",
        f"{largest / 1e6:.1f} MB; {memory / 1e9:.1f} GB",
        "",
    )
    yield _spread(f"{name}: {len(controls)} controls", controls, "whole", 1 if is_large else 0.25)
    yield _spread(f"{name}: page switch", switches, "whole", 0.5)
    yield _spread(f"{name}: a page's first visit", first, "whole", 8 if is_large else 1)
    fetching = {where: wait for where, wait in (first | controls).items() if wait.layers}
    yield _spread(f"{name}: ready for a drag", fetching, "layers", 8 if is_large else 1)
    if is_large:
        yield _spread(f"{name}: a page's first picture", first, "picture", 2)
        yield _spread(f"{name}: longest wait with nothing moving", first | controls, "stillest", 1)


def _drag(page: Page) -> float:
    rate = page.get_by_role("slider").first.evaluate(DRAG)
    settle(page)
    return rate


def _save_animation(page: Page) -> float:
    page.get_by_role("button", name="Save", exact=True).click()
    button = page.get_by_role("button", name="Animated GIF")
    button.hover()
    start = time.perf_counter()
    with page.expect_download():
        button.click()
    taken = time.perf_counter() - start
    page.keyboard.press("Escape")
    settle(page)
    return taken


def _use(page: Page, role: str, label: str) -> Wait:
    control = page.get_by_role(role, name=label, exact=True).first  # type: ignore[arg-type]
    # Scrolling draws the charts that come into view, and nobody scrolls and clicks in one instant.
    control.scroll_into_view_if_needed()
    time.sleep(0.3)
    key = {"slider": "ArrowUp", "spinbutton": "ArrowUp", "switch": "Space"}.get(role)
    return _timed(page, lambda: control.press(key) if key else control.click())


def _timed(page: Page, act: Callable[[], object]) -> Wait:
    act()
    page.mouse.move(0, 0)  # or a hint would open
    time.sleep(0.5)  # Playwright's own searches would hold the page up
    settle(page)
    page.wait_for_function("performance.now() - watch.change > 600")
    watch = page.evaluate("watch")
    events = ("picture", "change", "layers")
    picture, whole, layers = (max(watch[event] - watch["input"], 0) / 1000 for event in events)
    return Wait(picture, whole, layers, watch["stillest"] / 1000)


def _spread(what: str, waits: dict[str, Wait], kind: str, target: float) -> Row:
    times = {where: getattr(wait, kind) for where, wait in waits.items()}
    slowest = sorted(times, key=times.__getitem__, reverse=True)
    over = [where for where in slowest if times[where] > target]
    listed = ", ".join(f"{where} {duration(times[where])}" for where in over or slowest[:1])
    found = f"median {duration(median(times.values()))}; {'over the target' if over else 'slowest'}"
    return what, f"{found}: {listed}", duration(target)
