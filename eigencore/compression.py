"""What keeping m components loses, and what it saves."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eigencore.compact import CompactModel
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import Model


def build_up(model: Model, weights: Floats, counts: Sequence[int]) -> Floats:
    """One face rebuilt at each m in the ascending `counts`, in one pass over the eigenfaces.

    `weights` is (m,), with m at least the last of the `counts`. The result is (len(counts), ...),
    where `...` is the shape of `model.mean`.

    >>> from eigencore import fit
    >>> build_up(fit([[0, 0], [2, 0], [4, 0]]), np.array([3.0]), [0, 1])
    array([[2., 0.],
           [5., 0.]])
    """
    if isinstance(model, CompactModel):  # each product is a pass over the faces, so make just one
        return model.combine(cut_off(weights, counts))
    stages = np.empty((len(counts), model.mean.size))
    face, basis = model.mean.ravel(), model.basis
    for stage, (start, stop) in zip(stages, pairwise([0, *counts]), strict=True):
        face = np.add(face, np.dot(weights[start:stop], basis[start:stop]), out=stage)
    return stages.reshape(-1, *model.mean.shape)


def cut_off(weights: Floats, counts: Sequence[int]) -> Floats:
    """For each m in `counts`, a row of the first m `weights` and then zeros.

    >>> cut_off(np.array([5, 6, 7]), [1, 2]).tolist()
    [[5, 0], [5, 6]]
    """
    kept = weights[: max(counts, default=0)]
    return kept * np.greater.outer(counts, np.arange(len(kept)))


def growing_counts(rank: int, steps: int = 48) -> list[int]:
    """Up to `steps` values of m from 0 to `rank`, closest together where the face changes most.

    >>> growing_counts(100, 6)
    [0, 2, 5, 15, 39, 100]
    """
    return sorted({round(m - 1) for m in np.geomspace(1, rank + 1, steps)})


def face_errors(model: Model, images: Array, weights: Floats) -> Floats:
    """(rank + 1,): the root mean square error (RMSE) of the rebuilt `images` at each m.

    `images` is one image or a stack of k, and `weights` is `model.project(images)`.

    >>> from eigencore import fit
    >>> model, image = fit([[0, 0], [2, 0], [4, 0]]), np.array([9, 1])
    >>> face_errors(model, image, model.project(image)).round(2)
    array([5.  , 0.71])
    """
    stack = images.reshape(-1, model.mean.size)
    energies = (weights.reshape(len(stack), -1) ** 2).sum(axis=0)
    total = sum(float(np.sum((face - model.mean.ravel()) ** 2)) for face in stack)
    outside = total - energies.sum()  # what no eigenface can reach
    return _errors(energies, outside if outside > 1e-12 * total else 0, stack.size)


def training_errors(model: Model) -> Floats:
    """(rank + 1,): the RMSE of the `model`'s training faces at each m, from its variances alone.

    >>> from eigencore import fit
    >>> training_errors(fit([[0, 1], [4, 1], [2, 0], [2, 2]])).round(2)
    array([1.12, 0.5 , 0.  ])
    """
    left_out = model.total_variance * (1 - model.variance_kept[-1]) if model.is_partial else 0
    outside = max(left_out, model.next_eigenvalue) * (model.n_faces - 1)  # even after rounding
    return _errors(model.singular_values**2, outside, model.n_faces * model.mean.size)


def peak(faces: Faces) -> float:
    """The full scale that PSNR refers to: 255 for `faces` of bytes, otherwise their range.

    >>> peak(Faces.of([[[0.25, 0.75]]]))
    0.5
    """
    low, high = faces.value_range
    return 255.0 if faces.images.dtype == np.uint8 else high - low


def psnr(rmse: float, peak: float) -> float:
    """The peak signal-to-noise ratio in dB, for a full scale of `peak`. Infinite if `rmse` is 0.

    >>> psnr(25.5, 255)
    20.0
    """
    return float(20 * np.log10(peak / rmse)) if rmse else float("inf")


def stored_numbers(model: Model, m: int) -> dict[str, int]:
    """How many numbers it takes to store the `model`'s training faces with `m` components.

    >>> from eigencore import fit
    >>> stored_numbers(fit([[0, 0], [2, 0], [4, 0]]), m=1)
    {'Mean': 2, 'Eigenfaces': 2, 'Weights': 3}
    """
    d = model.mean.size
    return {"Mean": d, "Eigenfaces": m * d, "Weights": m * model.n_faces}


def break_even(model: Model) -> int:
    """The largest m at which the `model`'s `stored_numbers` add up to no more than the raw pixels.

    >>> from eigencore import fit
    >>> break_even(fit(np.eye(10, 90)))  # 10 faces of 90 pixels
    8
    """
    n, d = model.n_faces, model.mean.size
    return (n - 1) * d // (n + d)


def _errors(energies: Floats, outside: float, values: int) -> Floats:
    """The RMSE over this many values at each m, from each component's sum of squared weights."""
    # Summing from the small end keeps the tail accurate.
    left = np.append(energies[::-1].cumsum()[::-1], 0) + outside
    return np.sqrt(left / values)
