"""Make faces up, damage them and repair them."""

import numpy as np
from numpy.typing import NDArray

from eigencore.images import Array, Floats, Shape
from eigencore.pca import Model

Mask = NDArray[np.bool_]


def random_weights(model: Model, m: int | None = None, *, seed: int) -> Floats:
    """The first m weights of a draw from the Gaussian that has the training faces' covariance."""
    return (np.random.default_rng(seed).standard_normal(model.rank) * model.sigmas)[:m]


def along(model: Model, component: int, sigmas: Array) -> Floats:
    """The mean face moved by each of these numbers of σ along `eigenfaces[component]`."""
    single = model.only([component])
    return single.combine(np.outer(sigmas, single.sigmas))


def morph(start: Array, end: Array, share: float) -> Floats:
    """The face this share of the way along the straight line from one face to another."""
    return (1.0 - share) * start.astype(float) + share * end.astype(float)


def add_noise(image: Array, deviation: float, *, seed: int = 0) -> Floats:
    """The image plus Gaussian noise, unclipped."""
    return image + np.random.default_rng(seed).normal(0, deviation, image.shape)


def region(shape: Shape, rows: tuple[float, float], columns: tuple[float, float]) -> Mask:
    """A rectangle, given as shares of the height and the width."""
    mask = np.zeros(shape, bool)
    top, bottom = (round(share * shape[0]) for share in rows)
    left, right = (round(share * shape[1]) for share in columns)
    mask[top:bottom, left:right] = True
    return mask


def denoise(model: Model, image: Array, deviation: float, m: int) -> Floats:
    """Project onto m components, trusting each as far as its variance exceeds the noise's."""
    variances = model.eigenvalues[:m]
    return model.combine(model.project(image, m) * variances / (variances + deviation**2))


def fill(model: Model, image: Array, hidden: Mask, m: int) -> Floats:
    """Fill the hidden pixels from the likeliest face that fits the visible ones.

    This is ridge regression: a weight costs more the smaller its eigenvalue, and the first
    component left out stands for the detail that the fit should not chase.
    """
    seen = model.project(np.where(hidden, model.mean, image), m)
    unseen = model.basis[:m][:, hidden.ravel()]
    detail = model.eigenvalues[min(m, model.rank - 1)]
    overlap = np.diag(1 + detail / model.eigenvalues[:m]) - unseen @ unseen.T
    return np.where(hidden, model.combine(np.linalg.solve(overlap, seen)), image)


def rmse(image: Array, truth: Array) -> float:
    """The root mean square difference of two images."""
    return float(np.sqrt(np.mean(np.subtract(image, truth, dtype=float) ** 2)))
