"""Regularised Fisherfaces: the directions in which people differ most from each other, measured
against how much each person differs from themselves.

A few faces a person cannot pin down that second spread, and the classic method trusts its
accidents. Here it is estimated on fewer pixels, pooled with its mirror image, and given a ridge.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigencore._rows import row_blocks
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array, Floats, shape_within
from eigencore.pca import fit

PIXELS = 1024  # larger faces are shrunk; finer detail changes from one photo to the next
RIDGE = 0.7  # added to the spread in every direction, as a share of its average


@dataclass(frozen=True, eq=False)
class Fisherfaces:
    """The directions that best tell the training people apart, best first."""

    directions: Floats  # (at most people - 1, h, w)
    mean: Floats  # (h * w,): the lightness of the average training face
    black: float  # the darkest training pixel

    def project(self, images: Array, m: int) -> Floats:
        """(k, at most m): the weights of (k, h, w) images from `small_grey`."""
        basis = self.directions[:m].reshape(-1, len(self.mean))
        return (_lightness(images, self.black) - self.mean) @ basis.T


def small_grey(faces: Faces) -> Array:
    """(n, h, w): the faces as Fisherfaces sees them."""
    return faces.resized(shape_within(faces.shape, PIXELS)).grey().images


def fit_fisherfaces(images: Array, training: Array, labels: Array) -> Fisherfaces:
    """Learn from the (n, h, w) images at the indices `training`, which show the people `labels`."""
    height, width = images.shape[1:]
    d = height * width
    black = float(images.min(axis=(1, 2))[training].min())
    _, person, counts = np.unique(labels, return_inverse=True, return_counts=True)

    def blocks() -> Iterator[tuple[Array, Floats]]:
        """Some training faces at a time, since all of them as floats may not fit in memory."""
        for part in row_blocks(len(training), d):
            yield person[part], _lightness(images[training[part]], black)

    means = np.zeros((len(counts), d))
    for people, faces in blocks():
        np.add.at(means, people, faces)
    mean = means.sum(axis=0) / len(training)
    means /= counts[:, None]
    if not np.ptp(means, axis=0).any():
        raise DataError(
            "Fisherfaces needs training faces of at least two people who differ on average. "
            "Check the labels."
        )

    within = np.zeros((d, d))
    for people, faces in blocks():
        faces -= means[people]
        within += faces.T @ faces

    # Squeeze the space until each person varies equally in all directions. The directions that
    # separate people best are then simply the principal components of their mean faces.
    squeeze = np.linalg.inv(np.linalg.cholesky(_regularised(within / len(training), width)))
    for part in row_blocks(*means.shape):
        means[part] = means[part] @ squeeze.T
    return Fisherfaces((fit(means).basis @ squeeze).reshape(-1, height, width), mean, black)


def _regularised(scatter: Floats, width: int) -> Floats:
    """The (d, d) scatter within people, pooled with its mirror image and given a ridge."""
    # Light from the left is as likely as from the right, and so is a turn of the head.
    mirror = np.arange(len(scatter)).reshape(-1, width)[:, ::-1].ravel()
    scatter = (scatter + scatter[mirror][:, mirror]) / 2
    average = scatter.diagonal().mean() or 1.0  # with one face a person, only the ridge is left
    return scatter + RIDGE * average * np.eye(len(scatter))


def _lightness(images: Array, black: float) -> Floats:
    """(k, d): the cube root of brightness, as the eye sees it, so that shadows count too."""
    if images.dtype == np.uint8:  # looking up 256 roots is quicker than taking millions
        return _lightness(np.arange(256.0), black).take(images.reshape(len(images), -1))
    above_black = np.subtract(images.reshape(len(images), -1), black, dtype=float)
    return np.cbrt(above_black.clip(min=0, out=above_black), out=above_black)
