"""Fit the principal components once; every choice of m only slices the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from eigencore._blocks import DataMatrix
from eigencore._notebook import picture_of
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import BLOCK_VALUES, Floats
from eigencore.solvers import ROUTES, Route, signs_of


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """The mean and the principal components of a training set, as `fit` finds them.

    Below, `...` is the shape of one training face, such as (h, w), and d is its size. The examples
    all fit these four faces of two pixels:

    >>> model = fit([[0, 1], [4, 1], [2, 0], [2, 2]])
    >>> model.rank, model.mean, model.variance_ratio, model.variance_kept
    (2, array([2., 1.]), array([0.8, 0.2]), array([0. , 0.8, 1. ]))
    """

    mean: Floats  # (...)
    eigenfaces: Floats  # (rank, ...), orthonormal
    eigenvalues: Floats  # (rank,), descending, divisor n - 1
    n_faces: int
    total_variance: float  # of the training faces, whichever components the model holds
    next_eigenvalue: float = 0.0  # the largest that the model leaves out; 0 if it holds them all

    def __repr__(self) -> str:
        count = f"only {self.rank}" if self.is_partial else self.rank
        return f"<Model: {count} components of {self.n_faces} faces, {self.mean.shape}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        return picture_of(self) if self.mean.ndim > 1 else None

    @property
    def rank(self) -> int:
        """The number of components that the model holds."""
        return len(self.eigenvalues)

    @property
    def is_partial(self) -> bool:
        """Whether the training faces have components that the model leaves out."""
        return self.next_eigenvalue > 0

    @property
    def basis(self) -> Floats:
        """(rank, d): the eigenfaces, flattened row by row."""
        return self.eigenfaces.reshape(self.rank, self.mean.size)

    @property
    def singular_values(self) -> Floats:
        """(rank,): the singular values of the centred training matrix."""
        return np.sqrt(self.eigenvalues * (self.n_faces - 1))

    @property
    def sigmas(self) -> Floats:
        """(rank,): the standard deviation of the training faces along each component."""
        return np.sqrt(self.eigenvalues)

    @cached_property
    def variance_ratio(self) -> Floats:
        """(rank,): each component's share of the total variance."""
        return self.eigenvalues / self.total_variance

    @cached_property
    def variance_kept(self) -> Floats:
        """(rank + 1,): the share of the total variance that m components keep, indexed by m."""
        return np.append(0, self.eigenvalues.cumsum()) / self.total_variance

    def count_above(self, share: float) -> int:
        """How many components each explain more than this `share` of the variance, from 0 to 1.

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).count_above(0.5)
        1
        """
        if self.next_eigenvalue / self.total_variance > check_share(share):
            self.require_all(f"Counting the components above a share of {share:g}")
        return int(np.count_nonzero(self.variance_ratio > share))

    def count_to_reach(self, share: float) -> int:
        """How many components it takes to reach this `share` of the variance, from 0 to 1.

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).count_to_reach(0.9)
        2
        """
        almost = check_share(share) - 1e-14  # a sum may fall this far short by rounding alone
        count = int(np.searchsorted(self.variance_kept, almost))
        if share == 1 or count > self.rank:
            self.require_all(f"Reaching a share of {share:g}")
            return self.rank
        return count

    def require_all(self, task: str) -> None:
        """Raise a ValueError that begins with `task` if the model is partial.

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]], m=1).require_all("This")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        ValueError: This needs more components than the model's 1, which keep 80% of ...
        """
        if self.is_partial:
            raise ValueError(
                f"{task} needs more components than the model's {self.rank}, which keep "
                f"{100 * self.variance_kept[-1]:.6g}% of the variance. Fit again without m."
            )

    def project(self, images: ArrayLike, m: int | None = None) -> Floats:
        """The weights of `images` on the first `m` components, or on all that the model holds.

        One image (...) gives (m,). A stack (k, ...) or k `Faces` give (k, m).

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).project([5, 3])
        array([3., 2.])
        """
        basis = self._first(self.rank if m is None else check_count(m, self.rank))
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
        """The mean plus the eigenfaces times their `weights`: (m,) -> (...), or (k, m) -> (k, ...).

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).combine([3, 2])
        array([5., 3.])
        """
        weights = np.asarray(weights, dtype=float)
        offsets = weights @ self._first(check_count(weights.shape[-1], self.rank))
        return offsets.reshape(*weights.shape[:-1], *self.mean.shape) + self.mean

    def reconstruct(self, images: ArrayLike, m: int | None = None) -> Floats:
        """`images`, (...) or (k, ...), rebuilt from the mean and their first `m` weights.

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).reconstruct([5, 3], m=1)
        array([5., 1.])
        """
        return self.combine(self.project(images, m))

    def only(self, components: Sequence[int]) -> Model:
        """A model of just these `components`, given as indices into `eigenfaces`.

        >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]]).only([1]).variance_ratio
        array([0.2])
        """
        chosen = list(components)
        return replace(
            self,
            eigenfaces=self.eigenfaces[chosen],
            eigenvalues=self.eigenvalues[chosen],
            next_eigenvalue=float(
                np.delete(self.eigenvalues, chosen).max(initial=self.next_eigenvalue)
            ),
        )

    def _first(self, m: int) -> Floats:
        return self.basis[:m]


