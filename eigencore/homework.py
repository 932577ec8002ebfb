"""The six functions of the classroom PCA assignment. They print nothing.

x = load_and_center_dataset("YaleB_32x32.npy")
Lambda, U = get_eig(get_covariance(x), 2)
display_image(x[0], project_image(x[0], U))
"""

from math import isqrt
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.faces import Layout
from eigencore.images import Floats
from eigencore.io import infer_layout, read_arrays
from eigencore.pca import check_count, check_share, training_matrix
from eigencore.solvers import scipy_eigenpairs


def load_and_center_dataset(filename: str | PathLike[str]) -> Floats:
    """The file's n x d array as floats, with the mean taken off and the pixel order untouched."""
    arrays = list(read_arrays(filename).values())
    if len(arrays) != 1 or arrays[0].ndim != 2:
        raise DataError(f"{filename} must hold one n x d array. For other forms, use ec.load.")
    data, _ = training_matrix(arrays[0])
    return arrays[0] - data.mean


def get_covariance(dataset: ArrayLike) -> Floats:
    """The d x d sample covariance of n x d data, with the divisor n - 1."""
    data, _ = training_matrix(dataset)
    return data.product(axis=0) / (data.shape[0] - 1)


def get_eig(S: ArrayLike, m: int) -> tuple[Floats, Floats]:
    """The m largest eigenvalues, descending on a diagonal, and their eigenvectors as columns."""
    S = _square(S)
    values, vectors = scipy_eigenpairs(S, check_count(m, len(S)))
    return np.diag(values), vectors.T.copy()


def get_eig_prop(S: ArrayLike, prop: float) -> tuple[Floats, Floats]:
    """As `get_eig`, for each eigenvalue that by itself is more than `prop` of the trace."""
    S = _square(S)
    values = np.linalg.eigvalsh(S)
    rounding = len(S) * np.finfo(float).eps * values[-1]
    return get_eig(S, int(np.sum(values > max(check_share(prop) * np.trace(S), rounding))))


def project_image(image: ArrayLike, U: ArrayLike) -> Floats:
    """The d-vector U Uᵀ x."""
    x, U = np.asarray(image, dtype=float).squeeze(), np.asarray(U, dtype=float)
    if U.ndim != 2 or x.shape != U.shape[:1]:
        raise ValueError(f"Expected a d-vector and a d x m matrix, not {x.shape} and {U.shape}.")
    return U @ (U.T @ x)


def display_image(orig: ArrayLike, proj: ArrayLike, *, layout: Layout | None = None) -> None:
    """Show a face beside its projection, each with a colorbar.

    Flat vectors of a square size are read column by column, as the assignment's file stores
    them; other sizes are inferred. For any other file, pass `layout=ec.load(file).layout`.
    """
    from eigencore.figures.panels import Panel, side_by_side  # Plotly is slow to import

    pair = np.stack([np.squeeze(orig), np.squeeze(proj)]).astype(float)
    if pair.ndim == 2:
        side = isqrt(pair.shape[1])
        if layout is None:
            layout = Layout((side, side), "F") if side**2 == pair.shape[1] else infer_layout(pair)
        pair = layout.to_images(pair)
    side_by_side([Panel("Original", pair[0]), Panel("Projection", pair[1])]).show()


def _square(S: ArrayLike) -> Floats:
    S = np.asarray(S, dtype=float)
    if S.ndim != 2 or S.shape[0] != S.shape[1]:
        raise ValueError(f"S must be a square covariance matrix, not shape {S.shape}.")
    return S
