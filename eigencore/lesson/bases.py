"""The eigenfaces against two bases that know nothing about faces."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigencore._scipy import dctn, idctn
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.lesson.sampling import some_of
from eigencore.pca import Model

RANDOM, COSINES, EIGENFACES = "Random directions", "Cosines", "Eigenfaces"
MOST_DIRECTIONS = 200
MEASURED_VALUES = 3_000_000  # the error curves come from a sample of faces of about this size
COLOUR_COST = 3  # as JPEG does, spend less on changes of colour than on changes of brightness


@dataclass(frozen=True)
class Directions:
    """Orthonormal directions that are stored as pictures."""

    pictures: Floats  # (count, h, w) or (count, h, w, 3)

    def weights(self, differences: Floats) -> Floats:
        """(k, count): the weights of k images, from which the mean has been taken."""
        flat = self.pictures.reshape(len(self.pictures), -1)
        return differences.reshape(len(differences), -1) @ flat.T

    def combine(self, weights: Floats) -> Floats:
        """The k images that have these (k, count) weights, without the mean."""
        return np.tensordot(weights, self.pictures, 1)


@dataclass(frozen=True)
class Waves:
    """Orthonormal directions that a fast transform applies: cosines, times a sign at each pixel."""

    signs: Floats  # shaped like one image
    chosen: Array  # (count,): flat indices into the cosine transform of an image

    def weights(self, differences: Floats) -> Floats:
        """As `Directions.weights`."""
        spectra = dctn(differences * self.signs, axes=range(1, differences.ndim), norm="ortho")
        return spectra.reshape(len(spectra), -1)[:, self.chosen]

    def combine(self, weights: Floats) -> Floats:
        """As `Directions.combine`."""
        spectra = np.zeros((len(weights), *self.signs.shape))
        spectra.reshape(len(weights), -1)[:, self.chosen] = weights
        return idctn(spectra, axes=range(1, spectra.ndim), norm="ortho") * self.signs


type Basis = Directions | Waves


def rivals(model: Model) -> dict[str, Basis]:
    """Three bases by name, each of as many directions as the model has, up to `MOST_DIRECTIONS`.

    The cosines come smoothest first. Random signs turn them into noise that is still orthonormal,
    which spares the QR decomposition of a large random matrix.

    >>> from eigencore import fit
    >>> rivals(fit(np.eye(4).reshape(4, 2, 2)))["Cosines"].combine(np.eye(3))[1].round(9)
    array([[ 0.5, -0.5],
           [ 0.5, -0.5]])
    """
    shape, count = model.mean.shape, min(model.rank, MOST_DIRECTIONS)
    down, across, channel = np.indices(np.atleast_3d(model.mean).shape)
    roughness = (1 + np.hypot(down, across)) * np.where(channel, COLOUR_COST, 1)
    smoothest = np.argsort(roughness, axis=None, kind="stable")[:count]
    random = np.random.default_rng(0)
    any_waves = random.choice(model.mean.size, count, replace=False)
    return {
        RANDOM: Waves(random.choice([-1.0, 1.0], shape), any_waves),
        COSINES: Waves(np.ones(shape), smoothest),
        EIGENFACES: Directions(model.eigenfaces[:count]),
    }


def rebuild(basis: Basis, mean: Floats, image: Array, counts: Sequence[int]) -> Floats:
    """(len(counts), ...): one image as the mean plus its first m directions, for each m.

    >>> rebuild(Directions(np.eye(2)), np.zeros(2), np.array([3, 4]), [0, 1, 2]).tolist()
    [[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]]
    """
    weights = basis.weights((image - mean)[None])
    return mean + basis.combine(weights * (np.arange(weights.size) < np.array(counts)[:, None]))


def errors(basis: Basis, mean: Floats, images: Array) -> Floats:
    """(count + 1,): the RMSE of a stack of images at each m.

    >>> errors(Directions(np.eye(2)), np.zeros(2), np.array([[1, 7]])).round(2).tolist()
    [5.0, 4.95, 0.0]
    """
    differences = images - mean
    total = np.vdot(differences, differences)
    left = total - np.append(0, (basis.weights(differences) ** 2).sum(axis=0).cumsum())
    return np.sqrt(np.where(left > 1e-12 * total, left, 0) / images.size)


@dataclass(frozen=True)
class Contest:
    """Each basis's RMSE at each m, on `measured` faces out of `available`."""

    curves: dict[str, Floats]
    measured: int
    available: int

    @property
    def overtaken_at(self) -> int | None:
        """The m from which the cosines always have less error than the eigenfaces, if any."""
        is_ahead = self.curves[EIGENFACES] <= self.curves[COSINES]  # a tie at m = 0
        return None if is_ahead[-1] else int(np.flatnonzero(is_ahead)[-1]) + 1


def contest(faces: Faces, model: Model, *, held_out: bool) -> Contest:
    """Compare the three bases on the training faces or on the held-out ones, which must exist.

    >>> from eigencore import fit, sample
    >>> curves = contest(sample(), fit(sample()), held_out=True).curves
    >>> min(curves, key=lambda name: curves[name][50])
    'Eigenfaces'
    """
    mask = faces.is_test == held_out
    images = faces.images[some_of(mask, max(10, MEASURED_VALUES // model.mean.size))]
    curves = {name: errors(basis, model.mean, images) for name, basis in rivals(model).items()}
    return Contest(curves, len(images), int(mask.sum()))
