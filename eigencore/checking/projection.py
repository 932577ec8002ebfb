"""Check a projection U Uᵀ x, or the weights Uᵀ x, of one face or of all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigencore.checking import slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.precision import Answer, Precision
from eigencore.checking.question import Question
from eigencore.checking.slips import Slips
from eigencore.checking.verdict import Finding, aligned, relative_error, the_top
from eigencore.images import Array, Floats

SHORTLIST = 32  # faces that are tried in full, when it is not known which was projected
MOST_SENSITIVE = 300  # how far close eigenvalues are allowed to magnify a solver's noise


class _Match(NamedTuple):
    slips: Slips | None
    faces: Array
    m: int


def fits(values: Floats, question: Question) -> bool:
    if _is_images(values, question):
        values = values.reshape(-1, question.d).squeeze()
    is_one_or_all = values.shape[:-1] in [(), (question.n,), (len(question.faces),)]
    return is_one_or_all and 0 < values.shape[-1] <= question.d


def examine(answer: Answer, question: Question) -> Finding:
    values = answer.values
    if not _is_images(values, question) and values.shape[-1] != question.d:
        return _examine_weights(answer, np.atleast_2d(values), question)
    # A plain reshape keeps the file's pixel order, even where that shows the face sideways.
    flat = values.reshape(-1, question.d)
    readings = [question.upright(flat)]
    if question.is_images(values) and not np.array_equal(flat, readings[0]):
        readings.insert(0, flat)
    findings = []
    for theirs in readings:
        findings.append(
            _as_mean(answer, theirs, question) or _examine_images(answer, theirs, question)
        )
        if findings[-1].slips is not None:
            return findings[-1]
    return min(findings, key=lambda finding: finding.error or 0)


def _is_images(values: Floats, question: Question) -> bool:
    return question.is_images(values) or question.is_images(values, sideways=True)


def _as_mean(answer: Answer, theirs: Floats, question: Question) -> Finding | None:
    """The mean face itself, which any projection onto nothing gives too, and so shows no slip."""
    mean = question.right.mean[None]
    size = np.abs(mean).max()
    if theirs.shape != mean.shape or not any(
        p.matches(theirs, mean, size) for p in answer.precisions
    ):
        return None
    found = question.count_slips(question.right, 0)
    pictures = question.images(theirs), question.images(mean)
    return Finding("projection", found, "the mean face", "images", *pictures, None, 0)


def _examine_images(answer: Answer, theirs: Floats, question: Question) -> Finding:
    def explain(attempt: Attempt, precision: Precision) -> _Match | None:
        for way in _ways_to_centre(attempt):
            for how, added in (((), 0 * way.mean), ((slips.MEAN_ADDED,), way.mean)):
                if match := _reproduce(theirs, added, way, precision, question):
                    return match._replace(slips=way.slips + how + (match.slips or ()))
        return None

    match = question.search(answer, explain) or _closest(theirs, question)
    m = question.right_count(match.m)
    faces = _asked_faces(match.faces, question)
    expected = _project(question.right, faces, slice(m))
    return Finding(
        kind="projection",
        slips=_with_face_slip(match, faces),
        subject=f"the projection of {_name(faces)} on {the_top(m, 'eigenvector')}"
        + " (the closest that we found)" * (match.slips is None and question.face is None),
        display="images",
        theirs=question.images(theirs),
        expected=question.images(expected),
        error=relative_error(theirs, expected),
        m=match.m,
        face=int(match.faces[0]) if len(theirs) == 1 else None,
    )


def _reproduce(
    theirs: Floats, added: Floats, attempt: Attempt, precision: Precision, question: Question
) -> _Match | None:
    """The faces and the components whose projection, plus `added`, is theirs."""
    first, scatter = theirs[0] - added, attempt.scatter
    size = max(map(abs, question.faces.value_range)) + np.abs(attempt.offset).max()
    blur = float(np.linalg.norm(precision.slack(theirs[0], size * MOST_SENSITIVE)))
    for group in _suspects(first, attempt, question, len(theirs)):
        if not len(suspects := _could_give(first, blur, attempt, group)):
            continue
        face, best, dropped = _best_fit(first, attempt, suspects)
        faces = _rows(question, len(theirs), face)
        values = scatter.padded(question.d + 1)
        for m in dict.fromkeys([*question.counts(attempt), best]):
            gap = values[min(m, question.d) - 1] - values[min(m, question.d)]
            sensitivity = min(MOST_SENSITIVE, 1 + values[0] / 50 / (abs(gap) or np.inf))
            top = _project(attempt, faces, slice(m))
            if precision.matches(theirs, top + added, size * sensitivity):
                return _Match(question.count_slips(attempt, m), faces, m)
        m = question.d - dropped
        last = _project(attempt, faces, slice(dropped, None))
        if m and precision.matches(theirs, last + added, size * MOST_SENSITIVE):
            return _Match((slips.SMALLEST,), faces, m if last.any() else question.m or 1)
    return None


def _suspects(
    projection: Floats, attempt: Attempt, question: Question, count: int
) -> Iterator[Array]:
    """Groups of faces that this may be a projection of, the one that was asked for first."""
    if count > 1:
        yield _rows(question, count)[:1]
        return
    if question.face is not None:
        yield np.array([question.face])
    # Whatever the components, a projection is at right angles to what it leaves of its face.
    dots = np.einsum("ij,j->i", attempt.pixels, projection) - attempt.offset @ projection
    yield np.sort(np.argsort(np.abs(dots - projection @ projection), kind="stable")[:SHORTLIST])


def _could_give(projection: Floats, blur: float, attempt: Attempt, faces: Array) -> Array:
    """Those faces that pass two tests which need no decomposition, give or take `blur`."""
    rests = attempt.centred(faces) - projection
    slack = blur * (np.linalg.norm(rests - projection, axis=1) + 3 * blur)
    is_square = np.abs(rests @ projection) <= slack
    if not is_square.any():
        return faces[:0]
    # The scatter matrix keeps a projection among its own components, so the right angle stays.
    skew = np.abs(rests @ attempt.scatter.times(projection))
    return faces[is_square & (skew <= slack * attempt.scatter.top_bounds[1])]


def _best_fit(projection: Floats, attempt: Attempt, faces: Array) -> tuple[int, int, int]:
    """The face that fits best, and where its components end (top) or start (smallest)."""
    theirs = attempt.scatter.weights(projection)
    weights = attempt.scatter.weights(attempt.centred(faces))
    # What using each component takes off the squared error, summed from either end.
    gains = np.cumulative_sum(theirs**2 - (theirs - weights) ** 2, axis=1, include_initial=True)
    top, smallest = gains[:, 1:], gains[:, -1:] - gains[:, 1:]
    row = np.maximum(top, smallest).max(axis=1).argmax()
    is_best = top[row] >= top[row].max() * (1 - 1e-14)  # past the rank, nothing changes
    return int(faces[row]), int(is_best.argmax()) + 1, int(smallest[row].argmax()) + 1


def _closest(theirs: Floats, question: Question) -> _Match:
    """What to compare an unexplained answer with."""
    suspects = next(_suspects(theirs[0], question.right, question, len(theirs)))
    face, m, _ = _best_fit(theirs[0], question.right, suspects)
    return _Match(None, _rows(question, len(theirs), face), m)


def _project(attempt: Attempt, faces: Array, components: slice) -> Floats:
    weights = attempt.scatter.weights(attempt.centred(faces))
    kept = np.zeros_like(weights)
    kept[:, components] = weights[:, components]
    return attempt.scatter.combine(kept)


def _examine_weights(answer: Answer, theirs: Floats, question: Question) -> Finding:
    count, m = theirs.shape

    def weigh(attempt: Attempt) -> tuple[Array, Floats]:
        """The faces whose weights are nearest theirs, and those weights with their signs."""
        vectors = attempt.scatter.top(m)
        faces = _rows(question, count if count > 1 else len(question.faces))
        weights = attempt.weights(faces, vectors)
        if count == 1:
            misses = np.linalg.norm(np.abs(weights) - np.abs(theirs), axis=1)
            tied = faces[misses <= misses.min() * (1 + 1e-6)]
            faces = np.array([question.face if question.face in tied else tied[0]])
            weights = weights[faces]
        return faces, aligned(weights.T, theirs.T).T

    def explain(attempt: Attempt, precision: Precision) -> _Match | None:
        if not attempt.is_centred and slips.NOT_CENTRED not in attempt.slips:
            return None
        for way in _ways_to_centre(attempt):
            faces, weights = weigh(way)
            if precision.matches(theirs, weights, np.abs(weights).max() * 100):
                return _Match(way.slips + question.count_slips(way, m), faces, m)
        return None

    match = question.search(answer, explain) or _Match(None, weigh(question.right)[0], m)
    faces = _asked_faces(match.faces, question)
    expected = aligned(question.right.scatter.top(m) @ question.right.centred(faces).T, theirs.T).T
    return Finding(
        kind="projection",
        slips=_with_face_slip(match, faces),
        subject=f"the weights of {_name(faces)} on {the_top(m, 'eigenvector')}",
        display="values" if count == 1 else "matrix",
        theirs=theirs[0] if count == 1 else theirs,
        expected=expected[0] if count == 1 else expected,
        error=relative_error(theirs, expected),
        m=m,
        face=int(match.faces[0]) if count == 1 else None,
    )


def _ways_to_centre(attempt: Attempt) -> Iterator[Attempt]:
    """Right eigenvectors, as np.cov gives them, say nothing of how the face itself was centred."""
    yield attempt
    if attempt.is_centred:
        for slip, level in ((slips.MEAN_NOT_TAKEN_OFF, 0), (slips.NO_AXIS, attempt.mean.mean())):
            offset = np.full_like(attempt.mean, level)
            yield replace(attempt, slips=(*attempt.slips, slip), offset=offset)


def _rows(question: Question, count: int, face: int = 0) -> Array:
    """One face, the training faces or all: whichever there are this many of."""
    if count == 1:
        return np.array([face])
    return np.arange(count) if count == len(question.faces) else question.right.rows


def _asked_faces(used: Array, question: Question) -> Array:
    return used if question.face is None or len(used) > 1 else np.array([question.face])


def _with_face_slip(match: _Match, asked: Array) -> Slips | None:
    if match.slips is None or match.faces[0] == asked[0]:
        return match.slips
    return (*match.slips, slips.wrong_face(match.faces[0], asked[0]))


def _name(faces: Array) -> str:
    return f"face {faces[0]}" if len(faces) == 1 else f"{len(faces)} faces"
