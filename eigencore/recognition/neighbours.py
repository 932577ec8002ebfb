"""The nearest training face y to each test face x, at one m or at every m."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from eigencore.images import Array, Floats

Distance = Literal["euclidean", "cosine"]

BLOCK_PAIRS = 2**18  # compared at a time: few enough to stay in the processor's cache
BLOCK_FACES = 64  # matrix products are slow with fewer test faces than this at a time
TIE = 1e-12  # squared distances that differ by less than this share differ by rounding alone
TINY = 1e-150  # stands in for a length of zero in a divisor


def gaps_of(dots: Floats, training_squares: Floats, distance: Distance) -> Floats:
    """The gap between x and y, from x·y and |y|²: their squared distance, less |x|².

    |x|² is the same for every y, so the nearest y has the smallest gap.

    For cosine it is the distance from x to the ray through y. That ranks like the angle, since
    centred training faces cannot all point away from x, and it too only grows with m.
    """
    if distance == "euclidean":
        gaps = dots * -2
        gaps += training_squares
    else:
        gaps = np.maximum(dots, 0)
        gaps *= gaps
        gaps *= -1 / np.maximum(training_squares, TINY)
    return gaps


def _tie_limit(least: Floats, test_squares: Floats | float) -> Floats:
    """The largest gap that ties with the least one."""
    return least + TIE * (2 * test_squares + least)


def first_nearest(gaps: Floats, test_squares: Floats | float) -> Array:
    """Each row's nearest column. Of tied ones, such as duplicates, the first wins."""
    return (gaps <= _tie_limit(gaps.min(axis=1), test_squares)[:, None]).argmax(axis=1)


def distances(test: Floats, matches: Floats, distance: Distance) -> Floats:
    """How far each test face lies from its own match."""
    if distance == "euclidean":
        return np.sqrt(squared_lengths(test - matches))
    lengths = np.sqrt(squared_lengths(test) * squared_lengths(matches))
    return np.maximum(1 - np.vecdot(test, matches) / np.maximum(lengths, TINY), 0)


def rank_at_every_m(
    weights: Floats, training: Floats, scale: Floats, count: int, distance: Distance
) -> tuple[Array, Floats]:
    """At each m, the `count` rows of `training * scale` nearest to `weights`, then the furthest.

    Returns those rows' indices and their distances, both (components, count + 1).
    """
    found, lengths = np.empty((len(weights), count + 1), int), np.empty((len(weights), count + 1))
    dots, squares, apart = np.zeros((3, len(training)))
    for i, own_square in enumerate(np.cumsum(weights**2)):
        column = training[:, i] * scale[i]
        dots += column * weights[i]
        squares += column**2
        if distance == "euclidean":
            apart += (column - weights[i]) ** 2
        else:
            apart = np.maximum(1 - dots / np.maximum(np.sqrt(own_square * squares), TINY), 0)
        order = apart.copy()
        # Among ties, the match must be the one that `first_nearest` gives everywhere else.
        order[first_nearest(gaps_of(dots, squares, distance)[None], own_square)] = -1
        for place in range(count):
            found[i, place] = order.argmin()
            order[found[i, place]] = np.inf
        order[found[i, :count]] = -1
        found[i, count] = order.argmax()
        lengths[i] = apart[found[i]]
    return found, np.sqrt(lengths) if distance == "euclidean" else lengths


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def running_squares(rows: Floats) -> Floats:
    """[i, m]: the squared length of row i's first m weights."""
    return np.cumulative_sum(rows * rows, axis=1, include_initial=True)


