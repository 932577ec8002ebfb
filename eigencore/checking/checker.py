"""The way in: one student's work in any form, and the faces in any form."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

from eigencore.checking.datasets import Data, as_faces
from eigencore.checking.functions import CHECKS, faces_for_functions, functions_in, mark_functions
from eigencore.checking.kinds import EXAMINERS
from eigencore.checking.marking import mark_arrays
from eigencore.checking.question import Question
from eigencore.checking.reading import Submission, read_submission
from eigencore.checking.verdict import Kind, Verdict, Verdicts, not_checked
from eigencore.errors import DataError
from eigencore.pca import Model

NO_ANSWERS = (
    "There are no arrays to check here. Save each result with numpy.save. Code in a file is never "
    "run: to check functions, import them yourself and give the module to ec.check."
)


def check(
    work: Any,
    data: Data,
    *,
    m: int | None = None,
    share: float | None = None,
    face: int | None = None,
    strict: bool = False,
    kind: Kind | None = None,
    model: Model | None = None,
) -> Verdicts:
    """Judge a student's PCA against that of the training faces, with a verdict for each answer.

    work: an array; arrays by name; a file, folder or zip, or a list of them; or an imported module,
        whose functions are called one by one. A file is only ever read, never run.
    data: `Faces`, the path of a dataset, or an (n, d), (n, h, w) or (n, h, w, 3) array.
    m, share, face: what the task asked for: the number of components, the share of the variance
        that each must exceed, and the face to project. Without them, any can be correct.
    strict: count conventions, such as dividing by n, as slips.
    kind: what the arrays are; by default told from their names, shapes and values.
    model: `fit(data)`, to save fitting again.

    Raises `DataError` if nothing can be checked, or if the work is for another dataset.

    >>> import numpy as np, eigencore as ec
    >>> X = ec.sample().resized((14, 11)).vectors
    >>> S = np.cov(X, rowvar=False)
    >>> check({"S": S, "values": np.linalg.eigvalsh(S)[-3:]}, X)  # doctest: +ELLIPSIS
    S – correct
    values – slip: Ascending order
        The largest should come first, but `eigh` returns it last: ...
    """
    if kind is not None and kind not in EXAMINERS:
        raise ValueError(f"kind must be one of {', '.join(EXAMINERS)}, not {kind!r}.")
    faces = as_faces(data)
    if functions := functions_in(work):
        reduced = faces_for_functions(faces)
        question = Question.of(reduced, model if reduced is faces else None, m, share, face)
        return _as_verdicts(mark_functions(functions, question, data), strict)
    if isinstance(work, ModuleType):
        raise DataError(f"{work.__name__} has none of the functions {', '.join(CHECKS)}.")
    question = Question.of(faces, model, m, share, face)
    verdicts = mark_submission(_as_submission(work), question, kind, strict)
    if len(verdicts) == 1 and verdicts[0].kind is None:
        raise DataError(verdicts[0].message)
    if not any(verdict.kind for verdict in verdicts):
        raise DataError(" ".join(f"{verdict.name}: {verdict.message}" for verdict in verdicts[:5]))
    return verdicts


def mark_submission(
    submission: Submission, question: Question, kind: Kind | None, strict: bool
) -> Verdicts:
    """A verdict on each answer, and then one on each file that could not be read."""
    kinds = dict.fromkeys(submission.arrays, kind) if kind else {}
    verdicts = mark_arrays(submission.arrays, question, kinds)
    verdicts += [not_checked(name, reason) for name, reason in submission.unreadable.items()]
    if not verdicts:
        raise DataError(NO_ANSWERS)
    return _as_verdicts(verdicts, strict)


def _as_submission(work: Any) -> Submission:
    if isinstance(work, Submission):
        return work
    if isinstance(work, Mapping):
        return Submission({str(name): array for name, array in work.items()})
    parts = list(work) if isinstance(work, list | tuple) and work else [work]
    if all(isinstance(part, str | os.PathLike) or hasattr(part, "read") for part in parts):
        return read_submission(*parts)
    if len({getattr(part, "shape", None) for part in parts}) > 1:  # as in check((Lambda, U), X)
        return Submission({f"array {place}": part for place, part in enumerate(parts, 1)})
    return Submission({"": work})


def _as_verdicts(verdicts: Iterable[Verdict], strict: bool) -> Verdicts:
    def as_slip(verdict: Verdict) -> Verdict:
        message = f"{verdict.message} This task counts that convention as wrong."
        return replace(verdict, status="slip", message=message, conventions=())

    return Verdicts(as_slip(v) if strict and v.conventions else v for v in verdicts)
