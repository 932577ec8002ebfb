"""How closely a student's numbers can be expected to match, judging by the numbers themselves."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigencore.checking.limits import check_size
from eigencore.checking.slips import Slips
from eigencore.errors import DataError
from eigencore.images import Array, Floats

# The relative error that a whole computation gathers, in float64 and in float32.
DOUBLE, SINGLE = 1e-10, 1e-5
LARGEST = 1e38  # float32's limit; far past it, the squares of a student's numbers overflow
SAMPLE = 4096  # values enough to tell how many digits were written
FEWEST_DIGITS = 3  # fewer significant digits than this are a guess, not a rounding


@dataclass(frozen=True)
class Precision:
    """What rounding in a file, and arithmetic before it, may have done to its numbers."""

    step: float  # the most that fixed decimals moved a value
    digits: int | None  # significant ones, where that is how they were rounded
    noise: float  # DOUBLE or SINGLE
    most_noise: float = np.inf  # in the values' own units

    def rounding(self, values: Floats) -> Floats:
        """The most that writing each of these values down can have moved it."""
        if self.digits is None:
            return np.full(values.shape, self.step)
        return np.maximum(self.step, _leading_place(values) * 10.0 ** (1 - self.digits) / 2)

    def slack(self, theirs: Floats, size: Floats | float) -> Floats:
        """How far off each value may be, when it was computed from numbers of this size."""
        return self.rounding(theirs) + np.minimum(self.noise * size, self.most_noise)

    def matches(self, theirs: Floats, candidate: Floats, size: Floats | float) -> bool:
        """Whether every one of their values is the candidate's."""
        return bool(np.all(np.abs(theirs - candidate) <= self.slack(theirs, size)))


@dataclass
class Answer:
    """One array from a student."""

    name: str
    stored: Array  # real and finite

    @classmethod
    def of(cls, name: str, array: ArrayLike) -> Self:
        """Raises `DataError` unless the array holds real, finite numbers, and not too many."""
        try:
            stored = np.asarray(array)
        except (ValueError, TypeError, RuntimeError) as error:  # lists, or a tensor on a GPU
            raise DataError(
                "This cannot be made into a NumPy array. If its rows differ in length, save each "
                "one on its own."
            ) from error
        if stored.dtype.kind not in "uifc":
            raise DataError("This does not hold numbers. Save or return the result itself.")
        check_size("This array", stored.size * 8)
        if not np.all(np.abs(stored) < np.float64(LARGEST)):
            raise DataError(
                "This array holds NaN, infinite or enormous values. Look for a division by zero, "
                "or the square root of an eigenvalue that rounding made negative."
            )
        if stored.dtype.kind == "c":
            if np.abs(stored.imag).max(initial=0) > 1e-6 * np.abs(stored.real).max(initial=0):
                raise DataError(
                    "This array holds complex numbers, as `np.linalg.eig` can give. A covariance "
                    "matrix is symmetric, so use `np.linalg.eigh`."
                )
            stored = stored.real
        return cls(name, stored)

    @cached_property
    def values(self) -> Floats:
        """As floats, without axes of length one."""
        return np.atleast_1d(self.stored.squeeze()).astype(float, copy=False)

    @cached_property
    def precisions(self) -> list[Precision]:
        """The precision that the file shows; then float32, which a file need not show."""
        nonzero = self.values[self.values != 0]
        if not nonzero.size:
            return [Precision(0, None, DOUBLE)]
        if self.stored.dtype == np.float16:  # which holds three digits, down to its smallest step
            return [Precision(2.0**-25, FEWEST_DIGITS, SINGLE)]
        sample = np.random.default_rng(0).choice(nonzero, min(SAMPLE, nonzero.size), replace=False)
        is_float = self.stored.dtype.kind == "f"
        eps = float(np.finfo(self.stored.dtype if is_float else float).eps)
        decimals = _decimals(sample, eps)
        # Floats were rounded to the nearest step, but a cast to integers can lose a whole one.
        step = 0.0 if decimals is None else 10.0**-decimals / (2 if is_float else 1)
        digits = _decimals(sample / _leading_place(sample), eps)
        digits = None if digits is None else max(digits + 1, FEWEST_DIGITS)

        # Whole numbers may be exact ones: an identity matrix is no rounding of just anything.
        typical = float(np.sqrt(np.mean(self.values**2)))
        step = step if step <= typical / 4 else 0.0
        was_single = (digits or 99) > 9 and np.array_equal(sample, sample.astype(np.float32))
        if eps > np.finfo(float).eps or was_single:
            return [Precision(step, digits, SINGLE)]
        return [Precision(step, digits, DOUBLE), Precision(step, digits, SINGLE, typical / 1000)]


def agreeing_digits(theirs: Floats, candidate: Floats, fitted: int = 0, usual: float = 0) -> float:
    """How many digits agree, over all the values but the `fitted` that agree best.

    Where such values have a `usual` size, the leading zeros of a smaller one count as digits too.
    """
    theirs, candidate = theirs.ravel()[:SAMPLE], candidate.ravel()[:SAMPLE]
    with np.errstate(over="ignore"):  # at a zero, where no digit agrees
        misses = np.abs(theirs - candidate) / np.maximum(np.abs(theirs), usual or 1e-300)
    digits = np.sort(-np.log10(misses.clip(1e-16, 1)))
    return float(digits[theirs.size - np.count_nonzero(theirs) : len(digits) - fitted].sum())


def digits_to_convince(found: Slips, faces_tried: int = 1) -> float:
    """How many digits must agree to rule out chance, since a few numbers can match anything.

    Each slip, and each face that was tried, is one more way to match by accident.
    """
    by_faces = np.log10(faces_tried) + 3 if faces_tried > 1 else 0
    return float(by_faces + (2 + 2 * len(found) if found else 0))


def _decimals(values: Floats, eps: float) -> int | None:
    """The fewest decimals that write all these values out, if a dozen do."""
    for decimals in range(13):
        if np.allclose(values.round(decimals), values, rtol=2 * eps, atol=0):
            return decimals
    return None


def _leading_place(values: Floats) -> Floats:
    """100 for 314, and 0.01 for -0.027."""
    return 10.0 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
