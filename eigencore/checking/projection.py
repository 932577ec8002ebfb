"""Check a projection U Uᵀ x, of one face or of several."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eigencore.checking import centring, slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import (
    FROM_OWN_VECTORS,
    Finding,
    best_factor,
    relative_error,
    the_faces,
    the_top,
)
from eigencore.checking.misreadings import find_rows_used
from eigencore.checking.precision import Answer, Precision, agreeing_digits, digits_to_convince
from eigencore.checking.question import Basis, Question
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats

SHORTLIST = 32  # faces that are tried in full, when it is not known which was projected
MOST_SENSITIVE = 300  # how far close eigenvalues are allowed to magnify a solver's noise
MOST_ONE_BY_ONE = 32  # projections that are looked up singly, if they are not the first faces'
MOST_VECTORS = 128  # of a wrong basis, when m is not known to be larger


class _Match(NamedTuple):
    slips: Slips | None
    faces: Array
    m: int


class _Output(NamedTuple):
    """What was done to the projection afterwards: theirs = projection x factor + added."""

    slips: Slips
    factor: Floats | float
    added: Floats | float


def fits(values: Floats, question: Question) -> bool:
    return centring.fits_centred(values, question)


def examine(answer: Answer, question: Question) -> Finding:
    findings = []
    for theirs in question.as_faces(answer.values):
        findings.append(_examine_faces(answer, theirs, question))
        if findings[-1].slips is not None or findings[-1].remark:
            return findings[-1]
    return min(findings, key=lambda finding: finding.error or 0)


def _examine_faces(answer: Answer, theirs: Floats, question: Question) -> Finding:
    def on_eigenvectors(attempt: Attempt, precision: Precision) -> _Match | None:
        for way in attempt.ways_to_centre():
            for output in _outputs(way):
                if match := _reproduce(theirs, output, way, precision, question):
                    return match._replace(slips=way.slips + output.slips + (match.slips or ()))
        return None

    def on_other_vectors(right: Attempt, precision: Precision) -> _Match | None:
        matches = (
            _reproduce_on(basis, theirs, right, precision, question)
            for basis in _wrong_bases(right, question)
        )
        return next(filter(None, matches), None)

    match = (
        _unprojected(answer, theirs, question)
        or question.quick().search(answer, on_eigenvectors)
        or question.quick().search(answer, on_other_vectors)
        or question.search(answer, on_eigenvectors)
        or _on_rows(theirs, question)
    )
    if match is None and (finding := _one_by_one(answer, theirs, question)):
        return finding
    found, used, used_m = match or _closest(theirs, question)
    m, faces = question.right_count(used_m), question.asked_faces(used)
    expected = _project(question.right, faces, slice(m))
    subject = f"the projection of {the_faces(faces)} on {the_top(m, 'eigenvector')}"
    if match is None and question.face is None:
        subject += " (the closest that we found)"
    return Finding(
        kind="projection",
        slips=slips.with_face(found, used[0], faces[0]),
        subject=subject,
        display="images",
        theirs=question.images(theirs),
        expected=question.images(expected),
        error=relative_error(theirs, expected),
        m=used_m,
        face=int(used[0]) if len(theirs) == 1 else None,
        remark=FROM_OWN_VECTORS if match and found is None else None,
    )


def _unprojected(answer: Answer, theirs: Floats, question: Question) -> _Match | None:
    """Zeros, the mean face, or the face itself: right only for no components, or for all."""
    counts, rank = question.counts(question.right), question.model.rank
    first = question.asked_faces(question.face_groups(len(theirs))[0])
    if not theirs.any():
        return _Match((), first, 0)  # zeros get this far only where no components are called for
    if len(theirs) == 1 and centring.mean_slips(answer, theirs, question) is not None:
        return _Match((slips.MEAN_ADDED if 0 in counts else slips.ONLY_THE_MEAN,), first, 0)

    def explain(right: Attempt, precision: Precision) -> _Match | None:
        for way in right.ways_to_centre():
            if found := centring.find_faces(theirs, way, precision, question):
                return _Match((slips.NOT_PROJECTED,), found[1], rank)
        return None

    return question.quick().search(answer, explain) if max(counts, default=0) < rank else None


def _outputs(attempt: Attempt) -> Iterator[_Output]:
    for unit_slips, unit in attempt.units():
        yield _Output(unit_slips, unit, 0)
        if attempt.spread is None:
            yield _Output((*unit_slips, slips.MEAN_ADDED), unit, attempt.mean * unit)
    if attempt.spread is not None:
        yield _Output((slips.MEAN_ADDED,), attempt.spread, attempt.mean * attempt.spread)


def _reproduce(
    theirs: Floats, output: _Output, attempt: Attempt, precision: Precision, question: Question
) -> _Match | None:
    """The faces, and the first or last components, that give their projection."""
    first, scatter = (theirs[0] - output.added) / output.factor, attempt.scatter
    size = (np.abs(attempt.pixels[0]).max() + np.abs(attempt.mean).max()) * output.factor
    blur = float(np.linalg.norm(precision.slack(theirs[0], size * MOST_SENSITIVE) / output.factor))
    if np.abs(first).max() < 1e-12 * np.max(size / output.factor):
        # A projection on components of no variance is rounding noise, whatever the face.
        is_noise = np.abs(theirs).max() < 1e-12 * np.max(size)
        if is_noise and attempt is question.right and question.model.rank < question.d:
            faces = question.asked_faces(question.face_groups(len(theirs))[0])
            return _Match((slips.SMALLEST,), faces, question.right_count(1))
        return None

    def gives_theirs(faces: Array, components: slice, sensitivity: float) -> bool:
        candidate = _project(attempt, faces, components) * output.factor + output.added
        # Values that are tiny beside the pixels would match any projection of next to nothing.
        is_alike = np.linalg.norm(theirs - candidate) < np.linalg.norm(theirs - output.added) / 2
        return bool(is_alike) and precision.matches(theirs, candidate, size * sensitivity)

    for suspects, rest in _suspects(first, attempt, question, len(theirs)):
        if not len(suspects := _could_give(first, blur, attempt, suspects)):
            continue
        face, best, dropped = _best_fit(first, attempt, suspects)
        faces, values = np.r_[face, rest], scatter.padded(question.d + 1)
        if not _is_surely(face, first, best, attempt, question) and len(faces) == 1:
            continue
        for m in dict.fromkeys([*question.counts(attempt), best]):
            gap = values[min(m, question.d) - 1] - values[min(m, question.d)]
            sensitivity = min(MOST_SENSITIVE, 1 + values[0] / 50 / (abs(gap) or np.inf))
            if gives_theirs(faces, slice(m), sensitivity):
                return _Match(question.count_slips(attempt, m), faces, m)
        if dropped < question.d and gives_theirs(faces, slice(dropped, None), MOST_SENSITIVE):
            return _Match((slips.SMALLEST,), faces, question.d - dropped)
    return None


def _is_surely(face: int, projection: Floats, m: int, attempt: Attempt, question: Question) -> bool:
    """Whether to believe in another face than was asked for: a weight or two can match by luck."""
    if question.face in (None, face) or m > 2:
        return True
    theirs, its = attempt.scatter.weights(np.vstack([projection, attempt.centred(np.r_[face])]))
    return agreeing_digits(theirs[:m], its[:m]) >= digits_to_convince((), len(question.faces))


def _suspects(
    projection: Floats, attempt: Attempt, question: Question, count: int
) -> Iterator[tuple[Array, Array]]:
    """Faces that the first projection may be of, each time with those that would follow it."""
    if count > 1:
        yield from ((faces[:1], faces[1:]) for faces in question.face_groups(count))
        return
    nobody = np.empty(0, int)
    if question.face is not None:
        yield np.array([question.face]), nobody
        if not attempt.is_centred:  # the wrong face is unlikely on top of a wrong centring
            return
    # Whatever the components, a projection is at right angles to what it leaves of its face.
    dots = np.einsum("ij,j->i", attempt.pixels, projection) - attempt.offset @ projection
    misses = np.abs(dots - projection @ projection)
    yield np.sort(np.argsort(misses, kind="stable")[:SHORTLIST]), nobody


def _could_give(projection: Floats, blur: float, attempt: Attempt, faces: Array) -> Array:
    """Those faces that pass two tests which need no decomposition, give or take `blur`."""
    residuals = attempt.centred(faces) - projection
    slack = blur * (np.linalg.norm(residuals - projection, axis=1) + 3 * blur)
    is_orthogonal = np.abs(residuals @ projection) <= slack
    if not is_orthogonal.any():
        return faces[:0]
    # The scatter matrix keeps a projection among its own components, so the right angle stays.
    skew = np.abs(residuals @ attempt.scatter.times(projection))
    return faces[is_orthogonal & (skew <= slack * attempt.scatter.top_bounds[1])]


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


def _wrong_bases(right: Attempt, question: Question) -> Iterator[Basis]:
    """Sequences of vectors, of which the student may have projected on the first m."""
    most = min(max([MOST_VECTORS, *question.counts(right)]), question.model.rank, question.d // 2)
    top = right.scatter.top(most)
    yield Basis((), top)  # with a constant factor
    yield Basis((slips.NOT_UNIT,), top * np.sqrt(right.scatter.padded(most))[:, None])
    yield Basis((slips.ROWS_PICKED,), question.upright(question.flat(top)[:, ::-1]))
    if right is question.right:
        yield from question.own_bases


def _reproduce_on(
    basis: Basis, theirs: Floats, right: Attempt, precision: Precision, question: Question
) -> _Match | None:
    """The faces whose projection on the first vectors of this basis, times a factor, is theirs."""
    inverse = np.linalg.pinv(basis.vectors @ basis.vectors.T, hermitian=True)
    for added_slips, added in (((), 0 * right.mean), ((slips.MEAN_ADDED,), right.mean)):
        first = theirs[0] - added
        size = np.abs(first).max() * MOST_SENSITIVE
        weights = inverse @ (basis.vectors @ first)
        if np.linalg.norm(weights @ basis.vectors - first) > np.linalg.norm(
            precision.slack(theirs[0], size)
        ):
            continue
        parts = np.abs(weights) * np.linalg.norm(basis.vectors, axis=1)
        noise = max(3 * precision.slack(theirs[0], size).max(), 1e-9 * parts.max())
        seen = int(np.flatnonzero(parts > noise).max(initial=0)) + 1
        for m in dict.fromkeys([*question.counts(right), seen, len(parts)]):
            vectors = basis.vectors[:m]
            for faces, tried in _faces_along(weights[:m], vectors, len(theirs), right, question):
                their_weights = right.weights(faces, vectors)
                projection = their_weights @ vectors
                factor = best_factor(theirs - added, projection) if basis.slips == () else 1
                how = (slips.constant_factor(factor),) if basis.slips == () else basis.slips or ()
                found = right.slips + how + added_slips + question.count_slips(right, m)
                digits = agreeing_digits(weights[:m], their_weights[0] * factor, basis.slips == ())
                if tried > 1 and digits < digits_to_convince(found, tried):
                    continue
                if basis.slips == () and abs(factor - 1) < 1e-4:
                    continue
                if precision.matches(theirs, projection * factor + added, size):
                    return _Match(None if basis.slips is None else found, faces, m)
    return None


def _faces_along(
    weights: Floats, vectors: Floats, count: int, right: Attempt, question: Question
) -> Iterator[tuple[Array, int]]:
    """Faces whose weights may be a multiple of these, and how many were tried to find them."""
    if count > 1:
        yield from ((faces, 1) for faces in question.face_groups(count))
    elif question.face is not None:
        yield np.array([question.face]), 1
    else:
        everyone = right.weights(np.arange(len(question.faces)), vectors[:SHORTLIST])
        lengths = np.linalg.norm(everyone, axis=1)
        cosines = np.abs(everyone @ weights[:SHORTLIST]) / np.where(lengths > 0, lengths, 1)
        yield cosines.argmax(0, keepdims=True), len(everyone)


def _on_rows(theirs: Floats, question: Question) -> _Match | None:
    """A projection on rows of an eigenvector matrix. It does not show which face it was."""
    for added_slips, added in (((), 0), ((slips.MEAN_ADDED,), question.right.mean)):
        tries = (find_rows_used(face - added, question) for face in theirs[:3])
        if found := next(filter(None, tries), None):
            faces = question.asked_faces(question.face_groups(len(theirs))[0])
            return _Match(found + added_slips, faces, question.right_count(2))
    return None


def _one_by_one(answer: Answer, theirs: Floats, question: Question) -> Finding | None:
    """A few projections of faces in any order, or of one face at several values of m."""
    if not 1 < len(theirs) <= MOST_ONE_BY_ONE or not theirs.any(axis=1).all():
        return None
    alone = replace(question.quick(), face=None, own_counts=())
    findings: list[Finding] = []
    for face in theirs:
        findings.append(_examine_faces(answer, face[None], alone))
        if findings[-1].slips is None:
            return None
    expected = np.concatenate([finding.expected for finding in findings])
    counts = {finding.m for finding in findings}
    return Finding(
        kind="projection",
        slips=tuple(dict.fromkeys(slip for finding in findings for slip in finding.slips or ())),
        subject=f"{len(theirs)} projections on the top eigenvectors",
        display="images",
        theirs=question.images(theirs),
        expected=expected,
        error=relative_error(question.images(theirs), expected),
        m=counts.pop() if len(counts) == 1 else None,
    )


def _closest(theirs: Floats, question: Question) -> _Match:
    """What to compare an unexplained answer with."""
    suspects, rest = next(_suspects(theirs[0], question.right, question, len(theirs)))
    face, m, _ = _best_fit(theirs[0], question.right, suspects)
    return _Match(None, np.r_[face, rest], m)


def _project(attempt: Attempt, faces: Array, components: slice) -> Floats:
    centred = attempt.centred(faces)
    if components.start is None and attempt.scatter.is_diagonal:  # needs only the first m vectors
        vectors = attempt.scatter.top(min(components.stop, len(attempt.scatter.core)))
        return centred @ vectors.T @ vectors
    weights = attempt.scatter.weights(centred)
    kept = np.zeros_like(weights)
    kept[:, components] = weights[:, components]
    return attempt.scatter.combine(kept)
