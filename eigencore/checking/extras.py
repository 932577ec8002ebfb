"""Tell a student's answers from whatever else they saved, which gets no verdict."""

import re
from collections.abc import Collection

import numpy as np

from eigencore.checking import slips
from eigencore.checking.finding import Finding
from eigencore.checking.kinds import named_kinds
from eigencore.checking.precision import SINGLE, Answer
from eigencore.checking.question import Question
from eigencore.checking.verdict import Kind
from eigencore.images import Array
from eigencore.io.naming import words

COUNT_NAMES = r"m|k|n_components"
ORDER_NAMES = r"\b(idx|ind(ex|ices)|order|argsort)\b"
RESULT_NAMES = r"\b(cum(sum|ulative)?|residuals?|errors?|r?mse)\b"  # worked out from an answer


def is_saved_count(answer: Answer) -> bool:
    """Whether this is the student's m."""
    is_whole = answer.values.size == 1 and answer.values[0] >= 1 and answer.values[0] % 1 == 0
    return bool(is_whole and re.fullmatch(COUNT_NAMES, answer.name.lower()))


def is_only_given(answer: Answer, question: Question) -> bool:
    """Whether the array is something that the student started from: m, the faces or the labels."""
    values, faces = answer.values, question.faces
    if is_saved_count(answer) or np.array_equal(values, np.asarray(faces.labels)):
        return True
    claims_a_step = "cent" in answer.name.lower() or set(named_kinds(answer.name)) - {"centred"}
    if claims_a_step or not answer.name or not question.has_pixels(values):
        return False
    pixels = question.right.pixels
    return any(
        _are_same(theirs[0], pixels[group[0]]) and _are_same(theirs, pixels[group])
        for theirs in question.as_faces(values)
        for group in map(question.asked_faces, question.face_groups(len(theirs)))
    )


def is_working(answer: Answer, finding: Finding | None, findings: Collection[Finding]) -> bool:
    """Whether the array is part of the student's working, and was never meant as an answer."""
    name, named = words(answer.name), named_kinds(answer.name)
    if _is_stray_number(answer, finding, findings):
        return True
    if finding and slips.FACES_FOR_PIXELS in (finding.slips or ()):
        # The Gram matrix, its eigenvectors and the U of an SVD all lead to the right eigenvectors.
        is_called_covariance = "covariance" in named or name == "sigma"
        is_step = "face" not in name and not (finding.kind == "covariance" and is_called_covariance)
        return is_step and _has_right("eigenvectors", findings)
    if finding and (finding.is_right or (finding.slips and finding.kind in named)):
        return False
    is_order = re.search(ORDER_NAMES, name) and not (answer.values % 1).any()
    return bool(is_order or re.search(RESULT_NAMES, name))


def _has_right(kind: Kind, findings: Collection[Finding]) -> bool:
    return any(finding.kind == kind and finding.is_right for finding in findings)


def _is_stray_number(
    answer: Answer, finding: Finding | None, findings: Collection[Finding]
) -> bool:
    """Whether this is one number, such as a threshold or an error, that answers nothing."""
    name = answer.name.lower()
    if answer.values.size != 1 or not name or re.search(r"eig.*val|lambda|weight", name):
        return False
    if finding and finding.kind == "mean":  # X.mean(), with the axis forgotten
        is_meant = re.fullmatch(r"(x )?(mean|mu|average|avg)( face)?", words(answer.name))
        return not is_meant or _has_right("mean", findings)
    return finding is None or finding.kind != "eigenvalues" or finding.slips is None


def _are_same(theirs: Array, pixels: Array) -> bool:
    """As they are stored, or divided by 255."""
    if theirs.shape != pixels.shape:
        return False
    return np.array_equal(theirs, pixels) or np.allclose(theirs * 255, pixels, SINGLE, 0)
