"""A dataset: upright images, who they show, and which are held out."""

import hashlib
from dataclasses import dataclass, replace
from math import prod
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from eigencore._lazy import lazy_property
from eigencore._notebook import picture_of
from eigencore.errors import DataError
from eigencore.images import Array, Shape, shrink, to_grey

Order = Literal["C", "F"]
Channels = Literal["grey", "interleaved", "planar"]


@dataclass(frozen=True)
class Layout:
    """How a source strings one upright image out into a vector."""

    shape: Shape
    order: Order = "C"  # "C" is row by row; "F" is column by column, as in MATLAB
    upside_down: bool = False  # the bottom row comes first
    # "interleaved" keeps each pixel's red, green and blue together; "planar" has all the red first.
    channels: Channels = "grey"

    @property
    def image_shape(self) -> tuple[int, ...]:
        """(h, w), or (h, w, 3) in colour."""
        return self.shape if self.channels == "grey" else (*self.shape, 3)

    @property
    def size(self) -> int:
        """d, the number of values in one image."""
        return prod(self.image_shape)

    def to_images(self, vectors: Array) -> Array:
        """(..., d) in the source's order -> upright (..., h, w), or (..., h, w, 3) in colour."""
        lead, axes = vectors.shape[:-1], self._stored_axes
        stored = vectors.reshape(*lead, *(self.image_shape[axis] for axis in axes))
        images = stored.transpose(*range(len(lead)), *(len(lead) + np.argsort(axes)))
        return np.flip(images, len(lead)) if self.upside_down else images

    def to_vectors(self, images: Array) -> Array:
        """The inverse of `to_images`."""
        lead = images.shape[: -len(self.image_shape)]
        if self.upside_down:
            images = np.flip(images, len(lead))
        stored = images.transpose(*range(len(lead)), *(len(lead) + a for a in self._stored_axes))
        return stored.reshape(*lead, self.size)

    @property
    def _stored_axes(self) -> tuple[int, ...]:
        """An upright image's axes, from the one that the source steps through slowest."""
        grid = (0, 1) if self.order == "C" else (1, 0)
        return {"grey": grid, "interleaved": (*grid, 2), "planar": (2, *grid)}[self.channels]


@dataclass(frozen=True, eq=False, repr=False)
class Faces:
    """Upright images in their stored values. Build one with `load`, `sample` or `Faces.of`."""

    images: Array  # (n, h, w), or (n, h, w, 3) in RGB; read-only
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
        planar: bool = False,
    ) -> Self:
        """Wrap upright (n, h, w) grey or (n, h, w, 3) RGB images.

        `order`, `upside_down` and `planar` describe their source, as in `Layout`.
        """
        stack = _read_only(images)
        if stack.ndim < 3 or stack.shape[3:] not in ((), (3,)):
            raise DataError(
                "Images must have the shape (n, height, width), or (n, height, width, 3) in "
                f"colour, not {stack.shape}."
            )
        channels: Channels = "grey" if stack.ndim == 3 else "planar" if planar else "interleaved"
        return cls(
            stack,
            None if labels is None else np.array(labels),
            np.zeros(len(stack), bool) if is_test is None else np.array(is_test),
            None if names is None else np.array(names, dtype=str),
            Layout((stack.shape[1], stack.shape[2]), order, upside_down, channels),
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

    def __getitem__(self, which: int | slice | ArrayLike) -> Self:
        """Some of the faces, with their labels, names and split: `faces[:10]`, `faces[mask]`."""
        rows = which if isinstance(which, slice) else np.atleast_1d(np.arange(len(self))[which])  # type: ignore[index]
        return replace(
            self,
            images=_read_only(self.images[rows]),
            labels=None if self.labels is None else self.labels[rows],
            is_test=self.is_test[rows],
            names=None if self.names is None else self.names[rows],
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """Lets `Faces` stand wherever images are wanted, as in `model.project(faces)`."""
        return np.array(self.images, dtype, copy=copy)

    def __repr__(self) -> str:
        size = "x".join(map(str, self.layout.image_shape))
        return (
            f"<Faces: {len(self)} of {size}, {len(self.people)} people, "
            f"{self.is_test.sum()} held out>"
        )

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        return picture_of(self) if len(self) else None

    @property
    def shape(self) -> Shape:
        """Height and width."""
        return self.layout.shape

    @property
    def is_colour(self) -> bool:
        """Whether the images have a last axis of red, green and blue."""
        return self.layout.channels != "grey"

    @property
    def vectors(self) -> Array:
        """(n, d), with the pixels in the source's order."""
        return self.layout.to_vectors(self.images)

    @lazy_property
    def people(self) -> Array:
        """The distinct labels, in order of first appearance. An empty label names nobody."""
        if self.labels is None:
            return np.empty(0)
        distinct = self.labels[np.sort(np.unique(self.labels, return_index=True)[1])]
        return distinct[distinct.astype(str) != ""]

    @lazy_property
    def value_range(self) -> tuple[float, float]:
        """The smallest and the largest pixel value."""
        return float(self.images.min()), float(self.images.max())

    @lazy_property
    def digest(self) -> str:
        """A fingerprint of every pixel, the labels, the names, the layout and the split."""
        # Links name a dataset by this, so grey faces leave the channels out and keep their links.
        digest = hashlib.sha256(repr(self.layout).replace(", channels='grey'", "").encode())
        for part in (self.images, self.is_test, self.labels, self.names):
            if part is not None:
                part = part.astype(str) if part.dtype == object else part
                digest.update(f"{part.dtype}{part.shape}".encode())
                digest.update(np.ascontiguousarray(part).data)
            digest.update(b"|")
        return digest.hexdigest()

    def describe(self, face: int) -> str:
        """One face in a few words.

        >>> Faces.of(np.zeros((2, 1, 1)), ["Ada", "Ben"], is_test=[False, True]).describe(1)
        'Face 1 · Ben · held out'
        """
        person = "" if self.labels is None else person_name(self.labels[face])
        parts = f"Face {face}", person, "held out" if self.is_test[face] else ""
        return " · ".join(filter(None, parts))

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
        return replace(self, images=_read_only(shrink(self.images, shape)), layout=layout)

    def grey(self) -> Self:
        """The same faces without their colour, weighted as the eye sees brightness."""
        if not self.is_colour:
            return self
        layout = replace(self.layout, channels="grey")
        return replace(self, images=_read_only(to_grey(self.images)), layout=layout)


def person_name(label: object) -> str:
    """A name as it is, and a number as "person 7"."""
    return label if isinstance(label, str) else f"person {label}"


def _read_only(images: ArrayLike) -> Array:
    view = np.ascontiguousarray(images).view()
    view.flags.writeable = False
    return view
