"""The scatter matrices that a student may have arrived at: the right one, and the likely others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigencore._blocks import DataMatrix
from eigencore._lazy import lazy_property
from eigencore._rows import row_blocks
from eigencore.checking import slips
from eigencore.checking.scatter import Axes, PixelAxes, Scatter
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats
from eigencore.pca import Model


@dataclass(frozen=True, eq=False)
class Attempt:
    """One way to centre the faces and multiply them. Pixels are in upright order."""

    slips: Slips
    scatter: Scatter
    pixels: Array  # (faces, d): every face, as this attempt holds it
    rows: Array  # those that went into the scatter matrix
    mean: Floats  # their true mean
    offset: Floats  # what was taken off each face
    levels_faces: bool = False  # whether each face then lost its own average as well

    @property
    def is_centred(self) -> bool:
        return set(self.slips) <= {slips.ALL_FACES}

    def centred(self, faces: Array) -> Floats:
        """These faces, as this attempt believes them to be centred."""
        vectors = self.pixels[faces] - self.offset
        return vectors - vectors.mean(axis=1, keepdims=True) if self.levels_faces else vectors

    def weights(self, faces: Array, vectors: Floats) -> Floats:
        """(faces, k): these faces, centred, times each of k vectors."""
        blocks = row_blocks(len(faces), len(self.mean))
        return np.vstack([self.centred(faces[part]) @ vectors.T for part in blocks])

    def scales(self) -> Iterator[tuple[Slips, float]]:
        """What the scatter matrix may have been multiplied by, each with all its slips."""
        n = len(self.rows)
        divisors: dict[Slips, int] = {(): n - 1, (slips.BY_N,): n, (slips.UNDIVIDED,): 1}
        for how, divisor in divisors.items():
            yield self.slips + how, 1 / divisor
        if self.slips == (slips.WRONG_AXIS,) and len(self.mean) > 1:  # np.cov(X) does just this
            yield (slips.FACES_FOR_PIXELS,), 1 / (len(self.mean) - 1)
        if slips.OVERFLOW not in self.slips:
            for how, divisor in divisors.items():
                yield (*self.slips, slips.UNIT_PIXELS, *how), 1 / divisor / 255**2


@dataclass
class Centrings:
    """The attempts on some rows that centre in floats. They all follow from those rows' fit."""

    pixels: Array
    rows: Array
    model: Model
    slips: Slips = ()

    @lazy_property
    def right(self) -> Attempt:
        axes = Axes.of(self.model)
        core = np.diag(np.pad(self.model.singular_values**2, (0, len(axes.extra))))
        mean = self.model.mean.ravel()
        return Attempt(self.slips, Scatter(axes, core, True), self.pixels, self.rows, mean, mean)

    @lazy_property
    def wrong(self) -> list[Attempt]:
        mean, axes, core = self.right.mean, self.right.scatter.axes, self.right.scatter.core
        nothing, average = np.zeros_like(mean), np.full_like(mean, mean.mean())
        grey = axes.from_pixels(np.full_like(mean, len(mean) ** -0.5))

        def about(offset: Floats) -> Floats:
            miss = axes.from_pixels(mean - offset)
            return core + np.outer(miss, miss * len(self.rows))

        def levelled(matrix: Floats) -> Floats:
            matrix = matrix - np.outer(grey, grey @ matrix)
            return matrix - np.outer(matrix @ grey, grey)

        uncentred = about(nothing)
        ways = [
            (slips.NOT_CENTRED, uncentred, nothing),
            (slips.WRONG_AXIS, levelled(uncentred), nothing),
            (slips.WRONG_AXIS, levelled(core), nothing),  # np.cov then centred it again
            (slips.NO_AXIS, about(average), average),
        ]
        faces = self.pixels, self.rows, mean
        return [
            Attempt(
                (*self.slips, slip), Scatter(axes, wrong), *faces, off, slip is slips.WRONG_AXIS
            )
            for slip, wrong, off in ways
        ]


def overflows(pixels: Array, rows: Array, mean: Floats) -> Iterator[Attempt]:
    """The attempts that stay in uint8 for the subtraction, the product or both."""
    for held in _held_in_bytes(pixels, mean):
        data = DataMatrix(held, rows)
        centred = data.product(axis=0)
        product = np.rint(centred + np.outer(data.mean, data.mean * len(rows)))
        wrapped = product.astype(np.int64).astype(np.uint8).astype(float)
        for core in (wrapped,) if held is pixels else (wrapped, product, centred):
            scatter = Scatter(PixelAxes(), core)
            yield Attempt((slips.OVERFLOW,), scatter, held, rows, mean, np.zeros_like(mean))


def _held_in_bytes(pixels: Array, mean: Floats) -> Iterator[Array]:
    yield pixels
    yield pixels - mean.astype(np.uint8)
    yield pixels - np.where(pixels < mean, *np.array([mean, np.ceil(mean)], np.uint8))  # X[:] = ...
