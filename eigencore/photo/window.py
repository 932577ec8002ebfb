"""A tilted rectangle on a photo, and the pixels under it."""

from dataclasses import dataclass, replace
from math import ceil, cos, hypot, radians, sin
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.images import Array, Floats, Shape

CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True)
class Window:
    """In photo pixels, from the photo's top left corner: x runs right and y down.

    >>> Window(50, 40, width=20, height=40).nudged(right=0.5, zoom=2).outline.tolist()
    [[55.0, 30.0], [65.0, 30.0], [65.0, 50.0], [55.0, 50.0]]
    """

    x: float  # of the centre
    y: float
    width: float
    height: float
    tilt: float = 0.0  # degrees clockwise

    @classmethod
    def whole(cls, shape: tuple[int, ...]) -> Self:
        """All of a photo of this shape."""
        return cls(shape[1] / 2, shape[0] / 2, shape[1], shape[0])

    @classmethod
    def centred(cls, shape: Shape, within: tuple[int, ...]) -> Self:
        """The largest window with the proportions of `shape` in a photo of shape `within`."""
        scale = min(within[0] / shape[0], within[1] / shape[1])
        return cls(within[1] / 2, within[0] / 2, shape[1] * scale, shape[0] * scale)

    @property
    def axes(self) -> Floats:
        """(2, 2): the top edge and the left edge, as (x, y) vectors."""
        c, s = cos(radians(self.tilt)), sin(radians(self.tilt))
        return np.array([[c * self.width, s * self.width], [-s * self.height, c * self.height]])

    @property
    def outline(self) -> Floats:
        """(4, 2): the corners' x and y, clockwise from the top left."""
        return self.to_photo(CORNERS)

    def to_photo(self, shares: ArrayLike) -> Floats:
        """(..., 2) shares of the width and height, from the centre -> x and y on the photo."""
        return np.asarray(shares) @ self.axes + (self.x, self.y)

    def to_shares(self, points: ArrayLike) -> Floats:
        """The inverse of `to_photo`."""
        return (np.asarray(points) - (self.x, self.y)) @ np.linalg.inv(self.axes)

    def carried(self, source: Window, target: Window) -> Self:
        """Moved, scaled and turned along with `source`, as that becomes `target`."""
        x, y = target.to_photo(source.to_shares((self.x, self.y))).tolist()
        width = self.width * target.width / source.width
        height = self.height * target.height / source.height
        tilt = self.tilt + target.tilt - source.tilt
        return replace(self, x=x, y=y, width=width, height=height, tilt=tilt)

    def nudged(self, right: float = 0, down: float = 0, zoom: float = 1, tilt: float = 0) -> Self:
        """Moved by shares of its own width and height; a zoom above 1 closes in on the face."""
        if not zoom > 0:
            raise ValueError(f"zoom must be above 0, not {zoom}.")
        x, y = self.to_photo((right, down)).tolist()
        width, height = self.width / zoom, self.height / zoom
        return replace(self, x=x, y=y, width=width, height=height, tilt=self.tilt + tilt)

    def distance_to(self, other: Window) -> float:
        """Between the centres, in pixels."""
        return hypot(self.x - other.x, self.y - other.y)


def check_photo(photo: Array) -> Array:
    """The photo itself, once it is known to be one grey or RGB image."""
    if photo.ndim < 2 or photo.shape[2:] not in ((), (3,)) or not photo.size:
        raise DataError(
            "A photo must have the shape (height, width), or (height, width, 3) in colour, "
            f"not {photo.shape}."
        )
    if photo.dtype.kind == "f" and not np.isfinite(photo).all():
        raise DataError("The photo has pixels that are not numbers. Save it as a JPEG or PNG.")
    return photo


def cut(photo: Array, shape: Shape, window: Window) -> Array:
    """The pixels under a window, as float32 of this shape. Beyond the photo, its edge repeats.

    >>> cut(np.arange(12).reshape(3, 4), (1, 2), Window(2, 1.5, width=2, height=1)).tolist()
    [[5.0, 6.0]]
    """
    from eigencore._opencv import cv2

    # In plain numbers, since NumPy would take longer over these few than OpenCV over the pixels.
    height, width = shape
    pitch = min(window.width / width, window.height / height)
    spans, sizes, to_region = [], [], []
    for centre, (across, down), length in zip(
        (window.x, window.y), window.axes.T.tolist(), photo.shape[1::-1], strict=True
    ):
        reach = (abs(across) + abs(down)) / 2 + 2
        first, last = (
            int(min(max(end, 0), length - 1)) for end in (centre - reach, centre + reach)
        )
        # Sampling would skip pixels where the window is much larger than the cut. Average them.
        size = last + 1 - first
        reduced = ceil(size / pitch) if pitch > 1.3 else size
        column, row, scale = across / width, down / height, reduced / size
        origin = centre - first - (across - column + down - row) / 2
        spans.append(slice(first, last + 1))
        sizes.append(reduced)
        # OpenCV counts from the middle of the first pixel.
        to_region.append([column * scale, row * scale, origin * scale - 0.5])
    region = photo[spans[1], spans[0]].astype(np.float32)
    region = cv2.resize(region, sizes, interpolation=cv2.INTER_AREA)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        region, np.array(to_region), shape[::-1], None, flags, cv2.BORDER_REPLICATE
    )


def grey_bytes(photo: Array) -> Array:
    """A grey or RGB image in any range of values -> grey from 0 to 255, as OpenCV wants it."""
    from eigencore._opencv import cv2

    if photo.dtype != np.uint8:
        photo = (photo if np.isfinite(photo).all() else np.nan_to_num(photo)).astype(np.float32)
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) if photo.ndim == 3 else photo
    return cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
