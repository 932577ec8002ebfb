"""A model that builds an eigenface only when it is asked for.

With fewer faces than pixels, each eigenface is a mix of the training faces. The mixes take n²
numbers, where the eigenfaces take eight times the memory of 8-bit faces. Weights and projections
follow from the mixes too, by one pass over the faces.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from eigencore._blocks import DataMatrix
from eigencore._rows import row_blocks
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import Model, fit, training_matrix
from eigencore.solvers import gram_mixes, signs_of

HELD = 100  # the first eigenfaces are looked at so often that they are kept
# Eigenfaces with a smaller share of the largest eigenvalue need the tidying that `fit` gives them.
FAINTEST = 1e-12


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Stands in for an array of eigenfaces: it can be indexed and multiplied, with `@`."""

    data: DataMatrix
    mixes: Floats  # (rank, n): eigenface k is mixes[k] @ the centred faces
    held: Floats  # (up to HELD, d): the first ones, ready built
    face_shape: tuple[int, ...]

    __array_ufunc__ = None  # so that NumPy leaves `array @ self` to this class

    def __len__(self) -> int:
        return len(self.mixes)

    @property
    def nbytes(self) -> int:
        """The memory that it keeps in use, with that of the faces."""
        return self.mixes.nbytes + self.held.nbytes + self.data.source.nbytes

    def reshape(self, _rank: int, *face_shape: int) -> Mixtures:
        return replace(self, face_shape=face_shape)

    def first(self, m: int) -> Mixtures:
        """As `self[:m]`, without building any."""
        return replace(self, mixes=self.mixes[:m], held=self.held[:m])

    def __getitem__(self, index: Any) -> Floats:
        """Build the eigenfaces that the first index picks, at the pixels that any others pick."""
        which, *where = index if isinstance(index, tuple) else (index,)
        rows = np.arange(len(self))[which]
        pixels = np.arange(self.held.shape[1]).reshape(self.face_shape)[tuple(where)]
        columns = pixels.ravel() if where else slice(None)
        is_held = rows.ravel() < len(self.held)
        built = np.empty((rows.size, pixels.size))
        built[is_held] = self.held[rows.ravel()[is_held]][:, columns]
        if not is_held.all():
            data = DataMatrix(self.data.source[:, columns], self.data.rows) if where else self.data
            built[~is_held] = data.mixed(self.mixes[rows.ravel()[~is_held]])
        return built.reshape((*rows.shape, *pixels.shape))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self[:], dtype)

    def __rmatmul__(self, weights: Floats) -> Floats:
        """(..., rank) -> (..., d): the eigenfaces times these weights, added up."""
        first, later = np.split(weights, [len(self.held)], axis=-1)
        sums, has_later = first @ self.held, later.any(axis=-1)
        if has_later.any():
            sums[has_later] += self.data.mixed(later[has_later] @ self.mixes[len(self.held) :])
        return sums

    def __matmul__(self, columns: Floats) -> Floats:
        """(d, ...) -> (rank, ...): each eigenface's dot product with these."""
        if len(self) == len(self.held):
            return self.held @ columns
        later = self.mixes[len(self.held) :] @ self.data.dots(columns)
        return np.concatenate([self.held @ columns, later])

    @property
    def T(self) -> _Transposed:
        return _Transposed(self)


@dataclass(frozen=True)
class _Transposed:
    rows: Mixtures

    __array_ufunc__ = None

    def __rmatmul__(self, vectors: Floats) -> Floats:
        return (self.rows @ vectors.T).T


class CompactModel(Model):
    """A `Model` whose `eigenfaces` are `Mixtures`."""

    def only(self, components: Sequence[int]) -> Model:
        return Model(**vars(super().only(components)))

    def project(self, images: ArrayLike, m: int | None = None) -> Floats:
        if m is not None and 0 <= m <= self.rank and np.size(images) > m * self.mean.size:
            return self.only(range(m)).project(images)  # fewer eigenfaces than images: build them
        return super().project(images, m)

    def _first(self, m: int) -> Floats:
        return cast(Floats, cast(Mixtures, self.basis).first(m))


def fit_compact(faces: Faces) -> Model:
    """What `fit(faces)` gives, in a fraction of the memory if the faces are fewer than the pixels.

    The model reads the pixels of `faces` whenever it builds an eigenface, so they must not change.

    >>> import eigencore as ec
    >>> faces = ec.sample()
    >>> np.allclose(fit_compact(faces).eigenfaces[200], ec.fit(faces).eigenfaces[200])
    True
    """
    data, shape = training_matrix(faces)
    n, d = data.shape
    if n >= d:
        return fit(faces)
    with np.errstate(invalid="ignore", over="ignore"):  # reported as a DataError instead
        squares, mixes = gram_mixes(data)
    if len(squares) <= HELD or squares[-1] <= FAINTEST * squares[0]:
        return fit(faces)
    mixes *= _signs(mixes, data, np.ptp(faces.value_range))[:, None]
    eigenfaces = cast(Floats, Mixtures(data, mixes, data.mixed(mixes[:HELD]), shape))
    eigenvalues = squares / (n - 1)
    total = float(eigenvalues.cumsum()[-1])
    return CompactModel(data.mean.reshape(shape), eigenfaces, eigenvalues, n, total)


def _signs(mixes: Floats, data: DataMatrix, spread: float) -> Floats:
    """What `signs_of` gives for the eigenfaces, for faces whose values lie within this `spread`.

    A sign depends on the largest pixel. A rough pass in float32 finds that in half the time, and
    keeps no eigenface. The few that it leaves in doubt are built exactly.
    """
    scaled = (mixes * spread).astype(np.float32)  # so that any range of values suits float32
    highs, lows = np.zeros((2, len(mixes)))
    for _, block in data.centred(axis=1):
        pixels = scaled @ np.divide(block, spread, out=block).astype(np.float32)
        highs, lows = np.maximum(highs, pixels.max(axis=1)), np.maximum(lows, -pixels.min(axis=1))
    signs = np.where(lows > highs, -1.0, 1.0)
    rounding = 1e-4 * highs + 1e-5 * np.linalg.norm(scaled, axis=1)  # over ten times the worst seen
    doubtful = np.flatnonzero(abs(highs - lows) <= rounding)
    for part in row_blocks(len(doubtful), data.shape[1]):
        signs[doubtful[part]] = signs_of(data.mixed(mixes[doubtful[part]]))
    return signs
