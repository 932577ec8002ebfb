"""What the lesson's draggable drawings are sent: every number that they can show, as JSON."""

import json
from base64 import b64encode

import numpy as np

from eigencore.faces import Faces
from eigencore.figures.pixels import Limits, around_zero, levels, thumbnail
from eigencore.images import Array, as_bytes
from eigencore.lesson.directions import DotProduct
from eigencore.lesson.plane import Cloud, Turn, brightness

PICTURE_PIXELS = 250_000  # larger faces are shrunk for display


def numbers(faces: Faces, face: int) -> str:
    """One face, and its list of numbers in the source's pixel order."""
    image = faces.images[face]
    places = np.atleast_3d(faces.layout.to_images(np.arange(image.size)))
    return _pack(
        picture=_picture(image, faces.value_range),
        shape=places.shape,
        limits=faces.value_range,
        vector=_floats(faces.layout.to_vectors(image)),
        # A value's place in the list is the sum of its row's, its column's and its channel's.
        rows=places[:, 0, 0],
        columns=places[0, :, 0] - places[0, 0, 0],
        channels=places[0, 0] - places[0, 0, 0],
    )


def points(faces: Faces, cloud: Cloud, face: int) -> str:
    """One face to pick pixels on, and all those pixels of the cloud's faces, with that one last."""
    others = cloud.faces != face
    values = np.vstack([cloud.values[others], brightness(faces, np.array([face]), cloud.stride)])
    stored, scale = as_bytes(values), (0.0, 255.0)
    if stored is None:  # a quarter of the size of floats, and finer than a dot on the screen
        stored, scale = levels(values, faces.value_range), faces.value_range
    return _pack(
        picture=_picture(faces.images[face], faces.value_range),
        shape=faces.shape,
        limits=faces.value_range,
        ticks=_ticks(faces.value_range),
        stride=cloud.stride,
        grid=values.shape[1:],
        faces=np.append(cloud.faces[others], face),
        levels=b64encode(stored.tobytes()).decode(),
        scale=scale,
        exact=_floats(values[-1]),  # for the numbers in the readout
    )


def line(pairs: Array, turn: Turn, limits: Limits) -> str:
    """The (n, 2) points, and what the line makes of them at every degree.

    The axes have numbers only within `limits`, the values that a pixel can have.
    """
    centred = pairs - turn.mean
    reach = 1.08 * np.abs(centred).max()
    return _pack(
        points=centred,
        mean=turn.mean,
        reach=reach,
        ticks=[_ticks(span, 5) for span in np.clip(turn.mean[:, None] + [-reach, reach], *limits)],
        covariance=turn.covariance,
        total=turn.total,
        best=turn.best,
        directions=turn.directions,
        products=turn.products,
        kept=turn.kept,
        error=turn.error,
        gaps=turn.gaps,
    )


def weight(dot: DotProduct, limits: Limits) -> str:
    """The two pictures, their product and its running total. `limits` are the faces' values."""
    # A few extreme products would leave all the others too pale to see.
    strong = float(np.quantile(np.abs(dot.products), 0.99)) or 1.0
    low, high = min(dot.totals.min(), 0), max(dot.totals.max(), 0)
    span = (low, high) if low < high else (-1, 1)
    return _pack(
        pictures=[
            _picture(dot.difference, around_zero(dot.difference)),
            _picture(dot.eigenface, around_zero(dot.eigenface)),
            thumbnail(dot.products, (-strong, strong), "red-blue", PICTURE_PIXELS),
        ],
        face=thumbnail(dot.image, limits),
        mean=thumbnail(dot.mean, limits),
        shape=np.atleast_3d(dot.eigenface).shape,
        difference=_floats(dot.difference),
        eigenface=_floats(dot.eigenface),
        products=_floats(dot.products),
        totals=_floats(dot.totals),
        span=span,
        ticks=_ticks(span, most=3),
    )


def _picture(image: Array, limits: Limits) -> str:
    return thumbnail(image, limits, pixels=PICTURE_PIXELS)


def _floats(values: Array) -> str:
    return b64encode(values.astype("<f4").tobytes()).decode()


def _ticks(limits: Limits, most: int = 6) -> Array:
    """Round numbers within the limits."""
    low, high = limits
    steps = 10 ** np.floor(np.log10((high - low) / most)) * np.array([1, 2, 5, 10])
    step = steps[steps >= (high - low) / most][0]
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _pack(**parts: object) -> str:
    return json.dumps(parts, default=lambda array: array.tolist(), separators=(",", ":"))
