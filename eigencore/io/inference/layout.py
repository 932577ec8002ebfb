"""Work out from the pixels how an array holds its faces.

Neighbouring pixels are alike, so the true line length is the offset at which values differ least.
Faces are mirror-symmetric, taller than wide, and have level features, which tells whether a line
is a row or a column.
"""

from dataclasses import dataclass
from functools import cache
from math import isqrt, log

import numpy as np
from numpy.typing import ArrayLike

from eigencore.faces import Layout, Order
from eigencore.images import Array, Shape
from eigencore.io.errors import NotImages

MIN_SIDE = 4
MIN_PIXELS = MIN_SIDE**2
MAX_ASPECT = 4
MAX_SPARE = 2  # columns beside the pixels: an index and a label
SAMPLE_VALUES = 2**17
# Neighbours must differ by less than this share of what pixels half a line apart do.
LIKENESS = 0.9
LARGEST = 1e100  # squares of values beyond this, or of differences below its inverse, are lost
THUMBNAIL = 32  # the least side at which orientation is judged
TALL_WEIGHT = 2  # of log(height / width), against the evidence in the pixels
STORED_WEIGHT = 1.25  # stacks are mostly stored upright


@dataclass(frozen=True)
class Grid:
    """Images as they are stored, without regard to which way is up."""

    lines: int
    stride: int  # the length of a line
    roughness: float = 0  # the mean difference between neighbours


def infer_layout(vectors: ArrayLike) -> Layout:
    """The height, width and pixel order of (n, d) faces. Raises NotImages if none fits."""
    vectors = np.asarray(vectors)
    grid = find_grid(vectors) if vectors.ndim == 2 and vectors.size else None
    if grid is None:
        raise not_images(f"An array of shape {vectors.shape}")
    return orient(vectors, grid)


def not_images(name: str) -> NotImages:
    return NotImages(
        f"{name} does not look like images: at no height and width are neighbouring pixels alike. "
        "Check that it is the right file, or give the image size (shape) to read it anyway."
    )


def plausible_shapes(pixels: int) -> list[Shape]:
    """Every (h, w) of a picture's proportions with this many pixels, tallest first."""
    widths = [width for width in range(1, isqrt(pixels) + 1) if pixels % width == 0]
    tall = [(pixels // width, width) for width in widths if is_plausible((pixels // width, width))]
    return sorted({*tall, *((width, height) for height, width in tall)}, reverse=True)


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


def is_interleaved_colour(vectors: Array) -> bool:
    """Whether (n, d) rows run red, green, blue, red..."""
    if vectors.shape[1] % 3 or vectors.shape[1] < 3 * MIN_PIXELS:
        return False
    triples = sample(vectors).reshape(-1, 3)
    is_grey = (triples == triples[:, :1]).all()
    rows = _middle(vectors)
    return bool(is_grey or _difference(rows, 3) < LIKENESS * _difference(rows, 2))


def stack_grid(stack: Array) -> Grid | None:
    """The grid of an (n, h, w) stack; None if its slices are not images."""
    if not is_plausible(stack.shape[1:]):
        return None
    images, roughness = sample(stack), 0.0
    for rows in (images, images.swapaxes(1, 2)):
        near = _difference(rows, 1)
        if near >= LIKENESS * _difference(rows, rows.shape[-1] // 2):
            return None
        roughness += near
    return Grid(stack.shape[1], stack.shape[2], roughness)


def orient(vectors: Array, grid: Grid, order: Order | None = None, bias: float = 0) -> Layout:
    """Stand the grid upright, by `order` if that is given. A positive bias favours rows."""
    if order is None:
        images = sample(vectors, at_least=128).reshape(-1, grid.lines, grid.stride)
        evidence = _upright_evidence(images) + TALL_WEIGHT * log(grid.lines / grid.stride)
        order = "C" if evidence + bias >= 0 else "F"
    return Layout((grid.lines, grid.stride) if order == "C" else (grid.stride, grid.lines), order)


def layout_for(vectors: Array, shape: Shape, bias: float = 0) -> Layout:
    """The order in which (n, d) rows hold images of a known shape."""
    height, width = shape
    if height == width or min(shape) == 1:
        return Layout(shape, orient(vectors, Grid(height, width), bias=bias).order)
    rows = _middle(vectors)
    return Layout(shape, "C" if _difference(rows, width) <= _difference(rows, height) else "F")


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


def _upright_evidence(images: Array) -> float:
    """Positive where (k, h, w) images stand upright, and as negative once they are transposed."""
    if min(images.shape[1:]) < 2 * MIN_SIDE:
        return 0
    images = _thumbnails(images)
    mean, spread = images.mean(axis=0), images.std(axis=0)
    edges = np.hypot(*np.gradient(images, axis=(1, 2))).mean(axis=0)
    # Once the data is centred, the mean of a sample is only noise.
    is_centred = images.min() < 0 and mean.std() < 3 * spread.mean() / len(images) ** 0.5
    maps = np.stack([spread, edges] if is_centred else [spread, edges, mean])

    def uprightness(images: Array, maps: Array) -> float:
        # Eyes, brows and mouth lie level. That tells where turned heads spoil the symmetry.
        margin = maps.shape[2] // 4
        bands = _bending(maps[1:, :, margin:-margin].mean(axis=2, keepdims=True))
        return sum(map(_symmetry, maps)) + 2 * _bending(images) + 0.5 * bands

    return uprightness(images, maps) - uprightness(images.swapaxes(1, 2), maps.swapaxes(1, 2))


def _thumbnails(images: Array) -> Array:
    """Means of whole blocks, at which features outweigh noise."""
    step = max(1, min(images.shape[1:]) // THUMBNAIL)
    (height, top), (width, left) = (divmod(side, step) for side in images.shape[1:])
    middle = images[:, top // 2 :, left // 2 :][:, : height * step, : width * step]
    return middle.reshape(-1, height, step, width, step).mean(axis=2).mean(axis=3)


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
