"""Find faces with the Viola-Jones detectors that ship inside OpenCV.

A quick scan proposes boxes. Each is then set upright on its eyes and looked at closely, which
rules out the clutter that the scan took for a face.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from eigencore.images import Array, Floats
from eigencore.photo.landmarks import box_on, find_landmarks
from eigencore.photo.window import Window, check_photo, cut, grey_bytes

DETECTOR, SECOND_DETECTOR = "frontalface_alt2", "frontalface_alt"
SMALLEST = 20  # the side of the smallest face that they see, in pixels
DETECTOR_ZOOM = 1.06  # their boxes are this much larger than ours
TILTS = (0, -25, 25)  # in degrees; the detectors bear about 15 more to either side
SCANNED_SIDES = (160, 320, 640, 1280)  # of a square with as many pixels as each scan has
FEWEST_VOTES = 11
BYSTANDER = 0.45  # a face narrower than this share of the largest is in the background
EVIDENCE_SIDE = 40

# One cascade cannot serve two threads at once, so each call borrows one.
_idle_cascades: defaultdict[str, SimpleQueue[Any]] = defaultdict(SimpleQueue)


def find_faces(photo: Array) -> list[Window]:
    """A square on each face in an (h, w) or (h, w, 3) photo, the main face first.

    Each square is centred, scaled and tilted by the eyes. People in the background are left out.

    >>> import eigencore as ec
    >>> len(find_faces(ec.sample().images[0]))
    1
    """
    grey = grey_bytes(check_photo(photo))
    votes: dict[Window, int] = {}
    largest = None  # the first scan looks for faces of any size, and the rest for smaller ones
    for side in SCANNED_SIDES:
        scale = side / grey.size**0.5
        # Tilted scans are slow. Spare them where they would only look for a portrait's company.
        tilts = TILTS[:1] if len(votes) == 1 or side == SCANNED_SIDES[-1] else TILTS
        for rough in _proposals(grey, scale, tilts, largest):
            if not _is_among(rough, votes):
                box = box_on(find_landmarks(grey, rough))
                if (count := face_votes(grey, box)) >= FEWEST_VOTES and not _is_among(box, votes):
                    votes[box] = count
        narrowest = BYSTANDER * max((box.width for box in votes), default=0)
        if scale >= 1 or SMALLEST / scale <= narrowest:
            break
        largest = round(2.4 * SMALLEST)
    middle = Window.centred(grey.shape, grey.shape)

    def prominence(box: Window) -> float:
        return box.width * (1 - box.distance_to(middle) / max(grey.shape))

    return sorted((box for box in votes if box.width >= narrowest), key=prominence, reverse=True)


def face_votes(grey: Array, box: Window) -> int:
    """How often the less convinced of two detectors fires on the face in this very box."""
    patch = grey_bytes(cut(grey, (72, 72), box.nudged(zoom=44 / 72)))
    counts = []
    for detector in (DETECTOR, SECOND_DETECTOR):
        x, y, _, _ = _scan(patch, detector, 1.1, 0, 40, 62).T
        counts.append(int((np.hypot(x - 36, y - 36) < 7).sum()))
    return min(counts)


def face_evidence(images: Array) -> float:
    """How much (n, h, w) grey images, in any range of values, look like upright faces.

    It is the mean of log(1 + the detector's votes): 0 for no face, and 2 to 4 for clear ones.
    Each image takes a few milliseconds, so pass a sample.

    >>> import eigencore as ec
    >>> images = ec.sample().images[::40]
    >>> face_evidence(images) > 2 > face_evidence(images[:, ::-1])
    True
    """
    from eigencore._opencv import cv2

    scale = EVIDENCE_SIDE / min(images.shape[1:])
    size = [min(round(side * scale), 4 * EVIDENCE_SIDE) for side in images.shape[:0:-1]]
    votes = []
    for image in np.nan_to_num(images).astype(np.float32):
        small = grey_bytes(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
        votes.append(_scan(np.pad(small, 10, "edge"), DETECTOR, 1.1, 1)[:, 3].max(initial=0))
    return float(np.log1p(votes).mean())


def _proposals(
    grey: Array, scale: float, tilts: tuple[int, ...], largest: int | None
) -> Iterator[Window]:
    """Rough boxes, the surest first, from scans of the photo at this scale."""
    from eigencore._opencv import cv2

    scale = min(scale, max(1.5, 64 / min(grey.shape)), 4000 / max(grey.shape))
    height, width = (ceil(side * scale) for side in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    small = cv2.createCLAHE(2, (2, 2)).apply(small)  # the detector skips what is dim
    # The detector expects some room around a face, which a tight crop lacks.
    margin = 8 if largest else max(8, min(height, width) // 6)
    found = []
    for tilt in tilts:
        whole = Window(width / 2, height / 2, width, height)
        reach = np.abs(whole.nudged(tilt=tilt).outline - (whole.x, whole.y)).max(axis=0)
        columns, rows = (2 * np.ceil(reach + (0 if tilt else margin))).astype(int).tolist()
        if rows * columns > 4 * (height + 2 * margin) * (width + 2 * margin):
            continue  # a long strip, which would be mostly empty once tilted
        view = Window(whole.x, whole.y, columns, rows, tilt)
        turned = cut(small, (rows, columns), view).astype(np.uint8)
        for x, y, side, votes in _scan(turned, DETECTOR, 1.15, 1, SMALLEST, largest).tolist():
            x, y = (view.to_photo((x / columns - 0.5, y / rows - 0.5)) / scale).tolist()
            side /= scale * DETECTOR_ZOOM
            if 0 < x < grey.shape[1] and 0 < y < grey.shape[0]:
                found.append((votes, Window(x, y, side, side, tilt)))
    return (box for _, box in sorted(found, key=lambda entry: -entry[0]))


def _is_among(box: Window, faces: dict[Window, int]) -> bool:
    return any(box.distance_to(face) < 0.5 * max(face.width, box.width) for face in faces)


def _scan(
    image: Array,
    detector: str,
    step: float,
    neighbours: int,
    smallest: int = SMALLEST,
    largest: int | None = None,
) -> Floats:
    """(k, 4): the centre's x and y, the side and the votes of each face that OpenCV sees."""
    from eigencore._opencv import cv2

    cascade = None
    with suppress(Empty):
        cascade = _idle_cascades[detector].get_nowait()
    cascade = cascade or cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_{detector}.xml")
    sizes = {"minSize": (smallest,) * 2, "maxSize": (largest or 0,) * 2}
    boxes, votes = cascade.detectMultiScale2(image, step, neighbours, **sizes)
    _idle_cascades[detector].put(cascade)
    left, top, side, _ = np.reshape(boxes, (-1, 4)).T
    found = np.column_stack(
        [left + side / 2, top + side / 2, side, votes if neighbours else np.ones_like(side)]
    )
    return found[np.lexsort(found.T)]  # OpenCV's threads return them in any order