def fit(faces: Faces | ArrayLike, m: int | None = None, *, route: Route | None = None) -> Model:
    """Exact PCA of the training `faces`, or of an (n, h, w), (n, h, w, 3) or (n, d) array.

    `m` asks for the first m components alone, which is faster; faces that have fewer give them all.
    `route` is "covariance", "gram" or "svd"; the default is the fastest for the shape.

    >>> fit([[0, 0], [2, 0], [4, 0]]).eigenvalues
    array([4.])
    >>> fit([[0, 1], [4, 1], [2, 0], [2, 2]], m=1).variance_ratio
    array([0.8])
    """
    data, shape = training_matrix(faces)
    n, d = data.shape
    if m is not None and (not isinstance(m, int | np.integer) or m < 1):
        raise ValueError(f"m must be a whole number from 1 up, or None for all, not {m!r}.")
    if route is not None and route not in ROUTES:
        raise ValueError(f"route must be one of {', '.join(ROUTES)}, not {route!r}.")
    count = None if m is None else int(m) + 1  # one more shows whether any is left out
    with np.errstate(invalid="ignore", over="ignore"):  # reported as a DataError instead
        squares, basis = ROUTES[route or fastest_route(n, d)](data, count)
    if not len(squares):
        raise DataError(f"All {n} training faces are identical, so there is no variance to find.")
    basis *= signs_of(basis)[:, None]
    eigenvalues = squares / (n - 1)
    total = float(eigenvalues.cumsum()[-1])  # summed as `variance_kept` is, which then ends at 1
    model = Model(data.mean.reshape(shape), basis.reshape(-1, *shape), eigenvalues, n, total)
    if m is None or model.rank <= m:
        return model
    total = max(total, data.sum_of_squares / (n - 1))  # with the components that were not found
    return replace(model, total_variance=total).only(range(m))


def fastest_route(n: int, d: int) -> Route:
    """The route that decomposes the smaller square matrix, for `n` faces of `d` values each.

    >>> fastest_route(400, 10_304)
    'gram'
    """
    return "gram" if n < d else "covariance"


def training_matrix(faces: Faces | ArrayLike) -> tuple[DataMatrix, tuple[int, ...]]:
    """The training `faces` as the rows of an (n, d) matrix, uncopied, and the shape of one face.

    >>> data, shape = training_matrix(np.zeros((5, 4, 3)))
    >>> data.shape, shape
    ((5, 12), (4, 3))
    """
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
    """Return `m` if it is a whole number from 0 to `most`, and raise a ValueError if not.

    >>> check_count(20, most=279)
    20
    """
    if not isinstance(m, int | np.integer) or not 0 <= m <= most:
        raise ValueError(f"m must be a whole number from 0 to {most}, not {m!r}.")
    return int(m)


def check_share(share: float) -> float:
    """Return `share` if it lies from 0 to 1, and raise a ValueError if not.

    >>> check_share(0.95)
    0.95
    """
    if not 0 <= share <= 1:
        raise ValueError(f"A share of the variance must lie from 0 to 1, not {share!r}.")
    return share
