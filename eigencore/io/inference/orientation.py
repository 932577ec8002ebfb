"""Which way up stored images stand.

Faces are mirror-symmetric, taller than wide, and have level features, which suggests whether a
stored line is a row or a column. Unless that is decisive and the mean face then plainly has its
eyes above its mouth, the detector looks at a few faces each way up, and decides if it is sure.
"""

from itertools import product
from math import log

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eigencore.faces import Order
from eigencore.images import Array, shrink

THUMBNAIL = 32  # the least side at which symmetry is judged
TALL_WEIGHT = 2  # of log(height / width), against the evidence in the pixels
DECISIVE = 1  # evidence that settles rows or columns
STORED_WEIGHT = 1.25  # stacks are mostly stored upright
# A face's brightness from the brows to the mouth, row by row. The digits were tuned to match
# crops of the built-in mean face when it is upright, and only then.
_ROWS = ["42499424", "10166101", "75688657", "98666689", "87422478", "65422456", "55322355"]
SKETCH = np.array([[*row] for row in _ROWS], float)
PLAIN_LIKENESS, PLAIN_LEAD = 0.6, 0.15  # to the sketch, and over every other way up
DETECTED_FACES = 12
SURE_EVIDENCE = 0.5


def stand_upright(
    samples: dict[int, Array], order: Order | None = None, is_stack: bool = False
) -> tuple[int, Order, bool]:
    """The faces axis, the pixel order, and whether the bottom row comes first.

    `samples` has (k, lines, stride) images for each axis that could be the one, likeliest first.
    """
    axis, images = next(iter(samples.items()))
    orders: list[Order] = [order] if order else ["C", "F"]
    for_rows = _evidence_for_rows(images)
    order = order or ("C" if for_rows + STORED_WEIGHT * is_stack >= 0 else "F")
    guess = (axis, order, False)
    if min(images.shape[1:]) < SKETCH.shape[1] or _has_no_mean(images):
        return guess  # neither the sketch nor the detector would see a face
    mean = images.mean(axis=0, keepdims=True)
    likeness = {way: _likeness(_turned(mean, *way)) for way in product(orders, (False, True))}
    is_plain = likeness.pop(guess[1:]) > max(PLAIN_LIKENESS, max(likeness.values()) + PLAIN_LEAD)
    if is_plain and (for_rows if order == "C" else -for_rows) > DECISIVE:
        return guess
    from eigencore.photo.detection import face_evidence

    evidence = {}
    for axis, images in samples.items():
        few = images[:: -(-len(images) // DETECTED_FACES)]
        few = np.sqrt(few - few.min())  # lifts the shadows of faces lit from the side
        for way in product(orders, (False, True)):
            evidence[axis, *way] = face_evidence(_turned(few, *way))
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] > SURE_EVIDENCE + 2 * evidence[guess] else guess


def _turned(images: Array, order: Order, upside_down: bool) -> Array:
    return (images if order == "C" else images.swapaxes(1, 2))[:, :: -1 if upside_down else 1]


def _has_no_mean(images: Array) -> bool:
    """Whether the data is centred, so that the mean of this sample is only noise."""
    noise = images.std(axis=0).mean() / len(images) ** 0.5
    return bool(images.min() < 0 and images.mean(axis=0).std() < 3 * noise)


def _likeness(face: Array) -> float:
    """The best correlation of the sketch with any part of a (1, h, w) image, at several scales."""
    sketch, best = (SKETCH - SKETCH.mean()).ravel() / SKETCH.std(), 0.0
    for side in (8, 9, 10, 12, 14, 16):
        height, width = (round(length * side / min(face.shape[1:])) for length in face.shape[1:])
        parts = sliding_window_view(shrink(face, (height, width))[0], SKETCH.shape)
        parts = parts.reshape(-1, sketch.size)
        spread = parts.std(axis=1) + 1e-6 * np.abs(face).max() + 1e-300
        best = max(best, (parts @ sketch / spread).max() / sketch.size)
    return best


def _evidence_for_rows(images: Array) -> float:
    """Positive where (k, h, w) images stand upright, and as negative once they are transposed."""
    tallness = TALL_WEIGHT * log(images.shape[1] / images.shape[2])
    if min(images.shape[1:]) < SKETCH.shape[1]:
        return tallness
    step = max(1, min(images.shape[1:]) // THUMBNAIL)  # in a thumbnail, features outweigh noise
    images = shrink(images, (images.shape[1] // step, images.shape[2] // step))
    edges = np.hypot(*np.gradient(images, axis=(1, 2))).mean(axis=0)
    means = [] if _has_no_mean(images) else [images.mean(axis=0)]
    maps = np.stack([images.std(axis=0), edges, *means])

    def uprightness(images: Array, maps: Array) -> float:
        # Eyes, brows and mouth lie level. That tells where turned heads spoil the symmetry.
        margin = maps.shape[2] // 4
        bands = _bending(maps[1:, :, margin:-margin].mean(axis=2, keepdims=True))
        return sum(map(_symmetry, maps)) + 2 * _bending(images) + 0.5 * bands

    return tallness + uprightness(images, maps) - uprightness(images.mT, maps.mT)


def _bending(images: Array) -> float:
    """The log of how sharply the middle of (k, h, w) images changes from row to row."""
    top, left = images.shape[1] // 5, images.shape[2] // 4
    middle = images[:, top : images.shape[1] - top, left : images.shape[2] - left]
    return log(np.abs(np.diff(middle, 2, axis=1)).mean() + 1e-300)


def _symmetry(face: Array) -> float:
    """How well an image correlates with its mirror image, lighting gradients aside."""
    detail = face - face.mean(axis=0)
    energy = (detail**2).sum()
    return float((detail * detail[:, ::-1]).sum() / energy) if energy else 0
