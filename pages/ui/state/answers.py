"""The files that were sent to be checked: one student's, or a whole class's."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, Self
from zipfile import ZipFile

import eigencore as ec
from eigencore.checking import (
    Marks,
    Submission,
    Verdicts,
    holds_a_class,
    mark_class,
    read_submission,
)
from eigencore.checking.checker import NO_ANSWERS
from pages.ui.state.cores import queue_if_large
from pages.ui.state.datasets import Sent
from pages.ui.state.fits import model_of
from pages.ui.state.jobs import Job, Progress

_checkers = ThreadPoolExecutor(4, "checking")


@dataclass(frozen=True, eq=False)
class Answers:
    archive: Sent | None  # if they are one zip or folder, which may be marked as a class's
    submission: Submission | None  # the arrays, unless they seem to be a class's
    # The last check is kept here, not in a shared store, so that it goes when the files go.
    last: dict[object, Job[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[Sent]) -> Self:
        """Raises `DataError` if there is nothing in them to check."""
        if any("/" in file.name for file in files):  # a folder may be a class's too
            files = [_zipped(files)]
        archive = files[0] if len(files) == 1 and files[0].name.lower().endswith(".zip") else None
        if archive and holds_a_class(archive.open()):
            return cls(archive, None)
        submission = read_submission(*(file.open() for file in files))
        if not submission.arrays:
            raise ec.DataError(" ".join([*submission.unreadable.values()][:3]) or NO_ANSWERS)
        return cls(archive, submission)

    @property
    def seems_a_class(self) -> bool:
        return self.submission is None

    def checking(
        self, loaded: ec.Faces, in_use: ec.Faces, **asked: Any
    ) -> Job[tuple[Verdicts, str]]:
        """The job that checks them as one student's, and gives the faces' digest.

        It uses the faces as loaded, unless more is recognised on those in use (the app's export).
        """

        def against(faces: ec.Faces, submission: Submission) -> tuple[Verdicts, str]:
            model = model_of(faces)
            with queue_if_large(faces):
                return ec.check(submission, faces, model=model, **asked), faces.digest

        def work(progress: Progress) -> tuple[Verdicts, str]:
            progress(0.1, "Checking")
            submission = self.submission or read_submission(self._open_archive())
            found, errors = [], []
            for faces in {faces.digest: faces for faces in (loaded, in_use)}.values():
                try:
                    found.append(against(faces, submission))
                except ec.DataError as error:
                    errors.append(str(error))
            if not found:
                raise ec.DataError(errors[0])
            return min(found, key=lambda pair: sum(v.status == "unknown" for v in pair[0]))

        return self._job(("own", loaded.digest, in_use.digest, *asked.items()), work)

    def marking(self, faces: ec.Faces, model: ec.Model, **asked: Any) -> Job[Marks]:
        """The job that marks the zip as a class's."""

        def work(progress: Progress) -> Marks:
            return mark_class(self._open_archive(), faces, model=model, progress=progress, **asked)

        return self._job(("class", faces.digest, *asked.items()), work)

    def _open_archive(self) -> BytesIO:
        assert self.archive
        return self.archive.open()

    def _job[T](self, question: object, work: Callable[[Progress], T]) -> Job[T]:
        if (job := self.last.get(question)) is None:
            self.last.clear()
            self.last[question] = job = Job(work, _checkers)
        return job


def _zipped(files: Sequence[Sent]) -> Sent:
    with ZipFile(content := BytesIO(), "w") as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    return Sent("folder.zip", content.getvalue())
