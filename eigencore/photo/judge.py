"""Tell a face from anything else by its distance from a face space in which light is ignored."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.images import Array, Floats
from eigencore.pca import fit
from eigencore.photo.framing import Framing, landmarks_near
from eigencore.photo.landmarks import box_on
from eigencore.photo.window import Window, cut, grey_bytes

SIDE = 28  # of a patch
COMPONENTS = 30
FEWEST_FACES, FEWEST_PEOPLE, NARROWEST_FACE = 20, 8, 16
MOST_EXAMPLES, MOST_STRANGERS, DECOYS = 100, 40, 24
LIMIT = 0.7  # of the way from the median stranger to the median decoy
TOO_MIXED = 0.8  # of the median decoy's distance; nine in ten strangers must be nearer


class CannotJudge(DataError):
    """The dataset is too small or too mixed to show what a face is like."""


@dataclass(frozen=True, eq=False)
class Judge:
    """The mean and leading components of the detail in a dataset's faces, and how well they fit."""

    mean: Floats  # (d,)
    basis: Floats  # (m, d)
    real_distances: Floats  # of faces that the components were not fitted to
    limit: float  # anything further is not a face

    @classmethod
    def of(cls, faces: Faces, framing: Framing) -> Self:
        """Raises `CannotJudge`, with the reason, where a verdict would be a guess."""
        _check_enough(faces, framing)
        is_stranger = _strangers(faces)
        known = _patches(faces, ~is_stranger, MOST_EXAMPLES, framing.box)
        model = fit(detail(np.vstack([known, known[..., ::-1]])))
        mean, basis = model.mean.ravel(), model.basis[:COMPONENTS].copy()
        real = _distances(mean, basis, _patches(faces, is_stranger, MOST_STRANGERS, framing.box))
        usual, decoy = np.median(real), np.median(_distances(mean, basis, _clouds()))
        if np.quantile(real, 0.9) > TOO_MIXED * decoy:
            raise CannotJudge(
                "These images differ too much to show what a face is like: even their own faces "
                "are rebuilt badly. Align them, or use the built-in faces."
            )
        return cls(mean, basis, real, float(usual + LIMIT * (decoy - usual)))

    def distance(self, photo: Array, core: Window) -> float:
        """How much of the detail under this window the components cannot rebuild."""
        return float(_distances(self.mean, self.basis, patch(photo, core)[None])[0])


def core_of(box: Window) -> Window:
    """From the brows to below the mouth: the part of a face's box that every dataset shows."""
    return box.nudged(down=0.09, zoom=1.4)


def patch(photo: Array, core: Window) -> Array:
    """(SIDE, SIDE), in grey and at full contrast."""
    return grey_bytes(cut(photo, (SIDE, SIDE), core))


def detail(patches: Array) -> Floats:
    """(k, SIDE, SIDE) patches without their shading, at even contrast and norm 1.

    In raw pixels, anything smooth or faint lies closer to face space than a face does.
    """
    patches = _unit(patches.astype(float)) * SIDE
    band = _blurred(patches, 0.5) - _blurred(patches, 2)
    even = band / np.sqrt(_blurred(band**2, 4) + 0.01)
    taper = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE) ** 0.25
    return _unit(even * np.outer(taper, taper))


def _distances(mean: Floats, basis: Floats, patches: Array) -> Floats:
    details = detail(patches).reshape(len(patches), -1)
    offsets = details - mean
    distances = np.linalg.norm(offsets - offsets @ basis.T @ basis, axis=1)
    return np.where(details.any(axis=1), distances, 1)  # nothing at all is no face either


def _check_enough(faces: Faces, framing: Framing) -> None:
    people = len(set(faces.people.tolist()) - {""})
    if len(faces) < FEWEST_FACES:
        reason = f"It takes {FEWEST_FACES} faces to show what a face is like, not {len(faces)}"
    elif 0 < people < FEWEST_PEOPLE:
        reason = f"It takes {FEWEST_PEOPLE} people to show what a face is like, not {people}"
    elif not framing.has_faces:
        reason = "No face was found in these images, so they cannot show what a face is like"
    elif framing.box.width < NARROWEST_FACE:
        reason = "These faces have too few pixels to show what a face is like"
    else:
        return
    raise CannotJudge(f"{reason}. Load other faces, or use the built-in ones.")


def _strangers(faces: Faces) -> Array:
    """A quarter of the people, as a visitor is a stranger too; else the last quarter of faces."""
    if faces.labels is not None and len(faces.people) >= FEWEST_PEOPLE:
        return np.isin(faces.labels, faces.people[3::4])
    return np.arange(len(faces)) >= 0.75 * len(faces)


def _patches(faces: Faces, among: Array, most: int, usual: Window) -> Array:
    """The cores of a seeded sample of the marked faces, each set on its eyes as a photo's is."""
    images = faces.images[np.random.default_rng(0).permutation(np.flatnonzero(among))[:most]]
    stretch = usual.height / usual.width
    patches = []
    for image, landmarks in zip(images, landmarks_near(usual, images), strict=True):
        patches.append(patch(image, core_of(box_on(landmarks, stretch))))
    return np.array(patches)


def _clouds() -> Floats:
    """Seeded noise with the 1/f spectrum of natural scenes: pictures of nothing."""
    noise = np.random.default_rng(0).normal(size=(DECOYS, SIDE, SIDE))
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(SIDE), np.fft.fftfreq(SIDE)))
    return np.fft.irfft2(np.fft.rfft2(noise) / np.maximum(frequency, 1 / SIDE))


def _blurred(patches: Floats, sigma: float) -> Floats:
    from eigencore._opencv import cv2

    return np.array([cv2.GaussianBlur(image, (0, 0), sigma) for image in patches])


def _unit(patches: Floats) -> Floats:
    """Each patch at mean 0 and norm 1; a flat one is all 0."""
    centred = patches - patches.mean(axis=(1, 2), keepdims=True)
    norms = np.linalg.norm(centred, axis=(1, 2), keepdims=True)
    return centred / np.where(norms > 0, norms, 1)
