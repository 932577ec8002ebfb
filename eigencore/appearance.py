"""PCA on shape and texture, which draws a sharp face where PCA on pixels draws a ghost.

Each face is split into a *texture*, the face with its features moved to where the mean face has
them, and a *shape*, which moves them back. Both get a PCA of their own, and the components of the
two form one list. docs/appearance.md explains the method.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencore._refining import Refiner
from eigencore.compression import build_up
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.flow import (
    Reference,
    Report,
    flows_to_learn,
    stacked,
    unheard,
    with_mirror_images,
)
from eigencore.images import Array, Floats, Shape, shape_within, shrink
from eigencore.pca import Model, check_count, fit, training_matrix
from eigencore.warping import GRID, mirrored, quick_warp, to_pixels, unwarp, warp

__all__ = ["Appearance", "fit_appearance", "warp"]

MOST_COMPONENTS = 200
MOST_SHAPE_COMPONENTS = 60  # later ones are mostly errors of the flow
FEWEST_FACES = 10
SHORTEST_SIDE = 20
# A large training set is sampled: 500 faces, or as few as 100 if they hold over 2^25 values.
SAMPLE_FACES, SAMPLE_VALUES = (100, 500), 2**25
REFINING_STEPS = 3
SHARPENING = 0.5  # gives the mean back the contrast that averaging takes from its features
# The trial against pixels: how many faces it rebuilds, from how many numbers, at what size.
TRIAL_FACES, TRIAL_COMPONENTS, TRIAL_PIXELS = 24, 50, 56 * 46
TRIAL_PIXEL_FACES = 1500  # the most that its pixel model learns from


@dataclass(frozen=True, eq=False)
class Shapes:
    """The PCA of the coarse shapes, and the means to measure the shape of a new face."""

    reference: Reference
    # (16, 16, 2): how much a move at each place changes the picture. The model is of the shapes
    # times this, so that it spends its components on eyes and outlines, not on a blank wall.
    effect: Floats
    model: Model

    @cached_property
    def components(self) -> Floats:
        """(rank, 16, 16, 2): the coarse shape that one unit of each weight adds."""
        return self.model.basis.reshape(-1, *self.effect.shape) / self.effect

    def weights_of(self, image: Array) -> Floats:
        """The weights of one face's shape."""
        return self.model.project((self.reference.shape_of(image) * self.effect).ravel())

    def combine(self, weights: Floats) -> Floats:
        """The coarse shapes that have these weights. That of the mean face is zero."""
        return np.tensordot(weights, self.components[: weights.shape[-1]], 1)


