"""A photo with frames drawn on it."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from eigencore.figures.pixels import data_uri, levels, own_limits
from eigencore.figures.style import ORANGE
from eigencore.images import Array, Floats


def outlined(photo: Array, outlines: Sequence[Floats], longest: int = 420) -> str:
    """A small copy of a grey or RGB photo, with each (4, 2) set of corners joined, as a data URI.

    >>> outlined(np.zeros((9, 9), np.uint8), [np.array([[1, 1], [7, 1], [7, 7], [1, 7]])])[:15]
    'data:image/jpeg'
    """
    picture = Image.fromarray(
        photo if photo.dtype == np.uint8 else levels(photo, own_limits(photo))
    )
    picture.thumbnail((longest, longest), reducing_gap=1)
    picture = picture.convert("RGB")
    for corners in outlines:
        points = (corners * picture.width / photo.shape[1]).ravel().tolist()
        ImageDraw.Draw(picture).polygon(points, outline=ORANGE, width=3)
    return data_uri(picture, lossy=True)
