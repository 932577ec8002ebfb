"""Frame, light and judge a photo's face as one dataset would."""

from dataclasses import astuple, dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array, Floats, Shape, shape_within, shrink
from eigencore.photo.detection import find_faces
from eigencore.photo.patches import GRID, PATCH, SIDE, PatchSpace, unit
from eigencore.photo.window import Window, check_photo, cut

FEWEST_FACES = 8
MOST_FRAMES, MOST_EXAMPLES, MOST_STRANGERS, DECOYS = 280, 120, 48, 24
COMPONENTS = 30
LIMIT = 0.75  # of the way from the median stranger to the median decoy

FaceVerdict = Literal["a face", "an unusual face", "not a face"]


@dataclass(frozen=True)
class Placement:
    """Where a dataset's image lies on a photo."""

    frame: Window  # the whole image
    core: Window  # eyes, nose and mouth: the part that is judged

    @property
    def outline(self) -> Floats:
        """(4, 2): the x and y of the frame's corners, clockwise from the top left."""
        return self.frame.outline

    def nudged(self, right: float = 0, down: float = 0, zoom: float = 1, tilt: float = 0) -> Self:
        """Moved as `Window.nudged` moves the frame."""
        frame = self.frame.nudged(right, down, zoom, tilt)
        return replace(self, frame=frame, core=self.core.carried(self.frame, frame))


