"""Check the functions of a module that the caller has imported, one by one.

Each function is given right inputs, so that a slip in one does not fail those that come after it.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from eigencore.checking import slips
from eigencore.checking.datasets import Data, in_memory_npy
from eigencore.checking.finding import Finding, Remark, relative_error
from eigencore.checking.limits import MAX_SIDE
from eigencore.checking.marking import mark_arrays
from eigencore.checking.precision import DOUBLE, Answer
from eigencore.checking.question import Question
from eigencore.checking.slips import Slips
from eigencore.checking.verdict import Kind, Verdict
from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Floats, shape_within

type Function = Callable[..., Any]

# What the functions are called with, where the task does not say.
M, SHARE, FACE, LAM = 3, 0.07, 0, 0.3
REDUCED_PIXELS = 1024  # for faces whose covariance matrix would be too large
NOISY_WEIGHTS = 200  # draws enough to measure a standard deviation to about 5%
SIGMA = 30.0  # far from its own square and square root


class _Raised(Exception):
    """The student's function raised the exception that caused this one."""


def functions_in(work: object) -> dict[str, Function]:
    """The assignment's functions in a module, an object or a mapping such as `globals()`."""
    found = {
        name: work.get(name) if isinstance(work, Mapping) else getattr(work, name, None)
        for name in CHECKS
    }
    return {name: function for name, function in found.items() if callable(function)}


