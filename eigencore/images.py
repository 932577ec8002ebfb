"""Small operations on stacks of images."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Floats = NDArray[np.float64]
type Shape = tuple[int, int]

BLOCK_VALUES = 2**22  # how many values to convert to float at a time
LUMA = np.array([0.299, 0.587, 0.114])  # ITU-R 601, as in JPEG, Pillow and MATLAB


def as_bytes(values: Array) -> NDArray[np.uint8] | None:
    """The same values as uint8, or None unless all are whole numbers in 0..255."""
    if values.dtype == np.uint8:
        return values
    with np.errstate(invalid="ignore"):
        narrowed = values.astype(np.uint8)
    return narrowed if np.array_equal(narrowed, values) else None


def to_grey(colour: Array) -> Array:
    """(..., 3) or (..., 4) -> (...). Bytes stay bytes, and what is transparent becomes white."""
    is_bytes = colour.dtype == np.uint8
    grey = np.empty(colour.shape[:-1], np.uint8 if is_bytes else float)
    opaque = colour[..., 3].max() if colour.shape[-1] == 4 else 0
    step = max(1, BLOCK_VALUES // colour[0].size)
    for start in range(0, len(colour), step):
        block = colour[start : start + step]
        # Written from red, so that equal channels give that very value.
        values = block[..., 0] + (block[..., 1:3] - block[..., :1].astype(float)) @ LUMA[1:]
        if opaque:
            values += (1 - block[..., 3] / opaque) * (opaque - values)
        grey[start : start + step] = np.rint(values) if is_bytes else values
    return grey


def one_channel(image: Array) -> Array:
    """One grey or RGB image as (h, w)."""
    return to_grey(image) if image.ndim == 3 else image


def shape_within(shape: tuple[int, ...], pixels: int) -> Shape:
    """The largest shape of the same proportions that has at most this many pixels."""
    scale = min(1.0, (pixels / (shape[0] * shape[1])) ** 0.5)
    height, width = (max(1, int(side * scale + 1e-9)) for side in shape[:2])
    return height, width


def shrink(images: Array, shape: Shape) -> Array:
    """Resize (n, h, w) or (n, h, w, 3) images by averaging areas. Bytes stay bytes."""
    if images.shape[1:3] == shape:
        return images
    rows, columns = map(_area_weights, images.shape[1:3], shape, strict=True)
    is_bytes = images.dtype == np.uint8
    small = np.empty((len(images), *shape, *images.shape[3:]), np.uint8 if is_bytes else np.float64)
    step = max(1, BLOCK_VALUES // images[0].size)
    for start in range(0, len(images), step):
        planes = np.moveaxis(images[start : start + step], (1, 2), (-2, -1))
        block = np.moveaxis(rows @ planes.astype(float, order="C") @ columns.T, (-2, -1), (1, 2))
        small[start : start + step] = np.rint(block) if is_bytes else block
    return small


@lru_cache(maxsize=32)
def _area_weights(old: int, new: int) -> Floats:
    """(new, old): the share that each old pixel has in each new one."""
    edges = np.linspace(0, old, new + 1)
    covered = np.clip(edges[:, None] - np.arange(old), 0, 1)
    return np.diff(covered, axis=0) * new / old
