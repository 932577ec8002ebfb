"""One image file -> upright pixels."""

import re
from collections.abc import Callable, Iterator
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eigencore.errors import DataError
from eigencore.images import Array, Shape
from eigencore.io import limits
from eigencore.io.errors import NotData, TooLarge, decoding
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File

if TYPE_CHECKING:
    from PIL.Image import Image

_GAP = rb"(?:\s|#[^\r\n]*[\r\n])+"
_NETPBM = re.compile(rb"P([56])" + (_GAP + rb"(\d{1,9})") * 3 + rb"\s")
_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)  # the EXIF tag, and its quarter turns


class Picture(NamedTuple):
    """An image file, one page of a TIFF, or one face in either."""

    file: str
    page: str  # the file's name, followed by #1, #2 and so on where it has several pages
    format: str
    shape: Shape  # upright, at full size
    is_deep: bool  # whether it holds integers of more than 8 bits
    pixels: Array  # (h, w) or (h, w, 3), at any size
    face: str = ""  # #1, #2 and so on in a group photo


def is_image(file: File) -> bool:
    """Whether it is named as an image or, where its name does not say, Pillow recognises it."""
    if (kind := file.kind) or formats.suffix(file.name) in formats.TEXT_SUFFIXES:
        return kind == "image"
    try:
        _open(file.name, file.read(2**18))
    except NotData:
        return False
    except DataError:
        pass  # a damaged image is reported when it is decoded
    return True


def decode(file: File, scale: Callable[[Shape], float], colour: bool = False) -> Iterator[Picture]:
    """Each page, in its stored depth. Only a TIFF has several: an animation's are not faces.

    `scale` maps the full shape to the least scale that will do, so that less has to be decoded.
    At 0, only the header is read, and one blank pixel stands for the picture.
    """
    name, content = file.name, file.read()
    if (plain := _plain_pgm(name, content)) is not None:
        yield Picture(name, name, "PPM", (plain.shape[0], plain.shape[1]), False, plain)
        return
    image = _open(name, content)
    with decoding(name, "an image"):
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        for number in range(pages):
            if number:
                image.seek(number)
            if image.width * image.height > limits.PHOTO_PIXELS:
                raise _too_large(name)
            # A TIFF has no such entry: its decoder turns it, and gives the size as it will be.
            is_sideways = "exif" in image.info and image.getexif().get(_ORIENTATION) in _SIDEWAYS
            shape = image.size if is_sideways else image.size[::-1]
            page, is_deep = f"{name}#{number + 1}" if pages > 1 else name, image.mode[0] == "I"
            pixels = _pixels(image, min(1, scale(shape)), colour)
            yield Picture(name, page, str(image.format), shape, is_deep, pixels)


def _pixels(image: Image, scale: float, colour: bool) -> Array:
    from PIL import Image, ImageOps

    mode = "RGB" if colour and Image.getmodebase(image.mode) != "L" else "L"
    if not scale:
        return np.zeros((1, 1, 3) if mode == "RGB" else (1, 1), np.uint8)
    if image.format in ("JPEG", "MPO"):  # these can skip the colour, and decode at 1/2, 1/4 or 1/8
        image.draft(mode, (ceil(image.width * scale - 1e-6), ceil(image.height * scale - 1e-6)))
    if image.info.pop("exif", None):  # it is parsed already, and odd tags fail if written anew
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # converting these would clip them at 255
        values = np.asarray(image)
        is_16_bit = image.mode != "F" and 0 <= values.min() <= values.max() < 2**16
        return values.astype(np.uint16) if is_16_bit else values  # Pillow has several such types
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if image.mode == "LAB" and mode == "L":
        image = image.getchannel("L")
    return np.asarray(image if image.mode == mode else image.convert(mode))


def _open(name: str, content: bytes) -> Image:
    from PIL import Image, UnidentifiedImageError

    with decoding(name, "an image"):
        try:
            return Image.open(BytesIO(content), formats=formats.image_formats(name))
        except Image.DecompressionBombError as error:
            raise _too_large(name) from error
        except UnidentifiedImageError as error:
            formats.refuse_impostor(name, content[: formats.HEAD])
            if formats.has_image_suffix(name):
                raise ValueError("it does not begin as an image does") from error
            raise NotData(name, "not an image", "Choose a JPEG, PNG or HEIC file.") from error


def _too_large(name: str) -> TooLarge:
    return TooLarge(f"{name} has over {limits.PHOTO_PIXELS:,} pixels, the limit. Save it smaller.")


def _plain_pgm(name: str, content: bytes) -> Array | None:
    """Check a binary PGM or PPM's length, which Pillow does not. 8-bit grey needs no decoder."""
    if not (header := _NETPBM.match(content)):
        return None
    kind, width, height, brightest = map(int, header.groups())
    expected = width * height * (3 if kind == 6 else 1) * (2 if brightest > 255 else 1)
    extra = len(content) - header.end() - expected
    has_final_newline = extra == 1 and content.endswith(b"\n") and b"\r" not in header[0]
    if extra > 0 and not has_final_newline:
        raise DataError(
            f"{name} is {extra:,} bytes longer than its header says: it was damaged by newline "
            "conversion (a copy in text mode, or Git's autocrlf). Get a fresh binary copy."
        )
    if extra < 0:
        raise DataError(
            f"{name} is cut off in row {(expected + extra) * height // expected + 1} of {height}. "
            "Download or save it again."
        )
    if (kind, brightest) != (5, 255) or not expected:
        return None
    return np.frombuffer(content, np.uint8, expected, header.end()).reshape(height, width)
