"""Check eigenvectors, allowing for their signs and for rotation among equal eigenvalues."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigencore.checking import approximation, slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import Finding, aligned, relative_error, the_top
from eigencore.checking.misreadings import find_rows_used
from eigencore.checking.precision import SINGLE, Answer, Precision
from eigencore.checking.question import Question
from eigencore.checking.scatter import Scatter
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats

KEPT_VALUES = 2**22  # of their vectors, to check their weights and projections by
LEAST_ANGLE = 1e-6  # an angle found from its cosine is known no better than this
# A solver turns a vector by this x its noise x the largest eigenvalue / the nearest gap.
DRIFT = 0.05


def fits(values: Floats, question: Question) -> bool:
    if question.has_pixels(values):
        return values.size <= question.d**2
    sides = {question.d, question.n, len(question.faces)}
    return values.ndim <= 2 and not sides.isdisjoint(values.shape)


def examine(answer: Answer, question: Question) -> Finding:
    readings = list(_readings(answer.values, question))
    if not readings:
        return _examine_gram_vectors(answer, question)

    def explain(attempt: Attempt, precision: Precision) -> tuple[Slips, _Reading] | None:
        for reading in readings:
            if (found := reading.explain(attempt, precision, question)) is not None:
                return attempt.slips + reading.slips + found, reading
        if attempt.is_centred:
            for reading in readings:
                if reading.is_rows_of_eigenvector_matrix(attempt, precision, question):
                    return (*attempt.slips, slips.ROWS_PICKED), reading
        return None

    def by_rows() -> tuple[Slips | None, _Reading]:
        for reading in readings:
            ends = (find_rows_used(vector, question) for vector in reading.vectors[[0, -1]])
            if (found := next(ends)) and found == next(ends):
                is_unit = np.allclose(reading.lengths, 1, atol=0.01)
                return (found if is_unit else (*found, slips.NOT_UNIT)), reading
        return None, readings[0]

    found, reading = question.search(answer, explain) or by_rows()
    theirs, count = reading.vectors, len(reading.vectors)
    right_count = min(question.right_count(count), question.model.rank)
    expected = aligned(question.model.basis[: max(count, right_count)], theirs)
    compared = min(count, len(expected))
    return Finding(
        kind="eigenvectors",
        slips=found,
        subject=the_top(count, "eigenvector"),
        display="images",
        theirs=question.images(theirs),
        expected=question.images(expected[:right_count]),
        error=relative_error(theirs[:compared], expected[:compared]),
        m=count,
        vectors=theirs.copy() if theirs.size <= KEPT_VALUES else None,
    )


@dataclass
class _Reading:
    """One way to take an array as vectors."""

    slips: Slips
    vectors: Floats  # (k, d), upright

    @cached_property
    def lengths(self) -> Floats:
        return np.linalg.norm(self.vectors, axis=1)

    def explain(self, attempt: Attempt, precision: Precision, question: Question) -> Slips | None:
        """What is wrong with these as this attempt's eigenvectors, if they are some of them."""
        scatter, count = attempt.scatter, len(self.vectors)
        if not self.lengths.all() or not self._starts_with_eigenvector(scatter, precision):
            return None
        blur = self._blur(precision, slice(None))
        if not self._is_orthogonal(blur + 100 * precision.noise):
            return None
        weights = (scatter.weights(self.vectors) / self.lengths[:, None]) ** 2
        is_unit = np.all(np.abs(self.lengths - 1) <= blur + 10 * precision.noise)
        length_slips = () if is_unit else (slips.NOT_UNIT,)
        for order_slips, components in _selections(weights, len(attempt.rows), question.d):
            if _lie_along(weights, scatter, components, blur, precision.noise, question.d):
                return order_slips + length_slips + question.count_slips(attempt, count)
        is_loosest = precision.noise == SINGLE
        if is_unit and is_loosest and approximation.explains_vectors(weights, scatter.values):
            return (slips.APPROXIMATE, *question.count_slips(attempt, count))
        return None

    def is_rows_of_eigenvector_matrix(
        self, attempt: Attempt, precision: Precision, question: Question
    ) -> bool:
        """Whether each vector holds one pixel of every eigenvector, not the other way round."""
        if not np.allclose(self.lengths, 1, atol=0.05):  # as an orthogonal matrix's rows are
            return False
        count, values = len(self.vectors), attempt.scatter.values
        theirs = np.abs(question.flat(self.vectors))
        gaps = -np.diff(attempt.scatter.padded(len(values) + 1), prepend=np.inf)
        nearest = np.minimum(gaps[:-1], gaps[1:])
        distinct = np.flatnonzero(nearest > 100 * precision.noise * values[0])
        if len(distinct) < 3:
            return False
        size = 1 + DRIFT * values[0] / nearest[distinct]

        def matches(columns: Floats, first: int, step: int, rows: int) -> bool:
            pixels = first + step * np.arange(rows)[:, None] == np.arange(question.d)
            entries = attempt.scatter.weights(question.upright(pixels.astype(float)))
            return precision.matches(columns[:rows, distinct], np.abs(entries[:, distinct]), size)

        runs = [(0, 1), (count - 1, -1), (question.d - count, 1), (question.d - 1, -1)]
        return any(
            matches(columns, *run, 1) and matches(columns, *run, count)
            for columns in (theirs, theirs[:, ::-1])
            for run in runs
        )

    def _blur(self, precision: Precision, which: slice) -> Floats:
        """The angle by which rounding may have turned each vector."""
        rounding = np.linalg.norm(precision.rounding(self.vectors[which]), axis=1)
        return rounding / self.lengths[which] + LEAST_ANGLE

    def _starts_with_eigenvector(self, scatter: Scatter, precision: Precision) -> bool:
        """A test that needs no decomposition."""
        first = self.vectors[:1] / self.lengths[:1, None]
        image = scatter.times(first)
        residual = np.linalg.norm(image - np.vdot(first, image) * first)
        slack = self._blur(precision, slice(1)).sum() + precision.noise
        return bool(residual <= 2 * slack * scatter.top_bounds[1])

    def _is_orthogonal(self, blur: Floats) -> bool:
        overlaps = self.vectors @ self.vectors.T
        overlaps /= np.outer(self.lengths, self.lengths)
        np.fill_diagonal(overlaps, 0)
        return bool(np.all(np.abs(overlaps) <= blur + blur[:, None]))


