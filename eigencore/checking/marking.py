"""From a student's arrays to a verdict on each."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from eigencore.checking import slips
from eigencore.checking.kinds import EXAMINERS, plausible_kinds
from eigencore.checking.limits import check_size
from eigencore.checking.precision import Answer
from eigencore.checking.question import Question
from eigencore.checking.verdict import Finding, Kind, Verdict
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.pca import Model, check_share, fit

LARGEST = 1e38  # float32's limit; far past it, the squares of a student's numbers overflow
MISORDERED = {slips.ASCENDING, slips.UNSORTED, slips.SMALLEST}


def check(
    arrays: ArrayLike | Mapping[str, ArrayLike],
    faces: Faces,
    *,
    kind: Kind | None = None,
    model: Model | None = None,
    m: int | None = None,
    share: float | None = None,
    face: int | None = None,
) -> list[Verdict]:
    """Judge one array, or several by name, against the PCA of the training faces.

    `model` saves a fit, and must be `fit(faces)`. `m`, `share` (that each component must exceed)
    and `face` say what was asked; without them, any m and any face can be correct.
    """
    if kind is not None and kind not in EXAMINERS:
        raise ValueError(f"kind must be one of {', '.join(EXAMINERS)}, not {kind!r}.")
    if m is not None and m < 0:
        raise ValueError(f"m must be a whole number from 0 up, not {m!r}.")
    if face is not None and not 0 <= face < len(faces):
        raise ValueError(f"face must lie from 0 to {len(faces) - 1}, not {face!r}.")
    model = model or fit(faces)
    if (model.n_faces, model.mean.shape) != (int(np.sum(~faces.is_test)), faces.layout.image_shape):
        raise ValueError("The model must be the fit of these faces, as they were uploaded.")
    question = Question(faces, model, m, share if share is None else check_share(share), face)

    named = arrays if isinstance(arrays, Mapping) else {"": arrays}
    findings: dict[str, Finding] = {}
    refusals: dict[str, str] = {}
    for name, array in named.items():
        try:
            findings[name] = _examine(name, _answer(array), kind, question)
        except DataError as error:
            refusals[name] = str(error)
    if not findings:
        raise DataError(next(iter(refusals.values()), "The file holds no arrays to check."))
    return [
        _paired(findings[name], list(findings.values())).verdict(name)
        if name in findings
        else Verdict(name, None, "unknown", "Not checked", refusals[name])
        for name in named
    ]


def _answer(array: ArrayLike) -> Answer:
    try:
        stored = np.asarray(array)
    except ValueError as error:
        raise DataError("The rows differ in length. Save each array on its own.") from error
    if stored.dtype.kind not in "uifc":
        raise DataError("This array does not hold numbers. Save the result itself, with np.save.")
    check_size("This array", stored.size * 8)
    if not np.all(np.abs(stored) < np.float64(LARGEST)):
        raise DataError(
            "This array holds NaN, infinite or enormous values. Look for a division by zero, or "
            "the square root of an eigenvalue that rounding made negative."
        )
    if stored.dtype.kind == "c":
        if np.abs(stored.imag).max(initial=0) > 1e-6 * np.abs(stored.real).max(initial=0):
            raise DataError(
                "This array holds complex numbers, as `np.linalg.eig` can give. A covariance "
                "matrix is symmetric, so use `np.linalg.eigh`."
            )
        stored = stored.real
    return Answer(stored)


def _examine(name: str, answer: Answer, kind: Kind | None, question: Question) -> Finding:
    """The first kind under which the answer is recognised, or else the likeliest."""
    values = answer.values
    if not values.size:
        return _examine_empty(answer, kind, question)
    kinds = plausible_kinds(name, values, question) if kind is None else [kind]
    unexplained = []
    for examiner in (EXAMINERS[each] for each in kinds):
        if examiner.fits(values, question):
            unexplained.append(finding := examiner.examine(answer, question))
            if finding.slips is not None:
                return finding
    if unexplained:
        return unexplained[0]
    wanted = EXAMINERS if kind is None else {kind: EXAMINERS[kind]}
    shapes = "; ".join(f"{each}: {wanted[each].shapes.format(d=question.d)}" for each in wanted)
    raise DataError(
        f"The shape {answer.stored.shape} does not fit these {question.n} faces of {question.d} "
        f"pixels ({shapes}). Open the dataset that you worked on."
    )


def _examine_empty(answer: Answer, kind: Kind | None, question: Question) -> Finding:
    """No components at all, which a threshold can rightly give."""
    if not question.counts(question.right) or kind in ("covariance", "projection"):
        raise DataError("This array is empty. If a threshold left no components, say which it was.")
    kind = kind or ("eigenvectors" if question.d in answer.stored.shape else "eigenvalues")
    expected = question.model.eigenvalues[: question.right_count(0)]
    found = question.count_slips(question.right, 0)
    return Finding(kind, found, "the empty answer", "values", np.empty(0), expected, None, 0)


def _paired(finding: Finding, findings: list[Finding]) -> Finding:
    """Eigenvectors that are out of order beside eigenvalues that are not were left behind."""
    if finding.kind != "eigenvectors" or not finding.slips or MISORDERED.isdisjoint(finding.slips):
        return finding
    if not any(
        (other.kind, other.m) == ("eigenvalues", finding.m)
        and other.slips is not None
        and MISORDERED.isdisjoint(other.slips)
        for other in findings
    ):
        return finding
    return replace(
        finding, slips=tuple(slips.UNPAIRED if s in MISORDERED else s for s in finding.slips)
    )
