"""What was asked, of which faces, and the search for an attempt that explains an answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from eigencore._lazy import lazy_property
from eigencore.checking import slips
from eigencore.checking.attempts import Attempt, Centrings, overflows
from eigencore.checking.limits import MAX_SIDE
from eigencore.checking.precision import Answer, Precision
from eigencore.checking.slips import Slips
from eigencore.faces import Faces
from eigencore.images import Array, Floats, as_bytes
from eigencore.pca import Model, fit

MAX_OVERFLOW_WORK = 5e10  # multiplications for one replay of a uint8 product

Found = TypeVar("Found")


@dataclass
class Question:
    """The faces as uploaded, their fit, and whatever is known of the assignment."""

    faces: Faces
    model: Model
    m: int | None
    share: float | None
    face: int | None

    def __post_init__(self) -> None:
        self.n, self.d = self.model.n_faces, self.model.mean.size
        self.pixels = self.faces.images.reshape(len(self.faces), self.d)
        self._training = Centrings(self.pixels, np.flatnonzero(~self.faces.is_test), self.model)

    @property
    def right(self) -> Attempt:
        return self._training.right

    def upright(self, vectors: Floats) -> Floats:
        """(..., d) in the source's pixel order -> the same in upright order."""
        return self.faces.layout.to_images(vectors).reshape(vectors.shape)

    def images(self, vectors: Floats) -> Floats:
        """(k, d) in upright order -> (k, h, w), or (k, h, w, 3) in colour."""
        return vectors.reshape(-1, *self.faces.layout.image_shape)

    def is_images(self, values: Floats, *, sideways: bool = False) -> bool:
        """Whether an array is one image or a stack, upright or else with its sides swapped."""
        height, width, *channels = self.faces.layout.image_shape
        shape = (width, height, *channels) if sideways else (height, width, *channels)
        return shape in (values.shape, values.shape[1:])

    def search(
        self, answer: Answer, explain: Callable[[Attempt, Precision], Found | None]
    ) -> Found | None:
        """The first explanation that any attempt gives, trying the likeliest first."""
        for attempt in self._attempts():
            for precision in answer.precisions if attempt.scatter.core.any() else ():
                if (found := explain(attempt, precision)) is not None:
                    return found
        return None

    def counts(self, attempt: Attempt) -> list[int]:
        """The numbers of components that answer the question, by this attempt's eigenvalues."""
        counts = [] if self.m is None else [self.m]
        if self.share is not None:
            counts.append(int(np.count_nonzero(_shares(attempt) > self.share)))
        return counts

    def right_count(self, used: int) -> int:
        """How many components the right answer has, given that theirs has `used`."""
        return min(self.counts(self.right), key=lambda count: abs(count - used), default=used)

    def count_slips(self, attempt: Attempt, used: int) -> Slips:
        """What is wrong with having kept this many components."""
        counts = self.counts(attempt)
        if not counts or used in counts:
            return ()
        if self.share is not None:
            short = np.searchsorted(_shares(attempt).cumsum(), [self.share, 1 - self.share])
            if used in short or used - 1 in short:  # stopping just before the total, or just after
                return (slips.CUMULATIVE,)
        asked = self.right_count(used)
        return () if asked == used else (slips.wrong_count(used, asked),)

    def _attempts(self) -> Iterator[Attempt]:
        yield self.right
        if self.faces.is_test.any():
            yield self._all.right
        yield from self._training.wrong
        if self.faces.is_test.any():
            yield from self._all.wrong
        if self._bytes is not None:
            yield from overflows(self._bytes, self.right.rows, self.right.mean)

    @lazy_property
    def _all(self) -> Centrings:
        rows = np.arange(len(self.faces))
        return Centrings(self.pixels, rows, fit(self.faces.images), (slips.ALL_FACES,))

    @lazy_property
    def _bytes(self) -> Array | None:
        is_affordable = self.d <= MAX_SIDE and self.n * self.d**2 <= MAX_OVERFLOW_WORK
        return as_bytes(self.pixels) if is_affordable else None


def _shares(attempt: Attempt) -> Floats:
    return attempt.scatter.values / attempt.scatter.values.sum()
