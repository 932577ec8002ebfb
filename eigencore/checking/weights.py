"""Check the weights Uᵀ x of one face or of several."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from eigencore.checking import approximation, slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import (
    FROM_OWN_VECTORS,
    Finding,
    aligned,
    best_factor,
    relative_error,
    the_faces,
    the_top,
)
from eigencore.checking.misreadings import rows_with_numpy_signs
from eigencore.checking.precision import Answer, Precision, agreeing_digits, digits_to_convince
from eigencore.checking.question import Basis, Question
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats

SEARCHED = 16  # weights enough to pick one face out of all by
MOST_ROWS = 64  # of an eigenvector matrix, for a replay of taking its rows
FEW = 4  # eigenvectors that rule out nearly any wrong centring
SENSITIVITY = 100  # how far close eigenvalues are allowed to magnify a solver's noise


class _Match(NamedTuple):
    slips: Slips | None
    theirs: Floats  # (faces, m)
    faces: Array


def fits(values: Floats, question: Question) -> bool:
    return bool(_readings(values, question))


def examine(answer: Answer, question: Question) -> Finding:
    readings = _readings(answer.values, question)

    def explain(attempt: Attempt, precision: Precision) -> _Match | None:
        for theirs in readings:
            if not attempt.is_centred and not _starts_right(theirs, attempt, precision, question):
                continue
            for basis in _bases(attempt, theirs.shape[1], question):
                if match := _reproduce(theirs, basis, attempt, precision, question):
                    return match
        return None

    def explain_roughly(attempt: Attempt, precision: Precision) -> _Match | None:
        matches = (_rearranged(theirs, attempt, precision, question) for theirs in readings)
        return next(filter(None, matches), None)

    match = question.search(answer, explain) or question.quick().search(answer, explain_roughly)
    found, theirs, used = match or _closest(readings[0], question)
    count, m = theirs.shape
    faces = question.asked_faces(used)
    expected = _signed_like(question.right.weights(faces, question.right.scatter.top(m)), theirs)
    return Finding(
        kind="weights",
        slips=slips.with_face(found, used[0], faces[0]),
        subject=f"the weights of {the_faces(faces)} on {the_top(m, 'eigenvector')}",
        display="values" if count == 1 else "matrix",
        theirs=theirs[0] if count == 1 else theirs,
        expected=expected[0] if count == 1 else expected,
        error=relative_error(theirs, expected),
        m=m,
        face=int(used[0]) if count == 1 else None,
        remark=FROM_OWN_VECTORS if match and found is None else None,
    )


def _readings(values: Floats, question: Question) -> list[Floats]:
    """The array as (faces, m), with its faces as rows or as columns, the likelier first."""
    if values.ndim > 2:
        return []
    rows, total = np.atleast_2d(values), len(question.faces)
    whole_sets = (total, question.n, total - question.n)
    most = min(question.d, total)
    turns = (rows, rows.T) if rows.size > 1 else (rows,)
    readings = [each for each in turns if len(each) <= total and each.shape[1] <= most]
    if values.ndim == 1 and len(values) not in whole_sets:
        return readings
    counts = question.counts(question.right)
    return sorted(readings, key=lambda r: (len(r) not in whole_sets, r.shape[1] not in counts))


def _starts_right(
    theirs: Floats, attempt: Attempt, precision: Precision, question: Question
) -> bool:
    """Whether the first or last few weights are this attempt's, which is quick to find out."""
    few = min(FEW, theirs.shape[1])
    basis = Basis((), attempt.scatter.top(few))
    ends = (theirs[:, :few], theirs[:, ::-1][:, :few])
    return any(any(_matches(end, basis, attempt, precision, question)) for end in ends)


def _bases(attempt: Attempt, m: int, question: Question) -> Iterator[Basis]:
    """The m vectors that a student may have taken from this attempt's scatter matrix."""
    scatter, d = attempt.scatter, question.d
    top = scatter.top(m)
    yield Basis((), top)
    if m > 1:
        yield Basis((slips.ASCENDING,), top[::-1])
    if not attempt.is_centred:
        return
    lengths = np.sqrt(scatter.padded(m))[:, None]
    yield Basis((slips.NOT_UNIT,), top * lengths)  # as the Gram matrix gives them
    if lengths.all():
        yield Basis((slips.WHITENED,), top * np.sqrt(len(attempt.rows) - 1) / lengths)
    flipped = question.upright(question.flat(top)[:, ::-1])
    yield Basis((slips.ROWS_PICKED,), flipped)
    yield Basis((slips.ROWS_PICKED, slips.ASCENDING), flipped[::-1])
    if len(scatter.core) == d:
        smallest = scatter.top(d)[::-1][:m]
        yield Basis((slips.SMALLEST,), smallest)
        yield Basis((slips.SMALLEST,), smallest[::-1])
    if attempt is question.right:
        yield from (Basis(s, own[:m]) for s, own in question.own_bases if len(own) >= m)
        if not question.is_quick and m <= MOST_ROWS:
            yield from rows_with_numpy_signs(m, question)


