"""Face space: the face at the point under the pointer, and the pictures on the chart."""

import json
from collections.abc import Sequence

import numpy as np

import eigencore as ec
from eigencore import space
from eigencore.figures.points import THUMBNAIL_CELLS
from eigencore.images import Floats, shape_within, shrink
from pages.ui.state.view import View
from pages.ui.widgets.component import mount, source
from pages.ui.widgets.gallery import face_thumbnail

PIXELS = 20_000  # enough for the size at which the face is shown


def face_at_pointer(view: View, components: Sequence[int], start: Floats, *, centred: bool) -> None:
    """The face at `start`, and then at any point that the visitor drags over."""
    layers = space.plane(view.model, [k - 1 for k in components], centred=centred)
    low, high = view.faces.value_range
    layers[0] -= low
    levels = shrink(layers * (255 / (high - low)), shape_within(view.faces.shape, PIXELS))
    header = json.dumps({"shape": levels.shape[1:], "start": start.tolist()})
    packed = f"{header}\n".encode() + levels.astype("<f4").tobytes()
    mount("plane", source("plane.js", "gestures.js"), key="plane", data=packed)


def thumbnails(faces: ec.Faces, points: Floats) -> dict[int, str]:
    """Pictures of as many faces as fit on the chart without covering each other."""
    spread = np.sort(space.spread_out(points, THUMBNAIL_CELLS))
    return {face: face_thumbnail(faces, face, 3000) for face in spread.tolist()}
