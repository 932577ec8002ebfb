"""Regularised Fisherfaces: the directions in which people differ most from each other, measured
against how much each person differs from themselves.

A few faces a person cannot pin down that second spread, and the classic method trusts its
accidents. Here it is estimated on fewer pixels, pooled with its mirror image, and given a ridge.
"""

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array, Floats, shape_within, shrink
from eigencore.pca import fit

PIXELS = 1024  # larger faces are shrunk; finer detail changes from one photo to the next
RIDGE = 0.7  # added to the spread in every direction, as a share of its average


def fisher_weights(images: Array, training: Array, labels: Array) -> Floats:
    """(n, at most people - 1): all (n, h, w) images on the Fisherfaces of some of them.

    `training` marks the faces to learn from, and `labels` says whom those show.
    """
    small = shrink(images, shape_within((images.shape[1], images.shape[2]), PIXELS))
    faces = _lightness(small, black=float(small[training].min()))
    faces -= faces[training].mean(axis=0)
    return faces.reshape(len(faces), -1) @ fisherfaces(faces[training], labels).T


def fisherfaces(images: Floats, labels: Array) -> Floats:
    """(at most people - 1, d): the directions that best tell the people apart, best first."""
    _, person, counts = np.unique(labels, return_inverse=True, return_counts=True)
    means = np.zeros((len(counts), *images.shape[1:]))
    np.add.at(means, person, images)
    means /= counts[:, None, None]
    if not np.ptp(means, axis=0).any():
        raise DataError(
            "Fisherfaces needs training faces of at least two people who differ on average. "
            "Check the labels."
        )

    # Squeeze the space until each person varies equally in all directions. The directions that
    # separate people best are then simply the principal components of their mean faces.
    squeeze = np.linalg.inv(np.linalg.cholesky(_within_scatter(images - means[person])))
    return fit(means.reshape(len(means), -1) @ squeeze.T).basis @ squeeze


def _within_scatter(deviations: Floats) -> Floats:
    """(d, d): how faces stray from their own person's mean, regularised."""
    n, height, width = deviations.shape
    rows = deviations.reshape(n, -1)
    scatter = rows.T @ rows / n
    # Light from the left is as likely as from the right, and so is a turn of the head.
    mirror = np.arange(height * width).reshape(height, width)[:, ::-1].ravel()
    scatter = (scatter + scatter[mirror][:, mirror]) / 2
    average = scatter.diagonal().mean() or 1.0  # with one face a person, only the ridge is left
    return scatter + RIDGE * average * np.eye(len(scatter))


def _lightness(images: Array, black: float) -> Floats:
    """The cube root of brightness, roughly as the eye sees it, so that shadows keep a say."""
    above_black = np.subtract(images, black, dtype=float)
    return np.cbrt(above_black.clip(min=0, out=above_black), out=above_black)
