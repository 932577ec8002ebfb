"""The time from a 12-megapixel JPEG to its verdict, and how often the verdict is right."""

from collections.abc import Callable, Iterator
from io import BytesIO

import numpy as np
import skimage.data
from PIL import Image

import eigencore as ec
from benchmarks.common import Row, duration, seconds
from eigencore.images import Array
from eigencore.io import open_grey
from eigencore.photo import LONGEST, FaceSpace, Placement, find_faces

THINGS = [
    "brick",
    "cell",
    "chelsea",
    "clock",
    "coffee",
    "coins",
    "grass",
    "gravel",
    "moon",
    "page",
    "retina",
    "rocket",
    "text",
]


def run() -> Iterator[Row]:
    """(what, ours, the target)."""
    faces, jpeg = ec.sample(), phone_photo()
    for shape in ((32, 32), (192, 168)):
        yield from time_rows(faces.resized(shape), jpeg)
    space = FaceSpace.of(faces)
    people = skimage.data.lfw_subset()[:100]
    things = [Image.fromarray(getattr(skimage.data, name)()).convert("L") for name in THINGS]
    for what, photos, target in (
        ("LFW portraits", people, "all"),
        ("other things", things, "none"),
    ):
        count = sum(is_face(space, np.asarray(photo)) for photo in photos)
        yield f"Photo: {what} that count as faces", f"{count} of {len(photos)}", target


def time_rows(faces: ec.Faces, jpeg: bytes) -> Iterator[Row]:
    size, space = "{}x{}".format(*faces.shape), FaceSpace.of(faces)

    def whole() -> tuple[Array, Placement]:
        photo = open_grey(BytesIO(jpeg), longest=LONGEST)
        placed = space.place(photo, find_faces(photo)[0])
        nudge(photo, placed)
        return photo, placed

    def nudge(photo: Array, placed: Placement) -> object:
        moved = placed.nudged(zoom=1.1)
        return space.cut(photo, moved), space.distance(photo, moved)

    fitted = whole()
    yield f"Photo: 12-megapixel JPEG to verdict, {size}", best_time(whole), "1 s"
    yield f"Photo: a nudge, {size}", best_time(lambda: nudge(*fitted)), ""
    yield f"Photo: preparing a dataset, once, {size}", best_time(lambda: FaceSpace.of(faces)), ""


def is_face(space: FaceSpace, photo: Array) -> bool:
    placed = space.place(photo, next(iter(find_faces(photo)), None))
    return space.distance(photo, placed) <= space.limit


def phone_photo() -> bytes:
    """The astronaut at 4000x3000, with sensor noise so that the file is as heavy as a real one."""
    pixels = np.asarray(Image.fromarray(skimage.data.astronaut()[:384]).resize((4000, 3000)))
    noise = np.random.default_rng(0).integers(-6, 7, pixels.shape, np.int16)
    file = BytesIO()
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def best_time(work: Callable[[], object]) -> str:
    return duration(seconds(work))
