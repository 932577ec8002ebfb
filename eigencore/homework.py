"""The functions of the classroom PCA assignment, under each year's names. They print nothing.

x = load_and_center_dataset("YaleB_32x32.npy")
Lambda, U = get_eig(get_covariance(x), 2)
display_image(x[0], project_image(x[0], U))
"""

from os import PathLike
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from eigencore.errors import DataError
from eigencore.faces import Layout
from eigencore.images import Floats
from eigencore.io import read_arrays
from eigencore.pca import check_count, check_share, training_matrix
from eigencore.solvers import scipy_eigenpairs

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def load_and_center_dataset(filename: str | PathLike[str] | IO[bytes]) -> Floats:
    """The file's (n, d) array as floats, with the mean taken off and the pixel order untouched.

    >>> from io import BytesIO
    >>> load_and_center_dataset(BytesIO(b"1 10\\n3 20"))
    array([[-1., -5.],
           [ 1.,  5.]])
    """
    arrays = list(read_arrays(filename).values())
    if len(arrays) != 1 or arrays[0].ndim != 2:
        raise DataError(f"{filename} must hold one n x d array. For other forms, use ec.load.")
    data, _ = training_matrix(arrays[0])
    return arrays[0] - data.mean


def get_covariance(dataset: ArrayLike) -> Floats:
    """The (d, d) sample covariance of (n, d) data, with the divisor n - 1.

    >>> get_covariance([[-1, -5], [1, 5]])
    array([[ 2., 10.],
           [10., 50.]])
    """
    data, _ = training_matrix(dataset)
    return data.product(axis=0) / (data.shape[0] - 1)


def get_eig(S: ArrayLike, m: int | None = None, *, k: int | None = None) -> tuple[Floats, Floats]:
    """The m largest eigenvalues of S, descending on an (m, m) diagonal, and (d, m) eigenvectors.

    Some years call the count `k`; give one of the two.

    >>> Lambda, U = get_eig(np.diag([1, 5, 2]), 2)
    >>> np.diag(Lambda), U.shape
    (array([5., 2.]), (3, 2))
    """
    counts = [count for count in (m, k) if count is not None]
    if len(counts) != 1:
        raise TypeError("Give the number of eigenvalues once, as m or as k.")
    S = _square(S)
    values, vectors = scipy_eigenpairs(S, check_count(counts[0], len(S)))
    return np.diag(values), vectors.T.copy()


def get_eig_prop(S: ArrayLike, prop: float) -> tuple[Floats, Floats]:
    """As `get_eig`, for each eigenvalue that by itself is more than `prop` of their total.

    >>> np.diag(get_eig_prop(np.diag([1, 6, 3]), 0.2)[0])
    array([6., 3.])
    """
    S = _square(S)
    values = np.linalg.eigvalsh(S)
    rounding = len(S) * np.finfo(float).eps * values[-1]
    return get_eig(S, int(np.sum(values > max(check_share(prop) * np.trace(S), rounding))))


def get_eig_perc(S: ArrayLike, perc: float) -> tuple[Floats, Floats]:
    """Another year's name for `get_eig_prop`. `perc` too is a share from 0 to 1."""
    return get_eig_prop(S, perc)


def project_image(image: ArrayLike, U: ArrayLike) -> Floats:
    """The (d,) vector U Uᵀ x, for a centred (d,) image x and (d, m) eigenvectors U.

    >>> project_image([3, 4], [[1], [0]])
    array([3., 0.])
    """
    return np.asarray(U) @ _weights(image, U)


project_and_reconstruct_image = project_image


def perturb_image(
    image: ArrayLike, U: ArrayLike, sigma: float, *, seed: int | None = None
) -> Floats:
    """As `project_image`, with noise of standard deviation `sigma` added to each weight.

    >>> perturb_image([3, 4], [[1], [0]], 1, seed=0).round(2)
    array([3.13, 0.  ])
    """
    weights = _weights(image, U)
    return np.asarray(U) @ np.random.default_rng(seed).normal(weights, sigma)


def combine_image(image1: ArrayLike, image2: ArrayLike, U: ArrayLike, lam: float) -> Floats:
    """The (d,) image that has `lam` of the first image's weights and 1 - `lam` of the second's.

    >>> combine_image([4, 1], [8, 1], [[1], [0]], 0.25)
    array([7., 0.])
    """
    return np.asarray(U) @ (lam * _weights(image1, U) + (1 - lam) * _weights(image2, U))


def display_image(
    orig: ArrayLike,
    proj: ArrayLike,
    reconstructed: ArrayLike | None = None,
    *,
    layout: Layout | None = None,
    show: bool = True,
) -> Figure:
    """Show a face beside its projection, each with a colorbar, and return the Plotly figure.

    With three images, they are the full-colour photo, the original and the reconstruction. Each is
    flat or upright. The size and the pixel order of a flat one are inferred, unless you pass
    `layout=ec.load(file).layout`. With `show=False`, the figure is only returned.

    >>> len(display_image(np.eye(4), np.ones((4, 4)), show=False).data)
    2
    """
    from eigencore.figures.homework import ShownFigure, compare  # Plotly is slow to import

    if reconstructed is None:
        figure = compare({"Original": orig, "Projection": proj}, layout)
    else:
        images = {"Full colour": orig, "Original": proj, "Reconstructed": reconstructed}
        figure = compare(images, layout)
    if not show:
        return figure
    figure.show()
    return ShownFigure(figure)


def _weights(image: ArrayLike, U: ArrayLike) -> Floats:
    x, U = np.asarray(image, dtype=float).squeeze(), np.asarray(U, dtype=float)
    if U.ndim != 2 or x.shape != U.shape[:1]:
        raise ValueError(f"Expected a d-vector and a d x m matrix, not {x.shape} and {U.shape}.")
    return U.T @ x


def _square(S: ArrayLike) -> Floats:
    S = np.asarray(S, dtype=float)
    if S.ndim != 2 or S.shape[0] != S.shape[1]:
        raise ValueError(f"S must be a square covariance matrix, not shape {S.shape}.")
    return S