def blocks_of(n_test: int, n_training: int) -> Iterator[slice]:
    """Slices of the test faces, to compare with all the training faces one slice at a time."""
    step = max(BLOCK_FACES, BLOCK_PAIRS // n_training)
    return (slice(start, start + step) for start in range(0, n_test, step))


class _Checkpoint(NamedTuple):
    """Every pair of a test face and a training face, on the first m components."""

    m: int
    dots: Floats
    gaps: Floats


@dataclass
class Sweep:
    """Some test faces' right answers at every m, found in strides of many components.

    One matrix product takes all pairs across a stride. Its two ends rule out nearly every training
    face as the nearest in between, so only a few rivals are followed component by component.
    """

    test: Floats
    training: Floats
    training_squares: Floats  # [m, j]: training face j's squared length on m components
    is_right: Array  # (test, training): whether the two show the same person
    distance: Distance

    def __post_init__(self) -> None:
        self.test_squares = running_squares(self.test)
        self.faces = np.arange(len(self.test))
        # Following this many weights one by one costs about as much as one more matrix product.
        self.affordable = self.is_right.size // 8

    def count_correct(self) -> Array:
        correct = np.zeros(self.test.shape[1], int)
        start, stride = _Checkpoint(0, *np.zeros((2, *self.is_right.shape))), 1
        while start.m < len(correct):
            end = self._advance(start, min(start.m + stride, len(correct)))
            stride, work = end.m - start.m, 0
            if stride == 1:
                nearest = first_nearest(end.gaps, self.test_squares[:, end.m])
                correct[start.m] = self.is_right[self.faces, nearest].sum()
            else:
                sure, faces, rivals = self._contests(self._rivals(start, end))
                work = len(faces) * stride
                if work > 4 * self.affordable:
                    stride //= 2
                    continue
                correct[start.m : end.m] = sure + self._count_won(faces, rivals, start, end)
            # Rivals multiply with the stride, so the work grows faster than its square.
            stride = max(2, round(stride * min(2, (self.affordable / (work + 1)) ** (1 / 3))))
            start = end
        return correct

    def _advance(self, start: _Checkpoint, m: int) -> _Checkpoint:
        dots = self.test[:, start.m : m] @ self.training[:, start.m : m].T
        dots += start.dots
        return _Checkpoint(m, dots, gaps_of(dots, self.training_squares[m], self.distance))

    def _rivals(self, start: _Checkpoint, end: _Checkpoint) -> Array:
        """(test, training): False where a training face cannot be the nearest within a stride."""
        leaders = end.gaps.argmin(axis=1)
        rounding = 4 * TIE * (self.test_squares[:, end.m] + self.training_squares[end.m, leaders])
        growth = self.test_squares[:, end.m] - self.test_squares[:, start.m]

        # The leader is the nearest face at the stride's end. Distances only grow with m, so a
        # face that starts further off than the leader ends is never the nearest.
        reach = end.gaps[self.faces, leaders] + growth + rounding
        is_rival = start.gaps <= reach[:, None]
        if np.count_nonzero(is_rival) <= is_rival.size // 128:
            return is_rival

        # After whitening they all grow fast, and that rules out few. But by Cauchy-Schwarz, x·y
        # tops the average of its two ends by at most |x||y|/2, in the stride's own components.
        training_growth = self.training_squares[end.m] - self.training_squares[start.m]
        peaks = np.outer(np.sqrt(growth + rounding), np.sqrt(training_growth))
        peaks += start.dots
        peaks += end.dots
        peaks /= 2
        reach = self._follow(self.faces, leaders, start, end).max(axis=1) + rounding
        is_rival &= gaps_of(peaks, self.training_squares[start.m], self.distance) <= reach[:, None]
        return is_rival

    def _contests(self, is_rival: Array) -> tuple[int, Array, Array]:
        """How many test faces are sure to be right, and the (face, rival) pairs still in doubt.

        A face is in doubt when some of its rivals show the right person and some do not.
        """
        has_right = (is_rival & self.is_right).any(axis=1)
        has_wrong = (is_rival & ~self.is_right).any(axis=1)
        contested = np.flatnonzero(has_right & has_wrong)
        rows, rivals = np.divmod(np.flatnonzero(is_rival[contested]), len(self.training))
        return int(np.count_nonzero(~has_wrong)), contested[rows], rivals

    def _follow(self, faces: Array, rivals: Array, start: _Checkpoint, end: _Checkpoint) -> Floats:
        """(pairs, stride): these pairs' gaps at each m."""
        products = self.test[faces, start.m : end.m] * self.training[rivals, start.m : end.m]
        products[:, 0] += start.dots[faces, rivals]
        squares = self.training_squares.T[rivals, start.m + 1 : end.m + 1]
        return gaps_of(products.cumsum(axis=1), squares, self.distance)

    def _count_won(
        self, faces: Array, rivals: Array, start: _Checkpoint, end: _Checkpoint
    ) -> Array:
        """How many of these faces are right at each m of a stride, given all their rivals."""
        gaps = self._follow(faces, rivals, start, end)
        contested, firsts, contest = np.unique(faces, return_index=True, return_inverse=True)
        squares = self.test_squares[contested, start.m + 1 : end.m + 1]
        limits = _tie_limit(np.minimum.reduceat(gaps, firsts), squares)
        tied = np.where(gaps <= limits[contest], rivals[:, None], len(self.training))
        return self.is_right[contested[:, None], np.minimum.reduceat(tied, firsts)].sum(axis=0)
