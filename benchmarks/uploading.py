"""A folder of images against its zip, from the moment of choosing them to their faces on screen."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser

from benchmarks.common import Row, duration, varied, yale
from tests.browser import chromium, new_visitor, serve, settle, upload

STOPWATCH = "addEventListener('input', (event) => (window.chosenAt ??= event.timeStamp), true)"
SHOWN = """(count) => document.querySelector(".stSidebar").innerText.includes(count)
  && performance.now() - chosenAt"""


def run() -> Iterator[Row]:
    with TemporaryDirectory() as scratch, chromium() as browser, serve() as server:
        for count, shape in ((2500, (192, 168)), (13_000, (64, 64))):
            folder = Path(scratch) / f"faces{count}"
            for face, image in enumerate(varied(yale(), count, shape)):
                (path := folder / f"s{face // 64}" / f"{face}.pgm").parent.mkdir(0o700, True, True)
                Image.fromarray(image).save(path)
            archive = Path(shutil.make_archive(str(folder), "zip", folder))
            loose, zipped = (
                median(_upload(browser, server.url, path, count) for _ in range(3))
                for path in (folder, archive)
            )
            result = f"{duration(loose)}, against {duration(zipped)}: {loose / zipped:.2f}x"
            yield f"A folder of {count:,} images, against its zip", result, "1.5x"


def _upload(browser: Browser, url: str, path: Path, count: int) -> float:
    page = new_visitor(browser)
    page.add_init_script(STOPWATCH)
    page.goto(f"{url}/data")
    settle(page)
    upload(page, path)
    taken = page.wait_for_function(SHOWN, arg=f"{count:,} faces", polling=50).json_value()
    page.get_by_role("button", name="Forget this upload").click()
    settle(page)
    page.context.close()
    return taken / 1000
