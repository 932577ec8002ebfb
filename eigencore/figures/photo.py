"""A photo with frames drawn on it."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from eigencore.figures.pixels import data_uri, levels, own_limits
from eigencore.figures.style import ORANGE
from eigencore.images import Array, Floats


def outlined(photo: Array, outlines: Sequence[Floats], longest: int = 420) -> str:
    """A small copy of a grey photo, with these (4, 2) corners joined, as a data URI."""
    picture = Image.fromarray(levels(photo, own_limits(photo)))
    picture.thumbnail((longest, longest))
    picture = picture.convert("RGB")
    for corners in outlines:
        points = (corners * picture.width / photo.shape[1]).ravel().tolist()
        ImageDraw.Draw(picture).polygon(points, outline=ORANGE, width=3)
    return data_uri(picture)
