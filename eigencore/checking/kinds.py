"""Tell what an array is meant to be, from its shape, its name and its look."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eigencore.checking import (
    centring,
    covariance,
    eigenvalues,
    eigenvectors,
    projection,
    slips,
    weights,
)
from eigencore.checking.finding import Finding
from eigencore.checking.precision import Answer
from eigencore.checking.question import Question
from eigencore.checking.slips import Slip, Slips
from eigencore.checking.verdict import Kind
from eigencore.images import Floats

SMALL = 1000  # values; a smaller array is quick to try as every kind, whatever its name


class Examiner(NamedTuple):
    """How one kind of answer is recognised and checked."""

    fits: Callable[[Floats, Question], bool]
    examine: Callable[[Answer, Question], Finding]
    names: str  # a pattern for what students call it
    shapes: str


EXAMINERS: dict[Kind, Examiner] = {
    "covariance": Examiner(
        covariance.fits, covariance.examine, r"cov(?!er)|scatter|^[sc]$", "{d} x {d}"
    ),
    "eigenvalues": Examiner(
        eigenvalues.fits,
        eigenvalues.examine,
        r"val|lam|singular|explained|^[lws]$",
        "a list or a diagonal matrix",
    ),
    "eigenvectors": Examiner(
        eigenvectors.fits,
        eigenvectors.examine,
        r"vec|eigenface|components|basis|^(u|v|vt|vh)([\W\d_]|$)",
        "{d} x m",
    ),
    "projection": Examiner(
        projection.fits, projection.examine, r"proj|recon|approx", "{d} pixels for each face"
    ),
    "weights": Examiner(
        weights.fits, weights.examine, r"weight|coef|alpha|score|components|^w$", "m for each face"
    ),
    "mean": Examiner(
        centring.fits_mean, centring.examine_mean, r"mean|average|avg|^mu$", "{d} pixels"
    ),
    "centred": Examiner(
        centring.fits_centred,
        centring.examine_centred,
        r"(?<!per)cent|^(xc?|x_c|data|dataset|faces?|images?|img|orig|original)$",
        "n x {d}",
    ),
}


class Claim(NamedTuple):
    """What a name that has only one meaning promises."""

    names: str  # a pattern for the whole name, in letters alone
    meaning: str
    kind: Kind
    form: Slip | None = None  # how that differs from the plain kind


# "Singular values" is no such name, since those of the covariance matrix are its eigenvalues.
# Nor is "eigenfaces", which is also what the whole assignment is called.
CLAIMS = [
    Claim(r"cov(ariance)?(matrix)?", "the covariance matrix", "covariance"),
    Claim(r"eig(en)?val(ue)?s?", "eigenvalues", "eigenvalues"),
    Claim(r"(explained)?varianceratios?", "shares of the variance", "eigenvalues", slips.SHARES),
    Claim(r"eig(en)?vec(tor)?s?", "eigenvectors", "eigenvectors"),
    Claim(r"recon(struct(ion|ed))?s?", "a rebuilt face", "projection"),
]


def misnaming(name: str, finding: Finding) -> Slips:
    """A slip if a right array is plainly something else than its name says."""
    letters = re.sub(r"[^a-z]", "", name.lower())
    return tuple(
        slips.wrong_name(claim.meaning, finding.subject)
        for claim in CLAIMS
        if re.fullmatch(claim.names, letters)
        and (finding.kind != claim.kind or claim.form not in (None, *(finding.slips or ())))
    )


def named_kinds(name: str) -> list[Kind]:
    """The kinds that an array's name suggests."""
    kinds = [kind for kind in EXAMINERS if re.search(EXAMINERS[kind].names, name.lower())]
    if "projection" in kinds:  # which many call the weights, but nobody the mean or the input
        kinds = [*(kind for kind in kinds if kind not in ("mean", "centred")), "weights"]
    return kinds


def plausible_kinds(answer: Answer, question: Question) -> list[Kind]:
    """Those that the name or the look suggests and the shape allows, the likeliest first."""
    values, named = answer.values, named_kinds(answer.name)
    by_look = _by_look(values, question)
    is_named_well = any(EXAMINERS[kind].fits(values, question) for kind in named)
    kinds = named + (by_look[:1] if is_named_well and values.size > SMALL else by_look)
    if not named and _is_mean(answer, question):
        kinds.insert(0, "mean")
    if not named and _is_centred(answer, question):
        kinds.insert(0, "centred")
    return [kind for kind in dict.fromkeys(kinds) if EXAMINERS[kind].fits(values, question)]


def _is_mean(answer: Answer, question: Question) -> bool:
    if question.m is not None and not answer.name:  # a lone answer to a question about components
        return False
    fits = centring.fits_mean(answer.values, question)
    return fits and centring.examine_mean(answer, question).slips is not None


def _is_centred(answer: Answer, question: Question) -> bool:
    sizes = (question.n * question.d, question.faces.images.size)
    fits = answer.values.size in sizes and question.has_pixels(answer.values)
    return fits and centring.examine_centred(answer, question.quick()).slips is not None


def _by_look(values: Floats, question: Question) -> list[Kind]:
    is_images = question.is_images(values) or question.is_images(values, sideways=True)
    vectors = values.reshape(-1, question.d) if is_images else np.atleast_2d(values)
    if vectors.ndim != 2:
        return []
    of_faces: list[Kind] = ["projection", "weights"]
    if any(np.allclose(np.linalg.norm(vectors, axis=axis), 1, atol=0.05) for axis in (0, 1)):
        return ["eigenvectors", "eigenvalues", *of_faces, "covariance"]
    if values.ndim == 1:
        steps = np.diff(values)
        is_sorted = max(np.sum(steps <= 0), np.sum(steps >= 0)) >= 0.9 * len(steps)
        is_positive = values.min() >= -1e-3 * values.max()
        if is_sorted or (is_positive and len(values) != question.d):
            return ["eigenvalues", *of_faces]
        return [*of_faces, "eigenvalues"] if is_positive else of_faces
    if eigenvalues.fits(values, question):
        return ["eigenvalues", "covariance"]
    if covariance.fits(values, question):
        is_symmetric = np.allclose(values[0], values[:, 0], rtol=1e-3)
        return ["covariance"] if is_symmetric else ["covariance", "eigenvectors", *of_faces]
    if len(values) == question.d:
        return ["eigenvectors", *of_faces]
    return [*of_faces, "eigenvectors"]
