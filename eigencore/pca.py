"""Fit all principal components once; every choice of m only slices the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from eigencore._blocks import DataMatrix
from eigencore._lazy import lazy_property
from eigencore._notebook import picture_of
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import BLOCK_VALUES, Floats
from eigencore.solvers import ROUTES, Route, fix_signs


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """The mean and every principal component of a training set."""

    mean: Floats  # shaped like one training face
    eigenfaces: Floats  # (rank, ...), orthonormal
    eigenvalues: Floats  # (rank,), descending, divisor n - 1
    n_faces: int
    total_variance: float  # of the training faces, whichever components the model holds

    def __repr__(self) -> str:
        return f"<Model: {self.rank} components of {self.n_faces} faces, {self.mean.shape}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        return picture_of(self) if self.mean.ndim > 1 else None

    @property
    def rank(self) -> int:
        """The number of components."""
        return len(self.eigenvalues)

    @property
    def basis(self) -> Floats:
        """(rank, d): the eigenfaces, flattened row by row."""
        return self.eigenfaces.reshape(self.rank, -1)

    @property
    def singular_values(self) -> Floats:
        """Those of the centred training matrix."""
        return np.sqrt(self.eigenvalues * (self.n_faces - 1))

    @property
    def sigmas(self) -> Floats:
        """(rank,): the standard deviation of the training faces along each component."""
        return np.sqrt(self.eigenvalues)

    @lazy_property
    def variance_ratio(self) -> Floats:
        """(rank,): each component's share of the total variance."""
        return self.eigenvalues / self.total_variance

    @lazy_property
    def variance_kept(self) -> Floats:
        """(rank + 1,): the share of the variance that m components keep, indexed by m."""
        return np.append(0, self.eigenvalues.cumsum()) / self.total_variance

    def count_above(self, share: float) -> int:
        """How many components each explain more than this share of the variance."""
        return int(np.count_nonzero(self.variance_ratio > check_share(share)))

    def count_to_reach(self, share: float) -> int:
        """How many components it takes to reach this share of the variance together."""
        if check_share(share) == 1:
            return self.rank
        return int(np.searchsorted(self.variance_kept, share - 1e-14))  # forgives rounding

    def project(self, images: ArrayLike, m: int | None = None) -> Floats:
        """The weights of the first m components: (m,) for one image, (k, m) for k or `Faces`."""
        basis = self.basis if m is None else self.basis[: check_count(m, self.rank)]
        stack, shape = np.asarray(images), self.mean.shape
        if shape not in (stack.shape, stack.shape[1:]):
            raise ValueError(
                f"The model takes one image of shape {shape} or a stack of them, not shape "
                f"{stack.shape}. For flat vectors, use faces.layout.to_images(vectors)."
            )
        rows = stack.reshape(-1, self.mean.size)
        weights = np.empty((len(rows), len(basis)))
        step = max(256, BLOCK_VALUES // self.mean.size)
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            weights[part] = (rows[part] - self.mean.ravel()) @ basis.T
        return weights[0] if stack.shape == shape else weights

    def combine(self, weights: ArrayLike) -> Floats:
        """The images that have these (m,) or (k, m) weights, mean included."""
        weights = np.asarray(weights, dtype=float)
        offsets = weights @ self.basis[: check_count(weights.shape[-1], self.rank)]
        return offsets.reshape(*weights.shape[:-1], *self.mean.shape) + self.mean

    def reconstruct(self, images: ArrayLike, m: int | None = None) -> Floats:
        """The images rebuilt from their first m weights, with the mean put back."""
        return self.combine(self.project(images, m))

    def only(self, components: Sequence[int]) -> "Model":
        """A model of just these components, given as indices into `eigenfaces`."""
        chosen = list(components)
        return replace(
            self, eigenfaces=self.eigenfaces[chosen], eigenvalues=self.eigenvalues[chosen]
        )


def fit(faces: Faces | ArrayLike, *, route: Route | None = None) -> Model:
    """Exact PCA of the training faces, or of an (n, h, w), (n, h, w, 3) or (n, d) array.

    `route` is "covariance", "gram" or "svd"; the default is the fastest for the shape.

    >>> fit([[0, 0], [2, 0], [4, 0]]).eigenvalues
    array([4.])
    """
    data, shape = training_matrix(faces)
    n, d = data.shape
    if route is not None and route not in ROUTES:
        raise ValueError(f"route must be one of {', '.join(ROUTES)}, not {route!r}.")
    with np.errstate(invalid="ignore", over="ignore"):  # reported as a DataError instead
        squares, basis = ROUTES[route or fastest_route(n, d)](data)
    if not len(squares):
        raise DataError(f"All {n} training faces are identical, so there is no variance to find.")
    fix_signs(basis)
    eigenvalues = squares / (n - 1)
    total = float(eigenvalues.cumsum()[-1])  # summed as `variance_kept` is, which then ends at 1
    return Model(data.mean.reshape(shape), basis.reshape(-1, *shape), eigenvalues, n, total)


def fastest_route(n: int, d: int) -> Route:
    """The route that decomposes the smaller square matrix."""
    return "gram" if n < d else "covariance"


def training_matrix(faces: Faces | ArrayLike) -> tuple[DataMatrix, tuple[int, ...]]:
    """The training faces as rows, uncopied, and the shape of one."""
    if isinstance(faces, Faces):
        stack, rows = faces.images, np.flatnonzero(~faces.is_test) if faces.is_test.any() else None
    else:
        stack, rows = np.asarray(faces), None
    if stack.dtype.kind not in "buif":
        raise DataError(f"Pixels must be real numbers, not {stack.dtype}.")
    if stack.ndim < 2 or stack.shape[3:] not in ((), (3,)) or not stack.size:
        raise DataError(
            f"Faces must have the shape (n, h, w), (n, h, w, 3) or (n, d), not {stack.shape}."
        )
    data = DataMatrix(stack.reshape(len(stack), -1), rows)
    if data.shape[0] < 2:
        raise DataError(f"PCA needs at least two training faces, not {data.shape[0]}.")
    return data, stack.shape[1:]


def check_count(m: int, most: int) -> int:
    """The number of components itself, once it is known to be within bounds."""
    if not isinstance(m, int | np.integer) or not 0 <= m <= most:
        raise ValueError(f"m must be a whole number from 0 to {most}, not {m!r}.")
    return int(m)


def check_share(share: float) -> float:
    """The share itself, once it is known to be one."""
    if not 0 <= share <= 1:
        raise ValueError(f"A share of the variance must lie from 0 to 1, not {share!r}.")
    return share
