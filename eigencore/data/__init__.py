"""The built-in faces and photos. README.md, beside this file, gives their sources."""

from functools import cache
from pathlib import Path

import numpy as np

from eigencore.faces import Faces

CREDIT = "The ORL Database of Faces, AT&T Laboratories Cambridge"
PHOTOS = {name: Path(__file__).with_name(f"{name}.jpg") for name in ("astronaut", "cat")}


@cache
def sample() -> Faces:
    """ORL: 40 people, ten 112x92 photographs each, of which the last three are held out."""
    with np.load(Path(__file__).with_name("orl.npz")) as stored:
        images = stored["images"]
    person, shot = np.divmod(np.arange(len(images)), 10)
    return Faces.of(images, person + 1, is_test=shot >= 7)


def credit_for(faces: Faces) -> str | None:
    """`CREDIT` if these look like some of the built-in faces, perhaps resized; otherwise None."""
    size = min(faces.shape[0], 14), min(faces.shape[1], 12)
    first, built_in = faces[0].grey().resized(size), sample().resized(size)
    gaps = np.abs(built_in.images.astype(float) - first.images).mean(axis=(1, 2))
    return CREDIT if gaps.min() < 3 else None
