"""The arrays that a student has sent to be checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import eigencore as ec
from eigencore.checking import Verdict, check
from eigencore.images import Array
from eigencore.io import read_arrays
from pages.ui.state.cores import queue_if_large
from pages.ui.state.datasets import Sent
from pages.ui.state.view import model_of


@dataclass(frozen=True, eq=False)
class Answers:
    arrays: dict[str, Array]
    unread: list[str]  # why each of the other files could not be read
    last: dict[object, list[Verdict]] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[Sent]) -> Self:
        arrays: dict[str, Array] = {}
        unread = []
        for file in files:
            try:
                for name, array in read_arrays(file.open()).items():
                    arrays[f"{name} in {file.name}" if name in arrays else name] = array
            except ec.DataError as error:
                unread.append(str(error))
        if not arrays:
            raise ec.DataError(" ".join(unread[:3]))
        return cls(arrays, unread)

    def verdicts(self, faces: ec.Faces, **asked: Any) -> list[Verdict]:
        """Worked out again only when the question changes."""
        question = faces.digest, *asked.items()
        if (found := self.last.get(question)) is None:
            model = model_of(faces)
            with queue_if_large(faces):
                found = check(self.arrays, faces, model=model, **asked)
            self.last.clear()
            self.last[question] = found
        return found
