"""The data matrix, read a block at a time so that no float copy of all of it is ever made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from eigencore._lazy import lazy_property
from eigencore.errors import DataError
from eigencore.images import Array, Floats, as_bytes

# Bytes less 128 lie within 2^7, so 2^10 products of two add up to at most 2^24: the largest
# count that float32 holds without rounding. Such blocks multiply exactly, at twice the speed.
EXACT_BLOCK = 1024
BLOCK = 2048


@dataclass
class DataMatrix:
    """Some rows of an (N, d) array, as n faces by d pixels."""

    source: Array
    rows: Array | None = None  # None means all

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source if self.rows is None else self.rows), self.source.shape[1]

    @lazy_property
    def mean(self) -> Floats:
        """The mean face."""
        wide_enough = np.uint32 if self.source.dtype == np.uint8 else np.float64
        total = np.zeros(self.shape[1])
        for _, block in self._blocks(axis=0, size=128):
            total += block.sum(axis=0, dtype=wide_enough)
        return _finite(total) / self.shape[0]

    def centred(self, axis: int, size: int = BLOCK) -> Iterator[tuple[slice, Floats]]:
        """Blocks of faces (axis 0) or of pixels (axis 1), with the mean face taken off."""
        return self._less(self.mean, axis, size)

    def product(self, axis: int) -> Floats:
        """Of the centred X: XᵀX, summed over faces (axis 0), or XXᵀ, over pixels (axis 1)."""
        n, d = self.shape
        try:
            shift = np.full(d, 128.0)
            product, sums = self._accumulate(self._bytes_less_128(axis), axis, np.float32)
        except _NotBytes:
            shift, blocks = self._roughly_centred(axis)
            product, sums = self._accumulate(blocks, axis, np.float64)

        # Centre what is left. Scaling by n first keeps whole numbers whole, and so exact.
        if axis == 0:
            vars(self)["mean"] = shift + sums / n  # saves `mean` its own pass over the data
            product *= n
            product -= np.outer(sums, sums)
            product /= n
        else:
            for along in (0, 1):
                totals = product.sum(axis=along, keepdims=True)
                product *= n
                product -= totals
            product /= n * n
        return _finite(product)

    def _accumulate(self, blocks: Iterator[Array], axis: int, dtype: type) -> tuple[Floats, Floats]:
        """Multiply each block in its own precision, and add products and sums up in float64."""
        side = self.shape[1 - axis]
        product, sums = np.zeros((side, side)), np.zeros(side)
        # Rows a power of two apart fight over the CPU's cache; padding saves a third of the time.
        square: Array = np.empty((side, side + 16), dtype)[:, :side]
        for block in blocks:
            terms = block.T if axis else block
            product += np.matmul(terms.T, terms, out=square)
            sums += np.ones(len(terms), dtype) @ terms
        return product, sums

    def _bytes_less_128(self, axis: int) -> Iterator[Array]:
        for _, block in self._blocks(axis, EXACT_BLOCK):
            if (pixels := as_bytes(block)) is None:
                raise _NotBytes
            yield (pixels ^ np.uint8(128)).view(np.int8).astype(np.float32)

    def _roughly_centred(self, axis: int) -> tuple[Floats, Iterator[Array]]:
        """A shift near enough to the mean to prevent cancellation, and the blocks less it."""
        sample = self._faces(slice(None, None, max(1, self.shape[0] // 64))).astype(float)
        shift = sample.mean(axis=0)
        if axis == 0 and shift @ shift < 32 * sample.var(axis=0).sum():
            # The mean is small beside the spread, so taking it off afterwards loses at most
            # five of float64's 53 bits, and the data need not be copied.
            return shift * 0, (np.asarray(block, float) for _, block in self._blocks(axis, BLOCK))
        return shift, (block for _, block in self._less(shift, axis, BLOCK))

    def _less(self, face: Floats, axis: int, size: int) -> Iterator[tuple[slice, Floats]]:
        """Blocks less one face. They share a buffer, so use each before asking for the next."""
        buffer = np.empty(min(size, self.shape[axis]) * self.shape[1 - axis])
        for part, block in self._blocks(axis, size):
            out = buffer[: block.size].reshape(block.shape)
            yield part, np.subtract(block, face[part] if axis else face, out=out)

    def _blocks(self, axis: int, size: int) -> Iterator[tuple[slice, Array]]:
        for start in range(0, self.shape[axis], size):
            part = slice(start, start + size)
            yield part, self._faces(slice(None), part) if axis else self._faces(part)

    def _faces(self, faces: slice, pixels: slice = slice(None)) -> Array:
        return self.source[faces if self.rows is None else self.rows[faces], pixels]


class _NotBytes(Exception):
    """Some value is not a whole number in 0..255."""


def _finite(result: Floats) -> Floats:
    if not np.isfinite(result).all():
        raise DataError("The faces hold NaN or infinite values. Fill or remove those first.")
    return result
