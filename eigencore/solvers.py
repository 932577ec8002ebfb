"""Three exact routes from the centred data X to its squared singular values and eigenfaces.

Each returns `(squares, basis)`: (rank,) descending, and (rank, d) with orthonormal rows.
Given a `count`, each returns only that many, or all of them if the rank is smaller.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore._lanczos import leading_eigenpairs
from eigencore.images import Floats

type Route = Literal["covariance", "gram", "svd"]

# Multiplying X by itself squares its condition number, so eigenvalues below this share of the
# largest have lost too many digits, and are worked out again from X.
FAINT = 1e-7
# Singular values below this share of the largest are rounding noise, not eigenfaces.
NOISE = 1e-9


def by_covariance(data: DataMatrix, count: int | None = None) -> tuple[Floats, Floats]:
    """The eigenvectors of the d x d matrix XᵀX are the eigenfaces."""
    return _decompose_product(data, axis=0, count=count)


def by_gram(data: DataMatrix, count: int | None = None) -> tuple[Floats, Floats]:
    """The eigenvectors of the n x n matrix XXᵀ say how to mix the faces into eigenfaces."""
    squares, mixes = gram_mixes(data, count)
    basis = data.mixed(mixes)

    # Dividing by a faint singular value magnifies rounding; one Cholesky pass undoes that.
    strong, faint = np.split(basis, [_count_strong(squares)])
    if len(faint):
        faint -= (faint @ strong.T) @ strong
        faint[:] = np.linalg.inv(np.linalg.cholesky(faint @ faint.T)) @ faint
    return squares, basis


def by_svd(data: DataMatrix, count: int | None = None) -> tuple[Floats, Floats]:
    """The right singular vectors of X are the eigenfaces."""
    _, singular_values, basis = thin_svd(data)
    return _above_noise(singular_values[:count] ** 2, basis, data)


ROUTES: dict[Route, Callable[[DataMatrix, int | None], tuple[Floats, Floats]]] = {
    "covariance": by_covariance,
    "gram": by_gram,
    "svd": by_svd,
}


def gram_mixes(data: DataMatrix, count: int | None = None) -> tuple[Floats, Floats]:
    """The squares, and (rank, n): how much of each centred face goes into each eigenface."""
    squares, mixes = _decompose_product(data, axis=1, count=count)
    mixes -= mixes.mean(axis=1, keepdims=True)  # cancels the rounding of the mean face
    mixes /= np.sqrt(squares)[:, None]
    return squares, mixes


def thin_svd(data: DataMatrix) -> tuple[Floats, Floats, Floats]:
    """U, s and Vᵀ of the centred data, which this route alone holds in memory whole."""
    _, centred = next(data.centred(axis=0, size=data.shape[0]))
    centred -= centred.mean(axis=0)  # cancels the rounding of the mean face
    return np.linalg.svd(centred, full_matrices=False)


def eigenpairs(symmetric: Floats) -> tuple[Floats, Floats]:
    """All eigenvalues, descending, and their eigenvectors as rows. Overwrites its input."""
    # NumPy's eigh lets other threads run meanwhile; SciPy's does not. Negating reverses its
    # ascending order, and transposing suits its column-major input: each saves a slow copy.
    values, vectors = np.linalg.eigh(np.negative(symmetric, out=symmetric).T)
    return -values, vectors.T


def scipy_eigenpairs(symmetric: Floats, m: int) -> tuple[Floats, Floats]:
    """The top m of `eigenpairs`, with the signs that SciPy's subset solver gives them."""
    from eigencore._scipy import eigh

    d = len(symmetric)
    if m == 0:
        return np.empty(0), np.empty((0, d))
    values, vectors = eigh(symmetric, subset_by_index=(d - m, d - 1))
    return values[::-1], vectors.T[::-1]


def signs_of(basis: Floats) -> Floats:
    """For each row, 1 or -1: the factor that makes its largest entry positive."""
    highs, lows = basis.max(axis=1), -basis.min(axis=1)
    flips = lows > highs
    # Mirrored faces give exact ties, which rounding must not decide: the first pixel does.
    for row in np.flatnonzero(np.isclose(highs, lows, rtol=1e-7, atol=0)):
        first = np.argmax(np.abs(basis[row]) > highs[row] * (1 - 1e-6))
        flips[row] = basis[row, first] < 0
    return np.where(flips, -1.0, 1.0)


def count_above_noise(squares: Floats, data: DataMatrix) -> int:
    """How many components stand above our own rounding and that of the stored values."""
    n, d = data.shape
    # An n x d matrix of random errors of size e has singular values up to about e(√n + √d).
    floor = max(NOISE**2 * squares[0], (data.rounding * (n**0.5 + d**0.5)) ** 2)
    return min(int(np.count_nonzero(squares > floor)), n - 1, d)


def _decompose_product(data: DataMatrix, axis: int, count: int | None) -> tuple[Floats, Floats]:
    """The first `count` eigenpairs of XᵀX (axis 0) or XXᵀ (axis 1) that stand above the noise."""
    product = data.product(axis)
    leading = leading_eigenpairs(product, count) if count else None
    if leading is not None and _count_strong(leading[0]) == count:
        return _above_noise(*leading, data)

    squares, vectors = eigenpairs(product)
    del product  # as large as the eigenvectors, and no longer needed
    strong, (n, d) = _count_strong(squares), data.shape
    if 0 < strong < min(n - 1, d, count or d):  # the rank is at most n - 1 and at most d
        squares[strong:], vectors[strong:] = _redo_faint(vectors[strong:], data, axis)
        squares = np.minimum.accumulate(squares)  # rounding must not unsort the two parts
    return _above_noise(squares[:count], vectors, data)


def _redo_faint(faint: Floats, data: DataMatrix, axis: int) -> tuple[Floats, Floats]:
    """The eigenpairs among the faint directions alone, where no strong one drowns them."""
    if axis:
        faint -= faint.mean(axis=1, keepdims=True)
    product, sums = np.zeros((len(faint), len(faint))), np.zeros(len(faint))
    for _, block in data.centred(axis):
        seen = faint @ (block if axis else block.T)
        product += seen @ seen.T
        sums += seen.sum(axis=1)
    if axis == 0:
        product -= np.outer(sums, sums) / data.shape[0]  # the rounding of the mean face
    squares, rotation = eigenpairs(product)
    return squares, rotation @ faint


def _count_strong(squares: Floats) -> int:
    return int(np.count_nonzero(squares > FAINT * squares.max(initial=0)))


def _above_noise(squares: Floats, vectors: Floats, data: DataMatrix) -> tuple[Floats, Floats]:
    rank = count_above_noise(squares, data)
    return squares[:rank], vectors[:rank]
