"""Pictures and animations for slides: tightly cropped, on white, with their captions.

The text is set in Adobe's Source Sans 3, whose licence is beside it in font/.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from io import BytesIO
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from eigencore.figures.panels import Panel
from eigencore.figures.pixels import coloured, levels, own_limits

INK, MARGIN = "#1c2230", 8
FRAME_MS, PAUSE_MS = 80, 1000

type Frame = tuple[list[Panel], str]  # panels and their caption


def picture(
    panels: Sequence[Panel], caption: str = "", *, height: int = 560, smooth: bool = False
) -> Image.Image:
    """Panels in a row, each with its title and colorbar.

    Pixels are enlarged as squares, or with `smooth` as in a photograph.

    >>> picture([Panel("Ramp", np.arange(6).reshape(2, 3))], "Six pixels").mode
    'RGB'
    """
    text = height // 20 + 4
    parts = [_with_colorbar(panel, height, text, smooth) for panel in panels]
    return _captioned(_grid(parts, len(parts), gap=text // 2), caption, text)


def sheet(
    tiles: Iterable[tuple[Image.Image, str]], columns: int, caption: str = "", height: int = 224
) -> Image.Image:
    """Small pictures in rows, each over its own caption.

    >>> sheet([(Image.new("L", (8, 8)), "Black")] * 5, 3).mode
    'RGB'
    """
    text = height // 14 + 8
    parts = [_captioned(_enlarged(image, height, True), label, text) for image, label in tiles]
    return _captioned(_grid(parts, min(columns, len(parts)), gap=MARGIN), caption, text + 4)


def animation(frames: Sequence[Frame], *, smooth: bool = False, bounce: bool = False) -> bytes:
    """A looping GIF, the one moving format that PowerPoint, Keynote and Google Slides all play.

    It pauses at the end and starts again, or with `bounce` runs back to the start.
    """
    pictures = [picture(*frame, height=336, smooth=smooth) for frame in frames]
    pictures = _same_size(pictures)
    # One palette for all the frames, so that what stands still does not flicker.
    samples = _grid(pictures[:: max(1, (len(pictures) - 1) // 3)], 1, gap=0)
    half = samples.resize((samples.width // 2, samples.height // 2), Image.Resampling.NEAREST)
    palette = half.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=0)
    stills = [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures]
    colours = np.reshape(palette.getpalette() or [], (-1, 3)).astype(np.uint8)
    colours[np.asarray(stills[0])[0, 0]] = 255  # the corner is paper, which must match a slide's
    for still in stills:
        still.putpalette(colours.tobytes())
    times = [PAUSE_MS // 2, *[FRAME_MS] * (len(stills) - 2), PAUSE_MS][: len(stills)]
    if bounce:
        stills, times = stills + stills[-2:0:-1], times + times[-2:0:-1]
    stills[0].save(
        file := BytesIO(), "GIF", append_images=stills[1:], duration=times, loop=0, save_all=True
    )
    return file.getvalue()


def file_name(description: str, suffix: str) -> str:
    """A name that any system accepts, and that says what the file shows.

    >>> file_name("Face 9 · m = 60 · RMSE 14.2 · ../x", "png")
    'face-9-m-60-rmse-14.2-x.png'
    """
    words = re.findall(r"\d+\.\d+|[^\W_]+", description.lower().replace("%", " percent"))
    return f"{'-'.join(words)[:120]}.{suffix}"


def _with_colorbar(panel: Panel, height: int, text: int, smooth: bool) -> Image.Image:
    low, high = panel.limits or own_limits(panel.image)
    image = _enlarged(coloured(levels(panel.image, (low, high)), panel.colours), height, smooth)
    ramp = np.linspace(255, 0, image.height).astype(np.uint8)[:, None].repeat(text // 2, axis=1)
    bar = coloured(ramp, panel.colours if panel.image.ndim == 2 else "grey")
    top, left = text * 3 // 2, image.width + MARGIN
    ticks = [f"{float(f'{v:.3g}'):g}".replace("-", "−") for v in (high, (low + high) / 2, low)]
    small = font(text * 3 // 4)
    room = max(text * 5 // 2, 2 * MARGIN + ceil(max(map(small.getlength, ticks))))
    width = max(left + bar.width + room, round(font(text).getlength(panel.title)))
    page = Image.new("RGB", (width, top + image.height), "white")
    page.paste(image, (0, top))
    page.paste(bar, (left, top))
    draw = ImageDraw.Draw(page)
    draw.text((0, 0), panel.title, INK, font(text))
    draw.rectangle((left, top, left + bar.width, page.height - 1), outline="#c8cacc")
    for tick, share, anchor in zip(ticks, (0, 0.5, 1), ("lt", "lm", "lb"), strict=True):
        place = left + bar.width + MARGIN, top + share * image.height
        draw.text(place, tick, INK, small, anchor)
    return page


def _enlarged(image: Image.Image, height: int, smooth: bool) -> Image.Image:
    zoom = min(height / image.height, 2 * height / image.width)
    if not smooth and zoom > 1:
        zoom = round(zoom)  # or the squares would differ in size
    size = max(1, round(image.width * zoom)), max(1, round(image.height * zoom))
    how = Image.Resampling.BICUBIC if smooth or zoom < 1 else Image.Resampling.NEAREST
    return image.convert("RGB").resize(size, how)


def _captioned(image: Image.Image, caption: str, text: int) -> Image.Image:
    if not caption:
        return image
    width = max(image.width, round(font(text).getlength(caption)) + MARGIN)
    page = Image.new("RGB", (width, image.height + text * 8 // 5), "white")
    page.paste(image, ((width - image.width) // 2, 0))
    place = width / 2, image.height + text * 6 // 5
    ImageDraw.Draw(page).text(place, " ".join(caption.split()), INK, font(text), "ms")
    return page


def _grid(parts: Sequence[Image.Image], columns: int, gap: int) -> Image.Image:
    parts = _same_size(parts)
    across, down = parts[0].width + gap, parts[0].height + gap
    rows = -(-len(parts) // columns)
    page = Image.new("RGB", (columns * across - gap, rows * down - gap), "white")
    for place, part in enumerate(parts):
        page.paste(part, (place % columns * across, place // columns * down))
    return page


def _same_size(parts: Sequence[Image.Image]) -> list[Image.Image]:
    size = max(part.width for part in parts), max(part.height for part in parts)
    pages = [Image.new("RGB", size, "white") for _ in parts]
    for page, part in zip(pages, parts, strict=True):
        page.paste(part, ((size[0] - part.width) // 2, 0))
    return pages


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """The typeface of all our pictures, at this size in pixels."""
    return ImageFont.truetype(Path(__file__).with_name("font") / "SourceSans3-Regular.woff", size)
