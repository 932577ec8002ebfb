"""Images as they are shown: levels, thumbnails, sheets and panels."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageColor, ImageSequence

import eigencore as ec
from eigencore.figures import slides
from eigencore.figures.panels import Panel, side_by_side
from eigencore.figures.pixels import sheet, thumbnail
from eigencore.figures.style import BLUE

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


def test_a_saved_picture_has_the_image_s_own_pixels_and_no_margin():
    picture = np.asarray(slides.picture([Panel("", RGB, (0, 255))], height=60))
    assert_array_equal(picture[-60::10, :50:10], RGB)


def test_an_animation_loops_and_may_run_back():
    frames = [([Panel("", np.full((4, 4), v), (0, 255), "grey")], "") for v in (0, 100, 200)]
    gif, seen = Image.open(BytesIO(slides.animation(frames, bounce=True))), []
    for frame in ImageSequence.Iterator(gif):
        seen.append(frame.convert("L").getpixel((50, 100)))
    assert_allclose(seen, [0, 100, 200, 100], atol=4)
    assert gif.info["loop"] == 0


def test_the_scree_picture_s_bars_are_the_shares():
    model = ec.fit([[3, 0], [-3, 0], [0, 1], [0, -1]])
    is_bar = (np.asarray(ec.figures.scree(model))[30:] == ImageColor.getrgb(BLUE)).all(axis=2)
    heights = is_bar.sum(axis=0)[[400, 650]]
    assert_allclose(heights / 300, [0.9, 0.1], atol=0.02)


def test_faces_and_models_show_as_pictures_in_a_notebook(small):
    for shown in (small, ec.fit(small), ec.Faces.of([RGB, RGB // 2])):
        assert Image.open(BytesIO(shown._repr_png_())).height > 112
        assert "\n" not in repr(shown)
    assert ec.fit(small.vectors[:5])._repr_png_() is None


def test_a_colour_bar_has_room_for_its_longest_number():
    panel = Panel("U", RGB[..., 0] / 1e5, (-0.00779, 0.00779), "grey")
    assert (np.asarray(slides.picture([panel], ""))[:, -2:] == 255).all()
    widths = [
        slides.picture([Panel("U", RGB[..., 0], (-limit, limit), "grey")], "").width
        for limit in (1, 0.00779)
    ]
    assert widths[0] < widths[1]


def test_an_animation_s_paper_is_white():
    frames = [([Panel("A", RGB[..., k], (0, 255), "viridis")], f"m = {k}") for k in range(3)]
    for frame in ImageSequence.Iterator(Image.open(BytesIO(slides.animation(frames)))):
        assert frame.convert("RGB").getpixel((frame.width - 1, frame.height - 1)) == (255,) * 3
