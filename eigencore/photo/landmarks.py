"""Find the eyes and the mouth, given a rough box on a face.

This is the supervised descent method of Xiong and De la Torre (2013). Each step looks at the edges
under the box, predicts by linear regression where the landmarks are, and moves the box onto them.
`tools/train_landmarks.py` fits the regressions to the built-in faces.
"""

from functools import cache
from importlib.resources import files
from math import atan2, degrees, hypot
from typing import Any

import numpy as np

from eigencore.images import Array, Floats
from eigencore.photo.window import Window, cut, grey_bytes

# Where the two eyes and the usual mouth lie in a face's box, in shares of its side from its centre.
EYES = np.array([[-0.2, -0.12], [0.2, -0.12]])
MOUTH = np.array([0, 0.31])
LANDMARKS = np.vstack([EYES, MOUTH])

ZOOMS = (0.9, 1.0, 1.1, 1.2, 1.2)  # of each step: the later ones look more closely
SIDE, CELL = 48, 6  # of the patch that a step looks at, and of the cells that it counts edges in


def find_landmarks(grey: Array, box: Window) -> Floats:
    """(3, 2): the x and y of the eye on the left, the eye on the right and the mouth."""
    for zoom, weights in zip(ZOOMS, _regressions(), strict=True):
        landmarks = box.to_photo(LANDMARKS + (edges(grey, box, zoom) @ weights).reshape(3, 2))
        box = box_on(landmarks)
    return landmarks


def box_on(landmarks: Floats, stretch: float = 1) -> Window:
    """The box that has the first two of these points at `EYES`, `stretch` times as tall as wide."""
    (x, y), (across, down) = landmarks[0].tolist(), (landmarks[1] - landmarks[0]).tolist()
    side = max(hypot(across, down), 1e-3) / (EYES[1, 0] - EYES[0, 0]).item()
    box = Window(x + across / 2, y + down / 2, side, side * stretch, degrees(atan2(down, across)))
    return box.nudged(down=-EYES[0, 1].item())


def edges(grey: Array, box: Window, zoom: float) -> Array:
    """The histograms of oriented gradients (HOG) under a box, and a 1 for the intercept."""
    patch = grey_bytes(cut(grey, (SIDE, SIDE), box.nudged(zoom=zoom)))
    return np.append(_hog().compute(patch), np.float32(1))


@cache
def _hog() -> Any:
    from eigencore._opencv import cv2

    return cv2.HOGDescriptor((SIDE, SIDE), (2 * CELL, 2 * CELL), (CELL, CELL), (CELL, CELL), 9)


@cache
def _regressions() -> Array:
    """(steps, edges, 6)."""
    with (files("eigencore.data") / "landmark_steps.npy").open("rb") as file:
        return np.load(file).astype(np.float32)
