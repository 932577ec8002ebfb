"""A dataset: upright images, who they show, and which are held out."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from eigencore._notebook import picture_of
from eigencore.errors import DataError
from eigencore.images import Array, Shape, shrink, to_grey

type Order = Literal["C", "F"]
type Channels = Literal["grey", "interleaved", "planar"]


@dataclass(frozen=True)
class Layout:
    """The order in which a source, such as a file, lists the pixels of one image in a vector.

    >>> layout = Layout((60, 50), channels="planar")
    >>> layout.image_shape, layout.size
    ((60, 50, 3), 9000)
    """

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
        """(..., d) `vectors` in the source's order -> upright (..., h, w) or (..., h, w, 3) images.

        >>> Layout((2, 3), order="F").to_images(np.arange(6))
        array([[0, 2, 4],
               [1, 3, 5]])
        """
        lead, axes = vectors.shape[:-1], self._stored_axes
        stored = vectors.reshape(*lead, *(self.image_shape[axis] for axis in axes))
        images = stored.transpose(*range(len(lead)), *(len(lead) + np.argsort(axes)))
        return np.flip(images, len(lead)) if self.upside_down else images

    def to_vectors(self, images: Array) -> Array:
        """Upright (..., h, w) or (..., h, w, 3) `images` -> (..., d) in the source's order.

        >>> Layout((2, 3), order="F").to_vectors(np.array([[0, 2, 4], [1, 3, 5]]))
        array([0, 1, 2, 3, 4, 5])
        """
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
    """Upright images in their stored values. Build one with `load`, `sample` or `Faces.of`.

    >>> faces = Faces.of(np.zeros((3, 4, 5)), ["Ben", "Ada", "Ben"])
    >>> faces.shape, faces.vectors.shape, faces.people.tolist(), faces.is_colour
    ((4, 5), (3, 20), ['Ben', 'Ada'], False)
    """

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
        """Wrap upright (n, h, w) grey or (n, h, w, 3) RGB `images`.

        `labels` (who it is), `is_test` (True if held out) and `names` (such as file names) are
        each (n,). `order`, `upside_down` and `planar` describe the source, as in `Layout`.

        >>> Faces.of(np.zeros((3, 4, 5)), ["Ada", "Ben", "Ben"], is_test=[False, False, True])
        <Faces: 3 of 4x5, 2 people, 1 held out>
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
        """The faces that an index, slice, list or (n,) mask picks, with labels, names and split.

        >>> Faces.of(np.zeros((3, 4, 5)), [7, 8, 9])[1:].labels
        array([8, 9])
        """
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

    @cached_property
    def people(self) -> Array:
        """The distinct labels, in order of first appearance. An empty label names nobody."""
        if self.labels is None:
            return np.empty(0)
        distinct = self.labels[np.sort(np.unique(self.labels, return_index=True)[1])]
        return distinct[distinct.astype(str) != ""]

    @cached_property
    def value_range(self) -> tuple[float, float]:
        """The smallest and the largest pixel value."""
        return float(self.images.min()), float(self.images.max())

    @cached_property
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
        """The face with the index `face`, in a few words.

        >>> Faces.of(np.zeros((2, 1, 1)), ["Ada", "Ben"], is_test=[False, True]).describe(1)
        'Face 1 · Ben · held out'
        """
        person = "" if self.labels is None else person_name(self.labels[face])
        parts = f"Face {face}", person, "held out" if self.is_test[face] else ""
        return " · ".join(filter(None, parts))

    def with_test(self, mask: ArrayLike) -> Self:
        """The same faces, with those held out that are True in the (n,) `mask`.

        >>> Faces.of(np.zeros((3, 4, 5))).with_test([True, False, True])
        <Faces: 3 of 4x5, 0 people, 2 held out>
        """
        return replace(self, is_test=np.array(mask))

    def with_holdout(self, share: float, *, seed: int = 0, per_person: bool = True) -> Self:
        """Hold out a `share`, between 0 and 1, of each person's faces (of all, without labels).

        Everyone keeps a training face, and everyone with two or more gives up at least one.
        With `per_person=False` the labels are ignored, which suits one photo of each person.
        The same `seed` picks the same faces.

        >>> Faces.of(np.zeros((20, 4, 5)), ["Ada", "Ben"] * 10).with_holdout(0.3)
        <Faces: 20 of 4x5, 2 people, 6 held out>
        """
        if not 0 < share < 1:
            raise ValueError(f"share must lie between 0 and 1, not {share}.")
        labels = self.labels if per_person and self.labels is not None else np.zeros(len(self))
        _, person, counts = np.unique(labels, return_inverse=True, return_counts=True)
        shuffled = np.lexsort((np.random.default_rng(seed).random(len(self)), person))
        place = np.empty(len(self), int)
        place[shuffled] = np.arange(len(self)) - np.repeat(counts.cumsum() - counts, counts)
        quota = np.minimum(np.maximum(np.rint(share * counts), 1), counts - 1)
        return self.with_test(place < quota[person])

    def resized(self, shape: Shape) -> Self:
        """The same faces at another `shape`, (height, width), by averaging areas.

        >>> Faces.of([[[0, 2], [4, 6]]]).resized((1, 2)).images
        array([[[2., 4.]]])
        """
        layout = replace(self.layout, shape=shape)
        return replace(self, images=_read_only(shrink(self.images, shape)), layout=layout)

    def grey(self) -> Self:
        """The same faces as (n, h, w), with the colours weighted as the eye sees brightness.

        >>> red_and_green = np.array([[[[255, 0, 0], [0, 255, 0]]]], np.uint8)
        >>> Faces.of(red_and_green).grey().images
        array([[[ 76, 150]]], dtype=uint8)
        """
        if not self.is_colour:
            return self
        layout = replace(self.layout, channels="grey")
        return replace(self, images=_read_only(to_grey(self.images)), layout=layout)


def person_name(label: object) -> str:
    """What to call the person who has this `label`.

    >>> person_name("Ada"), person_name(7)
    ('Ada', 'person 7')
    """
    return label if isinstance(label, str) else f"person {label}"


def _read_only(images: ArrayLike) -> Array:
    view = np.ascontiguousarray(images).view()
    view.flags.writeable = False
    return view
