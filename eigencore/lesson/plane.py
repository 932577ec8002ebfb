"""PCA small enough to draw: two pixels make every face a point in the plane."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from eigencore._scipy import uniform_filter
from eigencore.faces import Faces
from eigencore.images import Array, Floats, to_grey
from eigencore.lesson.sampling import some_of

type Pixel = tuple[int, int]  # row, column

MOST_POINTS = 400
MOST_PIXELS = 3000  # to choose from; the browser gets each one's value in every face
CLEAR_CORRELATION = 0.8  # a cloud that plainly leans, and still has some width


@dataclass(frozen=True)
class Cloud:
    """The brightness of some training faces at every `stride`-th row and column."""

    faces: Array  # (n,) indices into the dataset
    values: Array  # (n, rows, columns)
    stride: int

    def nearest(self, pixel: Pixel) -> Pixel:
        """The closest pixel that the cloud holds."""
        last = np.subtract(self.values.shape[1:], 1)
        row, column = np.clip(np.rint(np.divide(pixel, self.stride)), 0, last) * self.stride
        return int(row), int(column)

    def points(self, a: Pixel, b: Pixel) -> Floats:
        """(n, 2): every face's brightness at two pixels that the cloud holds."""
        rows, columns = np.transpose([a, b]) // self.stride
        return self.values[:, rows, columns].astype(float)

    def suggest_pixels(self) -> tuple[Pixel, Pixel]:
        """Two pixels, well apart on the face itself, whose cloud is wide and clearly leans."""
        shares = np.linspace(0.25, 0.75, 9)
        places = np.stack(np.meshgrid(shares, shares), -1).reshape(-1, 2)
        cells = (places * self.values.shape[1:]).astype(int)
        centred = self.values[:, cells[:, 0], cells[:, 1]].astype(float)
        centred -= centred.mean(axis=0)
        lengths = np.linalg.norm(centred, axis=0)
        sizes = np.outer(lengths, lengths)
        correlations = centred.T @ centred / np.where(sizes, sizes, 1)
        gaps = np.linalg.norm(places[:, None] - places, axis=-1)
        score = np.minimum(gaps, 0.25) * 2 - np.abs(correlations - CLEAR_CORRELATION)
        # A few dots far from the rest would leave the cloud small on the screen.
        fullness = lengths / np.maximum(np.abs(centred).max(axis=0) * sqrt(len(centred)), 1e-300)
        score += 0.2 * sizes / (sizes.max() or 1) + np.minimum.outer(fullness, fullness)
        pair = cells[list(np.unravel_index(score.argmax(), score.shape))] * self.stride
        a, b = ((row, column) for row, column in pair.tolist())
        return a, b


def busiest_pixel(image: Array) -> Pixel:
    """Where the middle of a grey or colour face has the most contrast, which is often an eye.

    >>> image = np.zeros((40, 40))
    >>> image[17:22, 12:17] = np.eye(5)
    >>> busiest_pixel(image)
    (19, 14)
    """
    grey = np.atleast_3d(image).mean(axis=2)
    contrast = uniform_filter(grey**2, 5) - uniform_filter(grey, 5) ** 2
    top, left = len(grey) * 3 // 10, grey.shape[1] // 4
    middle = contrast[top : len(grey) - top, left : grey.shape[1] - left]
    row, column = np.unravel_index(middle.argmax(), middle.shape)
    return top + int(row), left + int(column)


def cloud_of(faces: Faces) -> Cloud:
    """The pixels on offer in these faces, grey or colour.

    >>> from eigencore import sample
    >>> cloud_of(sample()).values.shape
    (280, 56, 46)
    """
    chosen = some_of(~faces.is_test, MOST_POINTS)
    stride = ceil(sqrt(np.prod(faces.shape) / MOST_PIXELS))
    return Cloud(chosen, brightness(faces, chosen, stride), stride)


def brightness(faces: Faces, chosen: Array, stride: int) -> Array:
    """(len(chosen), rows, columns): these faces in grey, at every `stride`-th row and column.

    >>> brightness(Faces.of(np.full((2, 4, 4, 3), 7)), np.array([1]), stride=2).tolist()
    [[[7.0, 7.0], [7.0, 7.0]]]
    """
    values = faces.images[:, ::stride, ::stride][chosen]
    return to_grey(values) if faces.is_colour else values


@dataclass(frozen=True)
class Turn:
    """What a line through the mean keeps of some points, at each degree of a full turn."""

    mean: Floats  # (2,)
    covariance: Floats  # (2, 2): S
    directions: Floats  # (360, 2): the unit vector u
    kept: Floats  # (360,): the variance along the line
    error: Floats  # (360,): the mean squared distance to the line, with the divisor n - 1
    best: int  # the degree, below 180, whose direction is the first eigenvector

    @property
    def total(self) -> float:
        """The total variance of the points."""
        return float(self.covariance.trace())

    @property
    def products(self) -> Floats:
        """(360, 2): S u."""
        return self.directions @ self.covariance

    @property
    def gaps(self) -> Floats:
        """(360,): the angle between u and S u, in degrees."""
        (x, y), (sx, sy) = self.directions.T, self.products.T
        return np.degrees(np.arctan2(np.abs(x * sy - y * sx), self.kept + 1e-9 * self.total))


def turn_line(points: Floats) -> Turn:
    """Turn a line through (n, 2) points. The four degrees nearest an eigenvector lie right on it.

    >>> turn = turn_line(np.array([[0.0, 0], [1, 1], [2, 2]]))
    >>> turn.best, turn.kept[[0, 45, 135]].round(9).tolist()
    (45, [1.0, 2.0, 0.0])
    """
    mean, covariance = points.mean(axis=0), np.cov(points.T)
    x, y = np.linalg.eigh(covariance).eigenvectors[:, -1]
    exact = np.degrees(np.arctan2(y, x))
    best = round(exact) % 180
    degrees = np.arange(360.0)
    degrees[best % 90 :: 90] += exact - round(exact)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    along, across = np.stack([cos, sin], 1), np.stack([-sin, cos], 1)
    kept, error = (np.var(points @ axes.T, axis=0, ddof=1) for axes in (along, across))
    return Turn(mean, covariance, along, kept, error, best)