def _readings(values: Floats, question: Question) -> Iterator[_Reading]:
    d = question.d
    if question.is_images(values):
        yield _Reading((), values.reshape(-1, d))
    if question.is_images(values) or question.is_images(values, sideways=True):
        yield _Reading((), question.upright(values.reshape(-1, d)))  # from a plain reshape
        return
    columns = values[:, None] if values.ndim == 1 else values
    if columns.shape[0] == d >= columns.shape[1]:
        yield _Reading((), question.upright(columns.T))
        yield _Reading((slips.ROWS_PICKED,), question.upright(columns[::-1].T))
    if columns.shape[1] == d >= columns.shape[0]:
        yield _Reading((slips.AS_ROWS,), question.upright(columns))


def _selections(weights: Floats, n: int, d: int) -> Iterator[tuple[Slips, Array]]:
    """Which components the vectors may be, in turn."""
    top = np.arange(len(weights))
    yield (), top
    yield (slips.ASCENDING,), top[::-1]
    for total in (d, max(min(n, d), len(top))):  # of the covariance matrix, or of a thin SVD
        yield (slips.SMALLEST,), total - 1 - top
        yield (slips.SMALLEST,), total - 1 - top[::-1]
    likeliest = np.column_stack([weights, 1 - weights.sum(axis=1)]).argmax(axis=1)
    yield (slips.UNSORTED,), likeliest.argsort(kind="stable").argsort()


def _lie_along(
    weights: Floats, scatter: Scatter, components: Array, blur: Floats, noise: float, d: int
) -> bool:
    """Whether unit vectors with these squared weights lie in those components' eigenspaces."""
    values = scatter.padded(d + 1 if len(scatter.values) < d else d)
    # One more column stands for everything off the axes, where the eigenvalue is zero.
    weights = np.column_stack([weights, 1 - weights.sum(axis=1)])[:, : len(values)]
    gaps = np.abs(values[components, None] - values[: weights.shape[1]]) / values[0]
    is_equal = gaps <= noise
    outside = np.where(is_equal, 0, weights).sum(axis=1)
    drift = DRIFT * noise / np.where(is_equal, 1, gaps).min(axis=1)
    return bool(np.all(outside <= (blur + drift + noise) ** 2))


def _examine_gram_vectors(answer: Answer, question: Question) -> Finding:
    """Vectors with an entry for each face: those of XXᵀ, or the U of an SVD?"""
    values = np.atleast_2d(answer.values.T)
    theirs = values if values.shape[1] in (question.n, len(question.faces)) else values.T
    count = len(theirs)

    def explain(attempt: Attempt, precision: Precision) -> Slips | None:
        if theirs.shape[1] != len(attempt.rows) or slips.OVERFLOW in attempt.slips:
            return None
        squares = attempt.scatter.padded(count)
        squares = squares[squares > 1000 * precision.noise * squares[0]]  # the rest are arbitrary
        mixes = attempt.weights(attempt.rows, attempt.scatter.top(len(squares))).T
        mixes /= np.sqrt(squares)[:, None]
        for rows in (theirs[: len(mixes)], theirs[::-1][: len(mixes)]):
            if precision.matches(rows, aligned(mixes, rows), squares[0] / squares[:, None] * 100):
                return (slips.FACES_FOR_PIXELS, *attempt.slips)
        return None

    subject = f"{the_top(count, 'eigenvector')}, of {question.d} entries"
    expected = question.flat(question.model.basis[: min(count, 8)])
    found = question.search(answer, explain)
    return Finding("eigenvectors", found, subject, "matrix", theirs.T, expected.T, None, count)
