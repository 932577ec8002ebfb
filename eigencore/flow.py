"""Measure the shape of a face: the optical flow from it to a typical face."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigencore.images import Array, Shape, one_channel
from eigencore.pca import Model, fit
from eigencore.warping import GRID, mirrored, pixel_grid, tame, to_pixels, unwarp

# Flow is found at these two sizes, whatever the size of the faces.
SMALL, LARGE = (56, 46), (112, 92)
# For each round of learning, how many components the reference may use to resemble a face.
# The first rounds allow none, so that all faces gather on one and the same mean.
ROUNDS = (0, 0, 0, 3, 6, 10)
BLUR = 0.02  # of the flow, as a share of the frame
SHIFT_COST = 3.0  # in correlation, for a shift of the whole height: near matches are likelier


@dataclass(frozen=True, eq=False)
class Reference:
    """What aligned faces look like, at both sizes, with their lighting taken out."""

    small: Model
    large: Model

    @classmethod
    def learn(cls, images: Array, report: Callable[[float], object]) -> Self:
        """Align the faces to their mean, which gets sharper, and repeat."""
        details = [_detail(image, SMALL) for image in images]
        shapes = np.zeros((len(images), *GRID, 2), np.float32)
        for done, count in enumerate(ROUNDS):
            report(done / len(ROUNDS))
            shapes = _realign(details, shapes, count)
        large_details = [_detail(image, LARGE) for image in images]
        return cls(*(_fit_aligned(each, shapes, ROUNDS[-1]) for each in (details, large_details)))

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        return sum(model.eigenfaces.nbytes + model.mean.nbytes for model in vars(self).values())

    def shape_of(self, image: Array) -> Array:
        """The coarse shape that bends the typical face into this (h, w) or (h, w, 3) one."""
        small, large = _detail(image, SMALL), _detail(image, LARGE)
        shape = _flow(small, self.small.mean)
        shape = _flow(small, _lookalike(self.small, small, shape))
        return _flow(large, _lookalike(self.large, large, shape))


def in_parallel(work: Callable[..., Array], *columns: Iterable[Array]) -> Array:
    """`map` on two threads, stacked. OpenCV lets other threads run while it works."""
    with ThreadPoolExecutor(2) as pool:
        return np.array(list(pool.map(work, *columns)))


def with_mirror_images(images: Array) -> Array:
    """These (n, h, w, ...) images, then each seen in a mirror: twice as many faces for free."""
    return np.concatenate([images, images[:, :, ::-1]])


def _realign(details: list[Array], shapes: Array, count: int) -> Array:
    model = _fit_aligned(details, shapes, count)
    found = in_parallel(lambda d, shape: _flow(d, _lookalike(model, d, shape)), details, shapes)
    mean = found.mean(axis=0)
    return found - (mean + mirrored(mean)) / 2  # or the reference would drift from round to round


def _fit_aligned(details: list[Array], shapes: Array, count: int) -> Model:
    aligned = in_parallel(unwarp, details, to_pixels(shapes, details[0].shape))
    model = fit(with_mirror_images(aligned), max(1, count))
    return model if count else model.only([])


def _lookalike(model: Model, detail: Array, shape: Array) -> Array:
    """The typical face, given this one's glasses or beard as far as the model can."""
    if not model.rank:
        return model.mean
    return model.reconstruct(unwarp(detail, to_pixels(shape, detail.shape)))


def _detail(image: Array, size: Shape) -> Array:
    """The face in grey at this size, with even brightness and contrast all over."""
    from eigencore._opencv import cv2

    grey = one_channel(image).astype(float)
    grey = ((grey - grey.mean()) / (grey.std() or 1)).astype(np.float32)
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
    with_room_below = np.pad(detail, ((0, height // 14), (0, 0)))
    matches = cv2.matchTemplate(with_room_below, features, cv2.TM_CCORR_NORMED)
    offsets = np.array([side, top]) - pixel_grid(matches.shape)
    scores = matches - SHIFT_COST * np.sum((offsets / height) ** 2, axis=-1)
    return offsets.reshape(-1, 2)[scores.argmax()]