@dataclass(frozen=True, eq=False, repr=False)
class FaceSpace:
    """What it takes to put a photo into one dataset. Build it with `FaceSpace.of`."""

    shape: Shape
    value_range: tuple[float, float]
    core: Window  # where the dataset's images have eyes, nose and mouth
    cores: PatchSpace
    frames: PatchSpace  # of whole images
    typical: Floats  # (k, SIDE, SIDE): cores of plain, well-lit faces, in stored values
    real_distances: Floats  # of faces that the space was not fitted to
    limit: float  # anything further is not a face

    @classmethod
    def of(cls, faces: Faces) -> Self:
        """Learn a dataset's framing, lighting and distances from a sample of its faces."""
        if len(faces) < FEWEST_FACES:
            raise DataError(
                f"Fitting a photo takes at least {FEWEST_FACES} faces to learn from, not "
                f"{len(faces)}. Load more, or use the built-in faces."
            )
        is_stranger = _strangers(faces)
        known = _spread(faces.images, ~is_stranger, MOST_EXAMPLES)
        strangers = _spread(faces.images, is_stranger, MOST_STRANGERS)
        core = _core_of(_usual_box(known))

        def aligned(space: PatchSpace, images: Array, start: Window = core) -> Floats:
            return np.array([space.align(image, start)[1] for image in images])

        # Loosely framed faces would teach the space any edge anywhere, so line them up first.
        rough = PatchSpace.of(np.array([cut(image, PATCH, core) for image in known]), 3)
        examples = aligned(rough, known)
        cores = PatchSpace.of(examples, COMPONENTS)
        training = _spread(faces.images, ~faces.is_test, MOST_FRAMES)
        frames = PatchSpace.of(shrink(training, PATCH).astype(float), COMPONENTS)
        # Both get the search that a photo gets, since searching brings anything closer.
        real = cores.distance(aligned(cores, strangers))
        decoys = cores.distance(aligned(cores, _clouds(), Window(SIDE, SIDE, SIDE, SIDE)))
        limit = float((1 - LIMIT) * np.median(real) + LIMIT * np.median(decoys))
        typical = examples[np.argsort(rough.distance(examples))[: len(examples) // 2]]
        return cls(faces.shape, faces.value_range, core, cores, frames, typical, real, limit)

    @property
    def m(self) -> int:
        """The number of components that distances are measured from."""
        return len(self.cores.basis)

    @property
    def nbytes(self) -> int:
        """The memory that it holds."""
        parts = (self.cores, self.frames, self.typical, self.real_distances)
        return sum(part.nbytes for part in parts)

    def place(self, photo: Array, box: Window | None = None) -> Placement:
        """The dataset's frame on the photo, fitted from a box of `find_faces`.

        Without a box it is the centre crop, moved only if that turns up a clear face.
        """
        whole = Window.centred(self.shape, self.shape)
        crop = Window.centred(self.shape, check_photo(photo).shape)
        centre = Placement(crop, self.core.carried(whole, crop))
        core, patch = self.cores.align(photo, _core_of(box) if box else centre.core)
        clear = (np.median(self.real_distances) + self.limit) / 2
        if not box and self.cores.distance(patch[None])[0] > clear:
            return centre
        # Some datasets centre the head and not the nose, so the frame gets a fit of its own.
        frame, _ = self.frames.align(photo, whole.carried(self.core, core), GRID)
        return Placement(frame, core)

    def cut(self, photo: Array, placement: Placement) -> Floats:
        """The (h, w) image in the frame, in the dataset's values."""
        patch = cut(check_photo(photo), PATCH, placement.core)
        # Faces lit from the same side have a like contrast; the dataset's average may not.
        likeness = np.tensordot(unit(self.typical), patch - patch.mean())
        alike = self.typical[np.argsort(-likeness)[:8]]
        contrast = max(patch.std(), 0.05 * abs(patch.mean()))  # a wall's grain stays faint
        gain = alike.std(axis=(1, 2)).mean() / contrast if contrast else 0
        image = (cut(photo, self.shape, placement.frame) - patch.mean()) * gain + alike.mean()
        return image.clip(*self.value_range)

    def distance(self, photo: Array, placement: Placement) -> float:
        """Of the placed face from face space; compare with `real_distances`."""
        patch = cut(check_photo(photo), PATCH, placement.core)
        return float(self.cores.distance(patch[None])[0])

    def verdict(self, distance: float) -> FaceVerdict:
        """A distance in words. An unusual face is further than 95% of the real ones."""
        if distance > self.limit:
            return "not a face"
        return "an unusual face" if distance > np.quantile(self.real_distances, 0.95) else "a face"


def _core_of(box: Window) -> Window:
    """Brows to chin, within a box of the detector."""
    return box.nudged(down=0.07, zoom=1.35)


def _usual_box(images: Array) -> Window:
    """Where the detector sees the face in these images; a tight crop where it sees none."""
    shape = height, width = images.shape[1:]
    small = shrink(images, shape_within(shape, 48 * 48))
    # Centred data has no mean face, but some of its images still look like faces.
    boxes = find_faces(small.mean(axis=0))[:1] or [
        box for image in small[::4] for box in find_faces(image)[:1]
    ]
    if not boxes:
        return Window(width / 2, 0.45 * height, 1.2 * min(shape), 1.2 * min(shape))
    x, y, side = np.median([astuple(box)[:3] for box in boxes], axis=0) * width / small.shape[2]
    return Window(float(x), float(y), float(side), float(side))


def _strangers(faces: Faces) -> NDArray[np.bool_]:
    """A quarter of the people, as a visitor is a stranger too; else the last quarter of faces."""
    if faces.labels is not None and len(faces.people) >= 4:
        return np.isin(faces.labels, faces.people[3::4])
    return np.arange(len(faces)) >= 0.75 * len(faces)


def _spread(images: Array, among: NDArray[np.bool_], most: int) -> Array:
    """A seeded sample of the marked images."""
    return images[np.random.default_rng(0).permutation(np.flatnonzero(among))[:most]]


def _clouds() -> Floats:
    """Seeded noise with the 1/f spectrum of natural scenes: pictures of nothing."""
    noise = np.random.default_rng(0).normal(size=(DECOYS, 2 * SIDE, 2 * SIDE))
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(2 * SIDE), np.fft.fftfreq(2 * SIDE)))
    return np.fft.irfft2(np.fft.rfft2(noise) / np.maximum(frequency, 0.5 / SIDE))