@dataclass(frozen=True, eq=False, repr=False)
class Appearance:
    """The mean face, and components that each change either its shape or its texture."""

    textures: Model
    shapes: Shapes | None  # None where the model is one of plain pixels
    is_shape: NDArray[np.bool_]  # (rank,): whether each component moves features or repaints them
    reason: str | None = None  # why `fit_appearance` chose pixels, if it did

    @classmethod
    def of(cls, model: Model | Appearance) -> Appearance:
        """Either kind of model as an `Appearance`. A pixel model's shapes are all zero.

        >>> import eigencore as ec
        >>> texture, shape = Appearance.of(ec.fit(ec.sample()[:5])).parts([900.0])
        >>> texture.shape, shape.shape, bool(shape.any())
        ((112, 92), (112, 92, 2), False)
        """
        return cls(model, None, np.zeros(model.rank, bool)) if isinstance(model, Model) else model

    def __repr__(self) -> str:
        shapes = self.is_shape.sum()
        return f"<Appearance: {shapes} shape and {self.rank - shapes} texture components>"

    @property
    def mean(self) -> Floats:
        """The mean face, shaped like one training face."""
        return self.textures.mean

    @property
    def rank(self) -> int:
        """The number of components."""
        return len(self.is_shape)

    @cached_property
    def sigmas(self) -> Floats:
        """(rank,), descending: the standard deviation of the training faces along each one."""
        if self.shapes is None:
            return self.textures.sigmas
        return self._interleave(self.textures.sigmas, self.shapes.model.sigmas)

    @property
    def nbytes(self) -> int:
        """The memory that the model holds once it is in use."""
        held = self.textures.eigenfaces.nbytes + self.mean.nbytes
        if self.shapes is None:
            return held
        held += self.shapes.model.eigenfaces.nbytes + self.shapes.reference.nbytes
        return held + self._refiner.nbytes

    def project(
        self, images: ArrayLike, m: int | None = None, *, hidden: ArrayLike | None = None
    ) -> Floats:
        """The weights of the first m components: (m,) for one image, (k, m) for k or `Faces`.

        They do not depend on m, so one call serves every smaller m. `hidden` is an (h, w) mask of
        pixels to ignore; `lab.fill` uses it.
        """
        m = self.rank if m is None else check_count(m, self.rank)
        if self.shapes is None:
            if hidden is not None:
                raise ValueError("A pixel model takes no mask. Use lab.fill instead.")
            return self.textures.project(images, m)
        stack = np.asarray(images)
        self.textures.project(stack, 0)  # refuses images of another size
        mask = np.zeros(self._size, bool) if hidden is None else np.asarray(hidden, bool)
        if mask.shape != self._size:
            raise ValueError(f"The mask must have the shape {self._size}, not {mask.shape}.")
        faces = stack.reshape(-1, *self.mean.shape)
        weights = stacked(lambda face: self._weights_of(face, mask), faces)
        return weights.reshape(*stack.shape[: -self.mean.ndim], self.rank)[..., :m]

    def parts(self, weights: ArrayLike) -> tuple[Floats, Floats]:
        """The texture (..., h, w[, 3]) and shape (..., h, w, 2) that have these (..., m) weights.

        The texture is the mean plus a weighted sum of components, and the shape is such a sum.
        """
        weights = np.asarray(weights, float)
        is_shape = self.is_shape[: check_count(weights.shape[-1], self.rank)]
        texture = self.textures.combine(weights[..., ~is_shape])
        if self.shapes is None:
            return texture, np.zeros((*weights.shape[:-1], *self._size, 2))
        return texture, to_pixels(self.shapes.combine(weights[..., is_shape]), self._size)

    def combine(self, weights: ArrayLike) -> Floats:
        """The images that have these (m,) or (k, m) weights: `warp(*parts(weights))`."""
        return self.textures.combine(weights) if self.shapes is None else warp(*self.parts(weights))

    def build_up(self, weights: Floats, counts: Sequence[int]) -> Floats:
        """The face from its first m `weights`, for each m of the ascending `counts`.

        It is several times as fast as `combine`, and bends the textures in float32 alone.
        """
        is_shape = self.is_shape[: len(weights)]
        moving = [int(is_shape[:m].sum()) for m in counts]
        painting = [m - moves for m, moves in zip(counts, moving, strict=True)]
        faces = build_up(self.textures, weights[~is_shape], painting)
        if self.shapes is not None:
            for face, moves in zip(faces, moving, strict=True):
                coarse = self.shapes.combine(weights[is_shape][:moves]).astype(np.float32)
                face[:] = quick_warp(face, to_pixels(coarse, self._size))
        return faces

    def reconstruct(self, images: ArrayLike, m: int | None = None) -> Floats:
        """The images rebuilt from their first m weights."""
        return self.combine(self.project(images, m))

    def split(self, image: ArrayLike) -> tuple[Floats, Floats]:
        """One image's own texture and shape. Unlike its `parts`, they keep all of its detail."""
        image = np.asarray(image, float)
        if image.shape != self.mean.shape:
            raise ValueError(f"Give one image of shape {self.mean.shape}, not {image.shape}.")
        if self.shapes is None:
            return image, np.zeros((*self._size, 2))
        shape = to_pixels(self.shapes.reference.shape_of(_finite(image)).astype(float), self._size)
        texture = unwarp(image, shape).astype(float)
        return texture + unwarp(image - warp(texture, shape), shape), shape  # undoes warp's blur

    @classmethod
    def _fit(
        cls, images: Array, coarse: Array, reference: Reference, report: Report = unheard
    ) -> Self:
        """The model of these faces, given their coarse shapes, and of their mirror images."""
        aligned = stacked(_straightened, images, coarse, report=lambda done: report(done / 3))
        textures = fit(with_mirror_images(aligned), MOST_COMPONENTS)
        report(0.9)
        # Judged on what the model can draw: moving a cluttered background gains it nothing.
        effect = _effect_of_moving(textures.reconstruct(aligned[:40], min(textures.rank, 25)))
        shapes = fit((np.concatenate([coarse, mirrored(coarse)]) * effect).reshape(-1, effect.size))
        # The two kinds of weight have the same unit, so the larger variance comes first.
        variances = np.append(textures.eigenvalues, shapes.eigenvalues[:MOST_SHAPE_COMPONENTS])
        is_shape = np.argsort(-variances, kind="stable")[:MOST_COMPONENTS] >= textures.rank
        is_shape[-1] |= not is_shape.any()  # a `Model` needs at least one component
        textures = replace(textures.only(range((~is_shape).sum())), mean=_sharpen(textures.mean))
        return cls(
            textures, Shapes(reference, effect, shapes.only(range(is_shape.sum()))), is_shape
        )

    @property
    def _size(self) -> Shape:
        return self.mean.shape[0], self.mean.shape[1]

    @cached_property
    def _refiner(self) -> Refiner:
        assert self.shapes is not None
        return Refiner(self.textures, self.shapes.components, self.is_shape, self.sigmas)

    def _weights_of(self, image: Array, hidden: NDArray[np.bool_]) -> Floats:
        """Measure the shape, straighten the face to get its texture, then refine both together."""
        assert self.shapes is not None
        _finite(image[~hidden])
        image, weights = image.astype(float), np.zeros(self.rank)
        # Flow needs a whole face, so the best guess so far stands in for any hidden pixels.
        for steps in (1, 1, REFINING_STEPS) if hidden.any() else (REFINING_STEPS,):
            if hidden.any():
                image[hidden] = self.combine(weights)[hidden]
            of_shape = self.shapes.weights_of(image)
            texture = unwarp(image, to_pixels(self.shapes.combine(of_shape), self._size))
            measured = self._interleave(self.textures.project(texture), of_shape)
            weights = self._refiner.refine(measured, image, hidden, steps)
        return weights

    def _interleave(self, of_texture: Floats, of_shape: Floats) -> Floats:
        merged = np.empty(self.rank)
        merged[~self.is_shape], merged[self.is_shape] = of_texture, of_shape
        return merged


