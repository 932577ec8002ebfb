"""Mark a whole class, one student at a time. No submitted file is ever run."""

import os
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from eigencore.checking.checker import mark_submission
from eigencore.checking.datasets import Data, as_faces
from eigencore.checking.feedback import feedback_page
from eigencore.checking.marks import Marks, feedback_paths
from eigencore.checking.question import Question
from eigencore.checking.reading import folder_files, read_hand_ins, zip_files
from eigencore.checking.students import HandIns, are_many_students, by_student
from eigencore.checking.verdict import Kind, Verdict, Verdicts, not_checked
from eigencore.errors import DataError
from eigencore.images import Floats, shape_within, shrink
from eigencore.io.errors import decoding
from eigencore.io.gathering.files import File, Source
from eigencore.pca import Model

MAX_STUDENTS = 2000
KEPT_PIXELS = 48 * 48  # of each picture in a verdict that stays in memory


def mark_class(
    submissions: Source,
    data: Data,
    *,
    m: int | None = None,
    share: float | None = None,
    face: int | None = None,
    strict: bool = False,
    model: Model | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Callable[[float, str], object] = lambda fraction, text: None,
) -> Marks:
    """Check every student's arrays, and gather the verdicts into a table and a tally.

    submissions: a folder, or a zip as a path or a binary file, that holds a file, a folder or a zip
        for each student.
    data, m, share, face, strict, model: as for `check`.
    out: a folder for marks.csv, tally.csv and feedback/. Each page is written as soon as it is
        ready, and the verdicts then keep no pictures. Without it, nothing is written.
    progress: called after each student, with the fraction done and a line of text.

    >>> import io, zipfile, eigencore as ec
    >>> with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
    ...     archive.writestr("ada/eigenvalues.txt", "4.0000")
    ...     archive.writestr("bo/eigenvalues.txt", "2.6666667")
    >>> [row["eigenvalues"] for row in mark_class(file, [[0, 0], [2, 0], [4, 0]]).table]
    ['correct', 'convention: Divided by n']
    """
    folder = None if out is None else Path(out)
    with ExitStack() as stack:
        students = by_student(_class_files(submissions, folder, stack))
        if not 0 < len(students) <= MAX_STUDENTS:
            raise DataError(
                f"There are {len(students):,} submissions here, and a class must have from 1 to "
                f"{MAX_STUDENTS:,}. Give a folder or zip with a file, folder or zip for each."
            )
        question = Question.of(as_faces(data), model, m, share, face)
        if folder:
            (folder / "feedback").mkdir(parents=True, exist_ok=True)
        marked = {}
        for student, page in feedback_paths(students).items():
            verdicts = _mark_student(students[student], question, strict)
            if folder:
                (folder / page).write_bytes(feedback_page(student, verdicts))
            marked[student] = Verdicts(_smaller(v, keep_pictures=not folder) for v in verdicts)
            progress(len(marked) / len(students), f"Marked {len(marked)} of {len(students)}")
    marks = Marks(marked, _required(question, marked))
    if folder:
        (folder / "marks.csv").write_bytes(marks.marks_csv())
        (folder / "tally.csv").write_bytes(marks.tally_csv())
    return marks


def holds_a_class(submissions: Source) -> bool:
    """Whether a folder or zip looks like a whole class's work, judging by its names alone."""
    with ExitStack() as stack:
        return are_many_students(_class_files(submissions, None, stack))


def _class_files(submissions: Source, out: Path | None, stack: ExitStack) -> list[File]:
    """Every file of the class, apart from the marks of an earlier run."""
    if isinstance(submissions, str | os.PathLike):
        path = Path(submissions).resolve()
        if not path.exists():
            raise DataError(f"There is no folder or zip at {submissions}. Check its name.")
        if out and out.resolve() == path:
            raise DataError("The marks cannot go among the submissions. Give them a new folder.")
        if path.is_dir():
            files = folder_files(path)
            return [f for f in files if not (out and (path / f.name).is_relative_to(out.resolve()))]
        if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
            raise DataError(
                f"{path.name} is not a folder or a zip. Put each student's saved arrays in one "
                "folder, and give that. Code is never run."
            )
    with decoding("The file of submissions", "a zip"):
        return zip_files(stack.enter_context(zipfile.ZipFile(submissions)))


def _mark_student(hand_ins: HandIns, question: Question, strict: bool) -> Verdicts:
    try:
        return mark_submission(read_hand_ins(hand_ins), question, None, strict)
    except DataError as error:
        reason = str(error)
    except Exception as error:  # whatever one student's numbers do, the others are still marked
        reason = f"The checker failed on this work ({error!r}). Mark it by hand."
    return Verdicts([not_checked("Submission", reason)])


def _smaller(verdict: Verdict, keep_pictures: bool) -> Verdict:
    def smaller(images: Floats) -> Floats:
        if not keep_pictures or not images.size:
            return np.empty(0)
        return shrink(images, shape_within(images.shape[1:], KEPT_PIXELS))

    if verdict.display != "images":
        return verdict
    return replace(verdict, theirs=smaller(verdict.theirs), expected=smaller(verdict.expected))


def _required(question: Question, marked: dict[str, Verdicts]) -> tuple[Kind, ...]:
    """The answers that the task's options call for, where nobody gave one that would do."""
    given = {verdict.kind for verdicts in marked.values() for verdict in verdicts}
    required: list[Kind] = []
    if question.m is not None or question.share is not None:
        pair: list[Kind] = ["eigenvalues", "eigenvectors"]
        has_later_step = not given.isdisjoint({"weights", "projection"})
        required += [kind for kind in pair if kind in given] or ([] if has_later_step else pair)
    if question.face is not None:
        required.append(
            "weights" if given & {"weights", "projection"} == {"weights"} else "projection"
        )
    return tuple(required)
