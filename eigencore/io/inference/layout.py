"""Work out from the pixels how an array holds its faces.

Neighbouring pixels are alike, so the true line length is the offset at which values differ least.
"""

from dataclasses import dataclass
from functools import cache
from math import isqrt

import numpy as np

from eigencore.faces import Order
from eigencore.images import Array, Shape

MIN_SIDE = 4
MIN_PIXELS = MIN_SIDE**2
MAX_ASPECT = 4
MAX_SPARE = 2  # columns beside the pixels: an index and a label
SAMPLE_VALUES = 2**17
# Neighbours must differ by less than this share of what pixels half a line apart do.
LIKENESS = 0.9
LARGEST = 1e100  # squares of values beyond this, or of differences below its inverse, are lost


@dataclass(frozen=True)
class Grid:
    """Images as they are stored, without regard to which way is up."""

    lines: int
    stride: int  # the length of a line
    roughness: float = 0  # the mean difference between neighbours


def plausible_shapes(pixels: int) -> list[Shape]:
    """Every (h, w) of a picture's proportions with this many pixels, tallest first."""
    widths = (width for width in range(1, isqrt(MAX_ASPECT * pixels) + 1) if pixels % width == 0)
    return [(pixels // width, width) for width in widths if is_plausible((pixels // width, width))]


def is_plausible(shape: tuple[int, ...]) -> bool:
    return min(shape) >= MIN_SIDE and max(shape) <= MAX_ASPECT * min(shape)


def find_grid(vectors: Array, spare: int = 0) -> Grid | None:
    """The grid of (n, d) rows, of which up to `spare` values are not pixels; None if no images."""
    d = vectors.shape[1]
    shapes = [shape for extra in range(min(spare, d) + 1) for shape in plausible_shapes(d - extra)]
    if not shapes:
        return None
    rows = _middle(vectors)
    difference = cache(lambda offset: _difference(rows, offset))
    lines, stride = min(shapes, key=lambda shape: difference(shape[1]))
    along, across = difference(1), difference(stride)
    # A smooth signal has alike neighbours too; only an image comes back after a whole line.
    is_dip = across <= min(difference(stride - 1), difference(stride + 1))
    if is_dip and max(along, across) < LIKENESS * difference(stride // 2):
        return Grid(lines, stride, along + across)
    return None


def roughness(stack: Array) -> float:
    """How much neighbouring pixels differ; infinite for what is not images."""
    return grid.roughness if (grid := grid_of(stack)) else np.inf


def is_interleaved_colour(vectors: Array) -> bool:
    """Whether (n, d) rows run red, green, blue, red..."""
    if vectors.shape[1] % 3 or vectors.shape[1] < 3 * MIN_PIXELS:
        return False
    triples = sample(vectors).reshape(-1, 3)
    is_grey = (triples == triples[:, :1]).all()
    rows = _middle(vectors)
    return bool(is_grey or _difference(rows, 3) < LIKENESS * _difference(rows, 2))


def grid_of(stack: Array, spare: int = MAX_SPARE) -> Grid | None:
    """The grid of (n, d) rows or of an (n, h, w) stack; None if they are not images."""
    if stack.ndim == 2:
        return find_grid(stack, spare)
    if not is_plausible(stack.shape[1:]):
        return None
    images, total = sample(stack), 0.0
    for rows in (images, images.swapaxes(1, 2)):
        near = _difference(rows, 1)
        if near >= LIKENESS * _difference(rows, rows.shape[-1] // 2):
            return None
        total += near
    return Grid(stack.shape[1], stack.shape[2], total)


def order_for(vectors: Array, shape: Shape) -> Order | None:
    """The order in which (n, d) rows hold images of a known shape; None if either could."""
    if shape[0] == shape[1] or min(shape) == 1:
        return None
    rows = _middle(vectors)
    return "C" if _difference(rows, shape[1]) <= _difference(rows, shape[0]) else "F"


def sample(faces: Array, at_least: int = 8) -> Array:
    """A fixed random choice of the faces, as finite floats. Even steps could hit one pose only."""
    size = max(1, faces[0].size)
    count = max(min(at_least, 8 * SAMPLE_VALUES // size), SAMPLE_VALUES // size, 2)
    if count < len(faces):
        faces = faces[np.sort(np.random.default_rng(0).choice(len(faces), count, replace=False))]
    values = faces.astype(float, order="C")
    if faces.dtype.kind == "f":
        values[~(np.abs(values) < LARGEST)] = 0
    return values


def _middle(vectors: Array) -> Array:
    """The middle of some rows: enough lines to compare, however large the images."""
    margin = max(0, vectors.shape[1] - SAMPLE_VALUES // 8) // 2
    return sample(vectors[:, margin : vectors.shape[1] - margin])


def _difference(rows: Array, offset: int) -> float:
    steps = rows[..., offset:] - rows[..., :-offset]
    return float(np.abs(steps, out=steps).mean())
