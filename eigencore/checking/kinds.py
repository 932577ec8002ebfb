"""Tell what an array is meant to be, from its shape, its name and its look."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eigencore.checking import covariance, eigenvalues, eigenvectors, projection
from eigencore.checking.precision import Answer
from eigencore.checking.question import Question
from eigencore.checking.verdict import Finding, Kind
from eigencore.images import Floats


class Examiner(NamedTuple):
    fits: Callable[[Floats, Question], bool]
    examine: Callable[[Answer, Question], Finding]
    names: str  # a pattern for what students call it
    shapes: str


EXAMINERS: dict[Kind, Examiner] = {
    "covariance": Examiner(covariance.fits, covariance.examine, r"cov|scatter|^[sc]$", "{d} x {d}"),
    "eigenvalues": Examiner(
        eigenvalues.fits, eigenvalues.examine, r"val|lam|^[lw]$", "a list or a diagonal matrix"
    ),
    "eigenvectors": Examiner(
        eigenvectors.fits, eigenvectors.examine, r"vec|eigenface|^(u|v|vt)$", "{d} x m"
    ),
    "projection": Examiner(
        projection.fits, projection.examine, r"proj|recon|weight", "{d} pixels or m weights"
    ),
}


def plausible_kinds(name: str, values: Floats, question: Question) -> list[Kind]:
    """Those that the name or the look suggests and the shape allows, the likeliest first."""
    named = [kind for kind in EXAMINERS if re.search(EXAMINERS[kind].names, name.lower())]
    kinds = dict.fromkeys(named + _by_look(values, question))
    return [kind for kind in kinds if EXAMINERS[kind].fits(values, question)]


def _by_look(values: Floats, question: Question) -> list[Kind]:
    is_image = question.is_images(values)
    vectors = values.reshape(-1, question.d) if is_image else np.atleast_2d(values)
    if vectors.ndim != 2:
        return []
    if any(np.allclose(np.linalg.norm(vectors, axis=axis), 1, atol=0.05) for axis in (0, 1)):
        return ["eigenvectors", "eigenvalues", "projection", "covariance"]
    if values.ndim == 1:
        steps = np.diff(values)
        is_sorted = max(np.sum(steps <= 0), np.sum(steps >= 0)) >= 0.9 * len(steps)
        is_positive = values.min() >= -1e-3 * values.max()
        if is_sorted or (is_positive and len(values) != question.d):
            return ["eigenvalues", "projection"]
        return ["projection", "eigenvalues"] if is_positive else ["projection"]
    if eigenvalues.fits(values, question):
        return ["eigenvalues", "covariance"]
    if covariance.fits(values, question) and np.allclose(values[0], values[:, 0], rtol=1e-3):
        return ["covariance"]
    return ["projection", "covariance", "eigenvectors"]
