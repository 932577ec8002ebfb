"""Where PCA on pixels fails: the same face, a little to one side."""

from dataclasses import dataclass

import numpy as np

from eigencore.images import Array, Floats
from eigencore.pca import Model

MOST_COMPONENTS = 300
FURTHEST = 0.15  # of the width
MOST_STOPS = 14  # to each side


@dataclass(frozen=True)
class Shifted:
    m: int
    shifts: list[int]  # in pixels to the right, ascending
    images: Array  # (len(shifts), ...)
    projections: Floats  # the same shape
    errors: Floats  # (len(shifts),): RMSE


def shift_and_project(model: Model, image: Array) -> Shifted:
    """Slide one (h, w) or (h, w, 3) image sideways, repeating its edge, and rebuild it each time.

    >>> from eigencore import fit, sample
    >>> shifted = shift_and_project(fit(sample()), sample().images[0])
    >>> shifted.shifts[shifted.errors.argmin()]
    0
    """
    width, m = image.shape[1], min(model.rank, MOST_COMPONENTS)
    furthest = max(1, round(FURTHEST * width))
    # Single pixels near zero, where most changes, and wider steps further out if need be.
    steps = np.arange(min(furthest, MOST_STOPS) + 1)
    right = steps + np.rint((furthest - steps[-1]) * (steps / steps[-1]) ** 3).astype(int)
    shifts = np.union1d(-right, right).tolist()
    images = np.stack([image.take(np.arange(width) - shift, 1, mode="clip") for shift in shifts])
    projections = model.reconstruct(images, m)
    errors = np.sqrt(((images - projections) ** 2).reshape(len(shifts), -1).mean(axis=1))
    errors[errors < 1e-9 * errors.max()] = 0  # rounding, where the face comes back exactly
    return Shifted(m, shifts, images, projections, errors)
