"""A class on one server: response times, privacy and memory, over loopback."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO

import numpy as np
import psutil
from PIL import Image
from skimage import data

from benchmarks.common import Row, duration, varied, yale
from benchmarks.visitor import visit
from eigencore.images import Shape
from tests.browser import serve

VISITORS, UPLOADERS, MOVES, PAUSE = 30, 6, 20, 2.0


def run() -> Iterator[Row]:
    with serve() as server, ThreadPoolExecutor(VISITORS) as pool:
        files = [_dataset(2400 + seed, (32, 32), seed) for seed in range(UPLOADERS)]
        visits = list(pool.map(partial(_attend, server.url, files), range(VISITORS)))
        times = [taken for moves, _ in visits for taken in moves]
        what = f"{VISITORS} visitors, {UPLOADERS} uploading: {len(times)} updates"
        yield what, _percentiles(times), "95% within 1 s"

        with visit(server.url) as stranger:
            refused = 0
            for _, link in visits[:UPLOADERS]:
                stranger.open("compare", link)
                refused += "does not have" in stranger.text
        yield "Links to others' uploads refused", f"{refused} of {UPLOADERS}", "all"

        large = [pool.submit(_upload, server.url, _dataset(2414, (192, 168), s)) for s in range(2)]
        with visit(server.url) as bystander:
            bystander.open("compare")
            times = []
            while not all(upload.done() for upload in large) and len(times) < 300:
                times.append(_timed(partial(bystander.choose, face=len(times) + 1)))
                time.sleep(0.3)
        slowest = max(upload.result() for upload in large)
        what = f"Changing face while two 2414 x 32256 fits queue ({duration(slowest)})"
        yield what, _percentiles(times), "95% within 1 s"

    with serve() as server:
        memory = []
        for seed in range(100):
            _upload(server.url, _dataset(640, (192, 168), seed))
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e9)
        peaks = ", ".join(f"{max(memory[start : start + 25]):.2f}" for start in range(0, 100, 25))
        yield "Peak GB in each quarter of 100 uploads of 21 MB", peaks, "level, under 3.5"


def _attend(url: str, files: list[bytes], seat: int) -> tuple[list[float], str]:
    """Move a control every two seconds. Returns the times, and the last URL's query."""
    chance, times = random.Random(seat), []
    time.sleep(chance.uniform(0, 2 * PAUSE))
    with visit(url) as visitor:
        page = ["compare", "", "variance", "compare", "recognition"][seat % 5]
        visitor.open(page)
        for move in range(MOVES):
            if seat < UPLOADERS and move == 2 + 2 * seat:
                visitor.open("data")
                visitor.upload("dataset", "faces.npy", files[seat])
                visitor.open(page := "compare")
                assert f"{2400 + seat:,} faces" in visitor.text
            if seat == UPLOADERS and move == 5:
                Image.fromarray(data.astronaut()).save(photo := BytesIO(), "JPEG")
                visitor.open("your_photo", "photo=upload")
                visitor.upload("photo", "photo.jpg", photo.getvalue())
                page = "your_photo"
            if page == "compare" and move % 3 == 0:
                act = partial(visitor.choose, face=chance.randrange(400))
            else:
                act = partial(visitor.choose, m=chance.randrange(200))
            times.append(_timed(act))
            time.sleep(max(0, PAUSE - times[-1]))
        assert seat < UPLOADERS or "400 faces of 112" in visitor.text
        return times, visitor.query


def _upload(url: str, content: bytes) -> float:
    with visit(url) as visitor:
        visitor.open("data")
        taken = _timed(partial(visitor.upload, "dataset", "faces.npy", content))
        assert "data=orl" not in visitor.query
        return taken


def _dataset(n: int, shape: Shape, seed: int) -> bytes:
    faces = yale()
    np.save(file := BytesIO(), varied(faces.of(faces.images[:n]), n, shape, seed))
    return file.getvalue()


def _timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def _percentiles(times: list[float]) -> str:
    middle, most, worst = map(duration, np.percentile(times, [50, 95, 100]))
    return f"median {middle}, 95% within {most}, worst {worst}"
