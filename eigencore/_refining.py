"""Adjust a face's weights until the picture that they draw matches the face."""

import numpy as np
from numpy.typing import NDArray

from eigencore.images import Array, Floats, shape_within, shrink
from eigencore.pca import Model
from eigencore.warping import pixel_grid, quick_warp, to_pixels

WORKING_VALUES = 6000  # larger images are compared at a smaller size
# Neighbouring pixels err together, so a picture is worth about this many separate measurements.
MEASUREMENTS = 300


class Refiner:
    """Gauss-Newton steps on the squared error, plus a cost for weights far from the mean."""

    def __init__(
        self, textures: Model, coarse: Floats, is_shape: NDArray[np.bool_], sigmas: Floats
    ) -> None:
        height, width, *channels = textures.mean.shape
        self._size = shape_within((height, width), WORKING_VALUES // (3 if channels else 1))
        self._mean = shrink(textures.mean[None], self._size)[0]
        # The components go on the last axis, scaled so that the unknowns are in units of σ, and
        # the pixels are scaled to suit float32 whatever their range.
        self._unit = sigmas[0]
        painted = np.moveaxis(shrink(textures.eigenfaces, self._size), 0, -1)
        moved = np.moveaxis(to_pixels(coarse, self._size), 0, -1)
        self._textures = (painted * sigmas[~is_shape] / self._unit).astype(np.float32, order="C")
        self._shapes = (moved * sigmas[is_shape]).astype(np.float32, order="C")
        self._order, self._sigmas = np.argsort(is_shape, kind="stable"), sigmas

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        return self._mean.nbytes + self._textures.nbytes + self._shapes.nbytes

    def refine(
        self, weights: Floats, image: Floats, hidden: NDArray[np.bool_], steps: int
    ) -> Floats:
        """Better weights than these for one image, judged by the pixels that are not hidden."""
        target = shrink(image[None], self._size)[0]
        seen = shrink(hidden[None].astype(float), self._size)[0] < 0.01
        if not seen.any():
            return np.zeros_like(weights)
        scores = (weights / self._sigmas)[self._order]
        for _ in range(steps):
            drawn, slopes = self._draw(scores.astype(np.float32))
            errors = ((target - drawn) / self._unit).astype(np.float32)
            errors[~seen], slopes[~seen] = 0, 0
            errors, slopes = errors.ravel(), slopes.reshape(-1, len(scores))
            curvature = slopes.T @ slopes
            cost = errors @ errors / (MEASUREMENTS * seen.mean()) + 1e-6 * curvature.max()
            curvature += cost * np.eye(len(scores), dtype=np.float32)
            scores = scores + np.linalg.solve(curvature, errors @ slopes - cost * scores)
        return scores[np.argsort(self._order)] * self._sigmas

    def _draw(self, scores: Array) -> tuple[Floats, Array]:
        """The picture, and how each of its values changes with each score."""
        of_texture, of_shape = np.split(scores, [self._textures.shape[-1]])
        texture = self._mean + np.tensordot(self._textures, of_texture, 1) * self._unit
        shape = np.tensordot(self._shapes, of_shape, 1)
        nearest = np.rint(pixel_grid(self._size) + shape).astype(int)
        x, y = np.moveaxis(nearest.clip(0, np.array(self._size[::-1]) - 1), -1, 0)
        down, across = np.gradient(texture / self._unit, axis=(0, 1))
        gradient = np.stack([quick_warp(across, shape), quick_warp(down, shape)], -1)
        by_shape = gradient.reshape(*self._size, -1, 2) @ self._shapes
        slopes = [self._textures[y, x], by_shape.reshape(*texture.shape, -1)]
        return quick_warp(texture, shape), np.concatenate(slopes, axis=-1)
