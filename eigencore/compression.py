"""What keeping m components loses, and what it saves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import Model


def build_up(model: Model, weights: Floats, counts: Sequence[int]) -> Floats:
    """One face rebuilt at each of these ascending values of m, in one pass over the eigenfaces.

    `weights` is (m,) for the largest m or longer, and the result has one image for each count.

    >>> from eigencore import fit
    >>> build_up(fit([[0, 0], [2, 0], [4, 0]]), np.array([3.0]), [0, 1])
    array([[2., 0.],
           [5., 0.]])
    """
    stages = np.empty((len(counts), model.mean.size))
    face, basis = model.mean.ravel(), model.basis
    for stage, (start, stop) in zip(stages, pairwise([0, *counts]), strict=True):
        face = np.add(face, np.dot(weights[start:stop], basis[start:stop]), out=stage)
    return stages.reshape(-1, *model.mean.shape)


def growing_counts(rank: int, steps: int = 48) -> list[int]:
    """Values of m from 0 to the rank for an animation, closest together where most happens.

    >>> growing_counts(100, 6)
    [0, 2, 5, 15, 39, 100]
    """
    return sorted({round(m - 1) for m in np.geomspace(1, rank + 1, steps)})


def face_errors(model: Model, images: Array, weights: Floats) -> Floats:
    """(rank + 1,): the RMSE at each m of one image or several, given all their weights."""
    stack = images.reshape(-1, model.mean.size)
    energies = (weights.reshape(len(stack), -1) ** 2).sum(axis=0)
    total = sum(float(np.sum((face - model.mean.ravel()) ** 2)) for face in stack)
    outside = total - energies.sum()  # what no eigenface can reach
    return _errors(energies, outside if outside > 1e-12 * total else 0, stack.size)


def training_errors(model: Model) -> Floats:
    """(rank + 1,): the RMSE of the training faces at each m, from the eigenvalues alone."""
    return _errors(model.singular_values**2, 0, model.n_faces * model.mean.size)


def peak(faces: Faces) -> float:
    """The full scale that PSNR refers to: 255 for bytes, otherwise the range of the values."""
    low, high = faces.value_range
    return 255.0 if faces.images.dtype == np.uint8 else high - low


def psnr(rmse: float, peak: float) -> float:
    """The peak signal-to-noise ratio in dB; infinite for an exact copy.

    >>> psnr(25.5, 255)
    20.0
    """
    return float(20 * np.log10(peak / rmse)) if rmse else float("inf")


def stored_numbers(model: Model, m: int) -> dict[str, int]:
    """How many numbers it takes to store the training faces at m, by what they are for."""
    d = model.mean.size
    return {"Mean": d, "Eigenfaces": m * d, "Weights": m * model.n_faces}


def break_even(model: Model) -> int:
    """The largest m at which `stored_numbers` adds up to no more than the raw pixels."""
    n, d = model.n_faces, model.mean.size
    return (n - 1) * d // (n + d)


def _errors(energies: Floats, outside: float, values: int) -> Floats:
    """The RMSE over this many values at each m, from each component's sum of squared weights."""
    # Summing from the small end keeps the tail accurate.
    left = np.append(energies[::-1].cumsum()[::-1], 0) + outside
    return np.sqrt(left / values)
