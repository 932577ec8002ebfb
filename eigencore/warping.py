"""Bend pictures along smooth fields of displacements.

A *shape* is such a field, (h, w, 2) in pixels, with x (to the right) first and y (down) second.
It points backward: for each pixel of the result, it says where in the texture to look.

A *coarse shape* is the same on a 16 x 16 grid, in shares of the width and the height, so it suits
a picture of any size. It is a sum of slow waves that slide along the frame and never cross it.
That is why a bent picture has no streaks at its border.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from eigencore.images import Array, Floats, Shape

GRID = (16, 16)
LEAST_AREA = 0.25  # of texture that one pixel may draw from; at 0 the picture folds
# The longest move toward a border and away from it, as a share of the distance to that border.
OUTWARD, INWARD = 0.5, 1.0
SHORTEST_HALVED = 40  # shapes are smooth, so most steps back can be taken on a copy this small


def warp(texture: ArrayLike, shape: ArrayLike) -> Floats:
    """Draw (..., h, w) or (..., h, w, 3) textures bent by (..., h, w, 2) shapes.

    Pixel (y, x) of the result is the texture at row y + shape[y, x, 1] and column
    x + shape[y, x, 0], clamped to the frame and interpolated between its four neighbours.

    >>> warp([[0, 10, 20]], [[[0.5, 0], [0, 0], [3, 0]]])
    array([[ 5., 10., 20.]])
    """
    from eigencore._scipy import map_coordinates

    texture, shape = np.asarray(texture, float), np.asarray(shape, float)
    pixels = shape.shape[:-1]
    if shape.ndim < 3 or shape.shape[-1] != 2 or texture.shape not in (pixels, (*pixels, 3)):
        raise ValueError(
            "A texture of (..., h, w) or (..., h, w, 3) needs a shape of (..., h, w, 2), but "
            f"these are {texture.shape} and {shape.shape}."
        )
    planes = texture if texture.shape != pixels else texture[..., None]
    drawn, grid = np.empty(planes.shape), pixel_grid((pixels[-2], pixels[-1]))
    for face in np.ndindex(pixels[:-2]):
        places = np.moveaxis(grid + shape[face], -1, 0)[::-1]
        for channel in range(planes.shape[-1]):
            plane = (*face, ..., channel)
            map_coordinates(planes[plane], places, drawn[plane], order=1, mode="nearest")
    return drawn.reshape(texture.shape)


def quick_warp(texture: Array, shape: Array, *, cubic: bool = False) -> Array:
    """`warp` of one texture, several times as fast, and only as exact as float32 and OpenCV are."""
    from eigencore._opencv import cv2

    places = np.add(pixel_grid(shape.shape[:2]), shape, dtype=np.float32)
    method = cv2.INTER_CUBIC if cubic else cv2.INTER_LINEAR
    texture = texture.astype(np.float32, copy=False)
    return cv2.remap(texture, places, None, method, None, cv2.BORDER_REPLICATE)


def unwarp(image: Array, shape: Array) -> Array:
    """The float32 texture that one (h, w, 2) shape bends into this image: `warp` in reverse."""
    return quick_warp(image, _way_back(shape.astype(np.float32)), cubic=True)


def _way_back(shape: Array) -> Array:
    """It is minus the shape at the place where it arrives. Short steps settle on that."""
    from eigencore._opencv import cv2

    height, width = shape.shape[:2]
    back, steps = -shape, 8
    if min(height, width) >= 2 * SHORTEST_HALVED:
        size = np.array([width, height], np.float32)
        half = width // 2, height // 2
        rough = _way_back(cv2.resize(shape, half) * np.float32(half / size))
        back, steps = cv2.resize(rough, (width, height)) * np.float32(size / half), 1
    for _ in range(steps):
        back = 0.4 * back - 0.6 * quick_warp(shape, back)
    return back


def to_pixels(coarse: Array, size: Shape) -> Array:
    """(..., 16, 16, 2) coarse shapes -> (..., h, w, 2) shapes for pictures of this size."""
    return _resample(coarse, size, 0, size[::-1])


def to_coarse(shape: Array, blur: float) -> Array:
    """The nearest coarse shape to an (h, w, 2) one, blurred by this share of the frame."""
    return _resample(shape, GRID, blur, (1 / shape.shape[-2], 1 / shape.shape[-3]))


def tame(field: Array, blur: float) -> Array:
    """A coarse shape near any (h, w, 2) field: smooth, without folds, and gentle at the border."""
    size = field.shape[0], field.shape[1]
    before = pixel_grid(size) + 0.5
    after = np.array(size[::-1], np.float32) - before
    least = -np.minimum(OUTWARD * before, INWARD * after)
    most = np.minimum(OUTWARD * after, INWARD * before)
    return unfold(to_coarse(field.clip(least, most), blur))


def unfold(coarse: Array) -> Array:
    """One coarse shape, smoothed wherever it comes close to folding the picture over."""
    fine = 2 * GRID[0], 2 * GRID[1]
    for _ in range(30):
        shape = to_pixels(coarse, fine)
        tight = areas(shape) < LEAST_AREA
        if not tight.any():
            break
        smoothing = to_pixels(to_coarse(shape, 0.06), fine) - shape
        corners = np.zeros((fine[0] + 1, fine[1] + 1), bool)
        corners[1:-1, 1:-1] = tight  # each area lies between four pixels
        near = corners[1:, 1:] | corners[1:, :-1] | corners[:-1, 1:] | corners[:-1, :-1]
        coarse = coarse + to_coarse(smoothing * near[..., None], 0.02)
    return coarse


def areas(shape: Array) -> Array:
    """(..., h - 1, w - 1): the area of texture between each four pixels. A fold makes it negative.

    >>> areas(np.zeros((2, 3, 2)))
    array([[1., 1.]])
    """
    across, down = np.diff(shape, axis=-2)[..., 1:, :, :], np.diff(shape, axis=-3)[..., 1:, :]
    return (1 + across[..., 0]) * (1 + down[..., 1]) - across[..., 1] * down[..., 0]


def mirrored(shapes: Array) -> Array:
    """The shapes of the same faces seen in a mirror."""
    return shapes[..., ::-1, :] * np.array([-1, 1], shapes.dtype)


@lru_cache(maxsize=8)
def pixel_grid(size: Shape) -> Array:
    """(h, w, 2): each pixel's own x and y."""
    return np.dstack(tuple(np.indices(size, np.float32)[::-1]))


def _resample(field: Array, size: Shape, blur: float, units: tuple[float, ...]) -> Array:
    moved = np.empty((*field.shape[:-3], *size, 2), field.dtype)
    for axis in (0, 1):
        down = _through_waves(field.shape[-3], size[0], blur, pinned=axis == 1)
        across = _through_waves(field.shape[-2], size[1], blur, pinned=axis == 0)
        moved[..., axis] = down @ (field[..., axis] * units[axis]) @ across.T
    return moved


@lru_cache(maxsize=64)
def _through_waves(old: int, new: int, blur: float, *, pinned: bool) -> Array:
    """(new, old): fits waves to samples along a line, and reads them off at other places.

    Pinned waves are sines, which are zero at both ends. The others are cosines.
    """
    frequencies = np.pi * (np.arange(GRID[0]) + pinned)
    wave = np.sin if pinned else np.cos
    at_old, at_new = (wave(np.outer((np.arange(n) + 0.5) / n, frequencies)) for n in (old, new))
    damping = np.exp(-0.5 * (blur * frequencies) ** 2)
    return (at_new * damping @ np.linalg.pinv(at_old)).astype(np.float32)
