"""Check the mean face, and the faces with it taken off."""

import numpy as np

from eigencore.checking import slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import Finding, relative_error, the_faces
from eigencore.checking.precision import Answer, Precision
from eigencore.checking.question import Question
from eigencore.checking.slips import Slips
from eigencore.images import Array, Floats


def fits_mean(values: Floats, question: Question) -> bool:
    return _is_one_face(values, question) or bool(_along_another_axis(values, question))


def fits_centred(values: Floats, question: Question) -> bool:
    return question.has_pixels(values) and values.size <= question.faces.images.size


def examine_mean(answer: Answer, question: Question) -> Finding:
    if not _is_one_face(answer.values, question):
        wrong = _along_another_axis(answer.values, question)
        right = question.flat(question.right.mean[None])[0]
        return Finding("mean", wrong, "the mean face", "values", answer.values, right, None)
    readings = list(question.as_faces(answer.values))
    found = next((f for r in readings if (f := mean_slips(answer, r, question)) is not None), None)
    expected = question.right.mean[None]
    theirs = min(readings, key=lambda reading: np.linalg.norm(reading - expected))
    pictures = question.images(theirs), question.images(expected)
    error = relative_error(theirs, expected)
    return Finding("mean", found, "the mean face", "images", *pictures, error)


def _is_one_face(values: Floats, question: Question) -> bool:
    return values.size == question.d and question.has_pixels(values)


def _along_another_axis(values: Floats, question: Question) -> Slips:
    """The slip, if these are the mean of all the pixels or the mean of each face."""
    if values.size == 1:
        means, slip = [question.right.mean.mean()], slips.NO_AXIS
    elif values.shape in ((question.n,), (len(question.faces),)):
        of_each, slip = question.right.pixels.mean(axis=1), slips.WRONG_AXIS
        means = [of_each[group] for group in question.face_groups(len(values))]
    else:
        return ()
    return (slip,) if any(np.allclose(values, mean, 1e-3, 0) for mean in means) else ()


def mean_slips(answer: Answer, theirs: Floats, question: Question) -> Slips | None:
    """How this one face departs from the mean face, if that is what it is."""
    for right in question.reference.right_attempts():
        for unit_slips, unit in right.units():
            mean = right.mean * unit
            if any(p.matches(theirs, mean, np.abs(mean).max()) for p in answer.precisions):
                return right.slips + unit_slips
    return None


def examine_centred(answer: Answer, question: Question) -> Finding:
    readings = list(question.as_faces(answer.values))

    def explain(attempt: Attempt, precision: Precision) -> tuple[Slips, Floats, Array] | None:
        for theirs in readings:
            if (found := find_faces(theirs, attempt, precision, question)) is not None:
                return attempt.slips + found[0], theirs, found[1]
        return None

    guess = None, readings[0], question.face_groups(len(readings[0]))[0]
    found, theirs, faces = question.search(answer, explain) or guess
    expected = question.right.centred(faces)
    pictures = question.images(theirs), question.images(expected)
    subject = f"{the_faces(faces)} with the mean face taken off"
    return Finding("centred", found, subject, "images", *pictures, relative_error(theirs, expected))


def find_faces(
    theirs: Floats, attempt: Attempt, precision: Precision, question: Question
) -> tuple[Slips, Array] | None:
    """Which faces these (k, d) are, as the attempt centres them, and any change of units."""
    groups = question.face_groups(len(theirs))
    for unit_slips, unit in attempt.units():
        size = (np.abs(attempt.pixels[0]).max() + np.abs(attempt.offset).max()) * unit
        if len(theirs) == 1 and not attempt.removes_brightness:
            some = slice(None, None, max(1, question.d // 32))  # pixels enough to pick a face by
            misses = (attempt.pixels[:, some] - attempt.offset[some]) * unit - theirs[0, some]
            groups = [np.abs(misses).sum(axis=1).argmin(keepdims=True)]
        for faces in groups:
            if all(
                precision.matches(theirs[:k], attempt.centred(faces[:k]) * unit, size)
                for k in (1, len(theirs))  # the first face rules out most
            ):
                return unit_slips, faces
    return None
