"""Run the three exact routes side by side, at a size that all of them can manage."""

from dataclasses import dataclass, field
from math import ceil
from time import perf_counter

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore._rows import row_blocks
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array, Floats, shape_within, shrink
from eigencore.pca import fastest_route
from eigencore.solvers import by_covariance, by_gram, count_above_noise, thin_svd

# Past these a route takes more than a few seconds on a laptop.
MOST_FACES = 2500
MOST_PIXELS = 2600
MOST_SVD_WORK = 3e9  # n * d * min(n, d)
REDUCED_FACES, REDUCED_PIXELS = 1200, 1024  # for faces that must be shrunk anyway
SHOWN = 5  # how many components to set side by side
NAMES = ("Covariance", "Gram", "SVD")


@dataclass(frozen=True)
class Run:
    """What one route found, with the signs just as LAPACK returned them."""

    name: str
    matrix: tuple[int, int]  # the shape of what it decomposed
    seconds: float
    squares: Floats  # the top squared singular values
    eigenfaces: Floats  # the top few, upright
    found: tuple[Floats, ...] = field(repr=False)  # U, s and Vᵀ, or else the squares and Vᵀ

    def difference(self, other: Run) -> float:
        """The largest difference between the two runs' eigenfaces, signs aside."""
        count = min(len(self.squares), len(other.squares))
        ours, theirs = (run.eigenfaces[:count].reshape(count, -1) for run in (self, other))
        signs = np.sign(np.vecdot(ours, theirs))
        return float(np.abs(ours - signs[:, None] * theirs).max())


@dataclass(frozen=True)
class Trial:
    """The faces on which the routes are run."""

    rows: Array  # which faces are used
    images: Array  # (n, h, w), or (n, h, w, 3): those faces, at the size used
    mean: Floats  # of those faces

    @property
    def quickest_first(self) -> tuple[str, ...]:
        """The routes in the order of their usual times, for a matrix of this shape."""
        covariance, gram, svd = NAMES
        is_wide = fastest_route(len(self.rows), self.mean.size) == "gram"
        return (gram, svd, covariance) if is_wide else (covariance, svd, gram)

    def matrix(self, name: str) -> tuple[int, int]:
        """The shape of what this route decomposes."""
        n, d = len(self.rows), self.mean.size
        return {"Covariance": (d, d), "Gram": (n, n), "SVD": (n, d)}[name]

    def run(self, name: str) -> Run:
        """Time one route."""
        data, start = DataMatrix(self.images.reshape(len(self.rows), -1)), perf_counter()
        found: tuple[Floats, ...]
        if name == "SVD":
            found = thin_svd(data)
            squares = found[1][: count_above_noise(found[1] ** 2, data)] ** 2
        else:
            found = by_gram(data) if name == "Gram" else by_covariance(data)
            squares = found[0]
        seconds, squares = perf_counter() - start, squares[:SHOWN]
        eigenfaces = found[-1][: len(squares)].reshape(-1, *self.mean.shape)
        return Run(name, self.matrix(name), seconds, squares, eigenfaces, found)

    def row_of(self, face: int) -> int | None:
        """The face's row in X, or None if it is held out or was not among those used."""
        found = np.flatnonzero(self.rows == face)
        return int(found[0]) if len(found) else None

    def reduced(self, image: Array) -> Array:
        """Any face of the dataset, at the size used."""
        return shrink(image[None], (self.mean.shape[0], self.mean.shape[1]))[0]


@dataclass(frozen=True)
class Formulas(Trial):
    """A trial with the two runs that the two reconstruction formulas need."""

    by_covariance: Run
    by_svd: Run

    @property
    def centred(self) -> Floats:
        """The faces less their mean."""
        return self.images - self.mean

    @property
    def basis(self) -> Floats:
        """The eigenfaces from the covariance route, as rows."""
        return self.by_covariance.found[-1]

    @property
    def svd(self) -> tuple[Floats, ...]:
        """U, s and Vᵀ."""
        return self.by_svd.found

    def both_formulas(self, m: int, rows: slice = slice(None)) -> tuple[Floats, Floats]:
        """The centred faces projected onto m eigenfaces, and the SVD cut off after m terms."""
        basis, centred = self.basis[:m], self.images[rows] - self.mean
        m, x = len(basis), centred.reshape(len(centred), -1)
        u, s, vt = self.svd
        projected, truncated = (x @ basis.T) @ basis, (u[rows, :m] * s[:m]) @ vt[:m]
        return projected.reshape(centred.shape), truncated.reshape(centred.shape)

    def largest_difference(self, m: int) -> float:
        """Between the two formulas, over all the faces. A few at a time is quickest."""
        blocks = row_blocks(len(self.rows), self.mean.size, values=2**17)
        return max(np.abs(np.subtract(*self.both_formulas(m, rows))).max() for rows in blocks)

    def projected(self, reduced: Array, m: int) -> Floats:
        """x Vₘ Vₘᵀ for any reduced face, with the mean taken off first and put back afterwards."""
        basis, x = self.basis[:m], (reduced - self.mean).ravel()
        return (basis @ x @ basis).reshape(self.mean.shape) + self.mean

    def truncated(self, row: int, m: int) -> Floats:
        """One row of Uₘ Sₘ Vₘᵀ, with the mean put back."""
        (u, s, vt), m = self.svd, min(m, len(self.basis))
        return ((u[row, :m] * s[:m]) @ vt[:m]).reshape(self.mean.shape) + self.mean


@dataclass(frozen=True)
class Comparison(Formulas):
    """A trial with all three runs."""

    by_gram: Run

    @property
    def runs(self) -> list[Run]:
        """Covariance, Gram and SVD."""
        return [self.by_covariance, self.by_gram, self.by_svd]


def compare_routes(faces: Faces) -> Comparison:
    """Time covariance, Gram and SVD on the training faces, thinned or shrunk where needed.

    >>> import eigencore as ec
    >>> [run.matrix for run in compare_routes(ec.sample().resized((14, 11))).runs]
    [(154, 154), (280, 280), (280, 154)]
    """
    trial = trial_of(faces)
    covariance, gram, svd = map(trial.run, NAMES)
    return Comparison(**vars(trial), by_covariance=covariance, by_gram=gram, by_svd=svd)


def trial_of(faces: Faces) -> Trial:
    """The training faces, thinned or shrunk until every route can manage them.

    >>> trial_of(Faces.of(np.eye(9, 4096).reshape(9, 64, 64))).matrix("Covariance")
    (1024, 1024)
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
    if (images == images[0]).all():
        raise DataError("The routes need at least two training faces that are not identical.")
    return Trial(rows, images, images.mean(axis=0, dtype=float))