def fit_appearance(
    faces: Faces | ArrayLike, progress: Callable[[float, str], object] | None = None
) -> Appearance:
    """PCA on the shape and texture of the training faces, or of an (n, h, w[, 3]) array.

    Where that would not beat PCA on pixels, the result is the pixel model, and its `reason` says
    why. `progress(share, text)` is called as the work goes from 0 to 1.

    >>> import eigencore as ec
    >>> faces = ec.sample()[:50]
    >>> shaped = fit_appearance(faces)
    >>> shaped.reason, shaped.project(faces.images[9], 20).shape
    (None, (20,))
    """
    report = _Progress(progress or (lambda share, text: None))
    faces = faces if isinstance(faces, Faces) else Faces.of(faces)
    try:
        result = _fit_or_explain(faces, report)
    except DataError:  # if the pixels cannot be fitted either, `fit` says why below
        result = "These faces are too much alike to learn how their shapes vary"
    if isinstance(result, str):
        report.begin("Fitting PCA to the pixels")
        pixels = fit(faces, MOST_COMPONENTS)
        result = replace(Appearance.of(pixels), reason=f"{result}, so plain pixels are used.")
    report.tell(1.0, "Done")
    return result


@dataclass
class _Progress:
    """Turns steps of known length into one share of the whole."""

    tell: Callable[[float, str], object]
    done: float = 0.0

    def begin(self, text: str, share: float = 0) -> Report:
        """Start a step that takes this share of the whole. It reports from 0 to 1 to the result."""
        start, self.done = self.done, self.done + share
        self.tell(start, text)
        return lambda part: self.tell(start + part * share, text)