def faces_for_functions(faces: Faces) -> Faces:
    """The faces, reduced if they have too many pixels to form their covariance matrix."""
    if faces.layout.size <= MAX_SIDE:
        return faces
    return faces.resized(shape_within(faces.shape, REDUCED_PIXELS // (3 if faces.is_colour else 1)))


def mark_functions(
    functions: Mapping[str, Function], question: Question, data: Data
) -> Iterator[Verdict]:
    """The verdicts on what each function returns, or on what it raises."""
    for name, function in functions.items():
        try:
            yield from CHECKS[name](_Trial(name, function, question, data))
        except _Raised as raised:
            error = raised.__cause__
            message = f"Called with right inputs, this raised {error!r:.300}. {raised}".strip()
            yield Verdict(name, None, "unknown", f"Raised {type(error).__name__}", message)
        except DataError as error:
            yield Verdict(name, None, "unknown", "Returned something else", str(error))


class _Trial:
    """One function, and the right inputs to call it with."""

    def __init__(self, name: str, function: Function, question: Question, data: Data) -> None:
        self.name, self.function, self.question, self.data = name, function, question, data
        self.m = min(M, question.model.rank) if question.m is None else question.m
        self.face = FACE if question.face is None else question.face

    def load_and_center(self) -> Iterator[Verdict]:
        question = self.question
        pixels = question.flat(question.right.pixels[question.right.rows])
        if _is_npy_of_shape(self.data, pixels.shape):
            result = self._call(str(self.data))
        elif isinstance(self.data, str | os.PathLike):
            try:
                result = self._call(in_memory_npy(pixels))
            except _Raised:  # it may read the dataset's own kind of file
                hint = "It was given an open .npy file first, and then the dataset's own path."
                result = self._call(str(self.data), hint=hint)
        else:
            hint = "It was given an open .npy file; for a name, pass the path of the data."
            result = self._call(in_memory_npy(pixels), hint=hint)
        self._expect_size(result, pixels.shape)
        yield from self._mark(result, "centred")

    def covariance(self) -> Iterator[Verdict]:
        right = self.question.right
        yield from self._mark(self._call(self._centred(right.rows)), "covariance")

    def eig(self) -> Iterator[Verdict]:
        yield from self._pairs(self.m, replace(self.question, m=self.m, share=None))

    def eig_prop(self) -> Iterator[Verdict]:
        share = self.question.share
        if share is None:
            share = min(SHARE, float(self.question.model.variance_ratio[0]) / 2)
        yield from self._pairs(share, replace(self.question, m=None, share=share))

    def project(self) -> Iterator[Verdict]:
        result = self._call(self._centred([self.face])[0], self._U(self.m))
        self._expect_size(result, (self.question.d,))
        yield from self._mark(result, "projection")

    def combine(self) -> Iterator[Verdict]:
        other = (self.face + len(self.question.faces) // 2) % len(self.question.faces)
        pair, U = self._centred([self.face, other]), self._U(self.m)
        theirs = self._face(self._call(*pair.copy(), U.copy(), LAM))
        mix, swapped = [LAM, 1 - LAM] @ pair, [1 - LAM, LAM] @ pair
        expected = U @ (U.T @ mix)
        candidates: dict[Slips, Floats] = {
            (): expected,
            (slips.SHARES_SWAPPED,): U @ (U.T @ swapped),
            (slips.PIXELS_MIXED,): mix,
        }
        found = next((found for found, face in candidates.items() if _is_near(theirs, face)), None)
        subject = f"the projection of {LAM} of face {self.face} and {1 - LAM} of face {other}"
        yield self._verdict(found, subject, theirs, expected)

    def perturb(self) -> Iterator[Verdict]:
        U = self._U(min(NOISY_WEIGHTS, self.question.model.rank, self.question.d - 1))
        x = self._centred([self.face])[0]
        calls = range(NOISY_WEIGHTS // U.shape[1] + 1)
        results = np.array([self._face(self._call(x.copy(), U.copy(), SIGMA)) for _ in calls])
        still, expected = self._face(self._call(x.copy(), U.copy(), 0.0)), U @ (U.T @ x)
        noise = (results - expected) @ U
        spread = float(np.sqrt(noise.var(axis=1).mean()))
        found: Slips | None = None
        remark = None
        if _is_near(still, expected):
            if not _is_near(results, results @ U @ U.T):
                found = (slips.NOISE_ON_PIXELS,)
            elif abs(spread / SIGMA - 1) < 0.3 and abs(noise.mean()) < 0.4 * SIGMA:
                found = ()
            else:
                remark = Remark(
                    "Not the noise that was asked for",
                    f"With sigma = {SIGMA:g}, the weights moved by {noise.mean():.3g} on average, "
                    f"with a standard deviation of {spread:.3g}. Give each weight its own draw "
                    "from `np.random.normal(0, sigma)`.",
                )
        subject = f"the projection of face {self.face} with noise of size sigma on each weight"
        yield self._verdict(found, subject, still, expected, remark)

    def _pairs(self, amount: float, question: Question) -> Iterator[Verdict]:
        result = self._call(question.scatter_matrix() / (question.n - 1), amount)
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise DataError("This must return two things: the eigenvalues and the eigenvectors.")
        kinds: dict[str, Kind] = {
            f"{self.name}: Lambda": "eigenvalues",
            f"{self.name}: U": "eigenvectors",
        }
        yield from _mark_returned(dict(zip(kinds, result, strict=True)), question, kinds)

    def _call(self, *arguments: object, hint: str = "") -> Any:
        try:
            result = self.function(*arguments)
        except (Exception, SystemExit) as error:
            raise _Raised(hint) from error
        if result is None:
            raise DataError("This returned None. End the function with `return` and its result.")
        return result

    def _centred(self, faces: Any) -> Floats:
        return self.question.flat(self.question.right.centred(np.asarray(faces)))

    def _U(self, m: int) -> Floats:
        return self.question.flat(self.question.right.scatter.top(m)).T.copy()

    def _expect_size(self, result: Any, shape: tuple[int, ...]) -> Floats:
        answer = Answer.of(self.name, result)
        is_transposed = answer.stored.shape == shape[::-1] != shape
        if answer.values.size != np.prod(shape) or is_transposed:
            raise DataError(f"This must return the shape {shape}, not {answer.stored.shape}.")
        return answer.values

    def _face(self, result: Any) -> Floats:
        return self._expect_size(result, (self.question.d,)).ravel()

    def _mark(self, result: Any, kind: Kind) -> list[Verdict]:
        question = replace(self.question, m=self.m, share=None, face=self.face)
        return _mark_returned({self.name: result}, question, {self.name: kind})

    def _verdict(
        self,
        found: Slips | None,
        subject: str,
        theirs: Floats,
        expected: Floats,
        remark: Remark | None = None,
    ) -> Verdict:
        images = self.question.layout.to_images(np.array([[theirs], [expected]]))
        error = relative_error(theirs, expected)
        finding = Finding("projection", found, subject, "images", images[0], images[1], error)
        return replace(finding, remark=remark).verdict(self.name)


CHECKS: dict[str, Callable[[_Trial], Iterator[Verdict]]] = {
    "load_and_center_dataset": _Trial.load_and_center,
    "get_covariance": _Trial.covariance,
    "get_eig": _Trial.eig,
    "get_eig_prop": _Trial.eig_prop,
    "get_eig_perc": _Trial.eig_prop,
    "project_image": _Trial.project,
    "project_and_reconstruct_image": _Trial.project,
    "perturb_image": _Trial.perturb,
    "combine_image": _Trial.combine,
}


def _mark_returned(
    arrays: Mapping[str, Any], question: Question, kinds: Mapping[str, Kind]
) -> list[Verdict]:
    """A file may round its numbers, but a function must pass them on with their fractions."""

    def judged(verdict: Verdict) -> Verdict:
        is_near_only = verdict.status == "correct" and (verdict.error or 0) > DOUBLE
        if not is_near_only or (np.real(arrays[verdict.name]) % 1).any():
            return verdict
        headline, advice = slips.WHOLE_NUMBERS.headline, slips.WHOLE_NUMBERS.advice
        return replace(verdict, status="slip", headline=headline, message=advice, slips=(headline,))

    return [*map(judged, mark_arrays(arrays, question, kinds))]


def _is_npy_of_shape(data: Data, shape: tuple[int, ...]) -> bool:
    if not isinstance(data, str | os.PathLike) or not str(data).endswith(".npy"):
        return False
    return bool(np.load(data, mmap_mode="r").shape == shape)


def _is_near(theirs: Floats, expected: Floats) -> bool:
    """Equal, apart from the error of float32 arithmetic."""
    return bool(np.linalg.norm(theirs - expected) <= 1e-4 * np.linalg.norm(expected))
