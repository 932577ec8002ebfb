"""A class on one server: response times, privacy and memory, over loopback."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from io import BytesIO
from threading import Barrier

import numpy as np
import psutil
from PIL import Image
from skimage import data

import eigencore as ec
from benchmarks.common import Row, duration, tinted, varied, yale
from benchmarks.photo import PHONE_SIZES, phone_photo
from benchmarks.visitor import Visitor, visit
from eigencore.images import Array, Shape
from tests.browser import serve

VISITORS, UPLOADERS, MOVES, PAUSE = 30, 6, 20, 2.0
HELLO = 10  # the seconds that a lecturer takes before the class starts
PAGES = ("compare", "", "variance", "recognition", "learn", "face_lab")
STEPS = ("numbers", "points", "line", "eigenvector", "eigenface", "weight", "sum", "bases", "shift")
EXPERIMENTS = ("sculpt", "invent", "morph", "caricature", "repair")
# The uploaders stay on these pages afterwards. Every second one has faces in colour.
UPLOADERS_PAGES = ("compare", "compare", "learn", "face_lab", "face_lab", "learn")


def run() -> Iterator[Row]:
    yield from class_rows()
    yield from photo_rows()
    yield from memory_rows()


def class_rows() -> Iterator[Row]:
    with serve() as server, ThreadPoolExecutor(VISITORS) as pool:
        files = [
            _npy(tinted(varied(ec.sample(), 400 + seat, (64, 52), seat)))
            if seat % 2
            else _dataset(2400 + seat, (32, 32), seat)
            for seat in range(UPLOADERS)
        ]
        with visit(server.url) as lecturer:
            lecturer.open("")
            time.sleep(HELLO)
        before = _processor_seconds(server.pid)
        visits = list(pool.map(partial(_attend, server.url, files), range(VISITORS)))
        times = [taken for moves, _ in visits for taken in moves]
        used = duration(_processor_seconds(server.pid) - before)
        what = f"{VISITORS} visitors, {UPLOADERS} uploading: {len(times)} updates ({used} of CPU)"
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
            times = _change_face_during(bystander, large)
        slowest = max(upload.result() for upload in large)
        what = f"Changing face while two 2414 x 32256 fits queue ({duration(slowest)})"
        yield what, _percentiles(times), "95% within 1 s"


def photo_rows() -> Iterator[Row]:
    portrait = Image.fromarray(data.astronaut())
    photos = [
        phone_photo(portrait.crop((0, seat, 512, 384 + seat)), PHONE_SIZES[0], "me.jpg").getvalue()
        for seat in range(VISITORS)
    ]
    with serve() as server, visit(server.url) as bystander, ThreadPoolExecutor(VISITORS) as pool:
        bystander.open("compare")
        time.sleep(HELLO)
        together = Barrier(VISITORS + 1, timeout=120)
        sent = [pool.submit(_send_photo, server.url, photo, together) for photo in photos]
        together.wait()
        before = _processor_seconds(server.pid)
        times = _change_face_during(bystander, sent)
        used = _processor_seconds(server.pid) - before
    what = f"{VISITORS} visitors send a 12-megapixel photo at once ({duration(used)} of CPU)"
    yield what, _percentiles([each.result() for each in sent]), "all within 10 s"
    yield "Changing face meanwhile", _percentiles(times), "all within 1 s"


def memory_rows() -> Iterator[Row]:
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
        visitor.open(PAGES[seat % len(PAGES)])
        for move in range(MOVES):
            if seat < UPLOADERS and move == 2 + 2 * seat:
                visitor.open("data")
                visitor.upload("dataset", "faces.npy", files[seat])
                visitor.open(UPLOADERS_PAGES[seat])
                assert f"{len(np.load(BytesIO(files[seat]))):,} faces" in visitor.text
            if seat == UPLOADERS and move == 5:
                Image.fromarray(data.astronaut()).save(photo := BytesIO(), "JPEG")
                visitor.open("your_photo", "photo=upload")
                visitor.upload("photo", "photo.jpg", photo.getvalue())
            times.append(_timed(partial(visitor.choose, **_move(visitor.page, move, chance))))
            time.sleep(max(0, PAUSE - times[-1]))
        assert seat < UPLOADERS or "400 faces of 112" in visitor.text
        return times, visitor.query


def _move(page: str, move: int, chance: random.Random) -> dict[str, object]:
    """What a visitor changes next on this page."""
    face, m = chance.randrange(400), chance.randrange(200)
    if page == "learn":
        return {"face": face} if move % 2 else {"step": chance.choice(STEPS)}
    if page == "face_lab":
        return {"face": face} if move % 2 else {"lab": chance.choice(EXPERIMENTS)}
    return {"face": face} if page == "compare" and move % 3 == 0 else {"m": m}


def _change_face_during(bystander: Visitor, others: Sequence[Future[float]]) -> list[float]:
    times: list[float] = []
    while not all(other.done() for other in others) and len(times) < 300:
        times.append(_timed(partial(bystander.choose, face=len(times) + 1)))
        time.sleep(0.3)
    return times


def _send_photo(url: str, photo: bytes, together: Barrier) -> float:
    """The time from sending the photo until the page has drawn it and given its verdict."""
    with visit(url) as visitor:
        visitor.open("your_photo", "photo=upload")
        together.wait()
        taken = _timed(partial(visitor.upload, "photo", "me.jpg", photo))
        assert "so this counts as a face" in visitor.text or "so this is a face" in visitor.text
        return taken


def _upload(url: str, content: bytes) -> float:
    with visit(url) as visitor:
        visitor.open("data")
        taken = _timed(partial(visitor.upload, "dataset", "faces.npy", content))
        assert "data=orl" not in visitor.query
        return taken


def _dataset(n: int, shape: Shape, seed: int) -> bytes:
    faces = yale()
    return _npy(varied(faces.of(faces.images[:n]), n, shape, seed))


def _npy(images: Array) -> bytes:
    np.save(file := BytesIO(), images)
    return file.getvalue()


def _processor_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def _timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def _percentiles(times: list[float]) -> str:
    middle, most, worst = map(duration, np.percentile(times, [50, 95, 100]))
    return f"median {middle}, 95% within {most}, worst {worst}"
