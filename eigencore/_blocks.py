"""The data matrix, read a block at a time so that no float copy of all of it is ever made."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigencore._rows import row_blocks
from eigencore.errors import DataError
from eigencore.images import Array, Floats, as_bytes

BLOCK = 2048
STRIP = 512  # rows of a product that are worked out at a time: a multiple of FEW_ROWS
NARROW_BLOCK = 512  # faster for a few vectors, since it stays in the CPU's cache
CACHED_VALUES = 2**15  # as many floats as stay in that cache
FEW_ROWS = 16  # of a product, which stay there too
# Float32 holds every whole number up to this one. While all their sums stay below it, whole
# numbers multiply exactly in float32, at twice the speed of float64.
FLOAT32_EXACT = 2**24


@dataclass
class DataMatrix:
    """Some rows of an (N, d) array, as n faces by d pixels."""

    source: Array
    rows: Array | None = None  # None means all

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source if self.rows is None else self.rows), self.source.shape[1]

    @cached_property
    def mean(self) -> Floats:
        """The mean face."""
        wide_enough = np.uint32 if self.source.dtype == np.uint8 else np.float64
        total = np.zeros(self.shape[1])
        for _, block in self._blocks(axis=0, size=128):
            total += block.sum(axis=0, dtype=wide_enough)
        return _finite(total) / self.shape[0]

    @cached_property
    def sum_of_squares(self) -> float:
        """Of the centred X. It equals the sum of all the squared singular values."""
        return sum(float(np.vdot(block, block)) for _, block in self.centred(axis=0, size=128))

    @cached_property
    def rounding(self) -> float:
        """About how far storing a value may have moved it."""
        n, d = self.shape
        size = np.abs(self.mean).max() + (self.sum_of_squares / (n * d)) ** 0.5
        is_short_float = self.source.dtype.kind == "f" and self.source.itemsize < 8
        if is_short_float and not all(_is_whole(block) for _, block in self._blocks(0, 128)):
            return float(np.finfo(self.source.dtype).eps) * size
        return np.finfo(float).eps * size

    def centred(self, axis: int, size: int = BLOCK) -> Iterator[tuple[slice, Floats]]:
        """Blocks of faces (axis 0) or of pixels (axis 1), with the mean face taken off."""
        return self._less(self.mean, axis, size)

    def mixed(self, mixes: Floats) -> Floats:
        """(k, n) -> (k, d): `mixes` times the centred X."""
        result = np.empty((len(mixes), self.shape[1]))
        for part, block in self.centred(axis=1, size=NARROW_BLOCK):
            np.matmul(mixes, block, out=result[:, part])
        return result

    def dots(self, columns: Floats) -> Floats:
        """(d, ...) -> (n, ...): the centred X times `columns`."""
        result = np.zeros((self.shape[0], *columns.shape[1:]))
        for part, block in self.centred(axis=1, size=NARROW_BLOCK):
            result += block @ columns[part]
        return result

    def product(self, axis: int) -> Floats:
        """Of the centred X: XᵀX, summed over faces (axis 0), or XXᵀ, over pixels (axis 1)."""
        n, d = self.shape
        # Fractions are most often bytes that were divided by 255.
        scale = 255 if as_bytes(self._faces(slice(1))) is None else 1
        try:
            # Any whole numbers would do. These keep the sums small, and so the blocks large.
            shift = np.full(d, 128.0) if axis else np.rint(self._sample().mean(axis=0) * scale)
            blocks = self._bytes_less(shift, axis, scale)
            product, sums = self._accumulate(blocks, axis, np.float32)
        except _NotBytes:
            scale = 1
            shift, blocks = self._roughly_centred(axis)
            product, sums = self._accumulate(blocks, axis, np.float64)

        # Centre what is left. Scaling by n first keeps whole numbers whole, and so exact.
        if axis == 0:
            vars(self)["mean"] = (shift + sums / n) / scale  # saves `mean` its own pass
            for start in range(0, d, FEW_ROWS):
                rows = product[start : start + FEW_ROWS]
                rows *= n
                rows -= np.outer(sums[start : start + FEW_ROWS], sums)
                rows /= n * scale**2
        else:
            for along in (0, 1):
                totals = product.sum(axis=along, keepdims=True)
                product *= n
                product -= totals
            product /= (n * scale) ** 2
        vars(self)["sum_of_squares"] = max(0.0, float(product.trace()))  # saves a pass too
        return _finite(product)

    def _accumulate(self, blocks: Iterator[Array], axis: int, dtype: type) -> tuple[Floats, Floats]:
        """Multiply each block in its own precision, and add products and sums up in float64.

        The product is symmetric, so only its lower half is added up, a strip of rows at a time.
        """
        side = self.shape[1 - axis]
        product, sums = np.zeros((side, side)), np.zeros(side)
        # Rows a power of two apart fight over the CPU's cache; padding saves a third of the time.
        buffer: Array = np.empty((min(side, STRIP), side + 16), dtype)
        for block in blocks:
            terms = block.T if axis else block
            for start in range(0, side, STRIP):
                end = min(side, start + STRIP)
                own, strip = terms[:, start:end], buffer[: end - start, :end]
                np.matmul(own.T, terms[:, :start], out=strip[:, :start])
                np.matmul(own.T, own, out=strip[:, start:])  # NumPy does only half of this work
                product[start:end, :end] += strip
            sums += np.ones(len(terms), dtype) @ terms
        for start in range(0, side, FEW_ROWS):
            rows = slice(start, start + FEW_ROWS)
            product[:start, rows] = product[rows, :start].T
        return product, sums

    def _bytes_less(self, face: Floats, axis: int, scale: int) -> Iterator[Array]:
        """Blocks of bytes less a face of whole numbers, small enough to multiply exactly."""
        if as_bytes(face) is None:
            raise _NotBytes
        # A dark or bright face is far from any shift, so its sums reach the limit sooner.
        for part, block in self._blocks(axis, BLOCK // 2 if axis else BLOCK):
            shifted = _scaled_to_bytes(block, scale).astype(np.float32)
            shifted -= (face[part] if axis else face).astype(np.float32)
            yield from _exact_pieces(shifted, axis)

    def _sample(self) -> Floats:
        """Some faces from all over the data."""
        return self._faces(slice(None, None, max(1, self.shape[0] // 64))).astype(float)

    def _roughly_centred(self, axis: int) -> tuple[Floats, Iterator[Array]]:
        """A shift near enough to the mean to prevent cancellation, and the blocks less it."""
        sample = self._sample()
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
            if block.dtype != out.dtype:  # `subtract` would convert it too, but more slowly
                np.copyto(out, block)
                block = out
            yield part, np.subtract(block, face[part] if axis else face, out=out)

    def _blocks(self, axis: int, size: int) -> Iterator[tuple[slice, Array]]:
        for start in range(0, self.shape[axis], size):
            part = slice(start, start + size)
            yield part, self._faces(slice(None), part) if axis else self._faces(part)

    def _faces(self, faces: slice, pixels: slice = slice(None)) -> Array:
        return self.source[faces if self.rows is None else self.rows[faces], pixels]


class _NotBytes(Exception):
    """Some value is not a whole number in 0..255."""


def _scaled_to_bytes(block: Array, scale: int) -> Array:
    """The block times `scale`, if that gives bytes exactly."""
    if block.dtype == np.uint8:
        return block
    pixels = np.empty(block.shape, np.uint8)
    for part in row_blocks(len(block), block.shape[1], values=CACHED_VALUES):
        rows = as_bytes(np.multiply(block[part], scale, dtype=float))
        if rows is None:
            raise _NotBytes
        pixels[part] = rows
    return pixels


def _exact_pieces(block: Array, axis: int) -> Iterator[Array]:
    """A float32 block of whole numbers, halved until no sum in its product can be rounded."""
    # By the Cauchy-Schwarz inequality, no sum of products exceeds the largest sum of squares.
    if np.einsum("ij,ij->i" if axis else "ij,ij->j", block, block).max() < FLOAT32_EXACT:
        yield block
    else:
        for half in np.array_split(block, 2, axis):
            yield from _exact_pieces(half, axis)


def _is_whole(block: Array) -> bool:
    """Whether these floats are whole numbers, and too small for rounding to have made them so."""
    return (
        np.array_equal(block, np.rint(block)) and abs(block).max() < 1 / np.finfo(block.dtype).eps
    )


def _finite(result: Floats) -> Floats:
    if not np.isfinite(result).all():
        raise DataError("The faces hold NaN or infinite values. Fill or remove those first.")
    return result
