"""Run the three exact routes side by side, at a size that all of them can manage."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from time import perf_counter

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore._rows import row_blocks
from eigencore.faces import Faces
from eigencore.images import Array, Floats, shape_within, shrink
from eigencore.solvers import by_covariance, by_gram, thin_svd

# Past these a route takes more than a few seconds on a laptop.
MOST_FACES = 2500
MOST_PIXELS = 2600
MOST_SVD_WORK = 3e9  # n * d * min(n, d)
REDUCED_FACES, REDUCED_PIXELS = 1200, 1024  # for faces that must be shrunk anyway
SHOWN = 5  # how many components to set side by side


@dataclass(frozen=True)
class Run:
    """What one route found, with the signs just as LAPACK returned them."""

    name: str
    matrix: tuple[int, int]  # the shape of what it decomposed
    seconds: float
    squares: Floats  # the top squared singular values
    eigenfaces: Floats  # the top few, upright

    def difference(self, other: Run) -> float:
        """The largest difference between the two runs' eigenfaces, signs aside."""
        ours, theirs = (run.eigenfaces.reshape(len(run.squares), -1) for run in (self, other))
        signs = np.sign(np.vecdot(ours, theirs))
        return float(np.abs(ours - signs[:, None] * theirs).max())


@dataclass(frozen=True)
class Comparison:
    """The three runs, and what it takes to try both reconstruction formulas."""

    runs: list[Run]  # covariance, Gram, SVD
    rows: Array  # which faces were used
    centred: Floats  # (n, h, w), or (n, h, w, 3): those faces, at the size used
    mean: Floats  # of those faces
    basis: Floats  # from the covariance route
    svd: tuple[Floats, Floats, Floats]

    def both_formulas(self, m: int, rows: slice = slice(None)) -> tuple[Floats, Floats]:
        """The centred faces projected onto m eigenfaces, and the SVD cut off after m terms."""
        basis, centred = self.basis[:m], self.centred[rows]
        m, x = len(basis), centred.reshape(len(centred), -1)
        u, s, vt = self.svd
        projected, truncated = (x @ basis.T) @ basis, (u[rows, :m] * s[:m]) @ vt[:m]
        return projected.reshape(centred.shape), truncated.reshape(centred.shape)

    def largest_difference(self, m: int) -> float:
        """Between the two formulas, over all the faces. A few at a time is quickest."""
        blocks = row_blocks(len(self.rows), self.mean.size, values=2**17)
        return max(np.abs(np.subtract(*self.both_formulas(m, rows))).max() for rows in blocks)

    def row_of(self, face: int) -> int | None:
        """The face's row in X, or None if it is held out or was not among those used."""
        found = np.flatnonzero(self.rows == face)
        return int(found[0]) if len(found) else None

    def reduced(self, image: Array) -> Array:
        """Any face of the dataset, at the size used."""
        return shrink(image[None], (self.mean.shape[0], self.mean.shape[1]))[0]

    def projected(self, reduced: Array, m: int) -> Floats:
        """x Vₘ Vₘᵀ for any reduced face, with the mean taken off first and put back afterwards."""
        basis, x = self.basis[:m], (reduced - self.mean).ravel()
        return (basis @ x @ basis).reshape(self.mean.shape) + self.mean

    def truncated(self, row: int, m: int) -> Floats:
        """One row of Uₘ Sₘ Vₘᵀ, with the mean put back."""
        (u, s, vt), m = self.svd, min(m, len(self.basis))
        return ((u[row, :m] * s[:m]) @ vt[:m]).reshape(self.mean.shape) + self.mean


def compare_routes(faces: Faces) -> Comparison:
    """Time covariance, Gram and SVD on the training faces, thinned or shrunk where needed.

    >>> import eigencore as ec
    >>> [run.matrix for run in compare_routes(ec.sample().resized((14, 11))).runs]
    [(154, 154), (280, 280), (280, 154)]
    """
    rows = np.flatnonzero(~faces.is_test)
    rows = rows[:: ceil(len(rows) / MOST_FACES)]
    n, d = len(rows), faces.images[0].size
    fits = d <= MOST_PIXELS and n * d * min(n, d) <= MOST_SVD_WORK
    shape = faces.shape
    if not fits:
        rows = rows[:: ceil(n / REDUCED_FACES)]
        shape = shape_within(shape, REDUCED_PIXELS // (3 if faces.is_colour else 1))
    images = shrink(faces.images[rows], shape)
    x = images.reshape(len(rows), -1)
    n, d = x.shape

    (squares, basis), covariance_time = _timed(by_covariance, x)
    gram, gram_time = _timed(by_gram, x)
    svd, svd_time = _timed(thin_svd, x)
    shown = min(SHOWN, len(squares), len(gram[0]))

    def run(name: str, matrix: tuple[int, int], seconds: float, squares: Floats, vt: Floats) -> Run:
        eigenfaces = vt[:shown].reshape(-1, *images.shape[1:]).copy()
        return Run(name, matrix, seconds, squares[:shown], eigenfaces)

    runs = [
        run("Covariance", (d, d), covariance_time, squares, basis),
        run("Gram", (n, n), gram_time, *gram),
        run("SVD", (n, d), svd_time, svd[1] ** 2, svd[2]),
    ]
    mean = images.mean(axis=0, dtype=float)
    return Comparison(runs, rows, images - mean, mean, basis, svd)


def _timed[T](route: Callable[[DataMatrix], T], x: Array) -> tuple[T, float]:
    start = perf_counter()
    return route(DataMatrix(x)), perf_counter() - start
