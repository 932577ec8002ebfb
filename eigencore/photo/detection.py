"""Find faces with the Viola-Jones detector that ships inside OpenCV.

A quick scan proposes boxes. Each is then set upright on its eyes and looked at closely, which
rules out the clutter that the scan took for a face.
"""

from contextlib import suppress
from math import ceil
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from eigencore.images import Array, Floats
from eigencore.photo.landmarks import EYES, box_on, find_landmarks
from eigencore.photo.window import Window, check_photo, cut, grey_bytes

CASCADE = "haarcascade_frontalface_alt2.xml"
SMALLEST = 20  # the side of the smallest face that the detector sees, in pixels
DETECTOR_ZOOM = 1.06  # its boxes are this much larger than ours
TILT = 25  # of the tilted scans, in degrees; the detector bears about 15 more to either side
SCANNED_SIDES = (160, 320, 640, 1280)  # of a square with as many pixels as each scan has
BYSTANDER = 0.3  # a face narrower than this share of the largest is in the background
# The votes that a face needs, as its eyes wander from 0 to 4% of its box between attempts.
WANDER, VOTES_NEEDED = (0, 0.04), (2.5, 22)
EVIDENCE_SIDE = 40

_idle_cascades: SimpleQueue[Any] = SimpleQueue()  # one cascade cannot serve two threads at once


def find_faces(photo: Array) -> list[Window]:
    """A square on each face in an (h, w) or (h, w, 3) photo, the main face first.

    Each square is centred, scaled and tilted by the eyes. People in the background are left out.

    >>> import eigencore as ec
    >>> len(find_faces(ec.sample().images[0]))
    1
    """
    grey = grey_bytes(check_photo(photo))
    faces: list[Window] = []

    def scan(scale: float, tilts: tuple[int, ...], largest: int) -> None:
        for rough in _proposals(grey, scale, tilts, largest):
            if not _is_among(rough, faces):
                # Twice, since one attempt can stop short where the box was far off.
                box = box_on(find_landmarks(grey, box_on(find_landmarks(grey, rough))))
                if not _is_among(box, faces) and _is_face(grey, box):
                    faces.append(box)

    for level, side in enumerate(SCANNED_SIDES):
        scale = side / grey.size**0.5
        largest = round(2.4 * SMALLEST) if level else 0  # the scan before saw the larger faces
        scan(scale, (0,), largest)
        # Fine scans are slow, so they are tilted only where that is likely to find someone.
        if level == 0 or (level == 1 and not faces) or (level < 3 and len(faces) > 1):
            scan(scale, (-TILT, TILT), largest)
        narrowest = BYSTANDER * max((box.width for box in faces), default=0)
        if scale >= 1.5 or SMALLEST / scale <= narrowest:
            break
    middle = Window.whole(grey.shape)

    def prominence(box: Window) -> float:
        return box.width * (1 - box.distance_to(middle) / max(grey.shape))

    return sorted((box for box in faces if box.width >= narrowest), key=prominence, reverse=True)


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
        votes.append(_scan(np.pad(small, 10, "edge"), 1.1, 1)[:, 3].max(initial=0))
    return float(np.log1p(votes).mean())


def _proposals(grey: Array, scale: float, tilts: tuple[int, ...], largest: int) -> list[Window]:
    """Rough boxes, the surest first, from scans of the photo at this scale."""
    from eigencore._opencv import cv2

    scale = min(scale, max(1.5, 64 / min(grey.shape)), 4000 / max(grey.shape))
    height, width = (ceil(side * scale) for side in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    small = cv2.createCLAHE(2, (2, 2)).apply(small)  # the detector skips what is dim
    # The detector expects some room around a face, which a tight crop lacks.
    margin = 8 if largest else max(8, min(height, width) // 6)
    whole, found = Window.whole(small.shape), []
    for tilt in tilts:
        reach = np.abs(whole.nudged(tilt=tilt).outline - (whole.x, whole.y)).max(axis=0)
        columns, rows = (2 * np.ceil(reach + (0 if tilt else margin))).astype(int).tolist()
        if rows * columns > 4 * (height + 2 * margin) * (width + 2 * margin):
            continue  # a long strip, which would be mostly empty once tilted
        view = Window(whole.x, whole.y, columns, rows, tilt)
        turned = cut(small, (rows, columns), view).astype(np.uint8)
        for x, y, side, votes in _scan(turned, 1.15, 1, SMALLEST, largest).tolist():
            x, y = (view.to_photo((x / columns - 0.5, y / rows - 0.5)) / scale).tolist()
            side /= scale * DETECTOR_ZOOM
            if 0 < x < grey.shape[1] and 0 < y < grey.shape[0]:
                found.append((votes, Window(x, y, side, side, tilt)))
    return [box for _, box in sorted(found, key=lambda entry: -entry[0])]


def _is_face(grey: Array, box: Window) -> bool:
    """On a face the detector fires many times, and the eyes are found again from any start.

    Either sign can make up for the other: glasses cost votes, and shadow makes the eyes wander.
    """
    close_up = grey_bytes(cut(grey, (72, 72), box.nudged(zoom=44 / 72)))
    x, y, _, _ = _scan(close_up, 1.1, 0, 40, 62).T
    votes = int((np.hypot(x - 36, y - 36) < 7).sum())
    if not VOTES_NEEDED[0] < votes < VOTES_NEEDED[1]:
        return votes >= VOTES_NEEDED[1]
    starts = box.nudged(0.07, 0.05, 1.1, 9), box.nudged(-0.07, -0.05, 0.9, -9)
    eyes = box.to_shares([find_landmarks(grey, start)[:2] for start in starts])
    wander = np.linalg.norm(eyes - EYES, axis=2).mean(axis=1).max()
    return bool(votes >= np.interp(wander, WANDER, VOTES_NEEDED))


def _is_among(box: Window, faces: list[Window]) -> bool:
    return any(box.distance_to(face) < 0.5 * max(face.width, box.width) for face in faces)


def _scan(
    image: Array, step: float, neighbours: int, smallest: int = SMALLEST, largest: int = 0
) -> Floats:
    """(k, 4): the centre's x and y, the side and the votes of each face that OpenCV sees.

    With 0 `neighbours`, each vote has a row of its own. A `largest` of 0 sets no limit.
    """
    from eigencore._opencv import cv2

    cascade = None
    with suppress(Empty):
        cascade = _idle_cascades.get_nowait()
    cascade = cascade or cv2.CascadeClassifier(cv2.data.haarcascades + CASCADE)
    boxes, votes = cascade.detectMultiScale2(
        image, step, neighbours, minSize=(smallest, smallest), maxSize=(largest, largest)
    )
    _idle_cascades.put(cascade)
    left, top, side, _ = np.reshape(boxes, (-1, 4)).T
    found = np.column_stack(
        [left + side / 2, top + side / 2, side, votes if neighbours else np.ones_like(side)]
    )
    return found[np.lexsort(found.T)]  # OpenCV's threads return them in any order
