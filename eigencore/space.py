"""Faces as points."""

from collections.abc import Sequence

import numpy as np

from eigencore.images import Array, Floats
from eigencore.pca import Model


def coordinates(
    model: Model, images: Array, components: Sequence[int], *, centred: bool = True
) -> Floats:
    """(n, k): the images on these components, given as indices into `eigenfaces`.

    Uncentred coordinates, which some course material prints, skip taking the mean off.

    >>> from eigencore import fit
    >>> coordinates(fit([[0, 0], [2, 0], [4, 0]]), np.array([[5, 1]]), [0])
    array([[3.]])
    """
    shift = 0 if centred else uncentred_shift(model, components)
    return model.only(components).project(images) + shift


def uncentred_shift(model: Model, components: Sequence[int]) -> Floats:
    """(k,): how far every point moves when the mean is not taken off."""
    return model.basis[list(components)] @ model.mean.ravel()


def nearest(points: Floats, target: Floats, count: int) -> tuple[Array, Floats]:
    """The indices of the points closest to the target, closest first, and their distances.

    >>> nearest(np.array([[0, 0], [3, 4], [9, 9]]), np.array([3, 5]), 1)
    (array([1]), array([1.]))
    """
    distances = np.linalg.norm(points - target, axis=1)
    order = np.argsort(distances, kind="stable")[:count]
    return order, distances[order]


def plane(model: Model, components: Sequence[int], *, centred: bool = True) -> Floats:
    """(1 + k, h, w[, 3]): the face at the origin, and what one unit along each axis adds to it.

    The axes are indices into `eigenfaces`, as for `coordinates`. Two axes that show the same
    component each add half of it.

    >>> from eigencore import fit
    >>> plane(fit([[0, 0], [2, 0], [4, 0]]), [0])
    array([[2., 0.],
           [1., 0.]])
    """
    steps = np.stack([model.eigenfaces[k] / list(components).count(k) for k in components])
    shift = np.zeros(len(steps)) if centred else uncentred_shift(model, components)
    return np.stack([model.mean - np.tensordot(shift, steps, 1), *steps])


def spread_out(points: Floats, cells: tuple[int, int]) -> Array:
    """The indices of some (n, 2) points that have room for a picture each, with no overlap.

    A picture is one cell wide and high, where `cells` of them span the points along x and y.

    >>> spread_out(np.array([[0, 0], [0.5, 0.5], [10, 10]]), (10, 10))
    array([0, 2])
    """
    spans = np.ptp(points, axis=0)
    places = (points - points.min(axis=0)) / np.where(spans, spans, 1) * cells
    # Taking them from left to right packs them closely.
    waiting, chosen = np.argsort(places[:, 0], kind="stable"), []
    while len(waiting):
        chosen.append(waiting[0])
        waiting = waiting[np.abs(places[waiting] - places[waiting[0]]).max(axis=1) >= 1]
    return np.array(chosen)
