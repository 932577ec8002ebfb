"""Measure the shape of a face: the optical flow from it to a typical face."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigencore.images import LUMA, Array, Shape
from eigencore.pca import Model, fit
from eigencore.warping import GRID, mirrored, pixel_grid, tame, to_pixels, unwarp

# Flow is found roughly at the first of these sizes, and then at the first that is as tall as the
# faces, or else the last.
SIZES = ((56, 46), (78, 64), (112, 92))
# Each round of learning: how many faces it aligns, and how many components the reference may use
# to resemble a face. The first rounds allow none, so that all faces gather on the same mean.
ROUNDS = ((40, 0), (40, 0), (100, 0), (100, 4), (100, 10))
BLUR = 0.02  # of the flow, as a share of the frame
SHIFT_COST = 3.0  # in correlation, for a shift of the whole height: near matches are likelier

type Report = Callable[[float], object]  # is told how much of some work is done, from 0 to 1
type Stack = Sequence[Array] | Array


@dataclass(frozen=True, eq=False)
class Reference:
    """What aligned faces look like, at both sizes, with their lighting taken out."""

    small_mean: Array
    large: Model

    @classmethod
    def learn(cls, images: Array, report: Report) -> Self:
        """Align the faces to their mean, which gets sharper, and repeat."""
        fine = next((size for size in SIZES if size[0] >= images.shape[1]), SIZES[-1])
        small, large = zip(*(_details(each, fine) for each in images[: ROUNDS[-1][0]]), strict=True)
        shapes = np.zeros((len(small), *GRID, 2), np.float32)
        known, done = len(small), 0  # the first `known` shapes are up to date
        for faces, count in ROUNDS:
            report(done / flows_to_learn(len(small)))
            model = _fit_aligned(small[:known], shapes[:known], count)
            shapes[:faces] = _realigned(small[:faces], shapes[:faces], model)
            known, done = faces, done + len(small[:faces])
        return cls(_fit_aligned(small, shapes, 0).mean, _fit_aligned(large, shapes, count))

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        return self.small_mean.nbytes + self.large.mean.nbytes + self.large.eigenfaces.nbytes

    def shape_of(self, image: Array) -> Array:
        """The coarse shape that bends the typical face into this (h, w) or (h, w, 3) one."""
        small, large = _details(image, self.large.mean.shape[:2])
        return _flow(large, _lookalike(self.large, large, _flow(small, self.small_mean)))


def flows_to_learn(count: int) -> int:
    """How many flows `Reference.learn` finds, given this many faces."""
    return sum(min(count, faces) for faces, _ in ROUNDS)


def unheard(share: float) -> None:
    """The `Report` of work that nobody follows."""


def stacked(work: Callable[..., Array], *columns: Stack, report: Report = unheard) -> Array:
    """`map`, as one array. A second thread would save a tenth, and slow every other thread."""
    results = []
    for done, arguments in enumerate(zip(*columns, strict=True)):
        report(done / len(columns[0]))
        results.append(work(*arguments))
    return np.array(results)


def with_mirror_images(images: Array) -> Array:
    """These (n, h, w, ...) images, then each seen in a mirror: twice as many faces for free."""
    return np.concatenate([images, images[:, :, ::-1]])


def _realigned(details: Stack, shapes: Array, model: Model) -> Array:
    found = stacked(lambda d, shape: _flow(d, _lookalike(model, d, shape)), details, shapes)
    mean = found.mean(axis=0)
    return found - (mean + mirrored(mean)) / 2  # or the reference would drift from round to round


def _fit_aligned(details: Stack, shapes: Array, count: int) -> Model:
    aligned = stacked(unwarp, details, to_pixels(shapes, details[0].shape))
    model = fit(with_mirror_images(aligned), max(1, count))
    return model if count else model.only([])


def _lookalike(model: Model, detail: Array, shape: Array) -> Array:
    """The typical face, given this one's glasses or beard as far as the model can."""
    if not model.rank:
        return model.mean
    return model.reconstruct(unwarp(detail, to_pixels(shape, detail.shape)))


def _details(image: Array, fine: Shape) -> tuple[Array, Array]:
    """The face in grey at both sizes, with even brightness and contrast all over."""
    grey = image @ LUMA if image.ndim == 3 else image.astype(float)
    grey = ((grey - grey.mean()) / (grey.std() or 1)).astype(np.float32)
    return _detail(grey, SIZES[0]), _detail(grey, fine)


def _detail(grey: Array, size: Shape) -> Array:
    from eigencore._opencv import cv2

    interpolation = cv2.INTER_AREA if len(grey) >= size[0] else cv2.INTER_CUBIC
    grey = cv2.resize(grey, size[::-1], interpolation=interpolation)
    detail = grey - cv2.GaussianBlur(grey, (0, 0), size[0] / 12)
    contrast = cv2.GaussianBlur(detail**2, (0, 0), size[0] / 8)
    return detail / np.sqrt(contrast + 0.2 * contrast.mean() + 1e-12)


def _flow(detail: Array, reference: Array) -> Array:
    """The coarse shape from one to the other, by dense inverse search (Kroeger et al., 2016)."""
    from eigencore._opencv import cv2

    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    search.setFinestScale(0)
    search.setPatchStride(4)
    search.setGradientDescentIterations(16)
    if detail.shape != SIZES[0]:  # this polish is finer than `tame` keeps of a larger flow
        search.setVariationalRefinementIterations(0)
    start = np.full((*detail.shape, 2), _offset(detail, reference), np.float32)
    pair = (np.clip(128 + 50 * each, 0, 255).astype(np.uint8) for each in (detail, reference))
    return tame(search.calc(*pair, start), BLUR)


def _offset(detail: Array, reference: Array) -> Array:
    """The one (x, y) shift that best matches the eyes, nose and mouth.

    Flow searches only nearby, so without this start it loses the features of a turned head.
    """
    from eigencore._opencv import cv2

    height, width = detail.shape
    top, bottom, side = round(0.36 * height), round(0.86 * height), round(0.22 * width)
    features = reference[top:bottom, side:-side].astype(np.float32)
    with_room_below = np.vstack([detail, np.zeros_like(detail[: height // 14])])
    matches = cv2.matchTemplate(with_room_below, features, cv2.TM_CCORR_NORMED)
    offsets = np.array([side, top]) - pixel_grid(matches.shape)
    scores = matches - SHIFT_COST * np.sum((offsets / height) ** 2, axis=-1)
    return offsets.reshape(-1, 2)[scores.argmax()]
