"""The scatter matrices that a student may have arrived at: the right one, and the likely others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore._rows import row_blocks
from eigencore.checking import slips
from eigencore.checking.scatter import Axes, PixelAxes, Scatter
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats
from eigencore.pca import Model, fit


@dataclass(frozen=True, eq=False)
class Attempt:
    """One way to centre the faces and multiply them. Pixels are in upright order."""

    slips: Slips
    scatter: Scatter
    pixels: Array  # (faces, d): every face, as this attempt holds it
    rows: Array  # those that went into the scatter matrix
    mean: Floats  # their true mean
    offset: Floats  # what was taken off each face
    removes_brightness: bool = False  # whether each face then lost its own average as well
    spread: Floats | None = None  # what each pixel was divided by, if they were standardised

    @property
    def is_centred(self) -> bool:
        """Whether it does no more to the pixels than take the mean face off."""
        return set(self.slips) <= {slips.ALL_FACES}

    def centred(self, faces: Array) -> Floats:
        """These faces, as this attempt believes them to be centred."""
        vectors = self.pixels[faces] - self.offset
        return vectors - vectors.mean(axis=1, keepdims=True) if self.removes_brightness else vectors

    def weights(self, faces: Array, vectors: Floats) -> Floats:
        """(faces, k): these faces, centred, times each of k vectors."""
        blocks = row_blocks(len(faces), len(self.mean))
        return np.vstack([self.centred(faces[part]) @ vectors.T for part in blocks])

    def ways_to_centre(self) -> Iterator[Attempt]:
        """How a face may have been centred before it was projected on these eigenvectors.

        `np.cov` centres by itself, so right eigenvectors do not show that the face was centred.
        """
        yield self
        if self.is_centred:
            for slip, level in ((slips.MEAN_NOT_TAKEN_OFF, 0), (slips.NO_AXIS, self.mean.mean())):
                offset = np.full_like(self.mean, level)
                yield replace(self, slips=(*self.slips, slip), offset=offset)

    def units(self) -> Iterator[tuple[Slips, float]]:
        """What all the pixels may have been multiplied by, each with the slips that this adds."""
        yield (), 1
        if self.spread is not None:  # `np.std` and scikit-learn divide by n, `np.corrcoef` by n - 1
            yield (), (len(self.rows) / (len(self.rows) - 1)) ** 0.5
        elif slips.OVERFLOW not in self.slips:
            yield (slips.UNIT_PIXELS,), 1 / 255

    def scales(self) -> Iterator[tuple[Slips, float]]:
        """What the scatter matrix may have been multiplied by, each with all its slips."""
        n = len(self.rows)
        divisors: dict[Slips, int] = {(): n - 1, (slips.BY_N,): n, (slips.UNDIVIDED,): 1}
        for unit_slips, unit in self.units():
            for divisor_slips, divisor in divisors.items():
                yield self.slips + unit_slips + divisor_slips, unit**2 / divisor
        if self.slips == (slips.WRONG_AXIS,) and len(self.mean) > 1:  # np.cov(X) does just this
            yield (slips.FACES_FOR_PIXELS,), 1 / (len(self.mean) - 1)


def rightly_centred(pixels: Array, rows: Array, model: Model, found: Slips = ()) -> Attempt:
    """The attempt that takes the mean face off, given the fit of these rows."""
    axes = Axes.of(model)
    core = np.diag(np.pad(model.singular_values**2, (0, len(axes.extra))))
    mean = model.mean.ravel()
    return Attempt(found, Scatter(axes, core, is_diagonal=True), pixels, rows, mean, mean)


def wrongly_centred(right: Attempt) -> Iterator[Attempt]:
    """The attempts that take something else off. They follow from the right one, with no fit."""
    mean, axes, core = right.mean, right.scatter.axes, right.scatter.core
    nothing, average = np.zeros_like(mean), np.full_like(mean, mean.mean())
    grey = axes.from_pixels(np.full_like(mean, len(mean) ** -0.5))

    def about(offset: Floats) -> Floats:
        miss = axes.from_pixels(mean - offset)
        return core + np.outer(miss, miss * len(right.rows))

    def without_brightness(matrix: Floats) -> Floats:
        matrix = matrix - np.outer(grey, grey @ matrix)
        return matrix - np.outer(matrix @ grey, grey)

    def attempt(slip: slips.Slip, matrix: Floats, offset: Floats) -> Attempt:
        return replace(
            right,
            slips=(*right.slips, slip),
            scatter=Scatter(axes, matrix),
            offset=offset,
            removes_brightness=slip is slips.WRONG_AXIS,
        )

    yield attempt(slips.NOT_CENTRED, about(nothing), nothing)
    yield attempt(slips.WRONG_AXIS, without_brightness(about(nothing)), nothing)
    yield attempt(slips.WRONG_AXIS, without_brightness(core), nothing)  # then centred by np.cov
    yield attempt(slips.NO_AXIS, about(average), average)


def standardised(right: Attempt) -> Iterator[Attempt]:
    """The attempt that divides each pixel by its standard deviation."""
    spread = right.pixels[right.rows].std(axis=0, ddof=1, dtype=float)
    spread[spread == 0] = 1  # as scikit-learn does
    pixels = right.pixels / spread
    found = (*right.slips, slips.STANDARDISED)
    attempt = rightly_centred(pixels, right.rows, fit(pixels[right.rows]), found)
    yield replace(attempt, spread=spread)


def overflowed(right: Attempt, pixels: Array) -> Iterator[Attempt]:
    """The attempts that stay in uint8 for the subtraction, the product or both."""
    rows, mean = right.rows, right.mean
    for held in _held_in_bytes(pixels, mean):
        data = DataMatrix(held, rows)
        centred = data.product(axis=0)
        product = np.rint(centred + np.outer(data.mean, data.mean * len(rows)))
        wrapped = product.astype(np.int64).astype(np.uint8).astype(float)
        for core in (wrapped,) if held is pixels else (wrapped, product, centred):
            scatter = Scatter(PixelAxes(), core)
            yield Attempt((slips.OVERFLOW,), scatter, held, rows, mean, np.zeros_like(mean))


def _held_in_bytes(pixels: Array, mean: Floats) -> Iterator[Array]:
    """The pixels as they are, less a uint8 mean, and after `X[:] = X - mean`."""
    yield pixels
    yield pixels - mean.astype(np.uint8)
    # Storing a float in a byte rounds it towards zero, so up where it is negative.
    yield pixels - np.where(pixels < mean, *np.array([mean, np.ceil(mean)], np.uint8))