def _fit_or_explain(faces: Faces, report: _Progress) -> Appearance | str:
    """The model of shape and texture, or the reason why it cannot help."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~faces.is_test))
    sample = faces[rows[: np.clip(SAMPLE_VALUES // faces.layout.size, *SAMPLE_FACES)]]
    if obstacle := _obstacle(sample):
        return obstacle

    learning, measuring, trying, _ = _shares_of_time(sample)
    on_trial = min(len(sample) // 5, TRIAL_FACES)  # the first few play the strangers
    step = report.begin("Finding the mean face", learning)
    reference = Reference.learn(sample.images[on_trial:], step)

    step = report.begin("Measuring the shape of each face", measuring)
    coarse = stacked(reference.shape_of, sample.images, report=step)

    step = report.begin("Comparing with plain pixels", trying)
    small = shrink(faces.images[rows[:TRIAL_PIXEL_FACES]], shape_within(faces.shape, TRIAL_PIXELS))
    pixels = fit(small[on_trial:], TRIAL_COMPONENTS)
    step(1 / 3)
    shaped = Appearance._fit(small[on_trial : len(sample)], coarse[on_trial:], reference)
    step(2 / 3)
    if not _beats(shaped, pixels, small[:on_trial]):
        return "Moving the features does not rebuild these faces any better"

    step = report.begin("Fitting PCA to the shapes and the textures", 1 - report.done)
    return Appearance._fit(sample.images, coarse, reference, step)


def _shares_of_time(sample: Faces) -> list[float]:
    """Of learning the reference, measuring the shapes, the trial and the last fit, as measured."""
    n, values = len(sample), sample.images.size
    costs = np.array([0.35 * flows_to_learn(n), n, 60 + 0.3 * n, 0.2 * n + values / 60_000])
    return (costs / costs.sum()).tolist()


def _obstacle(faces: Faces) -> str | None:
    """What rules out a model of shape and texture before any work is done, if anything."""
    from eigencore.photo import face_evidence  # slow to import

    if len(faces) < FEWEST_FACES:
        return f"It takes at least {FEWEST_FACES} training faces to learn how their shapes vary"
    if min(faces.shape) < SHORTEST_SIDE:
        return f"These images are under {SHORTEST_SIDE} pixels across, too small to show a shape"
    images = faces.grey().images
    mean = training_matrix(images)[0].mean.reshape(faces.shape)
    if np.sqrt(np.mean(mean**2)) < 0.25 * images[:50].std(axis=0).mean():
        return "The mean face has been subtracted from these images, which hides their features"
    if max(face_evidence(mean[None]), face_evidence(images[:12])) < 1:
        return "These images do not look like upright faces"
    return None


def _beats(shaped: Appearance, pixels: Model, unseen: Array) -> bool:
    """Whether shape and texture rebuilds these faces with less error, from as many numbers."""
    m = min(TRIAL_COMPONENTS, shaped.rank, pixels.rank)
    ours, theirs = (
        np.linalg.norm(each.reconstruct(unseen, m) - unseen) for each in (shaped, pixels)
    )
    return bool(ours < theirs)


def _straightened(image: Array, coarse: Array) -> Array:
    """The face's texture. Bytes stay bytes, which `fit` multiplies twice as fast."""
    texture = unwarp(image, to_pixels(coarse, image.shape[:2]))
    return texture.round().clip(0, 255).astype(np.uint8) if image.dtype == np.uint8 else texture


def _effect_of_moving(textures: Array) -> Floats:
    """(16, 16, 2): the change in a typical texture when one cell moves by the whole frame."""
    size = shape_within(textures.shape[1:], TRIAL_PIXELS)
    down, across = np.gradient(shrink(textures, size), 1 / size[0], 1 / size[1], axis=(1, 2))
    squares = np.stack([across, down]).reshape(2, len(textures), *size, -1) ** 2
    cells = shrink(squares.mean(axis=(1, 4)), GRID)
    cells += cells[:, :, ::-1] + 0.01 * cells.mean()  # the mirror images, and no cell counts zero
    return np.dstack(np.sqrt(cells / 2 * textures[0].size / cells[0].size))


def _finite(pixels: Array) -> Array:
    if not np.isfinite(pixels).all():
        raise DataError("The image holds NaN or infinite values. Fill or remove those first.")
    return pixels


def _sharpen(image: Floats) -> Floats:
    from eigencore._scipy import gaussian_filter

    return image + SHARPENING * (image - gaussian_filter(image, len(image) / 75, axes=(0, 1)))
