"""Find faces with the Viola-Jones detector that ships inside OpenCV."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from eigencore.images import Array, Floats, shape_within, to_grey
from eigencore.photo.window import Window, check_photo

CASCADE = "haarcascade_frontalface_alt2.xml"
SCANNED_PIXELS = 120_000
EVIDENCE_SIDE = 40

_idle_cascades: SimpleQueue[Any] = SimpleQueue()  # one cascade cannot serve two threads at once


def find_faces(photo: Array) -> list[Window]:
    """A square on each face in a grey or RGB photo, the surest first."""
    grey = check_photo(to_grey(photo) if photo.ndim == 3 else photo)
    scale = max(1, 64 // max(grey.shape))
    shape = shape_within((grey.shape[0] * scale, grey.shape[1] * scale), SCANNED_PIXELS)
    found = _scan(grey, shape, margin=12, smallest=20)
    return [Window(x, y, side, side) for x, y, side, votes in found.tolist() if votes >= 8]


def face_evidence(images: Array) -> float:
    """How much (n, h, w) grey images, in any range of values, look like upright faces.

    It is the mean of log(1 + the detector's votes): 0 for no face, and 2 to 4 for clear ones.
    Each image takes a few milliseconds, so pass a sample.
    """
    scale = EVIDENCE_SIDE / min(images.shape[1:])
    height, width = (min(round(side * scale), 4 * EVIDENCE_SIDE) for side in images.shape[1:])
    scans = [_scan(image, (height, width), margin=10, smallest=20) for image in images]
    return float(np.mean([np.log1p(found[:, 3].max(initial=0)) for found in scans]))


def _scan(image: Array, shape: tuple[int, int], margin: int, smallest: int) -> Floats:
    """(k, 4): the x, y, side and votes of each face seen at this shape, most votes first."""
    import cv2

    small = cv2.resize(
        np.nan_to_num(image).astype(np.float32), shape[::-1], None, 0, 0, cv2.INTER_AREA
    )
    levels = cv2.normalize(small, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    cascade = None
    with suppress(Empty):
        cascade = _idle_cascades.get_nowait()
    cascade = cascade or cv2.CascadeClassifier(cv2.data.haarcascades + CASCADE)
    # The detector expects some room around a face, which a tight crop lacks.
    padded = np.pad(levels, margin, "edge")
    boxes, votes = cascade.detectMultiScale2(padded, 1.1, 1, minSize=(smallest, smallest))
    _idle_cascades.put(cascade)
    left, top, side, _ = np.reshape(boxes, (-1, 4)).T
    places = np.column_stack([left + side / 2 - margin, top + side / 2 - margin, side])
    found = np.column_stack([places * image.shape[1] / shape[1], votes])
    return found[np.lexsort((*found.T[:3], -found[:, 3]))]
