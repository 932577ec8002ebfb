"""Where a dataset's images have their face, eyes and mouth."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigencore.faces import Faces
from eigencore.images import Array, Floats, Shape
from eigencore.photo.detection import find_faces
from eigencore.photo.landmarks import EYES, LANDMARKS, box_on, find_landmarks
from eigencore.photo.window import Window, grey_bytes

SEARCHED, MEASURED, AVERAGED = 8, 24, 200  # how many of the images each step looks at
# From the eyes down to the mouth, in shares of a face's box: the usual length, and how far a
# dataset's average may differ before its images count as stretched.
EYES_TO_MOUTH, NATURAL = 0.41, 0.13

# Top, bottom, left and right, in shares of the frame.
type Region = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Framing:
    """The usual place of the face in a dataset's images."""

    shape: Shape  # of the images
    landmarks: Floats  # (3, 2): the x and y of the two eyes and of the mouth
    has_faces: bool  # if not, the landmarks are those of a face that fills the frame

    @classmethod
    def of(cls, faces: Faces) -> Self:
        """Measured on a seeded sample."""
        sample = faces.images[np.random.default_rng(0).permutation(len(faces))[:AVERAGED]]
        # Centred data has no mean face, but some of its images still look like faces.
        boxes = find_faces(sample.mean(axis=0))[:1] or [
            box for image in sample[:SEARCHED] for box in find_faces(image)[:1]
        ]
        if not boxes:
            return cls(faces.shape, Window.whole(faces.shape).to_photo(LANDMARKS), False)
        rough = box_on(np.median([box.to_photo(EYES) for box in boxes], axis=0))
        return cls(faces.shape, np.median(landmarks_near(rough, sample[:MEASURED]), axis=0), True)

    @property
    def box(self) -> Window:
        """The usual face's box, upright. It is not square if the images are stretched."""
        left, right, mouth = self.landmarks
        x, y = ((left + right) / 2).tolist()
        width = box_on(self.landmarks).width
        height = float(mouth[1] - y) / EYES_TO_MOUTH
        if abs(height / width - 1) < NATURAL or height <= 0:
            height = width
        return Window(x, y, width, height).nudged(down=-EYES[0, 1].item())

    @property
    def eyes(self) -> Region:
        """Both eyes and their brows."""
        return self._around(self.landmarks[:2].mean(axis=0), 0.15, 0.11, 0.4)

    @property
    def mouth(self) -> Region:
        """The mouth."""
        return self._around(self.landmarks[2], 0.1, 0.12, 0.26)

    def _around(self, centre: Floats, above: float, below: float, aside: float) -> Region:
        """Around a point, by these shares of the face's box."""
        rows = (centre[1] + np.array([-above, below]) * self.box.height) / self.shape[0]
        columns = (centre[0] + np.array([-aside, aside]) * self.box.width) / self.shape[1]
        top, bottom, left, right = np.clip([*rows, *columns], 0, 1).tolist()
        return top, bottom, left, right


def landmarks_near(box: Window, images: Array) -> Floats:
    """(n, 3, 2): the landmarks of each image, whose face lies roughly in this box."""
    return np.array([find_landmarks(grey_bytes(image), box) for image in images])


def eye_region(faces: Faces) -> Region:
    """The (top, bottom, left, right) of both eyes and their brows, as shares of the frame.

    >>> import eigencore as ec
    >>> [round(share, 1) for share in eye_region(ec.sample())]
    [0.4, 0.6, 0.1, 0.9]
    """
    return Framing.of(faces).eyes


def mouth_region(faces: Faces) -> Region:
    """The (top, bottom, left, right) of the mouth, as shares of the frame.

    >>> import eigencore as ec
    >>> top, bottom, left, right = mouth_region(ec.sample())
    >>> 0.6 < top < bottom < 0.9
    True
    """
    return Framing.of(faces).mouth
