"""The built-in faces. README.md, beside this file, gives their source."""

from functools import cache
from pathlib import Path

import numpy as np

from eigencore.faces import Faces

CREDIT = "The ORL Database of Faces, AT&T Laboratories Cambridge"


@cache
def sample() -> Faces:
    """ORL: 40 people, ten 112x92 photographs each, of which the last three are held out."""
    with np.load(Path(__file__).with_name("orl.npz")) as stored:
        images = stored["images"]
    person, shot = np.divmod(np.arange(len(images)), 10)
    return Faces.of(images, person + 1, is_test=shot >= 7)
