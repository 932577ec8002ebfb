"""Check a covariance matrix."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from eigencore._rows import row_blocks
from eigencore.checking import slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import Finding, best_factor, relative_error
from eigencore.checking.limits import MAX_SIDE
from eigencore.checking.precision import Answer, Precision
from eigencore.checking.question import Question
from eigencore.checking.slips import Slips
from eigencore.errors import DataError
from eigencore.images import Floats


def fits(values: Floats, question: Question) -> bool:
    return values.shape in [(side, side) for side in (question.d, question.n, len(question.faces))]


def examine(answer: Answer, question: Question) -> Finding:
    theirs, d = answer.values, question.d
    if len(theirs) > MAX_SIDE:
        raise DataError(
            f"A covariance matrix is checked up to {MAX_SIDE} x {MAX_SIDE}, and this one has "
            f"{len(theirs)} rows. Check its eigenvalues or eigenvectors instead."
        )

    @cache
    def right_rows(count: int) -> Floats:
        return (
            question.scatter_matrix()
            if count == d
            else _pixel_rows(question, question.right, count)
        )

    def explain(attempt: Attempt, precision: Precision) -> Slips | None:
        if len(theirs) == d:
            is_right = attempt is question.right
            rows = right_rows if is_right else cache(partial(_pixel_rows, question, attempt))
            if (found := _scaled(theirs, rows, attempt, precision)) is not None:
                return found
        if len(theirs) == len(attempt.rows):
            found = _scaled(theirs, cache(partial(_face_rows, attempt)), attempt, precision)
            if found is not None:
                return tuple(dict.fromkeys([slips.FACES_FOR_PIXELS, *found]))
        return None

    expected = right_rows(d if len(theirs) == d else min(d, 8)) / (question.n - 1)
    found, error = question.search(answer, explain), relative_error(theirs, expected)
    if found is None and error is not None:
        factor, size = best_factor(theirs, expected), np.abs(theirs.diagonal()).max()
        if any(p.matches(theirs, expected * factor, size) for p in answer.precisions):
            found = (slips.constant_factor(factor),)
    subject = f"the {d} x {d} covariance matrix"
    return Finding("covariance", found, subject, "matrix", theirs, expected, error)


def _scaled(
    theirs: Floats, rows: Callable[[int], Floats], attempt: Attempt, precision: Precision
) -> Slips | None:
    """The slips by which a multiple of a matrix is theirs. One row rules out most."""
    size = np.abs(theirs.diagonal()).max()
    for found, scale in attempt.scales():
        if all(precision.matches(theirs[:k], rows(k) * scale, size) for k in (1, len(theirs))):
            return found
    return None


def _pixel_rows(question: Question, attempt: Attempt, count: int) -> Floats:
    """The first rows of XᵀX, in the source's pixel order."""
    pixels = question.flat(np.arange(question.d)[None])[0, :count]
    return question.flat(attempt.scatter.rows(pixels))


def _face_rows(attempt: Attempt, count: int) -> Floats:
    """The first rows of XXᵀ."""
    rows = attempt.rows[:count]
    blocks = row_blocks(len(rows), len(attempt.mean))
    return np.vstack([attempt.weights(attempt.rows, attempt.centred(rows[b])).T for b in blocks])
