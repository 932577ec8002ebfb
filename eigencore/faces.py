"""A dataset: upright images, who they show, and which are held out."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eigencore._lazy import lazy_property
from eigencore.errors import DataError
from eigencore.images import Array, Shape, shrink

Order = Literal["C", "F"]


@dataclass(frozen=True)
class Layout:
    """How a source strings one upright image out into a vector."""

    shape: Shape
    order: Order = "C"  # "C" is row by row; "F" is column by column, as in MATLAB
    upside_down: bool = False  # the bottom row comes first

    def to_images(self, vectors: Array) -> Array:
        """(..., d) in the source's order -> upright (..., h, w)."""
        lead = vectors.shape[:-1]
        if self.order == "C":
            images = vectors.reshape(*lead, *self.shape)
        else:
            images = vectors.reshape(*lead, *self.shape[::-1]).swapaxes(-1, -2)
        return images[..., ::-1, :] if self.upside_down else images

    def to_vectors(self, images: Array) -> Array:
        """Upright (..., h, w) -> (..., d) in the source's order."""
        if self.upside_down:
            images = images[..., ::-1, :]
        if self.order == "F":
            images = images.swapaxes(-1, -2)
        return images.reshape(*images.shape[:-2], self.shape[0] * self.shape[1])


@dataclass(frozen=True, eq=False, repr=False)
class Faces:
    """Upright images in their stored values. Build one with `load`, `sample` or `Faces.of`."""

    images: Array  # (n, h, w), read-only
    labels: Array | None  # (n,) numbers or text
    is_test: NDArray[np.bool_]  # (n,)
    names: Array | None  # (n,) text, such as file names
    layout: Layout  # the source's pixel order

    @classmethod
    def of(
        cls,
        images: ArrayLike,
        labels: ArrayLike | None = None,
        *,
        is_test: ArrayLike | None = None,
        names: ArrayLike | None = None,
        order: Order = "C",
        upside_down: bool = False,
    ) -> Self:
        """Wrap upright (n, h, w) images. `order` and `upside_down` describe their source."""
        stack = np.ascontiguousarray(images).view()
        if stack.ndim != 3:
            raise DataError(f"Images must have the shape (n, height, width), not {stack.shape}.")
        stack.flags.writeable = False
        return cls(
            stack,
            None if labels is None else np.array(labels),
            np.zeros(len(stack), bool) if is_test is None else np.array(is_test),
            None if names is None else np.array(names, dtype=str),
            Layout((stack.shape[1], stack.shape[2]), order, upside_down),
        )

    def __post_init__(self) -> None:
        columns = {"labels": self.labels, "names": self.names, "test marks": self.is_test}
        for what, column in columns.items():
            if column is not None and column.shape != (len(self),):
                raise DataError(
                    f"The {what} have the shape {column.shape}, but there are {len(self)} faces. "
                    "Give exactly one for each face."
                )
        if self.is_test.dtype != bool:
            raise DataError("The test mask must be True or False for each face, not numbers.")

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        height, width = self.shape
        return (
            f"<Faces: {len(self)} of {height}x{width}, {len(self.people)} people, "
            f"{self.is_test.sum()} held out>"
        )

    @property
    def shape(self) -> Shape:
        """Height and width."""
        return self.layout.shape

    @property
    def vectors(self) -> Array:
        """(n, d), with the pixels in the source's order."""
        return self.layout.to_vectors(self.images)

    @lazy_property
    def people(self) -> Array:
        """The distinct labels, in order of first appearance."""
        if self.labels is None:
            return np.empty(0)
        return self.labels[np.sort(np.unique(self.labels, return_index=True)[1])]

    @lazy_property
    def value_range(self) -> tuple[float, float]:
        """The smallest and the largest pixel value."""
        return float(self.images.min()), float(self.images.max())

    @lazy_property
    def digest(self) -> str:
        """A fingerprint of every pixel, the labels, the names, the layout and the split."""
        digest = hashlib.sha256(repr(self.layout).encode())
        for part in (self.images, self.is_test, self.labels, self.names):
            if part is not None:
                part = part.astype(str) if part.dtype == object else part
                digest.update(f"{part.dtype}{part.shape}".encode())
                digest.update(np.ascontiguousarray(part).data)
            digest.update(b"|")
        return digest.hexdigest()

    def with_test(self, mask: ArrayLike) -> Self:
        """The same faces, with those marked True held out."""
        return replace(self, is_test=np.array(mask))

    def with_holdout(self, share: float, *, seed: int = 0) -> Self:
        """Hold out a seeded share of each person's faces (of all faces, without labels).

        Everyone keeps a training face, and everyone with two or more gives up at least one.
        """
        if not 0 < share < 1:
            raise ValueError(f"share must lie between 0 and 1, not {share}.")
        labels = np.zeros(len(self)) if self.labels is None else self.labels
        _, person, counts = np.unique(labels, return_inverse=True, return_counts=True)
        shuffled = np.lexsort((np.random.default_rng(seed).random(len(self)), person))
        place = np.empty(len(self), int)
        place[shuffled] = np.arange(len(self)) - np.repeat(counts.cumsum() - counts, counts)
        quota = np.minimum(np.maximum(np.rint(share * counts), 1), counts - 1)
        return self.with_test(place < quota[person])

    def resized(self, shape: Shape) -> Self:
        """The same faces at another height and width."""
        layout = replace(self.layout, shape=shape)
        return replace(self, images=shrink(self.images, shape), layout=layout)
