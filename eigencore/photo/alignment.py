"""Cut the faces out of ordinary photos, with the eyes always on the same pixels."""

from collections.abc import Sequence

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Array, Shape
from eigencore.photo.detection import find_faces
from eigencore.photo.window import Window, cut

ALIGNED_SHAPE = (160, 128)
# The face's box in that frame, which puts the eyes 48 pixels apart and 68 below the top.
ALIGNED_BOX = Window(64, 82.4, 120, 120)
FILLS_FRAME = 0.27  # a face whose box covers this share of the image needs no cutting out
OFF_CENTRE = 0.2  # of the box's side
SAMPLE = 9  # how many images to judge a set by


def aligned_frame(box: Window) -> Window:
    """The part of a photo that an aligned image of this face shows."""
    return Window.centred(ALIGNED_SHAPE, ALIGNED_SHAPE).carried(ALIGNED_BOX, box)


def align_face(photo: Array, box: Window, shape: Shape = ALIGNED_SHAPE) -> Array:
    """The face in a box of `find_faces`, upright: (h, w), or (h, w, 3) from a colour photo.

    >>> import eigencore as ec
    >>> photo = ec.sample().images[0]
    >>> align_face(photo, find_faces(photo)[0]).shape
    (160, 128)
    """
    image = cut(photo, shape, aligned_frame(box))
    return np.rint(image).astype(photo.dtype) if photo.dtype.kind in "iu" else image


def in_reading_order(boxes: Sequence[Window]) -> list[Window]:
    """Row by row from the top, and from left to right within each row."""
    rows: list[list[Window]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if not rows or box.y - rows[-1][-1].y > 0.6 * box.height:
            rows.append([])
        rows[-1].append(box)
    return [box for row in rows for box in sorted(row, key=lambda box: box.x)]


def is_loosely_framed(photo: Array) -> bool | None:
    """Whether the main face is small or off centre; None where no face is found."""
    if not (boxes := find_faces(photo)):
        return None
    box, (height, width) = boxes[0], photo.shape[:2]
    is_small = box.width * box.height < FILLS_FRAME * height * width
    return is_small or abs(box.x - width / 2) > OFF_CENTRE * box.width


def needs_aligning(framings: Sequence[bool | None]) -> bool:
    """From `is_loosely_framed` of a few photos: whether a third or more are loosely framed."""
    return 3 * framings.count(True) >= len(framings) > 0


def would_gain_from_aligning(faces: Faces) -> bool:
    """Whether the faces are small or off centre in their images, judged by a few of them.

    >>> import eigencore as ec
    >>> would_gain_from_aligning(ec.sample())
    False
    """
    picks = np.random.default_rng(0).permutation(len(faces))[:SAMPLE]
    return needs_aligning([is_loosely_framed(image) for image in faces.images[picks]])
