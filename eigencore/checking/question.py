"""What was asked, of which faces, and the search for an attempt that explains an answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from eigencore.checking import slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.precision import Answer, Precision
from eigencore.checking.reference import Reference
from eigencore.checking.slips import Slips
from eigencore.faces import Faces, Layout
from eigencore.images import Array, Floats
from eigencore.pca import Model, check_share, fit


class Basis(NamedTuple):
    """Vectors that a student may have projected on, and what is wrong with them."""

    slips: Slips | None  # None where they are the student's own, and nothing explains them
    vectors: Floats  # (m, d), upright


@dataclass
class Question:
    """The faces and their fit, and whatever is known of the assignment."""

    reference: Reference
    layout: Layout  # the order in which flat answers are read
    m: int | None = None
    share: float | None = None
    face: int | None = None
    own_counts: tuple[int, ...] = ()  # the values of m in the student's other arrays
    own_bases: tuple[Basis, ...] = ()  # the student's eigenvectors, where those are not right
    is_quick: bool = False  # whether to try only the attempts that centre rightly

    @classmethod
    def of(
        cls, faces: Faces, model: Model | None, m: int | None, share: float | None, face: int | None
    ) -> Self:
        """Check what the caller says of the task, and fit the faces unless there is a model."""
        if m is not None and not (isinstance(m, int | np.integer) and m >= 0):
            raise ValueError(f"m must be a whole number from 0 up, not {m!r}.")
        if face is not None and not (isinstance(face, int | np.integer) and 0 <= face < len(faces)):
            raise ValueError(f"face must lie from 0 to {len(faces) - 1}, not {face!r}.")
        share = None if share is None else check_share(share)
        return cls(Reference(faces, model or fit(faces)), faces.layout, m, share, face)

    def __post_init__(self) -> None:
        reference = self.reference
        self.faces, self.model, self.right = reference.faces, reference.model, reference.right
        self.n, self.d = self.model.n_faces, self.model.mean.size

    def quick(self) -> Self:
        """The same question, without the replays of wrong centrings."""
        return replace(self, is_quick=True)

    def upright(self, vectors: Floats) -> Floats:
        """(..., d) in the student's pixel order -> the same in upright order."""
        return self.layout.to_images(vectors).reshape(vectors.shape)

    def flat(self, vectors: Array) -> Array:
        """The inverse of `upright`, for (k, d)."""
        return self.layout.to_vectors(self.images(vectors))

    def images(self, vectors: Floats) -> Floats:
        """(k, d) in upright order -> (k, h, w), or (k, h, w, 3) in colour."""
        return vectors.reshape(len(vectors), *self.layout.image_shape)

    def scatter_matrix(self) -> Floats:
        """(d, d): the right XᵀX, in the student's pixel order."""
        order = self.flat(np.arange(self.d)[None])[0]
        return self.reference.scatter_matrix[order][:, order]

    def is_images(self, values: Floats, *, sideways: bool = False) -> bool:
        """Whether an array is one image or a stack, upright or else with its sides swapped."""
        height, width, *channels = self.layout.image_shape
        shape = (width, height, *channels) if sideways else (height, width, *channels)
        return shape in (values.shape, values.shape[1:])

    def has_pixels(self, values: Floats) -> bool:
        """Whether an array is images of these faces' size, or has an axis for their pixels."""
        is_flat = values.ndim <= 2 and self.d in values.shape
        return is_flat or self.is_images(values) or self.is_images(values, sideways=True)

    def as_faces(self, values: Floats) -> Iterator[Floats]:
        """Each way to read an array as (k, d) upright faces: from images, rows or columns."""
        if self.is_images(values):
            yield values.reshape(-1, self.d)
        if self.is_images(values) or self.is_images(values, sideways=True):
            # A plain reshape keeps the file's pixel order, even where that shows the face sideways.
            if self.layout != Layout(self.layout.shape, channels=self.layout.channels):
                yield self.upright(values.reshape(-1, self.d))
            elif not self.is_images(values):
                yield values.reshape(-1, self.d)
        elif values.ndim <= 2:
            for rows in (np.atleast_2d(values), np.atleast_2d(values).T):
                if rows.shape[1] == self.d and len(rows) <= len(self.faces):
                    yield self.upright(rows)

    def face_groups(self, count: int) -> list[Array]:
        """The faces that this many answers may be of: the first of the training, all, or test."""
        sets = [self.right.rows, np.arange(len(self.faces)), np.flatnonzero(self.faces.is_test)]
        sets.sort(key=lambda faces: len(faces) != count)  # a whole set is the likeliest
        groups = {faces[:count].tobytes(): faces[:count] for faces in sets if len(faces) >= count}
        return list(groups.values())

    def asked_faces(self, used: Array) -> Array:
        """The faces that the right answer shows, given those that theirs does."""
        return used if self.face is None or len(used) > 1 else np.array([self.face])

    def search[Found](
        self, answer: Answer, explain: Callable[[Attempt, Precision], Found | None]
    ) -> Found | None:
        """The first explanation that any attempt gives, trying the likeliest first."""
        reference = self.reference
        for attempt in reference.right_attempts() if self.is_quick else reference.attempts():
            for precision in answer.precisions if attempt.scatter.core.any() else ():
                if (found := explain(attempt, precision)) is not None:
                    return found
        return None

    def counts(self, attempt: Attempt) -> list[int]:
        """The numbers of components that answer the question, by this attempt's eigenvalues."""
        counts = [] if self.m is None else [self.m]
        if self.share is not None:
            counts.append(int(np.count_nonzero(_shares(attempt) > self.share)))
        return counts or list(self.own_counts)

    def right_count(self, used: int) -> int:
        """How many components the right answer has, given that theirs has `used`."""
        is_free = self.m is None and self.share is None
        if is_free and max(self.own_counts, default=0) >= self.model.rank:
            return used  # they saved every component, from which any number can be taken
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
        if (asked := self.right_count(used)) == used:
            return ()
        if self.m is None and self.share is None:
            return (slips.unlike_own_count(used, asked),)
        return (slips.wrong_count(used, asked),)


def _shares(attempt: Attempt) -> Floats:
    return attempt.scatter.values / attempt.scatter.values.sum()
