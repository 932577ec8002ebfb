"""A tilted rectangle on a photo, and the pixels under it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import cos, radians, sin
from typing import Self

import numpy as np
from PIL import Image
from scipy import ndimage

from eigencore.errors import DataError
from eigencore.images import Array, Floats, Shape


@dataclass(frozen=True)
class Window:
    """In photo pixels, from the photo's top left corner: x runs right and y down."""

    x: float  # of the centre
    y: float
    width: float
    height: float
    tilt: float = 0.0  # degrees clockwise

    @property
    def axes(self) -> Floats:
        """(2, 2): the top edge and the left edge, as (x, y) vectors."""
        c, s = cos(radians(self.tilt)), sin(radians(self.tilt))
        return np.array([[c * self.width, s * self.width], [-s * self.height, c * self.height]])

    @property
    def outline(self) -> Floats:
        """(4, 2): the corners' x and y, clockwise from the top left."""
        return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2 @ self.axes + (self.x, self.y)

    @classmethod
    def centred(cls, shape: Shape, within: Shape) -> Self:
        """The largest window with the proportions of `shape` in a photo of shape `within`."""
        scale = min(within[0] / shape[0], within[1] / shape[1])
        return cls(within[1] / 2, within[0] / 2, shape[1] * scale, shape[0] * scale)

    def carried(self, source: "Window", target: "Window") -> Self:
        """Moved, scaled and turned along with `source`, as that becomes `target`."""
        offset = (self.x - source.x, self.y - source.y) @ np.linalg.inv(source.axes)
        x, y = (offset @ target.axes + (target.x, target.y)).tolist()
        return replace(
            self.nudged(0, 0, source.width / target.width, target.tilt - source.tilt), x=x, y=y
        )

    def nudged(self, right: float = 0, down: float = 0, zoom: float = 1, tilt: float = 0) -> Self:
        """Moved by shares of its own width and height; a zoom above 1 closes in on the face."""
        if not zoom > 0:
            raise ValueError(f"zoom must be above 0, not {zoom}.")
        x, y = ((right, down) @ self.axes + (self.x, self.y)).tolist()
        width, height = self.width / zoom, self.height / zoom
        return replace(self, x=x, y=y, width=width, height=height, tilt=self.tilt + tilt)


def check_photo(photo: Array) -> Array:
    """The photo itself, once it is known to be one grey image."""
    if photo.ndim != 2 or not photo.size:
        raise DataError(f"A photo must be grey, with the shape (height, width), not {photo.shape}.")
    if not np.isfinite(photo).all():
        raise DataError("The photo has pixels that are not numbers. Save it as a JPEG or PNG.")
    return photo


class Sampler:
    """Cuts windows like one given window out of a photo, at one shape and without aliasing."""

    def __init__(self, photo: Array, shape: Shape, near: Window) -> None:
        pitch = near.width / shape[1]  # photo pixels to one pixel of a cut
        self._step = max(1, int(pitch / 1.5))
        reach = near.nudged(zoom=0.5).outline
        last = np.subtract(photo.shape[::-1], 1)
        first, final = np.clip([reach.min(axis=0), reach.max(axis=0)], 0, last).astype(int)
        self._origin = first
        region = photo[first[1] : final[1] + 1, first[0] : final[0] + 1].astype(np.float32)
        coarse = np.asarray(Image.fromarray(region).reduce(self._step))
        # Together with the reduction, this blurs as much as averaging over the pitch would.
        blur = np.sqrt(max((pitch / self._step) ** 2 - 1, 0) / 12)
        self._pixels = ndimage.gaussian_filter(coarse, blur, mode="nearest")
        rows, columns = ((np.arange(side) + 0.5) / side - 0.5 for side in shape)
        self._grid = np.stack(np.meshgrid(columns, rows))

    def cut(self, windows: Sequence[Window]) -> Floats:
        """(k, h, w). Beyond the photo, its edge pixels repeat."""
        axes = np.array([window.axes for window in windows]) / self._step
        centres = ([(window.x, window.y) for window in windows] - self._origin) / self._step - 0.5
        x, y = np.tensordot(axes.T, self._grid, (1, 0)) + centres.T[..., None, None]
        return ndimage.map_coordinates(self._pixels, (y, x), np.float64, order=1, mode="nearest")


def cut(photo: Array, shape: Shape, window: Window) -> Floats:
    """The pixels under one window."""
    return Sampler(photo, shape, window).cut([window])[0]
