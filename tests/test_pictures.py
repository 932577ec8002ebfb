"""Images as they are shown: levels, thumbnails, sheets and panels."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image

from eigencore.figures.panels import Panel, side_by_side
from eigencore.figures.pixels import sheet, thumbnail

RGB = np.random.default_rng(0).integers(0, 256, (6, 5, 3), np.uint8)


def decoded(uri):
    return np.asarray(Image.open(BytesIO(b64decode(uri.partition(",")[2]))))


def test_colour_shows_as_it_is_whatever_the_colour_map():
    assert_array_equal(decoded(thumbnail(RGB, (0, 255), "viridis")), RGB)
    assert Image.open(BytesIO(sheet(np.stack([RGB, RGB]) - 128.0, "red-blue"))).mode == "RGB"


def test_panels_plot_the_images_with_their_ranges():
    panels = [Panel("Grey", RGB[..., 0], (0, 300)), Panel("Colour", RGB / 255, (0, 1))]
    grey, bar, colour = side_by_side(panels).data
    assert_array_equal(grey.z, RGB[..., 0])
    assert_array_equal(decoded(colour.source), RGB)
    assert [(trace.zmin, trace.zmax) for trace in (grey, bar)] == [(0, 300), (0, 1)]
