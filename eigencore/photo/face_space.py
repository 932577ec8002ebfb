"""Frame, light and judge a photo's face as one dataset would."""

from dataclasses import dataclass, replace
from math import nan
from typing import Literal, Self

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Array, Floats, Shape, one_channel
from eigencore.photo.framing import Framing
from eigencore.photo.judge import CannotJudge, Judge, core_of
from eigencore.photo.landmarks import box_on, find_landmarks
from eigencore.photo.window import Window, check_photo, cut, grey_bytes

LIGHT_SAMPLE, LIGHT_SHAPE = 100, (16, 16)  # how many cores the light is measured on, and their size
USUAL = 0.95  # the share of real faces that are nearer to face space than an unusual one

type FaceVerdict = Literal["a face", "an unusual face", "not a face"]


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
    """What it takes to put a photo into one dataset. Build it with `FaceSpace.of`.

    A photo is an (h, w) or (h, w, 3) array, whether the dataset is grey or in colour.

    >>> import eigencore as ec
    >>> from eigencore.photo import find_faces
    >>> faces = ec.sample()
    >>> space, photo = FaceSpace.of(faces[:300]), faces.images[390]
    >>> placed = space.place(photo, find_faces(photo)[0])
    >>> space.cut(photo, placed).shape, space.verdict(space.distance(photo, placed))
    ((112, 92), 'a face')
    """

    framing: Framing
    value_range: tuple[float, float]
    brightness: Floats  # (2,): the range of the mean of a core, bar the extremes
    contrast: Floats  # (2,): likewise of its standard deviation
    tint: Floats | None  # (h, w, 3): the mean face less its grey; None for grey faces
    judge: Judge | None
    reason: str  # why it cannot judge; empty where it can

    @classmethod
    def of(cls, faces: Faces) -> Self:
        """Learn a dataset's framing, light and distances from a seeded sample of its faces."""
        framing = Framing.of(faces)
        try:
            judge, reason = Judge.of(faces, framing), ""
        except CannotJudge as refusal:
            judge, reason = None, str(refusal)
        sample = faces.images[np.random.default_rng(0).permutation(len(faces))[:LIGHT_SAMPLE]]
        lights = [_light(image, core_of(framing.box)) for image in sample]
        brightness, contrast = np.quantile(lights, [0.02, 0.98], axis=0).T
        mean = sample.mean(axis=0)
        tint = mean - one_channel(mean)[..., None] if faces.is_colour else None
        return cls(framing, faces.value_range, brightness, contrast, tint, judge, reason)

    @property
    def shape(self) -> Shape:
        """The height and width of the dataset's images."""
        return self.framing.shape

    @property
    def box(self) -> Window:
        """Where the dataset's images have the face."""
        return self.framing.box

    @property
    def can_judge(self) -> bool:
        """Whether the dataset is large and even enough for a verdict. If not, see `reason`."""
        return self.judge is not None

    @property
    def m(self) -> int:
        """The number of components that distances are measured from."""
        return len(self.judge.basis) if self.judge else 0

    @property
    def real_distances(self) -> Floats:
        """The distances of real faces that those components were not fitted to."""
        return self.judge.real_distances if self.judge else np.empty(0)

    @property
    def limit(self) -> float:
        """Anything further is not a face."""
        return self.judge.limit if self.judge else nan

    @property
    def nbytes(self) -> int:
        """The memory that it holds, bar a few small arrays."""
        arrays = (self.tint, self.judge.basis if self.judge else None)
        return sum(array.nbytes for array in arrays if array is not None)

    def place(self, photo: Array, box: Window | None = None) -> Placement:
        """The dataset's frame on the photo, around a box of `find_faces`.

        Without a box it is the centre crop, moved only if a clear face lies near that.
        """
        whole = Window.whole(self.shape)
        crop = Window.centred(self.shape, check_photo(photo).shape)
        if box is None:
            centre = self.box.carried(whole, crop)
            box = box_on(find_landmarks(grey_bytes(photo), centre))
            if not self.judge or self.verdict(self.judge.distance(photo, core_of(box))) != "a face":
                return Placement(crop, core_of(centre))
        return Placement(whole.carried(self.box, box), core_of(box))

    def cut(self, photo: Array, placement: Placement) -> Floats:
        """The image in the frame, with the dataset's shape, colour and range of values.

        The face keeps its own brightness and contrast, as far as the dataset has faces like that.
        """
        mean, spread = _light(check_photo(photo), placement.core)
        low, high = self.value_range
        black, white = (0, 255) if photo.dtype == np.uint8 else (photo.min(), photo.max())
        # Most datasets hold bytes even where no pixel reaches 0 or 255.
        if low >= 0 and 128 < high <= 255:
            low, high = 0, 255
        scale = (high - low) / (float(white) - float(black) or 1)

        brightness = np.clip(low + scale * (mean - black), *self.brightness)
        contrast = np.clip(scale * spread, *self.contrast)
        gain = min(contrast / spread, 8 * scale) if spread else 0  # a wall's grain stays faint
        image = (cut(photo, self.shape, placement.frame).astype(float) - mean) * gain + brightness
        if self.tint is None:
            image = one_channel(image)
        elif image.ndim == 2:
            image = image[..., None] + self.tint
        return image.clip(*self.value_range)

    def distance(self, photo: Array, placement: Placement) -> float:
        """Of the placed face from face space, from 0 to about 1; NaN where it cannot judge."""
        return self.judge.distance(check_photo(photo), placement.core) if self.judge else nan

    def verdict(self, distance: float, found: bool = True) -> FaceVerdict | None:
        """A distance in words; None where it cannot judge.

        Pass `found=False` where `find_faces` saw no face: a doubtful case is then not a face.
        """
        if not self.judge:
            return None
        if distance <= min(self.limit, np.quantile(self.real_distances, USUAL)):
            return "a face"
        return "an unusual face" if found and distance <= self.limit else "not a face"

    def explanation(self, distance: float, found: bool = True) -> str:
        """Two sentences on how the verdict was reached, or on why there is none."""
        if not (verdict := self.verdict(distance, found)):
            return self.reason
        conclusion = {
            "a face": "so this counts as a face",
            "an unusual face": "so this is a face, but unlike those in the dataset",
            "not a face": f"and anything above {self.limit:.2f} is not a face"
            if distance > self.limit
            else "and the face detector saw nothing either, so this is not a face",
        }[verdict]
        return (
            f"We rebuilt the middle of the picture from {self.m} eigenfaces and measured what is "
            f"left over: {distance:.2f}, where 0 is a perfect match and about 1 is none. "
            f"Real faces that are new to these eigenfaces leave about "
            f"{np.median(self.real_distances):.2f}, {conclusion}."
        )


def _light(photo: Array, core: Window) -> tuple[float, float]:
    """The mean and the standard deviation of the grey under a window."""
    grey = one_channel(cut(photo, LIGHT_SHAPE, core).astype(float))
    return float(grey.mean()), float(grey.std())
