"""A d x d scatter matrix XᵀX, kept as a small core on orthonormal axes."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from eigencore.images import Array, Floats
from eigencore.pca import Model
from eigencore.solvers import eigenpairs


@dataclass(frozen=True, eq=False)
class Axes:
    """Orthonormal rows: the eigenfaces, and the few that a wrong centring needs beside them."""

    eigenfaces: Floats
    extra: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        """Axes that also span the mean face and a uniform grey."""
        axes = cls(model.basis, np.empty((0, model.mean.size)))
        for vector in (model.mean.ravel(), np.ones(model.mean.size)):
            rest = vector
            for _ in range(2):  # the second pass removes the rounding of the first
                rest = rest - axes.to_pixels(axes.from_pixels(rest))
            if (length := np.linalg.norm(rest)) > 1e-12 * np.linalg.norm(vector):
                axes = cls(model.basis, np.vstack([axes.extra, rest / length]))
        return axes

    def from_pixels(self, vectors: Floats) -> Floats:
        return np.concatenate([vectors @ self.eigenfaces.T, vectors @ self.extra.T], axis=-1)

    def to_pixels(self, coordinates: Floats) -> Floats:
        main, rest = np.split(coordinates, [len(self.eigenfaces)], axis=-1)
        return main @ self.eigenfaces + rest @ self.extra


class PixelAxes:
    """The pixels themselves, for a matrix that has no smaller core."""

    def from_pixels(self, vectors: Floats) -> Floats:
        return vectors

    to_pixels = from_pixels


@dataclass(frozen=True, eq=False)
class Scatter:
    """Decomposed only when asked. Off its axes it is zero. Vectors are rows, in upright order."""

    axes: Axes | PixelAxes
    core: Floats
    is_diagonal: bool = False  # and descending, so that there is nothing to decompose
    _leading: list[Floats] = field(default_factory=list)  # the first eigenvectors, once found

    @cached_property
    def values(self) -> Floats:
        """The eigenvalues on the axes, descending."""
        if self.is_diagonal:
            return self.core.diagonal()
        if "_eigenpairs" in vars(self):
            return self._eigenpairs[0]
        return np.asarray(np.linalg.eigvalsh(self.core)[::-1], float)  # in half the time

    def padded(self, count: int) -> Floats:
        """The first `count` eigenvalues, with the zeros that lie off the axes."""
        return np.pad(self.values, (0, max(0, count - len(self.values))))[:count]

    @cached_property
    def top_bounds(self) -> tuple[float, float]:
        """Cheap bounds on the largest eigenvalue, which spare most decompositions."""
        vector = np.ones(len(self.core))
        for _ in range(8):
            vector = self.core @ (vector / (np.linalg.norm(vector) or 1))
        return float(np.linalg.norm(vector)), float(np.linalg.norm(self.core))

    def times(self, vectors: Floats) -> Floats:
        """The vectors multiplied by the matrix."""
        coordinates = self.axes.from_pixels(vectors)
        product = coordinates * self.values if self.is_diagonal else coordinates @ self.core
        return self.axes.to_pixels(product)

    def rows(self, pixels: Array) -> Floats:
        """The matrix's rows for these pixels."""
        if isinstance(self.axes, PixelAxes):
            return self.core[pixels]
        coordinates = np.vstack([self.axes.eigenfaces[:, pixels], self.axes.extra[:, pixels]]).T
        return self.axes.to_pixels(coordinates @ self.core)

    def weights(self, vectors: Floats) -> Floats:
        """The vectors' coordinates on the eigenvectors."""
        coordinates = self.axes.from_pixels(vectors)
        return coordinates if self.is_diagonal else coordinates @ self._eigenpairs[1].T

    def combine(self, weights: Floats) -> Floats:
        """The vectors that have these coordinates on the eigenvectors."""
        return self.axes.to_pixels(weights if self.is_diagonal else weights @ self._eigenpairs[1])

    def top(self, count: int) -> Floats:
        """The first eigenvectors, with rows of zeros for those that lie off the axes."""
        side = len(self.core)
        if self.is_diagonal and isinstance(self.axes, Axes) and count <= len(self.axes.eigenfaces):
            return self.axes.eigenfaces[:count]
        if self.is_diagonal or count > side // 20:
            return self.combine(np.eye(count, side))
        if count > len(self._leading):  # a few are found far sooner than all
            from eigencore._scipy import eigsh

            start = np.random.default_rng(0).normal(size=side)
            self._leading[:] = eigsh(self.core, count, which="LA", v0=start)[1].T[::-1]
        return self.axes.to_pixels(np.reshape(self._leading[:count], (count, side)))

    @cached_property
    def _eigenpairs(self) -> tuple[Floats, Floats]:
        return eigenpairs(self.core.copy())