def _reproduce(
    theirs: Floats, basis: Basis, attempt: Attempt, precision: Precision, question: Question
) -> _Match | None:
    """The faces whose weights on this basis are theirs, if enough digits agree to be sure."""
    count, m = theirs.shape
    for how, faces, weights in _matches(theirs, basis, attempt, precision, question):
        found = how + (basis.slips or ()) + question.count_slips(attempt, m)
        tried = len(question.faces) if count == 1 and faces[0] != question.face else 1
        usual = _usual_size(attempt, m, found)
        if agreeing_digits(theirs, weights, usual=usual) >= digits_to_convince(found, tried):
            return _Match(None if basis.slips is None else found, theirs, faces)
    return None


def _matches(
    theirs: Floats, basis: Basis, attempt: Attempt, precision: Precision, question: Question
) -> Iterator[tuple[Slips, Array, Floats]]:
    """Each way to centre and scale some faces that gives their weights: (slips, faces, weights)."""
    leading = None
    may_be_another_face = question.face is None or (attempt.is_centred and basis.slips == ())
    if len(theirs) == 1 and may_be_another_face:
        leading = attempt.weights(np.arange(len(question.faces)), basis.vectors[:SEARCHED])
    for way in attempt.ways_to_centre():
        for unit_slips, unit in way.units():
            found = way.slips + unit_slips
            usual = _usual_size(attempt, theirs.shape[1], found + (basis.slips or ()))
            groups = _known_faces(len(theirs), question)
            if leading is not None:
                shift = basis.vectors[:SEARCHED] @ (attempt.offset - way.offset)
                groups.append(_nearest_face(theirs, (leading + shift) * unit))
            for faces in groups:
                few = way.weights(faces[:FEW], basis.vectors[:SEARCHED]) * unit
                if not _is_equal(theirs[:FEW, :SEARCHED], few, precision, usual):  # rules out most
                    continue
                weights = _signed_like(way.weights(faces, basis.vectors) * unit, theirs)
                if _is_equal(theirs, weights, precision, usual):
                    yield found, faces, weights


def _rearranged(
    theirs: Floats, right: Attempt, precision: Precision, question: Question
) -> _Match | None:
    """The right weights of known faces, but shuffled, multiplied or only approximate."""
    count, m = theirs.shape
    for faces in _known_faces(count, question):
        weights = right.weights(faces, right.scatter.top(m))
        places = np.linalg.norm(theirs, axis=0).argsort().argsort()
        shuffled = weights[:, np.linalg.norm(weights, axis=0).argsort()[places]]
        factor = best_factor(theirs, signed := _signed_like(weights, theirs))
        for slip, candidate, fitted in (
            (slips.UNSORTED, _signed_like(shuffled, theirs), 0),
            (slips.constant_factor(factor), signed * factor, 1),
        ):
            found = (*right.slips, slip, *question.count_slips(right, m))
            is_sure = agreeing_digits(theirs, candidate, fitted) >= digits_to_convince(found)
            if is_sure and _is_equal(theirs, candidate, precision):
                return _Match(found, theirs, faces)
        if count > m and approximation.explains_weights(theirs, signed):
            found = (*right.slips, slips.APPROXIMATE, *question.count_slips(right, m))
            return _Match(found, theirs, faces)
    return None


def _closest(theirs: Floats, question: Question) -> _Match:
    """What to compare an unexplained answer with."""
    if groups := _known_faces(len(theirs), question):
        return _Match(None, theirs, groups[0])
    vectors = question.right.scatter.top(min(SEARCHED, theirs.shape[1]))
    leading = question.right.weights(np.arange(len(question.faces)), vectors)
    return _Match(None, theirs, _nearest_face(theirs, leading))


def _known_faces(count: int, question: Question) -> list[Array]:
    if count > 1:
        return question.face_groups(count)
    return [] if question.face is None else [np.array([question.face])]


def _nearest_face(theirs: Floats, leading: Floats) -> Array:
    """The one face whose first weights are nearest to theirs, signs aside."""
    misses = np.linalg.norm(np.abs(leading) - np.abs(theirs[:, :SEARCHED]), axis=1)
    return misses.argmin(keepdims=True)


def _signed_like(weights: Floats, theirs: Floats) -> Floats:
    return aligned(weights.T, theirs.T).T


def _usual_size(attempt: Attempt, m: int, found: Slips) -> float:
    """Of weight m over all faces, or 0 where a slip may have changed it.

    One face's weight may be far smaller by chance, but its rounding error is not.
    """
    return 0 if found else (attempt.scatter.padded(m)[-1] / len(attempt.rows)) ** 0.5


def _is_equal(theirs: Floats, weights: Floats, precision: Precision, usual: float = 0) -> bool:
    size = max(np.abs(weights).max() * SENSITIVITY, usual)
    return precision.matches(theirs, _signed_like(weights, theirs), size)
