"""Make faces up, morph and exaggerate them, damage them and repair them.

Everything here takes either model, that of `fit` or that of `fit_appearance`, in grey or colour.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencore.appearance import Appearance
from eigencore.images import Array, Floats, Shape
from eigencore.pca import Model, check_count
from eigencore.warping import mirrored, tame, to_pixels, unwarp, warp

type Mask = NDArray[np.bool_]
type Span = tuple[float, float]  # from and to, as shares of the height or the width

INVENTED_COMPONENTS = 40  # later ones add only speckle
# Real faces do not fill the tails of the Gaussian, so invented ones keep nearer to the mean.
INVENTED_SPREAD, INVENTED_LIMIT = 0.8, 2.0
CARICATURE_COMPONENTS = 50
# A caricaturist exaggerates shapes, and texture follows at these rates. At the full rate it would
# burn out to black and white past 1, and turn a dark beard into a glowing one below 0.
EXAGGERATED_TEXTURE, OPPOSITE_TEXTURE = 0.25, 0.6
EXAGGERATED_SHAPE = 1.5  # times its own difference from the mean is added to a face at strength 2
MOST_FILL_COMPONENTS = 400  # for a pixel model; more would be slow, and look the same


class FaceModel(Protocol):
    """What `Model` and `Appearance` have in common."""

    @property
    def mean(self) -> Floats: ...
    @property
    def rank(self) -> int: ...
    @property
    def sigmas(self) -> Floats: ...
    def project(self, images: ArrayLike, m: int | None = None) -> Floats: ...
    def combine(self, weights: ArrayLike) -> Floats: ...
    def reconstruct(self, images: ArrayLike, m: int | None = None) -> Floats: ...


def random_weights(model: FaceModel, m: int | None = None, *, seed: int) -> Floats:
    """(m,): a draw from the Gaussian that has the training faces' variance along each component.

    >>> import eigencore as ec
    >>> random_weights(ec.fit(ec.sample()[:5]), 2, seed=0).shape
    (2,)
    """
    return (np.random.default_rng(seed).standard_normal(model.rank) * model.sigmas)[:m]


def invented_weights(model: FaceModel, count: int = 24, *, seed: int = 0) -> Floats:
    """(count, up to 40): the weights of the faces that `invent` draws.

    >>> import eigencore as ec
    >>> invented_weights(ec.fit(ec.sample()[:5]), 6).shape
    (6, 4)
    """
    sigmas = model.sigmas[:INVENTED_COMPONENTS]
    draws = np.random.default_rng(seed).normal(0, INVENTED_SPREAD, (count, len(sigmas)))
    return draws.clip(-INVENTED_LIMIT, INVENTED_LIMIT) * sigmas


def invent(model: FaceModel, count: int = 24, *, seed: int = 0) -> Floats:
    """(count, h, w[, 3]): faces that nobody has. The same seed gives the same faces.

    >>> import eigencore as ec
    >>> invent(ec.fit(ec.sample()[:5]), 6, seed=1).shape
    (6, 112, 92)
    """
    return model.combine(invented_weights(model, count, seed=seed))


def along(model: FaceModel, component: int, sigmas: ArrayLike) -> Floats:
    """(k, h, w[, 3]): the mean face moved by each of k numbers of σ along one component.

    >>> import eigencore as ec
    >>> along(ec.fit([[0, 0], [2, 0], [4, 0]]), 0, [-1, 1])
    array([[0., 0.],
           [4., 0.]])
    """
    index = range(model.rank)[component]
    weights = np.zeros((np.size(sigmas), index + 1))
    weights[:, index] = np.ravel(sigmas) * model.sigmas[index]
    return model.combine(weights)


def morph(
    start: ArrayLike, end: ArrayLike, share: ArrayLike, model: Model | Appearance | None = None
) -> Floats:
    """The face this share of the way from one to another, or a stack for several shares.

    With a model of shape and texture, the features move. Otherwise it is a straight line between
    two arrays: a cross-fade of images, or the weights on the way between two sets of weights.

    >>> morph([0, 100], [40, 0], [0.25, 1])
    array([[10., 75.],
           [40.,  0.]])
    """
    if model is not None:
        ends = zip(*map(Appearance.of(model).split, (start, end)), strict=True)
        return warp(*(morph(first, last, share) for first, last in ends))
    share = np.asarray(share, float)
    return np.multiply.outer(1 - share, np.asarray(start)) + np.multiply.outer(
        share, np.asarray(end)
    )


def caricature_weights(model: Model | Appearance, image: ArrayLike, strength: ArrayLike) -> Floats:
    """(..., up to 50): the face's weights times the strength, with less texture outside 0 to 1.

    >>> import eigencore as ec
    >>> caricature_weights(ec.fit([[0, 0], [2, 0], [4, 0]]), [3, 0], [-1, 2])
    array([[-1.],
           [ 2.]])
    """
    model, strength = Appearance.of(model), np.asarray(strength, float)[..., None]
    weights = model.project(image, min(model.rank, CARICATURE_COMPONENTS))
    if model.shapes is None:
        return strength * weights
    within = strength.clip(0, 1)
    rate = np.where(strength > 1, EXAGGERATED_TEXTURE, OPPOSITE_TEXTURE)
    gentle = within + rate * (strength - within)
    return np.where(model.is_shape[: len(weights)], strength, gentle) * weights


def caricature_parts(
    model: Model | Appearance, image: ArrayLike, strength: ArrayLike
) -> tuple[Floats, Floats]:
    """The texture and shape that `caricature` draws. Both are linear except at strength 0 and 1.

    Up to 0 they are those of `caricature_weights`. From 0 to 1, what those weights miss of the
    photo fades in. Past 1, the face's proportions are exaggerated, and its pose is not.

    >>> import eigencore as ec
    >>> faces = ec.sample()[:5]
    >>> [part.shape for part in caricature_parts(ec.fit(faces), faces.images[0], [-1, 0, 1, 2])]
    [(4, 112, 92), (4, 112, 92, 2)]
    """
    model, strength = Appearance.of(model), np.asarray(strength, float)
    own_texture, own_shape = model.split(image)
    weights = caricature_weights(model, image, np.append(strength, 1))
    textures, _ = model.parts(weights[:-1].reshape(*strength.shape, -1))
    plain_texture, plain_shape = model.parts(weights[-1])
    times = np.multiply.outer
    textures += times(strength.clip(0, 1), own_texture - plain_texture)
    shapes = times(strength.clip(None, 0), plain_shape) + times(strength.clip(0, 1), own_shape)
    if model.shapes is not None:
        shapes += times(strength.clip(1, None) - 1, _exaggeration(own_shape))
    return textures, shapes


def _exaggeration(shape: Floats) -> Floats:
    """What to add to a shape to take its proportions further, but not its pose, with no fold."""
    size = height, width = shape.shape[0], shape.shape[1]
    upright = unwarp(shape, shape)  # the same moves, listed at the mean face's pixels
    proportions = (upright + mirrored(upright)) / 2  # a turn or tilt cancels with its mirror image
    proportions -= proportions[height // 3 : -height // 6, width // 4 : -width // 4].mean((0, 1))
    further = to_pixels(tame(EXAGGERATED_SHAPE * proportions, blur=0.04), size)
    return np.dstack([warp(further[..., axis], shape) for axis in (0, 1)])


def caricature(model: Model | Appearance, image: ArrayLike, strength: ArrayLike) -> Floats:
    """A face with its difference from the mean multiplied, or a stack for several strengths.

    -1 is the opposite face, 0 the mean, 1 the face itself, and 2 a caricature.

    >>> import eigencore as ec
    >>> faces = ec.sample()[:5]
    >>> np.allclose(caricature(ec.fit(faces), faces.images[0], 0), faces.images.mean(axis=0))
    True
    """
    return warp(*caricature_parts(model, image, strength))


def add_noise(image: Array, deviation: float, *, seed: int = 0) -> Floats:
    """The image plus Gaussian noise of this standard deviation, unclipped.

    >>> round(float(add_noise(np.zeros((100, 100)), 5).std()))
    5
    """
    return image + np.random.default_rng(seed).normal(0, deviation, image.shape)


def denoised_weights(
    model: FaceModel, image: Array, deviation: float, m: int | None = None
) -> Floats:
    """(m,): a noisy image's weights, each trusted as far as its variance exceeds the noise's.

    >>> import eigencore as ec
    >>> denoised_weights(ec.fit([[0, 0], [2, 0], [4, 0]]), [4, 1], deviation=2)
    array([1.])
    """
    variances = model.sigmas[:m] ** 2
    return model.project(image, m) * variances / (variances + deviation**2)


def denoise(model: FaceModel, image: Array, deviation: float, m: int) -> Floats:
    """The image drawn from its first m `denoised_weights`.

    >>> import eigencore as ec
    >>> denoise(ec.fit([[0, 0], [2, 0], [4, 0]]), [4, 1], deviation=2, m=1)
    array([3., 0.])
    """
    return model.combine(denoised_weights(model, image, deviation, m))


def region(shape: Shape, rows: Span, columns: Span) -> Mask:
    """(h, w): a rectangle, given as shares of the height and the width. It may overhang.

    >>> region((2, 4), (0, 0.5), (-0.25, 0.5)).astype(int)
    array([[1, 1, 0, 0],
           [0, 0, 0, 0]])
    """
    mask = np.zeros(shape[:2], bool)
    top, bottom = (max(0, round(share * shape[0])) for share in rows)
    left, right = (max(0, round(share * shape[1])) for share in columns)
    mask[top:bottom, left:right] = True
    return mask


def fill(model: Model | Appearance, image: Array, hidden: Mask, m: int) -> Floats:
    """The image with its hidden (h, w) pixels taken from the likeliest face that fits the rest.

    >>> import eigencore as ec
    >>> faces = ec.sample()
    >>> face, hidden = faces.images[9], region(faces.shape, (0.4, 0.55), (0, 1))
    >>> rmse(fill(ec.fit(faces[:50]), face * ~hidden, hidden, 20), face) < 15
    True
    """
    return fill_stages(model, image, hidden, [m])[0]


def fill_stages(
    model: Model | Appearance, image: Array, hidden: Mask, counts: Sequence[int]
) -> Floats:
    """(len(counts), h, w[, 3]): `fill` at each of these values of m, in little more time than one.

    >>> import eigencore as ec
    >>> faces = ec.sample()[:50]
    >>> fill_stages(ec.fit(faces), faces.images[9], np.eye(112, 92) > 0, range(30)).shape
    (30, 112, 92)
    """
    return patched(image, hidden, model.combine(filling_weights(model, image, hidden, counts)))


def patched(image: Array, hidden: Mask, guesses: Floats) -> Floats:
    """A copy of the image for each of the guesses, which supplies its hidden pixels.

    >>> patched(np.array([1, 2]), np.array([False, True]), np.array([[7, 8]]))
    array([[1, 8]])
    """
    return np.where(hidden if hidden.ndim == image.ndim else hidden[..., None], guesses, image)


def filling_weights(
    model: Model | Appearance, image: Array, hidden: Mask, counts: Sequence[int]
) -> Floats:
    """The weights of the faces that `fill_stages` fills from: a row for each m, padded with zeros.

    >>> import eigencore as ec
    >>> model = ec.fit([[0, 0], [2, 2], [4, 4]])
    >>> filling_weights(model, np.array([4, 0]), np.array([False, True]), [0, 1]).round(2)
    array([[0.  ],
           [0.94]])
    """
    model = Appearance.of(model)
    size = model.mean.shape[:2]
    if image.shape != model.mean.shape or hidden.shape != size or hidden.dtype != bool:
        raise ValueError(
            f"Give one image of shape {model.mean.shape} and a True or False mask of shape {size}, "
            f"not {image.shape} and {hidden.dtype} of {hidden.shape}."
        )
    counts = [min(check_count(m, model.rank), MOST_FILL_COMPONENTS) for m in counts]
    if model.shapes is None:
        return ridge(model.textures, image, hidden, max(counts, default=0))(counts)
    weights = model.project(image, max(counts, default=0), hidden=hidden)
    return weights * np.greater.outer(counts, np.arange(len(weights)))


def ridge(model: Model, image: Array, hidden: Mask, most: int) -> Callable[[Sequence[int]], Floats]:
    """A pixel model's `filling_weights`, as a quick function of any counts up to `most`.

    It is ridge regression on the visible pixels. A weight costs more the smaller its eigenvalue,
    and the first component left out stands for the detail that the fit should not chase.

    >>> import eigencore as ec
    >>> model = ec.fit([[0, 0], [2, 2], [4, 4]])
    >>> ridge(model, np.array([4, 0]), np.array([False, True]), 1)([1]).round(2)
    array([[0.94]])
    """
    visible = model.mean.copy()
    visible[~hidden] = image[~hidden]
    seen = model.project(visible, most)
    unseen = model.eigenfaces[:most, hidden].reshape(most, model.mean[hidden].size)
    overlap = np.eye(most) - unseen @ unseen.T  # of the eigenfaces, over the visible pixels

    def weights_at(counts: Sequence[int]) -> Floats:
        weights = np.zeros((len(counts), max(counts, default=0)))
        for row, m in zip(weights, counts, strict=True):
            costs = model.eigenvalues[min(m, model.rank - 1)] / model.eigenvalues[:m]
            row[:m] = np.linalg.solve(overlap[:m, :m] + np.diag(costs), seen[:m])
        return weights

    return weights_at


def rmse(image: ArrayLike, truth: ArrayLike) -> float:
    """The root mean square difference of two images.

    >>> rmse([1, 5], [3, 3])
    2.0
    """
    errors = np.asarray(image, float) - np.asarray(truth, float)
    return float(np.sqrt(np.vdot(errors, errors) / errors.size))
