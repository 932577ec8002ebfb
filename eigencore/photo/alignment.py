"""Cut the faces out of ordinary photos, with the eyes always on the same pixels."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Array, Shape, shape_within
from eigencore.photo.detection import find_faces
from eigencore.photo.window import Window, cut

ALIGNED_SHAPE = (160, 128)
# The face's box in that frame, which puts the eyes 48 pixels apart and 68 below the top.
ALIGNED_BOX = Window(64, 82.4, 120, 120)
FILLS_FRAME = 0.3  # a face whose box covers this share of the image needs no cutting out
OFF_CENTRE = 0.2  # of the box's side
SEARCHED_SIDE = 1500  # no longer a side is needed to find the faces in a photo
SAMPLE = 9  # how many images to judge a set by


def align_face(photo: Array, box: Window, shape: Shape = ALIGNED_SHAPE) -> Array:
    """The face in a box of `find_faces`, upright: (h, w), or (h, w, 3) from a colour photo.

    >>> import eigencore as ec
    >>> photo = ec.sample().images[0]
    >>> align_face(photo, find_faces(photo)[0]).shape
    (160, 128)
    """
    frame = Window.whole(ALIGNED_SHAPE).carried(ALIGNED_BOX, box)
    image = cut(photo, shape, frame)
    return np.rint(image).astype(photo.dtype) if photo.dtype.kind in "iu" else image


def aligned_faces(
    photo: Array, shape: Shape, main_only: bool, at_full_size: Callable[[], Array] | None
) -> list[Array]:
    """The main face of a photo, or all its faces in reading order.

    Where the photo is a reduced one, `at_full_size` is called if a face is too small in it.
    """
    boxes = find_faces(photo)
    boxes = boxes[:1] if main_only else in_reading_order(boxes)
    if at_full_size and any(box.width < shape[1] for box in boxes):
        reduced, photo = Window.whole(photo.shape), at_full_size()
        boxes = [box.carried(reduced, Window.whole(photo.shape)) for box in boxes]
    return [align_face(photo, box, shape) for box in boxes]


def in_reading_order(boxes: Sequence[Window]) -> list[Window]:
    """Row by row from the top, and from left to right within each row."""
    rows: list[list[Window]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if not rows or box.y - rows[-1][-1].y > 0.6 * box.height:
            rows.append([])
        rows[-1].append(box)
    return [box for row in rows for box in sorted(row, key=lambda box: box.x)]


def need_aligning(photos: Iterable[Array], count: int) -> bool:
    """Whether the main face is small or off centre in a third of these `count` photos."""
    enough = -(-count // 3)
    return len(list(islice(filter(_is_loosely_framed, photos), enough))) == enough


def would_gain_from_aligning(faces: Faces) -> bool:
    """Whether the faces are small or off centre in their images, judged by a few of them.

    >>> import eigencore as ec
    >>> would_gain_from_aligning(ec.sample())
    False
    """
    picks = np.random.default_rng(0).permutation(len(faces))[:SAMPLE]
    return need_aligning(faces.images[picks], len(picks))


def _is_loosely_framed(photo: Array) -> bool:
    # A thumbnail is enough for a face that fills the frame, and much quicker.
    thumbnail = cut(photo, shape_within(photo.shape, 48 * 48), Window.whole(photo.shape))
    for image in (thumbnail, photo):
        if boxes := find_faces(image):
            box, (height, width) = boxes[0], image.shape[:2]
            is_small = box.width * box.height < FILLS_FRAME * height * width
            return is_small or abs(box.x - width / 2) > OFF_CENTRE * box.width
    return False
