"""Values to colours, and images to PNG. Colour maps are for grey images: RGB shows as it is."""

from base64 import b64decode, b64encode
from functools import cache
from io import BytesIO
from typing import Literal

import numpy as np
from PIL import Image
from plotly.colors import get_colorscale, sample_colorscale

from eigencore.images import Array, shape_within, shrink

type Colours = Literal["grey", "viridis", "red-blue"]
type Limits = tuple[float, float]

SCALES = {
    "grey": [[0, "rgb(0, 0, 0)"], [1, "rgb(255, 255, 255)"]],  # Plotly's "gray" is not linear
    "viridis": get_colorscale("viridis"),
    "red-blue": get_colorscale("rdbu_r"),
}


@cache
def palette(colours: Colours) -> bytes:
    """256 RGB triples, from the lowest value to the highest."""
    samples = sample_colorscale(SCALES[colours], 256, colortype="tuple")
    return np.rint(np.multiply(samples, 255)).astype(np.uint8).tobytes()


def own_limits(image: Array) -> Limits:
    """The image's smallest and largest value."""
    return float(image.min()), float(image.max())


def around_zero(image: Array) -> Limits:
    """The narrowest limits that hold the image and have zero in the middle."""
    reach = float(np.abs(image).max())
    return -reach, reach


def levels(image: Array, limits: Limits | tuple[Array, Array]) -> Array:
    """The image as bytes, with the limits at 0 and 255. Each row may have limits of its own."""
    low, high = limits
    scaled = np.subtract(image, low, dtype=float)
    span = np.subtract(high, low, dtype=float)
    scaled *= 255 / np.where(span, span, 1)
    return np.rint(scaled, out=scaled).clip(0, 255, out=scaled).astype(np.uint8)


def data_uri(picture: Image.Image, *, lossy: bool = False) -> str:
    """A PNG or a JPEG inside a URI, which is served to nobody but the page that holds it."""
    kind, content = ("jpeg", _jpeg(picture)) if lossy else ("png", png(picture))
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def from_data_uri(uri: str) -> Image.Image:
    """The inverse of `data_uri`."""
    return Image.open(BytesIO(b64decode(uri.partition(",")[2])))


def thumbnail(
    image: Array, limits: Limits | None = None, colours: Colours = "grey", pixels: int = 12_000
) -> str:
    """The image as a data URI of at most this many pixels."""
    small = shrink(image[None], shape_within(image.shape, pixels))[0]
    return data_uri(coloured(levels(small, limits or own_limits(image)), colours))


def sheet(images: Array, colours: Colours = "grey", columns: int = 10) -> bytes:
    """A PNG of signed images in rows, each centred on zero and enlarged in whole pixels."""
    zoom = max(1, 128 // images.shape[1])
    height, width = (side * zoom + 4 for side in images.shape[1:3])
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    page = np.full((rows * height, columns * width, *images.shape[3:]), 128, np.uint8)
    for place, image in enumerate(images):
        top, left = place // columns * height, place % columns * width
        tile = levels(image, around_zero(image)).repeat(zoom, axis=0).repeat(zoom, axis=1)
        page[top + 2 : top + height - 2, left + 2 : left + width - 2] = tile
    return png(coloured(page, colours))


def coloured(image: Array, colours: Colours) -> Image.Image:
    """A picture of these `levels`."""
    picture = Image.fromarray(image)
    if colours != "grey" and image.ndim == 2:
        picture.putpalette(palette(colours))
    return picture


def png(picture: Image.Image) -> bytes:
    """The picture as a PNG file."""
    picture.save(file := BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "JPEG", quality=90, subsampling="4:4:4")  # keeps lines crisp
    return file.getvalue()
