"""How quickly photos become a dataset or get a verdict, and how often the result is right."""

from collections.abc import Callable, Iterator
from io import BytesIO

import numpy as np
import skimage.data
from PIL import Image

import eigencore as ec
from benchmarks.common import REFERENCE, Row, duration, seconds
from eigencore.images import Array
from eigencore.io import open_photo
from eigencore.photo import LONGEST, FaceSpace, Placement, find_faces, would_gain_from_aligning

THINGS = "brick cell chelsea clock coffee coins grass gravel moon page retina rocket text"
PHONE_SIZES = [(4000, 3000), (3000, 4000), (4032, 3024)]


def run() -> Iterator[Row]:
    """(what, ours, the target)."""
    faces = ec.sample()
    yield from album_rows(faces)
    jpeg = phone_photo(Image.fromarray(skimage.data.astronaut()[:384]), PHONE_SIZES[0], "me.jpg")
    for shape in ((32, 32), (192, 168)):
        yield from verdict_rows(faces.resized(shape), jpeg.getvalue())
    space = FaceSpace.of(faces)
    people = list(skimage.data.lfw_subset()[:100])
    things = [getattr(skimage.data, name)() for name in THINGS.split()]
    for what, photos, target in (("LFW portraits", people, "all"), ("things", things, "none")):
        count = sum(is_face(space, photo) for photo in photos)
        yield f"Photo: {what} that count as faces", f"{count} of {len(photos)}", target


def album_rows(faces: ec.Faces) -> Iterator[Row]:
    wall = Image.fromarray(skimage.data.coffee())
    files = []
    for person, image in enumerate(faces.images[:300:10]):
        size = PHONE_SIZES[person % 3]
        scene = wall.resize((size[0] // 12, size[1] // 12))
        scene.paste(Image.fromarray(image), (30 + 3 * person, 60))
        tilted = scene.rotate(2 * person - 30, Image.Resampling.BICUBIC)
        files.append(phone_photo(tilted, size, f"{person}.jpg"))
    yield load_row("30 tilted 12-megapixel portraits", files, 30, "6 s")

    group = wall.resize((2000, 1500))
    for person, image in enumerate(faces.images[::10]):
        group.paste(Image.fromarray(image), (100 + person % 10 * 185, 300 + person // 10 * 240))
    yield load_row("a 12-megapixel class picture", [phone_photo(group, (4000, 3000), "a.jpg")], 40)

    if (caltech := REFERENCE / "wild" / "caltech_faces.zip").exists():
        archive = BytesIO(caltech.read_bytes())
        archive.name = caltech.name
        yield load_row("the Caltech photos", [archive], 85, align=True)
    took = best_time(lambda: would_gain_from_aligning(faces))
    yield "Photo: whether the built-in faces would gain from aligning", took, ""


def load_row(
    what: str, files: list[BytesIO], count: int, target: str = "", align: bool | None = None
) -> Row:
    found = []
    took = seconds(lambda: found.append(len(ec.load(files, colour=True, align=align))), runs=2)
    return f"Photo: aligning {what}", f"{duration(took)}, {found[0]} of {count} faces", target


def verdict_rows(faces: ec.Faces, jpeg: bytes) -> Iterator[Row]:
    size, space = "{}x{}".format(*faces.shape), FaceSpace.of(faces)

    def whole() -> tuple[Array, Placement]:
        photo = open_photo(BytesIO(jpeg), longest=LONGEST, colour=True)
        placed = space.place(photo, find_faces(photo)[0])
        nudge(photo, placed)
        return photo, placed

    def nudge(photo: Array, placed: Placement) -> object:
        moved = placed.nudged(zoom=1.1)
        return space.cut(photo, moved), space.distance(photo, moved)

    fitted = whole()
    yield f"Photo: 12-megapixel JPEG to verdict, {size}", best_time(whole), "300 ms"
    yield f"Photo: a nudge, {size}", best_time(lambda: nudge(*fitted)), ""
    yield f"Photo: preparing a dataset, {size}", best_time(lambda: FaceSpace.of(faces)), "1 s"


def is_face(space: FaceSpace, photo: Array) -> bool:
    boxes = find_faces(photo)
    placed = space.place(photo, boxes[0] if boxes else None)
    return space.verdict(space.distance(photo, placed), found=bool(boxes)) != "not a face"


def phone_photo(picture: Image.Image, size: tuple[int, int], name: str) -> BytesIO:
    """Enlarged, with sensor noise so that the file is as heavy as a real one."""
    pixels = np.asarray(picture.resize(size))
    noise = np.random.default_rng(0).integers(0, 13, pixels.shape, np.uint8)
    file = BytesIO()
    Image.fromarray(pixels.clip(max=243) + noise).save(file, "JPEG", quality=92)
    file.name = name
    return file


def best_time(work: Callable[[], object]) -> str:
    return duration(seconds(work))
