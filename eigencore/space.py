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


def spread_out(points: Floats, cells: int) -> Array:
    """The index of the most central point in each occupied cell of a grid, `cells` a side."""
    spans = np.ptp(points, axis=0)
    places = (points - points.min(axis=0)) / np.where(spans, spans, 1) * (cells - 1)
    grid = np.rint(places)
    order = np.argsort(np.abs(places - grid).max(axis=1))
    return order[np.unique(grid[order], axis=0, return_index=True)[1]]
