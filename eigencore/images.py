"""Small operations on stacks of images."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Shape = tuple[int, int]

BLOCK_VALUES = 2**22  # how many values to convert to float at a time


def as_bytes(values: Array) -> NDArray[np.uint8] | None:
    """The same values as uint8, or None unless all are whole numbers in 0..255."""
    if values.dtype == np.uint8:
        return values
    with np.errstate(invalid="ignore"):
        narrowed = values.astype(np.uint8)
    return narrowed if np.array_equal(narrowed, values) else None


def shape_within(shape: Shape, pixels: int) -> Shape:
    """The largest shape of the same proportions that has at most this many pixels."""
    scale = min(1.0, (pixels / (shape[0] * shape[1])) ** 0.5)
    height, width = (max(1, int(side * scale + 1e-9)) for side in shape)
    return height, width


def shrink(images: Array, shape: Shape) -> Array:
    """Resize (n, h, w) images by averaging areas. Bytes stay bytes; all else is float64."""
    if images.shape[1:] == shape:
        return images
    rows, columns = map(_area_weights, images.shape[1:], shape)
    is_bytes = images.dtype == np.uint8
    small = np.empty((len(images), *shape), np.uint8 if is_bytes else np.float64)
    step = max(1, BLOCK_VALUES // images[0].size)
    for start in range(0, len(images), step):
        block = rows @ images[start : start + step] @ columns.T
        small[start : start + step] = np.rint(block) if is_bytes else block
    return small


def _area_weights(old: int, new: int) -> Floats:
    """(new, old): the share that each old pixel has in each new one."""
    edges = np.linspace(0, old, new + 1)
    covered = np.clip(edges[:, None] - np.arange(old), 0, 1)
    return np.diff(covered, axis=0) * new / old
